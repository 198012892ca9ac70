"""Commands that print several tables."""

from collections.abc import Callable, Iterator, Mapping

import click

from graphrank.cli.options import Command


def show_option(titles: Mapping[str, str]) -> Callable[[Command], Command]:
    text = f"Only this table. csv and json give the {next(iter(titles))} unless told."
    return click.option("--show", type=click.Choice(list(titles)), help=text)


def sections(titles: Mapping[str, str], only: str | None, output_format: str) -> Iterator[str]:
    """The tables to print, each after its title. csv and json hold one, by default the first."""
    if only or output_format != "table":
        yield only or next(iter(titles))
        return
    for index, (name, title) in enumerate(titles.items()):
        click.echo("\n" * bool(index) + f"== {title} ==")
        yield name

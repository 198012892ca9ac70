"""Commands that print several tables."""

from collections.abc import Iterator, Mapping

import click


def sections(titles: Mapping[str, str], only: str | None, output_format: str) -> Iterator[str]:
    """The tables to print, each after its title. csv and json hold one, by default the first."""
    if only or output_format != "table":
        yield only or next(iter(titles))
        return
    for index, (name, title) in enumerate(titles.items()):
        click.echo("\n" * bool(index) + f"== {title} ==")
        yield name

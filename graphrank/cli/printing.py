"""Printing tables. Nothing heavy is imported until a command runs."""

import sys
from collections.abc import Iterator, Mapping

import click

from graphrank.api.options import FORMAT as FORMAT
from graphrank.api.options import TOP as TOP
from graphrank.api.options import Option, Table
from graphrank.core.progress import hushed
from graphrank.core.safe_text import printable

TO_PUBLISH = ("markdown", "html")
echo = hushed()(click.echo)


def show(frame: Table, output_format: str, *, err: bool = False) -> None:
    if output_format == "xlsx":
        from graphrank.views.workbook import workbook

        return echo(workbook(frame), nl=False)
    from graphrank.views.tables import render

    text = render(frame, output_format)
    # A file gets CSV exactly as it is; a terminal would obey the control characters in it.
    echo(printable(text) if sys.stdout.isatty() else text, nl=False, color=True, err=err)


def without_blanks(frame: Table, output_format: str) -> Table:
    """For a table to be read, leave out the season and division where there are none."""
    blank = [part for part in ("season", "division") if (frame[part] == "").all()]
    return frame.drop(blank) if output_format in ("table", *TO_PUBLISH) else frame


def show_pools(frame: Table, output_format: str, top: int | None = None) -> None:
    """Print a table with pool columns: tidied for people to read, or else whole."""
    import polars as pl

    from graphrank.core.games import POOL, Pool
    from graphrank.views.tables import filled, tidied

    if output_format in TO_PUBLISH:
        frame = tidied(frame, top)
    if output_format != "table" or frame.is_empty():
        show(frame, output_format)
        return
    for index, (pool, rows) in enumerate(frame.group_by(POOL, maintain_order=True)):
        echo("\n" * bool(index) + printable(str(Pool(*pool))))
        shown = filled(rows).select(pl.exclude(*POOL, "id"))
        show(shown.head(top or rows.height), "table")
        if top and rows.height > top:
            echo(f"... and {rows.height - top:,} more (--top 0 shows all)")


def show_option(titles: Mapping[str, str]) -> Option:
    text = f"Only this table. Other formats give the {next(iter(titles))} unless told."
    return Option("show", text, choices=list(titles))


def sections(titles: Mapping[str, str], only: str | None, output_format: str) -> Iterator[str]:
    """The tables to print, each after its title. Other formats hold one, by default the first."""
    if only or output_format != "table":
        yield only or next(iter(titles))
        return
    for index, (name, title) in enumerate(titles.items()):
        echo("\n" * bool(index) + f"== {title} ==")
        yield name

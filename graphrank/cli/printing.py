"""Printing tables, also into a file. Nothing heavy is imported until a command runs."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import click

from graphrank.core.atomic import File, replacing
from graphrank.core.errors import UsageError
from graphrank.core.options import Option
from graphrank.core.progress import hushed
from graphrank.core.safe_text import printable

if TYPE_CHECKING:
    import polars as pl

Table: TypeAlias = "pl.DataFrame"
Format: TypeAlias = Annotated[
    Literal["table", "csv", "json", "markdown", "html", "xlsx"],
    Option(flag="--format", help="How to print the table."),
]
Top: TypeAlias = Annotated[
    int, Option(least=0, help="Rows per pool, 0 for all. csv, json and xlsx give every row.")
]
Plot: TypeAlias = Annotated[File | None, Option(help="Also draw it, as .png, .svg or .pdf.")]

SUFFIXES = {".csv": "csv", ".json": "json", ".md": "markdown", ".html": "html", ".xlsx": "xlsx"}
OUTPUT = Option(
    "output",
    f"Write the table to this file, in the format of its suffix: {', '.join(SUFFIXES)}.",
    metavar="FILE",
    short="-o",
)
TO_READ = ("table", "markdown", "html")  # the formats for people, not programs
echo = hushed()(click.echo)


def show(frame: Table, form: str, *, err: bool = False) -> None:
    if form == "xlsx":
        from graphrank.views.workbook import workbook

        return echo(workbook(frame), nl=False)
    from graphrank.views.tables import render

    text = render(frame, form)
    # A file gets CSV exactly as it is; a terminal would obey the control characters in it.
    echo(printable(text) if sys.stdout.isatty() else text, nl=False, color=True, err=err)


def show_pools(frame: Table, form: str, top: int | None = None) -> None:
    """Print a table with pool columns: tidied for people to read, or else whole."""
    from graphrank.views.tables import by_pool, tidied

    if form == "table" and frame.height:
        echo(by_pool(frame, top), nl=False)
    else:
        show(tidied(frame, top) if form in ("markdown", "html") else frame, form)


def sections(result: Any, titles: Mapping[str, str], form: str) -> Iterator[tuple[str, Table]]:
    """The tables to print, by name: those with a title, each after it, or else the first.

    A result without `titles` is itself the table.
    """
    if len(titles) < 2 or form != "table":
        name = next(iter(titles), "")
        yield name, getattr(result, name, result)
        return
    for index, name in enumerate(filter(titles.get, titles)):
        echo("\n" * bool(index) + f"== {titles[name]} ==")
        yield name, getattr(result, name)


@contextmanager
def saving(given: dict[str, Any]) -> Iterator[None]:
    """Take `output` from the options given, settle the format by it, and print into that file."""
    if (output := given.pop("output", None)) is None:
        if given.get("format") == "xlsx":
            raise UsageError("A workbook needs a file. Add --output NAME.xlsx.")
        yield
        return
    path = Path(output)
    if given.get("watch") or given.get("follow"):
        raise UsageError("A command that keeps running has no finished table. Leave out --output.")
    given.setdefault("format", SUFFIXES.get(path.suffix.lower(), "table"))
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", newline="") as text,
        redirect_stdout(text),
    ):
        yield

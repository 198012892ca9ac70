"""The layout that the plain-words reports share: a heading per pool, then paragraphs."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl

from graphrank.core.games import POOL, Pool
from graphrank.core.interface import option, worded
from graphrank.core.safe_text import printable
from graphrank.core.words import counted
from graphrank.views.tables import render

MOST_POOLS, MOST_EXAMPLES = 20, 3

Row = dict[str, Any]
Paragraphs = Iterable[str | pl.DataFrame]


def report(
    pools: pl.DataFrame, paragraphs: Callable[[Row], Paragraphs], tables: Sequence[str]
) -> str:
    """A heading and paragraphs for each pool, whose row gains its sport's `who` and `game`."""
    sections = []
    for pool in pools.head(MOST_POOLS).iter_rows(named=True):
        pool["who"] = who = pool["kind"].lower()
        pool["game"] = game = "bout" if who == "wrestler" else "game"
        size = f"{counted(pool['competitors'], who)}, {counted(pool['games'], game)}"
        heading = printable(f"{Pool(*(pool[part] for part in POOL))}: {size}")
        sections.append("\n\n".join([heading, *map(_indented, paragraphs(pool))]))
    if pools.height > MOST_POOLS:
        more = counted(pools.height - MOST_POOLS, "more pool")
        narrower = f"{option('season')} or {option('division')}"
        listing = worded(cli="--show pools", python=".pools")
        sections.append(f"... and {more}. Narrow with {narrower}, or use {listing}.")
    names = worded(
        cli=f"--show {', '.join(tables[:-1])} or {tables[-1]}",
        python=", ".join(f".{name}" for name in tables),
    )
    return "\n\n\n".join(sections) + f"\n\nFull tables: {names}.\n"


def _indented(part: str | pl.DataFrame) -> str:
    if isinstance(part, pl.DataFrame):
        return textwrap.indent(render(part, "table").rstrip(), "    ")
    return wrapped(part)


def wrapped(text: str, hanging: str = "") -> str:
    lines = textwrap.fill(printable(text), 94, subsequent_indent=hanging, break_on_hyphens=False)
    return textwrap.indent(lines, "  ")


def of_pool(pool: Row, frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(**{part: pool[part] for part in POOL})


def examples(frame: pl.DataFrame, phrase: Callable[[Row], str], separator: str = "; ") -> str:
    """The first few rows in words, and how many more there are."""
    shown = [phrase(row) for row in frame.head(MOST_EXAMPLES).iter_rows(named=True)]
    left = frame.height - len(shown)
    return separator.join(shown + [f"and {left:,} more"] * bool(left))

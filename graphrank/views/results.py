"""Comparisons, brackets, duals and selections as they print: the top of their main tables."""

import polars as pl

from graphrank.analysis.tournaments import committee, selection
from graphrank.analysis.wrestling import seeding
from graphrank.core.games import POOL
from graphrank.core.results import Result
from graphrank.core.safe_text import printable
from graphrank.views.prospects import in_per_cent
from graphrank.views.tables import render

MOST_ROWS = 16


def describe_tables(result: Result) -> str:
    return _tops(**result.tables)


def describe_dual(dual: Result) -> str:
    return _tops(**{name: in_per_cent(table) for name, table in dual.tables.items()})


def describe_seeding(found: seeding.Seeding) -> str:
    return _tops(head_to_head=found.head_to_head, common_opponents=found.common_opponents)


def describe_selection(chosen: selection.Selection) -> str:
    shown = ["^seed$", "name", "bid", "order", "score", "wins", "losses", "rpi", "power"]
    names = "field", "last_four_in", "first_four_out"
    return _tops(**{name: getattr(chosen, name).select(shown) for name in names})


def describe_selector(fitted: committee.Selector) -> str:
    figures = [figure.meta.output_name() for figure in committee.FIGURES]
    weights = {"figure": figures, "selecting": fitted.selecting, "seeding": fitted.seeding}
    heading = printable(f"Weights fitted on {', '.join(fitted.seasons)}")
    return f"{heading}\n{render(pl.DataFrame(weights), 'table')}"


def _tops(**tables: pl.DataFrame) -> str:
    """Each table under its attribute's name, without the columns that say nothing."""
    blocks = []
    for name, table in tables.items():
        idle = [c.name for c in table if not c.count() or (c.name in POOL and c.n_unique() == 1)]
        # Long shots would otherwise set the number of decimals for a whole column.
        top = table.select(pl.exclude("id", *idle)).head(MOST_ROWS)
        text = render(top.with_columns(pl.col(pl.Float64).round(4)), "table") or "(no rows)\n"
        more = table.height - MOST_ROWS
        blocks.append(f".{name}\n{text}" + (f"... and {more:,} more\n" if more > 0 else ""))
    return "\n".join(blocks)

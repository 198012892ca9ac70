"""Chances and a season's odds as people read them."""

import re
from typing import Any

import polars as pl

from graphrank.core.games import POOL
from graphrank.core.words import per_cent

CHANCES = re.compile(r"(bonus_)?(win|loss)|tie|chance|title|.*_starts")


def in_words(prospects: pl.DataFrame) -> pl.DataFrame:
    """With each zone's chance in per cent, or as "clinched" or "out" where that is certain."""
    ends = pl.col("points_low", "points_high").round(3).cast(pl.String).str.strip_suffix(".0")
    span = pl.concat_str(ends, separator=" to ").alias("range")
    figures = prospects.select("name", "points", "expected_points", span, "expected_rank")
    rows = prospects.drop("places").to_dicts()
    worded = [pl.Series(zone, [_chance(zone, row) for row in rows]) for zone in zones_of(prospects)]
    return figures.hstack(worded).hstack(prospects.select(*POOL, "conference"))


def zones_of(prospects: pl.DataFrame) -> list[str]:
    columns = prospects.columns
    return columns[columns.index("expected_rank") + 1 : columns.index("clinched")]


def by_place(prospects: pl.DataFrame) -> pl.DataFrame:
    """Each team's chance of each place, in whole per cent; blank under a half."""
    chances = pl.col("places").list
    percent = (
        (chances.get(place, null_on_oob=True) * 100).round().cast(pl.Int64).replace(0, None)
        for place in range(max(map(len, prospects["places"])))
    )
    return prospects.select(
        "name", *(each.alias(str(place)) for place, each in enumerate(percent, 1)), *POOL
    )


def in_per_cent(table: pl.DataFrame) -> pl.DataFrame:
    """With its chances in per cent, and without the wrestlers' ids."""
    return table.select(pl.exclude("^.*_id$")).with_columns(
        pl.Series(column.name, [f"{per_cent(chance, 1):>6}" for chance in column])
        for column in table
        if CHANCES.fullmatch(column.name)
    )


def in_a_cell(chance: float) -> str:
    """Whole per cent for a heat map, which says 100 only where every run agreed."""
    return per_cent(chance).removesuffix("%")


def _chance(zone: str, row: dict[str, Any]) -> str:
    for status in ("clinched", "out"):
        if zone in row[status]:
            return status
    return per_cent(min(max(row[zone], 1e-9), 1 - 1e-9), 1)  # that all runs agree proves nothing

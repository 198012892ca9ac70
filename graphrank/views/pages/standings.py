"""The table and the odds as a page shows them, with a part for each conference."""

import math

import polars as pl

from graphrank.views.pages.rows import Json
from graphrank.views.prospects import in_a_cell, in_words, zones_of

POINTS = ("points", "expected_points", "points_low", "points_high")
MOST_PLACES_DRAWN = 40


def table_parts(table: pl.DataFrame) -> list[Json]:
    """From the records of `table`. Each zone is of the upper or the lower half."""
    parts = []
    is_share = _are_shares(table["points"])
    for part in _parts(table, apart=not table["rank"].is_sorted()):
        zones = part.drop_nulls("zone").group_by("zone", maintain_order=True).agg(pl.min("rank"))
        kinds = {
            zone: "down" if 2 * (rank - 1) >= part.height else f"up{place % 3}"
            for place, (zone, rank) in enumerate(zones.rows())
        }
        rows = part.with_columns(_written(part["points"], is_share)).to_dicts()
        has = {column.name for column in part if column.count()}
        parts.append({"rows": rows, "has": has, "zones": kinds, "is_share": is_share})
    return parts


def odds_parts(odds: pl.DataFrame) -> list[Json]:
    """From the records of `simulate`, with each zone's chance as a number and in words."""
    parts, zones = [], zones_of(odds)
    is_share = _are_shares(odds["expected_points"]) and _are_shares(odds["points_high"])
    for part in _parts(odds, apart=len(odds["places"][0]) < odds.height):
        rows = part.with_columns(_written(part[name], is_share) for name in POINTS).to_dicts()
        for row, words in zip(rows, in_words(part)[zones].rows(), strict=True):
            row["zones"] = [(row[zone], text) for zone, text in zip(zones, words, strict=True)]
        is_open = any(0 < chance < 1 for row in rows for chance, _ in row["zones"])
        is_open |= (part["points_low"] < part["points_high"]).any()
        drawn = rows if len(rows) <= MOST_PLACES_DRAWN else []
        places = [list(map(_cell, row["places"][: len(rows)])) for row in drawn]
        parts.append({"rows": rows, "zones": zones, "is_open": is_open, "places": places})
    return parts


def _parts(table: pl.DataFrame, *, apart: bool) -> list[pl.DataFrame]:
    return table.partition_by("conference") if apart else [table][: table.height]


def _are_shares(points: pl.Series) -> bool:
    return points.is_between(0, 1).all() and (points % 1 > 0).any()


def _written(points: pl.Series, is_share: bool) -> pl.Series:
    """A share of wins as '.625', and other points with a decimal only if any needs it."""
    if is_share:
        return pl.Series(points.name, [f"{each:.3f}".removeprefix("0") for each in points])
    decimals = int((points % 1 > 0).any())
    return pl.Series(points.name, [f"{each:.{decimals}f}" for each in points])


def _cell(chance: float) -> tuple[str, int]:
    return (in_a_cell(chance), math.ceil(5 * math.sqrt(chance))) if chance >= 0.005 else ("", 0)

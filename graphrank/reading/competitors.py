"""From the sides as they are written to one competitor per pool and id."""

from __future__ import annotations

import numpy as np
import polars as pl

from graphrank.games import POOL, folded
from graphrank.reading.values import Index

DETAILS = ("name", "kind", "conference", "school")


def with_ids(entries: pl.DataFrame) -> pl.DataFrame:
    """An entry without an id takes the one id that its name has elsewhere, or else its name."""
    name, id_ = pl.col("folded"), pl.col("id")
    entries = entries.with_columns(folded=folded(pl.col("name")))
    if 0 < entries["id"].null_count() < entries.height:
        known = id_.drop_nulls()
        only = pl.when(known.n_unique() == 1).then(known.first()).over("competition", name)
        entries = entries.with_columns(id_.fill_null(only))
    if entries["school"].count():
        # Namesakes in one pool are told apart by school. One wrestler has but one in a season.
        schools = folded(pl.col("school"))
        namesakes = schools.drop_nulls().n_unique().over(*POOL, name) > 1
        apart = pl.when(namesakes).then(pl.format("{} ({})", name, schools))
        entries = entries.with_columns(id_.fill_null(apart))
    return entries.with_columns(id_.fill_null(name)).drop("folded")


def merge(entries: pl.DataFrame, uses: Index) -> tuple[pl.DataFrame, Index]:
    """The competitors, and the row among them of each entry. The commonest spelling is kept."""
    varying = [part for part in POOL if entries[part].min() != entries[part].max()]
    keys = [*varying, "id"]
    ordered = entries.with_columns(uses=uses).with_row_index("entry").sort(keys)
    ordered = ordered.with_columns(row=pl.struct(keys).rle_id())
    row = np.empty(entries.height, np.intp)
    row[ordered["entry"].to_numpy()] = ordered["row"].to_numpy()
    competitors = ordered.unique("row", keep="first", maintain_order=True).select(entries.columns)
    if competitors.height == entries.height:
        return competitors, row

    def commonest(detail: str) -> pl.Series:
        counts = ordered.group_by("row", detail).agg(pl.col("uses").sum())
        best = counts.sort("row", pl.col(detail).is_null(), -pl.col("uses"), detail)
        return best.unique("row", keep="first", maintain_order=True)[detail]

    return competitors.with_columns(map(commonest, DETAILS)), row

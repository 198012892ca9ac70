"""From the sides as they are written to one competitor per pool and id."""

import numpy as np
import polars as pl

from graphrank.core.games import POOL, folded
from graphrank.core.interface import option
from graphrank.core.notes import warn
from graphrank.core.words import listed

DETAILS = ("name", "kind", "conference", "school")


def with_ids(entries: pl.DataFrame) -> pl.DataFrame:
    """An entry without an id takes the one id that its name has elsewhere, or else its name."""
    if not entries["id"].has_nulls():
        return entries
    name, id_ = pl.col("folded"), pl.col("id")
    entries = entries.with_columns(folded=folded(pl.col("name")))
    if entries["id"].count():
        known = id_.drop_nulls()
        only = pl.when(known.n_unique() == 1).then(known.first()).over("competition", name)
        entries = entries.with_columns(id_.fill_null(only))
    if entries["school"].count():
        # Namesakes in one pool are told apart by school. One wrestler has but one in a season.
        schools = folded(pl.col("school"))
        namesakes = schools.drop_nulls().n_unique().over(*POOL, name) > 1
        if shared := entries.filter(namesakes, id_.is_null())["name"].unique().sort().to_list():
            warn(
                "Namesakes from different schools are kept apart: %s. If they are one, %s "
                "can merge the ids 'name (school)'.",
                listed(shared),
                option("aliases"),
            )
        apart = pl.when(namesakes).then(pl.format("{} ({})", name, schools))
        entries = entries.with_columns(id_.fill_null(apart))
    return entries.with_columns(id_.fill_null(name)).drop("folded")


def merge(
    entries: pl.DataFrame, uses: np.ndarray, latest: np.ndarray
) -> tuple[pl.DataFrame, np.ndarray]:
    """The competitors, and the row among them of each entry.

    The commonest spelling is kept, and the conference of the `latest` file that gives one.
    """
    keys = [*(part for part in POOL if entries[part].hash().n_unique() > 1), "id"]
    order = entries.select(pl.arg_sort_by(keys)).to_series()
    ordered = entries[order]
    runs = ordered.select(pl.struct(keys).rle_id()).to_series()
    competitors = ordered.filter(runs.diff().fill_null(1) > 0)
    row = np.empty(entries.height, np.int32)
    row[order.to_numpy()] = runs.to_numpy()
    if competitors.height == entries.height:
        return competitors, row

    def commonest(detail: str) -> pl.Series:
        counts = (
            entries.with_columns(row=row, uses=uses, latest=latest)
            .group_by("row", detail)
            .agg(pl.col("uses").sum().cast(pl.Int64), pl.col("latest").max())
        )
        recent = [-pl.col("latest")] * (detail == "conference")
        merits = [*recent, -pl.col("uses"), pl.col("latest")]
        best = counts.sort("row", pl.col(detail).is_null(), *merits, detail)
        return best.unique("row", keep="first", maintain_order=True)[detail]

    if entries["members"].count():
        known = pl.col("members").first(ignore_nulls=True)
        lineups = entries.with_columns(row=row).group_by("row").agg(known)
        competitors = competitors.with_columns(lineups.sort("row")["members"])
    return competitors.with_columns(map(commonest, DETAILS)), row

"""Games as one flat table, which loaders/exported.py reads back."""

import polars as pl

from graphrank.core.games import POOL, SIDES, SITES, TABLE, Games, first_as_winner

OF_A_SIDE = ("id", "kind", "conference", "school")
SITE_NAMES = pl.col("site").replace_strict(SITES, default=None, return_dtype=pl.String)


def records(games: Games) -> pl.DataFrame:
    """One row for each game, fixture and outside rank."""

    def named(record: str, frame: pl.DataFrame, *ends: str) -> pl.DataFrame:
        sides = [games.competitors[frame[end]] for end in ends]
        details = [
            side[detail].alias(name if detail == "name" else f"{name}_{detail}")
            for detail in ("name", *OF_A_SIDE)
            for name, side in zip(SIDES, sides, strict=False)
        ]
        pool = sides[0].select(pl.col(POOL).replace("", None))
        columns = pool.with_columns(*details, *frame.drop(ends), record=pl.lit(record))
        return columns.select("record", pl.exclude("record"))

    # What the source never said stays unsaid, so that loading this overwrites nothing with it.
    table = games.table.with_columns(
        pl.lit(None, TABLE[name]).alias(name) for name in games.assumed
    )
    parts = [
        named("game", table, *SIDES),
        named("fixture", games.fixtures.rename(first_as_winner), *SIDES),
    ]
    if games.rankings.height:
        parts.append(named("rank", games.rankings, "competitor"))
    return pl.concat(parts, how="diagonal").with_columns(SITE_NAMES)

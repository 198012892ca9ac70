"""A ranking of the starters of one pool."""

import polars as pl

from graphrank.core.games import SIDES, folded, optional
from graphrank.ratings.pools import RatedPool


def starters_of(part: RatedPool, min_games: int = 0) -> pl.DataFrame:
    """One pool's starters, best first, under its first method. It may have none.

    A score is a lead over the pool's average start, and `team` is the one last started for.
    """
    if (rated := part.ratings[0].starters) is None or part.graph.games is None:
        return pl.DataFrame()
    table, teams = part.graph.games.table, part.competitors
    starts = pl.concat(
        table.select(
            "date",
            "drawn",
            optional(table, f"{side}_starter", pl.String).alias("name"),
            teams["name"].gather(table[side]).alias("team"),
            won=side == "winner",
        )
        for side in SIDES
    )
    decided, score = ~pl.col("drawn"), pl.col("score")
    records = (
        starts.sort("date", "team")
        .group_by(key=folded(pl.col("name")))
        .agg(
            pl.last("name", "team"),
            starts=pl.len(),
            wins=(decided & pl.col("won")).sum(),
            losses=(decided & ~pl.col("won")).sum(),
            draws=pl.sum("drawn"),
        )
    )
    ranking = records.join(rated, "key").with_columns(
        score - (score * pl.col("starts")).sum() / pl.sum("starts")
    )
    return (
        ranking.filter(pl.col("starts") >= min_games)
        .select(
            score.round(9).rank("min", descending=True).cast(pl.Int64).alias("rank"),
            *("name", "score", "sd", "team"),
            pl.col("starts", "wins", "losses", "draws").cast(pl.Int64),
            *(pl.lit(value).alias(name) for name, value in part.pool._asdict().items()),
        )
        .sort("rank", "name")
    )

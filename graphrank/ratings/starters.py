"""A ranking of the starters of one pool."""

import polars as pl

from graphrank.core.games import SIDES, folded, optional
from graphrank.ratings.figures import appearances
from graphrank.ratings.pools import RatedPool


def starters_of(part: RatedPool, min_games: int = 0) -> pl.DataFrame:
    """One pool's starters, best first, under its first method. It may have none.

    A score is a lead over the pool's average start, and `team` is the one last started for.
    """
    if (rated := part.ratings[0].starters) is None or part.graph.games is None:
        return pl.DataFrame()
    starts, score = appearances(part.graph.games.table), pl.col("score")
    one, other = (optional(starts, f"{side}_starter", pl.String) for side in SIDES)
    starts = starts.with_columns(
        name=pl.when(pl.col("node") == pl.col("winner")).then(one).otherwise(other),
        team=part.competitors["name"].gather(starts["node"]),
    )
    records = (
        starts.sort("date", "team")
        .group_by(key=folded(pl.col("name")))
        .agg(
            pl.last("name", "team"),
            starts=pl.len(),
            wins=pl.sum("won"),
            losses=(~pl.col("drawn") & ~pl.col("won")).sum(),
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

"""Games as one side sees them, and those that tie two competitors together."""

from collections.abc import Sequence

import polars as pl
from scipy.sparse.csgraph import breadth_first_order

from graphrank.core.games import SITES
from graphrank.core.sparse import square
from graphrank.ratings.pools import RatedPool

MEETING, COMMON_OPPONENT, CHAIN, CHAIN_BACK = "meeting", "common opponent", "chain", "chain back"
SEEN = ["name", "date", "result", "opponent", "opponent_rank", "site", "scored", "conceded", "how"]
SEEN += ["event", "id", "opponent_id", "game", "node", "opponent_node"]


def from_both_sides(table: pl.DataFrame, **more: pl.Expr) -> pl.DataFrame:
    """Each `game` twice, as a `node` saw it. The `sign` is 1 for the side that is listed first."""
    return pl.concat(
        table.with_row_index("game").select(
            *("game", "date", "event"),
            how="result",
            sign=sign,
            node=own,
            opponent_node=other,
            result=pl.when("drawn").then(pl.lit("D")).otherwise(pl.lit(result)),
            site=pl.col("site") * sign,
            scored=f"{own}_score",
            conceded=f"{other}_score",
            **more,
        )
        for own, other, result, sign in (("winner", "loser", "W", 1), ("loser", "winner", "L", -1))
    )


def from_each_side(rated: RatedPool, nodes: Sequence[int]) -> pl.DataFrame:
    """These nodes' games in order of play, with `game`, `node` and `opponent_node` as indices."""
    assert rated.graph.games is not None
    seen = from_both_sides(rated.graph.games.table).filter(pl.col("node").is_in(nodes))
    rank = pl.Series(rated.ratings[0].ranks, nan_to_null=True).cast(pl.Int64)
    others = rated.competitors.select(opponent="name", opponent_rank=rank, opponent_id="id")
    return seen.with_columns(
        *rated.competitors["name", "id"][seen["node"]],
        *others[seen["opponent_node"]],
        pl.col("site").replace_strict(SITES, return_dtype=pl.String),
    ).sort("node", "date", "game")[SEEN]


def between(rated: RatedPool, first: int, second: int) -> pl.DataFrame:
    """Their meetings, their games with common opponents, and a shortest chain of wins each way."""
    both = from_each_side(rated, [first, second])
    parts = {
        MEETING: both.filter(node=first, opponent_node=second),
        COMMON_OPPONENT: both.filter(pl.col("node").n_unique().over("opponent_node") == 2).sort(
            "opponent_rank",
            "opponent_node",
            pl.col("node") != first,
            nulls_last=True,
            maintain_order=True,
        ),
        CHAIN: _chain_of_wins(rated, first, second),
        CHAIN_BACK: _chain_of_wins(rated, second, first),
    }
    return pl.concat(
        part.select(pl.lit(kind).alias("evidence"), pl.exclude("game", "node", "opponent_node"))
        for kind, part in parts.items()
    )


def _chain_of_wins(rated: RatedPool, start: int, end: int) -> pl.DataFrame:
    """The latest win for each step of a shortest chain from `start` to `end`, if there is one."""
    graph, decided = rated.graph, ~rated.graph.drawn
    beat = square(graph.size, graph.winner[decided], graph.loser[decided], graph.weight[decided])
    _, previous = breadth_first_order(beat.tocsr(), start)
    chain = [end]
    while previous[chain[0]] >= 0:
        chain.insert(0, int(previous[chain[0]]))
    steps = pl.DataFrame({"node": chain[:-1], "opponent_node": chain[1:]}).cast(pl.Int32)
    wins = from_each_side(rated, chain).filter(result="W").unique(steps.columns, keep="last")
    return steps.join(wins, steps.columns, maintain_order="left").select(wins.columns)

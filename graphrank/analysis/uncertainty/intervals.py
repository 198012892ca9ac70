"""The range in which each competitor's rank plausibly lies."""

from functools import partial

import numpy as np
import polars as pl

from graphrank.analysis.uncertainty.beliefs import Belief, marked, with_beliefs
from graphrank.analysis.uncertainty.replays import is_replayed, rated_seasons
from graphrank.core.games import Games
from graphrank.core.graph import Bools, Floats, Graph
from graphrank.core.threads import BATCH, in_batches
from graphrank.numerics.streams import seeded
from graphrank.ratings.rating import ranks
from graphrank.ratings.shortlist import KEY
from graphrank.ratings.spec import Spec

FEWEST_DRAWS, MOST_DRAWS, ABILITIES_DRAWN = 160, 2_000, 1_000_000
ABILITIES_OF_A_SEASON = 8_000_000  # in all its pools


def with_intervals(
    games: Games, spec: Spec, ranking: pl.DataFrame, seed: int, level: float = 0.9
) -> pl.DataFrame:
    """The method's `ranking` of these games, with `rank_low` and `rank_high` beside each rank.

    Those whom it leaves out, or gives a score but no rank, compete for none of its places.
    """
    pools = marked(games, ranking.filter(pl.col("rank").is_not_null() | pl.col("score").is_null()))
    tasks = [nodes["listed"].to_numpy() for nodes in pools]
    found = with_beliefs(
        partial(_ranges, spec, seed, level), games, spec, tasks, "Drawing rankings"
    )
    low, high = np.hstack(found).astype(np.int64)
    ranges = pl.concat(pools).filter("listed").select(*KEY, rank_low=low, rank_high=high)
    ranged = ranking.join(ranges, KEY, "left", maintain_order="left")
    return ranged.select("rank", "rank_low", "rank_high", *ranking.columns[1:])


def _ranges(
    spec: Spec, seed: int, level: float, belief: Belief, graph: Graph, listed: Bools
) -> Floats:
    random, size = seeded(seed), int(listed.sum())
    if not size:
        return np.zeros((2, 0))
    if is_replayed(spec):
        ratings = (rating for _, rating in rated_seasons(belief, graph, spec, random))
        places = np.array([ranks(each.comparable(each.scores)[listed]) for each in ratings])
        places = np.nan_to_num(places, nan=size)
    else:
        count = int(np.clip(ABILITIES_DRAWN // size, FEWEST_DRAWS, MOST_DRAWS))
        count = min(count, max(ABILITIES_OF_A_SEASON // belief.wanted, FEWEST_DRAWS))
        places = belief._replace(nodes=belief.nodes[listed]).draw(count, random)

        def to_ranks(runs: slice) -> None:
            np.put_along_axis(places[runs], np.argsort(-places[runs]), np.arange(1, size + 1), 1)

        in_batches(to_ranks, count, max(1, BATCH // size))
    # Whole ranks would round every range outwards, which matters in a small league.
    count = len(places)
    places += random.permutation(np.linspace(-0.5, 0.5, count + 2)[1:-1])[:, None]
    places.sort(axis=0)
    outside = int(np.clip(round((1 - level) / 2 * (count + 1)) - 1, 0, (count - 1) // 2))
    middle = np.round(places[count // 2])
    low, high = np.ceil(places[outside]), np.floor(places[-1 - outside])
    return np.array([np.minimum(low, middle), np.maximum(high, middle)])

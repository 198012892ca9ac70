"""What each game was worth: its side's score and rank had it not been played."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.games import Games
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.narrowing import in_pools
from graphrank.core.notes import inform, warn
from graphrank.core.progress import progress
from graphrank.ratings.pools import RatedPool, scores_from, work_of
from graphrank.ratings.rating import TIE
from graphrank.ratings.spec import Spec

# For one competitor's games, in the unit of `work_of`. It comes to two or three seconds.
MOST_WORK = 22_000_000
FEWEST_GAMES_WEIGHED = 2
# What taking one game out of the posterior costs: to begin, and for each node or game.
TO_BEGIN, FOR_A_NODE, FOR_A_RESUME = 700, 15, 1.5


def worth(games: Games, spec: Spec, rated: RatedPool, own: pl.DataFrame) -> pl.DataFrame:
    """For each row of `from_each_side`, the game's `effect` and the `rank_without` it.

    `games` are those `in_play` of the pool, with its history.
    """
    nodes = np.flatnonzero(games.competitors.select(in_pools([rated.pool])).to_series())
    places = np.flatnonzero(np.isin(games.table["winner"], nodes))[own["game"]]
    rating, (effect, rank) = rated.ratings[0], np.full((2, own.height), np.nan)
    for side in own.with_row_index("row").partition_by("node"):
        node, rows = side["node"][0], _most_telling_first(side)
        work, without = work_of(games, spec), _rated_again
        if len(rows) * work > MOST_WORK and spec.method.name in ("strength", "resume"):
            inform("With so many games, each effect is estimated from the one fit.")
            work, without = _work_of_estimate(games, spec, rated), _estimated
        if (count := max(FEWEST_GAMES_WEIGHED, MOST_WORK // work)) < len(rows):
            warn(
                f"To save time, only {count:,} of the {len(rows):,} games of {side['name'][0]} "
                "are weighed: the best wins, the worst losses and the latest."
            )
        if len(rows) == 1 and not spec.systems:
            continue
        rows, score = rows[:count], rating.scores[node]
        with progress("Weighing games", len(rows)) as advance:
            for row, scores in zip(rows, without(games, spec, places[rows]), strict=True):
                change = score - scores[nodes[node]]
                effect[row] = 0 if abs(change) <= TIE * abs(score) else change
                rank[row] = rating.ranks_of(scores[nodes])[node]
                advance(1)
    found = pl.DataFrame({"effect": effect, "rank_without": rank}, nan_to_null=True)
    return found.cast({"rank_without": pl.Int64})


def _rated_again(games: Games, spec: Spec, places: Ints) -> Iterator[Floats]:
    return (scores_from(games, spec, np.arange(len(games)) != place) for place in places)


def _estimated(games: Games, spec: Spec, places: Ints) -> Iterator[Floats]:
    from graphrank.ratings.resume import own_rating, resume_by
    from graphrank.ratings.strength.model import posterior

    settings = dict(spec.settings)
    reference = settings.pop("reference", None)
    belief = posterior(Graph.of(games), **settings)
    for place, scores in zip(places, belief.without(places), strict=True):
        if spec.method.name == "resume":
            rest = replace(games, table=games.table.filter(np.arange(len(games)) != place))
            strength = replace(own_rating(belief), scores=scores)
            scores = resume_by(Graph.of(rest), strength, reference).scores
        yield scores


def _work_of_estimate(games: Games, spec: Spec, rated: RatedPool) -> int:
    work = TO_BEGIN + FOR_A_NODE * games.competitors.height
    if spec.method.name == "resume":  # a record's chance takes the square of its games
        played = sum(rated.graph.record.values())
        work += int(FOR_A_RESUME * len(games) + 20 * TO_BEGIN + 100 * np.max(played))
    return work


def _most_telling_first(side: pl.DataFrame) -> Ints:
    """Rows in turn from the side's best wins, its worst losses and draws, and its latest."""
    rank, won = pl.col("opponent_rank"), pl.col("result") == "W"
    surprise = pl.when(won).then(rank).otherwise(-rank).fill_null(np.inf)
    turn = pl.min_horizontal(surprise.rank("ordinal").over(won), pl.int_range(2, pl.len() + 2))
    return side.reverse().sort(turn, maintain_order=True)["row"].to_numpy()

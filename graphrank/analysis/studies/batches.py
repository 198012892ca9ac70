"""Rating many small seasons with the methods that rate real ones.

A linear method scores each component by itself, so a single call rates thousands of seasons
laid side by side. Its scores are also sums over results: knowing what each game adds gives the
scores of every possible season on a schedule.
"""

import datetime
from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import TABLE, Games
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.ratings.spec import Spec

GAMES_PER_CALL = 50_000
MOST_SINGLE_RATINGS = 1_000_000


def rate_seasons(
    spec: Spec, size: int, winner: Ints, loser: Ints, weight: Floats | float = 1.0
) -> Floats:
    """Scores of seasons among `size` teams on neutral ground. Each row is a season."""
    seasons, games = winner.shape
    weights = np.broadcast_to(weight, winner.shape)
    step = max(1, GAMES_PER_CALL // games) if spec.method.linear else 1
    scores = np.empty((seasons, size))
    for start in range(0, seasons, step):
        rows = slice(start, start + step)
        offset = size * np.arange(len(winner[rows]))[:, None]
        sides = (winner[rows] + offset).ravel(), (loser[rows] + offset).ravel()
        graph = Graph.from_arrays(size * len(offset), *sides, weight=weights[rows].flatten())
        if not (spec.method.linear or spec.results_only):
            graph = _with_scores(graph)
        scores[rows] = spec(graph).scores.reshape(-1, size)
    return scores


def _with_scores(graph: Graph) -> Graph:
    """For methods that read scores or dates: every game ends 1-0, and all on one day."""
    blank = _blank(graph.size, len(graph.winner))
    columns = {"winner": graph.winner, "loser": graph.loser, "weight": graph.weight}
    typed = (pl.Series(name, values, TABLE[name]) for name, values in columns.items())
    return replace(graph, games=replace(blank, table=blank.table.with_columns(typed)))


@lru_cache(maxsize=1)
def _blank(size: int, games: int) -> Games:
    ids = [f"{team:03}" for team in range(size)]
    result = {"margin": 1, "winner_score": 1, "loser_score": 0, "date": datetime.date(2000, 1, 1)}
    return Games.of(
        pl.DataFrame({"competition": "study", "id": ids, "name": ids}),
        pl.DataFrame({"winner": [0] * games, "loser": 1, **result}),
    )


def responses(
    spec: Spec, size: int, first: Ints, second: Ints, varied: int, weight: Floats | float = 1.0
) -> Floats:
    """A linear method's terms for each row of schedules, with a row for each node.

    Column 0 has the scores if every game goes to the side listed first. Each further one has the
    change if one of the first `varied` games goes the other way.
    """
    upset = np.eye(varied + 1, first.shape[1], -1, dtype=bool)
    first, second = first[:, None], second[:, None]
    winner = np.where(upset, second, first).reshape(-1, upset.shape[1])
    loser = np.where(upset, first, second).reshape(-1, upset.shape[1])
    scores = rate_seasons(spec, size, winner, loser, weight).reshape(len(first), varied + 1, size)
    scores[:, 1:] -= scores[:, :1]
    return scores.transpose(0, 2, 1)


def check_single_ratings(spec: Spec, count: int, remedy: str) -> None:
    if count > MOST_SINGLE_RATINGS:
        raise InputError(
            f"{spec} rates one season at a time, and this study has {count:,}; the limit is "
            f"{MOST_SINGLE_RATINGS:,}. {remedy}"
        )

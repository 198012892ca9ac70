"""Elo's rating: after each game, points move from the loser to the winner."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from graphrank.core.graph import Floats, Graph, Ints
from graphrank.ratings import figures as evidence
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import Between, NotNegative, Signed

# By the kind of competitor. A lead of twice the scale gives odds of ten to one.
USUAL = {
    "Wrestler": {"k": 225.0, "scale": 300.0, "home": 0.0},
    "Team": {"k": 40.0, "scale": 200.0, "home": 70.0},
    "Player": {"k": 40.0, "scale": 200.0, "home": 0.0},
}
START = 1000.0
# Below so many games at a time, numpy's overhead outweighs a plain loop's.
NARROWEST_WAVE = 150
WIDEST_WAVE = 16_384


def elo(
    graph: Graph,
    *,
    k: NotNegative | None = None,
    scale: Annotated[float, Between(1)] | None = None,
    home: Signed | None = None,
    start: Signed = START,
    importance: bool = True,
) -> Rating:
    """Games count in order of date, then as listed; with `importance`, by their weights."""
    (rating,) = stages(graph, None, k=k, scale=scale, home=home, start=start, importance=importance)
    undated = np.isnan(graph.column("date")).sum()
    note = f"{evidence.games(undated)} without a date counted in the order listed"
    return Rating(rating.scores, notes=(note,) if undated else ())


def stages(graph: Graph, cutoffs: Floats | None, **settings: float | None) -> Iterator[Rating]:
    """The scores before each of these ascending days, or without any, after the last game."""
    given = {name: value for name, value in settings.items() if value is not None}
    usual = USUAL.get(graph.kind, USUAL["Player"]) | {"start": START, "importance": True}
    k, scale, home, start, importance = (usual | given).values()
    # In these units, twice the expected result less 1 is the tanh of the lead, which cannot
    # overflow and leaves the inner loop nothing to scale.
    unit = 4 * scale / np.log(10)
    stake = (graph.weight if importance else np.ones(len(graph.weight))) * (k / 2 / unit)
    games = [graph.winner, graph.loser, stake, 1.0 - graph.drawn, graph.site * (home / unit)]
    day, race = graph.column("date"), evidence.races(graph)
    has_races = bool((race >= 0).any())
    if has_races or not ((day[1:] >= day[:-1]).all() or np.isnan(day).all()):
        order = np.lexsort([np.where(race < 0, np.arange(len(day)), race)] * has_races + [day])
        day, race, games = day[order], race[order], [column[order] for column in games]
    ends = [len(day)] if cutoffs is None else np.searchsorted(day, cutoffs).tolist()
    ratings = np.zeros(graph.size)
    for begin, end in zip([0, *ends], ends, strict=False):
        breaks = begin + 1 + np.flatnonzero(np.diff(race[begin:end]))
        for first, last in pairwise([begin, *breaks.tolist(), end]):
            play = _play_at_once if first < last and race[first] >= 0 else _play
            play(ratings, [column[first:last] for column in games])
        yield Rating(start + unit * ratings)


def _play_at_once(ratings: Floats, games: list[np.ndarray]) -> None:
    """Every game of a race starts from the ratings before it, so equal places gain equally."""
    winner, loser, stake, decided, edge = games
    change = stake * (decided - np.tanh(ratings[winner] - ratings[loser] + edge))
    np.add.at(ratings, winner, change)
    np.subtract.at(ratings, loser, change)


def _play(ratings: Floats, games: list[np.ndarray]) -> None:
    """Play in waves for as long as they stay wide, and the rest one by one."""
    rest: Ints = np.arange(len(games[0]))
    if min(len(ratings) / 8, len(rest)) >= NARROWEST_WAVE:
        rest = _play_waves(ratings, games)
    if len(rest):
        listed = ratings.tolist()
        _update(listed, zip(*(column.take(rest).data for column in games), strict=True), math.tanh)
        ratings[:] = listed


def _play_waves(ratings: Floats, games: list[np.ndarray]) -> Ints:
    """Games that are next for both their sides are independent, and can be played together."""
    winner, loser = games[:2]
    width = min(len(ratings) // 4, WIDEST_WAVE)
    next_game = np.full(len(ratings), len(winner))
    waiting, seen = np.arange(0), 0
    while True:
        fresh = np.arange(seen, seen := min(seen + width - len(waiting), len(winner)))
        waiting = np.concatenate([waiting, fresh])
        first, second = winner.take(waiting).astype(np.intp), loser.take(waiting).astype(np.intp)
        np.minimum.at(next_game, first, waiting)
        np.minimum.at(next_game, second, waiting)
        ready = np.minimum(next_game.take(first), next_game.take(second)) == waiting
        at = np.flatnonzero(ready)
        if len(at) < max(NARROWEST_WAVE / 3, len(waiting) / 16):
            return np.concatenate([waiting, np.arange(seen, len(winner))])
        wave, first, second = waiting.take(at), first.take(at), second.take(at)
        next_game[first] = next_game[second] = len(winner)
        _update(ratings, [(first, second, *(column.take(wave) for column in games[2:]))], np.tanh)
        waiting = waiting.take(np.flatnonzero(~ready))


def _update(ratings: Any, steps: Iterable[tuple[Any, ...]], tanh: Callable[[Any], Any]) -> None:
    """Each step is one game as numbers, or a wave of games as arrays."""
    for winner, loser, stake, decided, edge in steps:
        high, low = ratings[winner], ratings[loser]
        change = stake * (decided - tanh(high - low + edge))
        ratings[winner] = high + change
        ratings[loser] = low - change

"""The filter's ratings as a ranking shows them: each season's as it ended, without hindsight."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from hashlib import sha256

import numpy as np

from graphrank.core.fits import are_shared, shared
from graphrank.core.games import COMPETITORS, Games
from graphrank.core.graph import Graph
from graphrank.core.players import PLAYERS
from graphrank.core.progress import progress
from graphrank.core.sparse import Bools
from graphrank.ratings.rating import Rating
from graphrank.ratings.strength.filter import Filter
from graphrank.ratings.strength.posterior import Posterior
from graphrank.ratings.strength.timeline import Step, Timeline


class Standings:
    """Each node's score, and if wanted its sd. `latest` is the posterior after the last step."""

    def __init__(self, timeline: Timeline, steps: Sequence[Step], carry: bool, sd: bool) -> None:
        self.timeline, self.filter = timeline, Filter(timeline, carry)
        self._season = timeline.roster.season
        self._taken, self._wants_sd = 0, sd
        self.last_steps = np.full(len(self.filter.begun), len(steps) - 1)  # for each season
        for index, step in enumerate(steps):
            self.last_steps[timeline.roster.seasons_of(step.results.winner)] = index
        self.scores, self.sd = np.zeros(len(self._season)), np.zeros(len(self._season))
        self.converged = True
        if not steps:
            self._record(self.last_steps < 0)

    def copy(self) -> Standings:
        other = copy(self)
        other.filter, other.scores = self.filter.copy(), self.scores.copy()
        other.sd = self.sd.copy()
        return other

    def follow(self, steps: Iterable[Step]) -> Standings:
        for step in steps:
            if len(step.results.row):
                self.filter.learn(step)
            self._record(self.last_steps == self._taken)
            self._taken += 1
        return self

    @property
    def rating(self) -> Rating:
        columns = {"sd": self.sd}
        return Rating(self.scores, self.converged, columns=columns, fitted=self.latest.fitted)

    def _record(self, has_ended: Bools) -> None:
        """Seasons without a game take the posterior of the last one that has some."""
        with_games = np.flatnonzero(has_ended & self.filter.begun).tolist()
        for season in with_games or np.flatnonzero(has_ended)[-1:].tolist():
            self.latest = found = Posterior(self.filter, season)
            nodes = (self._season == season) | (has_ended & ~self.filter.begun)[self._season]
            self.scores[nodes] = (found.mean * found.has_played)[nodes]
            if self._wants_sd:
                self.sd[nodes] = found.sd[nodes]
            self.converged &= found.converged


def fitted(graph: Graph, margins: bool, carry: bool, sd: bool) -> Standings:
    """After all the games."""
    if graph.games is None or not are_shared():
        return _fitted(graph, margins, carry, sd)
    key = _fingerprint(graph.games), margins, carry
    return shared(key, partial(_fitted, graph, margins, carry, sd=True))


def _fingerprint(games: Games) -> bytes:
    known = (name for name in (*COMPETITORS, PLAYERS) if name in games.competitors.columns)
    tables = games.competitors.select(known).drop("selected"), games.table
    return sha256(b"".join(table.hash_rows().to_numpy().tobytes() for table in tables)).digest()


def _fitted(graph: Graph, margins: bool, carry: bool, sd: bool) -> Standings:
    timeline = Timeline.of(graph, margins)
    steps = list(timeline.quickly())
    found = Standings(timeline, steps, carry, sd)
    with progress("Rating", len(timeline.days)) as advance:
        for step in steps:
            found.follow([step])
            advance(len(step.results.row))
    return found

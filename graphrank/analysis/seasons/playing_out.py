"""The rest of a season, played many times from the posterior of `strength`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.seasons.league import OVERTIME, League
from graphrank.analysis.seasons.places import Results
from graphrank.core.errors import InputError
from graphrank.core.graph import Floats, Ints
from graphrank.core.interface import option
from graphrank.core.progress import progress
from graphrank.core.threads import together
from graphrank.ratings.strength.posterior import Posterior

MOST_TEAMS = 1_000
MOST_GAMES_PLAYED = 500_000_000  # in all runs together, which take about a minute
GAMES_AT_ONCE = 200_000  # few enough to stay in the processor's cache
EARLIER_GAMES_TO_ONE = 32
STEPS_OF_DRIFT = 6


class Endings(NamedTuple):
    """Each has a column for each run, and a row for each team or, in `outcome`, each fixture."""

    place: Ints
    points: Floats
    wins: Floats
    outcome: Ints


@dataclass(frozen=True)
class Season:
    """One pool's league as it stands, with what it has left to play."""

    league: League
    fixtures: pl.DataFrame  # first, second, site and date, in order of play
    belief: Posterior
    nodes: Ints  # each team's node in `belief`

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        return self.fixtures["first"].to_numpy(), self.fixtures["second"].to_numpy()

    def play_out(self, runs: int, random: np.random.Generator) -> Endings:
        """A team has one drifting ability in each run, so doubt about it carries through."""
        games = self.fixtures.height + len(self.nodes)
        if not 1 <= runs <= MOST_GAMES_PLAYED // games:
            most = f"{MOST_GAMES_PLAYED // games:,}"
            raise InputError(f"For this season, give {option('runs')} from 1 to {most}.")
        abilities = self.belief.draw(runs, random, self.nodes).T
        # A tie on points makes each run look at the games so far too.
        work = runs * max(games, len(self.league.games) // EARLIER_GAMES_TO_ONE)
        batches = np.array_split(abilities, min(runs, 1 + work // GAMES_AT_ONCE), axis=1)
        streams = random.spawn(len(batches))

        def play(batch: int) -> Endings:
            advance(1)
            return self._ending(batches[batch], streams[batch])

        with progress("Playing out the season", len(batches)) as advance:
            parts = together(work, *(partial(play, batch) for batch in range(len(batches))))
        return Endings(*map(np.hstack, zip(*parts, strict=True)))

    def _ending(self, abilities: Floats, random: np.random.Generator) -> Endings:
        (first, second), (step, spread) = self.sides, self._drift
        moves = spread[:, None, None] * random.standard_normal((len(spread), *abilities.shape))
        drifted = abilities + moves.cumsum(axis=0)
        gap = drifted[step, first] - drifted[step, second]
        site = self.fixtures["site"].to_numpy()[:, None]
        sides = self.nodes[first, None], self.nodes[second, None]
        outcome, margin = self.belief.play(*sides, site, gap, random)
        results = self._with_scores(outcome, margin, random)
        table = self.league.table_after(results, lots=random.random(abilities.shape))
        return Endings(table.place, table.points, table.wins, outcome)

    def _with_scores(self, outcome: Ints, margin: Floats, random: np.random.Generator) -> Results:
        """A new game's lower score is that of a random earlier one."""
        lower_scores, narrowest, share_in_overtime = self._habits
        lower = lower_scores.take(
            random.integers(len(lower_scores), size=margin.shape, dtype=np.int32)
        )
        overtime = None
        if share_in_overtime:
            is_close = ~(np.abs(margin) > narrowest)
            overtime = is_close & (random.random(margin.shape) < share_in_overtime)
        first_score = lower + np.fmax(margin, 0)
        return Results(*self.sides, outcome, first_score, lower - np.fmin(margin, 0), overtime)

    @cached_property
    def _habits(self) -> tuple[Floats, float, float]:
        """The losers' scores so far, the narrowest win, and how many such took overtime."""
        table = self.league.games.table
        lower = table.select(pl.min_horizontal("winner_score", "loser_score")).drop_nulls()
        wins = table.filter(~pl.col("drawn")).with_columns(pl.col("margin").fill_null(0))
        narrowest = wins.select(pl.col("margin").filter(OVERTIME).max()).item() or 0
        share = wins.filter(pl.col("margin") <= narrowest).select(OVERTIME.mean()).item()
        return lower.to_numpy()[:, 0] if lower.height else np.zeros(1), narrowest, share or 0

    @cached_property
    def _drift(self) -> tuple[Ints, Floats]:
        """Each fixture's step in time, and how far an ability typically moves in each step."""
        days = self._days_ahead()
        step = (days / days.max(initial=1) * STEPS_OF_DRIFT).astype(int).clip(0, STEPS_OF_DRIFT - 1)
        _, step = np.unique(step, return_inverse=True)
        variance = self.belief.drift(np.bincount(step, days) / np.bincount(step))
        return step, np.sqrt(np.diff(variance, prepend=0))

    def _days_ahead(self) -> Floats:
        """Fixtures without a date follow evenly, at the pace of the games so far."""
        played = self.league.games.table["date"].drop_nulls().to_physical().to_numpy()
        days = self.fixtures["date"].to_physical().cast(pl.Float64).to_numpy()
        today = played.max() if len(played) else np.nanmin(days, initial=np.inf)
        pace = np.ptp(played) / len(played) if len(played) else 0
        # The golden ratio scatters each team's games over the time left, in any order of the list.
        evenly = np.arange(len(days)) * 0.618034 % 1 * pace * len(days)
        return np.where(np.isnan(days), evenly, np.fmax(days - today, 0))

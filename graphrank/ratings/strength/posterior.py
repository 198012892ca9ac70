"""The one account of doubt: what is believed of all abilities together, and of games to come."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats, Ints
from graphrank.numerics.block_solver import incidence
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.rating import TIE
from graphrank.ratings.strength import odds, tuning
from graphrank.ratings.strength.errors import Errors
from graphrank.ratings.strength.filter import Filter
from graphrank.ratings.strength.hindsight import INNOVATION
from graphrank.ratings.strength.timeline import YEAR

# Idle years after which a lead starts to wane, and the time constant with which it does.
RETIRED_AFTER, RETIRED_WANING = 1.5, 3.0
MOST_SOLVED = 2_000_000  # gaps times unknowns, beyond which two errors count as independent


class Played(NamedTuple):
    """Drawn results, seen from the first side."""

    outcome: Ints  # 1, 0 or -1
    margin: Floats  # one that has occurred, with its sign; NaN in wins where no game has scores


class Posterior:
    """Each node's ability after the last game, as a lead over one season's average competitor.

    Everything is in the unit of `strength`'s scores. A competitor's nodes share one ability.
    A `gap` is the first side's ability less the second's, and a `site` is seen from the first;
    such arguments broadcast against each other, so a gap may have a row for each run.
    """

    def __init__(self, learnt: Filter, season: int) -> None:
        """This fits `learnt` to the end, which must not learn on while the posterior is in use."""
        field, settings, hindsight = learnt.field, learnt.tuner.values, learnt.hindsight
        joint = learnt.refit() if field.played.any() else None
        side, self._scale = learnt.roster.side, learnt.scale
        members = learnt.lineups.matrix[side]
        unit = self._unit = 1.0 if math.isnan(learnt.scale.unit) else learnt.scale.unit
        self.converged = joint is None or (joint.converged and field.evidence.converged)
        self.last_day = learnt.last_day
        self.has_played = members @ field.played > 0

        played, rating = field.played > 0, field.ratings(learnt.last_day, settings)
        idle = (learnt.last_day - field.last_day) / YEAR
        presence = np.exp(-np.fmax(idle - RETIRED_AFTER, 0) / RETIRED_WANING)
        shares = presence * played * ((learnt.roster.season == season) @ members > 0)
        shares /= max(1e-300, shares.sum())
        lead = rating - shares @ rating
        entry = hindsight.entry(learnt.roster.groups) - learnt.unearned
        self.mean: Floats = unit * (
            members @ np.minimum(lead, presence * lead) + members @ ~played * entry
        )

        spread, levels = field.evidence.spread, field.level
        among_levels = shares @ (levels - shares @ levels) ** 2 / hindsight.noise
        unseen = spread + hindsight.values[INNOVATION] + among_levels
        seen_first = np.argsort(~played, kind="stable")
        self._errors = Errors(joint, members[:, seen_first], shares[played], unseen)
        self._square = unit**2 * hindsight.noise
        self._renewal, self._spread = learnt.drift, spread * self._square

        luck, home_wins, draws, _ = learnt.odds.tuner.values
        self.noise = math.sqrt(self._square * math.exp(luck))
        self.draw_width = float(unit * learnt.scale.draw_width * math.exp(draws))
        self.home = float(unit * hindsight.home)
        self._home_wins = float(unit * home_wins)
        self._hosts = self.home + unit * settings[tuning.OWN_HOME] * field.own_home()[side]
        has_hosts = bool(field.home_games.any())
        self.fitted = {
            "home": self.home * has_hosts,
            "home_wins": self._home_wins * has_hosts,
            "noise": self.noise,
            "spread": math.sqrt(unseen * self._square),
            "drift": math.sqrt(self.drift(YEAR)),
            "reversion": 1
            - math.exp(-math.exp(settings[tuning.TURNOVER]) / 2 - settings[tuning.REVERSION]),
            "draw_rate": float(learnt.scale.draw_rate),
            "draw_width": self.draw_width,
        }

    @property
    def sd(self) -> Floats:
        """Of each node's ability, with the error that its group shares."""
        return np.sqrt(self._square * self._errors.variances)

    def expect(self, nodes: int) -> None:
        """Prepare for many small questions, about so many nodes in all."""
        self._errors.expect(nodes)

    def variance(self, contrasts: Floats | csr_array) -> Floats:
        """Of weighted sums of the abilities: a row for each sum, and a column for each node."""
        return self._square * self._errors.of(contrasts)

    def covariance(self, columns: Floats) -> Floats:
        """The covariance matrix of the abilities times these columns, which have a row a node."""
        return self._square * self._errors.times(columns)

    def gap_variance(self, first: Ints, second: Ints) -> Floats:
        """Of the gap between each pair of nodes."""
        if self._errors.is_large and len(first) * len(self.mean) > MOST_SOLVED:
            return np.asarray(self.sd[first] ** 2 + self.sd[second] ** 2)
        return self.variance(incidence(first, second, len(self.mean)))

    def draw(
        self, runs: int, random: np.random.Generator, nodes: Ints | None = None, wanted: int = 0
    ) -> Floats:
        """Joint abilities: a row for each run, and a column for each of these nodes or of all.

        If more nodes are `wanted` in other calls, those with a like generator can share the work.
        """
        nodes = np.arange(len(self.mean)) if nodes is None else nodes
        drawn = self._errors.draw(runs, random, nodes, max(wanted, len(nodes)))
        drawn *= math.sqrt(self._square)
        return np.add(drawn, self.mean[nodes], order="C")

    def drift(self, days: Floats | float) -> Floats:
        """The variance that so many days add to each ability, independently of the others."""
        return np.asarray(-self._spread * np.expm1(-self._renewal * np.fmax(days, 0)))

    def hosting(self, first: Ints, second: Ints, site: Ints) -> Floats:
        """What the site adds to the first side's expected margin."""
        return np.asarray(site * self._hosts[np.where(site > 0, first, second)])

    def chances(
        self, first: Ints, second: Ints, site: Ints, gap: Floats, variance: Floats | float = 0.0
    ) -> Floats:
        """The chances of a win, a draw and a loss, stacked, if the gap has this variance."""
        lead = self._lead(first, second, site, gap)
        return odds.chances(lead, self.noise**2 + variance, self.draw_width)

    def play(
        self, first: Ints, second: Ints, site: Ints, gap: Floats, random: np.random.Generator
    ) -> Played:
        """One result for each gap, drawn with the probabilities that `chances` gives."""
        performance = random.normal(self._lead(first, second, site, gap), self.noise)
        size = np.abs(performance)
        outcome = (np.sign(performance) * (size > self.draw_width)).astype(np.int8)
        margin = outcome * self._scale.points(size / self._unit)
        return Played(outcome, np.where(outcome == 0, 0.0, margin))

    def forecast(self, matchups: Matchups) -> Forecast:
        """`chances` averaged over the abilities, as they will have drifted by each day."""
        first, second, site = matchups.first, matchups.second, matchups.site
        gap = self.mean[first] - self.mean[second]
        variance = self.gap_variance(first, second) + 2 * self.drift(matchups.day - self.last_day)
        win, draw, _ = self.chances(first, second, site, gap, variance)
        margin = gap + self.hosting(first, second, site)
        known = (self.has_played[first] | self.has_played[second]) & (
            np.abs(margin) > TIE * self.noise
        )
        return Forecast(win, draw, margin * self._scale.unit / self._unit, known)

    def _lead(self, first: Ints, second: Ints, site: Ints, gap: Floats) -> Floats:
        return np.asarray(gap + self.hosting(first, second, site) + self._home_wins * site)

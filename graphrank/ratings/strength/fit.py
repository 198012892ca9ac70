"""Fitting the model to the games before a day. docs/strength.md has the equations.

Means are in units of performance, whose variance over all games is 1. Variances and precisions are
in units of the noise variance.
"""

from __future__ import annotations

import math
from copy import copy
from typing import NamedTuple

import numpy as np

from graphrank.core.sparse import Bools, Floats, Ints, totals
from graphrank.core.threads import batchwise
from graphrank.ratings.strength.cells import Blocks, Cells
from graphrank.ratings.strength.margins import DRAWN, FIRST_MARGIN, Scale
from graphrank.ratings.strength.normal import TYPICAL_SIZE, tail, truncated
from graphrank.ratings.strength.prior import (
    GROUP_SHARE,
    LOG_VARIANCE_SD,
    SLOPE_MEANS,
    USUAL_VARIANCES,
    Levels,
    Periods,
)
from graphrank.ratings.strength.system import System
from graphrank.ratings.strength.terms import Terms
from graphrank.ratings.strength.window import GROUP_KINDS, Window

USUAL_NOISE, NOISE_GAMES = 0.7, 20  # its prior value, and the games that this is worth
USUAL_PACE_NOISE, PACE_SHARE = 0.9, 0.1  # sides differ far less in pace than in ability
GREATEST_SURPRISE = 3  # that the estimate of the noise takes at face value
WIN_BONUS = 0.15  # the weight of what a win tells beyond its margin
# The last round leaves an ability this share of its error to go, and changes little else.
SETTLED, CALM_NOISE, CALM_VARIANCES, MOST_ROUNDS = 0.015, 0.01, 0.03, 100
FEW_GAMES = 600  # are quickly fitted afresh, which gives every command the very same digits
RATES = 0.25, 0.8  # the bounds on the ratio of one round's moves to the last's


class Evidence(NamedTuple):
    """The range in which each game's hidden figure fell, and what is expected of such figures."""

    ranges: Floats
    shows_noise: Bools
    win_bonus: np.ndarray
    site: np.ndarray  # what home advantage is a slope on
    is_pace: bool = False  # then the two sides add up


class Fit:
    """The fixed point of three steps: read each result, solve for the means, update the variances.

    An `earlier` fit of the same window only saves rounds. Nothing changes a fit once it is made.
    """

    def __init__(self, window: Window, games: slice, earlier: Fit | None = None) -> None:
        self.window, self.games = window, games
        day, weight, grade = window.day[games], window.weight[games], window.grade[games]
        self.weight = weight / (weight.mean() if len(weight) else 1)
        self.scale = scale = Scale(window.margins, grade, self.weight, day)
        self.periods = periods = Periods(day, window.season[games])
        self._correlations = periods.correlations(periods.day, periods.season)
        self.levels = Levels(window, games, self.weight)
        self.cells = Cells(window.who[:, games], periods.of_game, (periods.count, window.size))
        ranges, bonus = scale.ranges(grade), WIN_BONUS * (grade >= FIRST_MARGIN)
        earlier = earlier if len(day) > FEW_GAMES else None
        self._fit(Evidence(ranges, scale.shows_noise(grade), bonus, window.site[games]), earlier)

    def of_pace(self, ranges: Floats, quality: Floats, earlier: Fit | None) -> Fit:
        """The same model, for a figure to which both sides add: how high the scores run."""
        pace, every = copy(self), np.ones(len(self.weight), bool)
        pace._fit(Evidence(ranges, every, 0.0 * every, quality, is_pace=True), earlier)
        return pace

    def _fit(self, evidence: Evidence, earlier: Fit | None) -> None:
        window, games, cells, self._evidence = self.window, self.games, self.cells, evidence
        self.terms = terms = Terms(window, games, evidence.is_pace)
        self.cell = np.vstack([cells.of_game, terms.term + cells.count])
        sign = np.vstack([window.sign[:, games], terms.sign])
        sign, self._present = np.abs(sign) if evidence.is_pace else sign, sign**2
        self.system = System(self.cell, sign, evidence.site, cells.count, terms.size, self.levels)

        self._usual = USUAL_VARIANCES * (PACE_SHARE if evidence.is_pace else 1)
        self._usual_noise = USUAL_PACE_NOISE if evidence.is_pace else USUAL_NOISE
        self.variances, self.noise = self._usual, self._usual_noise
        self._last_step = np.zeros(len(self._usual))
        self.group_variances = np.full(len(GROUP_KINDS), GROUP_SHARE * self.variances.sum())
        self.unknowns, self.pulls = np.zeros(self.system.unknowns), np.zeros(cells.count)
        # Each game as a normal observation of its lead, and the precision that it gives each part.
        self.precision, self.target = np.zeros((2, len(self.weight)))
        self.messages = np.zeros(self.cell.shape)
        if earlier is not None and earlier.periods.count:
            self._resume(earlier)
        self._weigh()
        self.converged = self._settle(is_resumed=earlier is not None)

    def _settle(self, is_resumed: bool) -> bool:
        system, terms, move = self.system, self.terms, math.inf
        for done in range(MOST_ROUNDS):
            noise, stiffness = self.noise, self.stiffness
            self._read_results(learns_noise=is_resumed or done > 0)
            self._weigh()
            slopes = SLOPE_MEANS * math.sqrt(self.noise) * (not self._evidence.is_pace)
            found, self.pulls = system.solve(
                *(self.precision, self.target, self.blocks, self.stiffness),
                *(terms, slopes, self.unknowns, self.pulls),
            )
            step, self.unknowns = found.values - self.unknowns, found.values
            terms.values = self.unknowns[system.terms]
            if not self.cells.count:
                return True
            earlier, move = move, self._greatest_move(step)
            rate = np.clip(move / (earlier + 1e-300), *RATES)
            is_calm = abs(self.noise / noise - 1) < CALM_NOISE
            is_calm &= np.abs(self.stiffness / stiffness - 1).max() < CALM_VARIANCES
            if done and is_calm and move * rate / (1 - rate) < SETTLED:
                return found.converged
            self._learn_variances()
            self._learn_group_variances()
            of_terms = self.messages[len(self.window.who) :]
            terms.learn_variances(of_terms, self.periods.of_game, self.blocks, self.noise)
        return False

    def _greatest_move(self, step: Floats) -> float:
        """As a share of that unknown's own error. A shift of all abilities together is none."""
        is_told = self.told > 0
        moves = step[self.system.abilities][is_told]
        squares = (moves - moves.mean()) ** 2 / self.blocks.variances[is_told]
        squares = np.append(squares, step[self.system.terms] ** 2 * self.terms.sureness)
        return math.sqrt(squares.max() / self.noise)

    def _resume(self, earlier: Fit) -> None:
        system, before = self.system, earlier.system
        expected = earlier.expected(self.periods.day, self.periods.season)
        self.unknowns[system.abilities] = expected.take(self.cells.place)
        self.unknowns[system.terms.start :] = earlier.unknowns[before.terms.start :]
        self.variances, self.noise = earlier.variances, earlier.noise
        self.group_variances, terms = earlier.group_variances, earlier.terms
        self.terms.variances, self.terms.length_power = terms.variances, terms.length_power
        start = max(self.games.start, earlier.games.start)
        count = max(min(self.games.stop, earlier.games.stop) - start, 0)
        here, there = (slice(at := start - fit.games.start, at + count) for fit in (self, earlier))
        self.precision[here], self.target[here] = earlier.precision[there], earlier.target[there]
        self.messages[:, here] = earlier.messages[:, there]
        misses = self.target - system.leads(self.unknowns)
        self.pulls = system.forces(self.precision * misses)[system.abilities]

    def _weigh(self) -> None:
        self._own = self._correlations.T @ self.variances
        self.stiffness = self.system.levels.precisions(self.variances.sum(), self.group_variances)
        system = self.system
        told = totals(self.cell.ravel(), self.messages.ravel(), system.terms.stop)
        self.told = told[system.abilities]
        self.terms.told = told[system.terms]
        self.blocks = Blocks(self.cells, self._own, self.told)

    def left_out(self, some: slice | Ints, leads: Floats) -> tuple[Floats, Floats]:
        """From all the `leads`, these games' leads and their parts' variances without each game."""
        sureness = np.append(1 / self.blocks.variances, self.terms.sureness)
        rest = sureness.take(self.cell[:, some]) - self.messages[:, some]
        doubts = self._present[:, some] / np.maximum(rest, 1 / self._own[0, 0])
        lead = leads[some]
        return lead - self.precision[some] * doubts.sum(0) * (self.target[some] - lead), doubts

    def _read_results(self, learns_noise: bool) -> None:
        """Expectation propagation: the normal observation that best stands for each result."""
        if not self.periods.count:
            return
        leads, evidence = self.system.leads(self.unknowns), self._evidence

        def read(some: slice) -> list[Floats]:
            lead, doubts = self.left_out(some, leads)
            doubt = doubts.sum(axis=0)
            stretch = self.terms.stretch(self.terms.lengths[some])
            luck, (low, high) = stretch**-2, evidence.ranges[:, some] / stretch
            sd = np.sqrt(self.noise * (luck + doubt))
            surprise, removed = truncated((low - lead) / sd, (high - lead) / sd)
            precision = self.weight[some] * removed / (luck + doubt * (1 - removed))
            # In an even game a bare win is a surprise of TYPICAL_SIZE, and explains its square.
            beyond_margin = TYPICAL_SIZE * (2 * tail(lead / sd) - TYPICAL_SIZE * surprise)
            error = surprise + evidence.win_bonus[some] * beyond_margin
            messages = self._present[:, some] * precision / (1 + precision * (doubt - doubts))
            lead, target = lead / sd, lead + error * sd / removed
            return [precision, target, messages.T, surprise, removed, lead]

        self.precision, self.target, messages, surprise, removed, lead = batchwise(read, len(leads))
        self.messages = np.ascontiguousarray(messages.T)
        if learns_noise and self.terms.usual_length:
            self.terms.learn_length_power(lead, self.window.grade[self.games] != DRAWN)
        if learns_noise:
            squares = np.minimum(surprise**2, GREATEST_SURPRISE**2)
            scored = evidence.shows_noise * np.minimum(self.weight, 1)
            total = self.noise * (scored @ squares) + NOISE_GAMES * self._usual_noise
            noise = float(total / (scored @ removed + NOISE_GAMES))
            # The abilities keep their spread, or both updates would correct the same excess.
            self.variances, self.noise = self.variances * self.noise / noise, noise

    def _learn_variances(self) -> None:
        """A Newton step on the logarithms of the variances, towards the greatest evidence."""
        cells, blocks, told = self.cells, self.blocks, self.blocks.told
        terms, pulls = self._correlations * self.variances[:, None, None], self.pulls
        shares = (terms @ cells.spread_out(pulls)).reshape(len(terms), -1).take(cells.place, axis=1)
        expected = totals(cells.periods_of_pair, blocks.precisions, self._own.size)
        slope = (shares @ pulls / self.noise - terms.reshape(len(terms), -1) @ expected) / 2
        seen = told * shares
        curvature = seen @ (shares - [blocks.covariance @ each for each in seen]).T
        curvature /= 2 * self.noise
        curvature += np.diag(LOG_VARIANCE_SD**-2 + np.maximum(-slope, 0))
        slope -= np.log(self.variances / self._usual) / LOG_VARIANCE_SD**2
        step = np.linalg.solve(curvature, slope)
        step /= max(1, np.abs(step).max())
        # With a game or so each, full steps would swing for ever, so one that turns back is cut.
        swing = min(float(step @ self._last_step / (np.square(self._last_step).sum() + 1e-300)), 0)
        self._last_step = step = step / (1 - swing)
        self.variances = self.variances * np.exp(step)

    def _learn_group_variances(self) -> None:
        """The same for each kind of group, from the share of each effect that games determine."""
        system, usual = self.system, GROUP_SHARE * self.variances.sum()
        of_kind = np.arange(len(GROUP_KINDS))[:, None] == self.window.kinds
        squares = of_kind @ self.unknowns[system.groups] ** 2 / (self.noise * self.group_variances)
        slope = (squares - of_kind @ system.determined) / 2
        curvature = of_kind @ system.determined**2 / 2 + np.abs(slope) + LOG_VARIANCE_SD**-2
        slope -= np.log(self.group_variances / usual) / LOG_VARIANCE_SD**2
        self.group_variances = self.group_variances * np.exp(np.clip(slope / curvature, -1, 1))

    def expected(self, day: Floats, season: Floats) -> Floats:
        """Each competitor's ability, in a row for each of these moments."""
        prior = np.tensordot(self.variances, self.periods.correlations(day, season), 1)
        return self.system.level(self.unknowns) + prior @ self.cells.spread_out(self.pulls)

    def at(self, day: float, season: float) -> tuple[Floats, Floats, Floats]:
        """Each ability at this moment, its variance, and its covariance with each of its cells.

        The variances allow for the opponents' own errors, but not for errors that groups share.
        """
        moment = np.array([day]), np.array([season])
        prior = (self.variances @ self.periods.correlations(*moment)[:, 0])[self.cells.period]
        covariance = prior - self.blocks.covariance @ (prior * self.told)
        variance = self.variances.sum() - self.cells.by_owner(prior * self.told * covariance)
        return self.expected(*moment)[0], variance, covariance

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
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength.circumstances import TERM_VARIANCE, Labelled, variance_of
from graphrank.ratings.strength.margins import DRAWN, FIRST_MARGIN, Scale
from graphrank.ratings.strength.normal import EDGE, TYPICAL_SIZE, tail, truncated
from graphrank.ratings.strength.prior import (
    GROUP_SHARE,
    GROUPS_WORTH,
    LOG_VARIANCE_SD,
    SLOPE_MEANS,
    USUAL_VARIANCES,
    Levels,
    Periods,
)
from graphrank.ratings.strength.system import System, each_times, posterior_blocks
from graphrank.ratings.strength.window import GROUP_KINDS, Window

USUAL_NOISE, NOISE_GAMES = 0.7, 20  # its prior value, and the games that this is worth
USUAL_PACE_NOISE, PACE_SHARE = 0.9, 0.1
LENGTH_POWER, LENGTH_POWER_SD = 0.5, 0.4  # luck evens out with the root of a match's length
GREATEST_SURPRISE = 3  # that the estimate of the noise takes at face value
WIN_BONUS = 0.15  # the weight of what a win tells beyond its margin
SETTLED, MOST_ROUNDS = 0.004, 100  # a round that moves no ability by more than this is the last


class Evidence(NamedTuple):
    """The range in which each game's hidden figure fell, and what is expected of such figures."""

    ranges: Floats
    shows_noise: Bools
    win_bonus: Floats | float
    site: Floats  # what home advantage is a slope on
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
        told = window.length[games][window.length[games] > 0]
        self.usual_length = float(np.quantile(told, 0.5, method="lower")) if len(told) else 0.0
        bonus = WIN_BONUS * (grade >= FIRST_MARGIN)
        self._fit(Evidence(scale.ranges(grade), scale.shows_noise(grade), bonus, window.site[games]), earlier)

    def of_pace(self, ranges: Floats, quality: Floats, earlier: Fit | None) -> Fit:
        """The same model, for a figure to which both sides add: how high the scores run."""
        pace = copy(self)
        pace._fit(Evidence(ranges, np.ones(len(self.weight), bool), 0.0, quality, is_pace=True), earlier)
        return pace

    def _fit(self, evidence: Evidence, earlier: Fit | None) -> None:
        window, games, self._evidence = self.window, self.games, evidence
        kinds, cells = window.circumstances, self.periods.count * window.size
        own = window.who[:, games] + window.size * self.periods.of_game
        terms = (
            k.term[:, games] + cells + s.start for k, s in zip(kinds, window.spans, strict=True)
        )
        self.cell, site = np.vstack([own, *terms]), evidence.site
        sign = np.vstack([self._signed(each.sign[:, games]) for each in (window, *kinds)])
        self.system = System(self.cell, sign, site, self.periods.count, window.terms, self.levels)
        self._present = sign**2

        self._usual = USUAL_VARIANCES * (PACE_SHARE if evidence.is_pace else 1)
        self._usual_noise = USUAL_PACE_NOISE if evidence.is_pace else USUAL_NOISE
        self.variances, self.noise = self._usual, self._usual_noise
        self.group_variances = np.full(len(GROUP_KINDS), GROUP_SHARE * self.variances.sum())
        self.term_variances = np.full(window.terms, TERM_VARIANCE)
        self.length_power = 0.0 if evidence.is_pace else LENGTH_POWER
        self.unknowns = np.zeros(self.system.unknowns)
        # Each game as a normal observation of its lead, and the precision that it gives each part.
        self.precision, self.target = np.zeros((2, len(self.weight)))
        self.messages = np.zeros(self.cell.shape)
        if earlier is not None and earlier.periods.count:
            self._resume(earlier)
        self._weigh()
        self.converged = self._settle(is_resumed=earlier is not None)

    def _settle(self, is_resumed: bool) -> bool:
        system = self.system
        for done in range(MOST_ROUNDS):
            self._read_results(learns_noise=is_resumed or done > 0)
            self._weigh()
            slopes = SLOPE_MEANS * math.sqrt(self.noise) * (not self._evidence.is_pace)
            step = system.solve(
                *(self.precision, self.target, self._own, self.blocks),
                *(self.stiffness, self.term_precisions, slopes, self.unknowns),
            )
            self.unknowns = self.unknowns + step.values
            self._find_own_parts()
            moves = step.values[system.abilities][self.told.ravel() > 0]
            if not len(moves) or (done and np.abs(moves - moves.mean()).max() < SETTLED):
                return step.converged
            self._learn_variances()
            self._learn_group_variances()
            self._learn_term_variances()
        return False

    def _resume(self, earlier: Fit) -> None:
        system, before = self.system, earlier.system
        nearest = np.abs(np.subtract.outer(self.periods.day, earlier.periods.day)).argmin(axis=1)
        abilities = earlier.unknowns[before.abilities].reshape(before.shape)[nearest]
        self.unknowns[system.abilities] = abilities.ravel()
        self.unknowns[system.terms.start :] = earlier.unknowns[before.terms.start :]
        self.variances, self.noise = earlier.variances, earlier.noise
        self.group_variances, self.term_variances = earlier.group_variances, earlier.term_variances
        self.length_power = earlier.length_power
        start = max(self.games.start, earlier.games.start)
        count = max(min(self.games.stop, earlier.games.stop) - start, 0)
        here, there = (slice(at := start - fit.games.start, at + count) for fit in (self, earlier))
        self.precision[here], self.target[here] = earlier.precision[there], earlier.target[there]
        self.messages[:, here] = earlier.messages[:, there]

    def _weigh(self) -> None:
        self._own = np.tensordot(self.variances, self._correlations, 1)
        self.stiffness = self.system.levels.precisions(self.variances.sum(), self.group_variances)
        system = self.system
        told = totals(self.cell.ravel(), self.messages.ravel(), system.terms.stop)
        prior = 1 / self.term_variances
        self.term_precisions = np.array([prior, prior + told[system.terms]])
        self.told = told[system.abilities].reshape(system.shape)
        self.blocks = posterior_blocks(self._own, self.told)

    def left_out(self, some: slice | Ints, leads: Floats) -> tuple[Floats, Floats]:
        """From all the `leads`, these games' leads and their parts' variances without each game."""
        sureness = np.append(1 / np.einsum("kkn->kn", self.blocks), self.term_precisions[1])
        rest = sureness.take(self.cell[:, some]) - self.messages[:, some]
        doubts = self._present[:, some] / np.maximum(rest, 1 / self._own[0, 0])
        lead = leads[some]
        return lead - self.precision[some] * doubts.sum(0) * (self.target[some] - lead), doubts

    def _read_results(self, learns_noise: bool) -> None:
        """Expectation propagation: the normal observation that best stands for each result."""
        if not self.periods.count:
            return
        leads, evidence = self.system.design @ self.unknowns, self._evidence
        bonus, length = (
            np.broadcast_to(evidence.win_bonus, leads.shape),
            self.window.length[self.games],
        )

        def read(some: slice) -> list[Floats]:
            lead, doubts = self.left_out(some, leads)
            doubt = doubts.sum(axis=0)
            stretch = self.stretch(length[some]) if self.usual_length else 1.0
            luck, (low, high) = stretch**-2, evidence.ranges[:, some] / stretch
            sd = np.sqrt(self.noise * (luck + doubt))
            surprise, removed = truncated((low - lead) / sd, (high - lead) / sd)
            precision = self.weight[some] * removed / (luck + doubt * (1 - removed))
            # In an even game a bare win is a surprise of TYPICAL_SIZE, and explains its square.
            beyond_margin = TYPICAL_SIZE * (2 * tail(lead / sd) - TYPICAL_SIZE * surprise)
            error = surprise + bonus[some] * beyond_margin
            messages = self._present[:, some] * precision / (1 + precision * (doubt - doubts))
            return [
                precision,
                lead + error * sd / removed,
                messages.T,
                surprise,
                removed,
                lead / sd,
            ]

        self.precision, self.target, messages, surprise, removed, lead = batchwise(read, len(leads))
        self.messages = np.ascontiguousarray(messages.T)
        if learns_noise and self.usual_length and not evidence.is_pace:
            self._learn_length_power(length, lead)
        if learns_noise:
            squares = np.minimum(surprise**2, GREATEST_SURPRISE**2)
            scored = evidence.shows_noise * np.minimum(self.weight, 1)
            total = self.noise * (scored @ squares) + NOISE_GAMES * self._usual_noise
            noise = float(total / (scored @ removed + NOISE_GAMES))
            # The abilities keep their spread, or both updates would correct the same excess.
            self.variances, self.noise = self.variances * self.noise / noise, noise

    def _find_own_parts(self) -> None:
        """Set `level`, and `pulls`: the inverse of the prior covariance times each own part.

        The pulls come from the games, as that inverse would magnify the solver's errors.
        """
        system = self.system
        self.level = system.level(self.unknowns)
        own = self.unknowns[system.abilities].reshape(system.shape) - self.level
        forces = system.forces(self.precision * (self.target - system.design @ self.unknowns))
        seen = forces[system.abilities].reshape(system.shape) + self.told * own
        self.pulls = seen - self.told * each_times(self.blocks, seen)

    def _learn_variances(self) -> None:
        """A Newton step on the logarithms of the variances, towards the greatest evidence."""
        told, terms = self.told, self._correlations * self.variances[:, None, None]
        pulls = self.pulls / math.sqrt(self.noise)
        shares = terms @ pulls  # of the own parts, in each term
        expected = np.diag(told.sum(axis=1)) - np.einsum("kn,kln,ln->kl", told, self.blocks, told)
        slope = (np.tensordot(shares, pulls) - np.tensordot(terms, expected)) / 2
        responses = [told * (share - each_times(self.blocks, told * share)) for share in shares]
        curvature = np.tensordot(shares, responses, ((1, 2), (1, 2))) / 2
        curvature += np.diag(LOG_VARIANCE_SD**-2 + np.maximum(-slope, 0))
        slope -= np.log(self.variances / self._usual) / LOG_VARIANCE_SD**2
        step = np.linalg.solve(curvature, slope)
        self.variances = self.variances * np.exp(step / max(1, np.abs(step).max()))

    def _learn_group_variances(self) -> None:
        """MacKay's update: the squared effects, over how many of them the games determine."""
        system, kinds = self.system, len(GROUP_KINDS)
        squares = totals(self.window.kinds, self.unknowns[system.groups] ** 2 / self.noise, kinds)
        squares += GROUPS_WORTH * GROUP_SHARE * self.variances.sum()
        self.group_variances = squares / (
            totals(self.window.kinds, system.determined, kinds) + GROUPS_WORTH
        )

    def _learn_length_power(self, length: Floats, lead: Floats) -> None:
        """A Newton step on who won. Margins would mislead, as longer matches have wider ones."""
        decided = self.window.grade[self.games] != DRAWN
        sway, sureness = self._longer(length) * lead * decided, LENGTH_POWER_SD**-2
        surprise, removed = truncated(-lead, np.full(len(lead), EDGE))
        slope = sway @ surprise + sureness * (LENGTH_POWER - self.length_power)
        self.length_power += float(slope / (sway**2 @ removed + sureness))

    def _learn_term_variances(self) -> None:
        system, row = self.system, len(self.window.who)
        prior, posterior = self.term_precisions
        self.term_variances, self.term_sureness = 1 / prior, posterior.copy()
        for kind, span in zip(self.window.circumstances, self.window.spans, strict=True):
            messages = self.messages[row : (row := row + len(kind.term))]
            if isinstance(kind, Labelled):
                taken = kind.explained(messages, self.games, self.periods.of_game, self.blocks)
                self.term_sureness[span] = sureness = np.maximum(
                    posterior[span] - taken, prior[span]
                )
                pulls = self.unknowns[system.terms][span] * sureness / math.sqrt(self.noise)
                self.term_variances[span] = variance_of(sureness - prior[span], pulls)

    def _signed(self, sign: Floats) -> Floats:
        return np.abs(sign) if self._evidence.is_pace else sign

    def stretch(self, length: Floats) -> Floats:
        """By how much a match of this length widens a lead."""
        return np.asarray(np.exp(self.length_power * self._longer(length)))

    def _longer(self, length: Floats) -> Floats:
        return np.log(np.where(length * self.usual_length, length / (self.usual_length or 1), 1))

    def usual(self, day: float) -> Floats:
        """What each competitor's usual starter and its age add to its ability on this day."""
        values, window = self.unknowns[self.system.terms], self.window
        kinds = zip(window.circumstances, window.spans, strict=True)
        return sum(
            (k.usual(values[span], day, window.size) for k, span in kinds), np.zeros(window.size)
        )

    def added(self, matchups: Matchups, day: float) -> tuple[Floats, Floats]:
        """What these matchups' own circumstances add beyond the `usual`, and its variance."""
        values, window = self.unknowns[self.system.terms], self.window
        lead, variance = np.zeros((2, len(matchups.first)))
        for kind, span in zip(window.circumstances, window.spans, strict=True):
            if isinstance(kind, Labelled) and matchups.told is not None:
                who, sign = window.parts(matchups.first, matchups.second)
                term, sign = kind.terms(matchups.told, who, sign, day)
                added = values[span][term]
                added[:-1] -= kind.usual(values[span], day, window.size)[who]
                lead += (self._signed(sign) * added).sum(axis=0)
                variance += (sign**2 / self.term_precisions[1, span][term]).sum(axis=0)
        return lead, variance

    def at(self, day: float, season: float) -> tuple[Floats, Floats, Floats]:
        """Each ability at this moment, its variance, and its covariance with each period's.

        The variances allow for the opponents' own errors, but not for errors that groups share.
        """
        prior = (
            self.variances @ self.periods.correlations(np.array([day]), np.array([season]))[:, 0]
        )
        covariance = prior[:, None] - each_times(self.blocks, prior[:, None] * self.told)
        variance = self.variances.sum() - prior @ (self.told * covariance)
        return self.level + prior @ self.pulls, variance, covariance

"""What one fit learns of its window's circumstances: their terms, and what a long match does."""

import numpy as np
from scipy.special import softmax

from graphrank.core.sparse import Bools, Floats, Ints
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength.cells import Blocks
from graphrank.ratings.strength.circumstances import Labelled
from graphrank.ratings.strength.normal import EDGE, truncated
from graphrank.ratings.strength.window import Window

USUAL_VARIANCE = 0.02  # of the slopes on age, and at first of the other terms
VARIANCES = np.geomspace(1e-5, 0.3, 32)  # that the terms of starters or conditions may have
LENGTH_POWERS = np.array([0, 0.5])  # luck evens out with the root of a match's length
NO_EFFECT = 0.95  # the prior chance of the first of either, that a column tells nothing


class Terms:
    """`term` and `sign` are as `who` and `sign` of a `Window`, with the rows of all kinds.

    Under `is_pace`, the two sides' terms add up, and length makes no difference.
    """

    def __init__(self, window: Window, games: slice, is_pace: bool) -> None:
        self._window, self._games, self._is_pace = window, games, is_pace
        self.kinds, self.size = [], 0
        for kind in window.circumstances:
            self.kinds.append((kind, slice(self.size, self.size + kind.size)))
            self.size += kind.size
        none = window.who[:0, games]
        self.term = np.vstack([none, *(k.term[:, games] + at.start for k, at in self.kinds)])
        self.sign = np.vstack([none, *(kind.sign[:, games] for kind, _ in self.kinds)])
        self.values, self.variances = np.zeros(self.size), np.full(self.size, USUAL_VARIANCE)
        # The precision that the games give each term, and as much of it as no ability could take.
        self.told, self.shown = np.zeros((2, self.size))
        told = np.sort(window.length[games][window.length[games] > 0])
        self.usual_length = float(told[len(told) // 2]) if len(told) and not is_pace else 0.0
        self.lengths = np.where(window.length[games] > 0, window.length[games], self.usual_length)
        self.length_power = 0.0

    @property
    def sureness(self) -> Floats:
        """Each term's precision when all else is known."""
        return np.asarray(1 / self.variances + self.told)

    def learn_variances(self, messages: Floats, period: Ints, blocks: Blocks, noise: float) -> None:
        """Take each kind's posterior mean, so that a column of noise soon counts for nothing."""
        self.variances, row = self.variances.copy(), 0
        for kind, span in self.kinds:
            own = messages[row : (row := row + len(kind.term))]
            if isinstance(kind, Labelled):
                taken = kind.explained(own, self._games, period, blocks.dense)
                self.shown[span] = shown = np.maximum(self.told[span] - taken, 0)
                squares = (self.values[span] * (shown + 1 / self.variances[span])) ** 2 / noise
                widened = 1 + np.outer(VARIANCES, shown)
                evidence = VARIANCES * ((1 / widened) @ squares) - np.log(widened).sum(axis=1)
                # Half a step, since each term is judged alone, and together they overshoot.
                best = _posterior_mean(VARIANCES, evidence / 2)
                self.variances[span] = np.sqrt(self.variances[span] * best)

    def learn_length_power(self, lead: Floats, decided: Bools) -> None:
        """Take the posterior mean, by who won. Longer matches have wider margins anyway."""
        longer, weight = self._longer(self.lengths), lead**2 * decided + 1e-12
        sway = (longer - np.average(longer, weights=weight)) * lead * decided
        surprise, removed = truncated(-lead, np.full(len(lead), EDGE))
        away = LENGTH_POWERS - self.length_power
        evidence = sway @ surprise * away - sway**2 @ removed * away**2 / 2
        self.length_power = _posterior_mean(LENGTH_POWERS, evidence)

    def stretch(self, length: Floats) -> Floats | float:
        """The factor by which a match of each length widens a lead."""
        return np.exp(self.length_power * self._longer(length)) if self.usual_length else 1.0

    def usual(self, day: float) -> Floats:
        """What each competitor's usual starter and its age add to its ability on this day."""
        size = self._window.size
        return sum((k.usual(self.values[at], day, size) for k, at in self.kinds), np.zeros(size))

    def added(self, matchups: Matchups, day: float) -> tuple[Floats, Floats]:
        """What these matchups' own circumstances add beyond the `usual`, and its variance."""
        lead, variance = np.zeros((2, len(matchups.first)))
        for kind, span in self.kinds:
            if isinstance(kind, Labelled) and matchups.told is not None:
                who, sign = self._window.parts(matchups.first, matchups.second)
                term, sign = kind.terms(matchups.told, who, sign, day)
                added = self.values[span][term]
                added[:-1] -= kind.usual(self.values[span], day, self._window.size)[who]
                lead += ((np.abs(sign) if self._is_pace else sign) * added).sum(axis=0)
                variance += (sign**2 / self.sureness[span][term]).sum(axis=0)
        return lead, variance

    def _longer(self, length: Floats) -> Floats:
        return np.log(np.where(length > 0, length / self.usual_length, 1))


def _posterior_mean(values: Floats, log_likelihoods: Floats) -> float:
    prior = np.full(len(values), (1 - NO_EFFECT) / (len(values) - 1))
    prior[0] = NO_EFFECT
    return float(values @ softmax(log_likelihoods + np.log(prior)))

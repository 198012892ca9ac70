"""A game's total score, as a usual one plus what its pace and its mismatch add."""

import math

import numpy as np

from graphrank.core.sparse import Floats, Ints

WILDEST = 3.5  # standard deviations
DOUBT = 6  # the square of the standard errors by which games must differ from Poisson counts


class Totals:
    """From some games' `scores`, the higher first, and the `margin` that was expected of each.

    For Poisson counts the product of the two expected scores stays the same, so a mismatch has a
    greater total. A match of sets has a smaller one, and the games say which holds.
    """

    def __init__(self, scores: Ints, margin: Floats) -> None:
        total = scores.sum(axis=0)
        self._mean = max(float(total.mean()), 0.5)
        usual = np.hypot(self._mean, margin)
        # Luck that widens a favourite's margin adds to the total too, and says nothing of pace.
        causes = np.array([usual - self._mean, (scores[0] - scores[1] - margin) * margin / usual])
        rest, centred = total - causes.sum(axis=0), causes - causes.mean(axis=1, keepdims=True)
        sizes = np.square(centred).sum(axis=1) + 1e-9
        changes = centred @ rest / sizes
        chance = DOUBT * (rest.var() + self._mean / len(rest)) / sizes
        slopes = 1 + changes * (1 - chance / np.maximum(changes**2, chance))
        rest, self._mismatch = total - slopes @ causes, slopes[0]
        self._even, self._sd = rest.mean(), math.sqrt(rest.var() + self._mean / len(rest))
        self.paces: Floats = ((rest - self._even) / self._sd).clip(-WILDEST, WILDEST)

    def expected(self, margin: Floats, pace: Floats) -> Floats:
        """`pace` is in standard deviations, as `paces` are."""
        total = self._even + self._sd * pace
        total += self._mismatch * (np.hypot(self._mean, margin) - self._mean)
        return np.asarray(np.maximum(total, np.hypot(self._mean / 4, margin)))

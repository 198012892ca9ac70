"""The chance of each pair of whole scores, given the margin and the total that are expected."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from graphrank.core.sparse import Floats, Ints, totals

PRIOR_GAMES = 3  # that vary as Poisson counts do
DOUBT = 8  # two standard errors squared, of a figure whose variance is 2
RACE_GAMES = 8  # if so many winners have all reached one score, that score ends a game
TILTS, LEAST_VARIANCE = 3, 0.05  # Newton steps towards the expected margin, and their damping
NEVER = 1e-9  # the chance of a scoreline that should not have occurred


class Scorelines:
    """A Poisson total and a binomial split, each raised to the power that gives its spread.

    That law is then bent as far as some games show that it must be: these are their `scores`, the
    higher first, with the `margin` and `total` that were expected. `law` is that of an even game.
    Any other game's is the same, times a power of each score, so sums are matrix products.
    """

    def __init__(self, scores: Ints, margin: Floats, total: Floats, weight: Floats) -> None:
        higher, lower = scores
        self.counts = counts = np.arange(max(reach(higher), higher.max() + 1))
        self.first, self.second = first, second = np.meshgrid(counts, counts, indexing="ij")
        self.outcomes = np.array([first > second, first == second, first < second])
        self._mean = mean = float(np.average(total, weights=weight))
        misses = np.array([higher + lower - total, higher - lower - margin]) ** 2 @ weight
        usual = np.array([total, total - margin**2 / total]) @ weight
        logs = np.log((usual + PRIOR_GAMES * mean) / (misses + PRIOR_GAMES * mean))
        # Scores vary as Poisson counts do, unless the games leave little doubt that they do not.
        shown = np.maximum(1 - DOUBT / np.maximum(weight.sum() * logs**2, 1e-9), 0)
        self._powers = of_total, of_split = np.exp(logs * shown)

        both, ways = first + second, gammaln(np.arange(2 * len(counts)) + 1)
        rate = max(mean + (1 - 1 / of_total) / 2, mean / 4)  # a power moves the mean
        even = ways[both // 2] + ways[(both + 1) // 2]
        split = np.exp(of_split * (even - ways[first] - ways[second]))
        of_both = of_total * (np.arange(len(ways)) * np.log(rate) - ways)
        shares = np.exp(of_both - of_both.max())[:-1] / totals(both.ravel(), split.ravel())
        self.law = np.maximum(split * shares[both], 1e-100)
        self._bend(scores, self._tilts(margin, total), weight)

    def of(self, lead: Floats, total: Floats, outcomes: Floats, margin: Floats) -> Chances:
        """For games with these `outcomes`, tilted further until each has its expected `margin`."""
        first, second = self._tilts(lead, total)
        apart, centred = self.first - self.second, self.counts - self._mean / 2
        for _ in range(TILTS):
            whole, mean, square = (self.sums(first, second, apart**power) for power in range(3))
            mean, square = mean / whole, square / whole
            variance = (outcomes * (square - mean**2)).sum(axis=0)
            sd = np.sqrt(variance + LEAST_VARIANCE)
            step = ((margin - (outcomes * mean).sum(axis=0)) / sd).clip(-1, 1) / sd
            factor = np.exp(np.outer(step, centred).clip(-30, 30))
            first, second = first * factor, second / factor
        return Chances(self, first, second, outcomes / self.sums(first, second))

    def sums(self, first: Floats, second: Floats, values: Ints | int = 1) -> Floats:
        """By outcome and game: these values of the scorelines, weighed by the tilted law."""
        return np.asarray((first @ (self.outcomes * (self.law * values)) * second).sum(axis=2))

    def _tilts(self, margin: Floats, total: Floats) -> Iterator[Floats]:
        """For each side, a row for each game with a factor for each score."""
        of_total, of_split = self._powers
        for share in 1 + margin / total, 1 - margin / total:
            slope = of_total * np.log(total / self._mean) + of_split * np.log(share)
            yield np.exp(np.outer(slope, self.counts - self._mean / 2).clip(-100, 100))

    def _bend(self, scores: Ints, tilts: Iterator[Floats], weight: Floats) -> None:
        """Some margins, scores and scorelines are commoner than others: 3 points, or 1-1."""
        (higher, lower), (first, second), size = scores, tilts, len(self.counts)
        labels = np.maximum(self.first, self.second), np.minimum(self.first, self.second)
        if len(reached := higher[higher > lower]) >= RACE_GAMES and not np.ptp(reached):
            self.law *= (labels[0] == reached[0]) | (labels[0] == labels[1])
        expected = np.zeros((size, size))
        for outcome, own in enumerate([higher > lower, higher == lower]):
            law = self.outcomes[outcome] * self.law
            one, other = first[own], second[own]
            expected += law * (one.T * (weight[own] / (one @ law * other).sum(axis=1)) @ other)
        seen = totals(higher * size + lower, weight, size**2)
        for label in labels[0] - labels[1], *labels, labels[0] * size + labels[1]:
            sums = (totals(label.ravel(), each.ravel()) for each in (seen, expected))
            bend = _ratio(*sums)[label]
            expected, self.law = expected * bend, self.law * bend


class Chances(NamedTuple):
    """Some games' chances of each scoreline: the law, times three factors."""

    lines: Scorelines
    first: Floats  # by game and the first side's score
    second: Floats
    scale: Floats  # by outcome and game

    def every(self) -> np.ndarray:
        """By game and scoreline."""
        scale = np.tensordot(self.scale, self.lines.outcomes, (0, 0)) * self.lines.law
        return np.reshape(scale * self.first[:, :, None] * self.second[:, None], (len(scale), -1))

    def mean(self, values: Ints) -> Floats:
        return np.asarray((self.scale * self.lines.sums(self.first, self.second, values)).sum(0))

    def at(self, scores: Ints) -> np.ndarray:
        """One for each game. A score beyond the table counts as its last."""
        outcome, games = 1 - np.sign(scores[0] - scores[1]), np.arange(len(self.first))
        one, other = np.minimum(scores, len(self.lines.counts) - 1 - (scores < scores[::-1]))
        tilt = self.first[games, one] * self.second[games, other]
        chance = self.scale[outcome, games] * self.lines.law[one, other] * tilt
        return np.asarray(np.maximum(chance, NEVER))


def reach(higher: Ints | Floats) -> int:
    """A bound that real scores hardly pass, and that a few mistyped ones do not move."""
    middle, high = np.quantile(higher, [0.5, 0.9], method="lower")
    return int(middle + 3 * (high - middle) + 2 * np.sqrt(middle) + 12)


def _ratio(seen: Floats, expected: Floats) -> Floats:
    """Seen over expected, shrunk to 1 unless the counts differ by more than chance explains."""
    weights = 1 / (expected + 1)
    by_chance = np.sqrt(DOUBT * np.square(weights * expected).sum())
    excess = max(weights @ ((seen - expected) ** 2 - seen) - by_chance, 0) / (weights @ expected**2)
    return np.asarray((seen * excess + 1) / (expected * excess + 1))

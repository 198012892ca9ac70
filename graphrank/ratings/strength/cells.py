"""The abilities that are solved for: one for each competitor in each period in which it played."""

from functools import cached_property

import numpy as np
from scipy.sparse import coo_array

from graphrank.core.sparse import Floats, Ints, square, totals

LEAST_PRECISION = 1e-6  # stands in for none


class Cells:
    """Everyone's first period, then everyone's second, and so on, with the busiest first.

    `who` and `period` say whose games these are and when, and `of_game` is their cell.
    A pair is two cells of one competitor, in either order, or one cell twice.
    """

    def __init__(self, who: Ints, period: Ints, shape: tuple[int, int]) -> None:
        self.shape, place = shape, who + shape[1] * period
        is_held = np.zeros(shape, bool)
        is_held.ravel()[place] = True
        counts = is_held.sum(axis=0)
        busiest = np.argsort(-counts.astype(np.int16), kind="stable")
        # A slot is a competitor's first period, its second, and so on: a row for each of those.
        is_slot = np.arange(counts.max(initial=0))[:, None] < counts[busiest]
        cell, periods = np.zeros((2, *is_slot.shape), np.intp)
        self.widths = is_slot.sum(axis=1)
        self.count = int(self.widths.sum())
        cell[is_slot] = np.arange(self.count)
        periods.T[is_slot.T] = np.nonzero(is_held.T[busiest])[1]
        self.owner, self.period = busiest[np.nonzero(is_slot)[1]], periods[is_slot]
        self.place = self.owner + shape[1] * self.period  # in an array of this `shape`
        number = np.zeros(is_held.size, np.intp)
        number[self.place] = np.arange(self.count)
        self.of_game = number.take(place)

        # For each slot, where a matrix over the periods has its entries with the slots up to it.
        self.spans = [
            periods[: slot + 1, :width] * shape[0] + periods[slot, :width]
            for slot, width in enumerate(self.widths)
        ]
        is_pair = is_slot[:, None] & is_slot
        self.pairs = np.flatnonzero(is_pair)
        self.first, self.second = (
            np.broadcast_to(ends, is_pair.shape)[is_pair] for ends in (cell[:, None], cell)
        )
        self.periods_of_pair = self.period[self.first] * shape[0] + self.period[self.second]
        self.diagonal = np.flatnonzero(self.first == self.second)

    def by_owner(self, values: Floats) -> Floats:
        return totals(self.owner, values, self.shape[1])

    def spread_out(self, values: Floats) -> Floats:
        """A row for each period and a column for each competitor, with 0 where there is no cell."""
        dense = np.zeros(self.shape)
        dense.ravel()[self.place] = values
        return dense


class Blocks:
    """Each competitor's covariance over its cells, if all others were known.

    `own` is the prior covariance over the periods, and `told` the precision that games give a cell.
    """

    def __init__(self, cells: Cells, own: Floats, told: Floats) -> None:
        self.cells, self.told = cells, np.maximum(told, LEAST_PRECISION)
        slots, noise, start = len(cells.widths), 1 / self.told, 0
        inverse = np.zeros((slots, slots, cells.shape[1]))
        for slot, width in enumerate(cells.widths):  # each further cell borders the inverse so far
            known, border = inverse[: slot + 1, : slot + 1, :width], own.take(cells.spans[slot])
            weights = np.einsum("kln,ln->kn", known, border)
            weights[slot] = -1
            rest = noise[start : (start := start + width)] - np.einsum("kn,kn->n", border, weights)
            known += (weights / rest)[:, None] * weights
        # By pair, the inverse of the covariance of what the games show: own part plus noise.
        self.precisions = inverse.take(cells.pairs)
        self._covariances = -noise.take(cells.first) * noise.take(cells.second) * self.precisions
        self._covariances[cells.diagonal] += noise
        self.variances = self._covariances.take(cells.diagonal)
        self.covariance: coo_array = square(
            cells.count, cells.first, cells.second, self._covariances
        )

    @cached_property
    def dense(self) -> Floats:
        """Indexed by period, period and competitor."""
        cells, (periods, size) = self.cells, self.cells.shape
        dense = np.zeros((periods * periods, size))
        dense[cells.periods_of_pair, cells.owner[cells.first]] = self._covariances
        return dense.reshape(periods, periods, size)

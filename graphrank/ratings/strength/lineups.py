"""How the sides that meet are made of the competitors who are rated.

Games, and so links, are between sides. Ratings and all that goes with them belong to competitors.
"""

from __future__ import annotations

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats, Ints
from graphrank.numerics.block_solver import membership


class Lineups:
    """The usual case, in which each side is one competitor and there is nothing to work out."""

    def __init__(self, count: int) -> None:
        self.sides = self.competitors = count

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes

    @property
    def matrix(self) -> csr_array:
        """A row for each side, with a 1 for each member."""
        return membership(np.arange(self.sides), self.sides)

    def total(self, values: Floats) -> Floats:
        """For each side, the sum of its members' values."""
        return values

    def mean(self, values: Floats) -> Floats:
        return values

    def shared(self, values: Floats) -> Floats:
        """For each competitor, the sum of its sides' values."""
        return values

    def between(self, matrix: csr_array) -> csr_array:
        """A matrix between sides as one between their members."""
        return matrix

    def members(self, sides: Ints) -> tuple[Ints, Ints | slice]:
        """Every member of these sides, and for each the place of its side among them."""
        return sides, slice(None)

    def size(self, sides: Ints) -> Floats | float:
        return 1.0

    def blurs(self, winner: Ints, loser: Ints, variance: Floats) -> tuple[Floats, Floats]:
        """For a winner and for a loser of each game, the variance of the others who played."""
        return variance.take(loser), variance.take(winner)

    def told(self, precision: Floats, blur: Floats) -> Floats:
        """What a game tells one who played, if the others' variance `blur` counts that game."""
        return precision - precision * precision * blur

    def among(self, who: Ints, winner: Ints, loser: Ints) -> tuple[Lineups, Ints, Ints]:
        """With only these competitors, who include all in these games; and the games' sides."""
        if len(who) == self.sides:
            return self, winner, loser
        place = np.zeros(self.sides, np.intp)
        place[who] = np.arange(len(who))
        return Lineups(len(who)), place.take(winner), place.take(loser)


class Sums(Lineups):
    """Each side is the sum of its members."""

    def __init__(self, matrix: csr_array) -> None:
        self.sides, self.competitors = matrix.shape
        self._matrix, self._transposed = matrix, matrix.T
        self._sizes = np.maximum(np.diff(matrix.indptr), 1.0)

    @property
    def matrix(self) -> csr_array:
        return self._matrix

    def total(self, values: Floats) -> Floats:
        return np.asarray(self._matrix @ values)

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / self._sizes

    def shared(self, values: Floats) -> Floats:
        return np.asarray(self._transposed @ values)

    def between(self, matrix: csr_array) -> csr_array:
        return csr_array(self._transposed @ matrix @ self._matrix)

    def members(self, sides: Ints) -> tuple[Ints, Ints]:
        listed = self._matrix[sides].tocoo()
        return listed.col, listed.row

    def size(self, sides: Ints) -> Floats:
        return self._sizes.take(sides)

    def blurs(self, winner: Ints, loser: Ints, variance: Floats) -> tuple[Floats, Floats]:
        whole, one = self.total(variance), self.mean(variance)
        both = whole.take(winner) + whole.take(loser)
        return both - one.take(winner), both - one.take(loser)

    def told(self, precision: Floats, blur: Floats) -> Floats:
        return precision / (1 + precision * blur)

    def among(self, who: Ints, winner: Ints, loser: Ints) -> tuple[Lineups, Ints, Ints]:
        return Sums(self._matrix[:, who]), winner, loser

"""The normal model of ratings and levels together, as one sparse system.

    rating   = level + own part
    level    = opponents' mean standing + the effects of its groups + slopes * signs of rank
    standing = opponents' mean standing + innovation

Own parts, innovations and effects are independent. Small innovations add up to a large level in a
group that keeps to itself, so conferences and tiers need no names.

A column of unknowns holds the ratings, the standings, the effects, the slopes and home advantage.
Their `parts` are in the same order, with own parts and innovations in place of the first two.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy.sparse import csc_array, csr_array

from graphrank.core.sparse import Floats, with_values
from graphrank.core.threads import together


@dataclass(frozen=True, eq=False)
class Precision:
    """The inverse of the unknowns' posterior covariance. Call it to multiply columns by it."""

    met: csr_array  # see `Schedule`
    meetings: Floats  # a column, by which `met` is divided to give means
    effects: csr_array  # a row for each competitor, and a column for each later unknown
    stiffness: Floats  # a column of the parts' prior precisions
    games: csr_array  # what the links tell of the ratings,
    hosting: Floats  # of each rating together with home advantage,
    hosted: Floats  # and of home advantage alone

    def __call__(self, values: Floats) -> Floats:
        size, home = len(self.meetings), values[-1]
        forces, pulls = together(
            self.met.nnz * values.shape[1] / 8,
            lambda: self._from_prior(values),
            lambda: self._from_games(values[:size], home),
        )
        forces[:size] += pulls
        forces[-1] += self.hosting @ values[:size] + self.hosted * home
        return forces

    def parts(self, values: Floats) -> Floats:
        size, parts = len(self.meetings), np.empty(values.shape, values.dtype)
        around = self.met @ values[size : 2 * size]
        around /= self.meetings
        np.subtract(values[size : 2 * size], around, out=parts[size : 2 * size])
        around += self.effects @ values[2 * size :]
        np.subtract(values[:size], around, out=parts[:size])
        parts[2 * size :] = values[2 * size :]
        return parts

    def from_parts(self, forces: Floats) -> Floats:
        """Turn forces on the parts into forces on the unknowns, in place: `parts` transposed."""
        size = len(self.meetings)
        both = forces[:size] + forces[size : 2 * size]
        both /= self.meetings
        forces[size : 2 * size] -= self.met @ both
        forces[2 * size :] -= self._members @ forces[:size]
        return forces

    @cached_property
    def diagonal(self) -> Floats:
        size, diagonal = len(self.meetings), self.stiffness.copy()
        own = self.stiffness[:size]
        diagonal[:size] += self.games.diagonal()[:, None]
        both = (own + self.stiffness[size : 2 * size]) / self.meetings**2
        diagonal[size : 2 * size] += with_values(self.met, self.met.data**2) @ both
        diagonal[2 * size :] += with_values(self._members, self._members.data**2) @ own
        diagonal[-1] += self.hosted
        return diagonal

    @cached_property
    def single(self) -> Precision:
        """With half the digits, which is twice as quick and far finer than draws need."""
        met, effects, games = (
            with_values(matrix, matrix.data.astype(np.float32))
            for matrix in (self.met, self.effects, self.games)
        )
        meetings, stiffness, hosting, hosted = (
            cast(Floats, figures.astype(np.float32))
            for figures in (self.meetings, self.stiffness, self.hosting, self.hosted)
        )
        return Precision(met, meetings, effects, stiffness, games, hosting, hosted)

    @cached_property
    def _members(self) -> csc_array:
        return self.effects.T

    def _from_prior(self, values: Floats) -> Floats:
        parts = self.parts(values)
        parts *= self.stiffness
        return self.from_parts(parts)

    def _from_games(self, rating: Floats, home: Floats) -> Floats:
        pulls: Floats = self.games @ rating
        if self.hosted:
            pulls += self.hosting[:, None] * home
        return pulls

"""The linear system that gives the posterior mean, once each game is a normal observation.

A vector of unknowns holds the abilities (by period, then by competitor), the terms of starters
and conditions, the standings, the coefficients of the levels, and home advantage.
"""

import numpy as np
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats, Ints
from graphrank.core.threads import together
from graphrank.numerics.laplacian import Solution, conjugate_gradients
from graphrank.ratings.strength.prior import HOSTING, ISLAND_STIFFNESS, Levels
from graphrank.ratings.strength.terms import Terms

AT_ONCE = 1_024  # competitors, whose blocks stay in the processor's cache
TOLERANCE = 0.07  # of one solve, as a share of what is left to correct


class System:
    """`cell` and `sign` say which unknowns make up each game's lead, as in `Window`."""

    def __init__(
        self, cell: Ints, sign: Floats, site: Floats, periods: int, terms: int, levels: Levels
    ) -> None:
        size = len(levels.has_played)
        self.levels, self.shape = levels, (periods, size)
        self.abilities = slice(0, periods * size)
        self.terms = slice(self.abilities.stop, self.abilities.stop + terms)
        self.standings = slice(self.terms.stop, self.terms.stop + size)
        self.coefficients = slice(self.standings.stop, -1)
        self.groups = slice(self.standings.stop, HOSTING)
        self.unknowns = self.standings.stop + levels.effects.shape[1] + 1
        columns = np.column_stack([*cell, np.full(len(site), self.unknowns - 1)]).astype(np.int32)
        starts = np.arange(0, columns.size + 1, len(cell) + 1, dtype=np.int32)
        entries = np.column_stack([*sign, site]).ravel(), columns.ravel(), starts
        self.design = csr_array(entries, (len(site), self.unknowns))  # a row for each game
        self.determined = np.zeros(0)  # the share of each group's effect that the games determine
        self._at_home = np.square(site)
        self._transposed = self.design.T

    def level(self, unknowns: Floats) -> Floats:
        around = self.levels.around @ unknowns[self.standings]
        return np.asarray(around + self.levels.effects @ unknowns[self.coefficients])

    def forces(self, on_games: Floats) -> Floats:
        return np.asarray(self._transposed @ on_games)

    def solve(
        self,
        precision: Floats,
        target: Floats,
        own: Floats,
        blocks: Floats,
        stiffness: Floats,
        terms: Terms,
        slopes: Floats,
        start: Floats,
    ) -> Solution:
        """Most of the way from `start` to the mean.

        Here each game's lead was seen to be its `target`, with this `precision`.
        `own` is the prior covariance of an own part over the periods, and `blocks` that of each
        competitor's abilities when all else is known. `stiffness` is from `Levels.precisions`.
        `slopes` are the prior means of the last unknowns.
        """
        levels, (_, size), later = self.levels, self.shape, slice(self.standings.start, None)
        around_transposed, effects_transposed, islands_transposed = levels.transposed
        inverse, sureness = np.linalg.inv(own), terms.sureness

        def from_prior(values: Floats) -> Floats:
            around = levels.around @ values[self.standings]
            level = around + levels.effects @ values[self.coefficients]
            on_abilities = inverse @ (values[self.abilities].reshape(self.shape) - level)
            on_level, on_later = on_abilities.sum(axis=0), stiffness * values[later]
            on_later[:size] -= stiffness[:size] * around
            on_later[:size] -= around_transposed @ (on_level + on_later[:size])
            held = ISLAND_STIFFNESS * (levels.islands @ values[self.standings])
            on_later[:size] += islands_transposed @ held
            on_later[size:-1] -= effects_transposed @ on_level
            on_terms = values[self.terms] / terms.variances
            return np.concatenate([on_abilities.ravel(), on_terms, on_later])

        def apply(values: Floats) -> Floats:
            one, other = together(
                len(precision) + len(values),
                lambda: self.forces(precision * (self.design @ values)),
                lambda: from_prior(values),
            )
            return one + other

        # Where few games hold an ability, it follows its level, and so does not hold that either.
        follows = np.einsum("kln,l->kn", blocks, inverse.sum(axis=0))
        holds = inverse.sum(axis=0) @ (1 - follows)
        diagonal = stiffness.copy()
        diagonal[:size] += levels.squares[0] @ (stiffness[:size] + holds)
        diagonal[:size] += ISLAND_STIFFNESS * levels.island_squares
        diagonal[size:-1] += levels.squares[1] @ holds
        diagonal[-1] += precision @ self._at_home
        self.determined = 1 - (stiffness / diagonal)[size:HOSTING]

        def precondition(residual: Floats) -> Floats:
            on_abilities, found = residual[self.abilities].reshape(self.shape), residual.copy()
            on_level = np.einsum("kn,kn->n", follows, on_abilities)
            found[self.standings] += around_transposed @ on_level
            found[self.coefficients] += effects_transposed @ on_level
            found[later] /= diagonal
            found[self.terms] /= sureness
            moves = each_times(blocks, on_abilities) + follows * self.level(found)
            found[self.abilities] = moves.ravel()
            return found

        right = self.forces(precision * target)
        right[HOSTING:] += stiffness[HOSTING:] * slopes
        return conjugate_gradients(apply, precondition, right - apply(start), TOLERANCE)


def posterior_blocks(own: Floats, told: Floats) -> Floats:
    """Each competitor's covariance over the periods, once each period is seen with this precision.

    It is indexed by period, period and competitor.
    """
    blocks = np.repeat(own[:, :, None], told.shape[1], axis=2)
    for start in range(0, told.shape[1], AT_ONCE):
        some = blocks[:, :, start : start + AT_ONCE]
        for period, precision in enumerate(told[:, start : start + AT_ONCE]):
            gain = some[period] * np.sqrt(precision / (1 + precision * some[period, period]))
            some -= gain[:, None] * gain
    return blocks


def each_times(blocks: Floats, columns: Floats) -> Floats:
    """Each competitor's block times its own column."""
    return np.asarray(np.einsum("kln,ln->kn", blocks, columns))

"""The linear system that gives the posterior mean, once each game is a normal observation.

A vector of unknowns holds the cells' abilities, the terms of starters and conditions, the
standings, the coefficients of the levels, and home advantage.
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats, Ints
from graphrank.numerics.laplacian import Solution, by_diagonal, conjugate_gradients
from graphrank.ratings.strength.cells import Blocks
from graphrank.ratings.strength.prior import HOME, HOSTING, ISLAND_STIFFNESS, Levels
from graphrank.ratings.strength.terms import Terms

TOLERANCE, WITHIN = 0.1, 0.03  # of one solve and of one within it, as shares of what is to correct
PLAIN_STEPS = 80  # real schedules take half as many
iterate = partial(conjugate_gradients, overall=True)


class System:
    """`cell` and `sign` say which unknowns make up each game's lead, as in `Window`."""

    def __init__(
        self, cell: Ints, sign: Floats, site: Floats, cells: int, terms: int, levels: Levels
    ) -> None:
        self.levels, self.abilities = levels, slice(0, cells)
        self.terms = slice(cells, cells + terms)
        self.standings = slice(self.terms.stop, self.terms.stop + len(levels.has_played))
        self.coefficients = slice(self.standings.stop, -1)
        self.groups = slice(self.standings.stop, HOSTING)
        self.unknowns = self.standings.stop + levels.effects.shape[1] + 1
        starts = np.arange(0, cell.size + 1, len(cell), dtype=np.int32)
        entries = sign.T.ravel(), cell.T.astype(np.int32, order="C").ravel(), starts
        self._design = csr_array(entries, (len(site), self.unknowns))  # a row for each game
        self.determined = np.zeros(0)  # the share of each group's effect that the games determine
        self._transposed, self._site, self._is_thin = self._design.T, site.astype(float), False

    def level(self, unknowns: Floats) -> Floats:
        around = self.levels.around @ unknowns[self.standings]
        return np.asarray(around + self.levels.effects @ unknowns[self.coefficients])

    def leads(self, unknowns: Floats) -> Floats:
        return np.asarray(self._design @ unknowns + unknowns[HOME] * self._site)

    def forces(self, on_games: Floats) -> Floats:
        """The transpose of `leads`."""
        found: Floats = self._transposed @ on_games
        found[HOME] = on_games @ self._site
        return found

    def solve(
        self,
        precision: Floats,
        target: Floats,
        blocks: Blocks,
        stiffness: Floats,
        terms: Terms,
        slopes: Floats,
        start: Floats,
        pulls: Floats,
    ) -> tuple[Solution, Floats]:
        """Most of the way from `start` to the mean, and the pulls there.

        Here each game's lead was seen to be its `target`, with this `precision`.
        `stiffness` is from `Levels.precisions`, and `slopes` are the last unknowns' prior means.
        `pulls` are the inverse of the prior covariance times the own parts.

        The solver's vectors go on with what follows from the unknowns, so that nothing is worked
        out twice: the levels' `sums`, and the pulls, which then need no inverse.
        """
        levels, cells, count = self.levels, blocks.cells, self.unknowns
        size, abilities, later = cells.shape[1], self.abilities, slice(self.terms.stop, count - 1)
        sums = slice(count, count + levels.sums.shape[0])
        arounds, effects = slice(count, count + size), slice(count + size, count + 2 * size)
        islands, pulled = slice(effects.stop, sums.stop), slice(sums.stop, None)
        prior = np.zeros(sums.stop + cells.count)  # the precision that holds each entry by itself
        prior[self.terms], prior[islands] = 1 / terms.variances, ISLAND_STIFFNESS
        prior[self.terms.stop : count], steps = stiffness, stiffness[:size]

        # Where few games hold an ability, it follows its level, and so does not hold that either.
        follows = 1 - blocks.covariance @ blocks.told
        holds = cells.by_owner(blocks.told * follows)
        on_sums = np.concatenate([steps + holds, holds, prior[islands]])
        diagonal = prior[later] + levels.squares @ on_sums
        self.determined = 1 - (prior[later] / diagonal)[size : HOSTING + 1]
        sureness, of_home = terms.sureness, stiffness[HOME] + precision @ self._site**2

        # A named group may also move with all its abilities, and only its outside games see that.
        groups = slice(self.standings.stop, count + HOSTING)
        as_one = prior[groups] + levels.crossing * precision.sum()

        def apply(values: Floats) -> Floats:
            found, on_level = prior * values, cells.by_owner(values[pulled])
            found[:count] += self.forces(precision * self.leads(values[:count]))
            found[abilities] += values[pulled]
            found[self.standings] -= steps * values[arounds]
            found[effects] = -on_level
            found[arounds] = -on_level - found[self.standings]
            return found

        def completed(values: Floats, on_cells: Floats) -> Floats:
            """The rest, from the later unknowns and from these forces on the abilities."""
            values[sums] = levels.sums @ values[later]
            level = (values[arounds] + values[effects]).take(cells.owner)
            values[abilities] = blocks.covariance @ on_cells + follows * level
            values[pulled] = on_cells - blocks.told * values[abilities]
            return values

        def precondition(residual: Floats) -> Floats:
            found, on_level = residual.copy(), cells.by_owner(follows * residual[abilities])
            found[arounds] += on_level
            found[effects] += on_level
            found[later] += levels.transposed @ found[sums]
            found[later] /= diagonal
            found[self.terms] /= sureness
            found[count - 1] /= of_home
            found = completed(found, residual[abilities])
            if len(as_one):
                on_level = residual[effects] + cells.by_owner(residual[abilities])
                moves = (residual[groups] + levels.members @ on_level) / as_one
                found[groups] += moves
                found[effects] += (level := levels.groups @ moves)
                found[abilities] += level.take(cells.owner)
            return found

        def by_stretches(residual: Floats) -> Floats:
            """In a long thin schedule, whole stretches move as one, and only their ends resist."""
            forces = residual[sums].copy()
            forces[:size] += cells.by_owner(residual[abilities])
            forces = residual[self.standings] + (levels.transposed @ forces)[:size]
            # The schedule's own solver would put it in an order that follows the names.
            moves = iterate(schedule, by_diagonal(schedule.diagonal), forces, WITHIN).values
            moves = np.pad(moves, (0, len(diagonal) - size))
            found, moved = precondition(residual), levels.sums @ moves
            found[later] += moves
            found[sums] += moved
            found[abilities] += moved.take(cells.owner)
            return found

        first = np.pad(start, (0, len(prior) - count))
        first = completed(first, pulls + blocks.told * start[abilities])
        right = -apply(first)
        right[:count] += self.forces(precision * target)
        right[count + HOSTING : count] += stiffness[HOSTING:] * slopes
        if not self._is_thin:
            step = iterate(apply, precondition, right, TOLERANCE, most=PLAIN_STEPS)
        if self._is_thin or not step.converged:
            self._is_thin, schedule = True, levels.schedule(precision.sum(), steps)
            step = iterate(apply, by_stretches, right, TOLERANCE)
        found = first + step.values
        return step._replace(values=found[:count]), found[pulled]

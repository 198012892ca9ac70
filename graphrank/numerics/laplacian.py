"""Solving (diag(d) - M - Mᵀ) x = b, behind Colley, least squares and a schedule's resistance."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded, lu_factor, lu_solve
from scipy.sparse import coo_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from graphrank.core.sparse import Floats, Ints, group_means, totals
from graphrank.core.threads import together
from graphrank.numerics.matrices import membership

Operator = Callable[[Floats], Floats]

TOLERANCE = 1e-11  # well inside the gap at which scores count as tied
DENSE_SIZE = 64  # up to here a dense matrix is quicker than any iteration
MOST_DENSE = 1_500  # and up to here, if its factors serve many columns
EASY_RATE = 0.9  # a well-mixed schedule leaves less than this of the error after each step
GRACE_STEPS = 20
MOST_STEPS = 5_000
WIDEST_BAND = 96


class Solution(NamedTuple):
    values: Floats
    converged: bool
    iterations: int


class Laplacian:
    """D - links - linksᵀ, with a diagonal D that makes each row sum to `extra`.

    If its rows sum to 0, give its connected `groups`: each group's solution then has mean 0.
    Many columns are solved sooner if `clusters` number the nodes that are closely linked.
    """

    def __init__(
        self,
        links: coo_array,
        extra: Floats | float = 0,
        groups: Ints | None = None,
        clusters: Ints | None = None,
    ) -> None:
        self.links, self.groups, self._clusters = links, groups, clusters
        size, self._is_thin = links.shape[0], False
        self.diagonal = totals(links.row, links.data, size) + totals(links.col, links.data, size)
        self.diagonal += extra

    def __call__(self, values: Floats) -> Floats:
        """The product with a vector, or with the columns of a matrix."""
        halves: list[Callable[[], Any]] = [partial(half.dot, values) for half in self._halves]
        product = np.add(*together(self.links.nnz / 4, *halves))
        return np.asarray((self.diagonal * values.T).T - product)

    def to_dense(self) -> Floats:
        links = self.links.toarray()
        return np.asarray(np.diag(self.diagonal) - links - links.T)

    def solve(self, right: Floats, tolerance: float = TOLERANCE) -> Solution:
        """For a vector, or for the columns of a matrix."""
        # Rounding leaves a trace of a mean in the right side, for which there is no solution.
        found = self._solve(self._centred(right), tolerance)
        return found._replace(values=self._centred(found.values))

    def _centred(self, values: Floats) -> Floats:
        if self.groups is None:
            return values
        if values.ndim > 1:
            return np.column_stack([self._centred(column) for column in values.T])
        return values - group_means(self.groups, values)

    def _solve(self, right: Floats, tolerance: float) -> Solution:
        """Most schedules are well mixed and need few steps. A long thin one gets a factor."""
        if len(right) <= (DENSE_SIZE if right.ndim == 1 else MOST_DENSE):
            return Solution(self._dense_inverse(right), True, 0)
        first = Solution(np.zeros_like(right), False, 0)
        if not self._is_thin:
            scale = by_diagonal(self.diagonal) if right.ndim == 1 else self._for_columns
            first = conjugate_gradients(self, scale, right, tolerance, rate=EASY_RATE)
            if first.converged:
                return first
        self._is_thin = True
        rest = conjugate_gradients(self, self._band_inverse, right, tolerance, start=first.values)
        return rest._replace(iterations=first.iterations + rest.iterations)

    @cached_property
    def _halves(self) -> tuple[coo_array, coo_array]:
        return self.links, self.links.T

    @cached_property
    def _for_columns(self) -> Operator:
        """A preconditioner that corrects the level of each cluster, as well as each node."""
        per_node, clusters = by_diagonal(self.diagonal[:, None]), self._clusters
        if clusters is None:
            return per_node
        members = membership(clusters, count := int(clusters.max()) + 1)
        first, second = (clusters[ends] for ends in self.links.coords)
        inside = totals(first, self.links.data * (first == second), count)
        outward = (totals(clusters, self.diagonal) - 2 * inside)[:, None]
        # A cluster that meets nobody outside has no level to correct.
        share, gather = (outward > 1e-6) / np.maximum(outward, 1e-6), members.T.tocsr()
        return lambda residual: per_node(residual) + members @ (share * (gather @ residual))

    @cached_property
    def _dense_inverse(self) -> Operator:
        dense = self.to_dense()
        np.fill_diagonal(dense, self._anchored)
        if len(dense) <= DENSE_SIZE:  # scipy's set-up would take longer than numpy's whole solve
            return partial(np.linalg.solve, dense)
        return partial(lu_solve, lu_factor(dense, check_finite=False), check_finite=False)

    @cached_property
    def _anchored(self) -> Floats:
        """A diagonal that makes the matrix regular, by holding one node of each group at 0."""
        if self.groups is None:
            return self.diagonal
        anchors = np.empty(self.groups.max(initial=0) + 1, np.int64)
        anchors[self.groups] = np.arange(len(self.groups))
        is_anchor = anchors[self.groups] == np.arange(len(self.groups))
        return np.where(self.diagonal > 0, self.diagonal * (1 + is_anchor), 1)

    @cached_property
    def _band_inverse(self) -> Operator:
        """The inverse of what lies near the diagonal once neighbours are put next to each other."""
        links, order = self.links, reverse_cuthill_mckee(self.links.tocsr())
        place = np.argsort(order)
        rows, columns = place[links.row], place[links.col]
        distance = np.abs(rows - columns)
        near = distance <= WIDEST_BAND
        band = np.zeros((distance[near].max(initial=0) + 1, len(order)), order="F")
        band[0] = self._anchored[order]
        np.subtract.at(band, (distance[near], np.minimum(rows, columns)[near]), links.data[near])
        factor = cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False), True
        return lambda vector: cho_solve_banded(factor, vector[order], check_finite=False)[place]


def by_diagonal(diagonal: Floats) -> Operator:
    """The plainest preconditioner."""
    return partial(np.multiply, 1 / np.where(diagonal > 0, diagonal, 1))


def conjugate_gradients(
    apply: Operator,
    precondition: Operator,
    right: Floats,
    tolerance: float,
    *,
    start: Floats | None = None,
    rate: float = np.inf,
    most: int = MOST_STEPS,
    overall: bool = False,
) -> Solution:
    """Solve apply(x) = right, for one vector or for all the columns of a matrix together.

    It stops when the preconditioned residual is `tolerance` times that of x = 0, and gives up once
    that shrinks more slowly than by `rate` a step, or after `most` steps. scipy's `cg` has no such
    tests, and takes one column at a time, which is slower (benchmarks/solvers.py).
    """
    dots = np.dot if right.ndim == 1 else partial(np.einsum, "ij,ij->j")

    def judged(residual: Floats) -> tuple[Floats, Floats, Floats]:
        correction = precondition(residual)
        energy = dots(residual, correction)
        # Scores need every entry right. Columns get averaged, so their overall error will do.
        error = np.sqrt(abs(energy)) if overall or right.ndim > 1 else np.abs(correction).max()
        return correction, energy, error

    values, direction, residual = np.zeros_like(right), np.zeros_like(right), right.copy()
    correction, energy, error = judged(residual)
    goal, previous = tolerance * error, np.ones_like(energy)
    if start is not None:
        values, residual = start.copy(), right - apply(start)
        correction, energy, error = judged(residual)
    allowed = float(error.max())
    for step in range(most := min(most, MOST_STEPS)):
        live = (error > goal) & (energy > 0)
        if not live.any():
            return Solution(values, True, step)
        if step >= GRACE_STEPS and error.max() > allowed:
            return Solution(values, False, step)
        direction *= live * energy / (previous + ~live)
        direction += correction
        image = apply(direction)
        curvature = dots(direction, image)
        live &= curvature > 0  # else only rounding errors are left
        goal = np.where(live, goal, np.inf)
        length = live * energy / (curvature + ~live)
        values += np.multiply(direction, length, out=correction)
        residual -= np.multiply(image, length, out=image)
        previous, allowed = energy, allowed * rate
        correction, energy, error = judged(residual)
    return Solution(values, False, most)

"""Solving (diag(d) - M - Mᵀ) x = b, the system behind Colley and the least-squares methods."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from graphrank.core.sparse import Floats, Ints, both_ways, group_means, row_starts, transposed
from graphrank.core.threads import together

Operator = Callable[[Floats], Floats]

TOLERANCE = 1e-11  # well inside the gap at which scores count as tied
DENSE_SIZE = 64  # up to here a dense matrix is quicker than any iteration
EASY_RATE = 0.9  # a well-mixed schedule leaves less than this of the error after each step
GRACE_STEPS = 20
MOST_STEPS = 5_000
WIDEST_BAND = 96


class Solution(NamedTuple):
    values: Floats
    converged: bool
    iterations: int


class Laplacian:
    """diag(diagonal) - links - linksᵀ.

    If its rows sum to 0, give its connected `groups`: each group's solution then has mean 0.
    If the links are in order of row, their `row_starts` make each product quicker.
    """

    def __init__(
        self,
        diagonal: Floats,
        links: coo_array,
        groups: Ints | None = None,
        starts: Ints | None = None,
    ) -> None:
        self._starts = starts
        self.groups = groups
        self.diagonal = diagonal
        self.links = links
        self._is_thin = False

    @classmethod
    def of(cls, links: coo_array, extra: float = 0.0, groups: Ints | None = None) -> Laplacian:
        """Of links in order of row, with `extra` added to the diagonal."""
        degree = both_ways(links, np.ones(links.shape[0]))
        return cls(degree + extra, links, groups, row_starts(links))

    def __call__(self, vector: Floats) -> Floats:
        product, other = together(
            len(self.links.data) / 4,
            lambda: self._by_rows @ vector,
            lambda: self._transposed @ vector,
        )
        product += other
        return np.asarray(np.subtract(self.diagonal * vector, product, out=product))

    def to_dense(self) -> Floats:
        links = self.links.toarray()
        return np.asarray(np.diag(self.diagonal) - links - links.T)

    def solve(self, right: Floats, tolerance: float = TOLERANCE) -> Solution:
        if self.groups is None:
            return self._solve(right, tolerance)
        # Rounding leaves a trace of a mean in the right side, for which there is no solution.
        found = self._solve(right - group_means(self.groups, right), tolerance)
        return found._replace(values=found.values - group_means(self.groups, found.values))

    def _solve(self, right: Floats, tolerance: float) -> Solution:
        """Most schedules are well mixed and need few steps. A long thin one gets a factor."""
        if len(right) <= DENSE_SIZE:
            dense = self.to_dense()
            np.fill_diagonal(dense, self._anchored)
            return Solution(np.linalg.solve(dense, right).astype(float), True, 0)
        first = Solution(np.zeros(len(right)), False, 0)
        if not self._is_thin:
            first = conjugate_gradients(
                self, by_diagonal(self.diagonal), right, tolerance, rate=EASY_RATE
            )
            if first.converged:
                return first
        self._is_thin = True
        rest = conjugate_gradients(self, self._band_inverse, right, tolerance, start=first.values)
        return rest._replace(iterations=first.iterations + rest.iterations)

    @cached_property
    def _transposed(self) -> coo_array:
        return transposed(self.links)

    @cached_property
    def _by_rows(self) -> coo_array | csr_array:
        links = self.links
        if self._starts is None:
            return links
        return csr_array((links.data, links.col, self._starts), links.shape)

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
        links = self.links
        order = reverse_cuthill_mckee(links.tocsr())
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
) -> Solution:
    """Solve apply(x) = right, for one vector or for all the columns of a matrix together.

    It stops when the preconditioned residual is `tolerance` times that of x = 0, and gives up once
    that shrinks more slowly than by `rate` a step. scipy's `cg` can do neither, and takes one
    column at a time, which is slower (benchmarks/solvers.py).
    """
    dots = np.dot if right.ndim == 1 else partial(np.einsum, "ij,ij->j")

    def judged(residual: Floats) -> tuple[Floats, Floats, Floats]:
        correction = precondition(residual)
        energy = dots(residual, correction)
        # Scores need every entry right. Columns get averaged, so their overall error will do.
        error = np.abs(correction).max() if right.ndim == 1 else np.sqrt(np.abs(energy))
        return correction, energy, error

    values, direction, residual = np.zeros_like(right), np.zeros_like(right), right.copy()
    correction, energy, error = judged(residual)
    goal, previous = tolerance * error, np.ones_like(energy)
    if start is not None:
        values, residual = start.copy(), right - apply(start)
        correction, energy, error = judged(residual)
    allowed = float(error.max())
    for step in range(MOST_STEPS):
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
    return Solution(values, False, MOST_STEPS)

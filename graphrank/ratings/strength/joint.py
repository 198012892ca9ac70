"""Solving the system of ratings and levels, and drawing from its errors."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import blas, cholesky, lapack
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats
from graphrank.core.threads import together
from graphrank.numerics.laplacian import by_diagonal, conjugate_gradients
from graphrank.ratings.strength.evidence import Network
from graphrank.ratings.strength.precision import Precision
from graphrank.ratings.strength.schedule import Schedule

MOST_EXACT = 1_000  # unknowns; up to here the system is factored, and no variance is sampled
MOST_INVERTED = 6_000  # and up to here a factor is cheaper than very many solves
TOLERANCE, ROUGHLY = 1e-3, 2e-2  # of a solve; and of one that only estimates variances
PROBED_UNKNOWNS, MOST_PROBES = 12_000, 4  # a larger system averages over more parts by itself


class Joint:
    """`effects` has a row for each competitor, and a column for each later unknown."""

    def __init__(self, network: Network, schedule: Schedule, effects: csr_array) -> None:
        self.size = effects.shape[0]
        self.unknowns = 2 * self.size + effects.shape[1]
        self.is_exact = self.unknowns <= MOST_EXACT
        self.converged = True
        self._probed: Floats | None = None  # the last draws, from which the next ones start
        self._network, self.schedule, self._effects = network, schedule, effects

    def weigh(self, stiffness: Floats) -> None:
        """Take the links' present precisions, and these prior precisions of the parts."""
        (links, lineups, pairs), schedule = self._network, self.schedule

        def at_home() -> tuple[Floats, Floats]:
            hosts = links.precision * links.site
            return self._net(hosts), np.abs(hosts, out=hosts).sum()

        def between() -> csr_array:
            return lineups.between(pairs.laplacian(pairs.sums(links.precision)))

        found: list[Any] = together(len(links.site), between, at_home)
        games, (hosting, hosted) = found
        self.precision = Precision(
            schedule.met, schedule.games, self._effects, stiffness[:, None], games, hosting, hosted
        )
        self.root: Floats | None = None  # times its transpose, it is the covariance

    def from_links(self, forces: Floats) -> Floats:
        """A force on each link's gap, as a column of forces on the unknowns."""
        found = np.zeros(self.unknowns)
        found[: self.size] = self._net(forces)
        found[-1] = np.einsum("i,i", forces, self._network.links.site)
        return found[:, None]

    def expect(self, solves: int) -> None:
        """Find the `root`, if that is cheaper than so many solves."""
        is_worth = self.is_exact or self.unknowns <= min(MOST_INVERTED, 20 * solves)
        if is_worth and self.root is None:
            dense = self.precision(np.eye(self.unknowns)).T
            factor = cholesky(dense, lower=True, overwrite_a=True, check_finite=False)
            self.root = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0].T

    def solve(
        self, forces: Floats, tolerance: float = TOLERANCE, start: Floats | None = None
    ) -> Floats:
        """How far each column of forces moves the unknowns, to as many digits as they have."""
        self.expect(forces.shape[1])
        if self.root is not None:
            lower = self.root.T
            return blas.dtrmm(1, lower, blas.dtrmm(1, lower, forces, lower=1), lower=1, trans_a=1)
        system = self.precision.single if forces.dtype == np.float32 else self.precision
        found = conjugate_gradients(
            system, by_diagonal(system.diagonal), forces, tolerance, start=start
        )
        if not found.converged:  # no `&=`, by which one thread could undo another's
            self.converged = False
        return found.values

    def shake(self, count: int, random: np.random.Generator | None = None) -> tuple[Floats, Floats]:
        """Random forces that move the unknowns by draws of their errors; and those on the parts.

        Without `random` they have fixed signs, which estimate a variance better than normal draws.
        Links always get signs, as their sum with a normal own part is as good as normal.
        """
        system, shape = self.precision.single, (self.unknowns, count)
        signs = partial((random or np.random.default_rng(0)).integers, 2, dtype=np.int8)
        noise = random.standard_normal(shape, np.float32) if random else 2 * signs(size=shape) - 1
        on_parts = np.asarray(np.sqrt(system.stiffness) * noise)
        root = np.sqrt(self._network.links.precision)
        on_links = [self.from_links(root * (2 * signs(size=len(root)) - 1)) for _ in range(count)]
        forces = system.from_parts(on_parts.copy())
        forces += np.hstack(on_links)
        return forces, on_parts

    def part_variances(self) -> Floats:
        """The posterior variance of each part: exact, or right in sum from a few draws."""
        self.expect(0)
        if self.root is not None:
            parts = self.precision.parts(self.root)
            return np.asarray(np.einsum("ij,ij->i", parts, parts))
        count = min(1 + PROBED_UNKNOWNS // self.unknowns, MOST_PROBES)
        forces, on_parts = self.shake(count)
        self._probed = self.solve(forces, ROUGHLY, self._probed)
        shares = on_parts * self.precision.single.parts(self._probed) / self.precision.stiffness
        return np.asarray(shares.mean(axis=1))

    def _net(self, amounts: Floats) -> Floats:
        links, lineups, _ = self._network
        return lineups.shared(links.net(amounts, lineups.sides))

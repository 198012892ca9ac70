"""How far the ratings may be wrong, jointly: variances of contrasts, and random draws."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array, identity

from graphrank.core.progress import progress
from graphrank.core.sparse import Floats, Ints
from graphrank.core.threads import together
from graphrank.numerics.block_solver import blocks, membership
from graphrank.numerics.streams import seeded
from graphrank.ratings.strength.joint import ROUGHLY, TOLERANCE, Joint

MOST_FACTORED = 3_000  # competitors whose covariance may be held as a matrix
RUNS_AT_ONCE, FEWEST_AT_ONCE, ENTRIES_AT_ONCE = 32, 16, 4_000_000
FEWEST_PROBES, MOST_PROBES, PROBED_UNKNOWNS = 2, 64, 100_000


class Errors:
    """The errors of some competitors' leads over a weighted average, in units of the noise.

    `rows` has a row for each node and a column for each competitor: first those of `joint`, then
    those without games, whose errors are independent and have the variance `unseen`.
    """

    def __init__(self, joint: Joint | None, rows: csr_array, shares: Floats, unseen: float) -> None:
        self._joint, self._rows, self._shares, self._unseen = joint, rows, shares, unseen
        self._size = 0 if joint is None else joint.size
        self._kept: tuple[int, list[Floats]] = 0, []
        self.is_large = joint is not None and not joint.is_exact

    @cached_property
    def variances(self) -> Floats:
        """Of each lead: exact for a few hundred competitors, and otherwise partly sampled."""
        joint, size = self._joint, self._size
        if joint is None or joint.is_exact:
            return self.of(csr_array(identity(self._rows.shape[0])))
        count = min(max(PROBED_UNKNOWNS // joint.unknowns, FEWEST_PROBES), MOST_PROBES)
        forces, _ = joint.shake(count)
        # The variance that is left when all else is known needs no sampling.
        alone = 1 / joint.precision.diagonal[:size]
        solve = partial(joint.solve, tolerance=TOLERANCE if count > FEWEST_PROBES else ROUGHLY)
        halves = (partial(solve, half.copy()) for half in np.array_split(forces, 2, axis=1))
        shared = self._centred(np.hstack(together(forces.size, *halves))) - alone * forces[:size]
        sampled = (shared**2).mean(axis=1)
        # A few draws judge one competitor badly, so its opponents' figures count as a few more.
        trust = count / (count + FEWEST_PROBES)
        ratio = sampled[:, None] / alone
        usual = (joint.schedule.around(ratio) + ratio / joint.schedule.games) * alone
        found = np.full(self._rows.shape[1], self._unseen)
        found[:size] = alone[:, 0] + trust * sampled + (1 - trust) * usual[:, 0]
        return np.asarray(self._rows @ found)

    def expect(self, solves: int) -> None:
        if self._joint is not None:
            self._joint.expect(solves)

    def of(self, contrasts: Floats | csr_array) -> Floats:
        """The variance of each row's weighted sum of the leads."""
        weights = csr_array(csr_array(contrasts) @ self._rows)
        found = self._unseen * (weights[:, self._size :] ** 2).sum(axis=1).astype(np.float64)
        if (joint := self._joint) is None:
            return found
        joint.expect(len(found))
        leads = None if joint.root is None else self._centred(joint.root)

        def solved(part: slice) -> Floats:
            rows = weights[part, : self._size]
            if leads is not None:
                return np.asarray(np.square(rows @ leads).sum(axis=1))
            forces = rows.toarray().T
            return np.asarray(np.einsum("ij,ij->j", forces, self._respond(forces)))

        found += np.hstack([found[:0], *self._in_blocks(solved, len(found))])
        return np.maximum(found, 0)

    def times(self, columns: Floats) -> Floats:
        """The covariance of the leads times these columns."""
        weights = self._rows.T @ columns
        found = self._unseen * weights
        if self._joint is not None:
            self.expect(weights.shape[1])
            seen = weights[: self._size]
            parts = self._in_blocks(lambda part: self._respond(seen[:, part]), seen.shape[1])
            found[: self._size] = np.hstack([seen[:, :0], *parts])
        return np.asarray(self._rows @ found)

    def draw(self, runs: int, random: np.random.Generator, chosen: Ints, wanted: int) -> Floats:
        """A row for each run, and a column for each of those chosen, who are some of `wanted`."""
        places = np.unique(self._rows[chosen].indices)
        sums = self._rows[chosen][:, places].T
        seen = places[places < self._size]
        joint, scale = self._joint, np.sqrt(self._unseen)
        if joint is None or joint.is_exact or (len(seen) <= runs and wanted <= MOST_FACTORED):
            found = random.standard_normal((runs, len(places)))
            found[:, len(seen) :] *= scale
            if joint is not None and len(seen):
                found[:, : len(seen)] = found[:, : len(seen)] @ self._root(joint, seen)
            return np.asarray(found @ sums)
        sampled = [block[seen] for block in self._sampled(joint, runs, int(random.integers(2**63)))]
        unseen = scale * random.standard_normal((len(places) - len(seen), runs))
        return np.asarray(sums.T @ np.vstack([np.hstack(sampled)[:, :runs], unseen])).T

    def _sampled(self, joint: Joint, runs: int, seed: int) -> list[Floats]:
        """Blocks of everyone's errors, with a column for each run. The last seed's are kept."""
        known = self._kept[1] if self._kept[0] == seed else []
        width = min(max(ENTRIES_AT_ONCE // joint.unknowns, FEWEST_AT_ONCE), RUNS_AT_ONCE)

        def block(number: int) -> Floats:
            errors = joint.solve(joint.shake(width, seeded(seed, number))[0])
            advance(1)
            return self._centred(errors).astype(np.float32)

        needed = -(-runs // width)
        missing = [partial(block, number) for number in range(len(known), needed)]
        joint.expect(runs)
        with progress("Drawing abilities", len(missing)) as advance:
            self._kept = seed, known + together(runs * self._size, *missing)
        return self._kept[1][:needed]

    def _root(self, joint: Joint, seen: Ints) -> Floats:
        """The symmetric square root of these competitors' covariance, which may be singular."""
        joint.expect(len(seen))
        units = membership(seen, self._size)
        covariance = np.hstack(
            self._in_blocks(lambda part: self._respond(units[part].toarray().T)[seen], len(seen))
        )
        sizes, axes = np.linalg.eigh((covariance + covariance.T) / 2)
        return np.asarray(axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T)

    def _in_blocks(self, work: Callable[[slice], Floats], columns: int) -> list[Floats]:
        """`work` of so many columns, a few at a time and on all cores."""
        assert self._joint is not None
        parts = blocks(columns, self._joint.unknowns)
        return together(columns * self._size, *(partial(work, part) for part in parts))

    def _respond(self, weights: Floats) -> Floats:
        """Like `times`, for the rows of the joint model."""
        assert self._joint is not None
        forces = np.zeros((self._joint.unknowns, weights.shape[1]))
        forces[: self._size] = weights - np.outer(self._shares, weights.sum(axis=0))
        return self._centred(self._joint.solve(forces))

    def _centred(self, values: Floats) -> Floats:
        return np.asarray(values[: self._size] - self._shares @ values[: self._size])

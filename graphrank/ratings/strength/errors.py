"""How far the present abilities may be wrong, jointly: covariances, and random draws.

The periods are left out here. Each game is a link between present abilities, weakened by as much as
its sides may have changed since. Variances are in units of the noise variance.
"""

import math
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import bmat, csr_array, diags_array, hstack, identity

from graphrank.core.progress import progress
from graphrank.core.sparse import Floats, Ints
from graphrank.core.threads import together
from graphrank.numerics.laplacian import by_diagonal, conjugate_gradients
from graphrank.numerics.matrices import blocks, membership
from graphrank.numerics.streams import seeded
from graphrank.ratings.strength.fit import Fit
from graphrank.ratings.strength.prior import HOME, ISLAND_STIFFNESS

MOST_EXACT = 1_500  # competitors; up to here the system is factored, and no variance is sampled
ISLAND_SHARE = 1.5  # the variance of the level of a group that meets nobody, over an own part's
TOLERANCE, ROUGHLY = 1e-3, 1e-2  # of a solve; and of one that only gives a draw
DRAWS_AT_ONCE, FEWEST_DRAWS, MOST_DRAWS, SAMPLED_ERRORS = 32, 96, 256, 16_000_000
FEWEST_PROBES, MOST_PROBES, PROBED_COMPETITORS = 2, 64, 100_000


class Errors:
    """The errors of the nodes' leads over an average with these `shares` of the competitors.

    The three arrays are those of `Fit.at`. Unknowns are abilities, standings and coefficients.
    """

    def __init__(
        self, fit: Fit, mean: Floats, variance: Floats, covariance: Floats, shares: Floats
    ) -> None:
        # Random numbers are dealt out in order of the fitted values, which names cannot change.
        order = np.argsort(mean, kind="stable")
        self._size = len(mean)
        self._members, self._shares = csr_array(fit.window.members[:, order]), shares[order]
        self._around = csr_array(fit.levels.around[order][:, order])
        links = partial(_links, fit, variance, covariance, np.argsort(order))
        prior = partial(_prior, fit, order, self._around)
        self._links, self._prior = together(len(fit.weight), links, prior)
        self._games = csr_array(self._links.T @ self._links)
        self._diagonal = np.ones(self._prior.shape[0]) @ self._prior.power(2)
        self._diagonal[: self._size] += self._games.diagonal()

    @cached_property
    def variances(self) -> Floats:
        """Of each node's lead: exact up to MOST_EXACT competitors, and partly sampled beyond."""
        if self._root is not None:
            return np.asarray(np.square(self._members @ self._root).sum(axis=1))
        count = int(np.clip(PROBED_COMPETITORS // self._size, FEWEST_PROBES, MOST_PROBES))
        forces = self._shake(count, np.random.default_rng(0))
        # The variance that is left when all else is known needs no sampling.
        alone = 1 / self._diagonal[: self._size]
        shared = self._solve(forces, ROUGHLY) - alone[:, None] * forces[: self._size]
        ratio = np.square(shared).mean(axis=1) / alone
        # A few draws judge one competitor badly, so its opponents' figures count as a few more.
        usual = self._around @ ratio + (1 - self._around @ np.ones(self._size)) * ratio
        trust = count / (count + 2 * FEWEST_PROBES)
        return np.asarray(self._members @ (alone * (1 + trust * ratio + (1 - trust) * usual)))

    def times(self, columns: Floats) -> Floats:
        """The covariance of the leads times these columns, which have a row for each node."""
        return np.asarray(self._members @ self._respond(self._members.T @ columns))

    def draw(self, runs: int, random: np.random.Generator, chosen: Ints, wanted: int) -> Floats:
        """A row for each run, and a column for each of those chosen, who are some of `wanted`."""
        members = self._members[chosen]
        if self._root is None and wanted > MOST_DRAWS:  # exact draws would take more solves
            root = members @ self._sample
        else:
            places = np.unique(members.indices)
            covariance = self._respond(membership(places, self._size).T.toarray())[places]
            sizes, axes = np.linalg.eigh((covariance + covariance.T) / 2)
            root = members[:, places] @ (axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T)
        return np.asarray(random.standard_normal((runs, root.shape[1])) @ root.T)

    @cached_property
    def _sample(self) -> Floats:
        """Like `_root`, from draws of everyone's errors. Any number of runs can mix them."""

        def block(number: int) -> Floats:
            errors = self._solve(self._shake(DRAWS_AT_ONCE, seeded(0, number)), ROUGHLY)
            advance(1)
            return errors

        count = int(np.clip(SAMPLED_ERRORS // self._size, FEWEST_DRAWS, MOST_DRAWS))
        jobs = [partial(block, number) for number in range(count // DRAWS_AT_ONCE)]
        with progress("Drawing abilities", len(jobs)) as advance:
            drawn = np.hstack(together(count * self._size, *jobs))
        return np.asarray(drawn / math.sqrt(drawn.shape[1]))

    def _shake(self, count: int, random: np.random.Generator) -> Floats:
        """Random forces that move the unknowns by draws of their errors."""
        _, _, prior = self._single
        forces = prior @ random.standard_normal((prior.shape[1], count), np.float32)
        for column in forces.T:  # signs will do for the links, as many add up
            signs = 2 * random.integers(2, size=self._links.shape[0], dtype=np.int8) - 1
            column[: self._size] += signs @ self._links
        return np.asarray(forces)

    def _respond(self, weights: Floats) -> Floats:
        """Like `times`, with a row for each competitor."""
        if self._root is not None:
            used = np.flatnonzero(weights.any(axis=1))
            return np.asarray(self._root @ (self._root[used].T @ weights[used]))

        def solved(some: slice) -> Floats:
            forces = np.zeros((len(self._diagonal), some.stop - some.start), np.float32)
            forces[: self._size] = weights[:, some] - np.outer(
                self._shares, weights[:, some].sum(0)
            )
            return self._solve(forces, TOLERANCE)

        jobs = [partial(solved, some) for some in blocks(weights.shape[1], len(self._diagonal))]
        return np.hstack([weights[:, :0], *together(weights.size, *jobs)])

    def _solve(self, forces: Floats, tolerance: float) -> Floats:
        """How far each column of forces moves the leads."""
        games, prior, transposed = self._single

        def apply(values: Floats) -> Floats:
            found: Floats = transposed @ (prior @ values)
            found[: self._size] += games @ values[: self._size]
            return found

        precondition = by_diagonal(np.asarray(self._diagonal[:, None], forces.dtype))
        moves = conjugate_gradients(apply, precondition, forces, tolerance).values[: self._size]
        return np.asarray(moves - self._shares.astype(np.float32) @ moves)

    @cached_property
    def _single(self) -> list[Any]:
        """With half the digits, which is twice as quick and far finer than errors need."""
        matrices = self._games, self._prior, self._prior.T.tocsr()
        return [matrix.astype(np.float32) for matrix in matrices]

    @cached_property
    def _root(self) -> Floats | None:
        """Times its transpose, it is the leads' covariance. None if that would take too long."""
        size = self._size
        if size > MOST_EXACT or len(self._diagonal) > 3 * MOST_EXACT:
            return None
        # With the abilities last, the factor's last block is that of their own precision.
        rows = csr_array(self._prior[:, ::-1])
        precision = (rows.T @ rows).toarray(order="F")
        precision[-size:, -size:] += self._games[::-1, ::-1].toarray(order="F")
        factor = lapack.dpotrf(precision, lower=1, overwrite_a=1)[0][-size:, -size:]
        root = lapack.dtrtri(factor, lower=1)[0].T[::-1]
        return np.asarray(root - self._shares @ root)


def _prior(fit: Fit, order: Ints, around: csr_array) -> csr_array:
    """Its transpose times itself is the prior's precision, with the competitors in this order."""
    levels, own, size = fit.levels, fit.variances.sum(), len(order)
    islands = csr_array(levels.islands[np.flatnonzero(levels.islands.sum(axis=1))][:, order])
    islands = csr_array(islands[np.argsort(islands @ np.arange(size), kind="stable")])
    effects, one = hstack([levels.effects[order], islands.sign().T]), identity(size)
    rows: list[list[Any]] = [
        [one, -around, -effects],
        [None, one - around, None],
        [None, None, identity(effects.shape[1])],
        [None, islands, None],
    ]
    steps, coefficients = np.split(fit.stiffness[:HOME], [size])
    of_islands = np.repeat([1 / (ISLAND_SHARE * own), ISLAND_STIFFNESS], islands.shape[0])
    precisions = np.hstack([np.full(size, 1 / own), steps[order], coefficients, of_islands])
    return csr_array(diags_array(np.sqrt(precisions)) @ csr_array(bmat(rows)))


def _links(fit: Fit, variance: Floats, covariance: Floats, place: Ints) -> csr_array:
    """A row for each game, with its parts' signs at their `place`, times its precision's root."""
    bearing = np.maximum(covariance, 0)  # of each cell on the present
    learnt = np.maximum(1 / variance - 1 / fit.variances.sum(), 0)
    share = learnt / np.maximum(fit.cells.by_owner(fit.told * bearing), 1e-300)
    bearing *= share[fit.cells.owner]
    who, sign = fit.window.who[:, fit.games], fit.window.sign[:, fit.games]
    kept = np.sqrt(bearing).take(fit.cells.of_game) ** np.abs(sign)
    root = np.sqrt(fit.precision) * kept.prod(axis=0) ** (1 / np.abs(sign).sum(axis=0))
    # In an order that follows from the places and the games alone, in whole numbers.
    marks = np.random.default_rng(0).integers(2**50, size=len(place)).take(place.take(who))
    told = fit.window.day * 2**17 + fit.window.grade * 3.0 + fit.window.site
    order = np.argsort((marks * (sign % 3).astype(int)).sum(axis=0) + told[fit.games].astype(int))
    entries = (sign * root).T[order].ravel(), place.take(who).T[order].ravel()
    return csr_array((*entries, np.arange(0, who.size + 1, len(who))), (len(order), len(place)))

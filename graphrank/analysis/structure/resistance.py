"""How firmly a schedule ties its parts together, seen as a network of unit resistors."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.sparse.linalg import LinearOperator, eigsh

from graphrank.core.graph import Bools, Floats, Graph, Ints
from graphrank.core.sparse import square, totals
from graphrank.numerics.laplacian import Laplacian
from graphrank.numerics.matrices import blocks, incidence, membership
from graphrank.ratings.rpi import per_game

MOST_SOLVES = 256  # beyond so many conferences, as many random currents take their place
MOST_DENSE = 500  # nodes, for finding all eigenvalues


class Circuit:
    """One pool's schedule. `group` numbers its conferences from 0."""

    def __init__(self, graph: Graph, group: Ints, is_rated: Bools) -> None:
        self.graph, self.group, self.count = graph, group, int(group.max()) + 1
        # A conference's home is the component with most of its members. Only those speak for it.
        span = graph.size + 1
        cells, sizes = np.unique(group * span + graph.components, return_counts=True)
        cells = cells[np.lexsort((-sizes, cells // span))]
        self.home = cells[np.searchsorted(cells // span, np.arange(self.count))] % span
        self.members = (graph.components == self.home[group]) & is_rated

    @cached_property
    def average(self) -> csr_array:
        """A row for each conference, which takes the mean of its `members`."""
        spread = diags_array(self.members * 1.0) @ membership(self.group, self.count)
        return csr_array((spread / np.maximum(spread.sum(axis=0), 1)).T)

    def means(self, scores: Floats) -> Floats:
        """Of each conference's `members`, or NaN if it has none."""
        sums = totals(self.group, np.where(self.members, scores, 0))
        return per_game(sums, totals(self.group, self.members))

    @cached_property
    def _laplacian(self) -> Laplacian:
        return Laplacian(self.graph.pairs, groups=self.graph.components, clusters=self.group)

    def _voltages(self, currents: Floats, tolerance: float) -> Floats:
        """Of each column of currents. In each component, both sum to zero."""
        return self._laplacian.solve(currents.reshape(self.graph.size, -1), tolerance).values

    def resistance(self, first: Ints, second: Ints) -> Floats:
        """Between the `members` of each pair of conferences in one component."""
        average = self.average
        if self.count <= MOST_SOLVES:
            currents = (average[block].T.toarray() for block in blocks(*average.shape))
            inverse = np.hstack([average @ self._voltages(each, 1e-8) for each in currents])
            own = inverse.diagonal()
            return np.asarray(own[first] + own[second] - 2 * inverse[first, second])

        # Under random currents, a voltage's variance is the resistance (Spielman and Srivastava).
        pairs = self.graph.pairs
        wires = incidence(pairs.row, pairs.col, self.graph.size).T @ diags_array(pairs.data**0.5)
        random = np.random.default_rng(0)
        squares = np.zeros(len(first))
        for block in blocks(MOST_SOLVES, pairs.nnz):
            signs = 2.0 * random.integers(2, size=(pairs.nnz, block.stop - block.start), dtype=bool)
            signs -= 1
            voltages = average @ self._voltages(wires @ signs, 3e-3)
            squares += np.square(voltages[first] - voltages[second]).sum(axis=1)
        return squares / MOST_SOLVES

    def algebraic_connectivity(self) -> float:
        """The Laplacian's second eigenvalue, within the largest component."""
        graph = self.graph
        main = graph.components == 1
        if main.sum() <= MOST_DENSE:
            links = graph.pairs if main.all() else graph.pairs.tocsr()[main][:, main].tocoo()
            return float(np.linalg.eigvalsh(Laplacian(links).to_dense())[1])
        inverse = LinearOperator(
            (graph.size,) * 2, lambda v: self._voltages(v * main, 1e-6).ravel() * main, dtype=float
        )
        start = np.random.default_rng(0).standard_normal(graph.size) * main
        return float(1 / eigsh(inverse, 1, v0=start, tol=1e-4, return_eigenvectors=False)[0])


def days_joined(first: Ints, second: Ints, date: pl.Series, pool: Ints) -> pl.Series:
    """Per pool, the first day by whose end its dated games had joined all its nodes, or null."""
    size, pools = len(pool), int(pool.max()) + 1
    ends = {"low": np.minimum(first, second), "high": np.maximum(first, second)}
    earliest = (
        pl.DataFrame({**ends, "day": date.to_physical()})
        .drop_nulls()
        .group_by("low", "high")
        .agg(pl.min("day"))
    )
    low, high, day = (column.to_numpy() for column in earliest)
    start = day.min(initial=0) - 1  # an edge of length 0 would be no edge
    tree = minimum_spanning_tree(square(size, low, high, day - start)).tocoo()
    last = np.zeros(pools, np.int32)
    np.maximum.at(last, pool[tree.row], tree.data.astype(np.int32))
    spans = (np.bincount(pool[tree.row], minlength=pools) == np.bincount(pool) - 1) & (last > 0)
    return pl.select(pl.when(pl.Series(spans)).then(pl.Series(last + start).cast(pl.Date)))[:, 0]

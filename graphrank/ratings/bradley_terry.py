"""The Bradley-Terry model: a gap in scores is the log odds of winning."""

from typing import Annotated

import numpy as np
from scipy.sparse import coo_array

from graphrank.core.graph import Floats, Graph
from graphrank.core.sparse import (
    both_ways,
    each_way,
    merge,
    row_starts,
    square,
    with_values,
)
from graphrank.core.threads import batchwise
from graphrank.numerics.laplacian import (
    TOLERANCE,
    Laplacian,
    Solution,
    by_diagonal,
    conjugate_gradients,
)
from graphrank.numerics.newton import Slope, minimise
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import Between, Tolerance

HOME_PRECISION = 1.0  # of a normal prior on the home advantage, in log odds
LARGEST_INVERTED = 1_000
LONGEST_LEAD = 700  # its exponential is still a float


def bradley_terry(
    graph: Graph,
    *,
    prior: Annotated[float, Between(0.001, 1_000)] = 2.0,
    home: bool = True,
    tolerance: Tolerance = TOLERANCE,
) -> Rating:
    """The most probable scores, given that they are normal around 0 with deviation `prior`."""
    model = _Model(graph, prior**-2, home and bool(graph.site.any()))
    values, converged, iterations = minimise(model.slope, np.zeros(graph.size + 1), tolerance)
    notes = [f"a normal prior with standard deviation {prior:g} keeps every score finite"]
    if graph.size <= LARGEST_INVERTED:
        # Leave out the uncertainty of the pool's mean, which says nothing about any comparison.
        variance = np.diag(np.linalg.inv(model.hessian.to_dense()))[:-1] - prior**2 / graph.size
    else:
        variance = 1 / model.hessian.diagonal[:-1]
        notes.append("in so large a pool, sd takes the opponents' scores as known")
    return Rating(
        values[:-1],
        converged,
        iterations,
        tuple(notes),
        {"sd": np.sqrt(variance.clip(0))},
        {} if model.site is None else {"home": float(values[-1])},
    )


class _Hessian:
    """A Laplacian over the scores, bordered by the home advantage's row and column."""

    def __init__(self, scores: Laplacian, border: Floats, corner: float) -> None:
        self.scores, self.border = scores, np.append(border, corner)
        self.diagonal = np.append(scores.diagonal, corner)

    def __call__(self, vector: Floats) -> Floats:
        product = self.scores(vector[:-1])
        product += vector[-1] * self.border[:-1]
        return np.append(product, self.border @ vector)

    def solve(self, right: Floats, tolerance: float) -> Solution:
        return conjugate_gradients(self, by_diagonal(self.diagonal), right, tolerance)

    def to_dense(self) -> Floats:
        dense = np.pad(self.scores.to_dense(), (0, 1))
        dense[-1] = dense[:, -1] = self.border
        return dense


class _Model:
    """The log posterior of the scores followed by the home advantage, on merged results."""

    hessian: _Hessian  # at the latest point

    def __init__(self, graph: Graph, precision: float, home: bool) -> None:
        self.precision = precision
        winner, loser, worth = graph.credits(graph.weight)
        high_won = winner > loser
        kinds = np.maximum(winner, loser) * 8 + high_won
        if home:
            site = np.concatenate([graph.site, -graph.site[graph.drawn]])
            kinds += 2 * (np.where(high_won, -site, site) + 1)
        rows, kinds, (sums,) = merge(np.minimum(winner, loser), kinds, worth)
        # One entry for each pair and site, with both sides' wins, seen from the lower node.
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (rows[1:] != rows[:-1]) | ((kinds[1:] ^ kinds[:-1]) > 1)
        first, entry = np.flatnonzero(is_new), np.cumsum(is_new) - 1
        both = np.zeros(2 * len(first))
        both[entry + (kinds & 1) * len(first)] = sums
        self.won, self.lost = both.reshape(2, -1)
        kinds = kinds.take(first)
        self.pairs = square(graph.size, rows.take(first), kinds >> 3, self.won + self.lost)
        self.site = (kinds >> 1 & 3) - 1.0 if home else None
        self.nodes, self.opponents = (ends.astype(np.intp) for ends in self.pairs.coords)
        self.starts = row_starts(self.pairs)

    def slope(self, values: Floats) -> Slope:
        scores, advantage, pairs = values[:-1], values[-1], self.pairs

        def judge(part: slice) -> tuple[Floats, Floats]:
            lead = scores.take(self.nodes[part]) - scores.take(self.opponents[part])
            if self.site is not None:
                lead += advantage * self.site[part]
            odds = np.exp(lead.clip(max=LONGEST_LEAD, out=lead), out=lead)
            losing = np.reciprocal(odds + 1)
            winning = np.multiply(odds, losing, out=odds)
            surprise = self.won[part] * losing - self.lost[part] * winning
            return surprise, winning * losing * pairs.data[part]

        surprise, information = (with_values(pairs, each) for each in batchwise(judge, pairs.nnz))
        descent = np.append(_net(surprise) - self.precision * scores, -HOME_PRECISION * advantage)
        border, corner = np.zeros(len(scores)), HOME_PRECISION
        if self.site is not None:
            hosted = with_values(pairs, information.data * self.site)
            descent[-1] += surprise.data @ self.site
            border, corner = _net(hosted), corner + float(hosted.data @ self.site)
        diagonal = both_ways(information, np.ones(len(scores))) + self.precision
        self.hessian = _Hessian(
            Laplacian(diagonal, information, starts=self.starts), border, corner
        )
        return Slope(descent, self.hessian.diagonal, self.hessian.solve)


def _net(matrix: coo_array) -> Floats:
    won, lost = each_way(matrix, np.ones(matrix.shape[0]))
    return won - lost

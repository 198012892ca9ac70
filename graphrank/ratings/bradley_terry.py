"""The Bradley-Terry model: a gap in scores is the log odds of winning."""

from functools import partial
from typing import Annotated

import numpy as np

from graphrank.core.graph import Floats, Graph
from graphrank.core.sparse import distinct_places, square, totals
from graphrank.numerics.laplacian import TOLERANCE, Laplacian, by_diagonal, conjugate_gradients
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
    size, precision, home = graph.size, prior**-2, home and bool(graph.site.any())
    # One entry for each pair and site, with both sides' wins, seen from the lower node.
    low, high = np.minimum(graph.winner, graph.loser), np.maximum(graph.winner, graph.loser)
    low_won = graph.winner == low
    sites = np.where(low_won, graph.site, -graph.site) * home
    low, kinds, entry = distinct_places(3 * size, low, 3 * high + sites + 1)
    pairs, site = Graph.from_arrays(size, low, kinds // 3), kinds % 3 - 1.0
    share = graph.weight * np.where(low_won, graph.outcome, 1 - graph.outcome)
    won, lost = totals(entry, share), totals(entry, graph.weight - share)

    def derivatives(values: Floats) -> tuple[Floats, Laplacian, Floats]:
        """At scores and then a home advantage: the gradient, and the Hessian with its last row."""
        lead = values.take(pairs.winner) - values.take(pairs.loser) + values[-1] * site
        odds = np.exp(lead.clip(max=LONGEST_LEAD))
        losing = 1 / (odds + 1)
        winning = odds * losing
        surprise, information = won * losing - lost * winning, winning * losing * (won + lost)
        at_home = surprise @ site - HOME_PRECISION * values[-1]
        return (
            np.append(pairs.net(surprise) - precision * values[:-1], at_home),
            Laplacian(square(size, pairs.winner, pairs.loser, information), precision),
            np.append(pairs.net(information * site), HOME_PRECISION + information @ site**2),
        )

    def slope(values: Floats) -> Slope:
        descent, laplacian, border = derivatives(values)

        def by_hessian(vector: Floats) -> Floats:
            return np.append(laplacian(vector[:-1]) + vector[-1] * border[:-1], border @ vector)

        diagonal = np.append(laplacian.diagonal, border[-1])
        solve = partial(conjugate_gradients, by_hessian, by_diagonal(diagonal))
        return Slope(descent, diagonal, solve)

    values, converged, iterations = minimise(slope, np.zeros(size + 1), tolerance)
    _, laplacian, border = derivatives(values)
    notes = [f"a normal prior with standard deviation {prior:g} keeps every score finite"]
    if size <= LARGEST_INVERTED:
        hessian = np.pad(laplacian.to_dense(), (0, 1))
        hessian[-1] = hessian[:, -1] = border
        # Leave out the uncertainty of the pool's mean, which says nothing about any comparison.
        variance = np.diag(np.linalg.inv(hessian))[:-1] - prior**2 / size
    else:
        variance = 1 / laplacian.diagonal
        notes.append("in so large a pool, sd takes the opponents' scores as known")
    sd, fitted = np.sqrt(variance.clip(0)), {"home": float(values[-1])} if home else {}
    return Rating(values[:-1], converged, iterations, tuple(notes), {"sd": sd}, fitted)

"""Ratings of offence and defence, each corrected for the other side's.

Both methods are published as alternating averages. Those converge to the scaling of the matrix
of points that has given row and column sums, which Newton's method finds on any schedule.
"""

from dataclasses import replace
from typing import Annotated

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphrank.core.graph import Floats, Graph
from graphrank.core.sparse import group_means, square, summed
from graphrank.numerics.laplacian import Laplacian
from graphrank.numerics.newton import Slope, minimise
from graphrank.ratings.figures import box_score, games, points
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import Between, Positive

BASKETBALL_EXPONENT = 10.25
BASKETBALL_POINTS = 45  # a side's mean score; no other common sport comes near it
SHUTOUTS = "some scores are 0, so everyone was given one more, average, game (prior=1)"


def offense_defense(graph: Graph, *, prior: Positive = 0.01) -> Rating:
    """Govan, Langville and Meyer's model, on total points: offence over defence."""
    winner, loser, notes = points(graph, "offense-defense")
    shares = np.full(graph.size, graph.played.mean())
    return replace(_balance(graph, winner, loser, shares, prior), notes=notes)


def efficiency(
    graph: Graph,
    *,
    exponent: Annotated[float, Between(0.01, 100)] | None = None,
    home: Annotated[float, Between(-0.9, 0.9)] = 0.014,
    prior: Positive | None = None,
) -> Rating:
    """The Pythagorean expectation of adjusted points for and against, per 100 possessions."""
    winner, loser, notes = points(graph, "efficiency")
    if exponent is None:
        total = (winner + loser).mean()
        low_scoring = max(1, total) ** 0.287  # Pythagenpat
        exponent = BASKETBALL_EXPONENT if total >= 2 * BASKETBALL_POINTS else low_scoring
    pace = possessions(graph)
    if (missing := ~(pace > 0)).all():
        notes += ("no game has a box score, so points are per game and not per 100 possessions",)
    else:
        if missing.any():
            notes += (f"{games(missing.sum())} without a box score counted at the mean pace",)
        pace = np.where(missing, pace[~missing].mean(), pace)
        winner, loser = 100 * winner / pace, 100 * loser / pace
    if prior is None and not (winner.all() and loser.all()):
        prior, notes = 1, (*notes, SHUTOUTS)
    edge = home * graph.site
    rating = _balance(graph, winner / (1 + edge), loser / (1 - edge), graph.played, prior or 0)
    return replace(rating, scores=pythagorean(**rating.columns, exponent=exponent), notes=notes)


def pythagorean(offense: Floats, defense: Floats, exponent: float) -> Floats:
    with np.errstate(over="ignore"):  # infinite odds against are a chance of 0
        return 1 / (1 + (defense / offense) ** exponent)


def possessions(graph: Graph) -> Floats:
    """Each game's possessions, the mean of its two sides'; NaN without a box score."""
    both = np.zeros(len(graph.winner))
    for side in ("winner", "loser"):
        given, shots, rebounds, turnovers, free_throws = box_score(
            graph, side, "possessions", "fga", "or", "to", "fta"
        )
        both += np.where(np.isnan(given), shots - rebounds + turnovers + 0.475 * free_throws, given)
    return both / 2


def _balance(graph: Graph, winner: Floats, loser: Floats, shares: Floats, prior: float) -> Rating:
    """Scale the points so that each competitor's, for and against, sum to its share.

    Nodes 0 to n - 1 are the log offences and n to 2n - 1 minus the log defences. Everyone also
    plays `prior` average games against an average side. The columns are points against such a side.
    """
    size = graph.size
    if prior:  # beside huge weights it would be lost to rounding, and the solution with it
        prior = max(prior, 1e-8 * graph.weight.mean())
    mean = np.average(winner + loser, weights=graph.weight) / 2 or 1.0
    scorer, conceder = np.append(graph.winner, graph.loser), np.append(graph.loser, graph.winner)
    worth = np.append(winner * graph.weight, loser * graph.weight) / mean
    scored = summed(2 * size, scorer, conceder + size, worth)
    groups = None if prior else connected_components(scored, directed=False)[1]
    sign, wanted = np.repeat([1.0, -1.0], size), np.tile(shares, 2) + prior

    def slope(values: Floats) -> Slope:
        factors = np.exp(values.take(scored.col) - values.take(scored.row))
        adjusted = square(2 * size, scored.row, scored.col, scored.data * factors)
        hessian = Laplacian(adjusted, prior * np.exp(-sign * values), groups)
        sums = hessian.diagonal
        return Slope(sign * (sums - wanted), np.where(sums > 0, sums, 1), hessian.solve)

    values, converged, iterations = minimise(slope, np.zeros(2 * size))
    offense, defense = mean * np.exp(sign * values).reshape(2, size)
    even = np.sqrt(group_means(graph.components, defense) / group_means(graph.components, offense))
    even[graph.played == 0] = np.nan
    columns = {"offense": offense * even, "defense": defense / even}
    return Rating(columns["offense"] / columns["defense"], converged, iterations, (), columns)

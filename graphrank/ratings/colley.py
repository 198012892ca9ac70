"""Colley's matrix method."""

from graphrank.graph import Graph
from graphrank.ratings.laplacian import Laplacian
from graphrank.ratings.rating import Rating


def colley(graph: Graph) -> Rating:
    """Laplace's rule of succession, with each game's expectation set by the opponent's rating."""
    system = Laplacian(2 + graph.played, graph.beat)
    above_average, converged, iterations = system.solve((graph.won - graph.lost) / 2)
    return Rating(0.5 + above_average, converged, iterations)

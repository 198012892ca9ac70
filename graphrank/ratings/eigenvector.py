"""Scores that are the dominant eigenvector of the results: Wei-Kendall's and Keener's."""

from typing import Annotated

import numpy as np

from graphrank.errors import MethodError
from graphrank.graph import Graph
from graphrank.ratings.perron import perron
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import Between

Epsilon = Annotated[float, Between(0, 1)]
REGULARISED = "regularised by adding a trace (epsilon) to every pair, since {}"


def eigenvector(graph: Graph, *, epsilon: Epsilon | None = None) -> Rating:
    """Each score is in proportion to the sum of the scores of those beaten."""
    groups = graph.strong_components
    if groups.max(initial=1) == 1:
        return Rating(*perron(graph.beat, epsilon or 0))
    if epsilon == 0:
        return _unregularised(graph)
    note = REGULARISED.format("chains of wins do not lead from everyone to everyone")
    return Rating(*perron(graph.beat, epsilon or _trace(graph.size)), (note,))


def _unregularised(graph: Graph) -> Rating:
    if graph.strong_components.max() == graph.size:
        raise MethodError("eigenvector is degenerate on these games. Leave out epsilon=0.")
    scores, converged, iterations = perron(graph.beat, 0)
    return Rating(np.where(scores > 1e-14, scores, 0), converged, iterations)


def _trace(size: int) -> float:
    """Enough to order those who would all score 0, and too little to move the rest."""
    return min(1e-6, 1e-5 / size)

"""Winning percentage, and the RPI family built on it."""

from graphrank.graph import Graph
from graphrank.ratings.rating import Rating


def win_pct(graph: Graph) -> Rating:
    """Wins over games, a draw counting half."""
    return Rating(graph.won / graph.played)

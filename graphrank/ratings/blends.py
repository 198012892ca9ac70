"""Methods made of other methods' ranks. `parse_method` turns their `of` into `members`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.graph import Floats, Graph, pool_graphs
from graphrank.ratings.outside import NoList
from graphrank.ratings.rating import Rating, ranks
from graphrank.ratings.spec import Spec


def ensemble(graph: Graph, *members: Spec, of: str) -> Rating:
    """The first method that tells two competitors apart decides. The score is minus the rank."""
    return _blend(graph, members, _in_turn)


def consensus(graph: Graph, *members: Spec, of: str = "colley+elo+pagerank") -> Rating:
    """Minus the mean rank under the methods."""
    return _blend(graph, members, lambda places: np.mean(places, axis=0))


def _blend(
    graph: Graph, members: Sequence[Spec], combine: Callable[[list[Floats]], Floats]
) -> Rating:
    spanning = {member.text: member(graph) for member in members if member.history}
    pools = [(slice(None), graph)]
    if spanning and graph.games:  # the graph then holds many pools, which the others rate apart
        everyone = graph.games.competitors.with_columns(selected=True)
        pools = [pool[1:] for pool in pool_graphs(replace(graph.games, competitors=everyone))]
    scores = np.full(graph.size, np.nan)
    notes: dict[str, None] = {}
    converged = True
    for rows, pool in pools:
        figures = []
        for member in members:
            rating = spanning.get(member.text) or _rate(member, pool)
            own = rating.comparable(rating.scores)
            figures.append(own[rows] if member.history else own)
            notes |= dict.fromkeys(f"{member}: {note}" for note in rating.notes)
            converged &= rating.converged
        places = [_places(each) for each in figures if not np.isnan(each).all()]
        if places:
            scores[rows] = np.where(np.isnan(figures).all(axis=0), np.nan, -combine(places))
    return Rating(scores, converged, notes=tuple(notes))


def _rate(member: Spec, graph: Graph) -> Rating:
    try:
        return member(graph)
    except NoList:
        return Rating(np.full(graph.size, np.nan), notes=("it has no list here, and was left out",))


def _places(scores: Floats) -> Floats:
    """Ranks in which the tied share the mean of their places, and the unrated tie for last."""
    return pl.Series(ranks(scores)).fill_nan(np.inf).rank("average").to_numpy()


def _in_turn(places: list[Floats]) -> Floats:
    return pl.DataFrame(places).to_struct().rank("min").cast(pl.Float64).to_numpy()

"""The network of who played whom: opponents close together, and components side by side."""

from __future__ import annotations

import networkx as nx
import numpy as np

from graphrank.core.graph import Floats, Ints
from graphrank.ratings.pools import RatedPool
from graphrank.views.pages.rows import Json

GAP = 2.0
WIDTH_TO_HEIGHT = 1.5
MOST_SPRUNG = 300  # springs between all pairs take the square of the nodes
MOST_PAIRS = 20_000


def network(rated: RatedPool, rows: list[Json]) -> Json:
    """What the script draws of these rows of a ranking."""
    node_of = {id_: node for node, id_ in enumerate(rated.competitors["id"])}
    nodes = [node_of[row["id"]] for row in rows]
    met = rated.graph.meetings[nodes][:, nodes].tocoo()
    pairs = np.column_stack(met.coords)[met.row < met.col]
    x, y = positions(len(nodes), pairs).round(2).T.tolist()
    scores = np.nan_to_num(rated.ratings[0].scores[nodes])
    shade = (scores - scores.min()) / np.ptp(scores) if np.ptp(scores) else scores * 0 + 0.5
    return {"x": x, "y": y, "shade": shade.round(2).tolist(), "pairs": pairs[:MOST_PAIRS].tolist()}


def positions(size: int, pairs: Ints) -> Floats:
    """One (x, y) for each of `size` nodes, given the pairs that met."""
    met: nx.Graph[int] = nx.empty_graph(size)
    met.add_edges_from(pairs.tolist())
    groups = [sorted(group) for group in nx.connected_components(met)]
    groups.sort(key=len, reverse=True)
    places = np.zeros((size, 2))
    # A component's box has an area in proportion to its nodes. Boxes fill columns in turn.
    height = max(2 * np.sqrt(len(groups[0])) - 2, 1.2 * np.sqrt(size))
    left = top = column = 0.0
    for group in groups:
        side = 2 * np.sqrt(len(group)) - 2
        if top and top + side > height:
            left, top, column = left + column + GAP, 0.0, 0.0
        box = np.array([side * WIDTH_TO_HEIGHT, side])
        places[group] = _spread(met, group) * box + [left, top]
        top, column = top + side + GAP, max(column, box[0])
    return places * [1, -1]


def _spread(met: nx.Graph[int], nodes: list[int]) -> Floats:
    """A connected network within the unit square."""
    if len(nodes) < 3:
        return np.linspace([0, 0.5], [1, 0.5], len(nodes))
    # The busiest are laid out, and each of the others goes beside those whom it met.
    busiest = sorted(nodes, key=lambda node: -len(met[node]))[:MOST_SPRUNG]
    core = max(nx.connected_components(met.subgraph(busiest)), key=len)
    found = nx.spring_layout(met.subgraph(sorted(core)), seed=0)
    random = np.random.default_rng(0)
    for layer in list(nx.bfs_layers(met, sorted(core)))[1:]:
        for node in layer:
            near = [found[other] for other in met[node] if other in found]
            found[node] = 1.2 * np.mean(near, axis=0) + random.normal(0, 0.04, 2)
    places = np.array([found[node] for node in nodes])
    places -= np.median(places, axis=0)
    # Those with one or two games fly far out and would squeeze the rest, so even out the radii.
    radius = np.hypot(*places.T)
    even = np.sqrt((radius.argsort().argsort() + 0.5) / len(nodes))
    places *= (even / np.maximum(radius, 1e-9))[:, None]
    unit: Floats = (places + 1) / 2
    return unit

"""The network of who played whom: opponents close together, and components side by side."""

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from graphrank.core.graph import Floats, Ints, number_by_size
from graphrank.ratings.pools import RatedPool
from graphrank.views.pages.rows import Json

GAP = 2.0
WIDTH_TO_HEIGHT = 1.5
MOST_SPRUNG, STEPS = 300, 50  # springs between all pairs take the square of the nodes
MOST_PAIRS = 20_000


def network(rated: RatedPool, rows: list[Json]) -> Json:
    """What the script draws of these rows of a ranking."""
    nodes = [row["node"] for row in rows]
    met = rated.graph.meetings[nodes][:, nodes].sign()
    x, y = positions(met).round(2).T.tolist()
    scores = np.nan_to_num(rated.ratings[0].scores[nodes])
    shade = (scores - scores.min()) / np.ptp(scores) if np.ptp(scores) else scores * 0 + 0.5
    pairs = np.column_stack(triu(met).coords)[:MOST_PAIRS]
    named = {part: [row[part] for row in rows] for part in ("id", "name", "rank")}
    return {"x": x, "y": y, "shade": shade.round(2).tolist(), "pairs": pairs.tolist()} | named


def positions(met: csr_array) -> Floats:
    """One (x, y) for each node, given a 1 for each two that met."""
    component = _components(met)
    places = np.zeros((len(component), 2))
    # A component's box has an area in proportion to its nodes. Boxes fill columns in turn.
    sides = 2 * np.sqrt(np.bincount(component)[1:]) - 2
    height = max(sides[0], 1.2 * np.sqrt(len(component)))
    left = top = column = 0.0
    for number, side in enumerate(sides, 1):
        if top and top + side > height:
            left, top, column = left + column + GAP, 0.0, 0.0
        own, box = np.flatnonzero(component == number), [side * WIDTH_TO_HEIGHT, side]
        spread = _spread(met[own][:, own]) if len(own) > 2 else [[0, 0.5], [1, 0.5]][: len(own)]
        places[own] = np.multiply(spread, box) + np.array([left, top])
        top, column = top + side + GAP, max(column, box[0])
    return places * [1, -1]


def _components(met: csr_array) -> Ints:
    return number_by_size(connected_components(met)[1])


def _spread(met: csr_array) -> Floats:
    """A connected network within the unit square."""
    # The busiest are laid out, and each of the others goes beside those whom it met.
    busiest = np.argsort(-met.sum(axis=1), kind="stable")[:MOST_SPRUNG]
    new = busiest[_components(met[busiest][:, busiest]) == 1]
    random, size = np.random.default_rng(0), met.shape[0]
    places, is_placed = np.zeros((size, 2)), np.zeros(size, bool)
    places[new], is_placed[new] = _sprung(met[new][:, new].toarray(), random), True
    while len(new := np.flatnonzero((near := met @ is_placed) * ~is_placed)):
        beside = 1.2 * (met @ places)[new] / near[new, None]
        places[new], is_placed[new] = random.normal(beside, 0.04), True
    places -= np.median(places, axis=0)
    # Those with one or two games fly far out and would squeeze the rest, so even out the radii.
    radius = np.hypot(*places.T)
    even = np.sqrt((radius.argsort().argsort() + 0.5) / size)
    return np.asarray((places * (even / np.maximum(radius, 1e-9))[:, None] + 1) / 2)


def _sprung(met: Floats, random: np.random.Generator) -> Floats:
    """Fruchterman and Reingold's layout, within 1 of the origin: all repel, and opponents pull."""
    size = len(met)
    places, pull = random.random((size, 2), np.float32), np.float32(size**0.5 * met)
    for step in np.linspace(0.1, 0, STEPS, endpoint=False):
        own = (places**2).sum(axis=1)
        squares = np.maximum(own[:, None] + own - 2 * places @ places.T, 1e-4)  # of distances
        push = (1 / size) / squares - pull * np.sqrt(squares)
        force = places * push.sum(axis=1, keepdims=True) - push @ places
        places += step * force / np.maximum(np.hypot(*force.T), 0.01)[:, None]
    places -= places.mean(axis=0)
    return np.asarray(places / max(np.abs(places).max(), 1e-9))

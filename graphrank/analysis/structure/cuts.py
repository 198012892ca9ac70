"""The single games and competitors that hold a graph together, by Hopcroft and Tarjan's method.

It is far faster than networkx's `bridges` and `articulation_points` (benchmarks/solvers.py).
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order

from graphrank.core.graph import Graph, Ints
from graphrank.core.sparse import square, totals


def game_counts(graph: Graph) -> csr_array:
    """The number of games between each pair, whatever their weights."""
    one_way = square(graph.size, graph.winner, graph.loser, np.ones(len(graph.winner)))
    return csr_array(one_way + one_way.T)


def find_cuts(graph: Graph, counts: csr_array) -> tuple[Ints, Ints]:
    """Without each node, and without each game: how many lose touch with the largest part left."""
    _, roots, whole = np.unique(graph.components, return_index=True, return_counts=True)
    # A one-way link from each component to the next lets a single search reach them all.
    onward = square(graph.size, roots[:-1], roots[1:], np.ones(len(roots) - 1))
    order, parent = _depth_first(csr_array(counts + onward), roots[0])
    parent[roots] = -1
    found, below = np.argsort(order), order[parent[order] >= 0]

    # For each subtree: its size, and the earliest node that it reaches by another game.
    is_way_in = (counts.indices == parent.repeat(np.diff(counts.indptr))) & (counts.data == 1)
    reached = np.where(is_way_in, graph.size, found[counts.indices])
    lows, sizes = np.minimum.reduceat(reached, counts.indptr[:-1]).tolist(), [1] * graph.size
    for node, above in zip(below[::-1].tolist(), parent[below[::-1]].tolist(), strict=True):
        sizes[above] += sizes[node]
        lows[above] = min(lows[above], lows[node])
    low, size, whole = np.array(lows), np.array(sizes), whole[graph.components - 1]

    hanging = below[low[below] >= found[parent[below]]]  # these fall away without their parent
    largest = whole - 1 - totals(parent[hanging], size[hanging], graph.size).astype(np.int64)
    np.maximum.at(largest, parent[hanging], size[hanging])
    child = np.where(found[graph.winner] > found[graph.loser], graph.winner, graph.loser)
    is_bridge = low[child] > found[graph.winner + graph.loser - child]
    is_bridge &= parent[child] == graph.winner + graph.loser - child
    return whole - 1 - largest, np.minimum(size, whole - size)[child] * is_bridge


def _depth_first(links: csr_array, root: int) -> tuple[Ints, Ints]:
    """The nodes in order, and their parents, where each has a link.

    scipy reads a node's links from the start at each return to it, which takes a hub quadratic
    time. So each link becomes a node, which leads to its end and then to the next link.
    """
    size, starts = links.shape[0], links.indptr
    following = np.arange(1, links.nnz + 1)
    following[starts[1:] - 1] -= 1
    ends = np.append(size + starts[:-1], np.column_stack([links.indices, size + following]))
    rows = np.append(np.arange(size), np.arange(size, len(ends) + 1, 2))
    chained = np.ones(len(ends)), ends.astype(np.int32), rows.astype(np.int32)
    order, link = depth_first_order(csr_array(chained, (len(rows) - 1,) * 2), root)
    return order[order < size], np.searchsorted(starts, link[:size] - size, "right") - 1

"""Building scipy's sparse matrices, and sums by group."""

from copy import copy
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csc_array, csr_array

from graphrank.core.threads import FEWEST_ENTRIES, together

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Matrix = TypeVar("Matrix", coo_array, csr_array, csc_array)


def square(size: int, rows: Ints, columns: Ints, values: Floats) -> coo_array:
    """A matrix of these entries, in their order. Entries in one place add up.

    Its indices have 32 bits, since scipy's graph routines fail on wider ones before 1.17.1.
    """
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    if max(each.view(np.uint32).max(initial=0) for each in places) >= max(size, 1):
        raise IndexError(f"An entry lies outside a matrix of {size} rows.")
    matrix = with_values(_empty(size), values)
    matrix.coords, matrix.has_canonical_format = places, False
    return matrix


@lru_cache(64)
def _empty(size: int) -> coo_array:
    """To copy, as scipy takes longer to set up a small matrix than to multiply by it."""
    return coo_array((size, size))


def summed(size: int, rows: Ints, columns: Ints, values: Floats) -> coo_array:
    """Like `square`, with one entry for each place, in order of row."""
    rows, columns, (sums,) = merge(rows, columns, values)
    matrix = square(size, rows, columns, sums)
    matrix.has_canonical_format = True
    return matrix


def with_values(matrix: Matrix, values: Floats) -> Matrix:
    """The same places, which scipy then need not check again."""
    other = copy(matrix)
    other.data = values
    return other


def transposed(matrix: coo_array) -> coo_array:
    """`matrix.T` of a square matrix, without scipy's checks of every place."""
    other = copy(matrix)
    other.coords, other.has_canonical_format = matrix.coords[::-1], False
    return other


def row_starts(matrix: coo_array) -> Ints:
    """For entries in order of row, where each row begins, and where the last one ends."""
    return np.searchsorted(matrix.row, np.arange(matrix.shape[0] + 1, dtype=np.int32)).astype(
        np.int32
    )


def both_ways(matrix: coo_array, vector: Floats) -> Floats:
    """(M + Mᵀ) @ vector."""
    one, other = each_way(matrix, vector)
    return one + other


def each_way(matrix: coo_array, vector: Floats) -> list[Floats]:
    """M @ vector, and Mᵀ @ vector."""
    return together(matrix.nnz / 4, lambda: matrix @ vector, lambda: transposed(matrix) @ vector)


def row_sums(matrix: coo_array) -> Floats:
    return np.atleast_1d(matrix @ np.ones(matrix.shape[1]))


def totals(groups: Ints, values: Floats | Bools, size: int) -> Floats:
    """The sum of the values in each group from 0 to size - 1."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def tally(
    winner: Ints, loser: Ints, for_winner: Floats | Bools, for_loser: Floats | Bools, size: int
) -> Floats:
    """Sum per node what each game gives its winner and its loser."""
    sums = partial(totals, winner, for_winner, size), partial(totals, loser, for_loser, size)
    won, lost = together(len(winner), *sums)
    return won + lost


def net(winner: Ints, loser: Ints, amounts: Floats, size: int) -> Floats:
    """Sum per node what each game moves from its loser to its winner."""
    sums = (partial(totals, side, amounts, size) for side in (winner, loser))
    won, lost = together(len(winner), *sums)
    return won - lost


def group_means(groups: Ints, values: Floats, weights: Floats | None = None) -> Floats:
    """For each node, the mean of the values in its group; 0 if the group has no weight."""
    sums = np.bincount(groups, values if weights is None else values * weights)
    sizes = np.bincount(groups, weights)
    return np.divide(sums, np.where(sizes > 0, sizes, 1), dtype=np.float64)[groups]


def merge(rows: Ints, columns: Ints, *values: Floats) -> tuple[Ints, Ints, list[Floats]]:
    """The distinct places in order, with the sums of each array of values.

    Places are packed into single integers, which numpy sorts far faster than it finds an order.
    That makes this 1.8 to 3 times as fast as scipy's summing of duplicates (benchmarks/solvers.py).
    """
    counting = all((each == 1).all() for each in values)  # the usual case, and needs no order
    rows, columns, edges, order = _sorted_places(rows, columns, with_order=not counting)
    sums = [
        np.subtract(edges[1:], edges[:-1], dtype=np.float64)
        if order is None
        else np.add.reduceat(each.take(order), edges[:-1])
        for each in values
    ]
    return rows, columns, sums


def distinct_places(rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct places in order, and which of them each entry has."""
    rows, columns, edges, order = _sorted_places(rows, columns, with_order=True)
    is_first = np.zeros(edges[-1], np.intp)
    is_first[edges[1:-1]] = 1
    place = np.empty_like(is_first)
    place[order] = np.cumsum(is_first, out=is_first)
    return rows, columns, place


def _sorted_places(
    rows: Ints, columns: Ints, *, with_order: bool
) -> tuple[Ints, Ints, Ints, Ints | None]:
    """The distinct rows and columns, the edges of their runs once sorted, and that order."""
    shift = int(columns.max(initial=0)).bit_length()
    bits = shift + int(rows.max(initial=0)).bit_length()
    keys: Ints = rows.astype(np.int64) if bits > 32 or with_order else rows.astype(np.uint32)
    keys <<= shift
    np.bitwise_or(keys, columns, out=keys, casting="unsafe", dtype=keys.dtype)
    order = None
    if with_order:
        keys, order = _sorted_with_order(keys, bits)
    else:
        _sort(keys)
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    keys = keys.take(edges[:-1])
    low = keys & ((1 << shift) - 1)
    return (keys >> shift).astype(np.int32), low.astype(np.int32), edges, order


def _sorted_with_order(keys: Ints, bits: int) -> tuple[Ints, Ints]:
    shift = len(keys).bit_length()
    if bits + shift > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    keys <<= shift
    keys |= np.arange(len(keys))
    _sort(keys)
    return keys >> shift, keys & ((1 << shift) - 1)


def _sort(keys: Ints) -> None:
    """In place, with a core for each half."""
    if len(keys) < 4 * FEWEST_ENTRIES:
        return keys.sort()
    keys.partition(half := len(keys) // 2)
    together(len(keys), keys[:half].sort, keys[half:].sort)

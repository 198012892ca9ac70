"""Building scipy's sparse matrices, and sums by group."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csc_array, csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Matrix = TypeVar("Matrix", csr_array, csc_array)


def square(size: int, rows: Ints, columns: Ints, values: Floats) -> coo_array:
    """A matrix of these entries. Entries in one place add up.

    Its indices have 32 bits, since scipy's graph routines fail on wider ones before 1.17.1.
    """
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return coo_array((values, places), (size, size))


def summed(size: int, rows: Ints, columns: Ints, values: Floats) -> coo_array:
    """Like `square`, with one entry for each place, in order of row."""
    return square(size, rows, columns, values).tocsr().tocoo()


def distinct_places(size: int, rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct rows and columns in order, and which of them each entry has."""
    numbers = np.multiply(rows, size, dtype=np.int32 if size**2 < 2**31 else np.int64) + columns
    places, place = np.unique(numbers, return_inverse=True)
    return *np.divmod(places.astype(np.intp), size), place


def with_values(matrix: Matrix, values: Floats) -> Matrix:
    """Other values in the same places."""
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


def totals(groups: Ints, values: Floats | Bools, size: int = 0) -> Floats:
    """The sum of the values in each group, numbered from 0, of which there are at least `size`."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_means(groups: Ints, values: Floats, weights: Floats | None = None) -> Floats:
    """For each node, the mean of the values in its group; 0 if the group has no weight."""
    sums = np.bincount(groups, values if weights is None else values * weights)
    sizes = np.bincount(groups, weights)
    return np.divide(sums, np.where(sizes > 0, sizes, 1), dtype=np.float64)[groups]

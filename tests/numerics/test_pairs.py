import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrank.core.sparse import merge, square
from graphrank.numerics.pairs import Pairs


@given(st.integers(0, 999), st.integers(2, 9), st.integers(0, 40))
def test_its_matrices_are_the_plain_sums(seed, size, count):
    random = np.random.default_rng(seed)
    first = random.integers(size, size=count)
    second, values = (first + random.integers(1, size, count)) % size, random.random(count)
    dense = np.zeros((size, size))
    np.add.at(dense, (first, second), values)
    dense += dense.T
    pairs = Pairs(size, first, second)
    assert pairs.matrix(pairs.sums(values)).toarray() == pytest.approx(dense)
    laplacian = np.diag(dense.sum(axis=1)) - dense
    assert pairs.laplacian(pairs.sums(values)).toarray() == pytest.approx(laplacian)


def test_very_many_entries_are_merged_in_order():
    rows, columns = np.random.default_rng(0).integers(700, size=(2, 450_000))
    places, counts = np.unique(rows * 700 + columns, return_counts=True)
    for value in (1.0, 0.5):
        low, high, (sums,) = merge(rows, columns, np.full(len(rows), value))
        assert np.array_equal(low * 700 + high, places)
        assert np.array_equal(sums, value * counts)


@pytest.mark.parametrize("place", [-1, 3])
def test_an_entry_outside_the_matrix_is_refused(place):
    with pytest.raises(IndexError):
        square(3, np.array([0]), np.array([place]), np.ones(1))

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrank.ratings.strength.cells import Blocks, Cells


@given(seed=st.integers(0, 999), periods=st.integers(1, 6), games=st.integers(1, 30))
def test_the_blocks_are_those_of_all_periods_with_the_idle_ones_left_out(seed, periods, games):
    random = np.random.default_rng(seed)
    who, period = random.integers(7, size=(2, games)), random.integers(periods, size=games)
    cells = Cells(who, period, (periods, 7))
    assert (cells.owner[cells.of_game] == who).all()
    assert (cells.period[cells.of_game] == period).all()

    own = np.exp(-np.abs(np.subtract.outer(*[np.arange(periods)] * 2)) / 5)
    told = random.lognormal(0, 2, cells.count)
    found = Blocks(cells, own, told).covariance.toarray()
    expected = np.zeros_like(found)
    for competitor, precisions in enumerate(cells.spread_out(told).T):
        whole = np.linalg.inv(np.linalg.inv(own) + np.diag(precisions))
        played = np.flatnonzero(cells.owner == competitor)
        expected[np.ix_(played, played)] = whole[np.ix_(*[cells.period[played]] * 2)]
    assert found == pytest.approx(expected, abs=1e-9)

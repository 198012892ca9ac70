"""What must hold for every method on any games."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrank.ratings.rating import ranks
from tests.ratings.rate import PLAIN, close, rate, season

METHODS = [*PLAIN, "rpi:site=0.4", "pagerank-spd:repeats=latest", "ensemble:of=win-pct+colley"]
BY_WEIGHT = [
    *("win-pct", "rpi", "rpi:site=0.4", "rpi-simple", "rpi-product", "colley", "massey", "stern"),
    *("ping", "isr", "eigenvector", "pagerank", "pagerank-spd:repeats=sum", "bradley-terry"),
    *("goodman", "keener", "glicko2"),
]
# These weigh the games against a prior or a step, and so the size of the weights matters.
COUNTING = {"colley", "elo", "glicko2", "bradley-terry", "keener", "offense-defense", "consensus"}
seeds = st.integers(0, 10**6)
# Small pools are solved directly and larger ones by iteration; both may be disconnected.
seasons = st.one_of(
    st.builds(season, st.integers(2, 9), st.integers(1, 25), seeds),
    st.builds(season, st.just(80), st.just(400), seeds),
)
every_method = pytest.mark.parametrize("method", METHODS)
few = settings(max_examples=6)


def rows(games, order):
    results = games["results"].split()
    picked = {name: [column[at] for at in order] for name, column in games.items()}
    return picked | {"results": " ".join(results[at] for at in order)}


def assert_same(first, second):
    assert first == close(second, 1e-7 * max(1, np.abs(second).max()))
    assert list(ranks(first)) == list(ranks(second))


@every_method
@few
@given(seasons)
def test_scores_are_finite_and_converged(method, games):
    rating = rate(method, **games)
    assert rating.converged
    assert all(np.isfinite(each).all() for each in (rating.scores, *rating.columns.values()))


@every_method
@few
@given(seasons)
def test_relabelling_changes_nothing(method, games):
    reversed_names = re.sub(r"\d+", lambda found: str(9999 - int(found[0])), games["results"])
    relabelled = rate(method, **games | {"results": reversed_names})
    assert_same(relabelled.scores[::-1], rate(method, **games).scores)


@every_method
@few
@given(seasons, seeds)
def test_row_order_changes_nothing(method, games, seed):
    order = np.random.default_rng(seed).permutation(len(games["day"]))
    assert_same(rate(method, **rows(games, order)).scores, rate(method, **games).scores)


@every_method
@few
@given(seasons)
def test_either_side_of_a_draw_may_be_listed_first(method, games):
    drawn = np.array(["=" in result for result in games["results"].split()])
    swapped = games | {
        "results": re.sub(r"(\w+)=(\w+)", r"\2=\1", games["results"]),
        "site": np.where(drawn, -games["site"], games["site"]),
    }
    for name in [name for name in games if name.startswith("winner_")]:
        other = name.replace("winner_", "loser_")
        swapped[name] = np.where(drawn, games[other], games[name])
        swapped[other] = np.where(drawn, games[name], games[other])
    assert_same(rate(method, **swapped).scores, rate(method, **games).scores)


@pytest.mark.parametrize("method", BY_WEIGHT)
@few
@given(seasons)
def test_a_game_of_weight_two_counts_as_two_games(method, games):
    twice = rows(games, [0, *range(len(games["day"]))])
    heavy = games | {"weight": np.append(2 * games["weight"][0], games["weight"][1:])}
    assert_same(rate(method, **heavy).scores, rate(method, **twice).scores)


@pytest.mark.parametrize("method", [name for name in PLAIN if name not in COUNTING])
@few
@given(seasons, st.sampled_from([2.0**-30, 2.0**10, 2.0**46]))
def test_the_unit_of_weight_changes_no_rank(method, games, unit):
    scaled = rate(method, **games | {"weight": games["weight"] * unit})
    assert list(scaled.ranks) == list(rate(method, **games).ranks)


@pytest.mark.parametrize("method", sorted(COUNTING))
@pytest.mark.parametrize("size", [(5, 6, 1), (8, 20, 2), (9, 12, 3), (80, 100, 5)])
def test_huge_weights_give_finite_scores(method, size):
    games = season(*size)
    assert np.isfinite(rate(method, **games | {"weight": games["weight"] * 1e14}).scores).all()


@every_method
@pytest.mark.parametrize("teams", [3, 100])
def test_a_circle_of_equal_wins_is_one_tie(method, teams):
    games = rows(season(2, 1, seed=1), [0] * teams) | {"site": [0] * teams}
    games["results"] = " ".join(f"t{at}>t{(at + 1) % teams}" for at in range(teams))
    places = set(ranks(rate(method, **games).scores))
    assert places == {1} or method in ("elo", "consensus")  # Elo takes a day's games in turn


@pytest.mark.parametrize(
    "method", ["colley", "isr", "massey", "pagerank", "eigenvector", "bradley-terry", "goodman"]
)
def test_ties_survive_the_iterative_solvers(method):
    results = season(300, 2500)["results"] + " x>t0001 t0002>x t0002>y y>t0001"
    scores = rate(method, results, margin=[1] * 2504).scores
    assert ranks(scores)[-1] == ranks(scores)[-2]

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, truncnorm

from graphrank.core.graph import Graph
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength import normal
from graphrank.ratings.strength.model import forecast, strength
from tests.helpers import graph_of
from tests.ratings.strength.leagues import ask, edited, league, turned, walk


def small(seed):
    return league(seed, teams=6, days=5, seasons=2, spread=1, noise=1.5, home=0.3)[0]


@settings(max_examples=20)
@given(seed=st.integers(0, 999), share=st.floats(0, 1))
def test_no_result_changes_a_forecast_for_its_own_day_or_earlier(seed, share):
    graph = small(seed)
    matchups = walk(graph)
    day = np.quantile(matchups.day, share, method="lower")
    random = np.random.default_rng(seed)
    later = matchups.day >= day

    def rewrite(table):
        margin = np.where(later, random.integers(0, 500, len(later)), table["margin"])
        table = table.with_columns(margin=margin, drawn=margin == 0)
        return turned(table, later & (random.random(len(later)) < 0.5))

    before, after = (forecast(each, matchups) for each in (graph, edited(graph, rewrite)))
    for one, other in zip(before, after, strict=True):
        np.testing.assert_array_equal(one[matchups.day <= day], other[matchups.day <= day])


@settings(max_examples=10)
@given(seed=st.integers(0, 999), row=st.integers(0, 29))
def test_a_forecast_depends_neither_on_later_games_nor_on_other_questions(seed, row):
    graph = small(seed)
    matchups = walk(graph)
    past = edited(graph, lambda table: table.filter(matchups.day < matchups.day[row]))
    alone = ask(past, *(column[row] for column in matchups[:5]))
    among = [column[row] for column in forecast(graph, matchups)]
    assert list(alone) == pytest.approx(among, abs=5e-3, rel=0.01, nan_ok=True)


@settings(max_examples=10)
@given(seed=st.integers(0, 999))
def test_both_sides_see_the_same_game(seed):
    graph = small(seed)
    first, second, site, day, cutoff, _ = matchups = walk(graph)
    one = forecast(graph, matchups)
    other = forecast(graph, Matchups(second, first, -site, day, cutoff))
    assert one.win + one.draw + other.win == pytest.approx(1)
    assert one.margin == pytest.approx(-other.margin, nan_ok=True)


def test_two_blowouts_make_nothing_certain():
    assert 0.55 < ask(graph_of("a>b b>c", margin=[40, 40]), 0, 2).win < 0.95


def test_newcomers_are_an_even_and_unknown_bet():
    graph = graph_of("a>b c>d", day=[0, 1])
    found = forecast(graph, walk(graph))
    assert found.win == pytest.approx((1 - found.draw) / 2)
    assert not found.known.any()
    assert np.isnan(found.margin).all()


def test_all_draws_foretell_a_draw():
    found = ask(graph_of("a=b b=c a=c " * 5), 0, 1)
    assert 0.8 < found.draw < 1
    assert found.win == pytest.approx((1 - found.draw) / 2)


def test_undated_games_inform_only_forecasts_without_a_cutoff():
    graph = edited(
        graph_of("a>b b>a b>a", day=[0, 0, 0]),
        lambda table: table.with_columns(pl.when(pl.col("winner") == 0).then("date")),
    )
    assert ask(graph, 0, 1, day=30_000, cutoff=30_000).win > 0.5 > ask(graph, 0, 1).win


def test_a_season_without_games_yet_starts_from_the_last_one():
    graph, _ = league(seasons=2)
    first_season = edited(graph, lambda table: table.filter(pl.col("winner") < 12))
    order = np.argsort(strength(first_season).scores[:12])
    best, worst = order[-1], order[0]
    assert 0.6 < ask(first_season, best + 12, worst + 12).win < ask(first_season, best, worst).win


def test_the_margin_on_neutral_ground_is_the_gap_between_ratings():
    graph, _ = league()
    rated = strength(graph).scores
    assert ask(graph, 0, 1).margin == pytest.approx(rated[0] - rated[1], rel=0.05)
    assert ask(graph, 0, 1, site=1).win > ask(graph, 0, 1).win > ask(graph, 0, 1, site=-1).win


def test_a_bare_graph_has_chances_but_no_margin():
    found = ask(Graph.from_arrays(2, np.array([0]), np.array([1])), 0, 1)
    assert found.win > 0.5
    assert np.isnan(found.margin)


@pytest.mark.parametrize(("spread", "noise"), [(10, 10), (0.7, 4), (0.5, 1.6)])
@pytest.mark.parametrize("margins", [True, False])
def test_unlike_sports_are_forecast_nearly_as_well_as_by_the_truth(spread, noise, margins):
    home = noise / 5
    graph, truth = league(teams=60, days=100, spread=spread, noise=noise, home=home)
    found = forecast(graph, walk(graph), margins=margins)
    late = graph.column("date") > np.median(graph.column("date"))
    lead = truth[graph.winner] - truth[graph.loser] + home * graph.site
    win, loss = norm.sf(0.5, lead, noise), norm.cdf(-0.5, lead, noise)
    regret = np.log(win / (win + loss)) - np.log(found.win / (1 - found.draw))
    assert regret[late & ~graph.drawn].mean() < (0.02 if margins else 0.03)
    assert found.draw[late].mean() == pytest.approx(graph.drawn[late].mean(), abs=0.03)


@given(low=st.floats(-4, 4), width=st.floats(0.05, 12))
def test_a_truncated_normal_agrees_with_scipy(low, width):
    (mean,), (removed,) = normal.truncated(np.array([low]), np.array([low + width]))
    exact = truncnorm.stats(low, low + width)
    assert mean == pytest.approx(exact[0], abs=2e-3)
    assert removed == pytest.approx(1 - exact[1], abs=5e-3)
    assert normal.exceeded_by(2 * normal.tail(np.array([abs(low)]))) == pytest.approx(abs(low))

import numpy as np
import polars as pl
import pytest

from graphrank.core.graph import Graph
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength import errors
from graphrank.ratings.strength.model import forecast, posterior, strength
from tests.helpers import graph_of
from tests.ratings.strength.leagues import edited, league, tiered

FIRST, SECOND, SITE = np.array([[0, 0, 5, 3], [1, 11, 2, 9], [0, 1, -1, 1]])


def tier_gap(tier):
    return ((tier == 0) / np.sum(tier == 0) - (tier == 2) / np.sum(tier == 2))[None]


def variance(belief, contrasts):
    return (contrasts @ belief.covariance(contrasts.T)).diagonal()


def test_its_means_and_sds_are_those_of_the_ranking():
    graph, _ = league(seasons=2)
    belief, rating = posterior(graph), strength(graph)
    assert belief.mean[12:] == pytest.approx(rating.scores[12:])
    assert belief.sd[12:] == pytest.approx(rating.columns["sd"][12:])


@pytest.mark.parametrize("days", [0, 60])
def test_chances_averaged_over_draws_are_the_forecast(days):
    graph, _ = league(days=6, spread=1.5, noise=2, home=0.5)
    belief, random = posterior(graph), np.random.default_rng(0)
    ability = belief.draw(200_000, random)
    ability += random.normal(0, np.sqrt(belief.drift(days)), ability.shape)
    gap = ability[:, FIRST] - ability[:, SECOND]
    day = np.full(4, belief.last_day + days)
    expected = forecast(graph, Matchups(FIRST, SECOND, SITE, day, np.full(4, np.inf)))
    win, draw, _ = belief.chances(FIRST, SECOND, SITE, gap).mean(axis=1)
    assert [*win, *draw] == pytest.approx([*expected.win, *expected.draw], abs=0.004)
    outcome, margin, _ = belief.play(FIRST, SECOND, SITE, gap, random)
    assert (outcome == 1).mean(axis=0) == pytest.approx(expected.win, abs=0.01)
    assert (outcome == 0).mean(axis=0) == pytest.approx(expected.draw, abs=0.01)
    assert margin.mean(axis=0) == pytest.approx(expected.margin, abs=0.3)
    assert (np.sign(margin) == outcome).all()
    assert set(np.abs(margin).flat) <= set(graph.column("margin"))


def test_a_frozen_forecast_comes_from_the_posterior_of_that_day():
    graph, _ = league()
    cutoff = graph.column("date").min() + 20
    past = edited(graph, lambda table: table.filter(pl.col("date").to_physical() < cutoff))
    asked = Matchups(FIRST, SECOND, SITE, np.full(4, cutoff + 3), np.full(4, cutoff))
    assert forecast(graph, asked).win == pytest.approx(posterior(past).forecast(asked).win)


def test_draws_variances_and_covariances_agree():
    graph, _, tier = tiered(conferences=2)
    belief, contrast = posterior(graph), tier_gap(tier)
    ability = belief.draw(20_000, np.random.default_rng(0))
    assert ability.std(axis=0) == pytest.approx(belief.sd, rel=0.03)
    assert (ability @ contrast.T).var() == pytest.approx(variance(belief, contrast)[0], rel=0.04)


def test_a_tier_shares_much_of_its_error():
    graph, _, tier = tiered(conferences=2)
    belief, contrast = posterior(graph), tier_gap(tier)
    assert variance(belief, contrast) > 3 * (contrast**2 @ belief.sd**2)


@pytest.mark.parametrize("gap", [0, 12])
def test_the_errors_of_scores_and_of_gaps_between_tiers_are_as_large_as_it_says(gap):
    scores, gaps = [], []
    for seed in range(20):
        graph, truth, tier = tiered(seed, conferences=2, days=16, gap=gap)
        belief, contrast = posterior(graph), tier_gap(tier)
        scores.append((belief.mean - truth) / belief.sd)
        gaps.append(contrast @ (belief.mean - truth) / np.sqrt(variance(belief, contrast)))
    assert 0.85 < np.mean(np.abs(scores) < 1.645) < 0.95
    assert 0.7 < np.sqrt(np.mean(np.square(gaps))) < 1.45


def test_a_large_league_gets_nearly_the_exact_figures_without_an_inverse(monkeypatch):
    graph, _, tier = tiered()
    exact, contrast = posterior(graph), tier_gap(tier)
    exact_sd, exact_variance = exact.sd, variance(exact, contrast)
    monkeypatch.setattr(errors, "MOST_EXACT", 0)
    rough = posterior(graph)
    assert np.array_equal(rough.mean, exact.mean)
    assert rough.sd == pytest.approx(exact_sd, rel=0.2)
    assert variance(rough, contrast) == pytest.approx(exact_variance, rel=0.01)
    drawn = rough.draw(600, np.random.default_rng(0)) @ contrast.T
    assert drawn.var() == pytest.approx(variance(rough, contrast)[0], rel=0.2)


def test_more_games_do_not_widen_the_doubt_between_leagues_that_never_meet():
    def gap_sd(rounds):
        belief = posterior(graph_of("a>b b>c c>a d>e e>f f>d " * rounds))
        return np.sqrt(variance(belief, np.eye(6)[[0, 0]] - np.eye(6)[[1, 3]])) / belief.noise

    (within, across), (_, later) = gap_sd(30), gap_sd(300)
    assert 3 * within < across and later < 1.3 * across < 4


def test_nodes_without_games_are_unsure_and_share_only_the_error_of_the_average():
    belief = posterior(Graph.from_arrays(4, np.array([0]), np.array([1])))
    ability = belief.draw(5_000, np.random.default_rng(0), np.array([2, 3, 0]))
    assert np.corrcoef(ability.T)[2] == pytest.approx([0, 0, 1], abs=0.05)
    assert ability.std(axis=0) == pytest.approx(belief.sd[[2, 3, 0]], rel=0.05)
    assert belief.sd[2] > belief.sd[0]

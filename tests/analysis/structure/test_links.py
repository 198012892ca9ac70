import datetime
import json
from itertools import combinations, product
from unittest.mock import patch

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import graphrank
from benchmarks.trust import Season, World
from graphrank.analysis.structure import resistance, reversals
from graphrank.analysis.uncertainty import replays
from graphrank.numerics import laplacian as solver
from tests.analysis.structure.seasons import results, round_robin, shuffled, two_leagues
from tests.helpers import games_of


def laplacian(games):
    met = nx.MultiGraph(games.table.select("winner", "loser").rows())
    return nx.laplacian_matrix(met, sorted(met)).toarray()


def exact_resistances(games, pairs):
    inverse = np.linalg.pinv(laplacian(games), hermitian=True)
    conference = games.competitors["conference"].to_numpy()
    mean = {name: (conference == name) / (conference == name).sum() for name in set(conference)}
    contrasts = [mean[a] - mean[b] for a, b in pairs.select("stronger", "weaker").rows()]
    return np.array([contrast @ inverse @ contrast for contrast in contrasts])


def dominates(links, method):
    ranks = graphrank.rank(two_leagues(" ".join(links), "abc", "ijk"), method)
    east, west = (ranks.filter(conference=name)["rank"] for name in ("East", "West"))
    return east.max() < west.min()


def with_few_replays(test):
    """For a test that looks at no standard error, which is most of the work."""
    return patch.multiple(replays, FEWEST_SEASONS=3, MOST_SEASONS=3)(test)


def test_record_and_gap():
    games = two_leagues("i>a j>b c>k d=l l>c")
    (pair,) = graphrank.links(games, "colley").pairs.to_dicts()
    record = [pair[name] for name in ("stronger", "weaker", "games", "wins", "losses", "draws")]
    assert record == ["West", "East", 5, 3, 1, 1]
    mean = graphrank.rank(games, "colley").group_by("conference").agg(pl.mean("score"))["score"]
    assert pair["gap"] == pytest.approx(mean.max() - mean.min())
    assert (pair["dominates"], pair["reversals"]) == (False, None)


@pytest.mark.parametrize("route", ["dense", "banded", "iterated"])
def test_resistance_and_connectivity_by_every_solver(route, monkeypatch):
    if route != "dense":
        monkeypatch.setattr(solver, "MOST_DENSE", 0)
        monkeypatch.setattr(resistance, "MOST_DENSE", 0)
        monkeypatch.setattr(solver, "GRACE_STEPS", 0 if route == "banded" else 5_000)
    games = Season(World("", links=30), 0).games()
    found = graphrank.links(games, "colley")
    assert found.pairs.height == 28
    assert found.pairs["resistance"].to_numpy() == pytest.approx(
        exact_resistances(games, found.pairs)
    )
    second = np.linalg.eigvalsh(laplacian(games))[1]
    assert found.pools["algebraic_connectivity"].item() == pytest.approx(second, rel=1e-4)


def test_very_many_conferences_list_the_pairs_that_met_with_estimated_resistance():
    games = Season(World("", 260, 3, 1_500), 0).games()
    pairs = graphrank.links(games, "win-pct").pairs
    assert pairs["games"].min() == 1
    assert pairs["games"].sum() == 1_500
    ratio = np.sqrt(pairs["resistance"].to_numpy() / exact_resistances(games, pairs))
    assert ratio.mean() == pytest.approx(1, abs=0.01)
    assert ratio.std() < 0.05


def test_standard_error_is_near_that_of_least_squares():
    games = Season(World("", 2, 6, 5, scores="points"), 0).games()
    (pair,) = graphrank.links(games, "massey").pairs.to_dicts()
    sides = np.eye(12)[games.table["winner"]] - np.eye(12)[games.table["loser"]]
    design, margin = np.column_stack([sides, games.table["site"]]), games.table["margin"].to_numpy()
    fit = np.linalg.lstsq(design, margin)[0]
    variance = np.sum((margin - design @ fit) ** 2) / (len(margin) - 12)
    assert pair["gap"] == pytest.approx(abs(fit[:6].mean() - fit[6:12].mean()))
    assert pair["gap_se"] == pytest.approx(np.sqrt(variance * pair["resistance"]), rel=0.25)


@pytest.mark.parametrize("method", ["rpi-simple", "rpi", "colley", "pagerank", "strength"])
@with_few_replays
@settings(max_examples=8)
@given(st.lists(st.sampled_from([*product("abc", "ijk")]), min_size=1, max_size=5))
def test_reversals_agree_with_trying_every_set(method, links):
    def played(flipped):
        return [f"{b}>{a}" if at in flipped else f"{a}>{b}" for at, (a, b) in enumerate(links)]

    (pair,) = graphrank.links(
        two_leagues(" ".join(played(())), "abc", "ijk"), method
    ).pairs.to_dicts()
    assert pair["dominates"] == dominates(played(()), method)
    if pair["dominates"]:
        sets = (chosen for size in range(1, 6) for chosen in combinations(range(len(links)), size))
        fewest = next(
            (len(chosen) for chosen in sets if not dominates(played(chosen), method)), None
        )
        assert (pair["reversals"], pair["reversals_exact"]) == (fewest, True)


def test_reversals_beyond_the_allowance_are_marked_as_estimates(monkeypatch):
    games = two_leagues(" ".join(f"{a}>{b}" for a, b in product("abcd", "ijkl")))
    exact = graphrank.links(games, "colley").pairs["reversals"].item()
    monkeypatch.setattr(reversals, "GAMES_RATED_IF_LINEAR", 0)
    found = graphrank.links(games, "colley")
    assert not found.pairs["reversals_exact"].item()
    assert abs(found.pairs["reversals"].item() - exact) <= 1
    assert "about" in str(found)
    skipped = graphrank.links(games, "colley", reversals=False).pairs
    assert skipped.select("dominates", "reversals", "reversals_exact").rows() == [
        (True, None, None)
    ]


def test_leagues_that_never_meet_have_no_gap():
    found = graphrank.links(two_leagues("", day=range(12)))
    assert found.pairs.select("games", "comparable", "gap", "gap_se", "dominates").rows() == [
        (0, False, None, None, False)
    ]
    assert found.pools.select("algebraic_connectivity", "connected_on").rows() == [(0, None)]
    assert "cannot be compared with each other: East; West." in " ".join(str(found).split())


def test_the_day_on_which_a_season_became_connected():
    games = games_of(
        "a>b c>d b>c a>b e>d b>c",
        day=[0, 0, 9, 12, 11, 5],
        competitors={"conference": ["X", "x ", "Y", "Y", "Y"]},
    )
    (pool,) = graphrank.links(games, "colley").pools.to_dicts()
    assert pool["conferences"] == 2
    assert pool["conferences_linked_on"] == datetime.date(2020, 1, 6)
    assert pool["connected_on"] == datetime.date(2020, 1, 12)


def test_communities_stand_in_and_the_unaffiliated_form_a_group():
    games = Season(World("", 3, links=12, named=False), 0).games()
    found = graphrank.links(games, "colley")
    assert found.pools["inferred"].item()
    assert sorted(found.conferences["conference"]) == [f"Community {n}" for n in (1, 2, 3)]
    partly = games_of("a>b b>c", competitors={"conference": ["X", "X", None]})
    assert graphrank.links(partly, "colley").pairs["weaker"].item() == "No conference"


def test_visitors_do_not_blur_communities():
    regulars = " ".join([round_robin("abcd"), round_robin("ijkl")] * 2)
    found = graphrank.links(games_of(f"{regulars} a>i b>x j>y k>z"), "colley")
    groups = found.members.group_by("conference").agg(pl.col("name").str.join())
    assert dict(groups.rows()) == {"Community 2": "abcd", "Community 1": "ijkl", "Visitors": "xyz"}


@with_few_replays
@settings(max_examples=10)
@given(results, st.lists(st.sampled_from(["X", "Y", "Z", None]), min_size=12, max_size=12))
def test_any_season_in_any_order(text, conferences):
    size = games_of(text).competitors.height
    games = games_of(text, competitors={"conference": conferences[:size]})
    found = graphrank.links(games, "colley")
    assert_frame_equal(graphrank.links(shuffled(games), "colley").pairs, found.pairs)
    assert found.pairs["games"].sum() == found.pools["link_games"].item()
    assert (found.pairs.filter("comparable")["resistance"] > 0).all()
    assert "nan" not in str(found).replace("dominan", "")


def test_command(run):
    words = "links", "examples/league.csv", "--season", 2025
    pairs = json.loads(run(*words, "--format", "json").stdout)
    assert len(pairs) == 10
    assert all(("Islands" in (p["stronger"], p["weaker"])) != p["comparable"] for p in pairs)
    assert "never meet" in run(*words).stdout
    assert len(json.loads(run(*words, "--suggest", 3, "--format", "json").stdout)) == 3
    assert "--show" in run(*words, "--suggest", 3, "--show", "pools", code=2).stderr


def test_those_whom_strength_has_forgotten_score_as_they_do_in_the_ranking():
    days = [0] * 6 + [15_000] * 7
    games = two_leagues("i>j", day=days)
    found = graphrank.links(games).members.select("name", "score").sort("name")
    assert_frame_equal(found, graphrank.rank(games).select("name", "score").sort("name"))

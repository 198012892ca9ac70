import datetime
import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphrank
from graphrank.analysis.tournaments.committee import Edge, by_victories, verdicts
from graphrank.analysis.tournaments.resumes import resumes
from graphrank.analysis.tournaments.starts import postseason_start
from graphrank.core.errors import InputError
from tests.analysis.forecast.made_up import league, with_poll
from tests.helpers import games_of


def teams(*rows):
    return pl.DataFrame(rows, list(Edge._fields), orient="row")


@pytest.fixture(scope="module")
def season():
    return league(teams=90, days=24, spread=15)


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ((86, 50, 3, 10, 0, 100), 1),
        ((85, 50, 3, 10, 0, 100), -2),
        ((54, 50, 0, 10, 4, 100), -7),
        ((55, 50, 0, 10, 4, 100), 11),
    ],
)
def test_the_rule_that_decides(other, verdict):
    assert verdicts(teams((40, 40, 0, 10, 0, 100), other))[0, 1] == verdict


def test_a_cycle_is_broken_by_the_power_rank():
    cycle = teams(*[(rpi, power, 0, 0, 0, 0) for rpi, power in [(40, 55), (50, 50), (60, 45)]])
    assert verdicts(cycle).tolist() == [[0, -11, 9], [11, 0, -11], [-9, 11, 0]]
    assert by_victories(cycle)["rpi"].to_list() == [60, 50, 40]


@given(st.lists(st.tuples(*[st.integers(0, 120)] * 6), min_size=2, max_size=6))
def test_the_tree_is_antisymmetric(rows):
    verdict = verdicts(teams(*rows))
    assert (verdict == -verdict.T).all()


def test_a_resume_counts_what_the_paper_counts():
    games = league(teams=240, days=16)
    table = resumes(games)
    rank = dict(graphrank.rank(games, "rpi:site=0.4").select("name", "rank").rows())
    assert dict(table.select("name", "rpi").rows()) == rank
    for team in table[::40].iter_rows(named=True):
        met = [
            (winner == team["name"], rank[loser if winner == team["name"] else winner])
            for winner, loser in games.to_frame().select("winner", "loser").rows()
            if team["name"] in (winner, loser)
        ]
        good, bad = (
            sum(won == wanted and inside(other) for won, other in met)
            for wanted, inside in [(True, lambda r: r <= 50), (False, lambda r: r > 200)]
        )
        assert team["quality"] == good - bad
        assert team["top_100_games"] == sum(other <= 100 for _, other in met)
        assert team["last_12"] == sum(1 if won else -1 for won, _ in met[-12:])


def test_a_conference_tournament_outranks_the_best_record():
    league_games, tournament = "a>b a>c a>d b>c b>d c>d", " a>d c>b c>a"
    for results, days, champion in [
        (league_games + tournament, [0, 1, 2, 2, 1, 0, 20, 20, 21], "c"),
        (league_games, [0, 1, 2, 2, 1, 0], "a"),
    ]:
        games = games_of(results, day=days, margin=[5] * len(days), competitors={"conference": "x"})
        assert resumes(games, "colley").filter("champion")["name"].to_list() == [champion]


@pytest.mark.parametrize(("year", "sunday"), [(2012, 11), (2013, 17), (2016, 13), (2021, 14)])
def test_selection_sunday(year, sunday):
    games = games_of(
        "a>b", date=[datetime.date(year - 1, 11, 10)], winner_score=[71], loser_score=[64]
    )
    assert postseason_start(games) == datetime.date(year, 3, sunday + 1)


def as_hockey(games):
    weekly = pl.date(2015, 11, 16) + (pl.col("date") - pl.date(2020, 1, 1)) * 7
    goals = pl.col("winner_score", "loser_score") - 49
    return replace(games, table=games.table.with_columns(goals, date=weekly))


def test_other_sports_have_neither_basketballs_dates_nor_its_weights():
    games = as_hockey(league(teams=20, days=20))
    teams = graphrank.select(games, places=4).teams
    assert teams["wins"].sum() == len(games)
    plain = graphrank.rank(games, "rpi:site=0")
    assert dict(teams["name", "rpi"].rows()) == dict(plain["name", "rank"].rows())
    with pytest.raises(InputError, match="how many at-large bids"):
        graphrank.select(games)


def test_no_field_is_chosen_across_groups_that_never_meet():
    one = league(teams=10).to_frame().select("date", "^(winner|loser)(_score)?$")
    rows = pl.concat([one, one.with_columns(pl.col("winner", "loser") + " III")])
    with pytest.raises(InputError, match=r"No chain of games joins t0\d III with t0\d,"):
        graphrank.select(rows, places=1)
    field = graphrank.select(rows, places=4, candidates=one["winner"].unique().to_list()).field
    assert field.height == 4


def test_games_after_selection_sunday_change_nothing():
    games = league(teams=20, days=20)
    weekly = pl.date(2015, 11, 16) + (pl.col("date") - pl.date(2020, 1, 1)) * 7
    games = replace(games, table=games.table.with_columns(date=weekly))
    regular = replace(games, table=games.table.filter(pl.col("date") <= pl.date(2016, 3, 13)))
    assert len(regular) < len(games)
    assert graphrank.select(games, places=4).teams.equals(graphrank.select(regular, places=4).teams)


@pytest.mark.parametrize("selector", ["tree", "fitted"])
def test_a_field_of_68(season, selector):
    automatic = [f"t{team}" for team in range(58, 90)]
    chosen = graphrank.select(season, selector, automatic=automatic, ineligible=["T00"])
    field = chosen.field
    assert sorted(field.filter(bid="automatic")["name"]) == automatic
    assert field.height == 68
    assert "t00" not in field["name"]
    assert {"t01", "t02", "t03"} < set(field["name"])
    assert chosen.last_four_in["order"].to_list() == [33, 34, 35, 36]
    assert chosen.first_four_out["order"].to_list() == [37, 38, 39, 40]
    slots = field.group_by("seed").agg((1 - pl.col("play_in") / 2).sum())
    assert slots.sort("seed").rows() == [(seed, 4) for seed in range(1, 17)]
    assert set(field.filter("play_in", bid="at-large")["name"]) == set(chosen.last_four_in["name"])


@pytest.mark.parametrize(
    ("name", "places", "automatic", "at_large", "playing_in"),
    [
        ("2027", None, 32, 44, 12),
        ("2026-27", None, 31, 45, 12),
        ("2026", None, 32, 36, 4),
        ("2020", 48, 32, 48, 16),
    ],
)
def test_the_season_sets_the_field_and_no_seed_is_above_16(
    season, name, places, automatic, at_large, playing_in
):
    games = replace(season, competitors=season.competitors.with_columns(season=pl.lit(name)))
    bids = [f"t{team}" for team in range(90 - automatic, 90)]
    field = graphrank.select(games, automatic=bids, places=places).field
    by_bid = field.group_by("bid").agg(pl.len(), pl.sum("play_in")).sort("bid")
    assert by_bid.rows() == [
        ("at-large", at_large, playing_in),
        ("automatic", automatic, playing_in),
    ]
    slots = field.group_by("seed").agg((1 - pl.col("play_in") / 2).sum())
    assert slots.sort("seed").rows() == [(seed, 4) for seed in range(1, 17)]


@pytest.mark.parametrize(
    ("conference", "bids"),
    [("FBS Independents", 0), ("Ind", 0), ("Independent", 0), ("Indiana Valley", 1)],
)
def test_independents_have_no_champion(conference, bids):
    games = games_of("a>b b>c a>c", margin=[5] * 3, competitors={"conference": conference})
    assert resumes(games, "colley")["champion"].sum() == bids


def test_only_candidates_are_compared(season):
    chosen = graphrank.select(season, "tree", candidates=["t80", "t05", "t40"], places=2)
    assert chosen.field.select("name", "score").rows() == [("t05", 2), ("t40", 1)]
    assert chosen.versus("t80", "t05").select("name", "rule").rows() == [("t05", 1), ("t80", None)]
    with pytest.raises(InputError, match="`places`"):
        graphrank.select(season, candidates=["t80"])


def test_loaded_pomeroy_ranks_are_used(season):
    chosen = graphrank.select(with_poll(season, ["t50", "t51"], 1, "POM"))
    assert chosen.teams.sort("power").select("name", "power").head(2).rows() == [
        ("t50", 1),
        ("t51", 2),
    ]


def test_the_fit_learns_a_committees_taste_from_other_seasons():
    games = league(teams=60, days=16, seasons=(2019, 2020, 2021))
    ranking = graphrank.rank(games, "efficiency")
    seeds = ranking.filter(pl.col("rank") <= 24).select(
        "season", "name", seed=(pl.col("rank") + 3) // 4
    )
    fitted = graphrank.fit_selector(games, seeds, without=[2021])
    assert fitted.seasons == ("2019", "2020")
    assert np.argmin(fitted.seeding) == 1  # the power rank's weight
    wrong = seeds.with_columns(
        seed=pl.when(season="2021").then(7 - pl.col("seed")).otherwise("seed")
    )
    chosen = graphrank.select(games, fit_on=wrong, automatic=[], places=24)
    assert chosen.teams.equals(graphrank.select(games, fitted, automatic=[], places=24).teams)
    assert len(set(chosen.field["name"]) & set(seeds.filter(season="2021")["name"])) >= 20


def test_the_command(run, tmp_path):
    bids = tmp_path / "bids.txt"
    bids.write_text("Saltby\nAnchor Bay\n")
    words = ["select", "examples/league.csv", "--places", 7, "--automatic", bids]
    assert "First four out" in run(*words).stdout
    records = json.loads(run(*words, "--ineligible", "Ironpeak", "--format", "json").stdout)
    bid = {record["name"]: record["bid"] for record in records}
    assert (bid["Saltby"], bid["Ironpeak"], list(bid.values()).count("at-large")) == (
        "automatic",
        "ineligible",
        7,
    )
    assert "reason" in run("select", "examples/league.csv", "--versus", "Saltby", "Ironpeak").stdout

"""An answer depends on the games and the question: not on names, order, size or who asks."""

import datetime
import functools

import numpy as np
import polars as pl
import pytest

import graphrank
from graphrank.core.graph import Graph
from graphrank.ratings.strength import errors, fit, model, system
from tests.web.conftest import running

START = datetime.date(2023, 1, 1)
SIZES = [50, 2_000]


@functools.cache
def results(teams):
    """Two seasons in conferences of ten, with a fifth of the games between them."""
    random, count = np.random.default_rng(teams), 6 * teams
    ability = random.normal(0, 6, teams) + random.normal(0, 5, teams // 10).repeat(10)
    home = random.integers(teams, size=count)
    reach = random.choice([10, teams], count, p=[0.8, 0.2])
    away = home - home % reach + (home + random.integers(1, reach)) % reach
    lead = np.round(ability[home] - ability[away] + 3 + random.normal(0, 10, count))
    season, week = np.divmod(np.sort(random.integers(12, size=count)), 6)
    return pl.DataFrame(
        {
            "season": 2023 + season,
            "date": np.datetime64(START) + 365 * season + 7 * week,
            "home": [f"T{team}" for team in home],
            "away": [f"T{team}" for team in away],
            "home_score": 60 + lead.astype(int),
            "away_score": 60,
        }
    ).unique(["date", "home", "away"], maintain_order=True)


@pytest.mark.parametrize("teams", SIZES)
def test_renaming_and_shuffling_move_no_score_and_no_sd(teams):
    table = results(teams)
    names = {
        f"T{old}": f"N{new}" for old, new in enumerate(np.random.default_rng(0).permutation(teams))
    }
    mixed = table.sample(fraction=1, shuffle=True, seed=0)
    mixed = mixed.with_columns(pl.col("home", "away").replace(names))
    plain = graphrank.rank(table, season=2024).with_columns(pl.col("name").replace(names))
    both = plain.join(graphrank.rank(mixed, season=2024), "name")
    assert both.height == plain.height
    assert ((both["score"] - both["score_right"]).abs() / both["sd"]).max() < 1e-4
    assert (both["sd"] / both["sd_right"] - 1).abs().max() < 0.01


@pytest.mark.parametrize("teams", SIZES)
@pytest.mark.parametrize("week", [0, 4])
def test_a_chance_is_the_same_alone_in_a_list_and_in_a_backtest(teams, week):
    table, day = results(teams), START + datetime.timedelta(365 + 7 * week)
    past, due = table.filter(pl.col("date") < day), table.filter(date=day)
    fixtures = due.select("date", "home", "away")
    known = pl.col("home", "away").is_in([*past["home"], *past["away"]])
    fixtures = fixtures.filter(pl.all_horizontal(known))
    listed = graphrank.predict(past, fixtures=fixtures)
    alone = graphrank.predict(past, fixtures=fixtures.tail(1))
    assert alone["win"][0] == pytest.approx(listed["win"][-1], abs=0.002)
    walked = graphrank.backtest_games(table, "strength", season=2024, until=day).filter(date=day)
    both = listed.join(walked, ["first", "second"])
    assert both.height == fixtures.height
    assert (both["win"] - both["win_right"]).abs().max() < 0.005


def test_the_service_gives_the_chances_of_predict(tmp_path):
    both = pl.concat(results(teams).with_columns(competition=pl.lit(teams)) for teams in SIZES)
    both.write_csv(path := tmp_path / "games.csv")
    with running(path) as client:
        for teams in SIZES:
            asked = {"first": "T1", "second": "T42", "competition": str(teams), "total": 120.5}
            (served,) = client.get("/api/predict", params=asked).json()
            direct = graphrank.predict(path, **asked).row(0, named=True)
            for figure in "win", "margin", "over":
                assert served[figure] == pytest.approx(direct[figure], abs=1e-6)


@pytest.mark.parametrize("teams", SIZES)
def test_the_history_is_the_ranking_of_each_day(teams, monkeypatch):
    monkeypatch.setattr(fit, "FEW_GAMES", 0)
    table, day = results(teams), START + datetime.timedelta(365 + 21)
    then = graphrank.rank(table, season=2024, before=day + datetime.timedelta(1))
    both = graphrank.history(table, season=2024, every="day").filter(date=day).join(then, "name")
    assert both.height == then.height
    assert ((both["score"] - both["score_right"]).abs() / both["sd"]).max() < 0.03


@pytest.mark.parametrize("teams", SIZES)
def test_further_rounds_would_change_no_score_of_named_groups(teams, monkeypatch):
    table = results(teams).with_columns(
        (pl.col(side).str.slice(1).cast(int) // size).alias(f"{side}_{kind}")
        for side in ("home", "away")
        for kind, size in {"conference": 10, "school": teams // 2}.items()
    )
    found = graphrank.rank(table, season=2024)
    monkeypatch.setattr(fit, "SETTLED", 1e-4)
    both = found.join(graphrank.rank(table, season=2024), "name")
    assert both["conference"].n_unique() == teams // 10
    assert ((both["score"] - both["score_right"]).abs() / both["sd"]).max() < 0.03


def in_conferences(count, games, reach):
    """Conferences of twelve. One game in seven is against one of the next `reach` conferences."""
    random, teams = np.random.default_rng(0), 12 * count
    ability = random.normal(0, 6, teams) + random.normal(0, 5, count).repeat(12)
    home = random.integers(teams, size=games)
    away = home - home % 12 + (home + random.integers(1, 12, games)) % 12
    away += 12 * random.integers(1, reach + 1, games) * (random.random(games) < 1 / 7)
    away %= teams
    lead = np.round(ability[home] - ability[away] + random.normal(0, 11, games))
    sides = {"home": home, "away": away}
    return pl.DataFrame(
        {side: [f"T{team}" for team in own] for side, own in sides.items()}
        | {f"{side}_conference": own // 12 for side, own in sides.items()}
        | {"home_score": 100 + lead, "away_score": 100}
    )


@pytest.mark.parametrize(("count", "games"), [(1_500, 150_000), (400, 3_000), (400, 6_000)])
def test_the_fit_settles_among_many_conferences_and_on_few_games_each(count, games):
    graph = Graph.of(graphrank.read(in_conferences(count, games, count - 1)))
    assert model.posterior(graph).fit.converged


def test_a_long_thin_schedule_takes_few_steps_and_ignores_names(monkeypatch):
    steps, forces = [], system.System.forces
    monkeypatch.setattr(system.System, "forces", lambda *given: steps.append(1) or forces(*given))
    table = in_conferences(600, 90_000, 1)
    plain = graphrank.rank(table).with_columns(pl.col("name").str.reverse())
    assert len(steps) < 400
    renamed = graphrank.rank(table.with_columns(pl.col("home", "away").str.reverse()))
    both = plain.join(renamed, "name")
    assert both.height == 7_200
    assert ((both["score"] - both["score_right"]).abs() / both["sd"]).max() < 0.01


def test_either_side_of_the_size_for_exact_errors_gives_the_same_scores(monkeypatch):
    exact = graphrank.rank(results(50), season=2024)
    monkeypatch.setattr(errors, "MOST_EXACT", 0)
    sampled = graphrank.rank(results(50), season=2024)
    assert sampled.drop("sd").equals(exact.drop("sd"))
    assert sampled["sd"].to_list() == pytest.approx(exact["sd"].to_list(), rel=0.15)


def test_one_mistyped_score_leaves_the_unit_alone():
    table = pl.read_csv("examples/football.csv")
    score = next(name for name in table.columns if table[name].dtype.is_integer())
    slipped = table.with_columns(
        pl.when(pl.int_range(pl.len()) == 40).then(200).otherwise(score).alias(score)
    )
    right, wrong = (graphrank.rank(each)["sd"].mean() for each in (table, slipped))
    assert wrong == pytest.approx(right, rel=0.1)


def test_an_expected_margin_in_sets_is_one_that_can_happen():
    pairs = [(a, b) for a in "abcde" for b in "abcde" if a < b] * 4
    table = pl.DataFrame(pairs, ["winner", "loser"], orient="row")
    found = graphrank.predict(table.with_columns(winner_score=3, loser_score=0), "a", "e")
    assert found["margin"][0] == pytest.approx(3 * (found["win"][0] - found["loss"][0]), abs=0.05)


def test_one_rout_of_the_bottom_club_does_not_make_a_newcomer_first():
    table = graphrank.read("examples/football.csv").to_frame()
    table = table.select("date", "winner", "loser", "site", "^(winner|loser)_score$")
    bottom = graphrank.rank(table)["name"][-1]
    rout = table.tail(1).with_columns(
        winner=pl.lit("New"), loser=pl.lit(bottom), winner_score=5.0, loser_score=0.0
    )
    assert graphrank.rank(table.vstack(rout))["name"][0] != "New"

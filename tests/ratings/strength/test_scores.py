"""Forecasts of the score, against leagues whose scores follow a known law."""

import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, poisson

import graphrank
from graphrank.analysis.seasons.midseason import seasons_of
from graphrank.analysis.tournaments.odds import odds_among
from graphrank.core.errors import InputError, UsageError
from graphrank.ratings.spec import parse_method

DAY = np.datetime64("2024-01-01")
TEAMS = np.array([f"T{team}" for team in range(10)])
ATTACK, DEFENCE = np.linspace(0.35, -0.35, 10), np.tile([0.25, -0.25], 5)  # logarithms of factors


def goals_expected(first, second):
    return 1.4 * np.exp(ATTACK[first] + DEFENCE[second]), 1.4 * np.exp(
        ATTACK[second] + DEFENCE[first]
    )


def table_of(scores, seed=0, rounds=200):
    random = np.random.default_rng(seed)
    first, second = np.concatenate([random.permutation(10) for _ in range(rounds)]).reshape(-1, 2).T
    one, other = scores(first, second, random)
    sides = {"team1": TEAMS[first], "team2": TEAMS[second], "score1": one, "score2": other}
    return pl.DataFrame({"date": DAY + np.arange(len(first)) // 25, **sides})


def goals(first, second, random):
    return random.poisson(goals_expected(first, second))


def points(first, second, random):
    """Both sides share the pace of a game, so totals vary more than margins."""
    pace = random.normal(70 + 20 * (DEFENCE[first] + DEFENCE[second]), 7)
    lead = random.normal(15 * (ATTACK[first] - ATTACK[second]), 10).round()
    lead[lead == 0] = 1
    return (pace + lead / 2).round(), (pace + lead / 2).round() - lead


def sets(first, second, random):
    won = random.random((5, len(first))) < 0.5 + (ATTACK[first] - ATTACK[second]) / 3
    tally = np.array([won.cumsum(axis=0), (~won).cumsum(axis=0)])
    return tally[:, (tally.max(axis=0) == 3).argmax(axis=0), np.arange(len(first))]


@pytest.fixture(scope="module")
def football():
    return graphrank.read(table_of(goals))


def test_goals_are_forecast_as_they_were_drawn(football):
    for first, second in (0, 8), (1, 9), (4, 3):
        one, other = goals_expected(first, second)
        found = graphrank.predict(football, *TEAMS[[first, second]], total=2.5).row(0, named=True)
        assert (found["first_score"], found["second_score"]) == pytest.approx((one, other), abs=0.3)
        assert found["over"] == pytest.approx(poisson.sf(2, one + other), abs=0.07)
        assert found["both_score"] == pytest.approx(np.expm1(-one) * np.expm1(-other), abs=0.07)


def test_points_are_forecast_as_they_were_drawn():
    found = graphrank.predict(table_of(points), "T0", "T2", total=170.5, handicap=-12.5)
    assert found["over"][0] == pytest.approx(norm.sf(170.5, 160, 14), abs=0.05)
    assert found["covers"][0] == pytest.approx(norm.sf(12.5, 15 * 0.7 * 2 / 9, 10), abs=0.05)


def test_a_match_of_sets_ends_only_as_one_can():
    lines = graphrank.predict(table_of(sets), "T4", "T5", scores=True).filter(
        pl.col("chance") > 1e-4
    )
    found = lines.group_by(lost=pl.min_horizontal("^.*_score$")).agg(pl.sum("chance")).sort("lost")
    assert lines.select(pl.max_horizontal("^.*_score$")).to_series().to_list() == [3] * 6
    assert found["chance"].to_list() == pytest.approx([0.25, 0.375, 0.375], abs=0.07)


@settings(max_examples=12)
@given(st.sampled_from([goals, points, sets]), st.integers(0, 99), st.integers(1, 40))
def test_scorelines_add_up_to_the_forecast(scores, seed, rounds):
    games = graphrank.read(table_of(scores, seed, rounds))
    one = graphrank.predict(games, "T0", "T7", total=3, handicap=-1).row(0, named=True)
    lines = graphrank.predict(games, "T0", "T7", scores=True)
    first, second, chance = lines.select("first_score", "second_score", "chance").to_numpy().T
    assert (np.diff(chance) <= 0).all()
    events = {"win": first > second, "draw": first == second, "loss": first < second}
    events |= {
        "over": first + second > 3,
        "covers": first - 1 > second,
        "under": first + second < 3,
    }
    for name, happens in events.items():
        assert chance @ happens == pytest.approx(one[name], abs=1e-4)
    assert one["first_score"] - one["second_score"] == pytest.approx(one["margin"])
    assert chance @ first == pytest.approx(one["first_score"], abs=0.05, rel=0.01)


@pytest.mark.parametrize("line", [-1.5, -1, -0.75, 0.25])
def test_a_bet_at_fair_odds_gains_nothing(football, line):
    odds = graphrank.predict(football, "T0", "T7", handicap=line)["covers_odds"][0]
    lines = graphrank.predict(football, "T0", "T7", scores=True)
    margin = (lines["first_score"] - lines["second_score"]).to_numpy()
    halves = [line - 0.25, line + 0.25] if line % 0.5 else [line]
    gains = [(odds - 1) * (margin + half > 0) - (margin + half < 0) for half in halves]
    assert lines["chance"].to_numpy() @ np.mean(gains, axis=0) == pytest.approx(0, abs=1e-4)


def test_attack_and_defence_are_told_apart(football):
    ranking = graphrank.rank(football, scores=True).sort("name")
    assert np.corrcoef(ranking["attack"], ATTACK)[0, 1] > 0.9
    assert np.corrcoef(ranking["defence"], DEFENCE)[0, 1] > 0.9
    assert (ranking["attack"] - ranking["defence"]).to_list() == pytest.approx(ranking["score"])


def test_the_log_loss_of_exact_scores_nears_that_of_the_true_law(football):
    late = table_of(goals).filter(pl.col("date") >= DAY + 20)
    means = goals_expected(*(late[side].str.tail(1).cast(int) for side in ("team1", "team2")))
    best = -poisson.logpmf([late["score1"], late["score2"]], means).sum(axis=0).mean()
    found = graphrank.backtest(football, ["strength", "elo"], start="2024-01-21")["score_log_loss"]
    assert found[0] == pytest.approx(best, abs=0.04)
    assert found[1] is None


def test_one_mistyped_score_changes_little():
    table = table_of(goals, rounds=30)
    slip = table.with_columns(score1=table["score1"].clone().scatter(3, 200))
    right, wrong = (graphrank.predict(each, "T0", "T7", total=2.5) for each in (table, slip))
    assert wrong["over"][0] == pytest.approx(right["over"][0], abs=0.04)


@pytest.mark.parametrize("spread", [1, 3])
def test_scores_of_very_different_sizes_still_give_a_total(spread):
    table = table_of(lambda first, _, random: random.lognormal(5, spread, (2, len(first))).round())
    assert 0.05 < graphrank.predict(table, "T0", "T7", total=500)["over"][0] < 0.95


def test_simulated_games_have_the_scores_of_their_own_sides(football):
    (odds,) = odds_among(football, parse_method("strength"), [np.arange(10)], hosts=False)
    first, second, site = np.array([[0, 1], [2, 9], [0, 0]])
    dealer = odds.dealer(first, second, site)
    totals = dealer.quantiles.sum(axis=0).mean(axis=2)[dealer.kind[:, 0]]
    draw, win = odds.draw[0, first, second], odds.win[0, first, second]
    found = (totals * np.array([draw, win, 1 - win - draw]).T).sum(axis=1)
    told = [graphrank.predict(football, *TEAMS[pair]) for pair in ([0, 2], [1, 9])]
    assert found == pytest.approx(
        [(e["first_score"] + e["second_score"])[0] for e in told], abs=0.03
    )
    assert found[0] > found[1] + 1


def test_a_simulated_season_has_the_goals_that_are_forecast(football):
    (season,) = seasons_of(football, {"round_robin": 0}, datetime.date(2024, 2, 8), None)
    dealer, lead, sd = season._scorelines
    performance = np.random.default_rng(0).normal(lead, sd, (len(lead), 4000))
    outcome = (np.sign(performance) * (np.abs(performance) > season.belief.draw_width)).astype(int)
    scores = dealer.deal(outcome, performance, lead, sd, season.belief.draw_width)
    assert (np.sign(scores[0] - scores[1]) == outcome).all()
    wanted = np.array(goals_expected(*season.sides))
    assert np.abs(scores.mean(axis=2) - wanted).mean() < 0.15


def test_questions_that_the_scores_cannot_answer_are_refused(football):
    bare = pl.DataFrame({"winner": ["A", "B"], "loser": ["B", "C"]})
    assert "first_score" not in graphrank.predict(bare, "A", "C").columns
    for asked in {"total": 2.5}, {"handicap": 0}, {"scores": True}:
        with pytest.raises(InputError, match="needs the scores"):
            graphrank.predict(bare, "A", "C", **asked)
    with pytest.raises(InputError, match="needs the scores"):
        graphrank.rank(bare, scores=True)
    with pytest.raises(InputError, match="ignores margins"):
        graphrank.predict(football, "T0", "T1", "strength:margins=false", total=2.5)
    judged = bare.with_columns(winner_score=195.25, loser_score=193.875)
    with pytest.raises(InputError, match="too many values"):
        graphrank.predict(judged, "A", "C", scores=True)
    assert graphrank.predict(judged, "A", "C")["first_score"][0] == pytest.approx(195, abs=2)
    with pytest.raises(UsageError, match="Give either"):
        graphrank.predict(football, "T0", "T1", scores=True, total=2.5)


def test_the_command_prints_the_likeliest_scorelines(run):
    first, second = graphrank.rank("examples/football.csv")["name"].head(2)
    asked = ("predict", first, second, "examples/football.csv", "--scores")
    assert len(run(*asked, "--top", 3).stdout.splitlines()) == 5
    assert len(run(*asked, "--format", "csv").stdout.splitlines()) > 40

import itertools
import json
import pickle

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from polars.testing import assert_frame_equal
from scipy.special import ndtr

import graphrank
from benchmarks.trust import WORLDS, Season, World, coverage, rank_errors
from graphrank.analysis.studies import recovery
from graphrank.analysis.uncertainty import beliefs, suggestions
from graphrank.analysis.uncertainty.beliefs import posterior_of
from graphrank.core.errors import InputError
from tests.analysis.structure.seasons import results, round_robin, shuffled
from tests.helpers import games_of


def width(ranking):
    return (ranking["rank_high"] - ranking["rank_low"]).mean()


@pytest.mark.parametrize(
    ("world", "method"), [(WORLDS[0], "rpi"), (WORLDS[2], "strength"), (WORLDS[3], "strength")]
)
def test_intervals_cover_about_nine_in_ten(world, method):
    assert 0.85 <= coverage(world, method, 8) <= 0.95


def test_every_command_gives_the_same_answer_to_the_same_question():
    games = games_of("a>b b>a a>b a>b b>a a>b", competitors={"conference": ["X", "Y"]})
    (pair,) = graphrank.links(games).pairs.to_dicts()
    assert pair["chance"] == pytest.approx(ndtr(pair["gap"] / pair["gap_se"]))
    assert graphrank.links(games, "colley").pairs["chance"].item() == pair["chance"]
    assert graphrank.rank(games)["sd"].sum() == pytest.approx(pair["gap_se"])
    for doubted in True, False:
        level = pair["chance"] + (0.03 if doubted else -0.03)
        assert graphrank.rank_intervals(games, level=level)["rank_high"][0] == 1 + doubted

    noise = posterior_of(games, None).noise
    forecast = graphrank.predict(games, "a", "b")
    win = forecast["win"][0] + forecast["draw"][0] / 2
    assert win == pytest.approx(ndtr(pair["gap"] / np.hypot(noise, pair["gap_se"])), abs=0.005)
    title = graphrank.bracket(games, ["a", "b"]).chances["champion"][0]
    assert title == pytest.approx(forecast["win"][0] / (1 - forecast["draw"][0]))


def test_a_long_series_nears_the_chance_to_be_the_better_side():
    games = games_of("a>b b>a a>b a>b", competitors={"conference": ["X", "Y"]})
    one, many = (graphrank.bracket(games, ["a", "b"], best_of=n).chances for n in (1, 35))
    better = graphrank.links(games).pairs["chance"].item()
    assert one["champion"][0] < better - 0.05 < many["champion"][0] < better + 0.005


def test_a_range_is_not_slid_to_hold_a_rank_that_luck_gave():
    games = games_of(" ".join([round_robin("abcdefgh")] * 10 + ["h>a"] * 2), day=range(282))
    ranking = graphrank.rank_intervals(games, "elo:k=400", level=0.5)
    assert not ranking["rank"].is_between(ranking["rank_low"], ranking["rank_high"]).all()


@settings(max_examples=8)
@given(results)
def test_intervals_extend_the_ranking(text):
    ranking = graphrank.rank_intervals(games_of(text), "colley")
    assert_frame_equal(
        ranking.drop("rank_low", "rank_high"), graphrank.rank(games_of(text), "colley")
    )
    assert (ranking["rank_low"] <= ranking["rank_high"]).all()
    assert 1 <= ranking["rank_low"].min() <= ranking["rank_high"].max() <= ranking.height


def test_intervals_narrow_with_evidence_and_with_the_level():
    once, often = (games_of(" ".join([round_robin("abcdef")] * times)) for times in (1, 30))
    usual = width(graphrank.rank_intervals(once, "colley"))
    assert width(graphrank.rank_intervals(often, "colley")) == 0 < usual
    assert width(graphrank.rank_intervals(once, "colley", level=0.5)) < usual
    with pytest.raises(InputError, match="between 0 and 1"):
        graphrank.rank_intervals(once, level=90)


def test_leagues_that_never_meet_stay_uncertain_however_long_they_play():
    apart = " ".join(f"{a}>{b} {a}>{b} {b}>{a}" for a, b in ["ab", "bc", "ac", "xy", "yz", "xz"])
    ranking = graphrank.rank_intervals(games_of(" ".join([apart] * 100)))
    assert (ranking["rank_high"] - ranking["rank_low"]).min() == 3


def test_the_unrated_still_get_a_range():
    ranking = graphrank.rank_intervals(games_of("a>b a>b b>c"), "rpi-product:min_games=2")
    assert ranking["rank"].null_count() == 1
    assert ranking["rank_high"].to_list()[-1] == 3


def sent_away_in_reverse(function, tasks, label):
    """As a cluster might run them: pickled, and in another order."""
    done = [
        pickle.loads(pickle.dumps(function))(pickle.loads(pickle.dumps(t))) for t in tasks[::-1]
    ]
    return done[::-1]


@pytest.mark.parametrize("world", [WORLDS[0], WORLDS[4]])
@pytest.mark.parametrize(
    "analysis",
    [
        lambda games: graphrank.rank_intervals(games, "colley", seed=5),
        lambda games: graphrank.suggest_games(games, 12),
        lambda games: graphrank.study_schedule(games, ["elo", "rpi"], seasons=12, seed=5),
    ],
)
def test_results_depend_on_neither_row_order_nor_placement(world, analysis, monkeypatch):
    games = Season(world, 0).games()
    expected = analysis(games)
    for module in beliefs, recovery:
        monkeypatch.setattr(module, "run_all", sent_away_in_reverse)
    assert_frame_equal(analysis(shuffled(games)), expected)


def test_seeds_differ():
    games = Season(WORLDS[0], 0).games()
    first, second = (graphrank.rank_intervals(games, "colley", seed=seed) for seed in (1, 2))
    assert not first.equals(second)


def test_suggestions_beat_random_links():
    before, random, suggested = rank_errors(World("", links=8), ["colley"], 20, 20)[0].mean(axis=0)
    assert suggested < random < before


def test_suggestions_join_what_never_met_first():
    games = games_of(
        f"{round_robin('abcd')} {round_robin('ijkl')} {round_robin('wxyz')} a>i j>b c>k l>d",
        competitors={"conference": list("EEEEWWWWNNNN")},
    )
    chosen = graphrank.suggest_games(games, 6)
    assert chosen["second_conference"][0] == "N"
    assert (chosen["first_conference"] != chosen["second_conference"]).all()
    assert 0 < chosen["gain"].sum() == pytest.approx(chosen["total_gain"][-1])
    assert chosen["total_gain"][-1] < 1


LADDER = f"{round_robin('abcde')} {round_robin('ecdba')} {round_robin('bdace')} c>n"


def test_a_ladders_newcomer_plays_next_and_rematches_follow():
    pairs = graphrank.suggest_games(games_of(LADDER), 30).select("first", "second").rows()
    assert "n" in pairs[0] and "n" in pairs[1]
    assert len(pairs) == 30 and any("n" not in pair for pair in pairs)


def test_only_those_present_are_offered_games(run, tmp_path):
    games_of(LADDER).to_frame().select("winner", "loser").write_csv(path := tmp_path / "club.csv")

    def players(*words):
        rows = json.loads(run("links", path, "--suggest", 9, *words, "--format", "json").stdout)
        return {row[side] for row in rows for side in ("first", "second")}

    assert players("--among", "a", "--among", "B", "--among", "n") == set("abn")
    assert players("--min-games", 2) == set("abcde")
    assert "takes two" in run("links", path, "--suggest", 1, "--among", "a", code=1).stderr


def test_each_suggestion_is_the_best_by_inverting_the_precision(monkeypatch):
    monkeypatch.setattr(suggestions, "_crowding", lambda ability, _: np.ones(len(ability)))
    margins = np.random.default_rng(0).integers(1, 9, len(LADDER.split())).astype(float)
    games = games_of(LADDER, margin=margins, winner_score=margins, loser_score=0 * margins)
    belief, sides, centring = posterior_of(games, None), np.eye(6), np.eye(6) - 1 / 6
    covariance = centring @ belief.covariance(sides) @ centring + 1 / 6
    precision, start = np.linalg.inv(covariance), np.trace(covariance) - 1
    told = {
        (one, other): np.outer(lead := (sides[i] - sides[j]) / belief.noise, lead)
        for (i, one), (j, other) in itertools.combinations(enumerate("abcden"), 2)
    }
    for *pair, gained in graphrank.suggest_games(games, 5)["first", "second", "total_gain"].rows():
        left = {key: np.trace(np.linalg.inv(precision + more)) - 1 for key, more in told.items()}
        assert left[*pair] == pytest.approx(min(left.values()))
        assert gained == pytest.approx(1 - left[*pair] / start)
        precision += told[*pair]


def test_suggestions_in_a_large_pool(monkeypatch):
    games = Season(World("", 30, links=200), 0).games()
    every = graphrank.suggest_games(games)["total_gain"][-1]
    monkeypatch.setattr(suggestions, "ALL_ARE_CANDIDATES", 200)
    assert graphrank.suggest_games(games)["total_gain"][-1] == pytest.approx(every, rel=0.15)


def test_winning_percentage_shortchanges_strong_conferences():
    games = Season(World("", between=1.2, scores="points"), 0).games()
    found = graphrank.study_schedule(games, ["win-pct", "colley", "massey"], seasons=20)
    assert found["method"].to_list() == ["massey", "colley", "win-pct"]
    assert found["rank_correlation"].is_sorted(descending=True)
    massey, _, win_pct = found["conference_bias"]
    assert win_pct < -10 < -3 < massey < 3


@given(results)
def test_any_schedule_can_be_replayed(text):
    found = graphrank.study_schedule(games_of(text), "colley", seasons=2)
    assert found["rank_error"].is_between(0, 12).all()
    assert not found.select(pl.any_horizontal(pl.col(pl.Float64).is_nan().any())).item()


def test_an_endless_study_is_refused():
    with pytest.raises(InputError, match="Lower `seasons`"):
        graphrank.study_schedule(games_of("a>b"), seasons=10**9)


def test_commands(run):
    season = "examples/league.csv", "--season", 2025, "--format", "json"
    ranking = json.loads(run("rank", *season, "--intervals").stdout)
    assert all(row["rank_low"] <= row["rank_high"] for row in ranking)
    records = json.loads(run("study", "schedule", *season, "--seasons", 3).stdout)
    assert {"strength", "massey", "rpi"} <= {row["method"] for row in records}

import datetime
import itertools
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphrank
from graphrank.core.errors import Undecided

FOOTBALL = Path(__file__).parents[3] / "examples" / "football.csv"
ROWS = pl.read_csv(FOOTBALL, try_parse_dates=True)
PLAYED = ROWS.drop_nulls()
ZONES = {"title": 1, "down": "9-10"}


def simulate(source=ROWS, **keywords):
    return graphrank.simulate(source, competition="club", **{"runs": 2000} | keywords)


def test_every_place_is_filled_once_in_every_run():
    odds = simulate(zones=ZONES)
    places = np.array(odds["places"].to_list())
    assert places.sum(axis=0) == pytest.approx(1)
    assert places.sum(axis=1) == pytest.approx(1)
    assert odds["down"].to_numpy() == pytest.approx(places[:, 8:].sum(axis=1))
    assert odds.equals(simulate(zones=ZONES))
    assert not odds.equals(simulate(zones=ZONES, seed=1))


def test_expected_points_agree_with_the_forecasts_of_single_games():
    games = graphrank.predict(ROWS)
    gained = pl.concat(
        games.select(name=side, points=3 * pl.col(result) + pl.col("draw"))
        for side, result in [("first", "win"), ("second", "loss")]
    )
    for name, now, later in simulate(runs=20_000)["name", "points", "expected_points"].rows():
        assert later - now == pytest.approx(gained.filter(name=name)["points"].sum(), abs=0.08)


def test_doubt_about_a_team_carries_through_its_games():
    odds = simulate(PLAYED.head(10), round_robin=20, points=(1, 1, 0))
    # Over 178 independent games, nine runs in ten would span at most 22 points.
    assert (odds["points_high"] - odds["points_low"]).min() > 30


def test_later_results_are_hidden():
    day = datetime.date(2025, 4, 20)
    later = pl.col("date") >= day
    turned = ROWS.with_columns(
        home_goals=pl.when(later).then(pl.col("away_goals") + 2).otherwise("home_goals"),
        away_goals=pl.when(later).then("home_goals").otherwise("away_goals"),
    )
    blank = ROWS.with_columns(pl.when(~later).then(pl.col("home_goals", "away_goals")))
    assert simulate(before=day).equals(simulate(turned, before=day))
    assert simulate(before=day).equals(simulate(blank))


def test_fixtures_may_be_listed_apart_or_left_to_the_round_robin():
    own = simulate(runs=20_000).sort("name")
    listed = simulate(PLAYED, runs=20_000, fixtures=ROWS[70:].select("date", "home", "away"))
    assert listed.sort("name").equals(own)
    completed = simulate(PLAYED, runs=20_000).sort("name")
    assert completed["expected_points"].to_list() == pytest.approx(own["expected_points"], abs=0.15)


def test_next_weeks_fixtures_do_not_end_a_round_robin():
    short, whole = (simulate(rows, zones=ZONES).sort("name") for rows in (ROWS.head(75), ROWS))
    assert short["clinched", "out"].equals(whole["clinched", "out"])
    assert short["expected_points"].to_list() == pytest.approx(whole["expected_points"], abs=0.3)


@pytest.mark.parametrize("rules", [None, {"games": 90}])
def test_nothing_is_certain_unless_the_whole_schedule_is_known(rules):
    # With the last fixtures of the first half, it may be a single round robin or a double one.
    rows = ROWS.head(45).with_columns(
        pl.when(pl.int_range(45) < 40).then(pl.col("home_goals", "away_goals"))
    )
    with pytest.warns(graphrank.GraphrankWarning, match="nothing is called clinched or out"):
        odds = simulate(rows, zones=ZONES, rules=rules)
    assert odds["clinched"].to_list() == odds["out"].to_list() == [[]] * 10
    assert simulate(rows, rules={"games": 45})["out"][-1].to_list() == ["title"]


@pytest.mark.parametrize("kept", [30, 70])
def test_a_schedule_that_may_be_uneven_is_not_completed_unasked(kept):
    # Neither 30 games without a rematch nor 70 in any order tell a round robin from another plan.
    rows = PLAYED.head(kept).with_columns(pl.col("date").shuffle(0))
    with pytest.raises(Undecided) as asked:
        simulate(rows)
    assert [answer.keywords for answer in asked.value.answers] == [{"round_robin": 2}]
    assert f"adds {90 - kept} games" in str(asked.value)
    rows = pl.concat([rows, ROWS.tail(2)])
    with pytest.raises(Undecided, match="round_robin=0"):
        simulate(rows)
    with pytest.warns(graphrank.GraphrankWarning, match=f"make {kept + 2} games"):
        odds = simulate(rows, round_robin=0)
    assert (odds["points_high"] - odds["points"]).max() == 3


def in_rounds(size, scale=1):
    """A double round robin by the circle method, a round a week, with football's scores."""
    rows, dice = [], np.random.default_rng(size)
    for week in range(2 * size - 2):
        order = [size - 1, *np.roll(range(size - 1), week)]
        for pair in zip(order[: size // 2], order[::-1], strict=False):
            day = datetime.date(2024, 8, 3) + datetime.timedelta(7 * week)
            sides = (f"T{team}" for team in pair[:: 1 if week < size - 1 else -1])
            rows.append((day, *sides, *map(int, dice.poisson(1.4 * scale, 2))))
    return pl.DataFrame(rows, ["date", "home", "away", "home_score", "away_score"], orient="row")


@pytest.mark.parametrize(
    ("rows", "returns"),
    [
        (in_rounds(10), [45, 46, 47]),
        (in_rounds(10), [45, 50, 55, 61, 67, 73]),
        (in_rounds(10, scale=50), range(45, 55)),
        (in_rounds(18), [*range(153, 200, 9), 154, 165]),
    ],
    ids=["some derbies", "scattered", "two rounds of basketball", "one team's many"],
)
def test_a_round_robin_with_some_return_games_is_asked_about(rows, returns):
    with pytest.raises(Undecided, match="some pairs meet more often"):
        simulate(pl.concat([rows[: len(rows) // 2], rows[list(returns)]]))


@pytest.mark.parametrize(
    ("count", "begins", "apart"),
    [(4, 140, 7), (10, 140, 7), (10, 70, 7), (10, 73, 0)],
    ids=["a few weeks", "one for each team", "during the season", "a round in midseason"],
)
def test_derbies_that_are_not_a_second_halfs_rounds_are_asked_about(count, begins, apart):
    rows = in_rounds(20)
    days = [rows["date"][0] + datetime.timedelta(begins + apart * n) for n in range(count)]
    derbies = rows[190:][:count].with_columns(date=pl.Series(days))
    with pytest.raises(Undecided, match="some pairs meet more often"):
        simulate(pl.concat([rows[:190], derbies]))


@pytest.mark.parametrize(
    ("size", "scale", "played"),
    [(20, 1, 20), (20, 1, 104), (20, 1, 190), (20, 1, 213), (10, 1, 55), (10, 50, 71)],
)
def test_an_ordinary_double_round_robin_is_completed_unasked(run, tmp_path, size, scale, played):
    in_rounds(size, scale).head(played).write_csv(path := tmp_path / "league.csv")
    left = size * (size - 1) - played
    assert f"takes {left} more games" in run("simulate", path, "--runs", 10).stderr


def test_a_long_list_of_fixtures_gains_none():
    with pytest.warns(graphrank.GraphrankWarning, match="make 86 games"):
        simulate(ROWS.head(86))


def test_a_finished_season_is_its_table():
    half = PLAYED.head(45)
    odds, table = simulate(half, round_robin=1), graphrank.table(half)
    assert odds.select("name", "expected_points").rows() == table.select("name", "points").rows()
    assert odds["clinched"].to_list() == [["title"]] + [[]] * 9
    assert odds["out"].to_list() == [[]] + [["title"]] * 9


@settings(max_examples=6)
@given(
    st.lists(st.integers(0, 2), min_size=20, max_size=20),
    st.sampled_from(["3,1,0", "share"]),
    st.sampled_from(["head-to-head", "wins,difference", "strength-of-victory,wins"]),
)
def test_clinched_and_out_hold_whatever_happens(goals, points, tiebreaks):
    rules = {"points": points, "tiebreaks": tiebreaks}
    pairs = list(itertools.permutations("abcd", 2))
    scores = [*zip(goals[::2], goals[1::2], strict=True), (None, None), (None, None)]
    rows = [(*pair, *score) for pair, score in zip(pairs, scores, strict=True)]
    columns = ["home", "away", "home_goals", "away_goals"]
    odds = simulate(pl.DataFrame(rows, columns, orient="row"), zones={"up": "1-2"}, **rules)
    for ending in itertools.product([(9, 0), (0, 0), (0, 9)], repeat=2):
        rest = [(*pair, *score) for pair, score in zip(pairs[10:], ending, strict=True)]
        table = graphrank.table(pl.DataFrame(rows[:10] + rest, columns, orient="row"), **rules)
        for rank, clinched, out in table.join(odds, "name")["rank", "clinched", "out"].rows():
            assert not (clinched and rank > 2)
            assert not (out and rank <= 2)


def test_a_long_shot_is_not_called_out(run):
    lines = run("simulate", FOOTBALL).stdout.splitlines()
    cells = {line[:14].strip(): line.split()[-1] for line in lines}
    assert (cells["Hollin"], cells["Dray United"]) == ("<0.1%", "out")


def test_a_teams_own_game_matters_most_to_it(run):
    words = ["--stakes", "alder town", "--zone", "down=9-10", "--format", "json"]
    own, *others = json.loads(run("simulate", FOOTBALL, *words).stdout)
    assert own["first"] == "Alder Town"
    assert own["if_win"] < own["chance"] < own["if_loss"]
    assert len(others) == 4


def test_the_heat_map_names_every_team(run, tmp_path):
    printed = run("simulate", FOOTBALL, "--places", "--plot", tmp_path / "places.svg").stdout
    assert printed.splitlines()[1].split() == ["name", *map(str, range(1, 11))]
    drawn = (tmp_path / "places.svg").read_text(encoding="utf-8")
    assert all(name in drawn for name in ROWS["home"])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"zones": {"down": "9-11"}}, "outside the table. Give places from 1 to 10"),
        ({"zones": {"down": 0}}, "outside the table"),
        ({"zones": {"down": "last"}}, "as 18-20"),
        ({"zones": {"points": 1}}, "another name"),
        ({"fixtures": pl.DataFrame({"home": ["Holin"], "away": ["Fenwold"]})}, "mean 'Hollin'"),
        ({"runs": 10**9}, "from 1 to"),
        ({"before": "2020-01-01"}, "No rated game"),
    ],
)
def test_bad_input_names_the_remedy(keywords, message):
    with pytest.raises(graphrank.GraphrankError, match=message):
        simulate(**keywords)


def test_a_schedule_that_is_no_round_robin_needs_its_fixtures():
    with pytest.raises(graphrank.GraphrankError, match="no round robin"):
        graphrank.simulate(pl.read_csv(FOOTBALL.with_name("league.csv")).drop("event"))


def test_neo4j_gives_the_same_odds(database):
    graphrank.load(ROWS, competition="club", recompute=False)
    stored = simulate(None)
    assert stored["title"].to_list() == pytest.approx(simulate()["title"].to_list(), abs=0.01)

"""Starters, conditions, lengths and ages, in made-up leagues where their effects are known."""

import numpy as np
import polars as pl
import pytest

import graphrank
from graphrank.core.errors import InputError, UsageError

DAY = np.datetime64("2024-01-01")
TEAMS = [f"T{team:02}" for team in range(12)]
RESERVE_COSTS, ON_CLAY = 12.0, 6.0


def league(seed=0, rounds=80, reserve=RESERVE_COSTS, clay=0.0):
    """A reserve starts one game in four. Even teams gain on clay what odd ones lose."""
    random = np.random.default_rng(seed)
    truth = random.normal(0, 4, len(TEAMS))
    sides = np.concatenate([random.permutation(len(TEAMS)) for _ in range(rounds)]).reshape(-1, 2).T
    is_reserve, is_clay = random.random(sides.shape) < 0.25, random.random(sides.shape[1]) < 0.4
    ability = truth[sides] - reserve * is_reserve + clay * is_clay * (1 - 2 * (sides % 2))
    scores = np.maximum(random.normal(70 + ability, 7), 0).round()
    names = np.array(TEAMS)[sides]
    starters = np.char.add(names, np.where(is_reserve, " Reserve", " Regular"))
    return pl.DataFrame(
        {
            "date": DAY + 3 * (np.arange(sides.shape[1]) // 6),
            **dict(zip(["home", "away"], names, strict=True)),
            **dict(zip(["home_score", "away_score"], scores, strict=True)),
            **dict(zip(["home_starter", "away_starter"], starters, strict=True)),
            "surface": np.where(is_clay, "Clay", "Hard"),
        }
    )


@pytest.fixture(scope="module")
def games():
    return graphrank.read(league(clay=ON_CLAY))


def margin(games, **asked):
    return graphrank.predict(games, "T00", "T01", **asked)["margin"][0]


def test_a_reserve_costs_what_he_truly_does(games):
    cost = margin(games) - margin(games, starter={"T00": "T00 Reserve"})
    assert cost == pytest.approx(RESERVE_COSTS, rel=0.3)


def test_a_side_takes_its_usual_starter_unless_told(games):
    named = margin(games, starter={"T00": "t00  regular", "T01": "T01 Regular"})
    assert margin(games) == pytest.approx(named, abs=0.6)


def test_a_starter_keeps_his_rating_for_another_team(games):
    regular, reserve = (margin(games, starter={"T00": f"T05 {r}"}) for r in ("Regular", "Reserve"))
    assert regular > reserve + 3


def test_regulars_head_the_starters(games):
    ranking = graphrank.rank(games, starters=True)
    assert ranking["name"].head(8).str.ends_with("Regular").all()
    assert (ranking["team"] == ranking["name"].str.head(3)).all()
    assert ranking["starts"].sum() == 2 * len(games)


def test_a_condition_changes_forecasts_and_rankings(games):
    assert margin(games, condition="clay") > margin(games, condition="HARD") + ON_CLAY
    clay, hard = (
        graphrank.rank(games, condition=c).sort("name")["score"] for c in ("clay", "hard")
    )
    assert (np.sign(clay - hard) == [1, -1] * 6).all()
    assert (clay - hard).abs().mean() == pytest.approx(ON_CLAY, rel=0.3)


def test_a_fixture_brings_its_own_circumstances(games):
    fixtures = pl.DataFrame(
        {"away": ["T00"], "home": "T01", "away_qb": "T00 Reserve", "map": "clay"}
    )
    listed = graphrank.predict(games, fixtures=fixtures)
    asked = {"starter": {"T00": "T00 Reserve"}, "condition": "clay", "site": "away"}
    assert listed["loss"][0] == pytest.approx(
        graphrank.predict(games, "T00", "T01", **asked)["win"][0]
    )
    with pytest.raises(InputError, match="Did you mean 'T00 Reserve'"):
        graphrank.predict(games, fixtures=fixtures.with_columns(away_qb=pl.lit("T00 Resrve")))


def test_a_backtest_gives_the_chances_of_predict(games):
    walked = graphrank.backtest_games(games, "strength", start="2024-08-01").tail(6)
    last = league(clay=ON_CLAY).tail(6).drop("home_score", "away_score")
    fresh = graphrank.predict(games, fixtures=last)
    assert walked["win"].to_list() == pytest.approx(fresh["win"].to_list(), abs=0.005)


def test_a_supposed_game_needs_no_starter(games):
    moved = graphrank.what_if(games, ["T00>T01"]).filter(name="T00")
    assert moved["score"][0] != graphrank.rank(games).filter(name="T00")["score"][0]


def test_names_and_the_order_of_rows_change_nothing():
    table = league(rounds=30, clay=ON_CLAY)
    other = table.sample(fraction=1, shuffle=True, seed=1).with_columns(
        pl.col("^.*_starter$", "surface").str.reverse()
    )
    first, second = (graphrank.rank(each).sort("name") for each in (table, other))
    assert ((first["score"] - second["score"]).abs() < 0.01 * first["sd"]).all()


@pytest.mark.parametrize("noise", [["home_starter", "away_starter"], ["surface"], ["best_of"]])
def test_a_column_of_noise_costs_next_to_nothing(noise):
    table = league(rounds=400, reserve=0).with_columns(
        date=DAY + 20 * (np.arange(2400) // 120),
        best_of=np.random.default_rng(1).choice([3, 5], 2400),
    )
    plain = ["date", "home", "away", "home_score", "away_score"]
    without, with_ = (
        graphrank.backtest(table.select(columns), "strength", start="2024-03-01")["log_loss"][0]
        for columns in (plain, plain + noise)
    )
    assert with_ - without <= 0.0005


def test_a_longer_match_favours_the_better_player():
    random = np.random.default_rng(0)
    first, second = np.array([random.permutation(12)[:2] for _ in range(800)]).T
    length, to_win_a_set = random.choice([3, 7], 800), 1 / (1 + np.exp((first - second) / 8))
    won = random.binomial(length, to_win_a_set) > length / 2
    sides = {"winner": np.where(won, first, second), "loser": np.where(won, second, first)}
    table = pl.DataFrame(
        {n: np.array(TEAMS)[each] for n, each in sides.items()} | {"best_of": length}
    )
    short, long = (graphrank.predict(table, "T02", "T08", best_of=n)["win"][0] for n in (3, 7))
    assert (short, long) == pytest.approx((0.757, 0.846), abs=0.05)  # for sets won 68% of the time


def test_the_young_are_expected_to_go_on_improving():
    random = np.random.default_rng(0)
    sides = np.array([random.permutation(40)[:2] for _ in range(4000)]).T
    day = np.sort(random.integers(1400, size=4000))
    ages = np.linspace(16, 34, 40)[sides] + day / 365
    won = np.subtract(*(-(((ages - 26) / 8) ** 2))) + random.normal(size=4000) > 0
    sides, ages = np.where(won, sides, sides[::-1]).astype(str), np.where(won, ages, ages[::-1])
    table = pl.DataFrame({"winner": sides[0], "loser": sides[1], "date": DAY - 1400 + day})
    aged = table.with_columns(winner_age=ages[0], loser_age=ages[1])
    plain, told = (graphrank.predict(each, "0", "39")["win"][0] for each in (table, aged))
    assert abs(told - 0.953) < abs(plain - 0.953)  # at 19.8 against 37.8


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (
            {"starter": {"T00": "T00 Reserv"}},
            "No game has the starter .* Did you mean 'T00 Reserve'",
        ),
        ({"starter": {"T05": "T05 Reserve"}}, "T05 is in none of these games"),
        ({"condition": "mud"}, "There are clay and hard"),
        ({"best_of": 5}, "Add a column best_of"),
        ({"condition": "clay", "method": "elo"}, "Only strength"),
    ],
)
def test_what_the_games_do_not_know_is_refused(games, asked, message):
    with pytest.raises(InputError, match=message):
        graphrank.predict(games, "T00", "T01", **asked)


def test_a_ranking_of_starters_needs_some_and_goes_alone(games):
    with pytest.raises(InputError, match="name no starter"):
        graphrank.rank("examples/league.csv", starters=True)
    with pytest.raises(UsageError, match="Give either"):
        graphrank.rank(games, starters=True, condition="clay")


def test_the_command_line_names_what_it_read(run, tmp_path):
    league(rounds=30).write_csv(path := tmp_path / "games.csv")
    said = run("predict", "T00", "T01", path, "--starter", "T00=T00 Reserve").output
    assert "24 starters, 2 conditions" in said
    assert "first_starter" in said
    assert "with = between" in run("predict", "T00", "T01", path, "--starter", "x", code=2).output


def test_ids_join_spellings_and_part_namesakes(write):
    rows = "home,away,result,home_qb_id,home_qb_name A,B,H,1,Al A,B,H,1,Al A,B,A,1,Alan B,A,H,2,Al"
    table = graphrank.read(write(rows)).table
    names = table.select(pl.coalesce("winner_starter", "loser_starter")).to_series()
    assert names.to_list() == ["Al (1)", "Al (1)", "Al (1)", "Al (2)"]


def test_a_pitcher_of_record_is_no_starter(write):
    rows = "winner,loser,winning_pitcher,losing_pitcher A,B,Al,Bo B,A,Cy,Di"
    assert "winner_starter" not in graphrank.read(write(rows)).table.columns


def test_they_are_stored_and_exported_with_their_games(database, tmp_path):
    table = league(rounds=20, clay=ON_CLAY)
    to_come = pl.int_range(pl.len()) >= table.height - 6
    table = table.with_columns(pl.when(~to_come).then(pl.col("^.*_score$")).name.keep())
    table.write_csv(path := tmp_path / "league.csv")
    graphrank.load(path)
    graphrank.export(to=tmp_path / "copy.csv")
    columns = ["first", "first_starter", "second_starter", "condition"]
    wanted = graphrank.predict(path).sort("first")
    for found in (graphrank.predict(each).sort("first") for each in (None, tmp_path / "copy.csv")):
        assert found.select(columns).equals(wanted.select(columns))
        assert found["win"].to_list() == pytest.approx(wanted["win"].to_list())
    stored, ranked = graphrank.query("starters"), graphrank.rank(path, starters=True)
    assert stored["name"].to_list() == ranked["name"].to_list()
    assert stored["score"].to_list() == pytest.approx(ranked["score"].to_list())
    assert graphrank.query("stale-pools").is_empty()
    database.write("MATCH ()-[g:BEAT]->() WITH g LIMIT 1 SET g.winner_starter = 'Newcomer'")
    assert graphrank.query("stale-pools").height
    assert "Newcomer" in graphrank.rank(starters=True)["name"]

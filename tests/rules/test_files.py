"""A rules file: its mistakes, its seasons, and the commands that read it."""

import json
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphrank
from graphrank.core.errors import InputError
from graphrank.rules.files import PRESETS, read_rules
from graphrank.rules.keys import KEYS

ROOT = Path(__file__).parents[2]
FOOTBALL, RULES = ROOT / "examples" / "football.csv", ROOT / "examples" / "football.toml"


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_a_file_like_any_other(name):
    assert json.loads(read_rules(PRESETS[name]))["points"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tiebreak = ['wins']", r"no key `tiebreak` in .*mine.toml. Did you mean 'tiebreaks'"),
        ("tiebreaks = ['diference']", "`tiebreaks` in .* Did you mean 'difference'.* Give a list"),
        ("points = [1, 3, 0]", "`points` in .* as in 3,1,0"),
        ("restart = 'yes'", "`restart` in .* true or false"),
        ("[zones]\ndown = 'bottom'", "`zones` in .* as 18-20"),
        ("[zones]\ndown = 9\nround_robin = true", "`zones` in "),
        ("bonus = { trys = 4 }", "Did you mean 'tries'"),
        ("playoffs = '1A 2B'", "same places of every division"),
        ("playoffs = '1A 1B *'", "name 2 divisions"),
        ("[seasons.1999]\ngames = 0", r"`games` in \[seasons.1999\] of"),
        ("seasons = 3", r"under \[seasons.2024\]"),
        ("extends = 'nlf'", "no preset. Did you mean .*'nfl'"),
        ("title = Vale League", r"cannot be read as rules: .*line 1"),
        ("[deductions]\nBexcomb = 1", "Did you mean 'Bexcombe'.* deductions"),
        ("events = ['League']", "No game of football counts"),
        ("since = 2030", "hold since 2030, and these games began in 2025"),
        ("[conferences]\nAll = ['Holin']", "do not list Alder Town, .* and 7 more"),
        ("[conferences]\nA = ['Hollin']\nB = ['Hollin']", "Hollin is in .* twice"),
        ("extends = 'rugby-union'", "count tries, and not all games have them"),
    ],
)
def test_a_mistake_names_the_key_and_what_is_allowed(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        graphrank.table(FOOTBALL, rules=path)


ATOMS = st.integers(-2, 9) | st.floats() | st.booleans() | st.text("13-A *,", max_size=5)
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("3-2a"), inner)
)


@given(st.sampled_from([*KEYS, "seasons", "extends"]), VALUES)
def test_any_value_is_taken_or_refused_by_name(key, value):
    try:
        assert key in json.loads(read_rules({key: value}))
    except InputError as error:
        assert key in str(error) or key == "extends"


def test_options_override_the_file_and_the_file_its_preset():
    rules = {"extends": "premier-league", "points": [2, 1, 0], "deductions": {"Bexcombe": 1}}

    def leader(**options):
        return graphrank.table(FOOTBALL, rules=rules, **options).filter(name="Bexcombe")["points"][
            0
        ]

    assert leader() == 2 * 11 + 1 - 1
    assert leader(points=(3, 1, 0), deductions={"Hollin": 5}) == 3 * 11 + 1 - 1
    assert leader(deductions={"Bexcombe": 0}) == 2 * 11 + 1


def test_rules_that_changed_carry_their_seasons():
    rows = pl.DataFrame(
        [(f"{y}-{y - 1999}", f"{y}-09-01", "a", "b") for y in (2018, 2019, 2020)],
        ["season", "date", "winner", "loser"],
        orient="row",
    )
    seasons = {"..2018": {"points": [2, 1, 0]}, "2019/20": {"awards": {"a": 10}}}
    seasons["2020"] = {"awards": {"a": 20}}
    rules = {"points": [3, 1, 0], "deductions": {"a": 1}, "seasons": seasons}
    assert graphrank.table(rows, rules=rules).filter(name="a")["points"].to_list() == [2, 13, 22]


def test_ten_lines_set_the_table_the_odds_and_the_page(tmp_path):
    text = RULES.read_text(encoding="utf-8")
    assert len(text.splitlines()) == 10
    assert text in (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
    table = graphrank.table(FOOTBALL, rules=RULES)
    assert table["zone"].to_list() == ["title", *[None] * 7, "down", "down"]
    odds = graphrank.simulate(FOOTBALL, rules=RULES, runs=100)
    assert dict(odds["name", "points"].rows()) == dict(table["name", "points"].rows())
    assert odds["down"].sum() == pytest.approx(2)
    page = graphrank.report(FOOTBALL, tmp_path / "page.html", rules=RULES).read_text("utf-8")
    assert "<title>Vale League rankings" in page
    assert "2 deducted" in page
    assert ">Down</button>" in page


def test_load_stores_the_rules_with_the_competition(database):
    def points():
        return graphrank.table(competition="football").filter(name="Bexcombe")["points"][0]

    graphrank.load(FOOTBALL, rules=RULES, recompute=False)
    graphrank.load(FOOTBALL, recompute=False)
    assert graphrank.table().equals(graphrank.table(FOOTBALL, rules=RULES))
    assert "down" in graphrank.simulate(runs=10)
    assert graphrank.table(rules="premier-league")["points"][0] == 34

    graphrank.load(FOOTBALL, competition="other", recompute=False)
    for mistake in (
        {"rules": {"points": [2, 1, 0]}},
        {"rules": {"points": 2}, "competition": "football"},
    ):
        with pytest.raises(InputError, match=r"Choose the `competition`|cannot be 2"):
            graphrank.load(**mistake)
    graphrank.load(competition="football", rules={"points": [2, 1, 0]}, dry_run=True)
    assert points() == 33
    graphrank.load(competition="football", rules={"points": [2, 1, 0]}, recompute=False)
    assert points() == 23
    assert graphrank.table(competition="other")["points"][0] == 34

    graphrank.drop(competition="football")
    graphrank.load(FOOTBALL, competition="football", recompute=False)
    assert points() == 34


def test_undo_puts_the_earlier_rules_back(database):
    def top():
        return graphrank.table()["points"][0]

    graphrank.load(pl.read_csv(FOOTBALL).head(60), competition="club", recompute=False)
    before = top()
    graphrank.load(FOOTBALL, competition="club", rules={"points": [30, 10, 0]}, add=True)
    assert top() == 340
    graphrank.load(undo=True, recompute=False)
    assert top() == before
    graphrank.load(competition="club", rules={"points": [6, 2, 0]}, recompute=False)
    graphrank.load(competition="club", rules={"points": [9, 3, 0]}, recompute=False)
    graphrank.load(undo=True, recompute=False)
    assert top() == 2 * before

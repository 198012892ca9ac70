"""A cell is parsed whole, and a column as a column. All data here is made up."""

import random

import polars as pl
import pytest

from graphrank import read
from graphrank.core.errors import InputError
from graphrank.reading.scores import read_scores
from graphrank.reading.values import number
from tests.reading.short import column, results


def scored(write, *cells):
    rows = "".join(f'Ash,Birch,"{cell}"\n' for cell in cells)
    return read(write("home,away,score\n" + rows))


@pytest.mark.parametrize(
    ("cell", "game", "result"),
    [
        ("101.26 - 99.48", "Ash>Birch 101.26-99.48", None),
        ("2,5 : 3,5", "Birch>Ash 3.5-2.5", None),
        ("1,020-985", "Ash>Birch 1020-985", None),
        ("(4) 1-1 (3)", "Ash=Birch 1-1", None),
        ("3-4 pen. 2-2 a.e.t.", "Ash=Birch 2-2", None),
        ("1-1 (4-3 pens)", "Ash=Birch 1-1", None),
        ("1-1, pens 4-3", "Ash=Birch 1-1", None),
        ("3-4 pen. 2-2", "Ash=Birch 2-2", None),
        ("2-1 pens 3-4", "Ash>Birch 2-1", "SO"),
        ("HT 0-1 FT 2-1", "Ash>Birch 2-1", None),
        ("(agg 3-4) 2-0", "Ash>Birch 2-0", None),
        ("3:2 (1:0, 0:1, 2:1)", "Ash>Birch 3-2", None),
        ("3:2(OT)", "Ash>Birch 3-2", "OT"),
        ("2-3 2OT", "Birch>Ash 3-2", "OT"),
        ("2-1 SO", "Ash>Birch 2-1", "SO"),
        ("2:1 n.V.", "Ash>Birch 2-1", "OT"),
        ("6-4 3-6 [10-7]", "Ash>Birch 2-1", None),
        ("6-4 3-6 (8-10)", "Birch>Ash 2-1", None),
        ("7-6 (7-5) 6-4", "Ash>Birch 2-0", None),
        ("21-15,19-21,9-15", "Birch>Ash 2-1", None),
        ("10.15 (75) - 11.2 (68)", "Ash>Birch 75-68", None),
        ("10.15.75-11.2.68", "Ash>Birch 75-68", None),
        ("1.020.000-2.000.000", "Birch>Ash 2e+06-1.02e+06", None),
    ],
)
def test_a_whole_cell(write, cell, game, result):
    games = scored(write, cell)
    assert (results(games), column(games, "result")) == ([game], [result])


def test_millions_are_no_goals_and_behinds(write):
    games = read(write("home,away,home_score,away_score\nAsh,Birch,1.020.500,2.000.100\n"))
    assert games.table["winner_score", "loser_score"].rows() == [(2_000_100, 1_020_500)]


@pytest.mark.parametrize(
    "cell",
    ["3-1-2", "court 3-1", "1-1 2-1 aet", "HT 1-0", "3-1 or so we think", "#REF!", "2.1.3-4"],
)
def test_nothing_is_picked_out_of_a_cell(write, cell):
    with pytest.raises(InputError, match=r"line 3: .* does not say whether"):
        scored(write, "2-0", cell)


@pytest.mark.parametrize(
    ("cells", "played"),
    [
        (("2:1", "15:30", "18:00"), 1),
        (("25-20", "15:30"), 1),
        (("85:71", "19:30", "7:45 PM"), 1),
        (("25:21", "20:00"), 1),
        (("25:21", "20:30", "19:25"), 3),
    ],
)
def test_a_kick_off_time_is_no_score(write, cells, played):
    games = scored(write, *cells)
    assert (len(games), games.fixtures.height) == (played, len(cells) - played)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,020", "985"], [1020, 985]),
        (["1.020", "985"], [1020, 985]),
        (["1.020", "2"], [1.02, 2]),
        (["13,450", "12,5"], [13.45, 12.5]),
        (["101.250", "100"], [101.25, 100]),
        (["1,234.5", "1.234,5", "1 234"], [1234.5, 1234.5, 1234]),
        (["1,020", "1,115"], [1020, 1115]),
        (["12,020", "11,115"], [None, None]),
    ],
)
def test_a_column_shows_what_its_marks_mean(cells, values):
    assert pl.select(number(pl.lit(pl.Series(cells)))).to_series().to_list() == values


def test_a_sides_own_score(write):
    text = "home,away,home_score,away_score\nAsh,Birch,10.15 (75),11.2 (68)\nAsh,Elm,1 (4),(3) 1\n"
    assert results(read(write(text))) == ["Ash>Birch 75-68", "Ash=Elm 1-1"]


@pytest.mark.parametrize(("other", "unplayed"), [("81,70", 1), ("2,1", 0)])
def test_nil_nil_is_a_result_only_where_scores_are_low(write, other, unplayed):
    games = read(write(f"home,away,home_score,away_score\nAsh,Birch,{other}\nElm,Ash,0,0\n"))
    assert games.fixtures.height == unplayed


def test_a_mistyped_set_does_not_cost_the_winner_the_match(write):
    assert results(read(write('winner,loser,score\nAl,Bo,"20-22, 19-21, 15-13"\n'))) == ["Al>Bo"]


def test_any_cell_gives_both_scores_or_neither():
    chance = random.Random(0)
    parts = [*"0123456789-:.,/()[] ½x\u0663", "6-4", " pen", " ot", "ht", "w", " ret", "1/2", "tf"]
    cells = ["".join(chance.choices(parts, k=chance.randint(1, 9))) for _ in range(5000)]
    for bouts in (False, True):
        said = read_scores(pl.Series(cells), bouts=bouts)
        assert said["first"].is_null().equals(said["second"].is_null())
        assert said["first"].min() >= 0


@pytest.mark.parametrize("cell", ["15 - 0 4:25", "15 - 0 :45", "15 - 0 4:2", "tf-1.5 4:25 (15-0)"])
def test_a_bouts_time_is_no_score(cell):
    assert read_scores(pl.Series([cell]), bouts=True).row(0)[:2] == (15, 0)

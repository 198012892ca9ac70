"""What a load means, rule by rule."""

import random

import pytest

from graphrank.merging.listings import STANDARD_INPUT
from tests.merging.memory import Asked, Competition, day, tally

HEADER = "date,home,away,home_score,away_score "
SEASON = [
    (day(0), "A", "B", 3, 1),
    (day(0), "C", "D", 2, 0),
    (day(7), "A", "C", 1, 0),
    (day(7), "B", "D", 4, 2),
    (day(14), "D", "A", 0, 5),
    (day(14), "B", "C", 28, 17),
]
NEXT = [(day(21), "B", "A", 2, 1), (day(21), "D", "C", 0, 3)]
WEEK = [(day(0), home, away, 3, 0) for home, away in ("AB", "CD", "EF", "GH", "IJ")]
DAILY = [(day(number), "A", "B", number + 1, 0) for number in range(20)]


def holding(games, name="results.csv"):
    cup = Competition()
    cup.load(games, name)
    return cup


def asks(cup, games, said, name="results.csv"):
    with pytest.raises(Asked, match=said):
        cup.load(games, name)


def undated(games):
    return [(None, *game[1:]) for game in games]


@pytest.mark.parametrize(
    "name", ["results.csv", "results (1).csv", "Results - Copy.csv", "new.csv"]
)
@pytest.mark.parametrize(
    "slip",
    [
        (day(10), "A", "C", 1, 0),
        (day(7).replace(year=2015), "A", "C", 1, 0),
        (day(7), "A", "X", 1, 0),
        (day(7), "A", "D", 1, 0),
        (day(7), "A", "C", 0, 2),
    ],
)
def test_a_mended_row_corrects_its_game(name, slip):
    cup = holding([*SEASON[:2], slip, *SEASON[3:]])
    # A day or three apart, a row of two lists that are alike is still the same game.
    if is_doubtful := name == "new.csv" and slip[0] != day(10):
        asks(cup, SEASON, "new.csv repeats most of results.csv", name)
    assert cup.load(SEASON, name, "replace" if is_doubtful else None) == (0, 1, 0)
    assert (cup.games, cup.sources) == (tally(SEASON), [name])


def test_a_mended_year_of_the_newest_game_doubles_nothing():
    cup = holding([*SEASON, (day(21).replace(year=2024), *NEXT[0][1:])])
    assert cup.load([*SEASON, NEXT[0]]) == (0, 1, 0)


def test_most_of_a_week_is_mended_only_on_request():
    cup, mended = holding(WEEK), [(*game[:3], 4, 0) for game in WEEK[:3]] + WEEK[3:]
    asks(cup, mended, "changes or lacks 3 of its 5")
    assert cup.load(mended, mode="replace") == (0, 3, 0)
    assert cup.games == tally(mended)


@pytest.mark.parametrize("mode", [None, "replace"])
def test_the_opening_game_is_withdrawn_like_any_other(mode):
    assert holding([(day(-7), "D", "B", 1, 0), *SEASON]).load(SEASON, mode=mode) == (0, 0, 1)


def test_a_large_withdrawal_needs_an_answer():
    cup = holding(DAILY)
    asks(cup, DAILY[:14], "changes or lacks 6 of its 20")
    assert cup.load(DAILY[:14], mode="add") == cup.load(DAILY[:14]) == (0, 0, 0)
    assert cup.games == tally(DAILY)
    assert holding(DAILY).load(DAILY[:14], mode="replace") == (0, 0, 6)


def test_replace_spares_the_rows_of_earlier_weeks():
    cup = holding(SEASON)
    assert cup.load(NEXT) == (2, 0, 0)
    assert cup.load(NEXT[:1], mode="replace") == (0, 0, 1)
    assert cup.games == tally(SEASON + NEXT[:1])


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_a_rolling_file_is_asked_about_once(order):
    alike = [(day(number), "A", "B", 1, 0) for number in range(12)]
    cup = holding(alike[:5][::order])
    asks(cup, alike[1:6][::order], "rolling")
    for start in range(1, 8):
        rows = alike[start : start + 5][::order]
        assert cup.load(rows, mode="add" if start == 1 else None) == (1, 0, 0)
    assert cup.games == tally(alike)
    assert cup.load([*alike[7:10], (day(10), "A", "B", 2, 0), alike[11]]) == (0, 1, 0)


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("players", ["ABC", "ABCDEFGH"])
def test_a_rolling_file_without_dates_is_known_by_its_order(order, players):
    dice = random.Random(players)
    games = [(None, *dice.sample(players, 2), 1, 0) for _ in range(40)]
    cup = holding(games[:15][::order])
    asks(cup, games[1:16][::order], "rolling")
    for start in (1, 2, 3, 8, 10, 19, 20, 25):
        rows = games[start : start + 15][::order]
        assert cup.load(rows, mode="add" if start == 1 else None)[1:] == (0, 0)
        assert cup.games == tally(games[: start + 15])
    asks(cup, games[25:39][::order], "may not be its oldest")
    assert cup.load(games[25:39][::order], mode="replace") == (0, 0, 1)


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("size", [2, 3, 8])
def test_an_undated_file_that_keeps_few_rows_has_an_answer_for_each_truth(order, size):
    games = undated(DAILY)
    old = games[:size][::order]
    for kept in range(1, min(size, 4)):
        new = games[size - kept :][:size][::order]
        truths = {"rolling": games[: 2 * size - kept], "add": old + new, "replace": new}
        asks(holding(old), new, "whether it is a rolling file")
        for mode, truth in truths.items():
            (cup := holding(old)).load(new, mode=mode)
            assert cup.games == tally(truth)


def test_a_short_rolling_file_of_few_players_never_loses_a_game_unasked():
    a, b, c = [(None, *pair, 1, 0) for pair in ("AB", "BC", "CA")]
    cup, games = holding([a, b, c]), [a, b, c]
    for window, new in ([b, c, a], 1), ([a, c, b], 2), ([c, a, b], 3), ([a, b, a], 1):
        asks(cup, window, "whether it is a rolling file")
        assert cup.load(window, mode="rolling") == (new, 0, 0)
        games += window[-new:]
        assert cup.games == tally(games)
        assert cup.load(window) == cup.load(window, mode="rolling") == (0, 0, 0)


def test_a_rolling_file_without_dates_is_mended_as_it_moves():
    games = undated(DAILY)
    cup = holding(games[:12])
    assert cup.load([*games[1:12], (None, "A", "B", 13, 9)], mode="add") == (1, 0, 0)
    assert cup.load(games[3:15]) == (2, 1, 0)
    assert cup.games == tally(games[:15])


def test_another_league_under_the_same_name_is_asked_about_and_then_known():
    women = [(*game[:3], game[4] + 1, game[3]) for game in SEASON]
    cup = holding(SEASON)
    asks(cup, women, "changes or lacks 6 of its 6")
    assert cup.load(women, mode="add") == (6, 0, 0)
    assert cup.load(SEASON + NEXT[:1]) == cup.load(women + NEXT[1:]) == (1, 0, 0)
    assert cup.games == tally(SEASON + women + NEXT)


def test_a_new_name_takes_a_sources_place_only_with_all_its_games():
    cup = holding(SEASON)
    asks(cup, SEASON[:-1], "repeats most of results.csv", "no-finals.csv")
    assert cup.load(SEASON[:2], "march.csv") == (0, 0, 0)
    assert cup.load(SEASON[:-1], "no-finals.csv", "add") == (0, 0, 0)
    assert cup.load(SEASON + NEXT, "all.csv") == (2, 0, 0)
    assert (cup.games, cup.sources) == (tally(SEASON + NEXT), ["all.csv"])


def test_a_series_whose_scores_repeat_stays_two_days():
    friday = [(day(0), "A", "B", 2, 1), (day(0), "C", "D", 3, 2), (day(0), "E", "F", 1, 0)]
    saturday = [(day(1), *game[1:]) for game in friday[:2]] + [(day(1), "E", "F", 0, 4)]
    together, in_turn = Competition(), holding(friday, "fri.csv")
    together.load_together({"fri.csv": friday, "sat.csv": saturday})
    asks(in_turn, saturday, "repeats most", "sat.csv")
    in_turn.load(saturday, "sat.csv", "add")
    assert together.games == in_turn.games == tally(friday + saturday)


def test_add_knows_a_stored_game_only_by_its_date():
    assert holding(SEASON).load(SEASON + NEXT, mode="add") == (2, 0, 0)
    assert holding(undated(SEASON)).load(undated(SEASON), mode="add") == (6, 0, 0)


@pytest.mark.parametrize("last", [(day(14), "B", "C", 28, 1), (day(14), "B", "C", 2, 17)])
def test_a_last_row_that_has_lost_its_end_is_asked_about(last):
    asks(holding(SEASON), [*SEASON[:-1], last], "cut off")
    assert holding(SEASON).load([*SEASON[:-1], (*last[:3], 28, 14)]) == (0, 1, 0)


def test_typed_results_are_always_new():
    cup = holding(SEASON)
    for _ in range(3):
        assert cup.load(SEASON[:1], STANDARD_INPUT) == (1, 0, 0)
    assert cup.load(SEASON) == (0, 0, 0)


@pytest.mark.parametrize(("mode", "withdrawn"), [("replace", 2), ("add", 0)])
def test_a_file_that_left_its_folder_is_asked_about_once(mode, withdrawn):
    cup = Competition()
    cup.load_together({"a.csv": undated(SEASON), "b.csv": NEXT}, folder="results")
    with pytest.raises(Asked, match=r"b\.csv is no longer in its folder"):
        cup.load_together({"a.csv": undated(SEASON)}, folder="results")
    assert cup.load_together({"a.csv": undated(SEASON)}, mode, "results") == (0, 0, withdrawn)
    assert cup.load_together({"a.csv": undated(SEASON)}, folder="results") == (0, 0, 0)


def test_a_file_that_is_renamed_in_its_folder_is_the_same_source():
    cup = Competition()
    cup.load_together({"a.csv": SEASON, "b.csv": NEXT}, folder="results")
    assert cup.load_together({"a.csv": SEASON, "c.csv": NEXT}, folder="results") == (0, 0, 0)
    assert cup.sources == ["a.csv", "c.csv"]


@pytest.mark.parametrize(
    ("rows", "slips"),
    [(2, {0: (day(0), "A", "X")}), (4, {0: (day(0), "A", "X"), 2: (day(8), "A", "C")})],
)
def test_half_of_a_tiny_file_may_be_mended(rows, slips):
    cup = holding([(*slips.get(n, game[:3]), *game[3:]) for n, game in enumerate(SEASON[:rows])])
    assert cup.load(SEASON[:rows]) == (0, len(slips), 0)
    assert cup.games == tally(SEASON[:rows])


@pytest.mark.parametrize(("bouts", "wrong", "mode"), [(2, 1, None), (4, 4, "replace")])
def test_the_class_of_bouts_without_scores_is_corrected(write, bouts, wrong, mode):
    rows = (f"2025-01-04,125,A,{loser}" for loser in "BCDE"[:bouts])
    cup, text = Competition(), " ".join(["date,division,winner,loser", *rows])
    cup.load_file(write(text.replace("125", "152", wrong)))
    assert cup.load_file(write(text), mode) == (0, wrong, 0)
    assert [division for _, division in cup.by_key.values()] == ["125"] * bouts


def test_a_file_that_gains_dates_is_still_the_same_source():
    cup = holding(undated(SEASON))
    assert cup.load(SEASON) == (0, 6, 0)
    assert cup.load(SEASON[:2] + SEASON[3:]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("header", "first", "second", "name"),
    [
        (HEADER, "2025-03-01,A,B,3,1", "2025-03-01,A,B,2,6", "late.csv"),
        (HEADER, "2025-03-01,A,B,3,1", "2025-03-01,A,B,2,6", "games.csv"),
        (HEADER, "2025-03-01,A,B,3,1", "2025-03-02,A,B,3,1", "games.csv"),
        ("time," + HEADER, "13:00,2025-03-01,A,B,3,1", "6:00pm,2025-03-01,A,B,2,6", "games.csv"),
        (HEADER, "2025-03-01T13:00,A,B,3,1", "2025-03-01T18:00,A,B,3,1", "games.csv"),
        ("game_id," + HEADER, "1,2025-03-01,A,B,3,1", "1,2025-03-02,A,B,2,6", "games.csv"),
        ("game_id," + HEADER, "G1,2025-03-01,A,B,3,1", "G1,2025-03-08,C,D,2,6", "next.csv"),
        ("winner,loser ", "A,B B,C C,D A,C A,D", "A,B B,C C,D C,A D,A", "games.csv"),
    ],
)
def test_other_games_overwrite_nothing(write, header, first, second, name):
    cup, count = Competition(), len(second.split())
    cup.load_file(write(header + first))
    try:
        counts = cup.load_file(write(header + second, name))
    except Asked:
        counts = cup.load_file(write(header + second, name), "add")
    assert counts == (count, 0, 0)
    assert cup.load_file(write(header + second, name)) == (0, 0, 0)
    assert len(cup.by_key) == 2 * count

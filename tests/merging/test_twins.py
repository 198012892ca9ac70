"""One game in two files that are read together."""

import datetime
import random

import pytest

from graphrank import read

HEADER = "date,home,away,home_score,away_score"
TEAMS = ["Ash", "Birch", "Cedar", "Dove", "Elm", "Fir"]


def season(seed):
    """Series of three games on following days."""
    dice, games = random.Random(seed), []
    for week in range(4):
        order = dice.sample(TEAMS, 6)
        for day in range(3):
            date = datetime.date(2025, 3, 1) + datetime.timedelta(7 * week + day)
            pairs = zip(order[::2], order[1::2], strict=True)
            games += [(date, *pair, *dice.sample(range(6), 2)) for pair in pairs]
    return games


@pytest.fixture
def save(tmp_path):
    def save(name, rows, header=HEADER):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return save


def late(day):
    return day + datetime.timedelta(1)


def won(home, away, scored, conceded):
    return (home, away) if scored > conceded else (away, home)


COPIES = {
    "a day late": (HEADER, lambda day, *rest: (late(day), *rest)),
    "evenings late": (HEADER, lambda day, *rest: (late(day) if rest[0] < "C" else day, *rest)),
    "late, no scores": ("date,winner,loser", lambda day, *rest: (late(day), *won(*rest))),
    "no dates": (HEADER[5:], lambda _, *rest: rest),
    "no dates or scores": ("winner,loser", lambda _, *rest: won(*rest)),
    "one name": (HEADER, lambda *row: ["Pigeons" if cell == "Dove" else cell for cell in row]),
    "all names": (HEADER, lambda day, a, b, *scores: (day, a[::-1], b[::-1], *scores)),
    "names, no dates": (HEADER[5:], lambda _, a, b, *scores: (f"{a} FC", f"{b} FC", *scores)),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("copy", COPIES)
def test_a_second_source_doubles_nothing(save, copy, seed):
    games, (header, respelt) = season(seed), COPIES[copy]
    together = read([save("a.csv", games), save("b.csv", [respelt(*g) for g in games], header)])
    assert (len(together), together.competitors.height) == (len(games), 6)
    assert together.table.select("date", "margin").null_count().row(0) == (0, 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scores", [True, False])
def test_a_series_cut_into_days_loses_nothing(save, seed, scores):
    games = season(seed)
    rows, header = games, HEADER
    if not scores:
        rows, header = [(day, *won(*rest)) for day, *rest in games], "date,winner,loser"
    days = sorted({row[0] for row in rows})
    files = [save(f"{day}.csv", [row for row in rows if row[0] == day], header) for day in days]
    assert len(read(files)) == len(games)


def test_a_file_without_a_season_takes_that_of_its_twins(save):
    games = season(0)
    dated = save("a.csv", [(2025, *game) for game in games[:-2]], "season," + HEADER)
    together = read([dated, save("b.csv", [game[1:] for game in games[9:]], HEADER[5:])])
    assert (len(together), set(together.competitors["season"])) == (len(games), {"2025"})


def test_a_name_that_one_game_suggests_is_a_doubt_with_its_alias(save, caplog):
    games, day = season(0), datetime.date(2025, 3, 12)
    files = [
        save(f"{name}.csv", [*games, (day, "Ash", name, 9, 0)]) for name in ("Gum", "Eucalyptus")
    ]
    assert len(read(files)) == len(games) + 2
    assert "'Eucalyptus' = 'Gum'" in caplog.text
    assert len(read(files, aliases={"Eucalyptus": "Gum"})) == len(games) + 1


def test_a_list_that_changes_its_spelling_on_the_shared_days_doubles_nothing(save):
    games = season(0)
    respelt = [["Dove Town" if cell == "Dove" else cell for cell in game] for game in games]
    early, later = save("a.csv", games[:18] + respelt[18:27]), save("b.csv", games[18:])
    together = read([early, later])
    assert (len(together), len(together.competitors)) == (len(games), len(TEAMS))


def test_two_who_have_played_on_one_day_stay_two(save):
    games = season(0)
    mistaken = [["Dove II" if cell == "Dove" else cell for cell in game] for game in games[18:27]]
    own = [(games[0][0], "Dove II", "Gum", 1, 0)]
    together = read([save("a.csv", own + games[:18] + mistaken), save("b.csv", games[18:])])
    assert {"Dove", "Dove II"} <= set(together.competitors["name"])


def test_womens_games_are_no_copy_of_those_without_a_division(save):
    games = season(0)
    women = save("w.csv", [("Women", *game) for game in games], "gender," + HEADER)
    assert len(read([save("m.csv", games), women])) == 2 * len(games)


@pytest.mark.parametrize(("ending", "teams"), [("", 6), (" II", 12)])
def test_different_ids_are_one_competitor_only_under_one_name(save, ending, teams):
    def rows(ending, first_id):
        for day, *sides, scored, conceded in season(0):
            ids = (first_id + TEAMS.index(side) for side in sides)
            yield day, *(side + ending for side in sides), scored, conceded, *ids

    header = HEADER + ",home_id,away_id"
    files = [save("a.csv", rows("", 100), header), save("b.csv", rows(ending, 300), header)]
    assert read(files).competitors.height == teams

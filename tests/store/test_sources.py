"""A competition holds what its sources say now."""

import datetime
import random

import pytest

import graphrank
from graphrank.core.errors import InputError, Undecided
from tests.merging.memory import tally
from tests.merging.test_histories import HABITS, TEAMS, mistyped, week_of
from tests.store.snapshots import live_graph, results, stale, value, whole_graph

HEADER = "date,home,away,home_score,away_score "
ROWS = [
    "2025-03-01,A,B,3,1",
    "2025-03-01,C,D,2,0",
    "2025-03-08,A,C,1,0",
    "2025-03-08,B,D,4,2",
    "2025-03-15,D,A,0,5",
    "2025-03-15,B,C,1,2",
]
SEASON = HEADER + " ".join(ROWS)
SIX = ["A>B", "C>D", "A>C", "B>D", "A>D", "C>B"]
A_C = "MATCH (:Team {name: 'A'})-[r:BEAT]->(:Team {name: 'C'})"
STORED = """MATCH (a:Team)-[r:BEAT|DREW]->(b) RETURN r.date, a.name, b.name,
  coalesce(r.winner_score, r.score) AS scored, coalesce(r.loser_score, r.score) AS conceded"""


def load(*files, **keywords):
    summary = graphrank.load(files or None, **{"competition": "cup", "recompute": False} | keywords)
    return summary.select("new", "corrected", "withdrawn").sum().row(0)


def names(database):
    return value(database, "MATCH (n:Competitor) WITH n ORDER BY n.name RETURN collect(n.name)")


@pytest.mark.parametrize("slip", ["2025-03-11,A,C,1,0", "2025-03-08,A,X,1,0", "2025-03-08,A,D,1,0"])
def test_a_corrected_game_keeps_what_the_user_put_on_it(database, write, slip):
    load(write(SEASON.replace(ROWS[2], slip)))
    database.write("MATCH ()-[r:BEAT {winner_score: 1}]->() SET r.note = 'rain'")
    assert load(write(SEASON)) == (0, 1, 0)
    assert (results(database), names(database)) == (SIX, list("ABCD"))
    assert value(database, f"{A_C} RETURN [r.note, toString(r.date)]") == ["rain", "2025-03-08"]


def test_a_corrected_class_moves_the_bout_and_an_emptied_pool_goes(database, write):
    bouts = "date,division,winner,loser 2025-01-04,125,A,B 2025-01-04,125,C,D 2025-01-11,152,A,C"
    load(write(bouts), recompute=True)
    assert load(write(bouts.replace("152", "125")), recompute=True) == (0, 1, 0)
    assert graphrank.pools().select("division", "games", "scores").rows() == [("125", 3, "fresh")]


def test_a_renamed_team_keeps_its_node(database, write):
    load(write(SEASON))
    database.write("MATCH (n:Team {name: 'D'}) SET n.coach = 'Lee'")
    load(write(SEASON.replace("D,", "Dove,") + " 2025-03-22,A,B,1,0"), replace=True)
    assert value(database, "MATCH (n:Team {coach: 'Lee'}) RETURN n.name") == "Dove"
    assert len(results(database)) == 7


def test_a_withdrawn_game_is_kept_and_can_return(database, write, run):
    longer = SEASON + " 2025-03-15,E,A,9,0"
    load(write(longer))
    database.write("MATCH (e:Team {name: 'E'})-[r]->() SET r.note = 'rain', e.coach = 'Lee'")
    before = whole_graph(database)
    said = [
        run("load", write(SEASON), "--competition", "cup", "--no-recompute", *more).stderr
        for more in (["--dry-run"], [])
    ]
    assert all("Withdrawn: E beat A 9-0 on 2025-03-15." in text for text in said)
    assert (results(database), names(database)) == (SIX, list("ABCD"))
    kept = "MATCH (e:FormerCompetitor)-[r:WITHDRAWN]->() RETURN [e.coach, r.note, r.was]"
    assert value(database, kept) == ["Lee", "rain", "BEAT"]
    assert load(write(longer)) == (1, 0, 0)
    assert whole_graph(database) == before


def test_a_game_stays_while_another_source_lists_it(database, write):
    load(write(SEASON))
    load(write(HEADER + " ".join(ROWS[0::2]), "a.csv"))
    listing = "MATCH (s:GraphrankSource) WHERE s.number IN r.sources RETURN collect(s.name)"
    assert sorted(value(database, f"{A_C} {listing}")) == ["a.csv", "games.csv"]
    assert load(write(SEASON.replace(ROWS[2], "").replace(ROWS[3], ""))) == (0, 0, 1)
    assert value(database, f"{A_C} {listing}") == ["a.csv"]


def test_a_question_changes_nothing_and_shows_what_each_answer_does(database, write, run):
    rows = [f"2025-03-{day:02},A,B,{day},0" for day in range(1, 21)]
    load(write(HEADER + " ".join(rows)))
    before, cut = whole_graph(database), write(HEADER + " ".join(rows[:14]))
    said = run("load", cut, "--competition", "cup", code=1).stderr
    assert "changes or lacks 6 of its 20" in said
    command = f"graphrank load {cut} --competition cup"
    assert f"Withdrawn: A beat B 15-0 on 2025-03-15; and 5 more.\n{command} --replace" in said
    assert f"No game changes.\n{command} --add" in said
    assert whole_graph(database) == before
    assert load(cut, replace=True) == (0, 0, 6)
    assert load(undo=True) == (6, 0, 0)
    assert load(cut, add=True) == load(cut) == (0, 0, 0)
    assert len(results(database)) == 20


def test_a_rolling_file_and_a_files_folder_are_remembered(database, write):
    folder = write(HEADER + " ".join(ROWS[:4]), "results/latest.csv").parent
    friendly = write(HEADER + "2025-02-01,X,Y,1,0", "results/friendly.csv")
    load(folder)
    write(HEADER + " ".join(ROWS[1:5]), "results/latest.csv")
    with pytest.raises(Undecided, match="rolling"):
        load(folder)
    assert load(folder, add=True) == (1, 0, 0)
    write(HEADER + " ".join(ROWS[2:]), "results/latest.csv")
    assert load(folder) == (1, 0, 0)
    friendly.unlink()
    with pytest.raises(Undecided, match=r"friendly\.csv is no longer in its folder"):
        load(folder)
    assert load(folder, replace=True) == (0, 0, 1)
    assert results(database) == SIX


@pytest.mark.parametrize(("answer", "left"), [("replace", ["cup"]), ("add", ["cup", "shield"])])
def test_a_competitions_only_file_is_missed_in_its_folder(database, write, answer, left):
    header, rest = "competition,winner,loser ", {"competition": None}
    folder = write(header + "cup,A,B", "results/cup.csv").parent
    shield = write(header + "shield,X,Y", "results/shield.csv")
    load(folder, **rest)
    shield.unlink()
    assert load(folder, competition="cup") == (0, 0, 0)
    with pytest.raises(Undecided, match=r"(?s)shield\.csv is no longer in its folder.*X beat Y"):
        load(folder, **rest)
    assert load(folder, **rest, **{answer: True}) == (0, 0, 2 - len(left))
    assert load(folder, **rest) == (0, 0, 0)
    assert graphrank.pools()["competition"].to_list() == left


def of(competition, rows):
    return "".join(f" {competition},{row}" for row in rows)


BOTH, CUP = "competition," + HEADER.strip(), of("cup", ROWS[2:])
UNNAMED = {"competition": None}


def stored_games():
    return dict(graphrank.pools()["competition", "games"].rows())


@pytest.mark.parametrize("in_folder", [False, True])
def test_a_few_games_of_a_competition_that_left_its_file_are_withdrawn(database, write, in_folder):
    file = write(BOTH + CUP + of("shield", ROWS[3:4]), "results/all.csv")
    load(source := file.parent if in_folder else file, **UNNAMED)
    write(BOTH + CUP, "results/all.csv")
    assert load(source, **UNNAMED) == (0, 0, 1)
    assert stored_games() == {"cup": 4}


@pytest.mark.parametrize(("answer", "left"), [("replace", {}), ("add", {"shield": 3})])
def test_many_games_of_a_competition_that_left_its_file_are_asked_about(
    database, write, answer, left
):
    header = "competition,winner,loser cup,A,B"
    load(write(header + of("shield", ["A,B", "B,C", "C,A"])), **UNNAMED)
    with pytest.raises(Undecided, match=r"(?s)Withdrawn: A beat B.*No game changes"):
        load(file := write(header), **UNNAMED)
    load(file, **UNNAMED, **{answer: True})
    assert load(file, **UNNAMED) == (0, 0, 0)
    assert stored_games() == {"cup": 1} | left


def test_next_weeks_file_and_another_leagues_file_lose_no_competition(database, write):
    load(write(BOTH + of("cup", ROWS[:1]) + of("shield", ROWS[:1])), **UNNAMED)
    assert load(write(BOTH + of("cup", ROWS[4:])), **UNNAMED) == (2, 0, 0)
    assert load(write(BOTH + of("vase", ROWS[:1])), **UNNAMED, replace=True) == (1, 0, 0)
    assert load(write(BOTH + of("shield", ROWS[4:])), **UNNAMED, replace=True) == (2, 0, 0)
    assert stored_games() == {"cup": 3, "shield": 3, "vase": 1}


def test_an_undated_file_that_keeps_two_rows_can_be_called_rolling(database, write, run):
    load(write("winner,loser A,B B,C C,D"))
    with pytest.raises(Undecided, match=r"(?s)whether it is a rolling file.*rolling=True"):
        load(file := write("winner,loser B,C C,D D,A"))
    run("load", file, "--competition", "cup", "--rolling", "--no-recompute")
    assert stored_games() == {"cup": 4}


def test_a_typed_result_is_of_today_and_shows_the_moves(database, write, run):
    load(write("season,winner,loser 2024,Ash,Birch 2025,Birch,Ash"), recompute=True)
    for _ in range(2):
        run("load", "-", "--competition", "cup", "--no-recompute", input="Ash 3-1 Birch\n")
    said = run("load", "-", "--competition", "cup", input="Ash 3-1 Birch\n").stderr
    assert "Ash is now 1st of 2 (up 1).\nBirch is now 2nd of 2 (down 1)." in said
    typed = "MATCH (:Team {season: '2025'})-[r {margin: 2}]->() RETURN collect(r.date)"
    assert value(database, typed) == [datetime.date.today()] * 3


def test_one_season_of_a_file_leaves_its_others_alone(database, write):
    file = write("season,winner,loser 2024,A,B 2025,A,B 2025,B,C 2025,C,A")
    load(file)
    assert load(file, season=2025) == (0, 0, 0)
    graphrank.drop(season=2024)
    assert load(write("season,winner,loser 2025,D,A", "more.csv")) == (1, 0, 0)
    assert load(file) == (1, 0, 0)


def test_undo_takes_back_aliases_rosters_and_rankings(database, write, run):
    load(write(SEASON + " 2025-03-22,Ay,B,1,0"), recompute=True)
    before = whole_graph(database)
    sides = {
        "roster": write("team,conference A,East", "roster.csv"),
        "rankings": write("system,team,rank Poll,B,1", "poll.csv"),
    }
    load(aliases={"Ay": "A", "D": "Dove"}, **sides)
    assert names(database) == ["A", "B", "C", "Dove"]
    assert "Would undo" in run("load", "--undo", "--dry-run").stderr
    run("load", "--undo")
    assert whole_graph(database) == before
    assert not stale(database)
    assert "no load to undo" in run("load", "--undo", code=1).stderr
    assert load(write(SEASON + " 2025-03-22,Ay,B,1,0")) == (0, 0, 0)


def test_undoing_the_first_load_leaves_nothing(database, write):
    load(write(SEASON), recompute=True)
    load(undo=True, recompute=True)
    assert graphrank.pools().is_empty()
    assert load(write(SEASON)) == (6, 0, 0)


def test_a_new_version_joins_its_sources_competition(database, write):
    load(write(SEASON))
    load(write(SEASON + " 2025-03-22,A,B,1,0", "download.csv"), competition=None)
    load(write(HEADER + "2025-04-01,C,A,1,0", "cup (2).csv"), competition=None)
    assert graphrank.pools().select("competition", "games").rows() == [("cup", 8)]
    with pytest.raises(InputError, match="'cup' has none of these competitors"):
        load(write(HEADER + "2025-04-01,X,Y,1,0", "chess/cup.csv"), competition=None)


def test_the_players_of_a_pair_are_stored(database, write):
    load(write("winner1,winner2,loser1,loser2 Bea,Ana,Cy,Di"), aliases={"Di": "Ada"})
    pairs = "MATCH (n:Competitor) WHERE 'Ada' IN n.members RETURN n.name"
    assert value(database, pairs) == "Ada/Cy"


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_holds_the_true_games_and_each_load_can_be_undone(database, write, seed):
    dice, past = random.Random(seed), []
    habit = HABITS[["copied", "overwritten", "downloaded"][seed]]
    for number in range(2):
        week = week_of(dice, number, TEAMS[:6], "series" if seed else "low scores")
        for typed in (mistyped(dice, week), week):
            name, rows, answer = habit(past, typed, number, 2 * number + (typed is week))
            file = write(HEADER + " ".join(",".join(map(str, row)) for row in rows), name)
            before, keywords = live_graph(database), {}
            try:
                load(file)
            except Undecided:
                load(file, **(keywords := {"replace" if typed is week else answer: True}))
            if dice.random() < 0.4:
                after = whole_graph(database)
                load(undo=True)
                assert live_graph(database) == before
                load(file, **keywords)
                assert whole_graph(database) == after
            assert tally(graphrank.query(STORED).rows()) == tally(past + typed)
            assert load(file) == (0, 0, 0)
        past += week

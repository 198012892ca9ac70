import datetime
import json

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import graphrank
from tests.helpers import games_of
from tests.store.snapshots import results, value, whole_graph

HEADER = "date,home,away,home_score,away_score "
WEEK = HEADER + "2025-01-01,A,B,3,1 2025-01-01,A,B,0,2 2025-01-02,B,C,1,1 2025-01-03,C,A,2,5"


def load(*files, **keywords):
    return graphrank.load(files, competition="cup", **{"recompute": False} | keywords)


def test_games_become_relationships_with_their_properties(database, write):
    load(write(WEEK))
    assert results(database) == ["A>B", "B>A", "B=C", "A>C"]
    game = value(database, "MATCH (:Team {name: 'A'})-[r:BEAT]->({name: 'C'}) RETURN properties(r)")
    assert game["date"].to_native() == datetime.date(2025, 1, 3)
    shown = [game[name] for name in ("winner_score", "loser_score", "margin", "site", "weight")]
    assert shown == [5, 2, 3, "away", 1]
    assert value(database, "MATCH ()-[r:DREW]->() RETURN r.score") == 1
    assert value(database, "MATCH ()-[r]->() RETURN count(DISTINCT r.key)") == 4


def test_a_second_load_changes_nothing(database, write, run):
    run("load", write(WEEK))
    before = whole_graph(database), database.read("MATCH (r:GraphrankRun) RETURN r.at")
    (summary,) = json.loads(run("load", write(WEEK), "--format", "json").stdout)
    assert (summary["games"], summary["new"], summary["corrected"]) == (4, 0, 0)
    assert (whole_graph(database), database.read("MATCH (r:GraphrankRun) RETURN r.at")) == before


def test_overlapping_files_do_not_double_games(database, write):
    load(write(WEEK))
    load(write(HEADER + "2025-01-02,b,c,1,1 2025-01-03,C,A,2,5 2025-01-04,D,A,1,0", "next.csv"))
    assert results(database) == ["A>B", "B>A", "B=C", "A>C", "D>A"]


@pytest.mark.parametrize(("score", "game"), [("2,9", "A>C"), ("5,2", "C>A"), ("2,2", "C=A")])
def test_a_correction_updates_its_game_and_keeps_the_users_notes(database, write, score, game):
    load(write(WEEK))
    database.write("MATCH ()-[r:BEAT {margin: 3}]->() SET r.note = 'rain'")
    summary = load(write(WEEK.replace("2,5", score)))
    assert summary.select("new", "corrected").row(0) == (0, 1)
    assert results(database)[:3] == ["A>B", "B>A", "B=C"]
    assert results(database)[3] in (game, game.replace("C=A", "A=C"))
    high = "coalesce(r.winner_score, r.score)"
    assert value(database, f"MATCH ()-[r {{note: 'rain'}}]->() RETURN {high}") == int(max(score))


def test_a_file_that_says_less_erases_nothing(database, write):
    load(write("date,home,away,home_score,away_score,weight,event 2025-01-01,A,B,3,1,2,Final"))
    before = whole_graph(database)
    load(write("date,winner,loser 2025-01-01,A,B", "bare.csv"))
    database.write("MATCH ()-[r:BEAT {sources: [1, 2]}]->() SET r.sources = [1]")
    load(write("date,winner,loser 2025-01-01,A,B"))
    assert whole_graph(database) == before


def test_undated_games_of_different_files_are_different_games(database, write):
    load(write("winner,loser A,B B,C", "spring.csv"))
    load(write("winner,loser A,B", "autumn.csv"))
    load(write("winner,loser C,A", "other/spring.csv"), add=True)
    assert results(database) == ["A>B", "B>C", "A>B", "C>A"]


def test_a_moved_file_of_undated_games_is_still_that_file(database, write):
    load(write("winner,loser A,B B,C"))
    load(write("winner,loser A,B B,C C,D", "moved/games.csv"))
    assert results(database) == ["A>B", "B>C", "C>D"]


def test_an_inserted_game_takes_its_place_in_the_order(database, write):
    load(write("winner,loser A,B C,D"))
    load(write("winner,loser E,A A,B B,C C,D D,E"))
    assert results(database) == ["E>A", "A>B", "B>C", "C>D", "D>E"]


def test_a_result_replaces_its_fixture_and_no_schedule_undoes_that(database, write):
    schedule = write(HEADER + "2025-01-01,A,B,1,0 2025-02-01,B,A,,", "schedule.csv")
    load(schedule)
    assert results(database) == ["A>B", "B?A"]
    assert load(write(HEADER + "2025-02-01,B,A,0,4"))["new"].sum() == 1
    load(schedule)
    assert results(database) == ["A>B", "A>B"]


def test_a_game_id_follows_a_game_to_another_day(database, write):
    load(write("game_id,date,winner,loser 7,2025-01-01,A,B"))
    load(write("game_id,date,winner,loser 7,2025-01-09,B,A"), replace=True)
    load(write("date,winner,loser 2025-01-09,B,A"))
    assert results(database) == ["B>A"]


def test_names_meet_the_ids_of_another_source(database, write):
    load(write("date,winner_id,winner_name,loser_id,loser_name 2025-01-01,11,Ash,12,Elm"))
    load(write("date,winner,loser 2025-01-02,elm,ASH", "typed.csv"))
    assert results(database) == ["Ash>Elm", "Elm>Ash"]


def test_a_bad_file_or_a_dry_run_changes_nothing(database, write, run):
    load(write(WEEK))
    before = whole_graph(database)
    more = HEADER + "2025-02-01,A,D,1,0 "
    run("load", write(more + "2025-02-02,D,D,1,0"), "--competition", "cup", code=1)
    assert (
        "Would store 1 new" in run("load", write(more), "--competition", "cup", "--dry-run").stderr
    )
    assert whole_graph(database) == before


def test_odd_text_stays_text(database):
    names = ["O'Brien", "`}) DETACH DELETE n //", "a|b", "\\u0060", "$x @y"]
    frame = pl.DataFrame({"winner": names, "loser": names[1:] + names[:1], "event": names})
    graphrank.load(frame, competition="it's|odd")
    assert set(graphrank.rank(method="colley")["name"]) == set(names)


def test_outside_rankings_are_stored_and_replaced_list_by_list(database, write):
    poll = "system,date,team,rank Poll,2025-01-02,B,1 Poll,2025-01-02,A,2 Poll,2025-01-05,C,1"
    load(write(WEEK), rankings=[write(poll, "poll.csv")])
    latest = "MATCH (n:Team) WHERE n.outside_poll_rank = 1 RETURN n.name"
    assert value(database, latest) == "C"
    assert graphrank.rank(method="Poll", before="2025-01-04")["name"][0] == "B"
    mended = write("system,date,team,rank Poll,2025-01-05,A,1", "poll.csv")
    graphrank.load(None, competition="cup", rankings=[mended])
    assert value(database, latest) == "A"
    assert graphrank.rank(method="Poll", before="2025-01-04")["name"][0] == "B"


def test_a_roster_applies_to_what_is_stored(database, write, run):
    load(write(WEEK))
    run("load", "--competition", "cup", "--roster", write("team,conference A,East B,West", "r.csv"))
    assert value(database, "MATCH (n:Team {conference: 'West'}) RETURN n.name") == "B"
    assert len(results(database)) == 4


def test_an_alias_mends_what_is_stored_and_is_remembered(database, write, run):
    first = write(HEADER + "2025-01-01,St,B,3,1 2025-01-02,State,C,2,0 2025-01-03,St,C,1,0")
    load(first)
    load(write(HEADER + "2025-01-01,State,B,3,1", "overlap.csv"))
    run("load", "--competition", "cup", "--aliases", write("alias,name St,State", "aliases.csv"))
    assert sorted(results(database)) == ["State>B", "State>C", "State>C"]
    assert value(database, "MATCH (n:Team) WHERE n.name STARTS WITH 'St' RETURN n.wins") == 3
    assert load(first).select("new", "corrected").row(0) == (0, 0)


GAME = st.tuples(st.permutations("abcd"), st.sampled_from(">="), st.integers(0, 2))


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(GAME, min_size=1, max_size=8), st.integers(1, 8))
def test_a_growing_file_ranks_as_it_does_without_the_store(database, played, cut):
    def games(rows):
        text = " ".join(f"{teams[0]}{sign}{teams[1]}" for teams, sign, _ in rows)
        return games_of(text, day=[day for *_, day in rows])

    database.write("MATCH (n) WHERE NOT n:GraphrankStore DETACH DELETE n")
    graphrank.load(games(played[:cut]), recompute=False)
    graphrank.load(games(played), recompute=False)
    assert graphrank.rank(method="elo").equals(graphrank.rank(games(played), "elo"))

"""Ties and namesakes in the library's answers."""

import random

import polars as pl
import pytest

import graphrank
from graphrank.core.query_library import library
from graphrank.localdb.browser import favourite
from tests.cypher.cup import empty_graph

RUNGS = 25
SIDES = ["winner", "loser"]


def ladder():
    """Both of each rung beat both of the next, and the foot beats the head: 2 ** 25 chains."""
    rungs = [["head"], *([f"{side}{rung:02}" for side in "ab"] for rung in range(RUNGS)), ["foot"]]
    wins = [(a, b) for at in range(RUNGS + 1) for a in rungs[at] for b in rungs[at + 1]]
    return [*wins, ("foot", "head")]


def test_the_order_of_loading_changes_no_answer():
    answers = []
    for seed in range(2):
        empty_graph()
        wins = ladder()
        random.Random(seed).shuffle(wins)
        for size in (len(wins) // 2, len(wins)):  # so that the nodes are made in another order
            table = pl.DataFrame(wins[:size], SIDES, orient="row")
            graphrank.load(table, competition="ladder")
        ends = {"first": "head", "second": "foot"}
        answers.append(
            [
                graphrank.query("chain-of-wins", ends)["loser"].to_list(),
                graphrank.query("draw-path", ends, limit=3, brief=True).rows(),
                graphrank.query("draw-components", limit=9, brief=True).rows(),
                graphrank.query("upsets", method="win-pct", limit=3).rows(),
            ]
        )
    assert answers[0] == answers[1]
    chain, paths, *_ = answers[0]
    assert chain == [*(f"a{rung:02}" for rung in range(RUNGS)), "foot"]
    assert [start for start, *_ in paths] == ["(head)"] * 3 + ["(foot)"]


@pytest.fixture(scope="module")
def namesakes():
    empty_graph()
    bouts = [("Jo Moon", "7", "Oak", "Al", "1", "Elm"), ("Bo", "2", "Elm", "Jo Moon", "8", "Ash")]
    bouts += [("Bo", "3", "Fir", "Al", "1", "Elm")]
    columns = [f"{side}{part}" for side in SIDES for part in ("", "_id", "_school")]
    table = pl.DataFrame(bouts, columns, orient="row")
    graphrank.load(table.with_columns(weight_class=pl.Series([125, 125, 133])), competition="open")


def test_namesakes_in_different_classes_are_told_apart(namesakes, run):
    printed, offer = run("query", "record", "-p", "name=Bo"), "give its id: 2 (Elm), 3 (Fir)."
    assert offer in printed.stderr
    assert "Elm" in printed.stdout and "Fir" in printed.stdout
    assert offer in graphrank.query(favourite(library()["record"]).replace("Ironpeak", "bo"))[0, 0]


def test_an_opponent_without_a_rank_in_the_class_counts_by_score(namesakes):
    # Al is ranked in one of his two classes, and has lost a bout in each.
    wins = pl.concat(
        [graphrank.query("best-wins", name=id_) for id_ in "73"], how="vertical_relaxed"
    )
    assert wins["opponent"].to_list() == ["Al", "Al"]
    assert (wins["opponent_rank"].count(), wins["opponent_score"].count()) == (1, 2)


def test_a_shared_name_shows_all_and_offers_their_ids(namesakes, run):
    assert "give its id: 7 (Oak), 8 (Ash)." in run("query", "record", "-p", "name=jo moon").stderr
    assert graphrank.query("record", name="Jo Moon").filter(site="all")["id"].to_list() == [
        "7",
        "8",
    ]


def test_an_id_picks_one_namesake(namesakes):
    for query in ("record", "best-wins", "across-seasons", "across-weights"):
        assert set(graphrank.query(query, name="7")["id"]) == {"7"}
    assert graphrank.query("draw-team", name="7", brief=True)["opponent"].to_list() == ["(Al)"]
    assert graphrank.query("schedule", name="8")["opponent"].to_list() == ["Bo"]
    assert graphrank.query("head-to-head", first="7", second="Al").height == 1
    assert graphrank.query("head-to-head", first="8", second="Al").is_empty()

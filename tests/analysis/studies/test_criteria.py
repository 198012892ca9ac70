import json

import graphrank
from tests.analysis.forecast.made_up import league, with_poll
from tests.helpers import games_of


def test_goodmans_criteria_tell_methods_apart():
    games = with_poll(league(teams=10, days=5), [f"t0{team}" for team in range(8)], 1)
    methods = ["win-pct", "eigenvector", "elo", "poll", "strength"]
    table = graphrank.criteria(games, methods, trials=40)
    assert table["objective"].to_list() == [True, True, True, False, True]
    assert table["impartial"].to_list()[:4] == [True, True, False, False]
    assert table["invariant"].to_list()[:4] == [True, False, True, True]


def test_a_backfiring_win_is_the_one_that_ranking_again_shows():
    results = "a>b a>c d>a a>e c>e d>e"
    found = graphrank.criteria(games_of(results), "goodman", trials=60).row(0, named=True)
    assert found["loser_rose"] > 0
    winner, _, loser, _, side, _, places = found["example"].replace(":", "").split()
    before, after = (
        dict(graphrank.rank(games_of(each), "goodman").select("name", "rank").rows())
        for each in (results, f"{results} {winner}>{loser}")
    )
    name = winner if side == "winner" else loser
    assert abs(after[name] - before[name]) == int(places)


def test_the_criteria_command_tries_every_weight_class(run):
    words = ["criteria", "examples/wrestling.csv", "-m", "win-pct", "--trials", 12]
    (record,) = json.loads(run(*words, "--format", "json").stdout)
    assert (record["trials"], record["winner_fell"], record["impartial"]) == (12, 0, True)


def test_a_method_that_spans_weight_classes_is_tried_too():
    found = graphrank.criteria("examples/wrestling.csv", "strength", trials=2)
    assert found.select("trials", "objective", "impartial").row(0) == (2, True, True)

import json

import polars as pl
import pytest

import graphrank
from graphrank.core.errors import InputError, MethodError
from tests.helpers import F5, games_of
from tests.store.snapshots import stale, value

LEAGUE = "examples/league.csv"


@pytest.fixture
def league(database):
    graphrank.load(LEAGUE)
    return database


def test_stored_scores_are_those_of_the_file(league):
    graphrank.recompute(["elo", "massey"])
    for method in ("strength", "colley", "win-pct", "elo", "massey"):
        name = method.replace("-", "_")
        rows = league.read(
            f"MATCH (t:Team) RETURN t.{name}_rank AS rank, t.name AS name, t.{name} AS score, "
            "t.wins AS wins, t.component AS component ORDER BY t.season, rank, name"
        )
        stored = pl.DataFrame(rows)
        for ranking in graphrank.rank(LEAGUE, method), graphrank.rank(method=method):
            assert ranking.select(stored.columns).drop("score").equals(stored.drop("score"))
            assert ranking["score"].to_list() == pytest.approx(stored["score"].to_list())


def test_each_run_is_recorded(league):
    graphrank.recompute("rpi:site=0.4", season=2025)
    runs = league.read(
        "MATCH (r:GraphrankRun {property: 'rpi'}) "
        "RETURN r.method, r.converged, r.at IS NULL, r.games > 0 ORDER BY r.season"
    )
    assert [list(run.values()) for run in runs] == [
        ["rpi", True, False, True],
        ["rpi:site=0.4", True, False, True],
    ]
    assert graphrank.recompute().is_empty()


ONE_GAME = "MATCH (a:Team {season: '2024'})-[r:BEAT]->(b) WITH a, r, b ORDER BY r.key LIMIT 1 "
BY_RESULTS = {("2024", "colley"), ("2024", "strength"), ("2025", "strength")}


@pytest.mark.parametrize(
    ("edit", "spares_colley"),
    [
        ("DELETE r", False),
        ("CREATE (b)-[:BEAT]->(a)", False),
        ("CREATE (b)-[s:BEAT]->(a) SET s = properties(r) DELETE r", False),
        ("SET r.weight = 2", False),
        ("SET r.rated = false", False),
        ("SET r.winner_score = r.winner_score + 1", True),
        ("SET r.date = toString(r.date + duration('P1D'))", True),
        ("SET r.site = 'neutral'", True),
    ],
)
def test_an_edit_in_cypher_makes_stale_just_what_read_it(league, edit, spares_colley):
    assert not stale(league)
    league.write(ONE_GAME + edit)
    found = stale(league)
    assert found & BY_RESULTS == BY_RESULTS - ({("2024", "colley")} if spares_colley else set())
    assert graphrank.pools()["scores"].to_list() == ["stale", "stale"]
    assert set(graphrank.recompute().select("season", "property").rows()) == found
    assert not stale(league)


def test_a_load_ranks_only_what_it_changed(league, write):
    game = write("date,season,home,away,home_score,away_score 2025-03-30,2025,Saltby,Ironpeak,9,1")
    when = "MATCH (r:GraphrankRun) RETURN r.season AS season, max(r.at) AS at ORDER BY season"
    before = league.read(when)
    graphrank.load(game, competition="league")
    after = league.read(when)
    assert after[0] == before[0]
    assert after[1]["at"] > before[1]["at"]
    assert not stale(league)


def test_a_narrowed_ranking_needs_a_property_of_its_own(league):
    full = "MATCH (t:Team) RETURN sum(t.colley * t.colley_rank)"
    before = value(league, full)
    with pytest.raises(InputError, match="stored_as='NAME'"):
        graphrank.recompute("colley", conference="Coast")
    for name in ("colley", "name", "x` = 1 //"):
        with pytest.raises(InputError, match="cannot be stored"):
            graphrank.recompute("colley", conference="Coast", stored_as=name)
    graphrank.recompute("colley", conference="Coast", stored_as="coast")
    ranked = "MATCH (t:Team) WHERE t.coast IS NOT NULL RETURN collect(DISTINCT t.conference)"
    assert value(league, ranked) == ["Coast"]
    assert value(league, full) == before
    assert not stale(league)


def test_labels_and_scores_follow_the_games(database):
    graphrank.load(games_of("a>b b>c x>y"))
    database.write("MATCH ({name: 'x'})-[r]->() DELETE r")
    graphrank.recompute()
    nodes = {
        row["n"]["name"]: row for row in database.read("MATCH (n:Team) RETURN n, labels(n) AS l")
    }
    assert set(nodes["a"]["l"]) == {"Competitor", "Team", "Component1", "Tier1"}
    assert set(nodes["x"]["l"]) == {"Competitor", "Team"}
    assert (nodes["x"]["n"]["colley"], nodes["x"]["n"]["wins"]) == (None, 0)


def test_a_method_that_cannot_run_spares_the_others(database):
    graphrank.load(games_of(F5), recompute=False)
    with pytest.raises(MethodError, match="score"):
        graphrank.recompute(["massey", "colley"])
    assert value(database, "MATCH (t:Team {name: 'e'}) RETURN t.colley") == pytest.approx(27 / 46)


def test_drop_asks_first_and_refreshes_later_seasons(league, run):
    def seasons():
        return [pool["season"] for pool in json.loads(run("list", "--format", "json").stdout)]

    run("drop", code=1)
    run("drop", "--season", "2024", input="n\n", code=1)
    assert seasons() == ["2024", "2025"]
    run("drop", "--season", "2024", input="y\n")
    assert seasons() == ["2025"]
    assert not stale(league)
    run("drop", "--all", "--yes")
    assert value(league, "MATCH (n) WHERE n:!GraphrankStore&!GraphrankWriter RETURN count(n)") == 0
    assert "graphrank load" in run("rank", code=1).stderr


def test_a_conference_of_the_rules_is_ranked_and_follows_them(database, write):
    def rules(east, west):
        return {"conferences": {"East": [*east], "West": [*west]}}

    def ranked():
        return value(database, "MATCH (t:Team) WHERE t.east IS NOT NULL RETURN collect(t.name)")

    file = write("winner,loser A,B B,C C,D D,A A,C")
    graphrank.load(file, competition="cup", rules=rules("AB", "CD"))
    graphrank.recompute("colley", conference="east", stored_as="east")
    assert sorted(ranked()) == ["A", "B"]
    graphrank.load(competition="cup", rules=rules("ABC", "D"))
    assert sorted(ranked()) == ["A", "B", "C"]
    graphrank.load(undo=True)
    assert sorted(ranked()) == ["A", "B"]

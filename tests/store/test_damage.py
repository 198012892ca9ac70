import re

import pytest

import graphrank
from graphrank.api.living import LiveGraph
from graphrank.api.watching import Keeper
from graphrank.core.errors import StoreError
from graphrank.web.service import Service
from tests.store.processes import dies
from tests.store.snapshots import stale, value

HEADER = "date,season,division,home,away,home_score,away_score,home_fga,away_fga "
GAMES = (
    "2024-01-05,2024,D1,O'Hare,Birch,3,1,5,4 2024-01-06,2024,D1,Birch,Cedar,2,1,6,2 "
    "2025-01-05,2025,D1,Cedar,O'Hare,4,1,7,3 2025-01-06,2025,D2,Dale,Elm,2,0,1,1"
)
GAME = 'MATCH (a {name: "O\'Hare", season: "2024"})-[r:BEAT]->(b) '


@pytest.fixture
def league(database, write):
    graphrank.load(write(HEADER + GAMES))
    return database


def mend_of(message):
    (cypher,) = re.findall(r"^  (MATCH .*)$", str(message), re.MULTILINE)
    return cypher


def states():
    return graphrank.pools()["scores"].to_list()


@pytest.mark.parametrize(
    ("edit", "said", "then"),
    [
        ("SET r.winner_score = '7'", "on 2024-01-05 has the text '7' as its", "r.margin = 6"),
        ("SET r.loser_score = 'one'", "the text 'one' as its loser_score", "r.margin = 2"),
        ("SET r.winner_score = [1, 2]", "[1, 2] as its winner_score", "r.winner_score IS NULL"),
        ("SET r.winner_score = 1e300", "1e+300 as its winner_score", "r.winner_score IS NULL"),
        ("SET r.loser_score = 9", "lower score", "a.name = 'Birch' AND r.margin = 6"),
        ("SET r.weight = -1", "-1 as its weight", "r.weight IS NULL"),
        ("SET r.weight = NaN", "nan as its weight", "r.weight IS NULL"),
        ("SET r.rated = 'False'", "true or false", "r.rated = false"),
        ("SET r.site = 'Away'", "'home', 'away' or 'neutral'", "r.site = 'away'"),
        ("SET r.date = '2024-02-30'", "must be a date", "r.date IS NULL"),
        ("SET r.date = 20240105", "must be a date", "r.date IS NULL"),
        ("SET r.winner_fga = 'five'", "as its winner_fga", "r.winner_fga IS NULL"),
        ("CREATE (a)-[:BEAT {weight: '2'}]->(b)", "as its weight", "r.weight = 2"),
    ],
)
def test_a_mistyped_edit_is_named_with_the_cypher_that_mends_it(league, run, edit, said, then):
    league.write(GAME + edit)
    assert ("2024", "colley") in stale(league)
    listed = run("list")
    assert "2024" in next(line for line in listed.stdout.split("\n") if "damaged" in line)
    for message in listed.stderr, run("rank", "--season", 2024, code=1).stderr:
        assert "the game of O'Hare against Birch" in message
        assert said in message
    run("query", "--write", mend_of(run("recompute", code=1).stderr))
    run("recompute")
    assert states() == ["fresh"] * 3
    assert not stale(league)
    assert value(league, f"MATCH (a {{season: '2024'}})-[r:BEAT]->() WHERE {then} RETURN count(r)")


def test_a_game_against_oneself_is_deleted_by_its_mend(league):
    league.write(GAME + "CREATE (a)-[:DREW]->(a)")
    with pytest.raises(StoreError, match="one competitor on both sides") as caught:
        graphrank.recompute("colley")
    league.write(mend_of(caught.value))
    assert graphrank.recompute().is_empty()


def test_only_the_damaged_pool_suffers(league, run, write):
    league.write(GAME + "SET r.winner_score = 'three'")
    later = write(HEADER + "2025-01-07,2025,D2,Elm,Dale,9,0,1,1", "later.csv")
    assert "O'Hare against Birch" in run("load", later, "--competition", "games").stderr
    assert "Elm" in run("rank", "--season", 2025).stdout
    keeper = Keeper()
    league.write("MATCH (a {name: 'Dale'})-[:BEAT]->(b) CREATE (b)-[:BEAT]->(a)")
    with pytest.warns(graphrank.GraphrankWarning, match="O'Hare against Birch") as said:
        assert "D2" in keeper.look()["division"]
        league.write("CREATE (:Note)")
        keeper.look()
    assert sum("Still watching" in str(each.message) for each in said) == 1
    assert value(league, "MATCH (n {name: 'Elm'}) RETURN n.wins") == 2
    assert states() == ["damaged", "fresh", "fresh"]
    assert {season for season, _ in stale(league)} == {"2024"}


def test_a_load_that_was_cut_short_leaves_the_service_its_other_pools(league, write):
    def served(service):
        return len(service.source._last.games), service.health()["status"]

    running = Service(LiveGraph({}))
    more = write(HEADER + GAMES + " 2025-01-09,2025,D2,Elm,Dale,2,1,6,2")
    assert dies(2, lambda: graphrank.load(more))
    graphrank.load(write("winner,loser Ash,Birch", "club.csv"))
    with pytest.warns(graphrank.GraphrankWarning, match="only partly loaded. Load games.csv again"):
        running.look()
    assert served(running) == (5, "ok")
    assert running.staleness({"division": "D2"})[0] == "a load was cut short"
    assert running.staleness({"competition": "club"}) is None
    assert served(Service(LiveGraph({}))) == (4, "ok")
    with pytest.raises(StoreError, match="only partly loaded"):
        Service(LiveGraph({"competition": "games", "division": "D2"}))


def test_a_load_into_a_damaged_pool_names_the_game(league, run, write):
    league.write(GAME + "CREATE (a)-[:BEAT {winner_score: 'three', date: '2024-02-30'}]->(b)")
    file = write(HEADER + GAMES + " 2024-01-09,2024,D1,Birch,Cedar,2,1,6,2")
    assert "O'Hare against Birch" in run("load", file).stderr

import random
import re
import threading

import polars as pl
import pytest

import graphrank
from graphrank.api import living, recomputing
from graphrank.api.watching import Keeper
from graphrank.core.errors import InputError, StoreError
from graphrank.core.query_library import library
from graphrank.ratings.spec import parse_method
from graphrank.store import clock, columns, copies
from graphrank.store.database import Database
from graphrank.store.lock import Lock
from graphrank.store.pulling import pull
from tests.helpers import games_of
from tests.store.processes import finish, start, wait_until
from tests.store.snapshots import stale, value

LEAGUE = "examples/league.csv"
ONE_GAME = "MATCH (a:Team {season: '2025'})-[r:BEAT]->(b) WITH a, r, b ORDER BY r.key LIMIT 1 "


@pytest.fixture
def league(database):
    graphrank.load(LEAGUE)
    return database


@pytest.fixture
def nodes_read(monkeypatch):
    """How many competitors had their games read, in each reading."""
    counts = []

    def counting(stored, nodes, requests=columns._requests):
        counts.append(nodes.height)
        return requests(stored, nodes)

    monkeypatch.setattr(columns, "_requests", counting)
    return counts


def states():
    return graphrank.pools()["scores"].to_list()


def assert_scores_are_those_of_the_games(database, method="colley"):
    rows = database.read(
        f"MATCH (t:Competitor) WHERE t.{method} IS NOT NULL "
        f"RETURN t.{method} AS score ORDER BY t.season, t.id"
    )
    ranked = graphrank.rank(method=method).sort("season", "id")
    assert [row["score"] for row in rows] == pytest.approx(ranked["score"].to_list(), abs=1e-6)


def test_the_clock_moves_with_the_writes_of_others_only(database):
    with database.exclusive():
        database.write("CREATE (:Note {text: 1})")
        first, position = clock.edit_clock(database), clock.position(database)
        database.write("CREATE (:Note)")
        database.write("MATCH (n:Absent) DELETE n")
        assert clock.edit_clock(database) == first
        assert clock.position(database) != position
        database.driver.execute_query("CREATE (:Note)")
        assert clock.edit_clock(database) != first


def test_no_game_is_read_while_nobody_edits(league, nodes_read):
    assert graphrank.recompute().is_empty()
    assert states() == ["fresh", "fresh"]
    assert Keeper().look().is_empty()
    graphrank.query("top")
    assert not nodes_read
    league.write("MATCH (t:Team) SET t.mascot = 'owl'")
    assert graphrank.recompute().is_empty()
    nodes_read.clear()
    assert states() == ["fresh", "fresh"]
    assert not nodes_read


@pytest.mark.parametrize("form", [clock.BOOKMARK, re.compile(b"another form")])
def test_whatever_the_bookmark_edits_are_seen_and_writes_come_to_an_end(league, monkeypatch, form):
    monkeypatch.setattr(clock, "BOOKMARK", form)
    assert graphrank.recompute().is_empty()
    assert states() == ["fresh", "fresh"]
    league.write(ONE_GAME + "DELETE r")
    assert states() == ["fresh", "stale"]
    keeper = Keeper()
    assert keeper.look().height
    position = clock.position(league)
    assert keeper.look().is_empty() and Keeper().look().is_empty()
    assert clock.position(league) == position


@pytest.mark.parametrize("release", ["this", "an earlier one"])
def test_seasons_go_by_their_dates(database, write, release):
    seasons = "Spring,2024-04-01,a,b Summer,2024-07-01,b,a Fall,2024-10-01,c,a"
    graphrank.load(file := write("season,date,winner,loser " + seasons), recompute=False)
    if release != "this":
        database.write("MATCH (p:GraphrankPool) SET p.middle = null, p.season_number = 0")
    in_order = [("games", season) for season in ("Spring", "Summer", "Fall")]
    assert list(pull({}, only_for=parse_method("colley")).seasons) == in_order
    graphrank.recompute()
    stored = "MATCH (t:Team) WITH t ORDER BY t.season, t.id RETURN collect(t.strength)"
    expected = graphrank.rank(file, "strength").sort("season", "id")["score"].to_list()
    assert value(database, stored) == pytest.approx(expected, abs=1e-6)
    assert not stale(database)
    nothing = dict.fromkeys(["competition", "season", "division"])
    drawn = database.read(library()["draw-team"].text, name="a", limit=9, **nothing)
    assert drawn[0]["competitor"]["season"] == "Fall"


@pytest.mark.parametrize("step", [(recomputing, "Doubts"), (recomputing, "tell"), (Lock, "prove")])
def test_an_edit_between_our_read_and_our_write_is_not_missed(league, monkeypatch, step):
    """It lands before the games are read, after that, or as the scores are being committed."""
    original, edits = getattr(*step), []

    def then_edit(*arguments):
        result = original(*arguments)
        edit = ONE_GAME + f"SET r.weight = {len(edits) + 2}"
        edits.append(editor := threading.Thread(target=league.write, args=[edit]))
        editor.start()
        editor.join(0.5)  # it may have to wait for our commit
        return result

    keeper = Keeper("colley")
    with monkeypatch.context() as patch:
        patch.setattr(*step, then_edit)
        league.write(ONE_GAME + "SET r.weight = 0.5")
        keeper.look()
    for editor in edits:
        editor.join()
    keeper.look()
    assert_scores_are_those_of_the_games(league)
    assert ("2025", "colley") not in stale(league)


def test_edits_whose_checksums_cancel_are_seen(database, write):
    graphrank.load(write("winner,loser,result a,b,SV a,c,SV b,c,SV"))
    database.write("MATCH ()-[r:BEAT]->() SET r.result = 'TB'")
    assert not stale(database)
    assert graphrank.recompute()["property"].to_list() == ["strength"]


@pytest.mark.parametrize("method", [(), "colley"])
def test_the_margin_follows_an_edited_score(league, method):
    league.write(ONE_GAME + "SET r.winner_score = r.loser_score + 55")
    graphrank.recompute(method)
    assert value(league, ONE_GAME + "RETURN r.margin") == 55
    graphrank.recompute()
    assert not stale(league)


def test_a_heavy_game_is_no_fault(league):
    league.write(ONE_GAME + "SET r.weight = 50000")
    graphrank.recompute("colley")
    assert ("2025", "colley") not in stale(league)


def test_an_edit_to_a_node_is_followed(league):
    graphrank.recompute("colley", conference="Coast", stored_as="coast", season=2025)
    graphrank.links(season=2025)
    league.write("MATCH (t:Team {name: 'Brinewick', season: '2025'}) SET t.conference = 'Plains'")
    assert states() == ["fresh", "stale"]
    assert set(graphrank.recompute()["property"]) == {"strength", "coast"}
    assert value(league, "MATCH (t:Team) RETURN count(t.coast)") == 7
    assert value(league, "MATCH (c:Conference) RETURN count(c)") == 0
    assert_scores_are_those_of_the_games(league, "strength")
    league.write("MATCH (t:Team {conference: 'Coast'}) SET t.conference = ['odd'], t.wins = 'x'")
    graphrank.recompute()
    assert value(league, "MATCH (t:Team) RETURN count(t.coast)") == 0


@pytest.mark.parametrize(
    "node",
    [
        "(:Team {name: 'New Town'})",
        "(:Competitor {name: 'New Town', competition: 'league', season: 2025})",
        "(:Competitor:Team {name: 'New Town', pool_key: 'league|2025|'})",
    ],
)
def test_a_competitor_created_in_cypher_joins_its_opponents_pool(league, node):
    league.write(ONE_GAME + f"CREATE (:Team {{name: 'Beyond'}})-[:DREW]->{node}-[:BEAT]->(a)")
    assert states() == ["fresh", "stale"]
    graphrank.recompute()
    town = value(league, "MATCH (t:Competitor:Team {name: 'New Town'}) RETURN properties(t)")
    assert (town["id"], town["season"], town["wins"], town["draws"]) == ("new town", "2025", 1, 1)
    assert value(league, "MATCH (p:GraphrankPool {season: '2025'}) RETURN p.games") == 305
    assert_scores_are_those_of_the_games(league)
    assert states() == ["fresh", "fresh"]


def test_a_ranking_counts_a_competitor_created_in_cypher(database):
    graphrank.load(games_of("a>b"))
    database.write("MATCH (a {name: 'a'}) CREATE (:Team {name: 'z'})-[:BEAT]->(a)")
    assert graphrank.rank(method="colley")["name"].to_list() == list("zab")


def test_a_second_node_for_a_competitor_is_named_with_its_mend(database):
    graphrank.load(games_of("a>b b>c"))
    database.write("MATCH (c {name: 'c'}) CREATE (:Team {name: 'A'})-[:BEAT {note: 1}]->(c)")
    with pytest.raises(StoreError, match="a second node for A") as caught:
        graphrank.recompute()
    database.write(str(caught.value).splitlines()[-1])
    graphrank.recompute()
    assert value(database, "MATCH (a {name: 'a'})-[{note: 1}]->() RETURN a.wins") == 2


def test_scores_of_an_earlier_version_of_a_method_are_stale(league):
    league.write("MATCH (r:GraphrankRun) REMOVE r.method_version, r.clock, r.digest, r.own_digest")
    assert stale(league) == {("2024", "strength"), ("2025", "strength")}
    assert states() == ["stale", "stale"]
    assert graphrank.recompute()["property"].to_list() == ["strength"] * 2
    assert not stale(league)


def test_races_are_told_apart_as_in_their_file(database):
    games = graphrank.read(
        pl.DataFrame({"winner": list("aabccb"), "loser": list("bccbaa"), "date": "2025-01-01"})
    )
    table = games.table.with_columns(result=pl.lit("PLACE"), round=pl.Series(list("111222")))
    games = graphrank.Games.of(games.competitors, table)
    graphrank.load(games, methods="elo")
    expected = graphrank.rank(games, "elo")["score"].to_list()
    assert graphrank.rank(method="elo")["score"].to_list() == pytest.approx(expected)
    assert_scores_are_those_of_the_games(database, "elo")


def test_a_conference_is_ranked_wherever_it_is_found(league):
    graphrank.load(games_of("a>b"))
    written = graphrank.recompute("colley", conference="coast", stored_as="coast")
    assert written["competition"].to_list() == ["league", "league"]
    with pytest.raises(InputError, match="Did you mean 'Coast'"):
        graphrank.recompute("colley", conference="Coats", stored_as="coast")


def test_a_library_query_says_when_its_scores_are_stale(league, run):
    assert "stale" not in run("query", "top").stderr
    league.write(ONE_GAME + "SET r.site = 'neutral'")
    assert "scores of league 2025 are stale" in run("query", "top").stderr
    for unaffected in ("top -p method=colley", "top -p season=2024", "undefeated"):
        assert "stale" not in run("query", *unaffected.split()).stderr
    league.write(ONE_GAME + "DELETE r")
    assert "league 2025 are stale" in run("query", "component", "-p", "method=colley").stderr


def test_a_library_query_waits_for_a_load_under_way(database):
    loader = start("load", LEAGUE)
    wait_until(lambda: value(database, "MATCH ()-[r:BEAT]->() RETURN count(r)"))
    assert graphrank.query("top", season=2025, method="colley")["name"][0] == "Brinewick"
    assert finish(loader)[0] == 0


@pytest.fixture
def copied(monkeypatch):
    monkeypatch.setattr(copies, "FEWEST_GAMES", 10)
    monkeypatch.setattr(copies, "MOST_READ_AGAIN", 0.5)
    monkeypatch.setattr(columns, "NODES_PER_BLOCK", 2)


def test_a_copy_spares_reading_the_games_until_they_are_edited(copied, league, nodes_read):
    graphrank.recompute("elo")  # a property's first use on a server counts as an edit
    nodes_read.clear()
    graphrank.recompute("elo", force=True)
    assert not any(nodes_read)
    assert_scores_are_those_of_the_games(league, "elo")
    league.write(ONE_GAME + "DELETE r")
    graphrank.recompute()
    assert_scores_are_those_of_the_games(league, "elo")
    graphrank.drop(everything=True)
    assert value(league, "MATCH (n:GraphrankCopy) RETURN count(n)") == 0


@pytest.mark.parametrize("seed", range(2))
def test_scores_follow_any_series_of_loads_and_edits(copied, database, write, seed):
    dice, rows = random.Random(seed), {}

    def load(count):
        for _ in range(count):
            day = dice.choice([*rows][:3] + [len(rows)] * 3) if count < 9 else len(rows)
            sides = rows.get(day, ["T{},T{}".format(*dice.sample(range(10 + len(rows) // 4), 2))])
            rows[day] = [sides[0], f"{dice.randint(1, 4)},{dice.randint(1, 4)}"]
        lines = (f"2025,2025-01-{day % 28 + 1:02},{','.join(row)}" for day, row in rows.items())
        file = write(" ".join(["season,date,home,away,home_score,away_score", *lines]))
        graphrank.load(file, recompute=False)

    load(40)
    edits = ["SET r.weight = r.weight + 1", "SET r.winner_score = r.winner_score + 1"]
    for _ in range(6):
        for _ in range(dice.randint(1, 2)):
            if dice.random() < 0.8:
                load(dice.randint(1, 2))
            else:
                database.write(ONE_GAME + dice.choice(edits))
        method = dice.choice(["colley", "massey"])
        graphrank.recompute(method)
        assert_scores_are_those_of_the_games(database, method)
        assert ("2025", method) not in stale(database)


def test_the_listed_counts_follow_edits(league):
    league.write(ONE_GAME + "CREATE (a)-[:SCHEDULED]->(b) DELETE r")
    for _ in range(2):
        assert graphrank.pools().select("games", "fixtures").rows() == [(304, 0), (302, 1)]
        graphrank.recompute("colley")


def test_only_the_ranks_and_records_that_differ_are_sent(league, monkeypatch):
    sent, original = {}, Database.write_together

    def spying(database, statements):
        for cypher, parameters in statements:
            if written := re.search(r"SET n\.`(\w+)`", cypher):
                sent[written[1]] = len(parameters["nodes"])
        return original(database, statements)

    expected = league.read("MATCH (n:Team) RETURN properties(n) AS n ORDER BY n.key")
    league.write(ONE_GAME + "SET a.wins = 'many', a.colley_rank = null, b.colley_rank = 99")
    monkeypatch.setattr(Database, "write_together", spying)
    graphrank.recompute("colley", season=2025, force=True)
    assert sent == {"colley": 36, "colley_rank": 2, "wins": 1}
    assert league.read("MATCH (n:Team) RETURN properties(n) AS n ORDER BY n.key") == expected


def test_a_ranking_reads_the_copy_and_still_sees_fixtures_and_edits(copied, league, nodes_read):
    league.write(ONE_GAME + "CREATE (a)-[:SCHEDULED]->(b)")
    graphrank.recompute()
    plain, through_copy = pull({}), pull({}, only_for=parse_method("massey"))
    assert through_copy.fixtures.height == plain.fixtures.height == 1
    assert through_copy.table["margin"].equals(plain.table["margin"])
    with league.exclusive():  # hidden from the clock, so only a copy can still have this game
        league.write(ONE_GAME + "DELETE r")
    assert len(pull({}, only_for=parse_method("massey"))) == len(plain)
    league.write(ONE_GAME + "DELETE r")
    assert len(pull({}, only_for=parse_method("massey"))) == len(plain) - 2


@pytest.mark.parametrize("change", ["edit", "load"])
def test_a_change_while_a_service_copies_the_games_is_not_missed(
    copied, database, write, monkeypatch, change
):
    rows = "winner,loser " + " ".join(f"T{number},T{number + 1}" for number in range(12))
    graphrank.load(write(rows), recompute=False)
    keep = copies._keep

    def late(*arguments):
        monkeypatch.setattr(copies, "_keep", keep)
        if change == "edit":
            database.write("MATCH (a {id: 't5'}), (b {id: 't1'}) CREATE (a)-[:BEAT]->(b)")
        else:
            graphrank.load(write(rows + " T5,T1"), recompute=False)
        keep(*arguments)

    monkeypatch.setattr(copies, "_keep", late)
    pull({}, keep_copies=True)
    assert len(pull({}, keep_copies=True)) == len(pull({})) == 13


def test_a_service_reads_no_game_after_scores_were_written(league, nodes_read, monkeypatch):
    monkeypatch.setattr(living, "REST_PER_LOOK", 0)
    source = living.LiveGraph({})
    first = source.look()
    graphrank.recompute("elo")
    nodes_read.clear()
    second = source.look()
    assert not nodes_read
    assert (second.games, second.graph == first.graph) == (first.games, False)
    league.write(ONE_GAME + "DELETE r")
    assert len(source.look().games) == len(first.games) - 1

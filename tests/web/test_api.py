import json
import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphrank
from graphrank.api import living
from graphrank.core.errors import InputError
from tests.ratings.strength.test_circumstances import ON_CLAY, RESERVE_COSTS, league


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("rank?method=colley&min-games=3&top=2", "rank -m colley --min-games 3 --top 2"),
        ("rank?intervals&seed=2", "rank --intervals --seed 2"),
        ("rank?what-if=Hollin>Fenwold", "rank --what-if Hollin>Fenwold"),
        ("table?deduct=Hollin=3&tiebreak=wins", "table --deduct Hollin=3 --tiebreak wins"),
        ("predict?first=Hollin&second=Fenwold&site=home", "predict Hollin Fenwold --site home"),
        ("predict?total=2.5&handicap=-1", "predict --total 2.5 --handicap -1"),
        ("predict?first=Hollin&second=Fenwold&scores", "predict Hollin Fenwold --scores"),
        ("rank?scores", "rank --scores"),
        ("explain?name=hollin&versus=Fenwold", "explain hollin --versus Fenwold"),
        ("history?name=Hollin", "history Hollin"),
        ("simulate?zone=a=1&zone=b=9-10&runs=99", "simulate --zone a=1 --zone b=9-10 --runs 99"),
        ("components?show=pools", "components --show pools"),
        ("links?show=pools", "links --show pools"),
    ],
)
def test_an_address_gives_its_commands_records(service, football, run, address, words):
    printed = json.loads(run(*shlex.split(words), football, "--format", "json").stdout)
    answer = service.get(f"/api/{address}").json()
    assert printed
    assert [list(row) for row in answer] == [list(row) for row in printed]
    for ours, theirs in zip(answer, printed, strict=True):
        for name, value in ours.items():
            assert value == pytest.approx(theirs[name]), name


def test_starters_and_conditions_can_be_asked_for(serving, tmp_path):
    league(clay=ON_CLAY).write_csv(tmp_path / "league.csv")
    with serving(tmp_path / "league.csv") as client:

        def margin(**asked):
            sides = {"first": "T00", "second": "T01"}
            return client.get("/api/predict", params=sides | asked).json()[0]["margin"]

        cost = margin() - margin(starter="T00=T00 Reserve")
        assert cost == pytest.approx(RESERVE_COSTS, rel=0.3)
        assert margin(condition="clay") > margin(condition="hard") + ON_CLAY
        assert client.get("/api/rank?starters").json()[0]["name"].endswith("Regular")
        clay, hard = (
            {row["name"]: row["score"] for row in client.get(f"/api/rank?condition={name}").json()}
            for name in ("clay", "hard")
        )
        assert clay["T00"] > hard["T00"]
        assert clay["T01"] < hard["T01"]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("rank?metod=elo", "Did you mean 'method'"),
        ("rank?method=elo&method=colley", "only once"),
        ("rank?before=soon", "YYYY-MM-DD"),
        ("rank?conference=x", "Leave out `conference`"),
        ("rank?format=xlsx", "'json', 'csv'"),
        ("explain", "Add the parameter `name`"),
        ("explain?name=Holin", "Did you mean 'Hollin'"),
        ("simulate?runs=100001", "100000"),
        ("simulate?seed=-1", "greater than or equal to 0"),
        ("predict?starter=Hollin=Ann", "starter"),
        ("rank?starters", "starter"),
        ("rank?condition=wet", "condition"),
        ("query/top", "Queries need Neo4j"),
        *(
            (f"{command}?{name}=x", "only for the command line")
            for command, name in [
                ("rank", "roster"),
                ("rank", "scheduler"),
                ("rank", "cypher"),
                ("rank", "plugin"),
                ("predict", "fixtures"),
            ]
        ),
    ],
)
def test_a_bad_request_names_its_remedy(service, address, message):
    answer = service.get(f"/api/{address}")
    assert answer.status_code == 400
    assert message in answer.json()["error"]


def test_no_parameter_opens_a_file(service, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("name\nHollin\n")
    assert service.get("/api/rank", params={"among": str(roster)}).status_code == 400
    assert service.get("/api/rank", params={"among": "Hollin"}).json()[0]["name"] == "Hollin"


def test_only_questions_of_ours_are_answered(service):
    assert service.post("/api/rank").status_code == 405
    assert service.get("/api/query/MATCH (n) RETURN n").status_code == 404
    assert service.get("/api/drop").status_code == 404
    hosts = {"localhost:1": 200, "rankings.example": 200, "other.example": 400, "[": 400}
    assert {h: service.get("/health", headers={"Host": h}).status_code for h in hosts} == hosts
    assert "access-control-allow-origin" not in service.get("/api/list").headers


def test_many_clients_get_the_same_answer(service):
    with ThreadPoolExecutor(50) as clients:
        answers = list(clients.map(service.get, ["/api/rank?method=massey"] * 100))
    assert {(answer.status_code, answer.text) for answer in answers} == {(200, answers[0].text)}


def test_answers_follow_the_file_and_outlast_a_bad_one(service, football, eventually):
    def games():
        return service.get("/api/list").json()[0]["games"]

    good = football.read_text()
    try:
        football.write_text(good + "2025-07-10,Hollin,Fenwold,two,0\n")
        eventually(lambda: service.get("/health").json()["status"] == "stale")
        assert games() == 70
        assert service.get("/api/table").headers["Graphrank-Stale"] == "a file cannot be read"
        assert "ago, because a file cannot be read" in service.get("/table").text
        football.write_text(good + "2025-07-10,Hollin,Fenwold,2,0")  # as Notepad saves it
        eventually(lambda: games() == 71)
        assert service.get("/health").json()["status"] == "ok"
    finally:
        football.write_text(good)
        eventually(lambda: games() == 70)


def test_a_file_that_loses_much_of_itself_is_believed_after_a_while(write, monkeypatch):
    rows = ["winner,loser", *(f"a,b{number}" for number in range(30))]
    files = living.LiveFiles([write(" ".join(rows))], {})
    assert len(files.look().games) == 30
    write(" ".join(rows[:-2]))
    assert len((files.look() or files.look()).games) == 28
    write(" ".join(rows[:20]))
    with pytest.raises(InputError, match="just lost 9 of their 28 games"):
        files.look() or files.look()
    assert files.look() is None
    later = time.monotonic() + living.SECONDS_SHRUNK
    monkeypatch.setattr(living.time, "monotonic", lambda: later)
    assert len(files.look().games) == 19


def test_a_slow_request_is_stopped_and_holds_up_no_other(serving, football, eventually):
    slow = "/api/simulate?round-robin=100&runs=100000"
    with serving(football, WORKERS=2, MOST_SECONDS=3) as service, ThreadPoolExecutor() as clients:
        assert service.get("/api/list").status_code == 200
        waiting = clients.submit(service.get, slow)
        assert service.get("/api/list").status_code == 200
        assert not waiting.done()
        assert waiting.result().status_code == 422
        eventually(lambda: service.get("/api/table").status_code == 200)


def test_a_busy_port_and_a_missing_file_are_named(service, football, run):
    assert (
        "another --port" in run("serve", football, "--port", service.base_url.port, code=1).stderr
    )
    assert "no file or folder" in run("serve", "missing.csv", "--port", 0, code=1).stderr


def test_neo4j_is_followed_and_kept_fresh(database, serving, football, eventually, write):
    def wins(address):
        return {row["name"]: row["wins"] for row in service.get(address).json()}["Corran Rovers"]

    graphrank.load(football, methods="colley")
    with serving() as service:
        assert wins("/api/rank") == wins("/api/query/top?method=colley") == 1
        graphrank.query("MATCH (:Team {name: 'Corran Rovers'})-[g:BEAT]->() DELETE g", write=True)
        eventually(lambda: wins("/api/rank") == wins("/api/query/top?method=colley") == 0)
        eventually(lambda: service.get("/api/list").json()[0]["scores"] == "fresh")

        # A damaged pool keeps its last good games, and the others go on.
        damage = "MATCH (:Team {name: 'Hollin'})-[g:BEAT]->() SET g.weight = -1"
        graphrank.query(damage, write=True)
        graphrank.load(write("winner,loser Ash,Birch"), competition="club")
        eventually(lambda: service.get("/api/rank?competition=club").status_code == 200)
        health = service.get("/health").json()
        assert (health["status"], len(health["damaged"])) == ("ok", 1)
        assert "Graphrank-Stale" not in service.get("/api/rank?competition=club").headers
        damaged = service.get("/api/rank?competition=football")
        assert damaged.headers["Graphrank-Stale"] == "a game is damaged"
        assert sum(row["wins"] + row["losses"] + row["draws"] for row in damaged.json()) == 2 * 69
        graphrank.drop(everything=True)
        eventually(lambda: "holds no games" in service.get("/api/rank").text)


def test_a_request_may_name_a_preset_but_no_file(service, football):
    table = service.get("/api/table", params={"rules": "premier-league"}).json()
    assert table[-1]["zone"] == "relegation"
    (path := football.with_name("rules.toml")).write_text("points = [2, 1, 0]")
    refused = service.get("/api/table", params={"rules": str(path)})
    assert refused.status_code == 400
    assert "no preset" in refused.json()["error"]


def test_the_pages_follow_a_rules_file(serving, football, eventually, tmp_path):
    (path := tmp_path / "rules.toml").write_text('title = "Vale <b>"\nzones = { drop = 10 }\n')
    with serving(football, "--rules", path) as client:
        for page in ("/", "/table", "/odds"):
            assert re.search("<title>.*Vale &lt;b&gt;", client.get(page).text)
        assert "drop" in client.get("/api/simulate?runs=9").json()[0]
        path.write_text("points = [30, 0, 0]\n")
        eventually(lambda: client.get("/api/table").json()[0]["points"] == 330)


def test_the_service_takes_up_newly_stored_rules(database, serving, football, eventually):
    graphrank.load(football, recompute=False)
    with serving() as client:
        assert client.get("/api/table").json()[0]["points"] == 34
        graphrank.load(rules={"points": [30, 0, 0]}, recompute=False)
        eventually(lambda: client.get("/api/table").json()[0]["points"] == 330)

"""The library's own examples and the docs' queries, on the example leagues."""

import json
import re
import shlex
from pathlib import Path

import pytest

import graphrank
from graphrank.core.query_library import library
from graphrank.localdb.browser import favourite
from graphrank.store.binding import checked, resolved
from graphrank.store.database import connect
from tests.cypher.cup import empty_graph

ROOT = Path(__file__).parents[2]
EMPTY = "stale-pools", "edits", "bridge-games", "starters"
BYSTANDERS = 5_000
PADDING = """
UNWIND range(1, $count) AS i
CREATE (a:Competitor:Team {pool_key: 'padding' + i % 50, id: 'a' + i, name: 'a' + i,
  competition: 'padding', season: toString(i % 50), division: ''})-[:BEAT]->(a)
"""


@pytest.fixture(scope="module", autouse=True)
def leagues():
    empty_graph()
    for name in ("wrestling", "league"):
        graphrank.load(ROOT / "examples" / f"{name}.csv")
    graphrank.links(None, "colley", competition="league")
    # On a tiny graph, the planner rightly prefers scans.
    graphrank.query(PADDING, write=True, count=BYSTANDERS)


def operators(plan):
    yield plan
    for child in plan.get("children", []):
        yield from operators(child)


@pytest.mark.parametrize("name", library())
def test_each_example_runs(name, run):
    program, *arguments = shlex.split(library()[name].remark("Example"))
    assert [program, *arguments[:2]] == ["graphrank", "query", name]
    records = json.loads(run(*arguments, "--format", "json").stdout)
    assert bool(records) == (name not in EMPTY)
    assert all(list(record) == library()[name].columns for record in records)


@pytest.mark.parametrize("name", sorted(library().keys() - {"edits"}))  # it reads no competitor
def test_each_query_reaches_competitors_through_an_index(name):
    query, database = library()[name], connect()
    assert set(re.findall(r"\$(\w+)", query.body)) == set(query.parameters)
    values = resolved(database, query, checked(query, query.example))
    with database.session() as session:
        plan = session.run(f"CYPHER replan=force PROFILE {query.text}", values).consume().profile
    steps = [(step["operatorType"], step["args"].get("Details", "")) for step in operators(plan)]
    assert any("IndexSeek" in kind for kind, _ in steps)
    scanned = {re.sub(r"^.*?:(\w+).*", r"\1", text) for kind, text in steps if "Scan" in kind}
    few = {"GraphrankPool", "Conference"}
    if name == "starters":  # they are kept on the runs, of which each pool has a handful
        few.add("GraphrankRun")
    assert scanned <= few


# One of each shape, as the server takes a second or two to plan a favourite.
SHAPES = "record upsets conference-records component chain-of-wins draw-components stale-pools"


@pytest.mark.parametrize("name", SHAPES.split())
def test_a_favourite_answers_as_its_query_does(name):
    query = library()[name]
    needed = {key: query.example[key] for key, one in query.parameters.items() if one.required}
    expected = graphrank.query(query.text, checked(query, needed), brief=True)
    found = graphrank.query(favourite(query), brief=True)
    assert found.columns == ["note", *expected.columns]
    if name in EMPTY:
        assert found["note"].to_list() == [query.remark("If none")]
    else:
        assert found.rows() == [(None, *row) for row in expected.rows()] != []


def asked(name, old, new):
    """A favourite's answer, after a change to its first line."""
    cypher = favourite(library()[name])
    assert old in cypher
    return graphrank.query(cypher.replace(old, new, 1), brief=True)


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("first: 'Ironpeak'", "first: ' IRONPEAK'", None),
        ("season: null", "season: 2025", None),
        (
            "'Ironpeak'",
            "'Ironpeek'",
            "No competitor is stored as 'Ironpeek'. Did you mean 'Ironpeak'?",
        ),
        ("season: null", "season: '1999'", "No season is stored as '1999'."),
        ("'Ironpeak'", "'Far Skerry'", "These two never met."),
    ],
)
def test_a_favourite_finds_a_value_or_says_what_it_did_not_find(old, new, note):
    found = asked("head-to-head", old, new)
    assert found["note"][0] == note
    assert (found["winner"][0] is None) == bool(note)


def test_a_favourite_says_that_its_scores_are_stale():
    edit = "MATCH (:Wrestler {division: '149'})-[game:BEAT]->() SET game.weight = $weight"
    graphrank.query(edit, write=True, weight=2)
    try:
        notes = [asked("top", "division: null", f"division: {d}")["note"][0] for d in (149, "''")]
    finally:
        graphrank.query(edit, write=True, weight=1)
    assert "wrestling 2025 149 are stale (edited since)" in notes[0]
    assert notes[1] is None


DOCUMENTED = re.findall(
    r"```cypher\n(.*?)```\s*```text\n(.*?)```", (ROOT / "docs" / "cypher.md").read_text(), re.DOTALL
)


@pytest.mark.parametrize(("cypher", "shown"), DOCUMENTED, ids=range(len(DOCUMENTED)))
def test_the_docs_show_what_their_queries_print(cypher, shown, run):
    assert run("query", cypher).stdout == shown


def test_the_docs_list_the_library():
    page = (ROOT / "docs" / "cypher.md").read_text()
    assert len(DOCUMENTED) == page.count("```cypher")
    assert [name for name in library() if f"`{name}`" not in page] == []


def test_the_example_files_are_what_their_generator_writes(tmp_path):
    from graphrank.examples.generate import write

    write(tmp_path)
    for name in ("league.csv", "wrestling.csv"):
        assert (tmp_path / name).read_text() == (ROOT / "examples" / name).read_text()

"""Links to Browser, and the queries in them."""

import zipfile
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

import graphrank
from graphrank.core.query_library import library
from graphrank.store.database import connect
from graphrank.store.writeback import COMPONENT_LABELS, TIER_LABELS
from graphrank.views.browser import link
from tests.cypher.cup import A, B, C, D, E, F, G, empty_graph, load_cup


@pytest.fixture(scope="module", autouse=True)
def cup():
    empty_graph()
    load_cup()


@pytest.mark.parametrize(
    ("arguments", "first_column"),
    [
        (["components", "--limit", 2], [A, G]),
        (["top", "--method", "win-pct", "--limit", 2], [G, A]),
        (["team", F], [F, F]),
        (["team", E.upper()], [E, E]),
        (["path", A, C], [A, C]),
        (["conferences"], ["North", "East", "West"]),
    ],
)
def test_the_query_in_a_link_to_another_server_runs_as_it_is(
    run, monkeypatch, arguments, first_column
):
    other = replace(connect(), browser_url=None)
    monkeypatch.setattr("graphrank.api.querying.connect", lambda: other)
    result = run("browse", *arguments, "--season", 2016)
    assert "Sign in" in result.stderr
    (cypher,) = parse_qs(urlsplit(result.stdout.strip()).query)["arg"]
    assert "LIMIT" in cypher
    assert not set("&#") & set(cypher)
    found = graphrank.query(cypher, brief=True).to_series().to_list()
    assert sorted(found) == sorted(f"({name})" for name in first_column)


def test_the_latest_pool_is_the_default_and_is_named(run):
    result = run("browse")
    assert "Showing cup 2017" in result.stderr
    assert connect().uri.partition("//")[2] in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["component"], "Did you mean 'components'"),
        (["team"], "team NAME"),
        (["path", B], "path FIRST SECOND"),
        (["team", D, "--season", 2017], "No competitor in cup 2017"),
        (["components", "--method", "rpi"], "Only the view `top`"),
    ],
)
def test_mistakes(run, arguments, words):
    assert words in run("browse", *arguments, code=1).stderr


@pytest.mark.parametrize(
    ("uri", "start"),
    [
        ("bolt://db.example:7687", "http://db.example:7474/browser/?dbms=bolt://ann@db.example"),
        ("neo4j+s://db.example", "https://db.example:7473/browser/?dbms=neo4j%2Bs://ann@"),
        ("neo4j+s://abc.databases.neo4j.io", "https://browser.neo4j.io/?dbms="),
    ],
)
def test_links_for_other_servers(uri, start):
    assert link("RETURN 1", uri, "ann", None).startswith(start)


def test_files_for_another_browser(run, tmp_path):
    grass, favourites = run("browse", "--files", tmp_path / "new").stdout.splitlines()
    style = (tmp_path / "new" / grass).read_text()
    assert all(f"node.{label} " in style for label in COMPONENT_LABELS + TIER_LABELS)
    with zipfile.ZipFile(favourites) as archive:
        assert len(archive.namelist()) == len(library())
        top = archive.read("graphrank/top.cypher").decode()
    assert top.startswith("// top\n// The top of a ranking\n")
    assert "WITH {method: 'strength', competition: null" in top

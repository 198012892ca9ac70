"""The demo, and the private server's Browser in headless Chromium."""

import re
from urllib.parse import quote, urlsplit

import polars as pl
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import graphrank
from graphrank.cli.main import cli
from graphrank.core.query_library import library
from graphrank.localdb.lifecycle import ensure_running
from tests.chromium import PATIENCE, chromium
from tests.cypher.cup import A, B, C, F, empty_graph

NODES = "g.node circle.b-outline"
FRAME, CAPTION = "[data-testid=frame]", ".graphrank-caption"
# The nodes that some arrow between two others runs through, from the drawn paths.
CROSSED = """paths => paths.flatMap(path => {
    const {source, target} = path.parentElement.__data__, length = path.getTotalLength();
    const place = path.parentElement.transform.baseVal.consolidate().matrix;
    const points = Array.from({length: 80},
        (_, step) => path.getPointAtLength(length * step / 80).matrixTransform(place));
    return [...document.querySelectorAll('g.node')].map(node => node.__data__)
        .filter(node => node !== source && node !== target)
        .filter(node => points.some(({x, y}) => Math.hypot(x - node.x, y - node.y) < node.radius))
        .map(node => node.propertyMap.name)
})"""


@pytest.fixture(scope="module")
def demo():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NEO4J_URI", raising=False)
        empty_graph()
        yield CliRunner().invoke(cli, ["demo"], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def page(demo):
    """Browser, signed in through the demo's link."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE)
        page.answered = []
        page.on("response", lambda response: page.answered.append(response.url))
        page.goto(re.search(r"http://\S+", demo)[0])
        expect(page.get_by_test_id("connect")).to_be_in_viewport()
        page.get_by_test_id("password").fill(ensure_running().password)
        page.get_by_test_id("connect").click()
        # Browser saves the sign-in a moment later; leaving sooner would lose it.
        page.wait_for_function(
            "password => localStorage['neo4j.connections']?.includes(password)",
            arg=ensure_running().password,
        )
        yield page


def drawn(page):
    page.wait_for_selector(NODES)
    return page.locator(NODES).evaluate_all(
        """circles => circles.map(circle => ({...circle.__data__.propertyMap,
            fill: circle.getAttribute('fill'), radius: +circle.getAttribute('r'),
            caption: [...circle.parentElement.querySelectorAll('text')]
                .map(line => line.textContent.trim()).join(' ').trim()}))"""
    )


def test_the_demo_ranks_both_leagues_and_can_be_run_again(demo, run):
    assert "made up" in demo
    assert re.search(r"demo-league 2025\nrank +name.*\n +1 ", demo)
    assert demo.count("demo-wrestling 2025") == 4
    assert ensure_running().password not in demo
    assert len(re.search(r"http://\S+", demo)[0]) < 140
    assert run("demo").stdout == demo
    assert graphrank.pools()["games"].sum() == 899


def test_signing_in_shows_the_components_in_colours_with_the_best_larger(page):
    nodes = drawn(page)
    expect(page.get_by_title("Close fullscreen")).to_be_visible()
    assert ":style" not in page.inner_text("body")
    assert page.locator("g.relationship").count() == 34  # Browser adds none of its own
    assert all(node["caption"] == node["name"] for node in nodes)
    assert len(nodes) == 36
    colours = {(node["component"], node["fill"]) for node in nodes}
    assert colours == {("1", "#56B4E9"), ("2", "#E69F00")}
    radii = [node["radius"] for node in sorted(nodes, key=lambda node: int(node["strength_rank"]))]
    assert radii == sorted(radii, reverse=True)
    assert len(set(radii)) == 4


def test_a_picture_says_what_it_leaves_out_and_no_arrow_runs_through_a_node(page):
    page.wait_for_selector("svg.settled")
    expect(page.locator(CAPTION)).to_contain_text("left out. The pool has 303 games among 36")
    assert page.locator("g.relationship path.b-outline").evaluate_all(CROSSED) == []


def test_a_click_on_a_node_shows_its_scores(page):
    page.locator("g.node").filter(has_text="Brinewick").click()
    expect(page.locator(CAPTION)).to_contain_text("win_pct 0.850, rank 1")
    expect(page.get_by_test_id("viz-details-pane-properties-table")).to_contain_text("colley")


def test_favourites_give_rows_as_they_stand(page):
    page.get_by_title("Close fullscreen").click()
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_test_id("expandFolder-graphrank").click()
    assert page.locator("[data-testid^=scriptTitle-]").count() >= len(library())
    for name in ("head-to-head", "top", "edits", "draw-path"):
        page.get_by_test_id(f"scriptTitle-{name}").locator("..").get_by_title("Run").dispatch_event(
            "click"
        )
        frame = page.locator(FRAME).filter(has_text=f"// {name} //".replace(" ", "\xa0")).first
        answer = frame.locator("g.node, tbody tr, [data-testid=cypherFrameErrorMessage]").first
        answer.wait_for(state="attached")
        assert not frame.get_by_test_id("cypherFrameErrorMessage").count(), frame.inner_text()
        assert bool(frame.locator("g.node").count()) == name.startswith("draw-")
        frame.get_by_title("Close", exact=True).dispatch_event("click")


def test_awkward_and_long_names_are_whole_and_namesakes_show_their_schools(page):
    awkward = f"{A} {B} {C} {F}"
    people = [
        ("Jo Moon", "Oak"),
        ("Jo Moon", "Wolframsburgh-Eschenbach"),
        ("Shawn Van Dess", "Fenn State"),
        ("Featherstonehaugh-Cholmondeley", "Elm"),
    ]
    bouts = [(awkward, "Ash", "0", *person, str(id_)) for id_, person in enumerate(people, 1)]
    columns = [f"{side}{part}" for side in ("winner", "loser") for part in ("", "_school", "_id")]
    graphrank.load(pl.DataFrame(bouts, columns, orient="row"), competition="open")
    page.goto(graphrank.browse("team", awkward, competition="open"))
    assert {node["caption"] for node in drawn(page)} == {f"{awkward} Ash", *map(" ".join, people)}


def test_a_name_in_a_link_stays_a_name(page):
    name = "x' OR '\\u0027 &arg=%27"
    page.goto(graphrank.browse("team", "Ironpeak").replace("Ironpeak", quote(name)))
    expect(page.locator("tbody")).to_contain_text("No competitor is stored as 'x' OR '")
    expect(page.locator("tbody")).to_contain_text("u0027 &arg=%27'.")


def test_a_link_with_any_other_query_waits_for_the_user(page):
    query = "&cmd=edit&arg=RETURN 1"
    page.goto(graphrank.browse("team", "Ironpeak").replace("&draw=team", query + "&draw=other"))
    expect(page.locator(FRAME)).to_contain_text("You are connected")
    expect(page.get_by_test_id("activeEditor")).to_contain_text("RETURN")
    assert page.locator(FRAME).count() == 1


def test_the_page_reaches_no_other_host(page):
    hosts = {urlsplit(url).hostname for url in page.answered if url.startswith("http")}
    assert hosts == {"127.0.0.1"}
    policy = page.request.get(page.url).headers["content-security-policy"]
    assert policy.startswith("default-src 'self'")
    assert not re.search(r"https?:|\*", policy)

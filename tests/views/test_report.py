"""The report as a fan meets it: opened from a file, in a real browser."""

from contextlib import ExitStack
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import graphrank
from graphrank.core.safe_text import printable
from tests.browsing import names, watched
from tests.chromium import chromium
from tests.views.test_site import pages_in

LONG = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch FC"
# The worst contrast between any text and what lies behind it, by WCAG's formula.
WORST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => ((part / (colour.startsWith("rgb") ? 255 : 1) + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
    ? behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  const texts = [...document.querySelectorAll("main :is(p, h2, h3, li, td, th, b, small)")];
  return Math.min(...texts.map((node) => {
    const ratio = light(getComputedStyle(node).color) / light(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield cache(lambda scripts: browser.new_page(java_script_enabled=scripts))


@pytest.fixture
def visit(tab):
    def visit(path, address="", width=1280, scripts=True, theme="light"):
        page = tab(scripts)
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme, media="screen")
        watching.enter_context(watched(page, path.as_uri())).goto(path.as_uri() + address)
        return page

    with ExitStack() as watching:
        yield visit


@pytest.fixture(scope="module")
def vale(league, tmp_path_factory):
    games = pl.read_csv(league.with_name("football.csv"))
    games = games.with_columns(pl.col(pl.String).replace("Eskmouth", LONG))
    path = tmp_path_factory.mktemp("report") / "vale.html"
    return graphrank.report(games, path, rules=league.with_name("football.toml"))


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Two weights with namesakes, accents and short forms. The second has 43 wrestlers."""
    people = [("José Núñez", "Oak"), ("Jo Moon", "Oak"), ("Jo Moon", "Michigan St")]
    people += [("Dan O\u2019Tarn", "Oak"), ("Søren Łask", "Oak"), ("Jo Moonie", "Oak")]
    people += [(f"Man {number}", "Ash") for number in range(42)]
    pairs = {"125": combinations(range(5), 2), "133": ((a, a + 1) for a in range(5, 47))}
    bouts = [
        (weight, str(a), *people[a], "big_twelve", str(b), *people[b], "big_twelve")
        for weight, own in pairs.items()
        for a, b in own
    ]
    parts = ("_id", "", "_school", "_conference")
    sides = [f"{side}{part}" for side in ("winner", "loser") for part in parts]
    table = pl.DataFrame(bouts, ["weight_class", *sides], orient="row")
    return graphrank.report(table, tmp_path_factory.mktemp("report") / "crowd.html", "colley")


def test_names_lead_on_and_back_returns_to_the_page_as_it_was_left(visit, vale):
    page = visit(vale)
    ranked = names(page, "ranking")
    page.locator("#ranking").get_by_role("button", name="#").click()
    page.locator("#ranking").get_by_role("button", name="#").click()
    assert names(page, "ranking") == ranked[::-1]
    page.locator("#ranking").get_by_role("button", name="Team").click()
    assert names(page, "ranking") == sorted(ranked, key=str.casefold)

    page.locator("#ranking").get_by_role("link", name="Hollin").click()
    expect(page.locator("h1")).to_have_text("Hollin")
    expect(page.locator("#timeline polyline")).to_have_count(1)
    page.get_by_role("link", name="See in the network").click()
    expect(page.locator("#network text.picked")).to_have_text("Hollin")
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator("#network .chart").evaluate("c => c.scrollWidth > 1.9 * c.clientWidth")
    page.locator("#network circle").nth(-2).click()
    expect(page.locator("h1")).to_have_text(next(name for name in ranked if name != "Hollin"))
    page.evaluate("history.go(-3)")
    expect(page.locator("h1")).to_have_text("Vale League")
    assert names(page, "ranking") == sorted(ranked, key=str.casefold)
    assert page.evaluate("scrollY") > 0


def test_any_two_conferences_can_be_picked_and_those_that_never_met_look_so(visit, tmp_path):
    games = [("a", "b"), ("b", "c"), ("c", "d"), ("b", "c"), ("d", "e"), ("e", "f"), ("x", "y")]
    codes = dict(zip("abcdefxy", np.repeat(["big_ten", "acc", "ivy", "far"], 2), strict=True))
    table = pl.DataFrame(games, ["winner", "loser"], orient="row")
    table = table.with_columns(pl.all().replace(codes).name.suffix("_conference"))
    page = visit(graphrank.report(table, tmp_path / "links.html", "colley"), "#network")
    assert "Of 6 pairs of conferences, 4 never met." in page.inner_text("#links")
    assert page.locator("#links td.heat0").all_inner_texts() == ["\N{EN DASH}"] * 8

    page.get_by_label("Second conference").select_option("Big Ten")
    for other, words in {
        "ACC": "They can be compared. ACC and Big Ten met 2 times, and Big Ten went 2-0.",
        "Ivy": "only through other opponents. Ivy and Big Ten never met. In mean rating, Big Ten",
        "Far": "They cannot be compared. Far and Big Ten never met. No chain of results",
    }.items():
        page.get_by_label("First conference").select_option(other)
        assert words in page.inner_text(".verdict")
    page.locator(".heat-map").get_by_role("cell", name="0-1").click()
    assert "Ivy and ACC met once, and ACC went 1-0." in page.inner_text(".verdict")


def test_the_search_finds_and_suggests(visit, crowd):
    page = visit(crowd)
    for typed, found in {
        "jose nunez": ["José Núñez"],
        "o'tarn": ["Dan O\u2019Tarn"],
        "LASK, soren": ["Søren Łask"],
        "jo moon mich": ["Jo Moon (Michigan St)"],
        "oak 133": ["Jo Moonie"],
        "Michigan State": ["Michigan St", "Jo Moon (Michigan St)"],
        "Big Twelve": ["Big 12"],
        "Soren Lusk": ["Søren Łask"],
        "nobody": [],
    }.items():
        page.fill("#search", typed)
        expect(page.locator("#found b")).to_have_text(found)


def test_the_keyboard_picks_among_namesakes_and_the_menu_keeps_in_step(visit, crowd):
    page = visit(crowd)
    page.get_by_label("Weight").select_option("133")
    expect(page.locator("h1")).to_have_text("Weight 133")
    page.fill("#search", "jo moon")
    page.keyboard.press("Enter")  # several fit, so it opens none
    expect(page.locator("#found a").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Jo Moon (")
    expect(page.get_by_label("Weight")).to_have_value("#?division=125")
    page.go_back()
    expect(page.get_by_label("Weight")).to_have_value("#?division=133")
    page.reload()
    expect(page.locator("h1")).to_have_text("Weight 133")


def test_a_long_table_opens_and_is_printed_whole(visit, crowd):
    page = visit(crowd, "#?division=133")
    expect(page.locator("#ranking tbody tr:visible")).to_have_count(25)
    page.emulate_media(media="print")
    assert len(names(page, "ranking")) == 43
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show all 43").click()
    assert len(names(page, "ranking")) == 43


@pytest.mark.parametrize(("theme", "paper"), [("light", "255, 255, 255"), ("dark", "25, 32, 42")])
def test_a_phone_shows_scores_and_long_names_in_either_theme(visit, vale, theme, paper):
    page = visit(vale, width=390, theme=theme)
    for heading in ("F", "A", "+/\N{MINUS SIGN}", "Pts", "Rating"):
        box = page.get_by_role("button", name=heading, exact=True).bounding_box()
        assert box["x"] + box["width"] < 390
    for link, heading in [(LONG, LONG), ("Table",) * 2, ("Odds",) * 2, ("Network",) * 2]:
        assert page.evaluate(WORST_CONTRAST) >= 4.5
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("link", name=link, exact=True).first.click()
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.locator("h1")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("#network")).to_have_css("background-color", f"rgb({paper})")


def test_a_mail_preview_without_scripts_has_the_front_page(visit, vale):
    page = visit(vale, scripts=False)
    assert len(names(page, "table")) == len(names(page, "ranking")) == 10
    assert page.locator("#next .bar").first.is_visible()
    assert not page.locator("#timeline").is_visible()


def test_odd_names_stay_text(visit, odd_games, odd_names, tmp_path):
    page = visit(graphrank.report(odd_games, tmp_path / "odd.html", "colley"))
    shown = [printable(name) for name in odd_names]
    assert page.inner_text("h1") == odd_names[1]
    assert names(page, "ranking") == shown
    for name in (shown[2], shown[-2]):
        page.locator("#ranking td.name > a").filter(has_text=name).click()
        expect(page.locator("h1")).to_have_text(name)
        page.get_by_role("link", name="See in the network").click()
        expect(page.locator("#network text.picked")).to_contain_text(name[:20])
        assert page.locator("img, body script:not([type])").count() == 0
        page.get_by_role("link", name="Overview").click()


def test_the_command_writes_whole_files_only(run, league, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(
        "report",
        league,
        "--season",
        2025,
        "-m",
        "colley",
        "--compare",
        "elo:k=40",
        "--title",
        "Ours",
    )
    assert "never meet" in result.stderr
    written = Path("graphrank-report.html").read_text("utf-8")
    assert ">Ours</h1>" in written
    assert "<b>elo:k=40</b>" in pages_in(Path("graphrank-report.html"))["#network"]

    assert "no season '1999'" in run("report", league, "--season", 1999, code=1).stderr
    assert "end its name in .html" in run("report", league, "-o", "league.csv", code=1).stderr
    assert "no folder" in run("report", league, "-o", "nowhere/a.html", code=1).stderr
    assert [path.read_text("utf-8") == written for path in tmp_path.iterdir()] == [True]


def test_neo4j_gives_the_same_report_and_is_left_alone(database, league, tmp_path):
    football = league.with_name("football.csv")
    graphrank.load(football, recompute=False)
    from_file = graphrank.report(football, tmp_path / "file.html")
    everything = "MATCH (n) RETURN properties(n) AS found ORDER BY elementId(n)"
    before = database.read(everything)
    assert graphrank.report(None, tmp_path / "db.html").read_bytes() == from_file.read_bytes()
    assert database.read(everything) == before

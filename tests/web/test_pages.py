"""The service's pages, in real browsers."""

import re

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import graphrank
from tests.browsing import names, watched
from tests.chromium import chromium
from tests.firefox import firefox


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page(viewport={"width": 390, "height": 800})


@pytest.fixture
def visit(tab, service):
    with watched(tab, "http://127.0.0.1:") as page:

        def visit(address, client=service):
            page.status = page.goto(f"{client.base_url}{address}").status
            return page

        yield visit
        page.goto("about:blank")


def test_a_reader_gets_about_and_on_to_a_forecast(visit, odd_name, football):
    page = visit("/?fbclid=1&utm_source=mail")
    expect(page.locator("#table tbody tr")).to_have_count(10)
    page.locator("#ranking").get_by_role("link", name=odd_name).click()
    expect(page.locator("h1")).to_have_text(odd_name)
    expect(page.locator("#results tbody tr")).to_have_count(14)
    expect(page.locator("#timeline polyline")).to_have_count(1)
    for tab, mark in [("Table", ".chip"), ("Odds", ".heat-map"), ("Network", "circle")]:
        page.locator("nav").get_by_role("link", name=tab).click()
        expect(page.locator("h1")).to_have_text(tab)
        assert page.locator(f"main {mark}").count()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.fill("#search", "holin")
    page.locator("#found a").first.click()
    expect(page.locator("h1")).to_have_text("Hollin")
    page.get_by_role("link", name="Forecast a game").click()
    page.get_by_label("Its opponent").fill("Fenwolde")
    page.get_by_role("button", name="Forecast").click()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'Fenwold'")
    page.get_by_label("Its opponent").fill("Fenwold")
    page.get_by_role("button", name="Forecast").click()
    expect(page.locator("h1")).to_have_text("Hollin against Fenwold")
    chance = graphrank.predict(football, "Hollin", "Fenwold")["win"].item()
    expect(page.locator("#forecast .chances b").first).to_have_text(f"{chance:.0%}")
    assert page.locator("#meeting tbody tr").count()


def test_firefox_shows_the_service_and_the_report(service, football, tmp_path):
    def find(path):
        return next(iter(send("FindElement", using="xpath", value=path).values()))

    report = graphrank.report(football, tmp_path / "report.html").as_uri()
    with firefox(tmp_path) as send:
        for address in (str(service.base_url), report):
            send("Navigate", url=address)
            send("ElementSendKeys", id=find("//input[@id='search']"), text="holin")
            for link, heading, drawn in [
                ("//*[@id='found']//a", "Hollin", "polyline"),
                ("//nav//a[.='Table']", "Table", "td"),
                ("//nav//a[.='Odds']", "Odds", "td"),
                ("//nav//a[.='Network']", "Network", "circle"),
                ("//nav//a[.='Overview']", "Football", "rect"),
            ]:
                send("ElementClick", id=find(link))
                find(f"//h1[.='{heading}']")
                assert send("IsElementDisplayed", id=find(f"//main//*[local-name()='{drawn}']"))


def test_the_odds_keep_a_deduction_and_take_new_zones(visit):
    page = visit("/table?deduct=Hollin=30")
    page.get_by_role("link", name="Odds").click()
    page.get_by_label("A zone and its places").fill("down 9")
    page.get_by_role("button", name="Show these zones").click()
    expect(page.get_by_role("alert")).to_contain_text("down=18-20, not 'down 9'")
    page.get_by_label("A zone and its places").first.fill("down=9-10")
    page.get_by_role("button", name="Show these zones").click()
    expect(page.get_by_role("columnheader", name="down")).to_be_visible()
    assert names(page, "odds")[-1] == "Hollin"


def test_a_wrong_name_or_address_gets_a_page_that_leads_on(visit, service):
    page = visit("/competitor?name=<b>Holin")
    assert page.status == 400
    expect(page.get_by_role("alert")).to_contain_text("Nobody is named '<b>Holin'")
    page.locator("#found").get_by_role("link", name="Hollin").click()
    expect(page.locator("h1")).to_have_text("Hollin")
    assert visit("/no/such/page").status == 404
    page.get_by_role("link", name="Go to the front page").click()
    expect(page.locator("#ranking")).to_be_visible()
    assert "/docs" in service.get("/api/nothing").json()["error"]
    assert service.get("/api/rank?fbclid=1").status_code == 400


def test_the_pages_and_the_apis_description_work_under_a_proxys_prefix(visit, service):
    def proxy(route):
        _, prefix, rest = route.request.url.partition("/club")
        assert prefix, route.request.url
        answer = service.get(rest)
        route.fulfill(status=answer.status_code, headers=answer.headers, body=answer.content)

    page = visit("/health")
    with page.route("**/*", proxy):
        visit("/club/table").get_by_role("link", name="The figures as data").click()
        page.get_by_text("/api/list").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"games": 70')


def test_a_page_and_an_embed_renew_and_keep_the_sort_and_the_search(visit, service, football):
    assert "frame-ancestors 'none'" in service.get("/table").headers["Content-Security-Policy"]
    page, good = visit("/health"), football.read_text()
    page.set_content('<iframe src="/embed/rank?top=3&utm_source=x"></iframe>')
    embed = page.frame_locator("iframe")
    expect(embed.locator("tbody tr")).to_have_count(3)
    expect(embed.locator("th").filter(has_text=re.compile("^(sd|[WDL])$"))).to_have_text([*"WDL"])
    try:
        football.write_text(good.replace("Bexcombe", "Bexley"))
        expect(embed.locator("tbody")).to_contain_text("Bexley")
        visit("/table").get_by_role("button", name="Team").click()
        page.fill("#search", "hol")
        football.write_text(good.replace("Bexcombe", "Zexley"))
        expect(page.locator("tbody tr").last).to_contain_text("Zexley")
        expect(page.locator("#search")).to_be_focused()
        expect(page.locator("#search")).to_have_value("hol")

        football.write_text(good + "2025-07-10,Hollin,Fenwold,two,0\n")
        expect(page.locator("#status")).to_contain_text("ago, because a file cannot be read")
        expect(page.locator("#status")).not_to_have_text(page.inner_text("#status"))
    finally:
        football.write_text(good)
    expect(page.locator("#status")).to_be_hidden()


def test_pages_come_from_neo4j_and_notice_that_the_service_stops(
    database, serving, visit, football, eventually
):
    graphrank.load(football, rules={"zones": {"down": 10}}, recompute=False)
    with serving("--title", "Our league") as client:
        page = visit("/", client)
        assert page.title() == page.inner_text("h1") == "Our league"
        assert names(page, "table") == graphrank.table(football)["name"].to_list()
        expect(page.locator("#table tr.down")).to_have_count(1)
        page.locator("#table").get_by_role("link", name="Hollin").click()
        expect(page.locator("#results tbody tr")).to_have_count(14)
        eventually(lambda: client.get("/api/list").json()[0]["scores"] == "fresh")
        graphrank.query(
            "MATCH (:Team {name: 'Hollin'})-[g:BEAT]-() WITH g LIMIT 1 DELETE g", write=True
        )
        expect(page.locator("#results tbody tr")).to_have_count(13)
    expect(page.locator("#status")).to_contain_text("The server is not answering")


def test_a_season_of_wrestlings_size_opens_at_once_and_has_everyone(serving, visit, tmp_path):
    """22,000 bouts among 6,000 wrestlers at ten weights."""
    random = np.random.default_rng(0)
    weight, pair = random.integers(10, size=22_000), random.integers(600, size=(2, 22_000))
    pair[1] = (pair[0] + 1 + pair[1] % 599) % 600
    winner, loser = np.sort(pair, axis=0) + 600 * weight
    days = np.datetime64("2024-11-01") + random.integers(140, size=22_000)
    bouts = pl.DataFrame({"date": days, "weight_class": 125 + 8 * weight, "w": winner, "l": loser})
    bouts.select(
        "date", "weight_class", winner=pl.format("Man {}", "w"), loser=pl.format("Man {}", "l")
    ).write_csv(path := tmp_path / "bouts.csv")

    with serving(path) as client:
        first = client.get("/")
        # No slow part holds it up.
        assert ('id="sequel"' in first.text, "Likely rank<" in first.text) == (True, False)
        page = visit("/table?division=197", client)
        assert page.get_by_label("Weight").locator("option").count() == 10
        assert page.locator("tbody tr").count() > 590
        last = re.findall(r'href="./competitor\?id=([^"]*)"', first.text.partition("</table>")[0])[
            -1
        ]
        visit(f"/network#{last.replace('+', '%20')}", client)
        expect(page.locator("#network text.picked")).to_have_text(last.replace("+", " ").title())
        expect(page.locator("#links")).to_be_visible()  # which follows by itself

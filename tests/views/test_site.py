"""What the pages say, as the service and the report both make them. No browser is needed."""

import base64
import datetime
import gzip
import json
import re
from concurrent.futures import Future
from html import unescape
from itertools import combinations
from unittest.mock import Mock
from urllib.parse import parse_qsl

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphrank
from graphrank.api import reporting
from graphrank.api.pages import Page
from graphrank.api.site import Edition, Site
from graphrank.core.fits import fitting_once
from graphrank.core.games import Pool
from graphrank.core.graph import Graph
from graphrank.core.notes import held_back
from graphrank.ratings.strength import model
from graphrank.rules.files import with_rules
from graphrank.views.pages import network
from graphrank.views.pages.titles import for_people, names_of, plain
from tests.helpers import F5, games_of


def site_of(source, rules=None, said=(), asked=(), **reading):
    with held_back() as notes:
        games = source if isinstance(source, graphrank.Games) else graphrank.read(source, **reading)
    return Site(Edition.of(with_rules(games, rules), notes, dict(said)), dict(asked))


def page(site, path="", **query):
    return Page(site, path, query).text(bare=True)


def card(html, id_):
    return re.search(rf'<section id="{id_}".*?</section>', html, re.S)[0]


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def cells(html):
    """The rows of a card's first table, headings included."""
    rows = html.partition("</table>")[0].split("<tr")[1:]
    return [[words(f"<{cell}") for cell in re.split("<t[dh]", row)[1:]] for row in rows]


def pages_in(path):
    packs = re.findall(r'data-pages="[^"]*">([^<]*)', path.read_text("utf-8"))
    unpacked = (json.loads(gzip.decompress(base64.b64decode(pack))) for pack in packs)
    pages = {address: html for pack in unpacked for address, html in pack.items()}
    pieces = pages.pop("#pieces")
    return {
        address: re.sub(r"<!--(\d+)-->", lambda mark: pieces[int(mark[1])], html)
        for address, html in pages.items()
    }


@pytest.fixture(scope="module")
def football(league):
    return league.with_name("football.csv")


@pytest.fixture(scope="module")
def vale(football):
    return site_of(football, football.with_suffix(".toml"))


@pytest.fixture(scope="module")
def mat():
    """Mo beats Al at 125, and then moves up to 133. Cy has only won by forfeit."""
    bouts = """1 125 Mo Oak Bo Elm DEC, 2 125 Mo Oak Al Elm DEC, 3 125 Al Elm Bo Elm DEC,
        4 125 Al Elm Mo Oak DEC, 5 125 Al Elm Di Oak DEC, 6 125 Di Oak Bo Elm DEC,
        7 133 Mo Oak Ed Elm DEC, 8 133 Mo Oak Ed Elm DEC, 9 133 Cy Fir Mo Oak forfeit"""
    rows = [
        (f"2025-01-0{day}", *rest) for day, *rest in (bout.split() for bout in bouts.split(","))
    ]
    sides = ["winner", "winner_school", "loser", "loser_school"]
    return site_of(pl.DataFrame(rows, ["date", "weight_class", *sides, "win_type"], orient="row"))


def test_the_front_page_has_the_table_the_ranking_the_results_and_the_fixtures(vale, football):
    front, rules = page(vale), football.with_suffix(".toml")
    assert "<title>Vale League rankings</title>" in front
    table = graphrank.table(football, rules=rules)
    heading, *rows = cells(card(front, "table"))
    assert heading[:6] == ["#", "Team", "P", "W", "D", "L"]
    assert [row[1] for row in rows] == table["name"].to_list()
    assert re.findall(r'<tr class="(\w+)" title="(\w+)"', front) == [
        ("up0", "title"),
        *[("down", "down")] * 2,
    ]
    assert "Bexcombe : 1 deducted" in words(front)
    assert cells(card(page(vale, "table"), "table"))[1][-2] == table["tiebreak"][0]

    ranking = graphrank.rank_intervals(football)
    heading, *rows = cells(card(front, "ranking"))
    assert heading[2] == "W-D-L"
    assert [(row[1], row[2], row[-1]) for row in rows] == [
        (name, f"{wins}-{draws}-{losses}", f"{low}\N{EN DASH}{high}")
        for name, wins, draws, losses, low, high in ranking[
            "name", "wins", "draws", "losses", "rank_low", "rank_high"
        ].rows()
    ]

    last = pl.read_csv(football, try_parse_dates=True).drop_nulls().sort("date")[-1]
    day, host, guest, scored, conceded = last.row(0)
    assert f"{day.day} {day:%b %Y} {host} {scored}\N{EN DASH}{conceded} {guest}" in words(front)
    game = graphrank.predict(football).row(0, named=True)
    score = f"{game['first_score']:.1f}\N{EN DASH}{game['second_score']:.1f}"
    assert f"{game['first']} {score} {game['second']} {game['win']:.0%} draw" in words(front)
    assert f'<rect class="win" width="{100 * game["win"]:.1f}%"' in front
    assert not re.search(r"\b(sd|component|rank without)\b", words(front))


def test_a_teams_page_has_its_games_its_history_and_its_reasons(vale, football):
    own = page(vale, "competitor", name="hollin")
    theirs = pl.any_horizontal(pl.col(pl.String) == "Hollin")
    played = pl.read_csv(football, try_parse_dates=True).filter(theirs).drop_nulls()
    days = [f"{day.day} {day:%b %Y}" for day in played["date"].sort(descending=True)]
    assert [row[0] for row in cells(card(own, "results"))[1:]] == days
    assert card(own, "next").count(">Hollin</a>") == card(own, "next").count('class="bar"') == 4
    row = graphrank.rank(football, scores=True).row(
        by_predicate=pl.col("id") == "hollin", named=True
    )
    assert re.search(rf"Hollin is {row['rank']}\w\w of 10", words(card(own, "reasons")))
    assert f"would score {row['attack']:.2f} and concede {row['defence']:.2f}" in own

    ((_, _, (dates, ranks)),) = json.loads(re.search(r'json">(.*?)</script>', own)[1])
    eve = datetime.date.fromisoformat(dates[5]) + datetime.timedelta(1)
    assert graphrank.rank(football, before=eve).filter(name="Hollin")["rank"].item() == ranks[5]
    best = graphrank.explain(football, "Hollin").games.top_k(1, by="effect").row(0, named=True)
    assert f"{best['effect']:+.2g} Beat {best['opponent']}" in words(card(own, "worth"))


def test_the_news_says_which_days_it_is_of(football):
    front = page(site_of(football, said={"before": "2025-04-20"}))
    last = datetime.date(2025, 4, 19)  # a Saturday's round
    first = last - datetime.timedelta(6)
    assert f"from {first.day} {first:%b %Y} to {last.day} {last:%b %Y}" in card(front, "movers")
    assert f"ranks are from before {first.day} {first:%b %Y}" in card(front, "upsets")


def test_a_season_cut_short_has_odds_or_says_why_not(football):
    odds = graphrank.simulate(football, before="2025-05-01").row(0, named=True)
    front = page(site_of(football, said={"before": "2025-05-01"}))
    assert cells(card(front, "odds"))[1][::4] == [odds["name"], f"{odds['title']:.1%}"]
    assert "3 May 2025" in card(front, "next")
    ended = pl.read_csv(football).drop_nulls()
    assert "round robin of 2 meetings" in card(page(site_of(ended)), "odds")
    assert "There are no odds. These games may be part of a round robin" in page(
        site_of(games_of(f"{F5} x>y"))
    )


def test_between_seasons_the_fixtures_and_the_odds_are_of_the_next(write):
    rows = "2024,2024-05-01,Ash,Elm,2,0 2024,2024-05-08,Elm,Ash,1,1 2025,2025-05-01,Ash,Oak,,"
    front = page(site_of(write(f"season,date,home,away,home_score,away_score {rows}")))
    assert re.search("1 May 2025 Ash .*Oak", words(card(front, "next")))
    assert "Season odds for 2025" in front


def test_options_hold_on_every_page(football):
    site = site_of(football, asked={"deduct": ["Hollin=30"], "before": "2025-06-01"})
    assert 'href="./odds?deduct=Hollin%3D30&amp;before=2025-06-01"' in page(site, "table")
    assert cells(card(page(site, "table"), "table"))[-1][1] == "Hollin"
    assert cells(card(page(site, "odds"), "odds"))[-1][0] == "Hollin"


def test_a_wrestler_has_one_page_for_all_his_weights(mat):
    own = page(mat, "competitor", name="Mo")
    assert "Mo Oak · Weight 133" in words(own)
    assert "At 125 , the record is 2-1" in words(own)
    assert len(cells(card(own, "results"))) == 1 + 6
    assert "not rated" in cells(card(own, "results"))[1][2]
    assert re.findall(r'value="./\?division=(\d+)', own)[:2] == ["125", "133"]
    assert "Mo" not in [row[1].split()[0] for row in cells(card(page(mat), "ranking"))]
    assert "now competes at 133" in words(page(mat, "competitor", name="Mo", division="125"))
    found = [about for name, about, _ in json.loads(page(mat, "names")) if name in ("Mo", "Cy")]
    assert found == ["Oak · 133 · #1 · 2-0", "Fir · 133 · Not ranked · 0-0"]
    school = cells(card(page(mat, among="oak"), "ranking"))[1:]
    assert [(row[0], row[2]) for row in school] == [("125", "Di"), ("133", "Mo")]


def test_best_wins_go_by_score_though_the_opponent_has_no_rank_there(mat):
    wins = words(card(page(mat, "competitor", name="Al"), "reasons")).partition("Best wins")[2]
    assert re.findall(r"\b(Mo|Di|Bo)\b", wins)[:3] == ["Mo", "Di", "Bo"]
    assert "Mo 1st at 133" in wins


def test_menus_and_the_search_reach_every_season_and_conference(league):
    site = site_of(league)
    for path, query in [("", {}), ("table", {}), ("competitor", {"name": "Saltby"})]:
        assert re.findall(r"<label>(\w+) <select", page(site, path, **query)) == [
            "Season",
            "Conference",
        ]
    assert 'value="./competitor?season=2024&amp;id=saltby"' in page(site, "competitor", id="saltby")
    found = {name: address for name, _, address in json.loads(page(site, "names"))}
    assert (found["Coast"], found["League 2024"]) == ("./?among=Coast", "./?season=2024")
    members = graphrank.rank(league, among="Coast", season=2024)
    listed = cells(card(page(site, among="Coast", season="2024"), "ranking"))[1:]
    assert [(int(row[0]), row[1]) for row in listed] == members["overall", "name"].rows()
    assert card(page(site), "ranking").count("†") == 4 + 1


def test_each_competitors_season_menu_leads_to_its_own_pages(league):
    site = site_of(league)
    for name in ("Brinewick", "Ironpeak"):
        own = Page(site, "competitor", {"name": name})
        menu = re.search(r"Season <select.*?</select>", own.text(bare=True), re.S)[0]
        addresses = re.findall('value="([^"]*)"', unescape(menu))
        assert len(addresses) > 1
        assert {dict(parse_qsl(each.partition("?")[2]))["id"] for each in addresses} == {own.id}


def test_a_match_up_uses_the_rankings_fit_and_works_out_nothing_else(football, monkeypatch):
    fits = Mock(wraps=model.Fit)
    monkeypatch.setattr(model, "Fit", fits)
    site = site_of(football)
    with fitting_once():
        for first, second in [("Hollin", "Fenwold"), ("Eskmouth", "Hollin")]:
            assert "%" in words(card(page(site, "matchup", first=first, second=second), "forecast"))
    assert fits.call_count == 1
    assert not any(site.findings(season).kept for season in site.seasons)


def test_a_roster_name_that_matched_nothing_is_told_beside_the_conferences(write):
    roster = write("name,conference Ash,sec Louisiana,sec Elm,acc Oak,acc", "roster.csv")
    site = site_of(write("winner,loser Ash,LSU LSU,Elm Elm,Oak Ash,Oak"), roster=roster)
    for html in (card(page(site, "network"), "links"), card(page(site, among="SEC"), "table")):
        assert "roster.csv: left out 1 name that matched no single competitor" in words(html)
        assert "No conference is known for LSU" in words(html)
        assert "aliases" not in html


@pytest.mark.parametrize("results", ["a>b", "a=b", f"{F5} x>y"])
def test_a_few_undated_games_without_conferences(results, tmp_path):
    pages = pages_in(graphrank.report(games_of(results), tmp_path / "few.html"))
    assert "no dates" in pages["#"]
    assert not any('id="timeline"' in html for html in pages.values())


def test_the_report_is_the_served_site_and_has_no_dead_link(vale, football, tmp_path):
    path = graphrank.report(football, tmp_path / "r.html", rules=football.with_suffix(".toml"))
    pages = pages_in(path)
    links = {link for html in pages.values() for link in re.findall(r'href="(#[^"#]*)', html)}
    assert set(map(unescape, links)) == pages.keys() - {"#names"}
    assert len(pages) == 10 + 5
    for address in links:
        path, _, query = address[1:].partition("?")
        served = page(vale, path, **dict(parse_qsl(query)))
        for id_ in re.findall(r'<section id="(\w+)', served):
            if id_ != "worth":  # that is a live question, as a match-up is
                ours = card(served, id_).replace('"./', '"#')
                assert re.sub('<a href="#matchup.*</a>', "", ours) == card(pages[address], id_)


def net_wins(graph):
    return {node: graph.in_degree(node) - graph.out_degree(node) for node in graph}


@pytest.mark.parametrize("method", ["strength", "net_wins"])
def test_a_second_process_makes_no_difference_to_a_report(league, tmp_path, monkeypatch, method):
    graphrank.register(net_wins)
    alone = graphrank.report(league, tmp_path / "alone.html", method).read_bytes()
    monkeypatch.setenv("GRAPHRANK_WORKERS", "2")
    monkeypatch.setattr(reporting, "SMALL_FILES", 0)
    monkeypatch.setattr(Future, "cancel", lambda _: False)  # or this process might do it all
    assert graphrank.report(league, tmp_path / "shared.html", method).read_bytes() == alone


def test_a_control_character_in_a_shared_piece_is_spelt_out(tmp_path):
    event = "The \u202eOpen " * 5
    games = pl.DataFrame({"winner": ["a"], "loser": ["b"], "event": [event]})
    assert (
        "\\u202eOpen" in pages_in(graphrank.report(games, tmp_path / "r.html"))["#competitor?id=a"]
    )


def test_a_report_links_only_to_what_it_has_room_for(wrestling, tmp_path, monkeypatch):
    monkeypatch.setattr(reporting, "MOST_POOLS", 2)
    monkeypatch.setattr(reporting, "MOST_PAGES", 5)
    with pytest.warns(graphrank.GraphrankWarning, match="2 smaller pools get no page"):
        pages = pages_in(graphrank.report(wrestling, tmp_path / "r.html", "colley"))
    assert sum(address.startswith("#competitor") for address in pages) == 5
    found = {name for name, _, _ in json.loads(pages["#names"])}
    assert found >= set(graphrank.rank(wrestling)["name"])


@pytest.mark.parametrize(
    ("pool", "name"),
    [
        (("MRegularSeasonCompactResults", "2016", ""), "Regular Season"),
        (("club_ladder-results (1)", "", ""), "Club Ladder"),
        (("epl2223", "2022-23", "E0"), "EPL"),
        (("atp_matches_2024", "", ""), "ATP 2024"),
        (("Ligue d'été", "2023-24", ""), "Ligue d'été"),
        (("Highland Games", "", ""), "Highland Games"),
    ],
)
def test_titles_are_for_people(pool, name):
    assert names_of([Pool(*pool)], {}) == {pool[0]: name}


def test_competitions_that_would_read_alike_keep_their_names():
    pools = [Pool("MResults", "1", ""), Pool("WResults", "1", "")]
    assert list(names_of(pools, {}).values()) == ["MResults", "WResults"]


def test_conference_codes_are_spelt_for_people_and_names_are_kept():
    codes = ["big_ten", "sec", "cusa", "ivy", "pac_twelve", "Big_Sky", "McKinley", "a&m"]
    spelt = ["Big Ten", "SEC", "CUSA", "Ivy", "Pac 12", "Big_Sky", "McKinley", "a&m"]
    assert list(map(for_people, codes)) == spelt


@pytest.mark.parametrize(
    ("note", "told"),
    [
        ("points are shares; `points` sets others.", "Points are shares."),
        ("/a/my files/b.csv: no Ann/Bo. --aliases can say who.", "b.csv: no Ann/Bo."),
        ("2 rows gave way (/a/b (1).csv, line 3; /a/c.csv, line 9).", "2 rows gave way."),
    ],
)
def test_notes_name_no_options_or_folders(note, told):
    assert plain(note) == told


@given(st.sets(st.sampled_from(list(combinations(range(9), 2))), max_size=12), st.integers(1, 9))
def test_every_node_gets_a_place_of_its_own(pairs, sprung):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "MOST_SPRUNG", sprung)
        met = Graph.from_arrays(9, *np.array(sorted(pairs), int).reshape(-1, 2).T).meetings
        places = network.positions(met)
    assert np.isfinite(places).all()
    assert len(np.unique(places.round(2), axis=0)) == 9


def test_a_conference_of_the_rules_is_placed_on_all_its_games():
    rows = [("2025-03-01", "A", "B"), ("2025-03-02", "B", "C"), ("2025-03-03", "B", "D")]
    rows += [("2025-03-04", "C", "A"), ("2025-03-05", "D", "A"), ("2025-04-01", "B", "A")]
    games = pl.DataFrame(rows, ["date", "winner", "loser"], orient="row")
    rules = {"conferences": {"East": ["A", "B"], "West": ["C", "D"]}}
    front = page(site_of(games, rules, {"conference": "East", "before": "2025-04-01"}))
    assert [row[1:4] for row in cells(card(front, "table"))[1:]] == [
        ["B", "3", "2"],
        ["A", "3", "1"],
    ]
    assert "1 Apr 2025 A B" in words(card(front, "next"))

"""The report: a site in one self-contained HTML file."""

from __future__ import annotations

import logging
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Annotated, Any, Unpack
from urllib.parse import urlencode

from graphrank.api.findings import MOST_POOLS, Findings
from graphrank.api.pages import PATHS, Page
from graphrank.api.site import UNCUT, Edition, Site
from graphrank.api.sources import RuledKeywords, Source, ruled
from graphrank.core.atomic import File, replacing
from graphrank.core.choosing import latest_of
from graphrank.core.errors import InputError
from graphrank.core.file_watch import paths_in
from graphrank.core.fits import fitting_once
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import option
from graphrank.core.narrowing import ALL_HISTORY, in_pools
from graphrank.core.notes import give, held_back, inform, warn
from graphrank.core.options import Count, MethodName, Option
from graphrank.core.parallel import Offer, spare_core
from graphrank.core.progress import progress
from graphrank.core.season_order import Season
from graphrank.ratings.spec import parse_methods
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.views.pages.rendering import packed
from graphrank.views.pages.rows import GROUPS

MOST_SEASONS, MOST_GAMES = 5, 10_000  # up to which earlier seasons are added
MOST_PAGES, MOST_RESULTS = 8_000, 120_000  # of competitors, and on their pages
MOST_GROUPS = 500
# The pages that wait for what another core works out come last.
TURNS = (("network", "table", "odds", "names"), ("competitor",), PATHS)
SMALL_FILES = 500_000  # bytes, whose report is written before another process would have started
LETTERS_PACKED_TOGETHER, SHORTEST_SHARED = 1_000_000, 50


def report(
    source: Source = None,
    output: Annotated[File, Option(short="-o")] = "graphrank-report.html",
    method: MethodName = DEFAULT_METHOD,
    *,
    compare: Annotated[MethodName | Sequence[MethodName], Option(short="", metavar="METHOD")] = (),
    title: str | None = None,
    seed: Count = 0,
    **keywords: Unpack[RuledKeywords],
) -> Path:
    """Write the site that `serve` shows as one HTML file, which works offline.

    It holds each competition's latest season, and earlier ones that fit. Nothing is stored.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        output: The file to write, whose name ends in .html.
        method: The rating method; `methods()` lists them.
        compare: The methods to show beside it, in place of the usual ones.
        title: The heading; by default the rules' title or the competition, and the season.
        seed: The seed of the rank intervals and the odds.
        **keywords: competition, season, division, conference, before, rules, and those of `read`.

    Returns:
        The path that was written.

    Commands:
        graphrank report results.csv
        graphrank report --competition ncaab --season 2016 --title "Men, 2016" -o men.html

    Example:
        >>> graphrank.report("examples/league.csv", "league.html", "colley", season=2025).name
        'league.html'
    """
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so end its name in .html, not '{path.name}'.")
    sizes = [Path(f).stat().st_size if Path(f).is_file() else SMALL_FILES for f in paths_in(source)]
    with (
        replacing(path) as draft,
        fitting_once(most=2 * MOST_SEASONS),
        spare_core(Findings.__module__, not sizes or sum(sizes) >= SMALL_FILES) as offer,
    ):
        with held_back() as notes:
            whole = ruled(source, keywords | UNCUT, history=ALL_HISTORY)
        give(notes)
        asked = {"method": method, "compare": compare, "seed": seed}
        site = Report(Edition.of(whole, notes, {**keywords, "title": title}), asked, offer)
        draft.write_text(site.html(), encoding="utf-8", errors="backslashreplace")
    return path


class Report(Site):
    """It holds every page that a link leads to, and so makes links only to what it has room for."""

    is_live = False

    def __init__(self, edition: Edition, asked: Mapping[str, Any], offer: Offer) -> None:
        super().__init__(edition, asked, offer)
        for other in parse_methods(asked["compare"]):
            other.check(self.games)
        self._linked: dict[str, tuple[str, Mapping[str, Any]] | None] = {"#": ("", {})}
        self._pools, self._subjects = set(self._fitting()), cache(self._best)
        self._pieces: dict[str, int] = {}

    def holds(self, season: Season, division: str | None, own: Mapping[str, str]) -> bool:
        pool = self.seasons[season][0] if division is None else Pool(*season, division)
        return pool in self._pools and all(each in self._subjects(season) for each in own.items())

    def address(self, path: str, query: Mapping[str, Any]) -> str:
        address = f"#{path}?{urlencode(query)}".removesuffix("?")
        self._linked.setdefault(address, (path, query))
        return address

    def piece(self, text: str) -> str:
        """A long one is kept once, and the script puts it in the place of its number."""
        if len(text) < SHORTEST_SHARED:
            return str(text)
        return f"<!--{self._pieces.setdefault(text, len(self._pieces))}-->"

    def html(self) -> str:
        seasons = [each for each in self.seasons if self._pools & set(self.seasons[each])]
        with held_back(), progress("Writing pages"), ThreadPoolExecutor(1) as packer:
            known = {season: self.findings(season) for season in seasons}
            front = Page(self, "", {})
            front.link("network")  # whose menus lead on to the other pages that can come first
            packs = list(packer.map(packed, chain(*map(self._pages, TURNS))))
            text = front.text(packs=[*packs, packed({"#pieces": list(self._pieces)})])
        for season, findings in (own for own in known.items() if own[0] in self.latest.items()):
            give(findings.told)
            for (name, *_), found in findings.kept.items():
                give(note for note in found.notes if note[0] == logging.WARNING)
                if found.error and name in ("table", "odds") and season[0] in self.games.rules:
                    warn("the report has no %s. %s", name, found.error)
        return text

    def _pages(self, paths: Sequence[str]) -> Iterator[dict[str, str]]:
        """In batches and by address, the pages of these paths that a link still waits for."""
        pages, size = {}, 0
        while due := [(at, own) for at, own in self._linked.items() if own and own[0] in paths]:
            for address, (path, query) in due:
                pages[address] = Page(self, path, query).text(bare=True)
                self._linked[address] = None
                if (size := size + len(pages[address])) > LETTERS_PACKED_TOGETHER:
                    yield pages
                    pages, size = {}, 0
        yield pages

    def _fitting(self) -> list[Pool]:
        """The latest seasons' largest pools, and then whole earlier seasons while they fit."""
        pools = latest_of(self.sizes)
        if smaller := pools[MOST_POOLS:]:
            warn("%d smaller pools get no page; %s picks one.", len(smaller), option("division"))
            return pools[:MOST_POOLS]
        played = self.games.competitors.select(POOL)[self.games.table["winner"]]
        for season in (each for each in reversed(self.seasons) if each not in self.latest.items()):
            more = [*pools, *self.seasons[season]]
            is_full = more[MOST_POOLS:] or len({pool[:2] for pool in more}) > MOST_SEASONS
            if is_full or played.filter(in_pools(more)).height > MOST_GAMES:
                inform("Seasons up to %s do not fit; %s picks one.", season[1], option("season"))
                break
            pools = more
        return pools

    def _best(self, season: Season) -> set[tuple[str, str]]:
        """The competitors of a season that get a page, and their groups."""
        rows = (rows[0] for rows in self.findings(season).roll.people.values())
        held = sorted((r for r in rows if r["pool"] in self._pools), key=lambda r: r["rank"] or 1e9)
        results = list(accumulate(row["played"] for row in held))
        held = held[: min(MOST_PAGES, bisect(results, MOST_RESULTS))]
        groups = dict.fromkeys(("among", row[part]) for row in held for part in GROUPS if row[part])
        return {("id", row["id"]) for row in held} | set(list(groups)[:MOST_GROUPS])

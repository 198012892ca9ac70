"""A site: the games that it is about, its addresses, and what its search can find."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

import polars as pl
from markupsafe import Markup

from graphrank.analysis.seasons.league import with_conferences
from graphrank.api.findings import MOST_POOLS, Findings, Pools
from graphrank.api.sources import Keywords, gather
from graphrank.core.choosing import latest_of, sizes_of
from graphrank.core.errors import InputError
from graphrank.core.games import POOL, Games, Pool
from graphrank.core.narrowing import ALL_HISTORY, Narrowing, as_date, choose_pools, pools_of
from graphrank.core.notes import Note
from graphrank.core.parallel import Offer, kept_here
from graphrank.core.season_order import Season, natural_order
from graphrank.rules.files import titles, with_rules
from graphrank.views.pages.rendering import anchor
from graphrank.views.pages.rows import GROUPS, record
from graphrank.views.pages.titles import for_people, names_of

MOST_SEASONS_KEPT = 4
# Later games are the pages' fixtures, and the rules may place a conference on all its games.
UNCUT: Keywords = {"before": None, "conference": None}


class Edition(NamedTuple):
    """One state of the games, as the one who publishes them has narrowed and named them."""

    games: Games | None  # None if the graph is empty
    whole: Games | None  # read with `UNCUT`
    narrowing: Mapping[str, Any]
    caveats: Sequence[str]  # from reading them
    title: str | None

    @classmethod
    def of(cls, whole: Games | None, notes: Iterable[Note], keywords: Mapping[str, Any]) -> Self:
        said = {part: keywords.get(part) for part in (*UNCUT, "cypher")}
        games = None if whole is None else cut(whole, said)
        caveats = dict.fromkeys(text for level, text in notes if level == logging.WARNING)
        return cls(games, whole, said, list(caveats), keywords.get("title"))


def cut(games: Games, said: Mapping[str, Any], parts: Iterable[str] = UNCUT) -> Games:
    narrowing: Any = {part: said.get(part) for part in parts}
    return gather(games, narrowing, history=ALL_HISTORY)


def present(games: Games | None) -> Games:
    if games is None:
        raise InputError("The graph holds no games. `graphrank load FILE` stores some.")
    return games


class Site:
    """The pages of an edition under some commands' options, which every link carries on."""

    is_live = True

    def __init__(
        self, edition: Edition, asked: Mapping[str, Any], offer: Offer = kept_here
    ) -> None:
        self.edition, self.carried = edition, asked
        days = [as_date(day) for said in (asked, edition.narrowing) if (day := said.get("before"))]
        conference = edition.narrowing["conference"] or asked.get("conference")
        self.asked = {**asked, "before": min(days, default=None), "conference": conference}
        self.whole = with_conferences(with_rules(present(edition.whole), asked.get("rules")))
        self.games = cut(self.whole, self.asked)
        self.sizes = sizes_of(self.games)
        self.names = names_of(self.sizes, titles(self.games))
        self.seasons: dict[Season, Pools] = {}  # each with its pools, largest first
        for season in dict.fromkeys(pool[:2] for pool in self.sizes):
            own = {pool: size for pool, size in self.sizes.items() if pool[:2] == season}
            self.seasons[season] = tuple(latest_of(own))
        self.latest = dict(self.seasons.keys())
        find = partial(Findings, self.games, self.whole, self.asked, offer)
        kept = lru_cache(MOST_SEASONS_KEPT if self.is_live else None)
        self.findings = kept(lambda season: find(self.seasons[season]))
        # A report asks for each of these thousands of times.
        self.pool_of, self.who = cache(self._pool_of), cache(self._who)
        self.link, self.group = cache(self._link), cache(self._group)
        self.menus: dict[Hashable, Markup] = {}

    def holds(self, season: Season, division: str | None, own: Mapping[str, str]) -> bool:
        """Whether it has a page on this division or season, and on `own` competitor or group."""
        return True

    def address(self, path: str, query: Mapping[str, Any]) -> str:
        """Relative, so that the pages also work under a proxy's prefix."""
        return f"./{path}?{urlencode({**query, **self.carried}, doseq=True)}".removesuffix("?")

    def piece(self, text: str) -> str:
        """What stands on competitors' pages for this text, which many of them may share."""
        return str(text)

    def page_of(self, season: Season, id_: Any) -> str | None:
        return self.link("competitor", season, None, id=id_)

    def title(self, season: Season) -> str:
        name = self.edition.title or self.names[season[0]]
        is_plain = season[1] in name or (self.edition.title and season[1] == self.latest[season[0]])
        return (name if is_plain else f"{name} {season[1]}").strip() or "Rankings"

    @cached_property
    def entries(self) -> set[tuple[str, ...]]:
        """Who is in each season."""
        return set(self.games.competitors.select("competition", "season", "id").rows())

    def directory(self, season: Season) -> Iterator[list[str | None]]:
        """What the search finds from this season: each a name, what it is, and its address."""
        findings = self.findings(season)
        for name, (row, *_) in findings.roll.groups.items():
            kind = "School" if row["school"] == name else "Conference"
            yield [for_people(name), kind, self.link("", season, None, among=name)]
        for id_, (row, *_) in findings.roll.people.items():
            about = [for_people(row[part]) for part in GROUPS if row[part]]
            about += [for_people(row["division"])] * (len(findings.pools) > 1)
            about += [f"#{row['rank']}" if row["rank"] else "Not ranked"]
            about += [record(row, findings.results.has_draws)]
            yield [row["name"], " · ".join(about), self.page_of(season, id_)]
        for pool in findings.pools if findings.pools[1:] else ():
            yield [for_people(pool.division), "Division", self.link("", season, pool.division)]
        seen = {(season[0], id_) for id_ in findings.roll.people}
        for other in reversed(self.seasons):
            label = f"{self.names[other[0]]} {other[1]}".strip()
            if other == season or not (address := self.link("", other, None)):
                continue
            yield [label, "Season", address]
            own = self.games.competitors.filter(competition=other[0], season=other[1])
            for id_, name, group in own.select("id", "name", pl.coalesce(GROUPS[::-1])).rows():
                if (other[0], id_) not in seen:
                    seen.add((other[0], id_))
                    about = [*([for_people(group)] if group else []), label]
                    yield [name, " · ".join(about), self.page_of(other, id_)]

    def _pool_of(self, *parts: str | None) -> Pool:
        """The first division of the latest season, among the pools that have these parts."""
        narrowing: Any = dict(zip(POOL, parts, strict=True))
        pools = latest_of({pool: self.sizes[pool] for pool in choose_pools(self.sizes, narrowing)})
        own = [pool for pool in pools if pool[:2] == pools[0][:2]][:MOST_POOLS]
        return min(own, key=lambda pool: natural_order(pool.division))

    def _link(self, path: str, season: Season, division: str | None, **own: str) -> str | None:
        """The shortest address of a page, so that a bookmark goes on to the next season."""
        if not self.holds(season, division, own):
            return None
        query = {
            "competition": season[0] if len(self.latest) > 1 else None,
            "season": season[1] if season[1] != self.latest[season[0]] else None,
            "division": division if self.seasons[season][1:] else None,
        }
        return self.address(path, {k: v for k, v in query.items() if v is not None} | own)

    def _who(self, season: Season, id_: str, name: str = "") -> Markup:
        """A competitor's name as a link. One that is new to the season has only its `name`."""
        if rows := self.findings(season).roll.people.get(id_):
            return anchor(rows[0]["name"], self.page_of(season, id_))
        return anchor(name, None)

    def _group(self, season: Season, name: str) -> Markup:
        groups = self.findings(season).roll.groups
        address = name in groups and self.link("", season, None, among=name)
        return anchor(for_people(name), address or None)


def pools_in(games: Games, narrowing: Narrowing) -> pl.DataFrame:
    """The counts that `pools` gives, for games that are not stored."""
    chosen = choose_pools(pools_of(games, selected=True), narrowing)
    rows = {
        "competitors": games.competitors,
        "games": games.competitors[games.table["winner"]],
        "fixtures": games.competitors[games.fixtures["first"]],
    }
    counts = pl.DataFrame(chosen, POOL, orient="row")
    for name, each in rows.items():
        counts = counts.join(each.group_by(POOL).len(name), POOL, "left", maintain_order="left")
    return counts.fill_null(0)

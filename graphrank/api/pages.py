"""One page of a site: whom it is about, its menus, and the findings that its template asks for."""

import json
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from graphrank.api.findings import Found, answer
from graphrank.api.site import MOST_POOLS, Site
from graphrank.api.sources import gather
from graphrank.core.choosing import locate
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Pool
from graphrank.core.narrowing import ALL_HISTORY
from graphrank.core.notes import give
from graphrank.core.season_order import Season
from graphrank.views.pages.network import network
from graphrank.views.pages.rendering import render, written
from graphrank.views.pages.rows import MOST_ROWS, Json
from graphrank.views.pages.titles import for_people

LARGEST_TABLE = 40  # without conferences to divide it
LARGEST_LEAGUE = 1_000
FEW_GAMES = 3_000  # with so few, no finding is slow


class Page:
    """Of the slow findings, it waits for the first `more` only. A sequel brings the next."""

    def __init__(self, site: Site, path: str, query: Mapping[str, Any]) -> None:
        self.site, self.path, self.query = site, path, query
        self.status = 200
        self.slow_ones: dict[tuple[Any, ...], int] = {}  # that it has asked for, in turn
        self.put_off = 0  # the first turn that it did not wait for
        self.pool = site.pool_of(*map(query.get, POOL))
        self.id: str | None = None
        if path == "competitor":
            self.id, self.pool = self._competitor()
        elif path == "matchup" and self.forecast.value:
            with suppress(InputError):  # as in a season that has not begun
                self.pool = site.pool_of(*map(self.forecast.value.get, POOL))
        self.season = self.pool[:2]
        self.findings = site.findings(self.season)
        self.who, self.group = partial(site.who, self.season), partial(site.group, self.season)
        self.among = self._group() if "among" in query else None
        if self.among and "division" not in query and self.rows:
            self.pool = self.rows[0]["pool"]
        self.rated = self.findings.rated[self.pool]
        self.conferences = self.findings.conferences[self.pool]
        self.noun = self.rated.graph.kind.lower()
        self.draws = self.findings.results.has_draws
        largest = self.findings.pools[:MOST_POOLS]
        self.scope = largest if self.pool in largest else (self.pool,)

    def text(self, **more: Any) -> str:
        if self.path == "names":
            return json.dumps(list(self.site.directory(self.season)))
        return render(self.path or "front", page=self, **more)

    def find(self, name: str, *about: Hashable) -> Found:
        found = self.findings.find(name, *about)
        give(found.notes)
        return found

    def slow(self, name: str, *about: Hashable) -> Found:
        """As `find`, but empty if it is left for the sequel."""
        turn = self.slow_ones.setdefault(key := (name, *about), len(self.slow_ones) + 1)
        waits_for = self.query.get("more", 0 if self.site.is_live else turn)
        if turn <= waits_for or key in self.findings.kept or len(self.site.games) <= FEW_GAMES:
            return self.find(name, *about)
        self.put_off = self.put_off or turn
        return Found()

    def needed(self, found: Found) -> Found:
        """The finding that the page is for. It fails with the reader's own question."""
        is_asked = self.path == "matchup" or self.site.carried.keys() - {"before", "method"}
        self.status = 400 if found.error and is_asked and self.site.is_live else 200
        return found

    @cached_property
    def rows(self) -> list[Json]:
        """Those whom it lists: a pool, or a group in one division or in all."""
        if not self.among:
            return self.findings.listed[self.pool]
        members = self.findings.groups[self.among]
        return [row for row in members if row["pool"] == self.pool or "division" not in self.query]

    @cached_property
    def ids(self) -> set[str]:
        return {row["id"] for row in self.rows}

    @cached_property
    def divisions(self) -> set[str]:
        return {row["division"] for row in self.rows} if self.among else {self.pool.division}

    @property
    def is_league(self) -> bool:
        """Whether a table, of all or of each conference, is what its fans would look at."""
        is_divided = bool(self.conferences) and self.rated.graph.size <= LARGEST_LEAGUE
        return self.noun != "wrestler" and (self.has_one_table or is_divided)

    @property
    def has_one_table(self) -> bool:
        return self.rated.graph.size <= LARGEST_TABLE or self.season[0] in self.site.games.rules

    @property
    def by_conference(self) -> bool:
        is_split = self.among in self.conferences or (self.conferences and not self.has_one_table)
        is_asked = self.site.asked.get("by-conference")
        return bool(is_asked or (is_split and not self.findings.is_split_by_rules))

    def theirs(self, records: list[Json], *sides: str) -> list[Json]:
        """The records that concern this page, by the ids in these columns."""
        ids = {self.id} if self.id else self.ids if self.among else None
        own = (each for each in records if self.id or each["division"] in self.divisions)
        return [each for each in own if ids is None or not ids.isdisjoint(map(each.get, sides))]

    def parts(self, found: Found) -> list[Json]:
        """The parts of a table or of the odds that concern this page."""
        return [part for part in found.value or () if self.theirs(part["rows"], "id")]

    def link(self, path: str, **own: str) -> str | None:
        return self.site.link(path, self.season, self.pool.division, **own)

    def page_of(self, id_: str) -> str | None:
        return self.site.link("competitor", self.season, None, id=id_)

    @property
    def me(self) -> Json:
        """The row of the competitor whose page this is."""
        return next(row for row in self.findings.people[self.id or ""] if row["pool"] == self.pool)

    def results(self) -> Json:
        """The competitor's. A report writes those of all who have a page at once."""
        findings, rows = self.findings, [self.me]
        if self.id not in findings.written:
            if not self.site.is_live:
                rows = [own[0] for id_, own in findings.people.items() if self.page_of(id_)]
            findings.written = findings.results.of(rows, partial(written, self))
        return findings.written.pop(self.me["id"])

    def network(self) -> Json:
        rows = [row for row in self.findings.rows[self.pool] if row["played"]][:MOST_ROWS]
        return network(self.rated, rows) | {"address": [self.page_of(row["id"]) for row in rows]}

    @cached_property
    def forecast(self) -> Found:
        """A division in the address counts only if both sides are in it."""
        if not {"first", "second"} <= self.query.keys():
            return Found()
        ask = partial(
            answer, "predict", {**self.site.carried, **self.query}, source=self.site.games
        )
        for division in dict.fromkeys([self.query.get("division"), None]):
            if not (found := Found.by(ask, division=division)).error:
                return found._replace(value=found.value.row(0, named=True))
        return found

    def menus(self, macro: Callable[..., Markup]) -> Markup:
        """Written once for all the pages whose menus lead to the same places."""
        here = "" if self.id else self.path
        own = (season for season in reversed(self.site.seasons) if season[0] == self.season[0])
        seasons = tuple((season, self._in_season(season, here)) for season in own)
        seasons = seasons if sum(bool(address) for _, address in seasons) > 1 else ()
        key = self.path, self.pool, self.among, len(self.divisions) > 1, seasons
        if key not in self.site.menus:
            text = macro(self, here, seasons)
            self.site.menus[key] = Markup(self.site.piece(text)) if self.id else text
        return self.site.menus[key]

    def _in_season(self, season: Season, path: str) -> str | None:
        """The address of this competitor in another season, or else of this division."""
        link, division = self.site.link, self.pool.division
        has_played = (*season, self.id) in self.site.entries
        return (
            (has_played and link("competitor", season, None, id=self.id))
            or (Pool(*season, division) in self.site.sizes and link(path, season, division))
            or link(path, season, None)
        )

    def _competitor(self) -> tuple[str, Pool]:
        id_ = self.query.get("id")
        if id_ and (rows := self.site.findings(self.pool[:2]).people.get(id_)):
            return id_, rows[0]["pool"]
        if not (name := self.query.get("name", id_)):
            raise InputError("Add the parameter `name`.")
        narrowing: Any = {part: self.query.get(part) for part in POOL}
        games = gather(self.site.games, narrowing, history=ALL_HISTORY)
        pool, (row,), _ = locate(games, [name])
        if pool not in self.site.sizes:
            raise InputError(f"{name} has no rated game yet.")
        return games.competitors["id"][row], pool

    def _group(self) -> str:
        names = self.findings.groups
        wanted = self.query["among"].casefold()
        for name in [self.query["among"]] if self.query["among"] in names else sorted(names):
            if wanted in (name.casefold(), for_people(name).casefold()):
                return str(name)
        offers = did_you_mean(wanted, map(for_people, sorted(names)))
        raise InputError(f"There is no conference or school '{self.query['among']}'.{offers}")

"""One page of a site: whom it is about, its menus, and the findings that its template asks for."""

import json
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from graphrank.api.findings import MOST_POOLS, Found, answer
from graphrank.api.site import Site, cut
from graphrank.core.choosing import locate
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Pool
from graphrank.core.notes import give
from graphrank.core.season_order import Season
from graphrank.views.pages.network import network
from graphrank.views.pages.rendering import render, written
from graphrank.views.pages.rows import MOST_ROWS, Json
from graphrank.views.pages.titles import for_people

PATHS = ("", "table", "odds", "matchup", "network", "competitor", "names")
LARGEST_TABLE = 40  # without conferences to divide it
LARGEST_LEAGUE = 1_000
FEW_GAMES = 3_000  # with so few, no finding is slow


class Page:
    """Of the slow findings, it waits for the first `more` only. It then has a `sequel`."""

    def __init__(self, site: Site, path: str, query: Mapping[str, Any]) -> None:
        self.site, self.path, self.query = site, path, query
        self.status = 200
        self.sequel: str | None = None
        self._slow: dict[Hashable, int] = {}
        self.id: str | None = None
        self.pool = site.pool_of(*map(query.get, POOL))
        if path == "competitor":
            self.id, self.pool = self._competitor()
        elif path == "matchup" and self.forecast.value:
            with suppress(InputError):  # as in a season that has not begun
                self.pool = site.pool_of(*map(self.forecast.value.get, POOL))
        self.season = season = self.pool[:2]
        self.findings = findings = site.findings(season)
        self.roll, self.draws = findings.roll, findings.results.has_draws
        self.who, self.group = partial(site.who, season), partial(site.group, season)
        self.page_of = partial(site.page_of, season)
        # Whom it lists: a pool, or a group in one division or in all.
        self.rows, self.divisions = self.roll.listed[self.pool], {self.pool.division}
        self.among = self._group() if "among" in query else None
        if self.among:
            members = self.roll.groups[self.among]
            self.rows = [r for r in members if r["pool"] == self.pool or "division" not in query]
            self.divisions = {row["division"] for row in self.rows}
            self.pool = self.rows[0]["pool"] if self.rows else self.pool
        self.rated, self.conferences = findings.rated[self.pool], self.roll.conferences[self.pool]
        self.noun, size = self.rated.graph.kind.lower(), self.rated.graph.size
        largest = findings.pools[:MOST_POOLS]
        self.scope = largest if self.pool in largest else (self.pool,)
        self.has_one_table = size <= LARGEST_TABLE or season[0] in site.games.rules
        is_divided = bool(self.conferences) and not self.has_one_table
        has_tables = self.has_one_table or (is_divided and size <= LARGEST_LEAGUE)
        self.is_league = has_tables and self.noun != "wrestler"  # its fans would look at a table
        is_split = (self.among in self.conferences or is_divided) and not findings.is_split_by_rules
        self.by_conference = is_split or bool(site.asked.get("by-conference"))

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
        turn = self._slow.setdefault(key := (name, *about), len(self._slow) + 1)
        is_due = turn <= self.query.get("more", 0) or len(self.site.games) <= FEW_GAMES
        if not self.site.is_live or is_due or key in self.findings.kept:
            return self.find(name, *about)
        self.sequel = self.sequel or self.site.address(self.path, {**self.query, "more": turn})
        return Found()

    def needed(self, found: Found) -> Found:
        """The finding that the page is for. It fails with the reader's own question."""
        is_asked = self.path == "matchup" or self.site.carried.keys() - {"before", "method"}
        self.status = 400 if found.error and is_asked and self.site.is_live else 200
        return found

    def theirs(self, records: list[Json], *sides: str) -> list[Json]:
        """The records that concern this page, by the ids in these columns."""
        if self.id:
            return [each for each in records if self.id in map(each.get, sides)]
        if self.among:
            ids = {row["id"] for row in self.rows}
            records = [each for each in records if each[sides[0]] in ids or each[sides[-1]] in ids]
        return [each for each in records if each["division"] in self.divisions]

    def parts(self, found: Found) -> list[Json]:
        """The parts of a table or of the odds that concern this page."""
        return [part for part in found.value or () if self.theirs(part["rows"], "id")]

    def link(self, path: str, **own: str) -> str | None:
        return self.site.link(path, self.season, self.pool.division, **own)

    def results(self, me: Json) -> Json:
        """Those of the page's competitor. A report writes those of all who have a page at once."""
        if self.site.is_live or not self.findings.written:
            held = (own[0] for id_, own in self.roll.people.items() if self.page_of(id_))
            rows = [me] if self.site.is_live else list(held)
            self.findings.written = self.findings.results.of(rows, partial(written, self))
        return self.findings.written[me["id"]]

    def network(self) -> Json:
        rows = self.roll.played[self.pool][:MOST_ROWS]
        return network(self.rated, rows) | {"address": [self.page_of(row["id"]) for row in rows]}

    @cached_property
    def forecast(self) -> Found:
        """A division in the address counts only if both sides are in it."""
        if not {"first", "second"} <= self.query.keys():
            return Found()
        ask = partial(answer, "predict", {**self.site.carried, **self.query})
        for division in dict.fromkeys([self.query.get("division"), None]):
            if not (found := Found.by(ask, source=self.site.games, division=division)).error:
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
        own = (*season, self.id) in self.site.entries and self.site.page_of(season, self.id)
        is_there = Pool(*season, division) in self.site.sizes
        return own or (is_there and link(path, season, division)) or link(path, season, None)

    def _competitor(self) -> tuple[str, Pool]:
        id_ = self.query.get("id")
        if id_ and (rows := self.site.findings(self.pool[:2]).roll.people.get(id_)):
            return id_, rows[0]["pool"]
        if not (name := self.query.get("name", id_)):
            raise InputError("Add the parameter `name`.")
        games = cut(self.site.games, self.query, POOL)
        pool, (row,), _ = locate(games, [name])
        if pool not in self.site.sizes:
            raise InputError(f"{name} has no rated game yet.")
        return games.competitors["id"][row], pool

    def _group(self) -> str:
        names = self.roll.groups
        wanted = self.query["among"].casefold()
        for name in [self.query["among"]] if self.query["among"] in names else sorted(names):
            if wanted in (name.casefold(), for_people(name).casefold()):
                return str(name)
        offers = did_you_mean(wanted, map(for_people, sorted(names)))
        raise InputError(f"There is no conference or school '{self.query['among']}'.{offers}")

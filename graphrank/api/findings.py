"""What a site knows of one season. Each finding is worked out when a page first asks for it."""

import datetime
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, Self

import polars as pl

from graphrank.analysis.explain.connections import between
from graphrank.analysis.forecast.chances import seasons_needed
from graphrank.analysis.news import moves
from graphrank.analysis.news.history import milestones
from graphrank.analysis.news.upsets import upsets
from graphrank.analysis.seasons.league import split
from graphrank.analysis.seasons.midseason import as_fixtures
from graphrank.analysis.structure.links import Links, find_links
from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.analysis.uncertainty.intervals import with_intervals
from graphrank.api.commands import COMMANDS
from graphrank.core.errors import InputError, MethodError, Undecided
from graphrank.core.games import FIXTURES, POOL, Games, Pool, conform, folded
from graphrank.core.graph import in_play
from graphrank.core.interface import naming
from graphrank.core.narrowing import ALL_HISTORY, in_pools, narrow, pools_of, select_pools
from graphrank.core.notes import Note, held_back
from graphrank.core.parallel import Offer
from graphrank.ratings.pools import APART, rate_pools, standings, tell
from graphrank.ratings.shortlist import Shortlist
from graphrank.ratings.spec import Spec, parse_method, parse_methods
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.rules.files import listed_conferences
from graphrank.rules.keys import Rules
from graphrank.views.pages.rows import Json, Results, Roll
from graphrank.views.pages.standings import odds_parts, table_parts
from graphrank.views.pages.trust import agreement

USUAL_METHODS = ("massey", "elo", "colley", "rpi", "pagerank")
WRESTLING_METHODS = ("pagerank", "pagerank-dpd", "elo", "colley", "rpi-product")
EARLIER_DAYS, TIMELINE_WORK = 19, 20_000_000
MOST_POOLS = 24  # of a season, that are examined together
Pools = tuple[Pool, ...]


class Found(NamedTuple):
    """A finding with what its command would say beside it, or else why there is none."""

    value: Any = None
    notes: Sequence[Note] = ()
    error: str = ""

    @classmethod
    def by(cls, work: Callable[..., Any], *about: Any, **more: Any) -> Self:
        try:
            with held_back() as notes:
                value = work(*about, **more)
        except (InputError, MethodError) as error:
            return cls(error=error.question if isinstance(error, Undecided) else str(error))
        return cls(value, [note for note in notes if APART not in note[1]])


def answer(name: str, asked: Mapping[str, Any], /, **keywords: Any) -> Any:
    """A command's answer under those `asked` options that it takes, and that cut no games."""
    command = COMMANDS[name]
    taken = command.options.keys() & asked.keys() - {"before", "conference", "rules"}
    with naming(command.names):
        return command.call({option: asked[option] for option in taken})(**keywords)


def _earlier(games: Games, spec: Spec) -> pl.DataFrame | None:
    return milestones(games, spec, EARLIER_DAYS, TIMELINE_WORK)


def _week(games: Games, spec: Spec) -> tuple[datetime.date, pl.DataFrame, pl.DataFrame]:
    """Its first day, the ranks before that, and its upsets."""
    with held_back():
        since = moves.latest_week(games)
    games = moves.playing_since(games, since, seasons_needed(spec))
    before = moves.ranks_before(games, spec, Shortlist(), since)
    return since, before, upsets(games, spec, Shortlist(), since, before)


def _schools(games: Games, _: Spec) -> Any:
    return answer("duals", {}, source=games)


class Findings:
    def __init__(
        self, games: Games, whole: Games, asked: Mapping[str, Any], offer: Offer, pools: Pools
    ) -> None:
        """`games` are the `whole` as narrowed by `asked`. `pools` are a season's, largest first."""
        self.games, self.whole, self.asked, self.pools = games, whole, asked, pools
        self.kept: dict[tuple[Hashable, ...], Found] = {}
        self.written: dict[str, Json] = {}  # competitors' results, by id
        self.spec = spec = parse_method(asked.get("method", DEFAULT_METHOD))
        history = max(history_for(spec), seasons_needed(spec))
        self._selected = cache(partial(select_pools, games, history=history))
        # These need no ranking, so another core can begin on them at once.
        self._job = cache(lambda work, some: offer(partial(work, self._selected(some), spec)))
        for work in (_earlier, _week):
            self._job(work, pools[:MOST_POOLS])
        rated = rate_pools(self._selected(pools), [self.spec])
        self.rated, self.ranking = {each.pool: each for each in rated}, standings(rated)
        with held_back() as self.told:  # the pages say these things in their own words
            tell(rated, [self.spec])
        if rated[0].graph.kind == "Wrestler":
            self._job(_schools, pools)
        self.is_split_by_rules = bool(listed_conferences(games, *pools[0][:2]))
        season = select_pools(games, pools)
        self.results = Results(season, self.ranking)
        self.roll = Roll(season, self.ranking, rated)

    def find(self, name: str, *about: Hashable) -> Found:
        """What the method of this name gives."""
        if (key := (name, *about)) not in self.kept:
            self.kept[key] = Found.by(getattr(self, name), *about)
        return self.kept[key]

    @cached_property
    def plain_names(self) -> dict[str, str]:
        """By id, the names that nobody shares."""
        everyone = self.games.competitors.select("id", "name").unique()
        alone = everyone.filter(folded(pl.col("name")).is_unique(), pl.col("id").is_unique())
        return dict(alone.rows())

    def fixtures(self) -> list[Json]:
        """The games to come with their chances: this season's, or else those of the next."""
        waiting = self.games.fixtures
        if before := self.asked["before"]:
            whole = narrow(self.whole, {"conference": self.asked["conference"]}, ALL_HISTORY)
            # Who meets in the play-offs would give away the games before them.
            later = split(whole, Rules())[0].table.filter(pl.col("date") >= before)
            waiting = pl.concat([waiting, conform(as_fixtures(later), FIXTURES)], how="diagonal")
        last = self.results.table["date"].max() or datetime.date.min
        waiting = waiting.filter(pl.col("date").ge(last).fill_null(True))
        playing = self.games.competitors[waiting["first"]].select(POOL).unique().rows()
        if not (ahead := [pool for pool in self._ahead if pool in playing]):
            return []
        pools = [pool for pool in ahead if pool.season == ahead[0].season]
        games = replace(self.games, fixtures=waiting)
        return list(self._ask("predict", [*self.pools, *pools], games=games).to_dicts())

    def table(self, pool: Pool, by_conference: bool) -> list[Json]:
        return table_parts(self._ask_of_whole("table", [pool], by_conference))

    def odds(self, pool: Pool, by_conference: bool) -> list[Json]:
        if self.rated[pool].graph.kind == "Wrestler":
            raise InputError("A weight class has no schedule to play out.")
        pools = [each for each in self._ahead if each.division == pool.division]
        return odds_parts(self._ask_of_whole("simulate", pools, by_conference)) if pools else []

    def news(self, pools: Pools) -> Json:
        games, (since, before, wins) = self._selected(pools), self._job(_week, pools)()
        moved = moves.with_moves(
            self.ranking.filter(in_pools(pools)), before, games, self.spec, since
        )
        found = {"upsets": wins, "movers": moves.biggest_moves(moved, games, since)}
        days = {"since": since, "until": since + datetime.timedelta(6)}
        return days | {name: table.to_dicts() for name, table in found.items()}

    def sides(self) -> dict[tuple[str, str], Json]:
        """Teams' attacks and defences with their ranks, by division and id. They need scores."""
        method = self.spec.text if self.spec.method.name == DEFAULT_METHOD else DEFAULT_METHOD
        ranking = self._ask("rank", self.pools, method=method, scores=True)
        rows = ranking.with_columns(
            attack_rank=pl.col("attack").rank("min", descending=True).over("division"),
            defence_rank=pl.col("defence").rank("min").over("division"),
        )
        return {(row["division"], row["id"]): row for row in rows.drop_nulls("attack").to_dicts()}

    def schools(self) -> Any:
        return self._job(_schools, self.pools)()

    def ranges(self, pools: Pools) -> dict[tuple[str, str], Any]:
        """The best and worst likely rank, by division and id."""
        own, seed = self._selected(pools), self.asked.get("seed", 0)
        ranged = with_intervals(own, self.spec, self.ranking.filter(in_pools(pools)), seed)
        ranges = ranged.select("division", "id", "rank_low", "rank_high").drop_nulls()
        return {row[:2]: row[2:] for row in ranges.rows()}

    def timeline(self, pools: Pools) -> dict[tuple[str, str], Any]:
        """The days and the ranks as they ended, by division and id."""
        days = self.results.table["date"]
        earlier = self._job(_earlier, pools)()
        if earlier is None or days.has_nulls():
            return {}
        both = earlier, self.ranking.with_columns(date=pl.lit(days.max()))
        ranks = pl.concat(each["division", "id", "date", "rank"] for each in both)
        lines = ranks.drop_nulls().cast({"date": pl.String}).group_by("division", "id").all()
        return {row[:2]: row[2:] for row in lines.rows() if len(row[2]) > 1}

    def links(self, pools: Pools) -> Links:
        return find_links(self._selected(pools), self.spec, reversals=False, firmness=False)

    def methods(self, pool: Pool) -> list[Json]:
        """The `agreement` of the methods to compare, or of the usual ones that suit the games."""
        usual = WRESTLING_METHODS if self.rated[pool].graph.kind == "Wrestler" else USUAL_METHODS
        others = self.asked.get("compare") or [n for n in usual if n != self.spec.method.name]
        alone, found = select_pools(self.games, [pool]), list[Json]()
        for other in parse_methods(others):
            with suppress(MethodError):  # it needs scores or dates that these games lack
                (rated,) = rate_pools(self._selected((pool,)) if other.history else alone, [other])
                found += agreement(self.rated[pool], other, rated.ratings[0].ranks)
        return found

    def worth(self, pool: Pool, id_: str) -> Any:
        return self._ask("explain", [pool], name=id_).games

    def evidence(self, pool: Pool, *ids: str) -> pl.DataFrame | None:
        """The games that tie two together, if both have played in this pool."""
        nodes = {row["id"]: row["node"] for row in self.roll.played[pool] if row["id"] in ids}
        return between(self.rated[pool], nodes[ids[0]], nodes[ids[1]]) if len(nodes) == 2 else None

    @cached_property
    def _ahead(self) -> list[Pool]:
        """The pools that may have games to come: none, once a later season has begun."""
        first = self.pools[0]
        pools = self.games.in_order(pools_of(self.games, selected=True))
        later = [pool for pool in pools[pools.index(first) :] if pool[0] == first[0]]
        later = [pool for pool in later if pool.season != first.season]
        has_begun = in_play(self.games).competitors.select(in_pools(later).any()).item()
        return [] if has_begun else [*self.pools, *later]

    def _ask(self, name: str, pools: Sequence[Pool], /, **keywords: Any) -> Any:
        source = select_pools(keywords.pop("games", self.games), pools, ALL_HISTORY)
        return answer(name, self.asked, source=source, **keywords)

    def _ask_of_whole(self, name: str, pools: Sequence[Pool], by_conference: bool) -> Any:
        narrowing = {part: self.asked[part] for part in ("before", "conference")}
        return self._ask(name, pools, games=self.whole, by_conference=by_conference, **narrowing)

"""A league as its table sees it: its rules, its teams, and the games that count."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl

from graphrank.analysis.seasons import guesses
from graphrank.analysis.seasons.figures import OVERTIME, SHOOT_OUT, Results
from graphrank.analysis.seasons.places import Groups, Table, league_table
from graphrank.core.choosing import locate
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, SIDES, Games, folded
from graphrank.core.graph import Floats, Ints
from graphrank.core.interface import option
from graphrank.core.naming import look_up
from graphrank.core.narrowing import pools_of, seasons_in_order
from graphrank.core.notes import inform, warn
from graphrank.core.words import counted, listed
from graphrank.rules.files import listed_conferences, stated
from graphrank.rules.keys import Conferences, Points, Rules

ENDING = pl.col("result").replace_strict(
    {"OT": OVERTIME, "SO": SHOOT_OUT}, default=0, return_dtype=pl.Int8
)
TRIES = ["winner_tries", "loser_tries"]


@dataclass(frozen=True)
class League:
    """The seasons of one competition that go by the same rules; all but `table` take only one.

    Its `competitors` also have their `node` among all the games, the points `deducted`, and the
    `group` that is their division of a conference.
    """

    games: Games  # only those that count in the table
    others: Games  # the rest, among the same competitors
    rules: Rules

    def where(self, condition: pl.Expr) -> League:
        return League(self.games.where(condition), self.others.where(condition), self.rules)

    @cached_property
    def nodes(self) -> Ints:
        return self.games.competitors["node"].to_numpy().astype(np.int64)

    @cached_property
    def groups(self) -> Groups:
        def numbered(*columns: str) -> Ints:
            numbers = self.games.competitors.select(pl.struct(*POOL, *columns).rank("dense") - 1)
            return numbers.to_series().to_numpy().astype(np.int64)

        apart = self.rules.by_conference or self.rules.conferences
        has_divisions = self.games.competitors["group"].count()
        division = numbered("conference", "group") if has_divisions else None
        return Groups(numbered(), numbered("conference") if apart else numbered(), division)

    @cached_property
    def results(self) -> Results:
        """The games played, as one run."""
        table = self.games.table
        has_tries = all(n in table and not table.filter("rated")[n].has_nulls() for n in TRIES)
        figures = table.select(
            (~pl.col("drawn")).cast(pl.Int8),
            pl.col("winner_score", "loser_score").fill_null(0),
            ENDING,
            guesses.BOTH_LOST.alias("both_lost"),
            "site",
            *(pl.col(name).fill_null(0) for name in TRIES if has_tries),
        )
        sides = table["winner"].to_numpy(), table["loser"].to_numpy()
        columns: list[Any] = [column.to_numpy()[:, None] for column in figures]
        return Results(*sides, *columns[:6])._replace(tries=columns[6:])

    @cached_property
    def table(self) -> Table:
        return self.table_after()

    def table_after(self, *more: Results, lots: Floats | None = None) -> Table:
        deducted = self.games.competitors["deducted"].to_numpy()[:, None]
        parts = [self.results, *more]
        return league_table(
            len(deducted), parts, self.rules, deducted=deducted, lots=lots, groups=self.groups
        )


def leagues(everything: Games, options: Mapping[str, Any]) -> list[League]:
    """The selected seasons' leagues. `options` are keys of `Rules`, and override the games'."""
    numbered = everything.competitors.with_row_index("node")
    chosen = replace(everything, competitors=numbered).where(pl.col("selected"))
    seasons = seasons_in_order(chosen.in_order(pools_of(chosen)))
    latest, by_option = dict(seasons), deductions(chosen, Rules(**options))

    @cache
    def usual_points(competition: str) -> Points:
        # Earlier seasons show what sport this is, while the new one has few games or none.
        points = guesses.usual_points(everything.where(pl.col("competition") == competition).table)
        worth = "the share of wins" if points.per_game else "3 for a win and 1 for a draw"
        inform("Points are %s; %s sets others.", worth, option("points"))
        return points

    found = []
    for competition, season in sorted(seasons):
        own = pl.col("competition") == competition
        if competition in chosen.rules:
            own &= pl.col("season") == season
        elif season != latest[competition]:
            continue  # guessed rules hold for all seasons, which are far faster together
        games = chosen.where(own)
        said = stated(games, competition, season, latest=season == latest[competition])
        points = {**said, **options}.get("points") or usual_points(competition)
        usual = {"tiebreaks": guesses.SHARE_TIEBREAKS} if points.per_game else {}
        rules = Rules(**{"points": points, **usual, **said, **options})
        if points.overtime and not games.table.select(ENDING.max()).item():
            warn("no game is marked as won in overtime. A column `overtime` marks them.")
        lost = deductions(games, Rules(**said)) | by_option
        deducted = pl.col("node").replace_strict(lost, default=0, return_dtype=pl.Float64)
        games = replace(games, competitors=games.competitors.with_columns(deducted=deducted))
        found.append(_league(games, rules))
    if left_out := sum(len(league.others) for league in found):
        inform("The table leaves out %s outside the regular season.", counted(left_out, "game"))
    return found


def deductions(games: Games, rules: Rules, key: str = "node") -> dict[Any, float]:
    """The points that teams have lost, less those awarded, by a column of `competitors`."""
    lost: dict[Any, float] = {}
    for sign, by_name in ((1, rules.deductions), (-1, rules.awards)):
        for name, points in by_name.items():
            try:
                _, (row,), choice = locate(games, [name])
            except InputError as error:
                raise InputError(f"{error} Mend the deductions and awards.") from None
            if choice:
                inform("%s", choice)
            team = games.competitors[key][row]
            lost[team] = lost.get(team, 0) + sign * points
    return lost


def split(games: Games, rules: Rules) -> tuple[Games, Games]:
    """The games and fixtures that count in a table, and the others. Weight 0 is in neither."""
    table = games.table.filter(pl.col("weight") > 0)
    pool = games.competitors.select(pl.struct(POOL).rle_id()).to_series()
    rows = pl.concat(
        frame.select(
            "event", "date", pool=pool.gather(frame[side]), played=pl.lit(side == "winner")
        )
        for frame, side in ((table, "winner"), (games.fixtures, "first"))
    )
    counts = guesses.is_regular()
    if rules.events:
        wanted = pl.select(folded(pl.lit(pl.Series(rules.events)))).to_series().implode()
        counts = folded(pl.col("event")).is_in(wanted).fill_null(~pl.col("played"))
    if rules.days:
        counts &= pl.col("date").is_between(min(rules.days), max(rules.days)).fill_null(True)
    kept = rows.select(counts).to_series()
    played, listed = kept[: table.height], kept[table.height :]
    return (
        replace(games, table=table.filter(played), fixtures=games.fixtures.filter(listed)),
        replace(games, table=table.filter(~played), fixtures=games.fixtures.filter(~listed)),
    )


def _listing(conferences: Conferences) -> pl.DataFrame:
    rows = [
        (spelling.strip(), conference, division or None)
        for conference, divisions in conferences.items()
        for division, teams in divisions.items()
        for spelling in "|".join(teams).split("|")
    ]
    schema = dict.fromkeys(["name", "conference", "group"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")


def with_members(games: Games, rules: Rules) -> Games:
    """With each team's `conference` and `group` as the rules list them, or else null."""
    listing = _listing(rules.conferences)
    found = look_up(games.competitors, listing["name"])
    members = listing.drop("name")[found["entry"]].with_columns(found["row"]).unique()
    if (twice := members.filter(pl.col("row").is_duplicated())).height:
        name = games.competitors["name"][twice["row"][0]]
        raise InputError(f"{name} is in the rules' `conferences` twice. List each team once.")
    teams = games.competitors.drop("conference").with_row_index("row")
    teams = teams.join(members, "row", "left", maintain_order="left")
    return replace(games, competitors=teams.select(*games.competitors.columns, "group"))


def with_conferences(games: Games) -> Games:
    """With the `conference` that each season's rules give a team, where they give it one."""
    conference = games.competitors["conference"].clone()
    teams = games.competitors.with_row_index("row")
    for (competition, season), own in teams.group_by(POOL[:2]):
        if (listing := _listing(listed_conferences(games, competition, season))).height:
            found = look_up(own, listing["name"]).unique("row", keep="first").sort("row")
            conference.scatter(own["row"][found["row"]], listing["conference"][found["entry"]])
    return replace(games, competitors=games.competitors.with_columns(conference))


def _league(games: Games, rules: Rules) -> League:
    teams = games.competitors
    if rules.conferences:
        games = with_members(games, rules)
    elif rules.by_conference and not teams["conference"].count():
        raise InputError(
            f"These games name no conferences. Give them with {option('roster')}, "
            f"or leave out {option('by_conference')}."
        )
    else:
        games = replace(games, competitors=teams.with_columns(group=pl.lit(None, pl.String)))
    league = League(*split(games, rules), rules)
    table, fixtures = league.games.table, league.games.fixtures
    sides = np.vstack([table.select(SIDES), fixtures["first", "second"]]).astype(int)
    if (rules.events or rules.days) and table.is_empty() and not fixtures["event"].count():
        events = listed(games.table["event"].drop_nulls().unique(maintain_order=True).to_list(), 8)
        raise InputError(
            f"No game of {pools_of(games)[0]} counts. Check the rules' `days`, and their `events` "
            f"against those of the games: {events or 'there are none'}."
        )
    _, divisions = max(filter(None, rules.playoffs.seeds if rules.playoffs else ()), default=(0, 0))
    if divisions and {len(each) for each in rules.conferences.values()} != {divisions}:
        raise InputError(
            f"The rules' `playoffs` name {counted(divisions, 'division')}. List as many for "
            "each of their `conferences`."
        )
    if not rules.conferences:
        # Those who only played outside the season, such as guests before it, are not in it.
        guests = np.setdiff1d(league.others.table.select(SIDES), sides)
        return league.where(~pl.int_range(pl.len()).is_in(guests.tolist()))
    # Games among teams that the rules do not list are of another competition in the same file.
    is_listed = games.competitors["conference"].is_not_null().to_numpy()[sides]
    theirs = is_listed.any(axis=1, keepdims=True) | ~is_listed.any()
    if len(strangers := games.competitors["name"][np.unique(sides[theirs & ~is_listed])]):
        raise InputError(
            f"The rules' `conferences` do not list {listed(strangers.to_list())}."
            f"{did_you_mean(strangers[0], _listing(rules.conferences)['name'])} Add them there, "
            f"or rename them with {option('aliases')}."
        )
    return league.where(pl.col("conference").is_not_null())

"""A roster gives competitors their conference, school and division."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import ENDS, POOL, SIDES, Games
from graphrank.core.interface import option
from graphrank.core.notes import inform, warn
from graphrank.core.words import counted
from graphrank.merging.combining import combine
from graphrank.merging.listings import Listings, as_games
from graphrank.reading.formats import Tables
from graphrank.reading.keywords import Reading
from graphrank.reading.layout import roles
from graphrank.reading.sheet import Sheet
from graphrank.reading.side_tables import WHO, labels, matched, named_columns, side_sheets

DETAILS = {"conference": "conference conf confabbrev league", "school": "school college team"}
NCAA_DIVISIONS = {"id": 2, "name": 3, "season": 5, "division": 6}  # their file has no header


def read_roster(roster: Tables, competitors: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    """The roster's rows, each with the row of `competitors` that it names, as `competitor`."""
    parts = []
    for sheet, rows in side_sheets(roster, _rows, "a column such as team, name or id", aliases):
        if "division" in rows.columns:
            rows = rows.with_columns(listed_division="division")
        parts.append(matched(rows, competitors, sheet.origin.name))
    listed = pl.concat(parts, how="diagonal")
    if listed.is_empty():
        raise InputError("The roster names nobody in these games. Check its names and seasons.")
    return listed


def apply_roster(games: Games, aliases: pl.DataFrame, keywords: Reading) -> Games:
    """With `only_roster`, games against outsiders and against other divisions are left out."""
    if (roster := keywords.get("roster")) is None:
        needed = f"{option('only_roster')} needs a roster."
        raise InputError(f"{needed} Give one with {option('roster')}.")
    listed, only = read_roster(roster, games.competitors, aliases), keywords.get("only_roster")
    # Where it covers several seasons and the games name none, its latest holds.
    listed = listed.sort("listed_season", maintain_order=True)
    details = [name for name in (*DETAILS, "listed_division") if name in listed.columns]
    told = listed.group_by("competitor").agg(pl.col(details).drop_nulls().last(), listed=pl.len())
    everyone = games.competitors.select(competitor=pl.row_index())
    told = everyone.join(told, "competitor", "left", maintain_order="left")
    competitors = games.competitors.with_columns(
        told[name].fill_null(games.competitors[name]) for name in DETAILS if name in details
    )
    games, before = replace(games, competitors=competitors), len(games)
    divides = "listed_division" in details and competitors["division"].eq("").all()
    if only:
        games, told = games.where(pl.lit(told["listed"]).is_not_null()), told.drop_nulls("listed")
    if divides:
        games = _divided(games, told["listed_division"].fill_null(""), only=bool(only))
    if only:
        inform("Left out %s against outsiders.", counted(before - len(games), "game"))
        ends = [*games.table.select(SIDES), *games.fixtures.select(ENDS)]
        games = games.among(np.unique(np.concatenate(ends)))
    return games


def placed_by_roster(listings: Listings, aliases: pl.DataFrame, keywords: Reading) -> Listings:
    """The rows that the roster keeps, in the divisions that it gives them."""
    combined = combine(listings, aliases)
    numbered = combined.games.select(*ENDS, "sign", game_id=pl.int_range(pl.len()).cast(pl.String))
    games = apply_roster(as_games(combined.competitors, numbered), aliases, keywords)
    kept = pl.concat(
        games.competitors.select(POOL)[part[end]].with_columns(game=part["game_id"].cast(pl.UInt32))
        for part, end in ((games.table, "winner"), (games.fixtures, "first"))
    )
    pools = combined.game_of_row.to_frame("game").join(kept, "game", "left", maintain_order="left")
    stays = pools["competition"].is_not_null()
    return listings.where(stays).in_pools(pools.filter(stays).select(POOL))


def _rows(sheet: Sheet) -> pl.LazyFrame | None:
    places = named_columns(sheet, WHO | DETAILS)
    if not sheet.header and sheet.starts_like(".*javascript:showTeamPage"):
        places = NCAA_DIVISIONS
    if not sheet.header and sheet.head and all(len(row) <= 1 for row in sheet.head):
        places = {"name": 0}  # a bare list; a heading would only be a name that matches nobody
    if not {"name", "id"} & places.keys():
        return None
    columns = labels(sheet, places)
    return roles(sheet.cells, **columns, listed_season=columns.get("season", pl.lit("")))


def _divided(games: Games, divisions: pl.Series, *, only: bool) -> Games:
    """Divisions become pools, unless that would cost games unasked."""
    table, fixtures = (
        part.filter(divisions.gather(part[first]) == divisions.gather(part[second]))
        for part, (first, second) in ((games.table, SIDES), (games.fixtures, ENDS))
    )
    if not only and (crossing := len(games) - table.height + len(games.fixtures) - len(fixtures)):
        met, remedy = counted(crossing, "game"), option("only_roster", True)
        note = "The roster's divisions meet in %s, so they stay in one pool."
        warn(f"{note} With %s each is ranked on its own games.", met, remedy)
        return games
    competitors = games.competitors.with_columns(division=divisions)
    return replace(Games.of(competitors, table, fixtures, games.rankings), assumed=games.assumed)

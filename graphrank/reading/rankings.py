"""Outside rankings: polls, seeds and computer ranks, with the day on which each was known."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import polars as pl

from graphrank.core.games import RANKINGS, Games, conform, optional
from graphrank.core.narrowing import as_date
from graphrank.core.notes import inform, warn
from graphrank.core.options import Day
from graphrank.core.words import counted, listed
from graphrank.reading.dates import read_dates
from graphrank.reading.formats import Tables
from graphrank.reading.keywords import Reading
from graphrank.reading.layout import roles
from graphrank.reading.march_madness import FIRST_WOMENS_ID, day_zero
from graphrank.reading.problems import Problems
from graphrank.reading.sheet import Sheet
from graphrank.reading.side_tables import WHO, labels, matched, named_columns, side_sheets
from graphrank.reading.values import distinct, each_value, number, word

COLUMNS = {
    "rank": "rank ordinalrank ranking position place pos seed rk",
    "system": "system systemname poll source",
    "date": "date rankingdate polldate published asof",
    "day": "rankingdaynum",
}
NOT_RANKS = {"", "w", "l", "wins", "losses", "draws", "week", "points", "pts", "votes", "games"}
POLL = r"(ap|coaches|cfp|net|rpi)(pre|high|final|post)?(rank|rk)?|.*poll.*|(final|pre\w*)rank"
MASSEY_ARCHIVE = {"name": 2, "system": 3, "date": 5, "rank": 6}  # it has no header
DAY_AFTER_SELECTION = 133  # Kaggle's number; the women's field has often come a day later
UNRANKED = ["nr", "rv", "ur", "unranked"]
# How far outside a season's games a list with only a date still belongs to that season.
FARTHEST = datetime.timedelta(200)


def apply_rankings(games: Games, source: Tables, aliases: pl.DataFrame, keywords: Reading) -> Games:
    needs = "a column such as team or name, and one of ranks"
    for sheet, rows in side_sheets(source, _rows, needs, aliases):
        problems = Problems(sheet.origins)
        rows = _with_known_day(rows, sheet, keywords.get("ranked_on"))
        games = with_ranks(games, rows, problems, keywords.get("dates"))
        problems.settle(keywords.get("skip_bad_rows", False), rows.height)
    return games


def _rows(sheet: Sheet) -> pl.LazyFrame | None:
    """One row a rank, whether the table has a row for each or a column for each system."""
    places = named_columns(sheet, WHO | COLUMNS)
    if not sheet.header and sheet.starts_like(r"\w+,\d+,[^,]+,\w+,[^,]+,\d{8},\d+$"):
        places = MASSEY_ARCHIVE
    if not {"name", "id"} & places.keys():
        return None
    if "rank" not in places or _numbers_rows(sheet, places):
        return _stacked(sheet, places)
    columns = labels(sheet, places)
    seeds = sheet.keys[places["rank"] :][:1] == ["seed"]
    columns.setdefault("system", pl.lit("seed" if seeds else sheet.origin.stem))
    if seeds:
        columns["rank"] = columns["rank"].str.replace(r"^[W-Z](\d\d)[ab]?$", "$1")
    if seeds and sheet.has("season", "teamid") and not {"date", "day"} & places.keys():
        womens = columns["id"].cast(pl.Int64, strict=False) >= FIRST_WOMENS_ID
        columns["day"] = (DAY_AFTER_SELECTION + womens.cast(pl.Int32)).cast(pl.String)
    return roles(sheet.cells, **columns)


def _numbers_rows(sheet: Sheet, places: Mapping[str, int]) -> bool:
    """Whether a column Rk only counts the rows, beside a poll or names in order of the alphabet."""
    ranks = sheet.sample(places["rank"])
    if sheet.find("rk") != places["rank"] or ranks != [str(n + 1) for n in range(len(ranks))]:
        return False
    names = [name.casefold() for name in sheet.sample(places.get("name", places["rank"]))]
    in_order = sum(one <= other for one, other in pairwise(names)) > max(3, 0.9 * len(names) - 1)
    return in_order or any(re.fullmatch(POLL, key) for key in sheet.keys)


def _stacked(sheet: Sheet, places: Mapping[str, int]) -> pl.LazyFrame | None:
    others = {
        str(place): heading
        for place, heading in enumerate(sheet.header)
        if place not in places.values() and sheet.keys[place] not in NOT_RANKS
    }
    # Ranks count from 1; means, spreads and percentiles beside them are seldom whole.
    values = sheet.cells.select(**{at: number(word(sheet.text(int(at)))) for at in others})
    fits = values.select(pl.all().min().is_between(1, 5) & ((pl.all() % 1 == 0).mean() > 0.9))
    if not (found := [column.name for column in fits.collect() if column.any()]):
        return None
    systems = ({"system": pl.lit(others[at]), "rank": sheet.text(int(at))} for at in found)
    ranks = (roles(sheet.cells, **labels(sheet, places) | own) for own in systems)
    return pl.concat(ranks).drop_nulls("rank")


def _with_known_day(rows: pl.DataFrame, sheet: Sheet, known_on: Day | int) -> pl.DataFrame:
    """Turn Kaggle's day numbers, or the day that the user gave, into dates."""
    if known_on is not None and not {"date", "day"} & set(rows.columns):
        if not (str(known_on).isdecimal() and len(str(known_on)) <= 3 and "season" in rows.columns):
            day = known_on if isinstance(known_on, datetime.date) else str(known_on)
            return rows.with_columns(date=pl.lit(as_date(day).isoformat()))
        rows = rows.with_columns(day=pl.lit(str(known_on)))
    if "date" in rows.columns or not {"day", "season"} <= set(rows.columns):
        return rows
    start = each_value(rows["season"], lambda season: day_zero(sheet, season))
    date = pl.lit(start) + pl.duration(days=pl.col("day").cast(pl.Int16, strict=False))
    return rows.with_columns(date=date.cast(pl.String).fill_null(pl.col("day")))


def with_ranks(games: Games, rows: pl.DataFrame, problems: Problems, order: str | None) -> Games:
    """Add ranks that are given as text; a later one for the same system and day overrules."""
    rows = rows.with_columns(optional(rows, "date", pl.String))
    written, index = distinct(rows.select("file", "date"))
    days = read_dates(written, problems.origins, order)[index]
    rows = rows.with_columns(
        on=days["date"],
        undatable=days["written"] & days["date"].is_null(),
        text=word(pl.col("rank")).replace(UNRANKED, None),
    ).with_columns(value=number(pl.col("text").str.strip_chars("#t=-.() ")))
    nameless = pl.all_horizontal(pl.col(c).is_null() for c in ("name", "id") if c in rows.columns)
    if (cut := rows.filter(nameless, pl.col("text").is_null(), pl.col("on").is_not_null())).height:
        warn("Passed over a line with no name and no rank (%s).", problems.places(cut))
    rows = rows.filter(pl.col("text").is_not_null(), ~nameless | pl.col("value").is_not_null())
    fault = (
        pl.when(nameless)
        .then(pl.lit("a rank has no name"))
        .when(pl.col("value").fill_null(0) < 1)
        .then(pl.format("'{}' is not a rank", "rank"))
        .when("undatable")
        .then(pl.format("'{}' is not a date", "date"))
        .when(pl.col("system").is_null())
        .then(pl.lit("a rank has no system"))
    )
    problems.add(rows.filter(fault.is_not_null()), fault)
    rows = rows.filter(fault.is_null()).with_columns(date="on", rank="value")
    called = problems.origins[rows["file"][0]].name if rows.height else ""
    ranks = _in_season(matched(rows, games.competitors, called), games)
    ranks = conform(ranks, RANKINGS).select(*RANKINGS)
    systems = listed(ranks["system"].unique().sort().to_list(), 9) or "no system"
    undated = "; undated, so never used to forecast" if ranks["date"].has_nulls() else ""
    inform("Read %s of %s from %s%s.", counted(ranks.height, "rank"), systems, called, undated)
    kept = games.rankings.vstack(ranks).unique(
        ["competitor", "system", "date"], keep="last", maintain_order=True
    )
    return replace(games, rankings=kept)


def _in_season(ranks: pl.DataFrame, games: Games) -> pl.DataFrame:
    """A list that names no season belongs to the one nearest its date, or else to the latest."""
    seasons = games.competitors.select("competition", "season")
    if not ranks["season"].has_nulls() or seasons["season"].n_unique() == 1:
        return ranks
    spans = seasons.join(games.spans(), seasons.columns, "left", maintain_order="left")
    date = pl.col("date")
    gap = pl.max_horizontal(pl.col("opening") - date, date - pl.col("closing"))
    latest = pl.col("season") == pl.col("season").max().over("competition")
    own = spans.with_columns(latest=latest)[ranks["competitor"]].drop("season")
    nearest = (gap == gap.min().over("entry", "competition")) & (gap <= FARTHEST)
    return ranks.with_columns(*own).filter(
        pl.col("season").is_not_null() | nearest.fill_null(pl.col("latest"))
    )

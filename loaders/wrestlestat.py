"""WrestleStat's files: one a team, with each wrestler's bouts from the latest back."""

import numpy as np
import polars as pl

from graphrank.merging.comparing import nth
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import code, distinct

KNOWN_BY = ["season", "weightclass", "resulttype", "opponentid", "wrestlerid"]
FIRST_MONTH = 7  # of a season, which is named for the year in which it ends
MOST_ROUNDS = 30


def recognises(sheet: Sheet) -> bool:
    return sheet.has(*KNOWN_BY) and not sheet.mapped


def read(sheet: Sheet) -> Listing:
    season = code(sheet.text("season"))
    rows = roles(
        sheet.cells.collect(engine="in-memory").rechunk().lazy(),  # quicker than a piece a file
        season=season,
        division=sheet.text("weightclass"),
        date=_with_year(sheet.text("date"), season),
        event=sheet.text("event"),
        first=sheet.text("wrestler"),
        first_id=sheet.text("wrestlerid"),
        second=sheet.text("opponent"),
        second_id=sheet.text("opponentid"),
        second_school=sheet.text("opponentschool"),
        result=sheet.text("result"),
        win_type=sheet.text("resulttype"),
        score=sheet.text("score"),
    ).collect()
    rows = _with_schools(rows, sheet).with_columns(order=_order(rows))
    return Listing(rows.lazy(), "team", "Wrestler", day_first=False)


def _with_year(day: pl.Expr, season: pl.Expr) -> pl.Expr:
    autumn = day.str.extract(r"^([0-9]{1,2})/[0-9]{1,2}$").cast(pl.Int32) >= FIRST_MONTH
    year = season.cast(pl.Int32, strict=False) - autumn.cast(pl.Int32)
    return pl.format("{}/{}", day, year).fill_null(day)


def _with_schools(rows: pl.DataFrame, sheet: Sheet) -> pl.DataFrame:
    """A file is named for its wrestlers' present school; opponents list the one of that season."""
    school = pl.col("second_school")
    slug = school.str.to_lowercase().str.replace_all("&", "and").str.replace_all(r"\W+", "-")
    spelled = dict(
        rows.select(school.drop_nulls().unique().sort()).select(slug=slug, a=school).rows()
    )
    teams = {
        file: spelled.get(team, team.replace("-", " ").title())
        for file, origin in sheet.origins.items()
        if (team := origin.stem.removesuffix("_match_results")) != origin.stem
    }
    listings = rows.drop_nulls("second_school").group_by("season", "second_id", school).len()
    commonest = listings.sort("len", school, descending=[True, False])
    listed = commonest.unique(["season", "second_id"], keep="first").select(
        "season", first_id="second_id", first_school=school
    )
    of_file = pl.col("file").replace_strict(teams, default=None, return_dtype=pl.String)
    rows = rows.join(listed, ["season", "first_id"], "left", maintain_order="left")
    return rows.with_columns(pl.col("first_school").fill_null(of_file))


def _order(rows: pl.DataFrame) -> pl.Series:
    """A place in the day for each bout that agrees with the lists of both its wrestlers."""
    keys = rows.select("file", "date", "first_id", "second_id").with_row_index("row").reverse()
    day = distinct(keys.select("file", "first_id", "date"))[1]
    keys = keys.with_columns(day=day).sort("day", maintain_order=True)
    ids = ("first_id", "second_id")
    meeting = nth(keys.select("day", "second_id").hash_rows())
    bout = keys.select("date", meeting, low=pl.min_horizontal(ids), high=pl.max_horizontal(ids))
    days, bouts = keys["day"].to_numpy(), distinct(bout)[1]
    follows = np.flatnonzero(days[1:] == days[:-1])
    earlier, later = bouts[follows], bouts[follows + 1]
    places = np.zeros(rows.height + 1)
    for _ in range(MOST_ROUNDS):
        np.maximum.at(places, later, places[earlier] + 1)
    order = np.empty(rows.height)
    order[keys["row"].to_numpy()] = places[bouts]
    return pl.Series(order)


LAYOUT = Layout("WrestleStat's layout", recognises, read)

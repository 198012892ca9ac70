"""Kaggle's March Madness results, men's or women's, with the lookup files that lie beside them."""

from collections.abc import Iterator

import polars as pl

from graphrank.core.notes import inform
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.march_madness import FIRST_WOMENS_ID, day_zero, lookup_table
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import code, distinct

FIGURES = ["fgm", "fga", "fgm3", "fga3", "ftm", "fta", "or", "dr", "ast", "to", "stl", "blk", "pf"]
SIDES = {"first": "w", "second": "l"}
FIRST_TOURNAMENT_DAY = 134


def recognises(sheet: Sheet) -> bool:
    teams = sheet.has("wteamid", "lteamid") or sheet.has("wteam", "lteam")
    return teams and sheet.has("season", "daynum") and not sheet.mapped


def read(sheet: Sheet) -> Listing:
    columns = {"season": sheet.text("season"), "day": sheet.text("daynum")}
    for side, letter in SIDES.items():
        columns[f"{side}_id"] = sheet.text(sheet.find(f"{letter}teamid", f"{letter}team"))
        for figure in ["score", *FIGURES]:
            if sheet.has("w" + figure, "l" + figure):
                columns[f"{side}_{figure}"] = sheet.text(letter + figure)
    if sheet.has("numot"):
        columns["overtime"] = sheet.text("numot")
    rows = roles(sheet.cells, **columns, site=sheet.text("wloc"), event=_event(sheet)).collect()
    rows = rows.with_columns(*_days(sheet, rows), *_teams(sheet, rows))
    womens = pl.col("first_id").cast(pl.Int64, strict=False) >= FIRST_WOMENS_ID
    rows = rows.with_columns(
        pl.when(pl.col("second").is_not_null()).then("problem"),
        gender=pl.when(womens).then(pl.lit("Women")),
    )
    return Listing(rows.drop("day").lazy(), "winner")


def _days(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    days, index = distinct(rows.select("season", "day"))
    day = pl.col("day").cast(pl.Float64, strict=False).cast(pl.Int16, strict=False)
    fault = pl.format("'{}' is not a day number", pl.col("day").fill_null(""))
    return days.with_columns(code(pl.col("season"))).select(
        "season",
        date=day_zero(sheet, pl.col("season")) + pl.duration(days=day),
        problem=pl.when(day.is_null()).then(fault),
    )[index]


def _teams(sheet: Sheet, rows: pl.DataFrame) -> Iterator[pl.Series]:
    """Each side's id, and its name and conference from the lookup files."""
    names = lookup_table(sheet, "Teams", id="teamid", name="teamname")
    if names.is_empty():
        note = "%s gives teams by number; MTeams.csv or WTeams.csv beside it would name them."
        inform(note, sheet.origin.name)
    conferences = lookup_table(
        sheet, "TeamConferences", season="season", id="teamid", conference="confabbrev"
    )
    for side in SIDES:
        teams, index = distinct(rows.select("season", id=f"{side}_id"))
        teams = teams.select(code(pl.col(name)) for name in teams.columns)
        for table in (names, conferences):
            teams = teams.join(table, table.columns[:-1], "left", maintain_order="left")
        yield from teams.select(
            pl.coalesce("name", "id").alias(side),
            pl.col("id", "conference").name.prefix(f"{side}_"),
        )[index]


def _event(sheet: Sheet) -> pl.Expr:
    """The tournament files are known by their columns or name; joined ones by the day."""
    day = sheet.text("daynum").cast(pl.Float64, strict=False)
    if sheet.has("secondarytourney"):
        return sheet.text("secondarytourney")
    if sheet.has("confabbrev"):
        return pl.format("{} tournament", sheet.text("confabbrev"))
    named = "tourney" in sheet.origin.stem.lower()
    return pl.when(named | (day >= FIRST_TOURNAMENT_DAY)).then(pl.lit("NCAA Tournament"))


LAYOUT = Layout("Kaggle's March Madness layout", recognises, read, joint=False)

"""The NCAA's team schedules, with or without their header. Most games are listed by both sides."""

from itertools import islice

import polars as pl

from graphrank.core.notes import warn
from graphrank.core.words import counted
from graphrank.reading.layout import SCORES, Layout, Listing, roles
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import is_table

# The roles of its first columns, in their order.
ROLES = ["season", "first", "first_id", "second", "second_id", "date", *SCORES, "site"]
OVERTIME, ATTENDANCE = 10, 11
HEADER = ["year", "teamname", "teamid", "opponentname", "opponentid", "gamedate", "teamscore"]
HEADER += ["opponentscore", "location", "neutralsitelocation", "gamelength", "attendance"]
ROW = r"\d{4},[^,]+,\d+,[^,]+,\d*,\d\d/\d\d/\d{4},\d*,\d*,(Home|Away|Neutral)\b"


def recognises(sheet: Sheet) -> bool:
    if not sheet.starts_like(f"{ROW}|(?i:year,team.name)"):
        return False
    headed = _under_header(sheet)
    return headed is None or headed.keys[: len(HEADER)] == HEADER


def _under_header(sheet: Sheet) -> Sheet | None:
    return next((view for view in islice(sheet.headed(), 10) if is_table(view)), None)


def read(sheet: Sheet) -> Listing:
    cells = {role: sheet.text(place) for place, role in enumerate(ROLES)}
    # A game whose result was never entered stands at 0-0, with no overtime and nobody watching.
    zeros = (cells[score] == "0" for score in SCORES)
    unseen = sheet.text(ATTENDANCE).fill_null("0") == "0"
    unentered = pl.all_horizontal(*zeros, unseen, sheet.text(OVERTIME).fill_null("-") == "-")
    undated = pl.when(cells["date"].is_null(), cells["second"].is_not_null())
    rows = roles(
        (_under_header(sheet) or sheet).cells,
        **cells,
        overtime=sheet.text(OVERTIME).str.extract(r"(?i)(ot|so)$"),
        played=pl.when(unentered).then(False),
        problem=undated.then(pl.lit("it has no date to match it with the other side's row")),
    )
    return Listing(_in_own_season(rows.collect(), sheet).lazy(), "team", day_first=False)


def _in_own_season(rows: pl.DataFrame, sheet: Sheet) -> pl.DataFrame:
    """A team's page may run on into the next spring, whose games belong to the next season."""
    year = pl.col("season").cast(pl.Int32, strict=False)
    day = pl.col("date").str.to_date("%m/%d/%Y", strict=False)
    next_spring = (day.dt.year() == year + 1) & (day.dt.month() > 1)  # January ends football's
    if moved := rows.select(next_spring.sum()).item():
        note = "%s: the dates of %s lie in the season after the year given, so they count in that."
        warn(note, sheet.origin.name, counted(moved, "row"))
    following = (year + 1).cast(pl.String)
    return rows.with_columns(season=pl.when(next_spring).then(following).otherwise("season"))


LAYOUT = Layout("NCAA team schedules", recognises, read, headed=False)

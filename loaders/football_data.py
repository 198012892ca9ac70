"""football-data.co.uk's season files: a table whose dates are day-first and imply the season."""

from dataclasses import replace

import polars as pl

from graphrank.reading.layout import Layout, Listing, Seasons
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import is_table, read_table


def recognises(sheet: Sheet) -> bool:
    goals = sheet.has("fthg", "ftag") or sheet.has("hg", "ag", "res")
    return goals and sheet.has("date") and is_table(sheet)


def read(sheet: Sheet) -> Listing:
    return replace(read_table(sheet), day_first=True, seasons=Seasons(7, _both_years))


def _both_years(began: pl.Expr) -> pl.Expr:
    return pl.format("{}-{}", began, (began + 1).cast(pl.String).str.tail(2))


LAYOUT = Layout("football-data.co.uk's layout", recognises, read)

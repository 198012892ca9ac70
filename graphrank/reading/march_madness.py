"""The lookup files of Kaggle's March Madness data, which its games and its rankings share."""

import polars as pl

from graphrank.reading.dates import read_dates
from graphrank.reading.formats import open_sheets
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import code

FIRST_WOMENS_ID = 3000
A_WEEK_EARLY = ["1985", "1986", "1987", "1991", "1996", "1997", "1998", "1999", "2002"]


def lookup_table(sheet: Sheet, stem: str, **columns: str) -> pl.DataFrame:
    """Columns of the file `stem` beside `sheet`, the last keyed by the others; empty if absent."""
    ids = sheet.sample(sheet.find("wteamid", "wteam", "teamid"))
    womens = {int(id_) >= FIRST_WOMENS_ID for id_ in ids if id_.isdecimal() and len(id_) < 9}
    tables = [pl.DataFrame(schema=dict.fromkeys(columns, pl.String))]
    # A file may join men's and women's games, whose ids differ.
    for letter in "MW" if womens == {True} else "WM":
        if path := sheet.origin.beside(f"{letter}{stem}.csv", f"{stem}.csv"):
            headed = (found for part in next(open_sheets(path)) for found in part.headed())
            if found := next((found for found in headed if found.has(*columns.values())), None):
                texts = {name: code(found.text(key)) for name, key in columns.items()}
                tables.append(found.cells.select(**texts).collect())
    return pl.concat(tables).drop_nulls().unique(list(columns)[:-1], keep="last")


def day_zero(sheet: Sheet, season: pl.Expr) -> pl.Expr:
    """The date from which a season's days are counted.

    Without the seasons file it follows Kaggle's rule that day 154 is the men's final: the first
    Monday after 1 April, or in some early years the Monday before.
    """
    seasons = lookup_table(sheet, "Seasons", season="season", date="dayzero")
    days = read_dates(seasons.with_columns(file=0), {0: sheet.origin}, None, usual=False)
    listed = season.replace_strict(seasons["season"], days["date"], default=None)
    april = (season + "-04-02").str.to_date("%Y-%m-%d", strict=False)
    by_rule = april + pl.duration(days=(8 - april.dt.weekday()).cast(pl.Int32) % 7 - 154)
    by_rule -= pl.duration(weeks=season.is_in(A_WEEK_EARLY).cast(pl.Int32))
    return pl.coalesce(listed.cast(pl.Date), by_rule)

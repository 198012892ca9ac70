"""Sports Reference's schedules: winner and loser with @ or N between them, or visitor and home."""

from dataclasses import replace

import polars as pl

from graphrank.reading.layout import Layout, Listing, Seasons
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import is_table, read_table
from graphrank.reading.values import tidy

# Football's seasons are named for the year in which they start, the winter sports' for their end.
# The play-offs of 2020 were held over until the autumn.
HELD_OVER = pl.col("date").dt.strftime("%Y-%m").is_in(["2020-09", "2020-10"])
FOOTBALL, WINTER = Seasons(7), Seasons(9, lambda began: began + 1, HELD_OVER)
# A bowl or a play-off has its place in brackets, unlike the stadium "Rose Bowl - Pasadena".
BOWL = r"^[^(]*\b(Bowl|College Football|CFP|BCS)\b[^(]*\("


def recognises(sheet: Sheet) -> bool:
    hockey = sheet.has("visitor", "home") and sheet.keys.count("g") == 2
    visitor_first = hockey or sheet.has("visitorneutral", "homeneutral")
    return (visitor_first or _is_football(sheet)) and is_table(sheet)


def _is_football(sheet: Sheet) -> bool:
    points = sheet.keys.count("pts") == 2 or sheet.has("pts", "pts1") or sheet.has("ptsw", "ptsl")
    return points and sheet.find("winner", "winnertie") is not None and sheet.has("day")


def read(sheet: Sheet) -> Listing:
    if not _is_football(sheet):
        ends = (at for at in range(len(sheet.keys)) if {"OT", "SO"} & set(sheet.sample(at)))
        marked = replace(sheet, mapped={"overtime": next(ends, None), **sheet.mapped})
        return replace(read_table(marked), seasons=WINTER)
    marks = next((at for at in range(len(sheet.keys)) if _holds_marks(sheet, at)), None)
    late = sheet.text("date").str.contains(r"Dec|Jan|-12-|-01-|^(12|0?1)/")
    bowl = late & sheet.text("notes").str.contains(BOWL)
    marked = replace(sheet, mapped={"site": marks, **sheet.mapped})
    listing = read_table(marked, event=pl.when(bowl).then(pl.lit("Postseason")))
    rows = listing.rows
    if marks is not None and "site" not in sheet.mapped:
        rows = rows.with_columns(tidy(pl.col("site").cast(pl.String)).fill_null("home"))
    # A game to come has its sides in the winner's and loser's columns all the same.
    if "first_score" in rows.collect_schema():
        rows = rows.with_columns(played=tidy(pl.col("first_score").cast(pl.String)).is_not_null())
    return replace(listing, rows=rows, seasons=FOOTBALL)


def _holds_marks(sheet: Sheet, place: int) -> bool:
    unnamed = not sheet.keys[place] or sheet.keys[place].startswith("unnamed")
    marks = {mark.upper() for mark in sheet.sample(place)}
    between = sheet.keys[place + 1 : place + 2] in (["loser"], ["losertie"])
    return unnamed and (between or bool(marks & {"@", "N"}))


LAYOUT = Layout("a Sports Reference schedule", recognises, read)

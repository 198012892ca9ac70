"""Sports Reference's schedules: winner and loser with @ or N between them, or visitor and home."""

from dataclasses import replace

import polars as pl

from graphrank.reading.layout import SIDES, Layout, Listing, Seasons
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import is_table, read_table

# Football's seasons are named for the year in which they start, the winter sports' for their end.
FOOTBALL, WINTER = Seasons(7, lambda began: began), Seasons(9, lambda began: began + 1)


def recognises(sheet: Sheet) -> bool:
    hockey = sheet.has("visitor", "home") and sheet.keys.count("g") == 2
    visitor_first = hockey or sheet.has("visitorneutral", "homeneutral")
    return (visitor_first or _is_football(sheet)) and is_table(sheet)


def _is_football(sheet: Sheet) -> bool:
    points = sheet.keys.count("pts") == 2 or sheet.has("pts", "pts1") or sheet.has("ptsw", "ptsl")
    return points and sheet.find("winner", "winnertie") is not None and sheet.has("day")


def read(sheet: Sheet) -> Listing:
    if not _is_football(sheet):
        return _unranked(replace(read_table(sheet), seasons=WINTER))
    marks = next((at for at in range(len(sheet.keys)) if _holds_marks(sheet, at)), None)
    listing = read_table(replace(sheet, mapped={"site": marks, **sheet.mapped}))
    rows = listing.rows
    if marks is not None and "site" not in sheet.mapped:
        rows = rows.with_columns(_text("site").replace("", None).fill_null("home"))
    # A game to come has its sides in the winner's and loser's columns all the same.
    if "first_score" in rows.collect_schema():
        rows = rows.with_columns(played=_text("first_score").fill_null("") != "")
    return _unranked(replace(listing, rows=rows, seasons=FOOTBALL))


def _holds_marks(sheet: Sheet, place: int) -> bool:
    unnamed = not sheet.keys[place] or sheet.keys[place].startswith("unnamed")
    marks = {mark.upper() for mark in sheet.sample(place)}
    between = sheet.keys[place + 1 : place + 2] in (["loser"], ["losertie"])
    return unnamed and (between or bool(marks & {"@", "N"}))


def _text(role: str) -> pl.Expr:
    return pl.col(role).cast(pl.String).str.strip_chars()


def _unranked(listing: Listing) -> Listing:
    """Take the poll rank off "(4) Nebraska"; "Miami (FL)" stays."""
    names = (_text(side).str.replace(r"^\(\d+\)\s*", "") for side in SIDES)
    return replace(listing, rows=listing.rows.with_columns(names))


LAYOUT = Layout("a Sports Reference schedule", recognises, read)

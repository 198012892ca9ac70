"""The table that `graphrank export` writes: games, fixtures and outside ranks, a record each."""

import re

import polars as pl

from graphrank.core.games import POOL, SIDES, winner_first
from graphrank.core.safe_text import FORMULA
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.sheet import Sheet, plain

KNOWN_BY = ["record", *POOL, *SIDES, "winnerid", "drawn", "winnerscore", "loserscore"]
AS_NAMED = [*POOL, "date", "drawn", "rated", "weight", "site", "margin", "event", "round"]
AS_NAMED += ["game_id", "source"]


def recognises(sheet: Sheet) -> bool:
    return sheet.has(*KNOWN_BY) and not sheet.mapped


def read(sheet: Sheet) -> Listing:
    def cell(heading: str) -> pl.Expr:
        text = sheet.text(plain(heading))
        guarded = sheet.origin.unit != "record"  # Parquet and DataFrames need no guard
        return text.str.replace(f"^'({FORMULA})", "$1") if guarded else text

    columns = {role: cell(role) for role in AS_NAMED}
    columns |= {role: cell(role) for role in ("condition", "best_of") if sheet.has(plain(role))}
    for heading in [*SIDES, "winner_score", "loser_score", *sheet.header]:
        if found := re.fullmatch(r"(winner|loser)[ _]?(.*)", heading, re.IGNORECASE):
            role = f"{found[1]}_{found[2]}".lower().replace(" ", "_").rstrip("_")
            columns[winner_first(role)] = cell(heading)
    record = sheet.text("record")
    rows = roles(
        sheet.cells.filter(record.ne_missing("rank")),
        **columns,
        win_type=cell("result"),
        played=pl.when(record == "fixture").then(False),
        order=pl.col("line"),
    )
    rankings = roles(
        sheet.cells.filter(record == "rank"),
        **{role: cell(role) for role in (*POOL, "date", "system", "rank")},
        id=cell("winner_id"),
    )
    return Listing(rows, "winner", dated_seasons=False, rankings=rankings)


LAYOUT = Layout("graphrank's own export", recognises, read, joint=False)

"""Retrosheet's game logs: 161 fields and no header, with each side's batting line."""

import polars as pl

from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.sheet import Sheet

# For the home side and the visitor: the places of team, league, runs, at-bats and pitcher.
PLACES = {"first": (6, 7, 10, 49, 103), "second": (3, 4, 9, 21, 101)}
AFTER_AT_BATS = {"ab": 0, "h": 1, "2b": 2, "3b": 3, "hr": 4, "bb": 9}
COMPLETION, FORFEIT = 13, 14


def recognises(sheet: Sheet) -> bool:
    return sheet.starts_like(r"\d{8},[0-3AB],[A-Z][a-z]{2},\w{3},\w*,\d+,\w{3},")


def read(sheet: Sheet) -> Listing:
    columns = {}
    for side, (team, league, runs, at_bats, pitcher) in PLACES.items():
        columns[side] = sheet.text(team)
        columns[f"{side}_conference"] = sheet.text(league)
        columns[f"{side}_score"] = sheet.text(runs)
        columns[f"{side}_starter_id"] = sheet.text(pitcher)
        columns[f"{side}_starter"] = sheet.text(pitcher + 1)
        for figure, offset in AFTER_AT_BATS.items():
            columns[f"{side}_{figure}"] = sheet.text(at_bats + offset).replace("-1", None)
    awarded_to = sheet.text(FORFEIT)
    rows = roles(
        sheet.cells.filter(sheet.text(0).str.to_lowercase().ne_missing("date")),
        **columns,
        # The score is that of the whole game, and was not known before the game was completed.
        date=sheet.text(COMPLETION).str.extract(r"^(\d{8})").fill_null(sheet.text(0)),
        season=sheet.text(0).str.extract(r"^(\d{4})"),
        skip=pl.when(awarded_to == "T").then(pl.lit("no-decision")),
        result=awarded_to.replace_strict({"H": "home", "V": "away"}, default=None),
        win_type=pl.when(awarded_to.is_not_null()).then(pl.lit("forfeit")),
    )
    return Listing(rows, "home")


LAYOUT = Layout("a Retrosheet game log", recognises, read, headed=False)

"""Score sheets: a column for each player and a row for each game, or the other way round."""

import re
from collections.abc import Sequence

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.reading import races
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.races import NO_FINISH, OF_A_RACE, RANK
from graphrank.reading.sheet import Sheet, plain
from graphrank.reading.sides import TOTALS
from graphrank.reading.values import BLANKS, word

FEWEST = 3  # players
NTH_RACE = r"(r|g|race|game|round|heat)\d\d?"
RACERS = ("name", "player", "sailor", "helm", "helmname", "boat", "driver", "rider", "team")
NO_PLAYER = {*" ".join(OF_A_RACE.values()).split(), "", "winner", "notes", "no", "id", "total"}
FIGURE = r"\(?-?\d+([.,]\d+)?(e\+\d+)?\)?"


def _figures(sheet: Sheet) -> list[int]:
    """The columns of the players, or of the races."""
    if sheet.mapped:
        return given if (given := races.joined_figures(sheet))[1:] else []
    if sheet.find(*RACERS) is not None:
        places = [at for at, key in enumerate(sheet.keys) if re.fullmatch(NTH_RACE, key)]
        # Beside a place or a score, these are the rounds of one race.
        whole = sheet.find("topar", "score", "strokes", "tournament", "event") is not None
        return places if places[1:] and not whole and _are_figures(sheet, places) else []
    places = [at for at, key in enumerate(sheet.keys) if key not in NO_PLAYER]
    winners = {plain(name) for at in [sheet.find("winner")] if at for name in sheet.sample(at)}
    if winners and winners <= {*sheet.keys}:  # that proves it, whatever else the sheet holds
        return [at for at in places if _are_figures(sheet, [at])]
    named = all(sheet.header[at][0].isupper() and sheet.keys[at].isalpha() for at in places)
    games = sheet.find(*OF_A_RACE["event"].split(), "round", "winner") is not None
    absences = any(len(sheet.sample(at)) < sum(map(any, sheet.head)) for at in places)
    sheet_like = named and len(places) >= FEWEST and (games or (sheet.has("date") and absences))
    filled = [at for at in places if sheet.sample(at)] or places
    return places if sheet_like and all(_are_figures(sheet, [at]) for at in filled) else []


def _are_figures(sheet: Sheet, places: Sequence[int]) -> bool:
    cells = map(str.lower, sheet.sample(*places))
    fits = [re.fullmatch(f"{FIGURE}|{NO_FINISH}", cell) for cell in cells if cell not in BLANKS]
    return 3 * sum(map(bool, fits)) > 2 * len(fits)


def read(sheet: Sheet) -> Listing:
    places, racers = _figures(sheet), sheet.find(*RACERS)
    cells, parts = sheet.cells.collect().lazy(), []
    details = races.details(sheet)
    labels = (word(sheet.text(at)).fill_null("") for at in range(sheet.width))
    sums = pl.any_horizontal(cell.str.contains(f"^({TOTALS}):?$") for cell in labels)
    for place in places:
        heading = pl.lit(sheet.header[place])
        own = {"race": pl.col("line"), "name": heading}
        if racers is not None:
            own = {"race": pl.lit(place), "name": sheet.text(racers), "round": heading}
        figure = sheet.text(place).str.strip_chars("()")  # a discarded race was still sailed
        rows = cells.filter(figure.is_not_null(), ~sums)
        parts.append(roles(rows, first_score=figure, victor=sheet.text("winner"), **details | own))
    entries = races.ranked(pl.concat(parts).collect(), "time or number")
    if not _lowest_wins(sheet, entries, places):
        entries = entries.with_columns(-RANK)
    entries = entries.drop("first_score", "victor")
    return Listing(races.pairings(entries, sheet.origin.name), "either", "Player")


def _lowest_wins(sheet: Sheet, entries: pl.DataFrame, places: Sequence[int]) -> bool:
    """A column of winners shows it, as do figures that count from 1 in each race."""
    if sheet.mapped:
        return "place" in sheet.mapped
    counted = entries.select((RANK.rank("min").over("race") == RANK).mean()).item() or 0
    if (lead := races.winners_lead(entries)) or counted > 0.8:
        return lead >= 0
    columns = "+".join(sheet.keys[at] for at in places)
    raise Undecided(
        f"{sheet.origin.name} may be a score sheet, with figures under {sheet.header[places[0]]} "
        "and others.",
        [
            Answer("The highest wins:", {"columns": {"points": columns}}),
            Answer("The lowest wins:", {"columns": {"place": columns}}),
        ],
    )


ROLES = ("place", "points")
LAYOUT = Layout("a score sheet", _figures, read, joint=False, last=True, roles=ROLES)

"""A Swiss tournament's table: a row for each player, and for each round a cell such as `12w1`."""

import re

import polars as pl

from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import label

ROUND = r"(?:r|rd|rnd|round|runde|ronde)(\d\d?)|(\d\d?)(?:rd|round|runde)"
NAMES = ("name", "player", "playername", "team")
NUMBERS = ("no", "nr", "sno", "pair", "rk", "rank", "pl", "place", "pos")
# The result follows the opponent's number and the colour, or leads them: 12w1, W12, +12, =B12.
CELL = r"^(?:([1-9]\d*) ?[wbs] ?([10½=+-])|([WLDXF+=-]) ?[WBwb]?([1-9]\d*)(?: ?\(?[WBwb]\)?)?)$"
NO_GAME = r"(?i)^(-{1,3} ?[10½]?|[10½+]|[BHUXFZ][-0 ]*|bye)$"
RESULTS = dict.fromkeys("1+WX", "W") | dict.fromkeys("0-LF", "L") | dict.fromkeys("½=D", "D")


def recognises(sheet: Sheet) -> bool:
    cells = sheet.sample(*_rounds(sheet))
    games = sum(bool(re.match(CELL, cell)) and not cell.startswith(("+", "-")) for cell in cells)
    return not sheet.mapped and sheet.find(*NAMES) is not None and 8 * games > len(cells)


def _rounds(sheet: Sheet) -> list[int]:
    return [at for at, key in enumerate(sheet.keys) if re.fullmatch(ROUND, key)]


def read(sheet: Sheet) -> Listing:
    name = sheet.text(sheet.find(*NAMES))
    players = sheet.cells.filter(name.is_not_null()).collect()
    # Opponents go by a column of numbers, or by their rows where places are shared or blank.
    numbers = players.select(label(sheet.text(sheet.find(*NUMBERS) or 0))).to_series()
    if numbers.is_duplicated().any() or not numbers.str.contains(r"^\d+$").all(ignore_nulls=False):
        numbers = pl.int_range(1, players.height + 1, eager=True).cast(pl.String)
    names = players.select(name).to_series()
    rounds = []
    for nth, place in enumerate(_rounds(sheet), 1):
        cell = sheet.text(place)
        after, mark, lead, before = (cell.str.extract(CELL, part) for part in (1, 2, 3, 4))
        opponent = pl.coalesce(after, before).replace_strict(numbers, names, default=None)
        fault = pl.format("'{}' is not a listed opponent's number with a result, as 12w1 is", cell)
        rows = roles(
            players.lazy().filter(~cell.str.contains(NO_GAME)),
            first=name,
            second=opponent,
            result=pl.coalesce(mark, lead).replace_strict(RESULTS, default=None),
            win_type=pl.when(mark.is_in(["+", "-"]) | lead.is_in(["X", "F"])).then(pl.lit("FOR")),
            round=pl.lit(str(nth)),
            order=pl.lit(nth),
            problem=pl.when(opponent.is_null()).then(fault),
        )
        rounds.append(rows)
    return Listing(pl.concat(rounds), "team", "Player")


LAYOUT = Layout("a Swiss tournament's table", recognises, read, joint=False, last=True)

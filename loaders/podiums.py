"""Finishing orders with a row for each race: `1st, 2nd, 3rd`, or `player1, score1, ...`."""

import re
from itertools import count

import polars as pl

from graphrank.core.notes import inform
from graphrank.reading import races
from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.sheet import Sheet

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
OTHER_WORDS = {1: ["winner", "gold"], 2: ["runnerup", "silver"], 3: ["bronze"]}
FEWEST = 3  # two make an ordinary game
OF_A_GAME = r"(home|away|opponent|loser)(team)?|team[12]|.*(score|result)"


def recognises(sheet: Sheet) -> bool:
    return not sheet.mapped and bool(_seats(sheet) or _places(sheet))


def _places(sheet: Sheet) -> list[int]:
    """The columns that name the winner, the second, and so on."""

    def column(place: int) -> int | None:
        words = [f"{place}{ending}" for ending in ("st", "nd", "rd", "th")]
        words += ORDINALS[place - 1 : place] + OTHER_WORDS.get(place, [])
        return sheet.find(*words, *(f"{word}place" for word in words), f"place{place}")

    found: list[int] = []
    while (place := column(len(found) + 1)) is not None:
        found.append(place)
    if len(found) < FEWEST or any(re.fullmatch(OF_A_GAME, key) for key in sheet.keys):
        return []
    cells = sheet.sample(*found)  # innings and medals are numbers
    return found if 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells) else []


def _seats(sheet: Sheet) -> list[tuple[int, int]]:
    """For each numbered player, the columns of the name and of the place or score."""
    for figures in ("place", "rank", "position"), ("score", "points"):
        seats = []
        for seat in count(1):
            words = (f"player{seat}", f"p{seat}", f"name{seat}")
            name = sheet.find(*words, *(f"{word}name" for word in words))
            own = [f"{word}{figure}" for word in words for figure in figures]
            figure = sheet.find(*own, *(f"{figure}{seat}" for figure in figures))
            if name is None or figure is None:
                break
            seats.append((name, figure))
        if len(seats) >= FEWEST and name is None:
            return [] if _are_partners(sheet, [figure for _, figure in seats]) else seats
    return []


def _are_partners(sheet: Sheet, figures: list[int]) -> bool:
    """In a game of two sides, the players of each share its score."""
    rows = [[row[at] for at in figures if row[at]] for row in sheet.head if row[max(figures) :]]
    return all(len(set(row)) <= 2 and len(row) >= 2 * len(set(row)) for row in rows)


def read(sheet: Sheet) -> Listing:
    order: races.Order = "place"
    if seats := _seats(sheet):
        finishers = [(sheet.text(name), sheet.text(figure)) for name, figure in seats]
        if re.search("score|points", sheet.keys[seats[0][1]]):
            order = "score"
            inform("The highest score wins. If the lowest does, put places under place1 and so on.")
    else:
        finishers = [
            (name, pl.when(name.is_not_null()).then(pl.lit(str(place))))
            for place, name in enumerate(map(sheet.text, _places(sheet)), 1)
        ]
    details = races.details(sheet)
    cells = sheet.cells.collect().lazy()
    entries = pl.concat(
        roles(cells, race=pl.int_range(pl.len()), name=name, first_score=figure, **details)
        for name, figure in finishers
    ).collect()
    entries = races.ranked(entries, order).drop("first_score")
    return Listing(races.pairings(entries, sheet.origin.name), "either", "Player")


LAYOUT = Layout("finishing orders, a race to a row", recognises, read, joint=False)

"""What the cells of a table's first rows show, and the readings that earn points by it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from operator import eq
from typing import NamedTuple, Self

from graphrank.reading import headings as h
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.scores import said
from graphrank.reading.sheet import HEAD, Sheet, plain
from graphrank.reading.values import BLANKS, FLAG_WORDS, WON_BY

Signs = Sequence[int | None]  # for each row: 1 if the first side won, 0 for a draw, or -1
# Points: for a usual heading, for enough evidence without one, and for a clear lead.
HEADED, ENOUGH, CLEAR = 10, 3, 1.5
Roles = dict[str, list["Column"]]  # several columns under `score` are the sets of a match
VERDICTS = {"w": 1, "win": 1, "won": 1, "def.": 1, "beat": 1, "d": 0, "t": 0, "draw": 0}
VERDICTS |= {"l": -1, "loss": -1, "lost": -1, "lost to": -1, "h": 1, "a": -1}


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    key: str  # its heading, in plain form
    name: str  # for `columns`: the key where that is clear and easily typed, or else its number
    rows: Sequence[Sequence[str]]

    @cached_property
    def cells(self) -> list[str]:
        """One for each row, in lower case; empty where it says nothing."""
        cells = (row[self.place].lower() if row[self.place :] else "" for row in self.rows)
        return ["" if cell in BLANKS else cell[:100] for cell in cells]

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def subjects(self) -> list[str]:
        """The cells, with "Ash won by 3 wickets" as Ash."""
        return [re.sub(WON_BY, "", cell) if " w" in cell else cell for cell in self.cells]

    def mostly(self, pattern: str, share: float = 0.8) -> bool:
        """Whether any cell matches, and at least this share of those that are filled."""
        fitting = set(filter(re.compile(pattern).fullmatch, self.values))
        count = sum(cell in fitting for cell in self.cells) if fitting else 0
        return count > 0 and count >= share * sum(map(bool, self.cells))

    @cached_property
    def is_numeric(self) -> bool:
        return self.mostly(h.NUMBER)

    @cached_property
    def is_names(self) -> bool:
        worded = self.mostly(r"(?=.{,80}$).*[^\W\d].*") and not self.values <= FLAG_WORDS
        return worded and not (self.mostly(h.DATE) or self.is_scores)

    @cached_property
    def is_scores(self) -> bool:
        """Whether its cells hold both sides' scores. Those of games to come may hold anything."""
        paired = self.mostly(h.PAIRED, 0.3) and not self.mostly(h.NO_SCORE, 0.95)
        return paired and sum(s is not None for s in self.signs) > 0.3 * sum(map(bool, self.cells))

    @cached_property
    def numbers(self) -> list[float | None]:
        found = (re.match(r"\d+(\.\d+)?", cell) for cell in self.cells)
        return [float(number[0]) if number else None for number in found]

    @cached_property
    def signs(self) -> Signs:
        """Who won, by cells such as 3-1 or W."""
        signs: dict[str, int | None] = {**VERDICTS}
        for value in self.values - signs.keys():
            told = said(value, bouts=False)
            scores = (int(s) if s and s.isdecimal() else None for s in told[:2])
            signs[value] = VERDICTS.get(told.said or "", sign_of(*scores))
        return [signs.get(cell) for cell in self.cells]

    def shares(self, other: Self) -> float:
        """How far two columns draw on one set of names, from 0 to 1."""
        return len(self.values & other.values) / max(1, min(len(self.values), len(other.values)))

    def differs(self, other: Self) -> bool:
        """Whether two columns differ in every row, but for a few slips."""
        same = sum(a == b != "" for a, b in zip(self.cells, other.cells, strict=True))
        return same * 8 <= len(self.cells)

    def avoids(self, other: Self) -> bool:
        """Whether two columns share their values yet never agree, where by chance they would."""
        if self.shares(other) < 0.7 or any(map(eq, self.cells, other.cells)):
            return False
        return sum(map(Counter(other.cells).__getitem__, self.cells)) > 2.5 * len(self.cells)

    def varies_like_a_score(self, side: Self) -> bool:
        """Unlike a counter it goes up and down, and unlike a seed it changes for one competitor."""
        steps = [sign_of(*step) for step in pairwise(n for n in self.numbers if n is not None)]
        fixed = decides([side], [self]) and len(side.values) < len(steps) - 4
        return min(steps.count(1), steps.count(-1)) >= (len(steps) - 3) / 8 and not fixed


def columns_of(sheet: Sheet) -> list[Column]:
    rows = [row for row in sheet.head if len(row) - row.count("") > 1]
    rows = rows[:: max(1, len(rows) // HEAD)]  # of files that are read as one
    keys = sheet.keys or [""] * max(map(len, rows), default=0)
    clear = [key for key in keys if re.fullmatch(r"[a-z][a-z0-9]*", key) and keys.count(key) == 1]
    return [Column(at, k, k if k in clear else str(at + 1), rows) for at, k in enumerate(keys)]


def sign_of(first: float | None, second: float | None) -> int | None:
    return None if first is None or second is None else (first > second) - (first < second)


def decides(one: Sequence[Column], other: Sequence[Column]) -> bool:
    """Whether a value under `one` always comes with the same value under `other`."""
    rows = (zip(a.cells, b.cells, strict=True) for a, b in zip(one, other, strict=True))
    pairs = {pair for each in rows for pair in each if all(pair)}
    return len(pairs) == len(dict(pairs))


class Outcome(NamedTuple):
    """Columns that may tell who won."""

    points: float
    roles: Roles
    signs: Signs

    @property
    def is_score(self) -> bool:
        return bool(self.roles.keys() & {"first_score", "score"})

    def agrees(self, other: "Outcome", least: int) -> bool:
        rows = [a == b for a, b in zip(self.signs, other.signs, strict=False) if a and b]
        return len(rows) >= least and all(rows)

    def covers(self, other: "Outcome") -> bool:
        """Whether the other adds nothing, as it tells the same results or fewer."""
        rows = zip_longest(self.signs, other.signs, fillvalue=2)
        return all(theirs in (ours, None) for ours, theirs in rows)


class Reading(NamedTuple):
    points: float
    lead: Lead
    sides: tuple[Column, Column]
    marks: h.Marks
    roles: Roles = {}  # noqa: RUF012
    free: Sequence[Column] = ()
    doubtful: Sequence[Outcome] = ()  # where no outcome is clear, those to offer

    @property
    def is_decided(self) -> bool:
        return self.lead == "winner" or bool(self.roles.keys() & RESULTS)

    @property
    def has_outcome(self) -> bool:
        return self.is_decided or any(each.points >= CLEAR for each in self.doubtful)

    def called(self, column: Column) -> dict[str, str]:
        """The side for each cell that repeats its heading, or the mark in that: team_i, or i."""
        return {
            cell: side
            for side, own, marks in zip(SIDES, self.sides, self.marks[1:], strict=True)
            for cell in (column.values if len(column.values) < 6 else ())
            if {plain(cell), h.bare(plain(cell))} & ({own.key, *marks.split()} - {""})
            and not (cell.isdecimal() and self.marks in h.MARKS)  # 1 may also be a flag
        }

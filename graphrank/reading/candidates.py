"""One way to read a table, or its results, with the points that speak for it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from graphrank.reading import headings as h
from graphrank.reading.evidence import (
    Column,
    Signs,
)
from graphrank.reading.layout import RESULTS, SIDES, Lead
from graphrank.reading.sheet import plain

# Points: for a usual heading, for enough evidence without one, and for a clear lead.
HEADED, ENOUGH, CLEAR = 10, 3, 1.5
Roles = dict[str, list[Column]]  # several columns under `score` are the sets of a match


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

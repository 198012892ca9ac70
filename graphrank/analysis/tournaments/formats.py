"""A tournament's format as data: slots, and the matches and groups that fill them.

A slot stands for whoever gets somewhere, such as the loser of a match or the second of a group.
The first slots are the entrants themselves. Each step fills new slots from earlier ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from graphrank.core.graph import Floats, Ints
from graphrank.rules.keys import Rules

Slot: TypeAlias = int
Side: TypeAlias = Slot | None  # None is a bye


class Series(NamedTuple):
    """How a match is decided."""

    needs: tuple[int, int] = (1, 1)  # the wins that each side needs
    # For each game that it may take: 1 if the side with the higher claim is at home, -1 if the
    # other side is, and 0 on neutral ground.
    sites: tuple[int, ...] = (0,)


ONE_GAME = Series()


class Played(NamedTuple):
    """A real game between two entrants. In a draw, the winner is either side."""

    winner: int
    loser: int
    drawn: bool
    winner_score: float
    loser_score: float
    row: int  # of the games' table


class Match(NamedTuple):
    round: str
    sides: tuple[Slot, Slot]
    winner: Slot
    loser: Slot
    series: Series

    @property
    def places(self) -> tuple[Slot, ...]:
        return self.winner, self.loser


class Group(NamedTuple):
    """Entrants who each meet once."""

    sides: tuple[Slot, ...]
    places: tuple[Slot, ...]
    played: tuple[Played, ...] = ()


class Wildcards(NamedTuple):
    """The best of those who hold the same place in different groups, such as the best thirds."""

    sides: tuple[Slot, ...]  # the candidates
    places: tuple[Slot, ...]
    # For each place: whom it faces, and how well each candidate fits it, from 0 to under 2.
    opponents: tuple[Side, ...]
    fit: tuple[tuple[float, ...], ...]


class Reseeding(NamedTuple):
    """Those who are left, from the best seed down."""

    sides: tuple[Slot, ...]
    places: tuple[Slot, ...]


Step: TypeAlias = Match | Group | Wildcards | Reseeding


@dataclass
class Format:
    claim: Floats  # for each entrant, to play at home; equal claims meet on neutral ground
    rules: Rules = field(default_factory=Rules)  # of the groups' tables
    deducted: Floats | None = None  # from each entrant's points in its group
    seeds: Ints | None = None  # of the entrants, for reseeding
    rounds: list[str] = field(default_factory=list)  # of the knockout, from the first
    steps: list[Step] = field(default_factory=list)
    reached: dict[str, list[Slot]] = field(default_factory=dict)  # the chances to report
    placings: list[Side] = field(default_factory=list)  # from first place down
    # In a tournament under way: the matches that are over, each with its games, or none in a
    # walkover.
    over: list[tuple[Match, list[Played]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.entrants = self.slots = len(self.claim)
        self.known = {entrant: entrant for entrant in range(self.entrants)}  # who fills a slot

    def new_slots(self, count: int) -> tuple[Slot, ...]:
        self.slots += count
        return tuple(range(self.slots - count, self.slots))

    def match(
        self, name: str, first: Side, second: Side, series: Series = ONE_GAME
    ) -> tuple[Side, Side]:
        """Add a match to the round of this name, and give its winner and its loser."""
        if first is None or second is None:
            return second if first is None else first, None
        winner, loser = self.new_slots(2)
        self.steps.append(Match(name, (first, second), winner, loser, series))
        return winner, loser

    def reach(self, name: str, sides: Iterable[Side]) -> None:
        """Report the chance to be among these, unless everybody is."""
        if len(slots := [side for side in sides if side is not None]) < self.entrants:
            self.reached[name] = slots

    def sites(self, first: Ints, second: Ints, site: int) -> Ints | int:
        """Where one of a series' `sites` is, seen from the first entrant."""
        return site and site * np.sign(self.claim[first] - self.claim[second]).astype(np.int64)

    def openers(self) -> list[tuple[int, int]]:
        """The pairs that are sure to meet."""
        first = (step.sides for step in self.steps if max(step.sides) < self.entrants)
        return [pair for sides in first for pair in combinations(sides, 2)]

    def is_ready(self, step: Step) -> bool:
        """Whether all its sides are known."""
        return all(side in self.known for side in step.sides)

    def is_open(self, step: Step) -> bool:
        """Whether it has yet to fill its places."""
        return step.places[0] not in self.known

    @property
    def games(self) -> int:
        """The most that one run can take."""
        matches = sum(len(step.series.sites) for step in self.steps if isinstance(step, Match))
        return matches + sum(comb(len(s.sides), 2) for s in self.steps if isinstance(s, Group))

    @property
    def largest_group(self) -> int:
        return max((len(step.sides) for step in self.steps if isinstance(step, Group)), default=0)

"""The games from which one season is rated, in order of time and as arrays."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from graphrank.core.games import SIDES
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.narrowing import season_names
from graphrank.core.players import PLAYERS
from graphrank.numerics.matrices import membership
from graphrank.ratings.matchups import lengths
from graphrank.ratings.strength.circumstances import CONDITION, STARTER, YEAR, Ageing, Labelled
from graphrank.ratings.strength.margins import DRAWN, graded
from graphrank.ratings.table import STRENGTH_HISTORY

BREAK = 70  # days without a game that end a season, where the data names no seasons
GROUP_KINDS = ("school", "conference", "division")
# A game is left out after the longest memory, or after the shortest if so many have come since.
SHORTEST_MEMORY, LONGEST_MEMORY, GAMES_EACH = 3 * YEAR, 30 * YEAR, 500


class Roster:
    """A graph's nodes: the season, the members and the named groups of each."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.season: Ints = np.zeros(graph.size, np.intp)
        self.members = membership(np.arange(graph.size), graph.size)
        self.groups = [csr_array((graph.size, 0))]  # for each kind
        self.has_seasons = False
        if graph.games is not None:
            listed = graph.games.competitors
            names = season_names(graph.games, listed["season"].unique())
            self.season = listed["season"].cast(pl.Enum(names)).to_physical().to_numpy().astype(int)
            self.has_seasons = any(names)
            self.members = _indicators(listed.select(_identity(listed).alias("label")))
            self.groups = [
                _indicators(listed.select(label=pl.col(kind).replace("", None)))
                for kind in GROUP_KINDS
            ]

    def days(self) -> Floats:
        """Each game's day. An undated one stands after the last of its season."""
        days = self.graph.column("date")
        if not np.isnan(days).any():
            return days
        season = self.season[self.graph.winner]
        ends = np.full(season.max() + 1, np.nan)
        np.fmax.at(ends, season, days + 1)
        years, known = YEAR * np.arange(len(ends)), ~np.isnan(ends)
        if known.any():  # a season without dates is a year from its neighbour
            years += np.interp(years, years[known], ends[known] - years[known]).round()
        return np.where(np.isnan(days), years[season], days)


def _identity(listed: pl.DataFrame) -> pl.Expr:
    """A person is one in all divisions. A club in two at once, as men and women, is two teams."""
    if PLAYERS in listed.columns:
        return pl.col(PLAYERS).list.unique()
    if listed["division"].n_unique() < 2:
        return pl.col("id")
    twice = pl.struct("season", "id").is_duplicated() & (pl.col("kind") == "Team")
    return pl.struct("id", pl.when(twice.any().over("id")).then("division"))


def _indicators(labels: pl.DataFrame) -> csr_array:
    """A row for each node, with a 1 in the column of its label, or of each of its labels."""
    pairs = labels.with_row_index("node")
    if pairs["label"].dtype == pl.List:
        pairs = pairs.explode("label")
    pairs = pairs.drop_nulls()
    node, column = pairs["node"].to_numpy(), pairs["label"].rank("dense").to_numpy()
    shape = labels.height, int(column.max(initial=0))
    return csr_array((np.ones(len(node)), (node, column - 1)), shape=shape)


class Window:
    """The games of one season and the few before it, earliest first.

    A side is the sum of its parts. `who` and `sign` have a column for each game and a row for each
    part: first the winner's, with sign 1, then the loser's, with sign -1. A smaller side is filled
    up with sign 0. Without `undated`, games that have no date are left out.
    """

    def __init__(
        self, roster: Roster, season: int, margins: bool, carry: bool, undated: bool = True
    ) -> None:
        graph, self.carry, self.has_seasons = roster.graph, carry, roster.has_seasons
        inside = (roster.season <= season) & (roster.season >= season - STRENGTH_HISTORY)
        self.members, *groups = (
            csr_array(matrix[:, np.flatnonzero(inside @ matrix)])
            for matrix in (roster.members, *roster.groups)
        )
        self.groups = csr_array(hstack(groups))
        self.kinds = np.repeat(np.arange(len(groups)), [each.shape[1] for each in groups])
        self.size, self.asked_season = self.members.shape[1], season
        sizes = np.diff(self.members.indptr)
        self._present = np.arange(sizes.max(initial=1))[:, None] < sizes
        self._parts = np.zeros(self._present.shape, np.intp)
        self._parts.T[self._present.T] = self.members.indices

        days, dated = roster.days(), ~np.isnan(graph.column("date"))
        rows = np.flatnonzero(inside[graph.winner] & (graph.weight > 0) & (dated | undated))
        self.row = rows = rows[np.argsort(days[rows], kind="stable")]  # in the graph
        self.winner, self.loser, self.day = graph.winner[rows], graph.loser[rows], days[rows]
        self.site, self.weight = graph.site[rows], graph.weight[rows]
        self.margins, grade = graded(graph, margins)
        self.grade = grade[rows]
        self.season = roster.season[self.winner]
        if not self.has_seasons:
            self.season = np.cumsum(np.diff(self.day, prepend=self.day[:1]) > BREAK)
        self.who, self.sign = self.parts(self.winner, self.loser)
        self.opens_week = self._opens_week() | ~dated[rows] & (self.sign != 0)
        told, sides = graph.circumstances[rows], (self.who, self.sign, self.day)
        self.length = lengths(told, len(rows))
        self.circumstances: list[Labelled | Ageing] = [
            Labelled(columns, told, *sides)
            for columns in (STARTER, CONDITION)
            if any(column.name in columns and column.count() for column in told)
        ]
        if {"winner_age", "loser_age"} <= graph.columns:
            ages = np.array([graph.column(f"{side}_age")[rows] for side in SIDES])
            self.circumstances += [Ageing(ages, *sides)] if len(rows) else []
        self._graph = graph

    @cached_property
    def scores(self) -> Floats:
        """A row for the winners and one for the losers; NaN where they do not show the result."""
        higher, lower = (self._graph.column(f"{side}_score")[self.row] for side in SIDES)
        is_shown = np.sign(higher - lower) == (self.grade != DRAWN)
        return np.where(is_shown & (lower >= 0), [higher, lower], np.nan)

    def parts(self, first: Ints, second: Ints) -> tuple[Ints, Floats]:
        """`who` and `sign` for games between these nodes."""
        who = np.vstack([self._parts.take(first, 1), self._parts.take(second, 1)])
        sign = np.vstack([self._present.take(first, 1), -1.0 * self._present.take(second, 1)])
        return who, sign

    def before(self, cutoff: float) -> slice:
        """The games that a rating rests on when it knows only the days before this one."""
        if not (stop := int(np.searchsorted(self.day, cutoff))):
            return slice(0, 0)
        today = self.day[stop - 1]
        first = today - LONGEST_MEMORY
        if self.day[0] < today - SHORTEST_MEMORY:
            enough = GAMES_EACH * int(np.count_nonzero(np.bincount(self.who[:, :stop].ravel())))
            first = np.clip(self.day[max(stop - enough, 0)], first, today - SHORTEST_MEMORY)
        if not self.carry:
            first = max(first, self.day[np.argmax(self.season == self.season[stop - 1])])
        return slice(int(np.searchsorted(self.day, first)), stop)

    def _opens_week(self) -> np.ndarray:
        """For each part of each game, whether it is that competitor's first in its week."""
        week = (self.day.astype(np.int64) + 3) // 7  # from Monday, as tournaments run
        keys = np.where(
            self.sign != 0, week * (self.size + 1) + self.who, week * (self.size + 1) - 1
        )
        is_first = pl.Series(keys.T.ravel()).is_first_distinct().to_numpy()
        return np.asarray(is_first.reshape(keys.T.shape).T & (self.sign != 0))

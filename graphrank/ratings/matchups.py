"""The contract of a forecaster: `forecast(graph, matchups, **settings) -> Forecast`.

The graph spans every pool of one competition. It serves walk-forward tests, frozen ratings and
plain predictions alike, since each matchup says which games may inform it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.core.graph import Bools, Floats, Ints


class Matchups(NamedTuple):
    first: Ints  # nodes of the graph
    second: Ints
    site: Ints  # seen from the first
    day: Floats  # days from 1970; NaN for straight after the last game
    cutoff: Floats  # only games of earlier days may inform it; inf admits all, even undated
    told: pl.DataFrame | None = None  # a row for each, with any of `CIRCUMSTANCES`

    @property
    def lengths(self) -> Floats:
        return lengths(self.told, len(self.first))

    def at(self, rows: Ints) -> "Matchups":
        return Matchups._make(None if column is None else column[rows] for column in self)


class Forecast(NamedTuple):
    win: Floats  # of the first; win + draw + loss = 1
    draw: Floats
    margin: Floats  # first less second; NaN where no game has scores
    known: Bools  # false where neither side has an earlier game, or no side is favoured

    @classmethod
    def blank(cls, count: int) -> "Forecast":
        return cls(np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count, bool))

    def fill(self, rows: Ints, part: "Forecast") -> None:
        for column, values in zip(self, part, strict=True):
            column[rows] = values


def lengths(told: pl.DataFrame | None, count: int) -> Floats:
    """Each match's `best_of`, or 0."""
    if told is None or "best_of" not in told.columns:
        return np.zeros(count)
    return told["best_of"].fill_null(0).to_numpy()


def draw_rate(draws: Floats | float, games: Floats | float) -> Floats | float:
    """The chance of a draw after so many: never 0, but soon negligible if none ever comes."""
    # At even odds a sport has draws, in about one game of five. This is Bayes' rule for that.
    return (draws + 4 / (games + 8)) / (games + 5)

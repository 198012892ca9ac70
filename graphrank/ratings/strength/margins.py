"""Any sport's results on one scale: each is a range in which a normal performance fell.

A margin counts by its rank among the margins so far, which needs no unit and tames blowouts.
"""

from __future__ import annotations

import math

import numpy as np
import polars as pl

from graphrank.core.graph import Floats, Graph, Ints
from graphrank.ratings.figures import MARGIN_OF_RESULT
from graphrank.ratings.matchups import draw_rate
from graphrank.ratings.strength.normal import EDGE, exceeded_by, truncated

DRAWN, UNSCORED, PINNED, FIRST_MARGIN = range(4)
OVERTIME = ("SV", "TB")
PIN_BEATS = 0.3  # a fall can end an even bout, so it surely outranks only this share of wins
GAME_IN_SETS = 0.01
MEMORY = 1_500  # games over which scoring habits may change
FREAKS = 0.005  # the share of margins too large to say what is typical


def graded(graph: Graph, use_margins: bool) -> tuple[Floats, Ints]:
    """The distinct margins, and each game's grade: a kind of result, or its margin's place."""
    grade = np.where(graph.drawn, DRAWN, UNSCORED).astype(np.int16)
    if graph.games is None or not use_margins:
        return np.zeros(0), grade
    result, margin = pl.col("result"), pl.col("margin")
    margin = margin.fill_null(pl.col("winner_score") - pl.col("loser_score"))
    if {"winner_games", "loser_games"} <= set(graph.games.table.columns):
        # In tennis, games tell apart wins by the same number of sets.
        margin += (pl.col("winner_games") - pl.col("loser_games")).fill_null(0) * GAME_IN_SETS
    usual = result.replace_strict(MARGIN_OF_RESULT, default=None, return_dtype=pl.Float64)
    is_told = margin.is_between(1e-12, 1e12) & ~result.is_in(OVERTIME).fill_null(False)
    read = graph.games.table.select(
        margin=pl.when(is_told).then(margin.round_sig_figs(3)).otherwise(usual),
        pinned=result.eq_missing("FALL"),
    )
    size, pinned = read["margin"].to_numpy(), read["pinned"].to_numpy() & ~graph.drawn
    scored = ~(np.isnan(size) | pinned | graph.drawn)
    sizes = pl.Series(size[scored])
    margins = np.sort(sizes.unique().to_numpy())
    grade[scored] = sizes.replace_strict(margins, FIRST_MARGIN + np.arange(len(margins)))
    grade[pinned] = PINNED
    return margins, grade


class Scale:
    """How often each grade has occurred lately, and so what it says of a performance."""

    def __init__(self, margins: Floats) -> None:
        self.draw_rate = 0.0
        self.draw_width = 0.0  # performances within this of 0 are draws
        self.unit = math.nan  # the points that one unit of performance is worth
        self._margins = margins
        self._counts, self._low, self._high = np.zeros((3, FIRST_MARGIN + len(margins)))
        self.usual_weight, self._games = 0.0, 0
        self.review()

    def count(self, grade: Ints, weight: Floats, review: bool) -> Floats:
        """Count these games in, and give their weights as multiples of the usual one."""
        self._games += len(grade)
        self.usual_weight += float(((weight - self.usual_weight) / self._games).sum())
        weight = np.divide(weight, self.usual_weight, dtype=np.float64)
        self._counts *= math.exp(-len(grade) / max(MEMORY, 20 * len(grade)))
        self._counts += np.bincount(grade, weight, len(self._counts))
        if review or not self._placed.take(grade).all():
            self.review()
        return weight

    def ranges(self, grade: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest performance of each winner."""
        return self._low.take(grade), self._high.take(grade)

    def points(self, size: Floats) -> Floats:
        """The margins of wins by performances of these sizes; NaN where no game has scores."""
        if not (seen := np.flatnonzero(self._placed[FIRST_MARGIN:])).size:
            return np.full(np.shape(size), np.nan)
        edges = self._high[FIRST_MARGIN + seen[:-1]]
        found: Floats = self._margins[seen][np.searchsorted(edges, size)]
        return found

    def review(self) -> None:
        # Running sums are the same to the last bit whatever margins only later games have.
        self.draw_rate = float(draw_rate(self._counts[DRAWN], np.cumsum(self._counts)[-1]))
        counts = self._counts[FIRST_MARGIN:]
        running = np.cumsum(counts)
        above = 1 - running / np.maximum(running[-1:], 1e-300)
        beyond = np.concatenate([[1.0, 1 - PIN_BEATS], above])
        edges = exceeded_by((1 - self.draw_rate) * beyond)
        self.draw_width = edges[0]
        edges[beyond < 1e-12] = EDGE
        draw, pin = edges[:2]
        self._low = np.concatenate([[-draw, draw, pin], np.append(draw, edges[2:])[:-1]])
        self._high = np.concatenate([[draw, EDGE, EDGE], edges[2:]])
        self._placed = self._counts > 0
        if counts.any():
            sizes = np.minimum(self._margins, self._margins[np.argmax(above <= FREAKS)])
            middle = truncated(self._low[FIRST_MARGIN:], self._high[FIRST_MARGIN:])[0]
            product, square = np.cumsum(counts * middle * [sizes, middle], axis=1)[:, -1]
            self.unit = float(product / square)  # the slope of margins on performances

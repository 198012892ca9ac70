"""The one path from any method to chances and margins: backtests, predictions and brackets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import polars as pl

from graphrank.forecast.calibration import MOST_GAMES, Results, calibrated
from graphrank.forecast.gaps import Gaps, Pairings, gaps_before
from graphrank.games import POOL, SITES, Games
from graphrank.graph import Floats, Graph
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.spec import Spec

COUNTS = pl.col("rated") & (pl.col("weight") > 0)
AFTER_ALL_DATES = 1e9
EVEN = 1e-12


def forecast(games: Games, spec: Spec, matchups: Matchups) -> Forecast:
    """Forecast matchups between rows of `competitors`, each within a pool of one competition."""
    games = replace(games, table=games.table.filter(COUNTS))
    if spec.method.forecaster is None:
        return _from_ratings(games, spec, matchups)
    own: Callable[..., Forecast] = resolve_name(f"graphrank.ratings.{spec.method.forecaster}")
    return own(Graph.of(games), matchups, **spec.settings)


def competitions(games: Games) -> list[Games]:
    names = games.competitors["competition"].unique(maintain_order=True)
    return [games.where(pl.col("competition") == name) for name in names]


def seasons_needed(spec: Spec) -> int:
    """Even a method without history needs the last season, to learn what its gaps are worth.

    An outside ranking needs more, as it may have been published only as each season ended.
    """
    return max(10 if spec.systems else 1, spec.history)


def chance_if_decided(forecast: Forecast) -> Floats:
    return forecast.win / (1 - forecast.draw)


def described(games: Games, matchups: Matchups, forecast: Forecast) -> pl.DataFrame:
    """The forecasts as a table, with the sides' names and their pool."""
    first, second = games.competitors[matchups.first], games.competitors[matchups.second]
    return first.select(
        first=first["name"],
        second=second["name"],
        site=pl.Series(matchups.site).replace_strict(SITES, return_dtype=pl.String),
        win=forecast.win,
        draw=forecast.draw,
        loss=1 - forecast.win - forecast.draw,
        margin=pl.Series(forecast.margin, nan_to_null=True),
        known=forecast.known & (np.abs(chance_if_decided(forecast) - 0.5) > EVEN),
        **{part: part for part in POOL},
        first_id=first["id"],
        second_id=second["id"],
    )


def _from_ratings(games: Games, spec: Spec, matchups: Matchups) -> Forecast:
    """Gaps after the fact overstate what ratings know, so the fit replays earlier games too."""
    graph = Graph.of(games)
    time = _times(graph.column("date"))
    order = np.argsort(time, kind="stable")
    low, high = np.searchsorted(time[order], [matchups.cutoff.min(), matchups.cutoff.max()])
    past = order[0 if spec.systems else max(0, low - MOST_GAMES) : high]
    asked = len(matchups.first)
    pairings = Pairings(
        np.concatenate([matchups.first, graph.winner[past]]),
        np.concatenate([matchups.second, graph.loser[past]]),
        np.concatenate([matchups.site, graph.site[past]]),
        np.concatenate([matchups.cutoff, time[past]]),
        np.repeat([1, 0], [asked, len(past)]),
    )
    timed = replace(games, table=games.table.with_columns(time=time))
    figures = np.array(gaps_before(timed, spec, pairings))
    results = Results(
        time[past],
        Gaps(*figures[:, asked:]),
        graph.site[past],
        graph.drawn[past],
        graph.column("margin")[past],
    )
    return calibrated(results, Gaps(*figures[:, :asked]), matchups.site, matchups.cutoff)


def _times(days: Floats) -> Floats:
    """Undated games come last, shuffled, since their rows may well be sorted by winner."""
    undated = np.flatnonzero(np.isnan(days))
    time = days.copy()
    time[undated] = AFTER_ALL_DATES + np.random.default_rng(0).permutation(len(undated))
    return time

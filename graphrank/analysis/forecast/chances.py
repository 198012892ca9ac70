"""The one path from any method to chances and margins: backtests, predictions and brackets."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.analysis.forecast.from_ratings import from_ratings
from graphrank.core.games import COUNTS, POOL, SIDES, SITES, Games
from graphrank.core.graph import Bools, Graph, Ints
from graphrank.core.players import PLAYERS, player_components
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.spec import Spec

EVEN = 1e-12
IF_DECIDED = pl.col("win") / (1 - pl.col("draw"))  # the chance to win, in a row of `described`


def forecast(games: Games, spec: Spec, matchups: Matchups) -> Forecast:
    """Forecast matchups between rows of `competitors`, each within a pool of one competition."""
    games = replace(games, table=games.table.filter(COUNTS))
    if not spec.method.forecasts:
        return from_ratings(games, spec, matchups)
    own: Forecast = spec.method.member("forecast")(Graph.of(games), matchups, **spec.settings)
    return own


def seasons_needed(spec: Spec) -> int:
    """Even a method without history needs the last season, to learn what its gaps are worth.

    An outside ranking needs more, as it may have been published only as each season ended.
    """
    return max(10 if spec.systems else 1, spec.history)


def described(
    games: Games, matchups: Matchups, forecast: Forecast, further: pl.DataFrame
) -> pl.DataFrame:
    """The forecasts as a table, with any `further` columns, the sides' names and their pool."""
    first, second = games.competitors[matchups.first], games.competitors[matchups.second]
    return first.select(
        first=first["name"],
        second=second["name"],
        site=pl.Series(matchups.site).replace_strict(SITES, return_dtype=pl.String),
        win=forecast.win,
        draw=forecast.draw,
        loss=1 - forecast.win - forecast.draw,
        margin=pl.Series(forecast.margin, nan_to_null=True),
        **further.to_dict(),
        known=forecast.known & (np.abs(forecast.win / (1 - forecast.draw) - 0.5) > EVEN),
        **{part: part for part in POOL},
        first_id=first["id"],
        second_id=second["id"],
    )


def connected(games: Games, spec: Spec, first: Ints, second: Ints) -> Bools:
    """Whether a chain of the games that this method learns from joins each pair."""
    if spec.method.name == "outside":
        return np.ones(len(first), bool)
    if PLAYERS in games.competitors.columns:
        component = player_components(games)
        return np.equal(component[first], component[second])
    identity = np.arange(games.competitors.height)
    if spec.history:
        identity = games.competitors["id"].rank("dense").to_numpy().astype(np.int64) - 1
    winner, loser = (identity[games.table.filter(COUNTS)[side].to_numpy()] for side in SIDES)
    component = Graph.from_arrays(len(identity), winner, loser).components[identity]
    return np.equal(component[first], component[second])

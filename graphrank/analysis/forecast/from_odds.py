"""The market's forecasts. The table's column `cutoff` marks the games to predict."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import COUNTS, Games
from graphrank.core.graph import Bools
from graphrank.core.interface import option, worded
from graphrank.core.notes import inform, warn
from graphrank.ratings.market import MARKET, implied
from graphrank.ratings.matchups import Forecast, draw_rate


def has_all_odds(games: Games) -> bool:
    """Whether every game to predict has odds. If only some do, the user hears how to use them."""
    priced, asked = _counts(games)
    if 0 < priced < asked:
        adding = worded(cli=f"Add -m {MARKET}", python=f"Add '{MARKET}' to the methods")
        inform(f"{priced:,} of {asked:,} games have odds. {adding} to compare on those.")
    return priced == asked


def only_with_odds(games: Games) -> Games:
    """Ask no method about the games without odds. All still learn from them."""
    priced, asked = _counts(games)
    if not priced:
        raise InputError(
            f"{MARKET} needs betting odds, and no game to predict has them. Add the columns "
            f"home_odds and away_odds, or name yours with {option('columns')}."
        )
    if priced < asked:
        warn(f"Every method is scored on the {priced:,} of {asked:,} games with odds.")
    cutoff = pl.when(implied(games.table)["decided"].is_not_null()).then("cutoff")
    return replace(games, table=games.table.with_columns(cutoff=cutoff))


def from_odds(games: Games, first_won: Bools) -> Forecast:
    """Where a draw has no odds, it gets the share of draws among the earlier games."""
    asked = games.table.filter(pl.col("cutoff").is_not_null())
    past = games.table.filter(COUNTS).drop_nulls("date").select("date", "drawn").sort("date")
    earlier = past["date"].search_sorted(asked["cutoff"], "left").to_numpy()
    usual = draw_rate(np.append(0, past["drawn"].cum_sum())[earlier], earlier.astype(float))
    decided, draw = implied(asked).to_numpy().T
    draw = np.where(np.isnan(draw), usual, draw)
    win = (1 - draw) * np.where(first_won, decided, 1 - decided)
    return Forecast(win, draw, np.full(len(win), np.nan), np.ones(len(win), bool))


def _counts(games: Games) -> tuple[int, int]:
    decided = implied(games.table.filter(pl.col("cutoff").is_not_null()))["decided"]
    return decided.count(), len(decided)

"""The games that the less likely side won."""

import datetime
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.analysis.forecast.backtest import backtest_games, mark_cutoffs
from graphrank.analysis.forecast.from_odds import only_with_odds
from graphrank.core.games import COUNTS, POOL, SIDES, Games
from graphrank.core.graph import Bools
from graphrank.core.notes import held_back
from graphrank.ratings.market import MARKET
from graphrank.ratings.shortlist import KEY, Shortlist
from graphrank.ratings.spec import Spec

MOST_DAYS_LEARNT = 3_000


def upsets(
    games: Games, spec: Spec, listed: Shortlist, since: datetime.date, before: pl.DataFrame
) -> pl.DataFrame:
    """From that day on, least likely first, by the forecast from all the days before each game."""
    taught = _recent(games, since) if spec.method.forecasts else games
    forecasts = backtest_games(taught, [spec], since, None, None, judges_scores=False)
    marked = mark_cutoffs(games, since, None, None)
    if spec.method.name == MARKET:
        with held_back():  # the backtest has said which games have odds
            marked = only_with_odds(marked)
    played = marked.table.drop_nulls("cutoff")
    was = games.competitors.join(before, KEY, "left", maintain_order="left")["was"]
    is_listed = _is_listed(games, listed)[played[SIDES].to_numpy()].any(axis=1)
    win, loss = forecasts["win", "loss"].to_numpy().T
    chance, against = np.where(forecasts["outcome"] == 1, [win, loss], [loss, win])
    wins = replace(games, table=played).to_frame()
    wins = wins.with_columns(chance=chance, **{f"{s}_rank": was.gather(played[s]) for s in SIDES})
    wins = wins.filter(forecasts["known"], ~played["drawn"], chance < against, is_listed)
    return wins.sort(*POOL, "chance", "date", "winner_id", "loser_id").select(
        *("date", "winner", "loser", "chance", "winner_score", "loser_score", "result", "site"),
        *("winner_rank", "loser_rank", *POOL, "winner_id", "loser_id"),
    )


def _recent(games: Games, since: datetime.date) -> Games:
    """A forecaster learns day by day, and what lies further back has long faded."""
    days = games.table.filter(pl.col("date") < since)["date"].unique().sort()
    if len(days) <= MOST_DAYS_LEARNT:
        return games
    return replace(games, table=games.table.filter(pl.col("date") >= days[-MOST_DAYS_LEARNT]))


def _is_listed(games: Games, listed: Shortlist) -> Bools:
    """For each row of `competitors`, whether it is a member with enough games by now."""
    rows = games.competitors.with_row_index("row")
    members = rows if listed.members is None else rows.join(listed.members, KEY, "semi")
    played = np.bincount(games.table.filter(COUNTS)[SIDES].to_numpy().ravel(), minlength=len(rows))
    return np.isin(rows["row"], members["row"]) & (played >= listed.min_games)

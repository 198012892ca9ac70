"""How far each competitor has moved in a ranking since some day."""

import datetime
from contextlib import suppress

import polars as pl

from graphrank.core.errors import InputError, MethodError
from graphrank.core.games import COUNTS, POOL, SIDES, Games
from graphrank.core.interface import option
from graphrank.core.narrowing import pools_of, select_pools, until
from graphrank.core.notes import inform, warn
from graphrank.ratings.pools import rate_pools, standings
from graphrank.ratings.shortlist import KEY, Shortlist
from graphrank.ratings.spec import Spec

WEEK = datetime.timedelta(7)


def check_dated(games: Games) -> None:
    if undated := games.table.filter(COUNTS)["date"].null_count():
        raise InputError(
            f"{undated:,} games have no date, so nobody can tell what came before them. Add their "
            f"dates, or choose another {option('season')} or {option('competition')}."
        )


def latest_week(games: Games) -> datetime.date:
    """The first of the seven days that end with the latest game."""
    check_dated(games)
    last = games.table.filter(COUNTS, games.selected)["date"].max()
    if not isinstance(last, datetime.date):
        raise InputError("There is no news: all games are forfeits or have weight 0.")
    since = last - min(WEEK - datetime.timedelta(1), last - datetime.date.min)
    inform("Taking the week from %s to %s; %s picks another start.", since, last, option("since"))
    return since


def playing_since(games: Games, since: datetime.date, history: int) -> Games:
    """Select only the pools that have a game on that day or later."""
    played = games.table.filter(COUNTS, games.selected)
    recent = played.filter(pl.col("date") >= since)["winner"].unique().sort()
    if recent.is_empty():
        raise InputError(
            f"No rated game was played on {since} or later. Give an earlier {option('since')}."
        )
    return select_pools(games, pools_of(games.among(recent.to_numpy())), history)


def ranks_before(games: Games, spec: Spec, listed: Shortlist, since: datetime.date) -> pl.DataFrame:
    """The KEY of all who were on the list before that day's games, and their rank, `was`."""
    check_dated(games)
    with suppress(MethodError):  # it lacked scores, or its first poll, until later
        if rated := rate_pools(until(games, since), [spec]):
            return listed.of(standings(rated)).select(*KEY, was="rank")
    return games.competitors.select(*KEY, was=pl.lit(None, pl.Int64)).clear()


def with_moves(
    ranking: pl.DataFrame, before: pl.DataFrame, games: Games, spec: Spec, since: datetime.date
) -> pl.DataFrame:
    """`ranking` with `move`, the places gained since `ranks_before`, and the rank that `was`."""
    moved = ranking.join(before, KEY, "left", maintain_order="left")
    if not moved["was"].count():
        warn("Nobody here was ranked before %s, so nobody has a move.", since)
    elif not (games.table.filter(games.selected)["date"] >= since).any() and not spec.systems:
        warn("No game was played on %s or later, so nobody has moved.", since)
    move = (pl.col("was") - pl.col("rank")).alias("move")
    return moved.select("rank", "name", move, "was", pl.exclude("rank", "name", "was"))


def biggest_moves(moved: pl.DataFrame, games: Games, since: datetime.date) -> pl.DataFrame:
    """Of `with_moves`, only those who have played: the idle just drift with their opponents."""
    sides = games.table.filter(COUNTS, pl.col("date") >= since).unpivot(SIDES)["value"]
    active = moved.join(games.competitors[sides.unique()], KEY, "semi", maintain_order="left")
    return active.filter(pl.col("move") != 0).sort(
        *POOL, -pl.col("move").abs(), maintain_order=True
    )

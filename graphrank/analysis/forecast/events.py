"""Finding an event by name, and the day on which it began."""

import polars as pl

from graphrank.core.choosing import SEASON
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import Games, folded
from graphrank.core.interface import option
from graphrank.core.notes import warn

DAYS_BETWEEN_EDITIONS = 90  # where there are no seasons to tell them apart


def is_event(games: Games, name: str) -> pl.Expr:
    """True for the games of the event with this name, or of the only one that contains it."""
    events = (
        games.table.filter(games.selected)["event"]
        .drop_nulls()
        .value_counts()
        .sort("count", "event", descending=[True, False])
        .with_columns(key=folded(pl.col("event")))
    )
    if events.is_empty():
        raise InputError(
            "These games name no events. Add an `event` column, or use "
            f"{option('start')} and {option('until')}."
        )
    wanted = pl.select(folded(pl.lit(name))).item()
    found = events.filter(key=wanted)
    if found.is_empty():
        found = events.filter(pl.col("key").str.contains(wanted, literal=True))
        if found["key"].n_unique() != 1:
            known = (found if found.height else events)["event"]
            listing = ", ".join(known.head(12)) + (", ..." if len(known) > 12 else "")
            hint = "" if found.height else did_you_mean(name, known)
            raise InputError(f"There is no event '{name}'.{hint} Choose from: {listing}.")
        warn("taking '%s' to mean '%s'.", name, found["event"][0])
    return folded(pl.col("event")).eq_missing(found["key"][0])


def event_starts(games: Games, chosen: pl.Expr) -> pl.Series:
    """For each game of the event, its first day in that season, over all divisions; else null."""
    own = games.competitors.select(SEASON)[games.table["winner"]]
    own = own.hstack(games.table.select(day=pl.when(chosen).then("date")))
    day = pl.col("day")
    is_new = (day.diff().dt.total_days() > DAYS_BETWEEN_EDITIONS) & (pl.col("season") == "")
    own = own.with_columns(edition=is_new.fill_null(False).cum_sum().over(SEASON, order_by=day))
    return own.select(pl.when(day.is_not_null()).then(day.min().over(*SEASON, "edition")))["day"]

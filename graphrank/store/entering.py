"""Results that are typed in as they happen: their day and pool, and what they do to the ranks."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import folded, optional
from graphrank.core.notes import inform
from graphrank.core.words import ordinal
from graphrank.merging.aliases import respelled
from graphrank.merging.listings import Listings
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.store.catalogue import catalogue
from graphrank.store.changes import Change
from graphrank.store.database import Database
from graphrank.store.holdings import held_nodes
from graphrank.store.statements import statement

MOST_MOVES = 20


def as_played_today(
    database: Database, competition: str, typed: Listings, aliases: pl.DataFrame
) -> Listings:
    """Undated results get today's date, the latest season, and the division of their sides."""
    rows, entries = typed.rows, typed.entries
    if rows.select(optional(rows, "date").count()).item():
        return typed
    today = pl.when(pl.col("sign").is_not_null()).then(datetime.date.today())
    rows = rows.with_columns(date=today).drop("source", strict=False)
    stored = catalogue(database, competition)
    if stored and (entries["season"] == "").all():
        entries = entries.with_columns(season=pl.lit(list(stored)[-1].season))
    stored = {pool: kept for pool, kept in stored.items() if pool.season in entries["season"]}
    if stored and (entries["division"] == "").all():
        names = entries.select(folded(respelled(pl.col("name"), aliases))).to_series()
        known = held_nodes(database, competition, stored).filter(
            folded(pl.col("name")).is_in(names.implode()),
            pl.col("season").is_in(entries["season"].implode()),
        )
        divisions = sorted(set(known["division"]) or {pool.division for pool in stored})
        if len(divisions) > 1 and "" not in divisions:
            answers = [
                Answer(f"It was played in {each}.", {"division": each}) for each in divisions
            ]
            raise Undecided("Which division is this result of? Nothing was loaded.", answers)
        entries = entries.with_columns(division=pl.lit(divisions[0]))
    return replace(typed, entries=entries, rows=rows)


@contextmanager
def telling_moves(database: Database, changes: Sequence[Change]) -> Iterator[None]:
    """Say how the ranking within this block moves those whose games have changed."""
    keys = [key for each in changes for key in each.after.members["key"].gather(each.involved())]
    if not 0 < len(keys) <= MOST_MOVES:
        yield
        return
    ranks = statement("ranks", method=DEFAULT_METHOD)
    before = {row["key"]: row["rank"] for row in database.read(ranks, keys=keys)}
    yield
    for now in filter(lambda row: row["rank"], database.read(ranks, keys=keys)):
        move = "new"
        if was := before.get(now["key"]):
            places = was - now["rank"]
            move = f"{'up' if places > 0 else 'down'} {abs(places)}" if places else "no change"
        inform("%s is now %s of %d (%s).", now["name"], ordinal(now["rank"]), now["among"], move)

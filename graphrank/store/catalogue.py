"""The pools that the graph holds, and the marks that keep half-written ones from being read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

import polars as pl

from graphrank.core.errors import StoreError
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import worded
from graphrank.core.narrowing import Narrowing, choose_pools, seasons_in_order
from graphrank.core.season_order import seasons_by_date
from graphrank.store.clock import edit_clock
from graphrank.store.database import Database
from graphrank.store.statements import statement

DROP = "drop"
COUNTS = dict.fromkeys(POOL, pl.String) | dict.fromkeys(
    ["competitors", "games", "fixtures"], pl.Int64
)


@dataclass(frozen=True)
class StoredPool:
    key: str
    version: int  # changes with every load that changes the pool
    figures: list[str]  # the properties of its box scores and circumstances
    games: int
    competitors: int | None
    unfinished: list[str] | None  # set during a change: its fingerprint, then what to call it
    middle: str  # the median day of its games; blank without dates


Catalogue = Mapping[Pool, StoredPool]


def pool_key(pool: Pool) -> str:
    return "|".join(part.replace("%", "%25").replace("|", "%7C") for part in pool)


def key_part(text: pl.Expr) -> pl.Expr:
    """Text without the `|` that separates the parts of a key."""
    return text.str.replace_many(["%", "|"], ["%25", "%7C"])


POOL_KEY = pl.concat_str([key_part(pl.col(part)) for part in POOL], separator="|").alias("pool_key")
NODE_KEY = pl.format("{}|{}", "pool_key", key_part(pl.col("id"))).alias("key")


def pool_table(pools: Iterable[Pool]) -> pl.DataFrame:
    named = pl.DataFrame(list(pools), dict.fromkeys(POOL, pl.String), orient="row")
    return named.with_columns(POOL_KEY)


def catalogue(database: Database, competition: str | None = None) -> Catalogue:
    """The pools, each competition's from its earliest season."""
    found = {}
    for record in database.read(statement("pools"), competition=competition):
        pool = Pool(*(record.pop(part) for part in Pool._fields))
        found[pool] = StoredPool(**record)
    # A season goes by its largest pool that has dates.
    ranked = sorted(found.items(), key=lambda item: (item[1].middle != "", item[1].games))
    days = {p[:2]: date.fromisoformat(kept.middle) if kept.middle else None for p, kept in ranked}
    place = {season: number for number, season in enumerate(seasons_by_date(days))}
    return dict(sorted(found.items(), key=lambda item: (place[item[0][:2]], item[0])))


def chosen_from(stored: Catalogue, narrowing: Narrowing) -> list[Pool]:
    if not stored:
        load = worded(cli="graphrank load FILE", python="graphrank.load(FILE)")
        raise StoreError(f"The graph holds no games. Name a results file, or store one: `{load}`.")
    return choose_pools(stored, narrowing)


def unfinished(stored: Catalogue, pools: Iterable[Pool]) -> dict[Pool, str]:
    """Those of the pools whose change was cut short, each with the message that says so."""

    def message(pool: Pool, marks: list[str]) -> str:
        if marks[0] == "undo":
            return f"The last load of {pool} is only partly undone. Undo it again."
        if marks[0] == DROP:
            return f"{pool} is only partly dropped. Run that drop again."
        return (
            f"{pool} is only partly loaded. Load {marks[1]} again to finish it, or drop the pool."
        )

    return {pool: message(pool, marks) for pool in pools if (marks := stored[pool].unfinished)}


def refuse_unfinished(stored: Catalogue, pools: Iterable[Pool]) -> None:
    for message in unfinished(stored, pools).values():
        raise StoreError(message)


def mark_unfinished(
    database: Database, figures: Mapping[Pool, Sequence[str]], marks: Sequence[str]
) -> None:
    """Create these pools if need be, with their box-score names, and keep readers off them."""
    pools = [
        pool._asdict() | {"key": pool_key(pool), "figures": list(names)}
        for pool, names in figures.items()
    ]
    database.write(statement("begin-change"), pools=pools, marks=list(marks))


def mark_finished(database: Database, pools: Sequence[Pool]) -> None:
    database.write(statement("finish-change"), keys=[pool_key(pool) for pool in pools])
    number_seasons(database, {pool.competition for pool in pools})


def counts(database: Database, chosen: list[Pool]) -> pl.DataFrame:
    keys = [pool_key(pool) for pool in chosen]
    records = database.read(statement("list-pools"), keys=keys, clock=edit_clock(database))
    return pl.DataFrame(records, COUNTS).sort(POOL)


def delete(database: Database, pools: Catalogue) -> None:
    """Remove these pools and all that is in them. The caller has the lock."""
    keys = [kept.key for kept in pools.values()]
    mark_unfinished(database, {pool: kept.figures for pool, kept in pools.items()}, [DROP])
    for name in ("drop-edges", "drop-nodes"):
        database.write_until_done(statement(name), keys=keys)
    database.write(statement("drop-pools"), keys=keys)
    number_seasons(database, {pool.competition for pool in pools})


def number_seasons(database: Database, competitions: Iterable[str]) -> None:
    """Store the seasons' order, which the library's queries need."""
    for competition in competitions:
        numbers = season_numbers(stored := catalogue(database, competition))
        rows = [
            {"key": kept.key, "number": numbers[pool[:2]], "middle": kept.middle}
            for pool, kept in stored.items()
        ]
        database.write(statement("number-seasons"), pools=rows)


def season_numbers(pools: Iterable[Pool]) -> dict[tuple[str, str], int]:
    """The place of each season in its competition, from 0 for the earliest."""
    return {
        season: number
        for _, own in groupby(seasons_in_order(pools), lambda pair: pair[0])
        for number, season in enumerate(own)
    }

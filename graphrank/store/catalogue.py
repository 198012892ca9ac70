"""The stored pools, aliases and rules, and the marks that keep half-written pools unread."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

import polars as pl

from graphrank.core.errors import StoreError
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import worded
from graphrank.core.narrowing import Narrowing, choose_pools, seasons_in_order
from graphrank.core.season_order import seasons_by_date
from graphrank.merging.aliases import PAIRS
from graphrank.store.clock import edit_clock
from graphrank.store.database import Database

LOAD, UNDO, DROP = "load", "undo", "drop"  # what a pool is in the middle of: its first mark
COUNTS = dict.fromkeys(POOL, pl.String) | dict.fromkeys(
    ["competitors", "games", "fixtures"], pl.Int64
)


class StoredPool(NamedTuple):
    key: str
    version: int  # changes with every load that changes the pool
    figures: list[str]  # the properties of its box scores and circumstances
    games: int
    competitors: int | None
    unfinished: list[str] | None  # set during a change: its fingerprint, then what to call it
    middle: str  # the median day of its games; blank without dates


class Catalogue(dict[Pool, StoredPool]):
    """The pools, each competition's from its earliest season."""

    def only(self, pools: Iterable[Pool]) -> "Catalogue":
        return Catalogue({pool: self[pool] for pool in pools if pool in self})

    def chosen(self, narrowing: Narrowing) -> list[Pool]:
        if self:
            return choose_pools(self, narrowing)
        load = worded(cli="graphrank load FILE", python="graphrank.load(FILE)")
        raise StoreError(f"The graph holds no games. Name a results file, or store one: `{load}`.")

    def figures(self) -> list[str]:
        return sorted({name for kept in self.values() for name in kept.figures})

    def season_numbers(self) -> dict[tuple[str, str], int]:
        """The place of each season in its competition, from 0 for the earliest."""
        competitions = groupby(seasons_in_order(self), lambda pair: pair[0])
        return {season: number for _, own in competitions for number, season in enumerate(own)}

    def marked(self, *marks: str) -> list[Pool]:
        return [pool for pool, kept in self.items() if (kept.unfinished or [""])[0] in marks]

    def unfinished(self) -> dict[Pool, str]:
        """The pools whose change was cut short, each with the message that says so."""
        return {p: _cut_short(p, kept.unfinished) for p, kept in self.items() if kept.unfinished}

    def refuse_unfinished(self, pools: Iterable[Pool]) -> None:
        for message in self.only(pools).unfinished().values():
            raise StoreError(message)


def _cut_short(pool: Pool, marks: list[str]) -> str:
    if marks[0] == UNDO:
        return f"The last load of {pool} is only partly undone. Undo it again."
    if marks[0] == DROP:
        return f"{pool} is only partly dropped. Run that drop again."
    return f"{pool} is only partly loaded. Load {marks[1]} again to finish it, or drop the pool."


def pool_key(pool: Pool) -> str:
    return "|".join(part.replace("%", "%25").replace("|", "%7C") for part in pool)


def keys_of(pools: Iterable[Pool]) -> list[str]:
    return [pool_key(pool) for pool in pools]


def key_part(text: pl.Expr) -> pl.Expr:
    """Text without the `|` that separates the parts of a key."""
    return text.str.replace_many(["%", "|"], ["%25", "%7C"])


POOL_KEY = pl.concat_str([key_part(pl.col(part)) for part in POOL], separator="|").alias("pool_key")
NODE_KEY = pl.format("{}|{}", "pool_key", key_part(pl.col("id"))).alias("key")


def pool_table(pools: Iterable[Pool]) -> pl.DataFrame:
    named = pl.DataFrame(list(pools), dict.fromkeys(POOL, pl.String), orient="row")
    return named.with_columns(POOL_KEY)


def catalogue(database: Database, competition: str | None = None) -> Catalogue:
    found = {}
    for record in database.read("pools", competition=competition):
        pool = Pool(*(record.pop(part) for part in Pool._fields))
        found[pool] = StoredPool(**record)
    # A season goes by its largest pool that has dates.
    ranked = sorted(found.items(), key=lambda item: (item[1].middle != "", item[1].games))
    days = {p[:2]: date.fromisoformat(kept.middle) if kept.middle else None for p, kept in ranked}
    place = {season: number for number, season in enumerate(seasons_by_date(days))}
    return Catalogue(sorted(found.items(), key=lambda item: (place[item[0][:2]], item[0])))


def stored_aliases(database: Database, competition: str) -> pl.DataFrame:
    return pl.DataFrame(database.read("aliases", competition=competition), PAIRS)


def stored_rules(database: Database) -> dict[str, str]:
    """As `Games.rules` holds them."""
    return {row["competition"]: row["json"] for row in database.read("rules")}


def mark_unfinished(
    database: Database, figures: Mapping[Pool, Sequence[str]], marks: Sequence[str]
) -> None:
    """Create these pools if need be, with their box-score names, and keep readers off them."""
    pools = [
        pool._asdict() | {"key": pool_key(pool), "figures": list(names)}
        for pool, names in figures.items()
    ]
    database.write("begin-change", pools=pools, marks=list(marks))


def mark_finished(database: Database, pools: Sequence[Pool]) -> None:
    database.write("finish-change", keys=keys_of(pools))
    number_seasons(database, pools)


def counts(database: Database, chosen: Iterable[Pool]) -> pl.DataFrame:
    records = database.read("list-pools", keys=keys_of(chosen), clock=edit_clock(database))
    return pl.DataFrame(records, COUNTS).sort(POOL)


def delete(database: Database, pools: Catalogue) -> None:
    """Remove these pools and all that is in them. The caller has the lock."""
    mark_unfinished(database, {pool: kept.figures for pool, kept in pools.items()}, [DROP])
    for name in ("drop-edges", "drop-nodes"):
        database.write_until_done(name, keys=keys_of(pools))
    database.write("drop-pools", keys=keys_of(pools))
    number_seasons(database, pools)


def number_seasons(database: Database, pools: Iterable[Pool]) -> None:
    """Store the order of the seasons of their competitions, which the library's queries need."""
    for competition in {pool.competition for pool in pools}:
        numbers = (stored := catalogue(database, competition)).season_numbers()
        rows = [
            {"key": kept.key, "number": numbers[pool[:2]], "middle": kept.middle}
            for pool, kept in stored.items()
        ]
        database.write("number-seasons", pools=rows)

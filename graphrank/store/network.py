"""Connectivity marks and conference links, into the graph and out of it again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from graphrank.core.games import POOL, Pool
from graphrank.core.narrowing import Narrowing
from graphrank.store.catalogue import POOL_KEY, catalogue, chosen_from, pool_key
from graphrank.store.database import Database, connect
from graphrank.store.statements import statement

ROWS_PER_TRANSACTION = 50_000


@contextmanager
def holding(narrowing: Narrowing) -> Iterator[Database]:
    """Keep loads out, so that what is written describes the games that are there."""
    database = connect()
    chosen_from(catalogue(database), narrowing)
    with database.exclusive():
        yield database


def forget(database: Database, pools: Iterable[Pool]) -> None:
    """Remove the marks and links of pools whose games change, as they would no longer be true."""
    keys = [pool_key(pool) for pool in pools]
    database.write(statement("network-clear-marks"), keys=keys)
    database.write(statement("network-clear-conferences"), keys=keys)


def store_components(
    database: Database, pools: pl.DataFrame, competitors: pl.DataFrame, bridges: pl.DataFrame
) -> None:
    """Replace the marks of these pools by those of their competitors and bridge games."""
    keys = pools.select(POOL_KEY).to_series().to_list()
    database.write(statement("network-clear-marks"), keys=keys)
    database.write(statement("network-mark-pools"), keys=keys)
    marks = ("id", "component", "strong_component", "community", "cut")
    _write(database, "network-mark-nodes", competitors.select(POOL_KEY, *marks))
    _write(database, "network-mark-bridges", bridges.select(POOL_KEY, "winner_id", "loser_id"))


def store_links(
    database: Database, pools: pl.DataFrame, conferences: pl.DataFrame, pairs: pl.DataFrame
) -> None:
    """Replace the conference nodes of these pools, linking the pairs that have met."""
    keys = pools.select(POOL_KEY).to_series().to_list()
    database.write(statement("network-clear-conferences"), keys=keys)
    conferences = conferences.with_columns(POOL_KEY)
    created = _write(database, "network-create-conferences", conferences)
    nodes = pl.Series("node", [node for record in created for node in record["nodes"]])
    stored = conferences.select(*POOL, "conference", nodes)
    pairs = pairs.filter(pl.col("games") > 0)
    for side in ("stronger", "weaker"):
        found = pairs.join(stored, left_on=[*POOL, side], right_on=[*POOL, "conference"])
        pairs = found.drop(side).rename({"node": side})
    _write(database, "network-create-links", pairs.drop(POOL))


def _write(database: Database, name: str, rows: pl.DataFrame) -> list[dict[str, Any]]:
    return [
        record
        for batch in rows.iter_slices(ROWS_PER_TRANSACTION)
        for record in database.write(statement(name), **batch.to_dict(as_series=False))
    ]

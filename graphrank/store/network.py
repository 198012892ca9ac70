"""Connectivity marks and conference links, into the graph and out of it again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from graphrank.core.games import POOL, Pool
from graphrank.core.narrowing import Narrowing
from graphrank.store.catalogue import POOL_KEY, catalogue, keys_of
from graphrank.store.database import Database, connect


@contextmanager
def holding(narrowing: Narrowing) -> Iterator[Database]:
    """Keep loads out, so that what is written describes the games that are there."""
    database = connect()
    catalogue(database).chosen(narrowing)
    with database.exclusive():
        yield database


def forget(database: Database, pools: Sequence[Pool]) -> None:
    """Remove the marks and links of pools whose games change, as they would no longer be true."""
    for name in ("network-clear-marks", "network-clear-conferences"):
        database.write(name, keys=keys_of(pools))


def store_components(
    database: Database, pools: pl.DataFrame, competitors: pl.DataFrame, bridges: pl.DataFrame
) -> None:
    """Replace the marks of these pools by those of their competitors and bridge games."""
    for name in ("network-clear-marks", "network-mark-pools"):
        database.write_rows(name, pools.select(keys=POOL_KEY))
    marks = ("id", "component", "strong_component", "community", "cut")
    database.write_rows("network-mark-nodes", competitors.select(POOL_KEY, *marks))
    database.write_rows("network-mark-bridges", bridges.select(POOL_KEY, "winner_id", "loser_id"))


def store_links(
    database: Database, pools: pl.DataFrame, conferences: pl.DataFrame, pairs: pl.DataFrame
) -> None:
    """Replace the conference nodes of these pools, linking the pairs that have met."""
    database.write_rows("network-clear-conferences", pools.select(keys=POOL_KEY))
    created = database.write_rows("network-create-conferences", conferences.with_columns(POOL_KEY))
    nodes = pl.Series("node", [node for record in created for node in record["nodes"]])
    stored = conferences.select(*POOL, "conference", nodes)
    pairs = pairs.filter(pl.col("games") > 0)
    for side in ("stronger", "weaker"):
        found = pairs.join(stored, left_on=[*POOL, side], right_on=[*POOL, "conference"])
        pairs = found.drop(side).rename({"node": side})
    database.write_rows("network-create-links", pairs.drop(POOL))

"""A compact copy of a large pool's games, kept in the graph, so that they need not be read again.

A copy is good for one version of its pool and one reading of the edit clock. A load carries it over
to the next version by noting whose games it changed; any other change leaves it behind.
"""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from graphrank.core.errors import StoreError
from graphrank.store.catalogue import Catalogue, StoredPool
from graphrank.store.clock import outlasts_our_writes
from graphrank.store.columns import PLAYED, SCHEDULED, EdgeReader, Edges, block_of
from graphrank.store.database import Database

FEWEST_GAMES = 20_000  # a smaller pool is read as fast as its copy
MOST_GAMES = 10_000_000  # a copy is one property, which must fit in a transaction
MOST_READ_AGAIN = 0.1  # the share of a pool's nodes at which its copy is renewed


def carry_over(database: Database, before: Catalogue, touched: pl.DataFrame) -> None:
    """After a change to the pools of `before`, say whose games it created, altered or deleted.

    `touched` has the `pool_key` and `id` of both ends of those games. No node may have gone.
    """
    pools = [
        {"key": pool.key, "version": pool.version, "touched": ids.to_list()}
        for pool in before.values()
        if _worth_copying(pool) and not pool.unfinished
        for ids in [touched.filter(pool_key=pool.key)["id"].unique()]
    ]
    if pools:
        database.write("carry-copies", pools=pools)


def read_through_copies(reader: EdgeReader, nodes: pl.DataFrame, clock: str, renew: bool) -> Edges:
    """As `reader` would, from any copy that has its columns. To `renew` one takes the lock.

    Its catalogue and `clock` must have been read before `nodes`.
    """
    database, names, sums = reader.database, reader.names, reader.sums
    renew = renew and outlasts_our_writes(clock)
    form = {"kind": " ".join(sums), "names": list(names), "clock": clock}

    def through_copy(pool: StoredPool) -> Edges:
        members = nodes.filter(pool_key=pool.key)
        unread, parts = members, []
        for copy in database.read("read-copy", key=pool.key, **form):
            touched = members.filter(pl.col("id").is_in(copy["touched"]))
            blocks = touched.select(block_of("_number")).to_series().implode()
            is_unread = block_of("_number").is_in(blocks)
            unread = members.filter(is_unread)
            games = pl.read_ipc(copy["games"], columns=list(names)).select(names)
            totals = pl.read_ipc(copy["sums"]).select("key", "block", *sums)
            games = games.filter(~block_of("winner").is_in(blocks))
            parts.append(Edges(games, totals.filter(~pl.col("block").is_in(blocks)), {}))
            if unplayed := [kind for kind in reader.types if kind not in PLAYED]:
                parts.append(replace(reader, types=unplayed).read(members.filter(~is_unread)))
        edges = _joined([*parts, reader.read(unread)])
        sound = not (edges.faults or ("drifted" in sums and edges.sums["drifted"].sum()))
        if renew and sound and unread.height > MOST_READ_AGAIN * members.height:
            _keep(database, pool, edges, form)
        return edges

    keys = set(nodes["pool_key"].unique())
    large = [pool for pool in reader.stored.values() if pool.key in keys and _worth_copying(pool)]
    small = reader.read(nodes.filter(~pl.col("pool_key").is_in([pool.key for pool in large])))
    return _joined([small, *map(through_copy, large)])


def _keep(database: Database, pool: StoredPool, edges: Edges, form: dict[str, Any]) -> None:
    played = edges.frame.filter(pl.col("type") != SCHEDULED)
    copy = form | {"games": _packed(played), "sums": _packed(edges.sums)}
    # A copy only saves time, so a user who may not write does without.
    with suppress(StoreError), database.exclusive():
        database.write("write-copy", key=pool.key, version=pool.version, copy=copy)


def _worth_copying(pool: StoredPool) -> bool:
    return FEWEST_GAMES <= pool.games <= MOST_GAMES


def _joined(parts: Sequence[Edges]) -> Edges:
    return Edges(
        pl.concat([part.frame for part in parts], rechunk=True),
        pl.concat([part.sums for part in parts]),
        {pool: message for part in parts for pool, message in part.faults.items()},
    )


def _packed(frame: pl.DataFrame) -> bytes:
    frame.write_ipc(packed := io.BytesIO(), compression="zstd")
    return packed.getvalue()

"""Neo4j to `Games`."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.games import CIRCUMSTANCES, COMPETITORS, FIXTURES, SIDES, Games, winner_first
from graphrank.core.narrowing import Narrowing, seasons_in_order, with_history
from graphrank.core.notes import warn
from graphrank.ratings.spec import Spec
from graphrank.store.catalogue import Catalogue, catalogue, stored_rules
from graphrank.store.clock import edit_clock
from graphrank.store.columns import DREW, EDGE_COLUMNS, SCHEDULED, TYPES, EdgeReader, read_nodes
from graphrank.store.copies import read_through_copies
from graphrank.store.database import Database, ReadOnly, connect
from graphrank.store.faults import Damage, Faults, adopt_strays, find_strays
from graphrank.store.subgraphs import Subgraph


def pull(
    narrowing: Narrowing,
    *,
    history: int = 0,
    only_for: Spec | None = None,
    names: Sequence[str] | None = None,
    keep_copies: bool = False,
    subgraph: Subgraph | None = None,
) -> Games:
    """The chosen pools with their history, as one load left them.

    Games come with all their columns, or those that `only_for` reads, or just `names`.
    Of a `subgraph` come only its games, and those who played them.
    """
    database = connect()

    def wanted() -> Catalogue:
        stored = catalogue(database)
        return stored.only(with_history(stored.chosen(narrowing), list(stored), history))

    def games_of(stored: Catalogue, faults: Faults) -> Games:
        halves, clock = stored.unfinished(), edit_clock(database)
        whole = stored.only(pool for pool in stored if pool not in halves)
        reader, nodes = EdgeReader(database, whole, types=TYPES), read_nodes(database, list(whole))
        if only_for is None:
            reader = replace(reader, names=names or [*EDGE_COLUMNS, *whole.figures()])
        else:
            reader = reader.for_ratings(only_for.results_only and narrowing.get("before") is None)
        if subgraph:
            edges = subgraph.read(reader, nodes)
            ends = pl.concat([edges.frame[side] for side in SIDES]).unique()
            nodes = nodes.filter(pl.col("_number").is_in(ends.implode()))
        else:
            edges = read_through_copies(reader, nodes, clock, renew=keep_copies)
        games = assemble(stored, nodes, edges.frame, read_rankings(database, nodes))
        games = replace(games, rules=stored_rules(database))
        faults = {**edges.faults, **faults}
        own = {pool: faults[pool] for pool in stored.chosen(narrowing) if pool in faults}
        if own or halves:
            raise Damage(own | halves, games)
        # A pool that is only history for the chosen ones does without its damaged games.
        for message in faults.values():
            warn(message)
        return games

    before = wanted()
    if not (before.unfinished() or find_strays(database, before)):
        games = games_of(before, {})
        if wanted() == before:
            return games
    doubled: Faults = {}
    with ExitStack() as stack:
        with suppress(ReadOnly):
            stack.enter_context(database.exclusive())  # waits for a load that is under way
            doubled = adopt_strays(database, wanted())
        return games_of(wanted(), doubled)


def read_rankings(database: Database, nodes: pl.DataFrame) -> pl.DataFrame:
    """Outside rankings, one row per node, system and date."""
    records = database.read("pull-rankings", keys=nodes["pool_key"].unique().to_list())
    lists = {"system": pl.List(pl.String), "date": pl.List(pl.String), "rank": pl.List(pl.Float64)}
    rankings = pl.DataFrame(records, {"node": pl.String(), **lists}).explode(*lists)
    return rankings.with_columns(pl.col("date").str.to_date("%Y-%m-%d", strict=False))


def rows_of(nodes: pl.Series, wanted: pl.Series) -> pl.Series:
    """The position in `nodes` of each wanted node id; null where it is not there."""
    positions = np.arange(len(nodes), dtype=np.int32)
    return wanted.replace_strict(nodes, positions, default=None, return_dtype=pl.Int32)


def assemble(
    stored: Catalogue, nodes: pl.DataFrame, edges: pl.DataFrame, rankings: pl.DataFrame | None
) -> Games:
    """`Games` from what the columns hold."""
    edges = edges.with_columns(rows_of(nodes["_number"], edges[side]) for side in SIDES)
    pool = nodes["pool_key"].rle_id()
    inside = pool.gather(edges["winner"]).eq_missing(pool.gather(edges["loser"]))
    if not inside.all():
        warn("%d games lead to a node outside their pool; left out.", (~inside).sum())
        edges = edges.filter(inside)
    edges = edges.rename({"race": "event"}, strict=False)
    if "sequence" in edges.columns:
        edges = edges.sort("sequence", nulls_last=True, maintain_order=True).drop("sequence")
    unplayed = edges["type"] == SCHEDULED
    fixtures = edges.filter(unplayed).rename(winner_first)
    table = edges.filter(~unplayed).with_columns(drawn=pl.col("type") == DREW).drop("type")
    if rankings is not None:
        competitor = rows_of(nodes["node"], rankings["node"]).alias("competitor")
        rankings = rankings.with_columns(competitor).drop("node").drop_nulls("competitor")
    games = Games.of(
        nodes.select(name for name in COMPETITORS if name in nodes.columns),
        table.select(column for column in table if column.name in SIDES or column.count()),
        fixtures.select(name for name in (*FIXTURES, *CIRCUMSTANCES) if name in fixtures.columns),
        rankings,
    )
    return replace(games, seasons=tuple(seasons_in_order(stored)))  # dates may not have been read

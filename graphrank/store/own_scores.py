"""Scores that the user brings: onto the nodes, and back from them as a method's."""

from dataclasses import replace

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import POOL, RANKINGS, Games, Pool, conform
from graphrank.core.graph import pool_graphs
from graphrank.core.interface import option
from graphrank.core.narrowing import pools_of
from graphrank.core.notes import warn
from graphrank.ratings.pools import RatedPool
from graphrank.ratings.rating import Rating
from graphrank.store.catalogue import Catalogue, catalogue
from graphrank.store.clock import edit_clock
from graphrank.store.columns import NODE_COLUMNS, number, read_nodes
from graphrank.store.database import Database, Records, connect
from graphrank.store.freshness import stale_runs
from graphrank.store.inputs import Inputs
from graphrank.store.runs import Job, read_runs
from graphrank.store.statements import quoted
from graphrank.store.writeback import write_scores


def store_scores(database: Database, stored: Catalogue, job: Job, scores: pl.DataFrame) -> Records:
    """Write `scores`, which are by pool and `id`, as that job's run. The caller holds the lock."""
    pools = sorted(Pool(*row) for row in scores.select(POOL).unique().rows())
    inputs = Inputs(database, stored, {pool: [job] for pool in pools}, edit_clock(database))
    games = inputs.games_of(None)
    everyone = games.competitors.join(scores, [*POOL, "id"], "left", maintain_order="left")
    rated = [
        RatedPool(pool, graph, everyone[rows], [Rating(everyone["score"][rows].to_numpy())])
        for pool, rows, graph in pool_graphs(games)
    ]
    return write_scores(database, inputs, pools, {job: rated}, at_once=True)


def with_stored_scores(games: Games, system: str, is_past: bool) -> Games:
    """The games, with the scores stored under this name as an undated outside ranking."""
    database, name = connect(), system.lower().replace("-", "_")
    stored = catalogue(database)
    runs = read_runs(database, stored.only(pools_of(games)))
    runs = {pool: {name: own[name]} for pool, own in runs.items() if name in own}
    if not runs or system.casefold() in {each.casefold() for each in games.rankings["system"]}:
        return games
    if is_past:
        raise InputError(f"The stored scores '{name}' are today's. Leave out {option('before')}.")
    for pool in stale_runs(database, stored, runs)[0]:
        warn(f"The stored scores '{name}' of {pool} are stale: its games have changed since.")
    columns = {"id": NODE_COLUMNS["id"], "rank": number(f"-toFloatOrNull(n.{quoted(name)})")}
    scores = read_nodes(database, list(runs), columns).drop_nulls("rank")
    listed = games.competitors.with_row_index("competitor").join(scores, [*POOL, "id"])
    listed = conform(listed.select("competitor", "rank", system=pl.lit(system)), RANKINGS)
    return replace(games, rankings=pl.concat([games.rankings, listed]))

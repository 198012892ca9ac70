"""Creating and changing nodes and relationships, in batches of columns."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.games import (
    CIRCUMSTANCES,
    ENDS,
    POOL,
    SIDES,
    SITES,
    TABLE,
    conform,
    first_as_winner,
    optional,
    winner_first,
)
from graphrank.core.graph import Bools, Graph, Ints
from graphrank.core.progress import progress
from graphrank.merging.listings import as_won
from graphrank.store.database import ROWS_PER_BATCH, Database, Statement
from graphrank.store.ledger import ABSENT, LIVE, WITHDRAWN
from graphrank.store.statements import quoted, statement
from graphrank.store.writeback import LABELS

SHARED = 2
TYPE_OF_SIGN = {1: "BEAT", 0: "DREW", None: "SCHEDULED"}
DESCRIBING = ("key", "id", "name", "conference", "school", "members")
PLACING = ("edge", "type", *SIDES)  # the columns of a relationship that are no properties


def figures_of(games: pl.DataFrame) -> list[str]:
    """The properties that hold these games' box-score figures and circumstances."""
    sided = (name.partition("_") for name in games.columns if name.startswith(tuple(ENDS)))
    names = {f"{side}_{figure}" for _, _, figure in sided if figure for side in SIDES}
    names |= set(map(first_as_winner, CIRCUMSTANCES.keys() & games.columns))
    return sorted(names - TABLE.keys())


def write_members(database: Database, before: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """Create each member that `is_new`, update the `altered`, and return all with their `node`."""
    altered = members["altered"] & members["node"].is_not_null()
    returning = members.filter(altered, before["state"] != LIVE, state=LIVE)
    database.write_rows("revive-nodes", returning.select(nodes="node"))
    for name in DESCRIBING:
        differs = pl.col(name).ne_missing(before[name])
        set_nodes(database, members.filter(altered, differs).select("node", name))
    nodes, arriving = members["node"].clone(), members.with_row_index("row").filter("is_new")
    for (kind,), group in arriving.group_by("kind", maintain_order=True):
        for batch in group.iter_slices(ROWS_PER_BATCH):
            values = _filled(batch.select("pool_key", *POOL, *DESCRIBING))
            properties, parameters = _as_parameters(values)
            cypher = statement("create-nodes", kind=quoted(kind), properties=properties)
            (record,) = database.write(cypher, rows=batch.height, **parameters)
            nodes.scatter(batch["row"], record["nodes"])
    return members.with_columns(nodes)


def retire_members(database: Database, members: pl.DataFrame) -> None:
    """Take those who are no longer LIVE out of their pools."""
    going = members.filter(pl.col("state") != LIVE).drop_nulls("node")
    rows = going.select("node", "kind", absent=pl.col("state") == ABSENT)
    database.write_rows(statement("retire-nodes", labels=LABELS), rows)


def set_nodes(database: Database, values: pl.DataFrame) -> None:
    """Set each column as a property of `node`; a null removes it."""
    for batch in values.iter_slices(ROWS_PER_BATCH):
        properties, parameters = _as_parameters(batch.drop("node"))
        cypher = statement("set-nodes", properties=properties)
        database.write(cypher, node=batch["node"].to_list(), **parameters)


def write_games(
    database: Database,
    before: pl.DataFrame,
    after: pl.DataFrame,
    edges: pl.DataFrame,
    members: pl.DataFrame,
) -> None:
    """Turn the games `before` into those `after`. `edges` has the `edge` of each stored `key`."""
    edges = edges.drop_nulls("key").sort("state").unique("key", keep="first").select("key", "edge")
    both = _relationships(pl.concat([before, after], how="diagonal_relaxed"))
    both = both.join(edges, "key", "left", maintain_order="left")
    old, new = both[: before.height], both[before.height :]
    stored = new.drop_nulls("edge").join(old, "key", "semi")
    was = stored.select("key").join(old, "key", maintain_order="left")
    # Only what differs is written, so that other properties keep the values that users gave them.
    differing = pl.DataFrame([column.ne_missing(was[column.name]) for column in stored])
    kinds = differing.with_columns(row=pl.int_range(pl.len()), kind=stored["type"])
    for *flags, kind, rows in kinds.group_by(*differing.columns, "kind").agg("row").rows():
        names = [name for name, flag in zip(differing.columns, flags, strict=True) if flag]
        for batch in stored[rows].iter_slices(ROWS_PER_BATCH) if names else ():
            database.write_together([_update(batch, members, kind, names)])
    absent = new.filter(pl.col("edge").is_null(), pl.col("type") != "WITHDRAWN")
    _create(database, absent, members)


def _create(database: Database, edges: pl.DataFrame, members: pl.DataFrame) -> None:
    lane = pl.Series(_lanes(edges, members["is_new"].to_numpy()))
    ended = threading.Event()
    with progress("Loading games", edges.height) as advance, ThreadPoolExecutor(2) as writers:

        def write(number: int) -> None:
            for batch in (lane == number).arg_true().to_frame().iter_slices(ROWS_PER_BATCH):
                if ended.is_set():
                    return
                groups = edges[batch.to_series()].group_by("type", maintain_order=True)
                database.write_together([_creation(rows, members, *kind) for kind, rows in groups])
                advance(batch.height)

        try:
            halves = [writers.submit(copy_context().run, write, half) for half in (0, 1)]
            for done in as_completed(halves):
                done.result()
            write(SHARED)
        finally:
            ended.set()


def _lanes(edges: pl.DataFrame, is_new: Bools) -> Ints:
    """0 or 1 for games within one of two halves of the new nodes, else SHARED.

    Neo4j locks a new relationship's nodes and their other relationships, so two writers can work
    at once only where they share none. Averaging over opponents keeps conferences in one half.
    """
    if edges.height <= ROWS_PER_BATCH:
        return np.full(edges.height, SHARED)
    winner, loser = (edges[side].to_numpy() for side in SIDES)
    graph = Graph.from_arrays(len(is_new), winner, loser)
    place = np.random.default_rng(0).normal(size=graph.size)
    for _ in range(4):
        place = graph.tally(place[loser], place[winner]) / np.maximum(graph.played, 1)
    half = np.where(is_new, place > np.median(place[winner]), SHARED)
    return np.where(half[winner] == half[loser], half[winner], SHARED)


def _creation(edges: pl.DataFrame, members: pl.DataFrame, kind: str) -> Statement:
    properties, parameters = _as_parameters(_filled(edges.drop(*PLACING, "date", "sources")))
    # A list for each game would be slow to send, and few of them differ.
    sources = edges["sources"].drop_nulls().unique().sort()
    parameters["sources"], index = _numbers(sources).to_list(), "0"
    if edges["sources"].n_unique() > 1:
        parameters["listed"], index = (edges["sources"].rank("dense") - 1).to_list(), "$listed[i]"
    properties = f"date: date, sources: $sources[{index}], {properties}"
    write = statement("new-edge", type=kind, properties=properties)
    return _between(edges, members, write, parameters)


def _update(
    edges: pl.DataFrame, members: pl.DataFrame, kind: str, names: Sequence[str]
) -> Statement:
    values = edges.with_columns(_numbers(edges["sources"])).select(names)
    properties, parameters = _as_parameters(values.drop(*PLACING, "date", strict=False))
    parameters["edge"] = edges["edge"].to_list()
    if {*PLACING, "date"}.isdisjoint(names):
        return statement("set-edges", properties=properties), parameters | {"rows": edges.height}
    properties = ", ".join(filter(None, ["date: date" * ("date" in names), properties]))
    write = statement("replace-edge", type=kind, properties=properties)
    return _between(edges, members, write, parameters)


def _between(
    edges: pl.DataFrame, members: pl.DataFrame, write: str, parameters: dict[str, Any]
) -> Statement:
    """The statement that runs `write` for each edge, with its nodes `a` and `b` and its `date`."""
    ends = np.concatenate([edges[side].to_numpy() for side in SIDES])
    involved, place = np.unique(ends, return_inverse=True)
    days = edges["date"].drop_nulls().unique().sort()
    return statement("write-edges", write=write), parameters | {
        "rows": edges.height,
        "nodes": members["node"].gather(involved).to_list(),
        "winner": place[: edges.height].tolist(),
        "loser": place[edges.height :].tolist(),
        "days": days.cast(pl.String).to_list(),
        "date": (edges["date"].rank("dense") - 1).to_list(),
    }


def _numbers(sources: pl.Series) -> pl.Series:
    return sources.str.split(",").cast(pl.List(pl.Int64))


def _relationships(rows: pl.DataFrame) -> pl.DataFrame:
    """Each game's `type`, its ends, and its properties as they are stored."""
    figures, games = figures_of(rows), conform(as_won(rows), TABLE)
    sign, withdrawn = pl.col("sign"), pl.col("state") == WITHDRAWN
    kind = sign.abs().replace_strict(TYPE_OF_SIGN, return_dtype=pl.String)
    ahead = [name for name in figures if winner_first(name) in CIRCUMSTANCES]
    played = [optional(games, name) for name in ("weight", "result", *figures) if name not in ahead]
    return games.select(
        *SIDES, "key", "date", "sequence", "sources", "event", "round", "game_id", "source",
        pl.col("site").replace_strict(SITES, return_dtype=pl.String),
        *(optional(games, name) for name in ahead),
        *(pl.when(sign.is_not_null()).then(column) for column in played),
        *(pl.when(sign != 0).then(name) for name in ("winner_score", "loser_score", "margin")),
        score=pl.when(sign == 0).then("winner_score"),
        rated=pl.when(sign.is_not_null(), ~pl.col("rated")).then(False),
        type=pl.when(withdrawn).then(pl.lit("WITHDRAWN")).otherwise(kind),
        was=pl.when(withdrawn).then(kind),
    )  # fmt: skip


def _filled(values: pl.DataFrame) -> pl.DataFrame:
    return values.select(column for column in values if column.null_count() < len(column))


def _as_parameters(values: Iterable[pl.Series]) -> Statement:
    """The inside of a Cypher map of row `i`, and the lists that it reads."""
    entries, parameters = [], {}
    for index, column in enumerate(values):
        entries.append(f"{quoted(column.name)}: $p{index}[i]")
        # Users expect a score of 77, not 77.0, and Neo4j stores an integer in half the space.
        is_score = column.dtype.is_float() and not column.name.startswith("outside_")
        whole = is_score and ((column == column.floor()) & (column.abs() < 2**53)).all()
        parameters[f"p{index}"] = (column.cast(pl.Int64) if whole else column).to_list()
    return ", ".join(entries), parameters

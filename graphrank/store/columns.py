"""Nodes and relationships as columns. The driver's cost is per record, so we ask for lists."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import reduce
from operator import iadd
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from graphrank.core.errors import StoreError
from graphrank.core.games import CIRCUMSTANCES, PLACE, Pool, winner_first
from graphrank.core.progress import progress
from graphrank.store.catalogue import Catalogue, keys_of, pool_table
from graphrank.store.database import Database, Records, code_of
from graphrank.store.faults import Faults, described
from graphrank.store.statements import quoted, statement

GAMES_PER_REQUEST = 40_000
NODES_PER_BLOCK = 256  # games are summed by block, so that one block can be read again alone
READERS = 3  # one decodes while the server works for two
NO_DATE = -(2**31)
BETWEEN = "\x1f"  # the items of a list that is sent as text
BEAT, DREW, SCHEDULED = range(3)
TYPES = ("BEAT", "DREW", "SCHEDULED")
PLAYED = TYPES[:SCHEDULED]


class Column(NamedTuple):
    """`collect()` drops nulls, which would misalign columns, so `cypher` gives blanks for them."""

    cypher: str
    dtype: type[pl.DataType]

    def series(self, name: str, values: list[Any], mistyped: float) -> pl.Series:
        if self.dtype in (pl.String, pl.List):
            texts = pl.Series(name, values, pl.String).replace("", None)
            return texts.str.split(BETWEEN) if self.dtype is pl.List else texts
        try:
            numbers = np.asarray(array("d" if self.dtype is pl.Float64 else "q", values))
        except TypeError:
            sound = [value if isinstance(value, int | float) else mistyped for value in values]
            numbers = np.array(sound, float)
        series = pl.Series(name, numbers, nan_to_null=True)
        return (series.replace(NO_DATE, None) if self.dtype is pl.Date else series).cast(self.dtype)


def text(cypher: str) -> Column:
    return Column(f"coalesce(toStringOrNull({cypher}), '')", pl.String)


def number(*choices: str) -> Column:
    return Column(f"coalesce({', '.join(choices)}, NaN)", pl.Float64)


def figure(name: str) -> Column:
    """A property that only some pools' games have: a box score's, or a circumstance."""
    is_text = CIRCUMSTANCES.get(winner_first(name)) is pl.String
    return (text if is_text else number)(f"r.{quoted(name)}")


def joined(values: str, separator: str) -> Column:
    """A list property as one text, which is quicker to send."""
    each = f"CASE WHEN {values} IS :: LIST<ANY> THEN toStringList({values}) END"
    return text(f"substring(reduce(all = '', one IN {each} | all + '{separator}' + one), 1)")


# Cypher has no conversion to a date that gives null, and fails on text such as '2025-02-30'.
CALENDAR = (
    "[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29"
)
DAY = (
    "date(CASE WHEN game.date IS :: DATE | LOCAL DATETIME | ZONED DATETIME THEN game.date "
    f"WHEN game.date IS :: STRING AND game.date =~ '{CALENDAR}' THEN game.date END)"
)
NODE_COLUMNS = {
    "node": Column("elementId(n)", pl.String),
    "_number": Column("id(n)", pl.Int64),  # what a game's `winner` and `loser` refer to
    "id": text("n.id"),
    "name": text("coalesce(n.name, n.id)"),
    "kind": text(
        "CASE WHEN n:Wrestler THEN 'Wrestler' WHEN n:Player THEN 'Player' ELSE 'Team' END"
    ),
    "conference": text("n.conference"),
    "school": text("n.school"),
    "members": Column(joined("n.members", BETWEEN).cypher, pl.List),
}
EDGE_COLUMNS = {
    # The deprecated id() stays here: elementId() for both ends doubles the time of a pull.
    "winner": Column("id(a)", pl.Int64),
    "loser": Column("id(b)", pl.Int64),
    "type": Column(
        f"CASE WHEN r:BEAT THEN {BEAT} WHEN r:DREW THEN {DREW} ELSE {SCHEDULED} END", pl.Int8
    ),
    "rated": Column("CASE WHEN game.rated = false THEN 0 ELSE 1 END", pl.Boolean),
    "weight": Column("coalesce(game.weight, 1)", pl.Float64),
    "site": Column("CASE game.site WHEN 'home' THEN 1 WHEN 'away' THEN -1 ELSE 0 END", pl.Int8),
    "date": Column(
        f"coalesce(duration.inDays(date('1970-01-01'), {DAY}).days, {NO_DATE})", pl.Date
    ),
    "winner_score": number("game.winner_score", "game.score"),
    "loser_score": number("game.loser_score", "game.score"),
    # The scores come first, so that correcting them in Cypher is enough.
    "margin": number(
        "toFloatOrNull(game.winner_score) - toFloatOrNull(game.loser_score)",
        "toFloatOrNull(game.score) * 0",
        "game.margin",
    ),
    "sequence": number("game.sequence"),
    **{name: text(f"game.{name}") for name in ("result", "event", "round", "game_id", "source")},
}
GAME_NUMBER = "_game"  # the column by which a query's games are told from the others
RESULTS = ("winner", "loser", "type", "rated", "weight")
DETAILS = ("site", "date", "winner_score", "loser_score", "margin", "sequence", "result", "race")
# Ratings read the event and round only to tell races apart, and other games are spared the text.
RACE = text(
    f"CASE game.result WHEN '{PLACE}' THEN "
    f"{text('r.event').cypher} + '|' + {text('r.round').cypher} END"
)
# The signs of damage that do not show in the columns themselves.
SUSPECT = {
    "rated": "NOT game.rated IS :: BOOLEAN",
    "date": "NOT game.date IS :: DATE",
    "site": "NOT game.site IN ['home', 'away', 'neutral']",
    "result": "NOT game.result IS :: STRING",
}
# How many games have a margin that is not the difference of their scores.
DRIFTED = (
    "count(CASE WHEN toFloatOrNull(game.winner_score) - toFloatOrNull(game.loser_score) "
    "<> coalesce(game.margin, -1) THEN 1 END)"
)


class Edges(NamedTuple):
    frame: pl.DataFrame  # `winner` and `loser` are the nodes' `_number`
    sums: pl.DataFrame  # by `key` and `block`
    faults: Faults  # a damaged game is in `frame` with no details and a weight of 0


def read_nodes(
    database: Database, pools: Sequence[Pool], columns: Mapping[str, Column] = NODE_COLUMNS
) -> pl.DataFrame:
    """The pools' competitors, with `_number`, `pool_key` and the pool's three columns."""
    columns = {"_number": NODE_COLUMNS["_number"], "pool": Column("pool", pl.Int32), **columns}
    cypher = statement("pull-nodes", columns=_returned(_collected(columns)))
    nodes = _as_frame(columns, database.read(cypher, keys=keys_of(pools)), np.inf)
    return nodes.drop("pool").hstack(pool_table(pools)[nodes["pool"]])


def read_columns(
    database: Database, name: str, columns: Mapping[str, Column], requests: Iterable[dict[str, Any]]
) -> pl.DataFrame:
    """What this statement collects for each of `requests`. A mistyped number is null."""
    cypher = statement(name, columns=_returned(_collected(columns)))
    return _as_frame(columns, [database.read(cypher, **request)[0] for request in requests], np.nan)


@dataclass(frozen=True)
class EdgeReader:
    """Reads these columns of the games; a name that is not ours is a figure's."""

    database: Database
    stored: Catalogue
    names: Sequence[str] = ()
    sums: Sequence[str] = ()
    types: Sequence[str] = PLAYED

    def for_ratings(self, results_only: bool) -> Self:
        """With the columns that ratings read, before its own."""
        details = [] if results_only else [*DETAILS, *self.stored.figures()]
        return replace(self, names=[*RESULTS, *details, *self.names])

    def read(self, nodes: pl.DataFrame) -> Edges:
        """The relationships that leave `nodes`.

        Checking each game in Cypher doubles the time, so that is done only if one looks wrong.
        """
        try:
            frame, totals = self._fetch(nodes, careful=False)
            suspect = any(total["suspects"] for total in totals) or _looks_wrong(frame)
        except StoreError as error:
            if not (suspect := ".ClientError." in code_of(error)):
                raise
        if suspect:
            frame, totals = self._fetch(nodes, careful=True)
        schema = {"key": pl.String, "block": pl.Int64} | dict.fromkeys(self.sums, pl.Int64)
        faults = described(self.database, [total for total in totals if total.get("faults")])
        return Edges(frame, pl.DataFrame(totals, schema), faults)

    def _fetch(self, nodes: pl.DataFrame, *, careful: bool) -> tuple[pl.DataFrame, Records]:
        """The games, and what else the query says of each slice."""
        known = EDGE_COLUMNS | {"race": RACE, GAME_NUMBER: Column("id(r)", pl.Int64)}
        columns = {name: known.get(name) or figure(name) for name in self.names}
        cypher = _edge_query(columns, self.sums, self.types, careful)
        requests = list(_requests(self.stored, nodes))

        def fetch(slices: Records) -> tuple[pl.DataFrame, Records]:
            records = self.database.read(cypher, slices=slices)
            rest = [{k: v for k, v in record.items() if k not in columns} for record in records]
            return _as_frame(columns, records, np.inf), rest

        frames, totals = [_as_frame(columns, [], np.inf)], []
        with ThreadPoolExecutor(READERS) as pool, progress("Reading games", len(requests)) as step:
            for frame, rest in pool.map(fetch, requests):  # which cancels the rest on an error
                frames.append(frame)
                totals += rest
                step(1)
        return pl.concat(frames, rechunk=True), totals


def _looks_wrong(edges: pl.DataFrame) -> bool:
    signs = [
        pl.col("winner") == pl.col("loser"),
        pl.col(pl.Float64).abs() >= 1e12,
        pl.col("^(weight|margin)$") < 0,
        pl.col("^weight$").is_null(),
    ]
    return bool(edges.select(pl.any_horizontal(signs).any()).item())


def _edge_query(
    columns: Mapping[str, Column], sums: Sequence[str], types: Sequence[str], careful: bool
) -> str:
    aggregates = _collected(columns) | {
        name: DRIFTED if name == "drifted" else statement(f"checksum-{name}") for name in sums
    }
    if not careful:
        checks = ""
        signs = " OR ".join(sign for name, sign in SUSPECT.items() if name in columns) or "false"
        aggregates["suspects"] = f"count(CASE WHEN {signs} THEN 1 END)"
    else:
        details = "" if columns.keys() <= set(RESULTS) else statement("check-details")
        checks = statement("check-games", details=details)
        aggregates["faults"] = "count(fault)"
        aggregates["example"] = "min(CASE WHEN fault IS NOT NULL THEN [elementId(r), fault] END)"
    returned = _returned(aggregates)
    return statement(
        "pull-edges",
        properties=", ".join(dict.fromkeys(re.findall(r"\bgame(\.\w+)", checks + returned))),
        types="|".join(types),
        checks=checks,
        columns=returned,
        names=", ".join(map(quoted, aggregates)),
    )


def _requests(stored: Catalogue, nodes: pl.DataFrame) -> Iterator[Records]:
    """Slices of start nodes, large pools cut up and small ones sent together."""
    by_key = {pool.key: pool for pool in stored.values()}
    blocks = nodes.group_by("pool_key", block=block_of("_number"), maintain_order=True)
    request, load = [], 0.0
    for key, block, members in blocks.agg("_number").rows():
        pool = by_key[key]
        # An unfinished pool has not counted its games yet.
        games_each = max(pool.games / (pool.competitors or len(members)), 10)
        size = max(1, int(GAMES_PER_REQUEST / 2 / games_each))
        for start in range(0, len(members), size):
            part = members[start : start + size]
            request.append({"key": key, "block": block, "figures": pool.figures, "nodes": part})
            load += len(part) * games_each
            if load > GAMES_PER_REQUEST / 2:
                yield request
                request, load = [], 0.0
    if request:
        yield request


def block_of(number: str) -> pl.Expr:
    return pl.col(number) // NODES_PER_BLOCK


def _collected(columns: Mapping[str, Column]) -> dict[str, str]:
    return {name: f"collect({column.cypher})" for name, column in columns.items()}


def _returned(values: Mapping[str, str]) -> str:
    return ", ".join(f"{cypher} AS {quoted(name)}" for name, cypher in values.items())


def _as_frame(columns: Mapping[str, Column], records: Records, mistyped: float) -> pl.DataFrame:
    """A value that should be a number, and is none, becomes `mistyped`."""
    return pl.DataFrame(
        column.series(name, reduce(iadd, (record[name] for record in records), []), mistyped)
        for name, column in columns.items()
    )

"""What the graph holds of a competition, with what was withdrawn, in the terms of the ledger."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from graphrank.core.games import ENDS, POOL, SIDES, conform, optional, winner_first
from graphrank.merging.comparing import nth
from graphrank.merging.listings import UNSOURCED, one_file, together
from graphrank.store.catalogue import NODE_KEY, Catalogue, keys_of, pool_table
from graphrank.store.columns import (
    EDGE_COLUMNS,
    NODE_COLUMNS,
    Column,
    figure,
    joined,
    number,
    read_columns,
    text,
)
from graphrank.store.database import Database
from graphrank.store.edits import without_derived_margin
from graphrank.store.ledger import ABSENT, GAMES, LIVE, MEMBERS, WITHDRAWN, Ledger
from graphrank.store.pulling import rows_of

NODES_PER_REQUEST = 2_000
NODES = NODE_COLUMNS | {
    **{name: text(f"n.{name}") for name in ("key", "pool_key", *POOL)},
    "kind": text(f"coalesce(n.was, {NODE_COLUMNS['kind'].cypher})"),
    "state": Column(f"CASE WHEN n:Competitor THEN {LIVE} ELSE {WITHDRAWN} END", pl.Int8),
}
IDENTITY = {
    **{side: EDGE_COLUMNS[side] for side in SIDES},
    "edge": Column("elementId(r)", pl.String),
    "key": text("game.key"),
    "state": Column(f"CASE WHEN r:WITHDRAWN THEN {WITHDRAWN} ELSE {LIVE} END", pl.Int8),
}
VALUES = {
    **{name: column for name, column in EDGE_COLUMNS.items() if name not in ("type", *IDENTITY)},
    "sign": Column(
        "CASE CASE WHEN r:WITHDRAWN THEN r.was ELSE type(r) END "
        "WHEN 'BEAT' THEN 1 WHEN 'DREW' THEN 0 ELSE 2 END",
        pl.Int8,
    ),
    "sources": joined("game.sources", ","),
    # Null where a game that was made in Cypher has none.
    "site": number(
        "CASE game.site WHEN 'home' THEN 1 WHEN 'away' THEN -1 WHEN 'neutral' THEN 0 END"
    ),
    "weight": number("game.weight"),
}


def held_nodes(database: Database, competition: str, stored: Catalogue) -> pl.DataFrame:
    """The competitors, former ones too, one for each `key`."""
    request = {"competition": competition, "keys": keys_of(stored)}
    nodes = read_columns(database, "held-nodes", NODES, [request]).drop_nulls("id")
    key = pl.when(pl.col("key").str.starts_with(pl.col("pool_key"))).then("key").otherwise(NODE_KEY)
    nodes = nodes.update(pool_table(stored), "pool_key")
    nodes = nodes.with_columns(pl.col(POOL).fill_null(""), key=key)
    return nodes.sort("state", maintain_order=True).unique("key", keep="first", maintain_order=True)


def held_games(
    database: Database,
    members: pl.DataFrame,
    among: pl.Series,
    figures: Iterable[str] | None = None,
) -> pl.DataFrame:
    """The games that start at these `members`; with `figures`, all their values too."""
    columns = dict(IDENTITY)
    if figures is not None:
        columns |= VALUES | {name: figure(name) for name in figures}
    nodes = members["node"].gather(among.unique()).drop_nulls().to_frame()
    slices = ({"nodes": part["node"].to_list()} for part in nodes.iter_slices(NODES_PER_REQUEST))
    games = read_columns(database, "held-games", columns, slices).rename(winner_first)
    numbers = members["_number"].fill_null(-1 - pl.int_range(members.height, eager=True))
    games = games.with_columns(rows_of(numbers, games[end]) for end in ENDS).drop_nulls(ENDS)
    if figures is None:
        return games
    return without_derived_margin(games).with_columns(
        pl.col("sign").replace(2, None), pl.col("site").cast(pl.Int8)
    )


def aligned(ledger: Ledger, nodes: pl.DataFrame) -> tuple[Ledger, pl.DataFrame]:
    """The ledger with a member for every node, and its members as the graph has them."""
    unknown = nodes.join(ledger.members, "key", "anti", maintain_order="left").select(*MEMBERS)
    members = pl.concat([ledger.members, unknown])
    held = members.update(nodes.select(*MEMBERS), "key", include_nulls=True).join(
        nodes.select("key", "node", "_number", "state"), "key", "left", maintain_order="left"
    )
    return replace(ledger, members=members), held.with_columns(pl.col("state").fill_null(ABSENT))


def reconciled(
    stored: Catalogue, ledger: Ledger, held: pl.DataFrame, edges: pl.DataFrame | None
) -> tuple[Ledger, pl.DataFrame]:
    """The ledger without dropped pools, and aware of games made or deleted in Cypher.

    `edges` are all the live games, or None if nobody has edited the graph. Those of no known file
    become rows of the file UNSOURCED. Each `edge` that needs a new `key` comes back with it.
    """
    games = ledger.games
    pools = held.filter(pl.col("pool_key").is_in(keys_of(stored)), state=LIVE)
    playing = games["state"] != WITHDRAWN
    is_present = held["pool_key"].is_in(pools["pool_key"].implode())
    forgotten = playing & ~is_present.gather(games["first"])
    strays, rekeyed = pl.DataFrame(), pl.DataFrame(schema={"edge": pl.String, "key": pl.String})
    if edges is not None:
        strays = _unknown(edges, games["key"], playing)
        # To change a winner, one deletes the game and makes it anew.
        missing = games.filter(playing, ~pl.col("key").is_in(edges["key"].implode()))
        new, old = same_meetings(strays, missing)
        remade = strays[new].select("edge", missing["key"].gather(old))
        strays = strays.join(remade, "edge", "anti")
        rekeyed = pl.concat(part["edge", "key"] for part in (remade, strays.filter("rekeyed")))
        deleted = games["key"].is_in(missing.join(remade, "key", "anti")["key"].implode())
        forgotten |= deleted & games["sources"].is_null()
        state = pl.when(deleted).then(ABSENT).when(playing).then(LIVE).otherwise("state")
        games = games.with_columns(state=state.cast(pl.Int8))
    ledger = replace(ledger, games=games.filter(~forgotten))
    if forgotten.any():
        remaining = pl.col("key").is_in(ledger.games["key"].implode())
        ledger = replace(ledger, listings=ledger.listings.where(remaining))
    if strays.height:
        ledger = _with_unsourced(ledger, held, strays.drop("edge", "pool_key", "rekeyed"))
    return ledger, rekeyed


def same_meetings(one: pl.DataFrame, other: pl.DataFrame) -> list[pl.Series]:
    """The rows of each whose games pair off by day and sides, in the order of their meetings."""

    def slots(games: pl.DataFrame) -> pl.DataFrame:
        pair = {"low": pl.min_horizontal(ENDS), "high": pl.max_horizontal(ENDS)}
        slot = games.select(optional(games, "date", pl.Date), pl.col("sign").is_null(), **pair)
        return slot.with_columns(nth=nth(slot.hash_rows())).with_row_index("row")

    pairs = slots(one).join(slots(other), ["date", "sign", "low", "high", "nth"], nulls_equal=True)
    return [pairs["row"], pairs["row_right"]]


def _unknown(edges: pl.DataFrame, keys: pl.Series, checked: pl.Series) -> pl.DataFrame:
    """The edges that are none of the `checked` games. One without a free key is `rekeyed`."""
    key = pl.col("key")
    own = key.is_not_null() & key.is_first_distinct()
    strays = edges.filter(~(own & key.is_in(keys.filter(checked).implode())))
    taken = ~own | key.is_in(keys.implode())
    fresh = pl.format("{}|{}|{}", "pool_key", pl.len().cast(pl.UInt64) + len(keys), "edge")
    return strays.with_columns(rekeyed=taken, key=pl.when(taken).then(fresh).otherwise(key))


def _with_unsourced(ledger: Ledger, held: pl.DataFrame, strays: pl.DataFrame) -> Ledger:
    strays = strays.sort("sequence", nulls_last=True, maintain_order=True)
    strays = strays.with_columns(sources=pl.lit(None, pl.String))
    games = conform(pl.concat([ledger.games, strays], how="diagonal_relaxed"), GAMES)
    file = one_file(UNSOURCED, "the graph", held, strays.drop("sequence", "sources", "state"))
    listings = together([file.with_rows(past=False), ledger.listings])
    listings = replace(listings, files=listings.files.unique("file", maintain_order=True))
    return replace(ledger, listings=listings, games=games)

"""What a competition's sources last said, and its last load's change, kept in the graph.

Each is a few Parquet tables in a zip file, in the `data` of `GraphrankLedger` nodes. A load
compares with the ledger and not with the games, which is why edits in Cypher outlast it.
"""

from __future__ import annotations

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from graphrank.core.games import Schema, conform
from graphrank.merging.listings import ENTRIES, FILES, HABITS, UNSOURCED, Listings, without_idle
from graphrank.store.database import Database, Statement

BYTES_PER_NODE = 8_000_000
ABSENT, LIVE, WITHDRAWN = range(3)  # the `state` of a game or a member
NOW, BEFORE, CHANGE = "now", "before", "change"

MEMBERS: Schema = {**ENTRIES, "key": pl.String, "pool_key": pl.String}
_GAME: Schema = {"first": pl.Int32, "second": pl.Int32, "sign": pl.Int8, "key": pl.String}
ROWS: Schema = {**_GAME, "file": pl.Int32, "line": pl.UInt32, "own": pl.Boolean, "past": pl.Boolean}
GAMES: Schema = {
    **_GAME,
    "date": pl.Date,
    "sequence": pl.Float64,
    "sources": pl.String,  # their numbers between commas; null for a game of no known file
    "state": pl.Int8,
}


@dataclass(frozen=True)
class Ledger:
    listings: Listings
    members: pl.DataFrame  # as the sources describe them
    games: pl.DataFrame  # among `members`, as the sources give them; ABSENT if deleted in Cypher
    game_of_row: pl.Series  # as read or planned; it takes less room than each row's `key`

    def tables(self) -> dict[str, pl.DataFrame]:
        files, entries, rows = vars(self.listings).values()
        return {
            "files": files.select(*FILES).with_columns(fresh=False),
            "habits": conform(files, HABITS).select(*HABITS),
            "entries": entries,
            "rows": rows.with_columns(key=self.game_of_row.cast(pl.UInt32)),
            "members": self.members,
            "games": self.games,
        }

    def saving(self, competition: str) -> list[Statement]:
        """With a node for each source, by which a game's `sources` can be read."""
        listed = conform(self.listings.files, HABITS).filter(pl.col("file") != UNSOURCED)
        sources = listed.select("name", "folder", "competitions", number="file").to_dicts()
        nodes = "list-sources", {"competition": competition, "sources": sources}
        return [saving(competition, NOW, self.tables()), nodes]

    def compact(self) -> Ledger:
        """Without the members that no game needs."""
        members, games = without_idle(self.members, self.games)
        rows = self.listings.rows
        listings = replace(self.listings, rows=rows.select(sorted(rows.columns)))
        return Ledger(listings, members.select(*MEMBERS), games, self.game_of_row)

    def equals(self, other: Ledger) -> bool:
        theirs = other.tables()
        return all(table.equals(theirs[name]) for name, table in self.tables().items())


def stacked(*parts: pl.DataFrame) -> pl.DataFrame:
    """Games from several tables, with the columns of GAMES and any others that are filled."""
    games = conform(pl.concat(parts, how="diagonal_relaxed"), GAMES)
    further = sorted(column.name for column in games if column.count() and column.name not in GAMES)
    return games.select(*GAMES, *further)


def read_ledger(database: Database, competition: str, role: str = NOW) -> Ledger:
    schemas = {"files": FILES, "entries": ENTRIES, "rows": ROWS, "members": MEMBERS, "games": GAMES}
    tables = read_tables(database, competition, role) or {
        name: pl.DataFrame(schema=schema) for name, schema in schemas.items()
    }
    game_of_row = tables["rows"]["key"].cast(pl.UInt32)
    rows = tables["rows"].with_columns(tables["games"]["key"].gather(game_of_row))
    files = conform(tables["files"].with_columns(tables.get("habits", ())), HABITS)
    listings = Listings(files, tables["entries"], rows)
    return Ledger(listings, tables["members"], tables["games"], game_of_row)


def read_tables(database: Database, competition: str, role: str) -> dict[str, pl.DataFrame]:
    parts = database.read("ledger-read", competition=competition, role=role)
    if not parts:
        return {}
    with zipfile.ZipFile(io.BytesIO(b"".join(part["data"] for part in parts))) as archive:
        return {name: pl.read_parquet(archive.read(name)) for name in archive.namelist()}


def saving(competition: str, role: str, tables: Mapping[str, pl.DataFrame]) -> Statement:
    """The statement that puts these tables in the place of those that have this role."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, table in tables.items():
            content = io.BytesIO()
            table.write_parquet(content, compression_level=1, statistics=False)
            archive.writestr(name, content.getvalue())
    data = packed.getvalue()
    parts = [data[start : start + BYTES_PER_NODE] for start in range(0, len(data), BYTES_PER_NODE)]
    return "ledger-write", {"competition": competition, "role": role, "parts": parts}

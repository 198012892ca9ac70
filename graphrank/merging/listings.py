"""What files list, row by row and with names as written, before anything is merged.

A row has `file`, `line`, the entries `first` and `second`, and `sign`: 1 if the first won, -1 if
it lost, 0 for a draw and null for a fixture. Its other columns are null where the file is silent.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from graphrank.core.games import (
    CIRCUMSTANCES,
    COMPETITORS,
    ENDS,
    FIXTURES,
    POOL,
    TABLE,
    Games,
    Schema,
    conform,
    first_as_winner,
    folded,
    optional,
    turned,
    winner_first,
)

# The file of stored games that came from no known file: those of format 1, or made in Cypher.
UNSOURCED = 0
STANDARD_INPUT = "standard input"  # its `name`
FILES: Schema = {
    "file": pl.Int32,
    "name": pl.String,  # without its folder
    "place": pl.String,  # how a message begins to name one of its lines
    "layout": pl.String,
    "columns": pl.String,  # those that it has, between commas
    "fresh": pl.Boolean,  # read by this command, so that notes about it are news
}
# What a load remembers of a file that has become a source.
HABITS: Schema = {
    "rolling": pl.Boolean,  # its oldest rows drop off, and their games stay
    "added": pl.Boolean,  # came with `add`, so only its exact repeats are other sources' games
    "folder": pl.String,  # tells the folder that it was loaded with
    "competitions": pl.List(pl.String),  # all that its own rows named
}
ENTRIES: Schema = {name: dtype for name, dtype in COMPETITORS.items() if name != "selected"}
# What is true of a game whoever won it.
SETTING = ("date", "event", "round", "game_id", "site", "weight", "source", *CIRCUMSTANCES)
BOOKKEEPING = ("file", "line", "own", "time", "past", "key")


@dataclass(frozen=True)
class Listings:
    files: pl.DataFrame  # where they disagree, a later one holds
    entries: pl.DataFrame
    rows: pl.DataFrame

    def where(self, condition: pl.Expr | pl.Series) -> Listings:
        """These rows, with the files and entries that they need."""
        entries, rows = without_idle(self.entries, self.rows.filter(condition))
        files = self.files.filter(pl.col("file").is_in(rows["file"].unique().implode()))
        return Listings(files, entries, rows)

    def with_rows(self, *columns: pl.Series, **named: pl.Series | bool) -> Listings:
        return replace(self, rows=self.rows.with_columns(*columns, **named))

    def of_rows(self, condition: pl.Expr) -> pl.Series:
        """An expression over entries, such as their season, for each row."""
        return self.entries.select(condition).to_series().gather(self.rows["first"])

    def in_pools(self, pools: pl.DataFrame) -> Listings:
        """With each row moved to the pool that `pools` gives for it."""
        sides = pl.concat(pools.with_columns(entry=self.rows[end]) for end in ENDS)
        kinds = sides.unique(maintain_order=True).with_row_index("place")
        place = sides.join(kinds, sides.columns, maintain_order="left")["place"].cast(pl.Int32)
        rows = self.rows.with_columns(first=place[: len(pools)], second=place[len(pools) :])
        return Listings(
            self.files, self.entries[kinds["entry"]].with_columns(kinds.select(POOL)), rows
        )

    def places(self, rows: pl.DataFrame, most: int = 3) -> str:
        """Where these rows stand in their files, for a message."""
        place = dict(self.files.select("file", "place").rows())
        shown = (
            f"{place[file]} {line - place[file].endswith(', record')}"
            for file, line in rows.select("file", "line")[:most].rows()
        )
        return "; ".join(shown) + ("; ..." if rows.height > most else "")


def uses(rows: pl.DataFrame, size: int) -> np.ndarray:
    """How many of these rows each entry or competitor is a side of."""
    counts: np.ndarray = np.add(*(np.bincount(rows[end], minlength=size) for end in ENDS))
    return counts


def renumbered(rows: pl.DataFrame, place: pl.Series) -> pl.DataFrame:
    """With each side replaced by its `place`."""
    return rows.with_columns(place.gather(rows[end]).alias(end) for end in ENDS)


def without_idle(sides: pl.DataFrame, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entries or competitors that these rows name, and the rows among those."""
    used = uses(rows, sides.height) > 0
    return sides.filter(used), renumbered(rows, pl.Series(np.cumsum(used) - 1, dtype=pl.Int32))


def together(parts: Sequence[Listings]) -> Listings:
    starts = np.cumsum([0, *(part.entries.height for part in parts)])
    rows = (part.rows.with_columns(pl.col(ENDS) + int(starts[at])) for at, part in enumerate(parts))
    return Listings(
        pl.concat((part.files for part in parts), how="diagonal"),
        pl.concat(part.entries for part in parts),
        pl.concat(rows, how="diagonal_relaxed"),
    )


def one_file(file: int, name: str, competitors: pl.DataFrame, rows: pl.DataFrame) -> Listings:
    """Rows among `competitors`, as if a file had listed them."""
    rows = rows.select(column for column in rows if column.count() or column.name == "sign")
    about = file, name, f"{name}, game", name, ",".join(rows.columns), file != UNSOURCED
    files = pl.DataFrame([about], FILES, orient="row")
    own_id = pl.when(pl.col("id") != folded(pl.col("name"))).then("id")
    entries = conform(competitors.with_columns(own_id), ENTRIES).select(*ENTRIES)
    line = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32)
    rows = rows.with_columns(file=pl.lit(file, pl.Int32), line=line, own=False)
    return Listings(files, entries, rows).where(pl.lit(True))


def rows_of_games(games: Games) -> pl.DataFrame:
    """Games and fixtures as rows among their competitors, the winner first."""
    table = games.table.with_columns(sign=(~pl.col("drawn")).cast(pl.Int8))
    table = table.drop("drawn", *games.assumed).rename(winner_first)
    fixtures = games.fixtures.drop(games.assumed & {"site"})
    return pl.concat([table, fixtures], how="diagonal")


def as_won(rows: pl.DataFrame) -> pl.DataFrame:
    """With the winner first, the columns named for `winner` and `loser`, and the `margin`."""
    rows = turned(rows, rows["sign"].fill_null(0) < 0)
    first, second = (optional(rows, f"{end}_score", pl.Float64) for end in ENDS)
    rows = rows.with_columns(margin=pl.coalesce(first - second, optional(rows, "margin")))
    return rows.rename(first_as_winner)


def in_words(rows: pl.DataFrame, names: pl.Series) -> list[str]:
    """Each row as in 'Ash beat Birch 3-1 on 2025-03-01'."""
    words = []
    for game in as_won(rows).to_dicts():
        scores = [game.get(f"{side}_score") for side in ("winner", "loser")]
        score = "" if None in scores else " " + "-".join(f"{points:g}" for points in scores)
        day = f" on {game['date']}" if game.get("date") else ""
        verb = {None: "to play", 0: "drew with"}.get(game["sign"], "beat")
        words.append(f"{names[game['winner']]} {verb} {names[game['loser']]}{score}{day}")
    return words


def as_games(competitors: pl.DataFrame, rows: pl.DataFrame) -> Games:
    fixtures = None
    if rows["sign"].has_nulls():
        unplayed = rows.filter(pl.col("sign").is_null())
        fixtures = unplayed.select(
            name for name in rows.columns if name in {*FIXTURES, *CIRCUMSTANCES}
        )
        rows = rows.drop_nulls("sign")
    table = as_won(rows).with_columns(drawn=pl.col("sign") == 0).drop("sign")
    return Games.of(competitors, table.drop(set(BOOKKEEPING) - set(TABLE), strict=False), fixtures)

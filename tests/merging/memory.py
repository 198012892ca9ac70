"""A competition without Neo4j: the sources as loads leave them, and the games that they give."""

import datetime
import itertools
from collections import Counter
from dataclasses import replace

import polars as pl

from graphrank.core.games import conform
from graphrank.merging.aliases import PAIRS
from graphrank.merging.combining import combine
from graphrank.merging.deciding import Arrival
from graphrank.merging.listings import (
    ENTRIES,
    FILES,
    HABITS,
    Listings,
    in_words,
    together,
)
from graphrank.merging.versions import revise
from graphrank.reading.results import read_listings
from graphrank.store.ledger import ROWS

NO_ALIASES = pl.DataFrame(schema=PAIRS)
GAME = {"date": pl.Date, "first": pl.String, "second": pl.String}
GAME |= {"first_score": pl.Float64, "second_score": pl.Float64}


class Asked(Exception):
    """The load has a question, and so changes nothing."""


def day(number):
    return datetime.date(2025, 3, 1) + datetime.timedelta(number)


def listed(number, name, games, folder=None):
    """A file of rows (date, home, away, home score, away score), as reading would give it."""
    names = sorted({side for game in games for side in game[1:3]})
    rows = pl.DataFrame(games, GAME, orient="row").with_columns(
        pl.col("first", "second").replace_strict(names, range(len(names)), return_dtype=pl.Int32),
        sign=(pl.col("first_score") - pl.col("second_score")).sign().cast(pl.Int8),
        file=pl.lit(number, pl.Int32),
        line=pl.int_range(2, pl.len() + 2, dtype=pl.UInt32),
        own=False,
    )
    columns = ",".join(column.name for column in rows if column.count())
    files = pl.DataFrame([(number, name, name, "table", columns, True)], FILES, orient="row")
    entries = conform(pl.DataFrame({"name": names, "competition": "cup"}), ENTRIES)
    return Listings(files.with_columns(folder=pl.lit(folder, pl.String)), entries[[*ENTRIES]], rows)


def tally(games):
    return Counter((date, *sorted([(a, x), (b, y)])) for date, a, b, x, y in games)


class Competition:
    """Each load returns how many games were new, corrected and withdrawn."""

    def __init__(self):
        self.held = Listings(*(pl.DataFrame(schema=s) for s in (FILES | HABITS, ENTRIES, ROWS)))
        self.games, self.by_key, self._keys = Counter(), {}, map(str, itertools.count())

    def load(self, games, name="results.csv", mode=None):
        return self.load_together({name: games}, mode)

    def load_together(self, files, mode=None, folder=None):
        new = together([listed(n, *file, folder) for n, file in enumerate(files.items(), 1)])
        return self._take(Arrival(new, folders=frozenset([folder] if folder else [])), mode)

    def load_file(self, path, mode=None):
        read = read_listings(path, {"competition": "cup"}, NO_ALIASES, {})
        return self._take(Arrival(read.listings), mode)

    def _take(self, arrival, mode):
        revision = revise(self.held, arrival, NO_ALIASES, mode)
        if revision.doubts and mode is None:
            raise Asked(" ".join(revision.doubts))
        listings = revision.listings
        combined = combine(listings, NO_ALIASES)
        known = zip(combined.game_of_row, listings.rows["key"], strict=True)
        known = {game: key for game, key in known if key}
        keys = [known.get(game) or next(self._keys) for game in range(combined.games.height)]
        listings = replace(listings, files=listings.files.with_columns(fresh=False))
        self.held = listings.with_rows(pl.Series("key", keys).gather(combined.game_of_row))
        sides, games = combined.competitors, combined.games
        words = zip(in_words(games, sides["name"]), sides["division"][games["first"]], strict=True)
        old, new = self.by_key, dict(zip(keys, words, strict=True))
        games = games.with_columns(
            sides["name"][games[end]].alias(end) for end in ("first", "second")
        )
        self.games, self.by_key = tally(conform(games, GAME).select(*GAME).rows()), new
        corrected = sum(old[key] != new[key] for key in old.keys() & new.keys())
        return len(new.keys() - old.keys()), corrected, len(old.keys() - new.keys())

    @property
    def sources(self):
        return sorted(self.held.files["name"])

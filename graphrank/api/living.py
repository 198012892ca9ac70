"""Games that follow their files or Neo4j, for a process that keeps running."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import polars as pl

from graphrank.api.sources import Keywords, ruled
from graphrank.api.watching import Keeper
from graphrank.core.atomic import File
from graphrank.core.errors import InputError, StoreError
from graphrank.core.file_watch import watching
from graphrank.core.games import POOL, Games, Pool
from graphrank.core.narrowing import ALL_HISTORY, Narrowing, in_pools, pools_of
from graphrank.core.notes import Note, give, held_back
from graphrank.merging.deciding import FEW
from graphrank.store.catalogue import Catalogue, catalogue, stored_rules
from graphrank.store.clock import edit_clock, position
from graphrank.store.database import connect, only_looking
from graphrank.store.faults import Damage

# In a database that others keep busy, leave it alone half of the time.
REST_PER_LOOK = 1
MUCH, SECONDS_SHRUNK = 0.1, 60  # files that lose this share of their games must stay so for a while


class Change(NamedTuple):
    games: Games | None  # None if the graph is empty
    graph: str = ""  # differs after any write to Neo4j, also to scores
    damaged: Mapping[Pool, str] = {}  # these pools are as they last were whole, and why
    notes: Sequence[Note] = ()  # from reading the files


class LiveFiles:
    name, trouble, stores = "files", "a file cannot be read", False

    def __init__(self, files: Sequence[File], keywords: Keywords) -> None:
        self._files, self._keywords = files, keywords
        self._watch = watching(files, keywords)
        self._size = 0
        self._shrunk: tuple[Change, float] | None = None  # and when they are to be believed

    def look(self) -> Change | None:
        """The games, if the files have changed. An error stands until the next change."""
        if self._watch.changed():
            self._shrunk = None
            with held_back() as notes:
                games = ruled(self._files, self._keywords, history=ALL_HISTORY)
            give(notes)
            change = Change(games, notes=notes)
            lost = self._size - len(games)
            if lost > len(games) or lost > max(FEW, MUCH * self._size):
                self._shrunk = change, time.monotonic() + SECONDS_SHRUNK
                raise InputError(
                    f"The files have just lost {lost:,} of their {self._size:,} games, as if half "
                    f"written. If they stay so for {SECONDS_SHRUNK} seconds, they will be served."
                )
        elif self._shrunk and time.monotonic() >= self._shrunk[1]:
            change, self._shrunk = self._shrunk[0], None
        else:
            return None
        self._size = len(change.games or ())
        return change

    def tend(self) -> None:
        """Files need no care."""


class LiveGraph:
    name, trouble = "neo4j", "the database cannot be read"

    def __init__(self, keywords: Keywords) -> None:
        self._keywords, self._position = keywords, ""
        self._next_look = self._next_care = 0.0
        self._state: tuple[str, Catalogue, object] | None = None  # when the games were read
        self._last = Change(None)
        self._keeper = Keeper(**cast(Narrowing, {part: keywords.get(part) for part in POOL}))
        connect()  # a private server is started once; after `db stop` we wait for it

    @property
    def stores(self) -> bool:
        """Whether it keeps the stored scores fresh."""
        return self._keeper.may_write

    @only_looking()
    def look(self) -> Change | None:
        """The games, if anyone has written to the graph. An error stands until the next change."""
        started = time.monotonic()
        if started < self._next_look:
            return None
        try:
            database = connect()
            before, self._position = self._position, position(database)
            if before == self._position:
                return None
            state = edit_clock(database), (stored := catalogue(database)), stored_rules(database)
            if state != self._state:  # or else only scores were written
                self._state = None
                self._last = self._read(stored) if stored else Change(None)
                self._state = state
        except StoreError:
            self._position, self._state = "", None  # the database may come back as another
            raise
        finally:
            self._next_look = time.monotonic() + REST_PER_LOOK * (time.monotonic() - started)
        return self._last._replace(graph=self._position)

    def _read(self, stored: Catalogue) -> Change:
        try:
            return Change(ruled(None, self._keywords, history=ALL_HISTORY, keep_copies=True))
        except Damage as damage:  # the keeper says what it is
            games, last = damage.games, self._last.games
            if last is not None:
                whole = in_pools(set(damage.faults).intersection(pools_of(last)))
                games = _together(games.where(~whole), last.where(whole))
            keywords = self._keywords | {"cypher": None, "parameters": None}  # already applied
            try:
                games = ruled(games, keywords, history=ALL_HISTORY)
            except InputError:  # all that is to be served is unfinished
                raise damage from None
            why = dict.fromkeys(stored.unfinished(), "a load was cut short")
            return Change(
                games, damaged={p: why.get(p, "a game is damaged") for p in damage.faults}
            )

    def tend(self) -> None:
        """Bring the stored scores up to date."""
        if self._position and time.monotonic() >= self._next_care:
            self._keeper.look()
            self._next_care = time.monotonic() + self._keeper.rest


def _together(games: Games, others: Games) -> Games:
    """The games of different pools as one."""
    ends = pl.col("^(winner|loser|first|second|competitor)$") + games.competitors.height
    parts = (
        [getattr(games, name), getattr(others, name).with_columns(ends)]
        for name in ("competitors", "table", "fixtures", "rankings")
    )
    both = Games.of(*(pl.concat(part, how="diagonal_relaxed") for part in parts))
    return replace(both, seasons=games.seasons, rules=games.rules)

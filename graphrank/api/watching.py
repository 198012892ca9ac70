"""Keeping the graph fresh until stopped: its games as files change, and its scores as games do."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Unpack

import polars as pl

from graphrank.api.loading import load
from graphrank.api.recomputing import Outcome, refresh, with_games
from graphrank.api.sources import check_keywords
from graphrank.core.atomic import File
from graphrank.core.errors import GraphrankError, InputError, KeywordError, StoreError
from graphrank.core.file_watch import paths_in, watching
from graphrank.core.interface import in_use, option, speaking
from graphrank.core.narrowing import Selecting, choose_pools
from graphrank.core.notes import inform, warn
from graphrank.core.options import Methods, Option
from graphrank.core.progress import hushed
from graphrank.store.catalogue import catalogue
from graphrank.store.clock import position
from graphrank.store.database import Database, ReadOnly, connect, only_looking
from graphrank.store.runs import jobs_for

# Any write by others makes us read the games. In a busy database, leave it alone most of the time.
REST_PER_VAIN_LOOK = 4
SECONDS_READ_ONLY = 600  # until a write that was refused is tried again


class Keeper:
    """Keeps the scores of some pools fresh, each time that it is asked to `look`."""

    def __init__(
        self,
        methods: Methods = (),
        stored_as: str | None = None,
        **narrowing: Unpack[Selecting],
    ) -> None:
        check_keywords(narrowing, Selecting)
        self._asked = jobs_for(methods, stored_as, narrowing)
        self._narrowing = narrowing
        self._troubles: list[str] = []
        self._position: str | None = None
        self.may_write = True
        self.rest = 0.0  # the fewest seconds that should pass before the next look

    @only_looking()
    def look(self) -> pl.DataFrame:
        """Recompute what is stale, and return what was written. Each trouble is warned of once.

        While nobody writes to the graph, this costs next to nothing.
        """
        self.rest = 0.0
        try:
            database = connect()
            if (now := position(database)) == self._position:
                return Outcome().written
            outcome = self._refresh(database)
            if not any(isinstance(failure, StoreError) for failure in outcome.failures):
                self._position, self.may_write = now, True
        except ReadOnly as error:
            self.may_write, self.rest = False, SECONDS_READ_ONLY
            outcome = Outcome(failures=[ReadOnly(f"No scores are stored. {error}")])
        except GraphrankError as error:
            self._position = None  # the database may come back as another
            outcome = Outcome(failures=[error])
        for trouble in (troubles := outcome.troubles + sorted(outcome.notes)):
            if trouble not in self._troubles:
                warn("%s%sStill watching.", trouble, "\n" if "\n" in trouble else " ")
        self._troubles = troubles
        return outcome.written

    def _refresh(self, database: Database) -> Outcome:
        if not catalogue(database):
            return Outcome()
        with database.exclusive():
            stored = catalogue(database)
            try:
                chosen = choose_pools(stored, self._narrowing)
                chosen = with_games(database, chosen, self._narrowing, self._asked)
            except InputError:  # they may be loaded later
                chosen = []
            started, halves = time.monotonic(), stored.only(chosen).unfinished()
            outcome = refresh(database, set(chosen) - halves.keys(), self._asked)
            outcome.faults |= halves
            if not (outcome.records or outcome.troubles):
                self.rest = REST_PER_VAIN_LOOK * (time.monotonic() - started)
            return outcome


def watch(
    methods: Methods = (),
    *,
    interval: Annotated[float, Option(least=0.1)] = 2.0,
    stop: threading.Event | None = None,
    on_change: Callable[[pl.DataFrame], None] | None = None,
    stored_as: Annotated[str | None, Option(flag="--as", metavar="NAME")] = None,
    **narrowing: Unpack[Selecting],
) -> None:
    """Recompute whatever goes stale, until stopped. It outlives restarts of the database.

    Args:
        methods: The methods to keep fresh, as for `recompute`.
        interval: The seconds between two looks at the graph.
        stop: An event that ends the watch when it is set.
        on_change: Called with the table that `recompute` returns, whenever scores are written.
        stored_as: The property that takes one method's scores, as for `recompute`.
        **narrowing: competition, season, division, conference, before, cypher and parameters.

    Example:
        >>> import threading
        >>> _ = graphrank.load("examples/league.csv", recompute=False)
        >>> done = threading.Event()
        >>> graphrank.watch("colley", interval=0.1, stop=done, on_change=lambda _: done.set())
        >>> graphrank.pools(season=2025)["methods"][0]
        'colley'
    """
    keeper = Keeper(methods, stored_as, **narrowing)
    stop = stop or threading.Event()
    # A private server is started once; after `db stop` we wait for it.
    inform("Watching %s for changes.", connect().uri)
    while not stop.is_set():
        written = keeper.look()
        if on_change and written.height:
            on_change(written)
        with hushed():
            stop.wait(max(interval, keeper.rest))


def follow(
    source: Annotated[File | Sequence[File], Option(positional=True)],
    *,
    interval: Annotated[float, Option(least=0.1)] = 1.0,
    stop: threading.Event | None = None,
    on_load: Callable[[pl.DataFrame], None] | None = None,
    **keywords: Any,
) -> None:
    """Load files or folders, and again whenever they change, until stopped.

    A file that cannot be read, or that raises a question, changes nothing and is warned of once.

    Args:
        source: The files and folders.
        interval: The seconds between two looks. A file is loaded once it has rested that long.
        stop: An event that ends the following when it is set.
        on_load: Called with the table that `load` returns, after each load.
        **keywords: As for `load`. The files of `aliases`, `roster` and `rankings` are followed too.

    Example:
        >>> import threading
        >>> _ = graphrank.load("examples/league.csv", season=2024, recompute=False)
        >>> done = threading.Event()
        >>> graphrank.follow("examples/league.csv", stop=done, on_load=lambda _: done.set())
        >>> graphrank.pools()["scores"].to_list()
        ['fresh', 'fresh']
    """
    files = paths_in(source)
    for name in filter(keywords.get, ("dry_run", "undo", "replace", "add")):
        raise InputError(f"{option(name, True)} is for a single load. Leave it out to follow.")
    followed = watching(files, keywords)
    stop = stop or threading.Event()
    connect()  # a private server is started once; after `db stop` we wait for it
    inform("Following %s.", ", ".join(map(str, files)))
    # A question is answered by a single load, so its commands leave out the options for following.
    typed = re.sub(r"\0--follow|\0--interval[=\0][^\0]*", "", "\0".join(in_use().typed))
    once, trouble = in_use()._replace(typed=typed.split("\0")), None
    while not hushed()(stop.wait)(interval):
        try:
            if not followed.changed():
                continue
            with only_looking():
                summary = load(files, **keywords)
        except KeywordError:
            raise
        except GraphrankError as error:
            if isinstance(error, StoreError):  # the files may be sound
                followed.forget()
            with speaking(once):
                if str(error) != trouble:
                    warn("%s\nStill following.", trouble := str(error))
            continue
        trouble = None
        if on_load:
            on_load(summary)

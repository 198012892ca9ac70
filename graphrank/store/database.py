"""The connection to Neo4j: settings, errors, and the writers' lock."""

from __future__ import annotations

import atexit
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import neo4j
import polars as pl
from neo4j.api import BookmarkManager
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from graphrank.core.errors import StoreError
from graphrank.core.interface import in_use
from graphrank.core.query_library import is_name
from graphrank.store.lock import WRITERS, Lock
from graphrank.store.statements import statement

if TYPE_CHECKING:
    from graphrank.localdb.lifecycle import Address

FORMAT = 2
ROWS_PER_BATCH = 25_000
SECONDS_TO_ANSWER = 15.0  # routing and TLS to another continent; a refusal comes at once
SECONDS_TO_RETRY = {"bolt": 2.0, "neo4j": 30.0}  # a cluster may be electing a leader
QUIET: dict[str, Any] = {"telemetry_disabled": True, "notifications_min_severity": "OFF"}

# Cypher, or the name of a file in cypher/store/, with its parameters.
Statement = tuple[str, dict[str, Any]]
Records = list[dict[str, Any]]

# We explain failures ourselves; without a handler the driver would print its retries.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

# A thread that writes for the holder must run in a copy of its context.
_held: ContextVar[Lock | None] = ContextVar("held", default=None)
_looking = ContextVar("looking", default=False)


class ReadOnly(StoreError):
    """The user, or the database, may not write."""


@dataclass(frozen=True)
class Database:
    driver: neo4j.Driver = field(repr=False)
    uri: str
    username: str
    name: str | None
    browser_url: str | None
    # What sessions have written, for later ones to wait for. Only a cluster needs that.
    bookmarks: BookmarkManager | None = field(repr=False)

    def read(self, cypher: str, /, **parameters: Any) -> Records:
        with self.session() as session:
            return session.execute_read(lambda reader: _records(_run(reader, cypher, parameters)))

    def write(self, cypher: str, /, **parameters: Any) -> Records:
        return self.write_together([(cypher, parameters)])

    def write_rows(self, cypher: str, rows: pl.DataFrame) -> Records:
        """Run a statement on each batch of rows, whose columns are its parameters."""
        batches = rows.iter_slices(ROWS_PER_BATCH)
        return [record for batch in batches for record in self.write(cypher, **batch.to_dict())]

    def write_until_done(self, cypher: str, /, **parameters: Any) -> None:
        """Repeat a statement that does a limited share of its work, until it returns `done` 0."""
        while self.write(cypher, **parameters)[0]["done"]:
            pass

    def write_together(self, statements: Sequence[Statement]) -> Records:
        """Run these in one transaction, and return the records of the last.

        It fails if one returns fewer `written` than its `rows`. Within `exclusive`, it commits a
        change only if the lock is still ours.
        """
        lock = _held.get()

        def work(transaction: neo4j.ManagedTransaction, writer: int) -> Records:
            has_changed = False
            for cypher, parameters in statements:
                records = _records(result := _run(transaction, cypher, parameters))
                if any(row["written"] != parameters["rows"] for row in records if "written" in row):
                    raise StoreError("Nodes or games were deleted during the load. Run it again.")
                has_changed |= result.consume().counters.contains_updates
            # The proof is itself a write, which would wake whoever watches the graph.
            if lock and has_changed:
                lock.prove(transaction, writer)
            return records

        with lock.writer() if lock else nullcontext(0) as writer, self.session() as session:
            return session.execute_write(work, writer)

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        """A session that sees what earlier ones wrote, and turns the driver's errors into ours."""
        settings |= {"database": self.name, "bookmark_manager": self.bookmarks}
        session = self.driver.session(**settings)
        earlier = sys.exception()
        try:
            try:
                yield session
            except Exception as error:
                if not _interrupt_behind(error, earlier):
                    session.close()
                raise
            session.close()
        except BaseException as error:
            if (interrupt := _interrupt_behind(error, earlier)) is None:
                if isinstance(error, DriverError | Neo4jError):
                    raise _explained(error, self.uri, self.username) from error
                raise
            # Closing the session would wait for an answer that may be half read. Hanging up
            # makes the server roll back at once.
            _open.cache_clear()
            with suppress(Exception):
                self.driver.close()
            raise interrupt from None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Wait to be the only graphrank writer."""
        if _held.get():
            yield
            return
        self._prepare()
        with self.session() as session:
            lock = Lock(session)
            self._await_writers()
            token = _held.set(lock)
            try:
                yield
            finally:
                _held.reset(token)

    def _await_writers(self) -> None:
        with self.session() as session:
            present = session.begin_transaction().run(statement("await-writers")).value()
        # On a cluster, a write's bookmark makes our reads see the last writer's work.
        if set(WRITERS) - set(present) or self.bookmarks:
            self.write("create-writers", numbers=list(WRITERS))

    def format(self) -> int | None:
        """The stored graph's format; None where graphrank has never written."""
        stored: int | None = self.read("format")[0]["format"]
        if stored is not None and stored > FORMAT:
            raise StoreError(
                f"This graph has format {stored}, and this graphrank reads formats up to "
                f"{FORMAT}. Nothing was touched. Upgrade graphrank."
            )
        return stored

    def _prepare(self) -> None:
        if self.format() is not None:
            return
        definitions = filter(str.strip, statement("schema").split(";"))
        schema: list[Statement] = [(definition, {}) for definition in definitions]
        try:
            self.write_together(schema)
        except StoreError as error:
            if ".Schema." not in code_of(error):
                raise
            self.write_together(schema)  # another first load was creating them too
        self.write("CALL db.awaitIndexes()")
        self.write("create-store", format=FORMAT)


@contextmanager
def only_looking() -> Iterator[None]:
    """For a process that keeps running, while the database may be stopped or replaced.

    Within this block, as in a request over HTTP, `connect` starts no server, and waits for nothing
    that it saw before.
    """
    token = _looking.set(True)
    try:
        yield
    finally:
        _looking.reset(token)


def connect() -> Database:
    """The server of `NEO4J_URI`, or else the private one, which is started if need be."""
    is_looking = _looking.get() or in_use().kind == "http"
    if uri := os.environ.get("NEO4J_URI", "").strip():
        username = os.environ.get("NEO4J_USERNAME") or "neo4j"
        name = os.environ.get("NEO4J_DATABASE") or None
        database = _open(uri, username, os.environ.get("NEO4J_PASSWORD", ""), name, None)
        if is_looking and database.bookmarks:
            database = replace(database, bookmarks=neo4j.GraphDatabase.bookmark_manager())
        database.format()
        return database
    from graphrank.localdb import lifecycle

    if is_looking:
        return connect_private(lifecycle.address())
    found = lifecycle.status()
    try:
        return connect_private(lifecycle.ensure_running())
    except StoreError as error:
        if not code_of(error).endswith(("TransactionStartFailed", "DatabaseUnavailable")):
            raise
        return connect_private(lifecycle.restart(found.pid))


def connect_private(address: Address) -> Database:
    """A private server that is running at this address, if we can read its graph's format."""
    login = address.username, address.password
    database = _open(address.bolt_uri, *login, "neo4j", address.http_url)
    database.format()
    return database


def _interrupt_behind(
    error: BaseException | None, earlier: BaseException | None
) -> BaseException | None:
    """Ctrl-C or SIGTERM, which the driver may have buried under an error of its cleaning up."""
    while error is not None and error is not earlier:
        if isinstance(error, KeyboardInterrupt | SystemExit):
            return error
        error = error.__context__
    return None


def code_of(error: StoreError) -> str:
    """Neo4j's own code for the error, if it has one."""
    return str(getattr(error.__cause__, "code", ""))


@cache
def _open(
    uri: str, username: str, password: str, name: str | None, browser_url: str | None
) -> Database:
    if not re.fullmatch(r"(bolt|neo4j)(\+ss?c?)?://[^@?#]+(\?policy=\w+)?", uri):
        # The address is not repeated, as it may hold a password.
        raise StoreError(
            "NEO4J_URI must look like bolt://host:7687 or neo4j+s://host, with no user or "
            "password in it. Give those as NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    driver = partial(neo4j.GraphDatabase.driver, uri, auth=(username, password), **QUIET)
    try:
        if browser_url is None:
            # Only the first contact is hurried: later, a busy server may take its time.
            wait = SECONDS_TO_ANSWER
            with driver(connection_timeout=wait, connection_acquisition_timeout=wait) as probe:
                probe.verify_connectivity()
        lasting = driver(
            max_transaction_retry_time=SECONDS_TO_RETRY[re.split("[+:]", uri)[0]],
            liveness_check_timeout=1.0,
        )
    except (ValueError, ConfigurationError):
        raise StoreError("NEO4J_URI names no host and port that can be found. Check it.") from None
    except (DriverError, Neo4jError) as error:
        raise _explained(error, uri, username) from None
    atexit.register(lasting.close)
    bookmarks = lasting.execute_query_bookmark_manager if uri.startswith("neo4j") else None
    return Database(lasting, uri, username, name, browser_url, bookmarks)


def _run(within: neo4j.ManagedTransaction, cypher: str, parameters: dict[str, Any]) -> neo4j.Result:
    """A parameter may be a column, which takes less room than its list until it is sent."""
    lists = {name: one.to_list() for name, one in parameters.items() if isinstance(one, pl.Series)}
    return within.run(statement(cypher) if is_name(cypher) else cypher, parameters | lists)


def _records(result: neo4j.Result) -> Records:
    keys = result.keys()
    # `Record.data()` would walk every element of our long columns.
    return [dict(zip(keys, record, strict=True)) for record in result]


def _explained(error: DriverError | Neo4jError, uri: str, username: str) -> StoreError:
    if isinstance(error, AuthError):
        return StoreError(
            f"Neo4j at {uri} refused the password of user '{username}'. "
            "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if isinstance(error, Neo4jError):
        code = str(error.code)
        if "Bookmark" in code:  # the database was replaced by an earlier state of itself
            _open.cache_clear()
        remedy = next((text for part, text in REMEDIES.items() if part in code), "")
        kind = ReadOnly if re.search("Forbidden|ReadOnly", code) else StoreError
        return kind(f"Neo4j says: {error.message}\n{remedy}".strip())
    lost = isinstance(error, ServiceUnavailable | SessionExpired | IncompleteCommit)
    if lost or "Timeout" in type(error).__name__:
        return StoreError(
            f"Neo4j at {uri} does not answer. Check that it is running and, if you set NEO4J_URI, "
            "that the address is right; then try again."
        )
    return StoreError(f"The connection to Neo4j at {uri} failed: {error}")


REMEDIES = {
    "DatabaseNotFound": "Set NEO4J_DATABASE to a database of that server.",
    "Forbidden": "This needs a user who may write, on a database that is not read-only.",
    "Bookmark": "If the database was restored from a backup, just try again.",
    "RateLimit": "Wait a few seconds, and check NEO4J_PASSWORD.",
    "OutOfMemory": "Give the server a larger heap, and try again.",
    "DatabaseError": "If its disk is full, free some space. Then try again.",
    "Unavailable": "If its disk is full, free some space. Then try again.",
}

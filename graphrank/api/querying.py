"""Asking the graph in Cypher, and drawing it in Neo4j Browser."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Annotated, Any, cast

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import in_use, worded
from graphrank.core.narrowing import Narrowing, choose_pools
from graphrank.core.notes import warn
from graphrank.core.options import Option, Positive
from graphrank.core.query_library import Query, is_name, library, library_query
from graphrank.core.words import listed
from graphrank.localdb.browser import save_browser_files as save_browser_files
from graphrank.store.binding import checked, resolved
from graphrank.store.catalogue import Catalogue, catalogue
from graphrank.store.database import Database, ReadOnly, connect
from graphrank.store.freshness import stale_runs
from graphrank.store.queries import run_query
from graphrank.store.runs import STRUCTURE, read_runs
from graphrank.store.surveying import renew_edits
from graphrank.views import browser

VIEWS = ("components", "conferences", "team", "path", "top")


def query(
    text: Annotated[str | None, Option(positional=True, metavar="[NAME|CYPHER]")] = None,
    parameters: Annotated[Mapping[str, Any] | None, Option(python_only=True)] = None,
    /,
    *,
    write: bool = False,
    brief: Annotated[bool, Option(python_only=True)] = False,
    **more_parameters: Any,
) -> pl.DataFrame:
    """Run a query of the library, or your own Cypher. Alone, list the library.

    Args:
        text: The name of a library query, or Cypher. Without it, the library is listed.
        parameters: The values of the query's `$parameters`. They are bound, never written in.
        write: Allow your own Cypher to change the graph.
        brief: Give nodes, relationships and paths as text such as `(Iowa)-[:BEAT]->(Ohio)`,
            and not as dicts of their properties.
        **more_parameters: Parameters given as keywords.

    Returns:
        The columns that the query returns.

    Commands:
        graphrank query
        graphrank query top -p season=2016 -p method=colley -p limit=5
        graphrank query chain-of-wins --show
        graphrank query 'MATCH (t:Team {season: $season}) RETURN t.name' -p season=2016

    Example:
        >>> _ = graphrank.load("examples/league.csv")
        >>> graphrank.query("top", season=2025, method="colley", limit=1)["name"][0]
        'Brinewick'
        >>> graphrank.query("MATCH (t:Team {season: $s}) RETURN count(t)", s="2025").item()
        36
    """
    if text is None:
        return _listing()
    values = {**(parameters or {}), **more_parameters}
    if not is_name(text):
        return run_query(connect(), text, values, write=write, brief=brief, notices=True)
    entry = library_query(text)
    values = checked(entry, values)
    database = connect()
    # Cypher cannot read what the files said. A request over HTTP writes nothing.
    if entry.name == "edits" and in_use().kind != "http":
        with suppress(ReadOnly), database.exclusive():
            renew_edits(database)
    with _between_loads(database, values):
        values = values and _resolved(database, entry, values)
        answer = run_query(database, entry.text, values, brief=brief)
    if answer.is_empty() and (needed := entry.remark("Needs")):
        call = worded(cli=needed, python=needed.replace(" ", ".") + "()")
        warn(f"This query shows what `{call}` has stored. Run that if you have not.")
    return answer


@contextmanager
def _between_loads(database: Database, values: Mapping[str, Any]) -> Iterator[None]:
    """Wait for a load of the pools in question. One that is then unfinished was cut short."""
    stored = catalogue(database)
    if not stored.only(_pools_in(stored, values)).unfinished():
        yield
        return
    with database.exclusive():
        if values:
            stored = catalogue(database)
            stored.refuse_unfinished(_pools_in(stored, values))
        yield


def _pools_in(stored: Catalogue, values: Mapping[str, Any]) -> list[Pool]:
    return choose_pools(stored, cast(Narrowing, values)) if stored else []


def _resolved(database: Database, entry: Query, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as the graph spells them, with a warning if the query would show stale scores."""
    values = resolved(database, entry, values)
    shown = {values[name] for name, each in entry.parameters.items() if each.kind == "method"}
    # Every ranking of a whole pool stores the records and components.
    structure = re.search(rf"\.({'|'.join(STRUCTURE)})\b", entry.body)
    if not (shown or structure):
        return values
    stored = catalogue(database)
    runs = read_runs(database, _pools_in(stored, values))
    for pool, own in runs.items():
        names = shown or {name for name, run in own.items() if not run.job.is_narrowed}
        runs[pool] = {name: run for name, run in own.items() if name in names}
    stale, faults = stale_runs(database, stored, runs)
    if behind := [str(pool) for pool in stale if shown or len(stale[pool]) == len(runs[pool])]:
        call = worded(cli="graphrank recompute", python="graphrank.recompute()")
        what = "scores" if shown else "records and components"
        warn(f"The stored {what} of {listed(behind)} are stale. `{call}` brings them up to date.")
    for message in faults.values():
        warn(message)
    return values


def _listing() -> pl.DataFrame:
    return pl.DataFrame(
        {
            "name": entry.name,
            "title": entry.title,
            "parameters": " ".join(
                name if parameter.required else f"[{name}]"
                for name, parameter in entry.parameters.items()
            ),
            "example": entry.remark("Example"),
        }
        for entry in library().values()
    )


def browse(
    view: Annotated[
        str, Option(positional=True, metavar="[components|conferences|top|team|path]")
    ] = "components",
    *names: Annotated[str, Option(positional=True, repeated=True)],
    method: Annotated[str | None, Option(short="-m")] = None,
    limit: Positive | None = None,
    competition: str | None = None,
    season: str | int | None = None,
    division: str | int | None = None,
) -> str:
    """Make a link that opens Neo4j Browser on a picture of one stored pool.

    Args:
        view: `components`, `conferences`, `top`, `team` or `path`.
        *names: One competitor for `team`, and two for `path`, by name or id.
        method: The stored method that `top` goes by.
        limit: The most that is drawn.
        competition: The pool's competition; by default the one loaded last.
        season: The pool's season; by default the latest.
        division: The pool's division; by default the largest.

    Returns:
        The link, with the connection and the query filled in.

    Commands:
        graphrank browse components
        graphrank browse conferences --season 2016
        graphrank browse top --method colley
        graphrank browse team "Texas A&M"
        graphrank browse path Yale Villanova

    Example:
        >>> _ = graphrank.load("examples/league.csv")
        >>> graphrank.browse("team", "Brinewick", season=2025)
        'http...Brinewick...'
    """
    if view not in VIEWS:
        raise InputError(
            f"There is no view '{view}'.{did_you_mean(view, VIEWS)} "
            f"Choose from: {', '.join(VIEWS)}."
        )
    entry = library_query(f"draw-{view}")
    wanted = [name for name, parameter in entry.parameters.items() if parameter.required]
    if len(names) != len(wanted):
        usage = " ".join([view, *map(str.upper, wanted)])
        call = ", ".join([repr(view), *wanted])
        raise InputError(
            worded(
                cli=f"Write this view as `{usage}`, with quotes around a name of two words.",
                python=f"Write this view as `browse({call})`.",
            )
        )
    if method is not None and "method" not in entry.parameters:
        raise InputError("Only the view `top` takes a method.")
    given = dict(zip([*POOL, *wanted], [competition, season, division, *names], strict=True))
    values = checked(entry, given | {"limit": limit} | ({"method": method} if method else {}))
    database = connect()
    with _between_loads(database, values):
        values = _resolved(database, entry, values)
    if view == "conferences" and not database.read(entry.text, **values):
        from graphrank.api.trust import links  # it brings scipy

        links(None, **{part: values[part] for part in POOL})
    if database.browser_url is None:
        return browser.link(entry.filled(values), database.uri, database.username, database.name)
    own = {name: value for name, value in values.items() if value != entry.parameters[name].default}
    url = f"{database.browser_url}/browser/"  # which knows the views, so we only name one
    return browser.address(url, database.uri, database.username, {"draw": view, **own})


def sign_in_advice() -> str:
    """How to sign in to the Browser that `browse` links to."""
    database = connect()
    start = f"Sign in to Browser as {database.username} with the password"
    if database.browser_url is not None:
        return f"{start} that `graphrank db password` prints."
    return (
        f"{start} in NEO4J_PASSWORD, then press run. "
        "`graphrank browse --files FOLDER` saves our colours and queries for it."
    )

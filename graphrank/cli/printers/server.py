"""The commands of the private Neo4j."""

import os
from types import ModuleType

from graphrank.api import server
from graphrank.api.commands import Call
from graphrank.cli.printing import Format, echo, show
from graphrank.core.notes import warn


def start() -> None:
    """Start the server, fetching it the first time."""
    address = _server().ensure_running()
    echo(f"Neo4j is running at {address.bolt_uri}, with Browser at {address.http_url}")


def stop() -> None:
    """Stop the server. The graph stays on disk."""
    echo("Neo4j has stopped." if _server().stop() else "Neo4j was not running.")


def status(*, form: Format = "table") -> None:
    """Say whether the server is running, and where."""
    found = _server().status()
    facts = vars(found) | {"folder": str(found.folder)}
    if form != "table":
        import polars as pl

        return show(pl.DataFrame([facts]), form)
    echo("Neo4j is running." if facts.pop("running") else "Neo4j is stopped.")
    for name, value in facts.items():
        if value is not None:
            echo(f"{name:9} {value}")


def password() -> None:
    """Print the password of user neo4j, for Browser or a driver."""
    echo(_server().ensure_running().password)


def backup(call: Call) -> None:
    echo(f"Saved the graph to {call()}")


def restore(call: Call) -> None:
    replaced = call()
    echo(f"Restored {call.keywords['path']}")
    if replaced:
        echo(f"The graph that it replaced is saved as {replaced}")


def _server() -> ModuleType:
    if os.environ.get("NEO4J_URI"):
        warn("NEO4J_URI is set, so other commands use that server and not the private one.")
    return server

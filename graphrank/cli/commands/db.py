from __future__ import annotations

import os
from pathlib import Path

import click

import graphrank
from graphrank.api.options import Option
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show
from graphrank.core.notes import warn


@click.group("db")
@click.pass_context
def command(ctx: click.Context) -> None:
    """Control the private Neo4j, which otherwise starts when it is needed.

    \b
      graphrank db status
      graphrank db backup season.dump
      graphrank db stop
    """
    if os.environ.get("NEO4J_URI") and ctx.invoked_subcommand not in ("backup", "restore"):
        warn("NEO4J_URI is set, so other commands use that server and not the private one.")


@command.command()
def start() -> None:
    """Start the server, fetching it the first time."""
    from graphrank.api import server

    address = server.ensure_running()
    echo(f"Neo4j is running at {address.bolt_uri}, with Browser at {address.http_url}")


@command.command()
def stop() -> None:
    """Stop the server. The graph stays on disk."""
    from graphrank.api import server

    echo("Neo4j has stopped." if server.stop() else "Neo4j was not running.")


@command.command()
@takes(FORMAT)
def status(output_format: str) -> None:
    """Say whether the server is running, and where."""
    from graphrank.api import server

    found = server.status()
    facts = vars(found) | {"folder": str(found.folder)}
    if output_format != "table":
        import polars as pl

        show(pl.DataFrame([facts]), output_format)
        return
    echo("Neo4j is running." if facts.pop("running") else "Neo4j is stopped.")
    for name, value in facts.items():
        if value is not None:
            echo(f"{name:9} {value}")


@command.command()
def password() -> None:
    """Print the password of user neo4j, for Browser or a driver."""
    from graphrank.api import server

    echo(server.ensure_running().password)


@command.command()
@click.argument("path", type=click.Path(path_type=Path), default=".")
@takes(Option("overwrite", "Replace the file if it exists.", kind=bool))
def backup(path: Path, overwrite: bool) -> None:
    """Save the whole graph to a file, or to a dated file in a folder.

    \b
      graphrank db backup
      graphrank db backup season.dump
    """
    echo(f"Saved the graph to {graphrank.backup(path, overwrite=overwrite)}")


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Replace the whole graph by a backup. The present graph is backed up first.

    \b
      graphrank db restore season.dump
    """
    replaced = graphrank.restore(file)
    echo(f"Restored {file}")
    if replaced:
        echo(f"The graph that it replaced is saved as {replaced}")

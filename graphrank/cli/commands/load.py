from __future__ import annotations

from typing import Any

import click

import graphrank
from graphrank.cli import options
from graphrank.cli.reading import reading


@click.command("load")
@click.argument("files", nargs=-1)
@click.option("--competition", metavar="NAME", help="Its name; by default, that of the file.")
@click.option("--season", help="Names the season; where the files have several, loads this one.")
@click.option("--division", metavar="NAME", help="Likewise for the division or weight class.")
@reading
@options.many_methods
@click.option("--recompute/--no-recompute", default=True, help="Rank the pools that changed.")
@click.option("--dry-run", is_flag=True, help="Show what would be loaded, and change nothing.")
@options.scheduler
@options.output_format
def command(files: tuple[str, ...], output_format: str, **keywords: Any) -> None:
    """Store the games of FILES in Neo4j, and rank the pools that changed.

    Loading a file again changes nothing, and a corrected result updates its game. Without FILES,
    a roster, aliases or rankings apply to the stored competition.

    \b
      graphrank load results.csv --competition league
      graphrank load week2.csv --competition league --method elo
      graphrank load --competition league --aliases aliases.csv
    """
    summary = graphrank.load(files or None, **keywords)
    options.show(options.without_blanks(summary, output_format), output_format)
    new, corrected, games = summary.select("new", "corrected", "games").sum().row(0)
    click.echo(
        f"{'Would store' if keywords['dry_run'] else 'Stored'} {new:,} new games; "
        f"{corrected:,} corrected, {games - new - corrected:,} already there.",
        err=True,
    )

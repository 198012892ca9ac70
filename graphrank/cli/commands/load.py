import signal
import sys
from functools import partial
from typing import Any

import click

import graphrank
from graphrank.api.options import METHODS, READING, SCHEDULER, Option, Table
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, without_blanks


@click.command("load")
@takes(
    Option("files", positional=True, repeated=True, local=True),
    Option("competition", "Its name; by default, that of the file.", metavar="NAME"),
    Option("season", "Names the season; where the files have several, loads this one."),
    Option("division", "Likewise for the division or weight class.", metavar="NAME"),
    *READING,
    METHODS,
    Option("recompute", "Rank the pools that changed.", kind=bool, default=True),
    Option("dry_run", "Show what would be loaded, and change nothing.", kind=bool),
    Option("follow", "Keep running, and load FILES again whenever they change.", kind=bool),
    Option("undo", "Put the competition back as it was before its last load.", kind=bool),
    Option("replace", "Withdraw the games that a new version lacks, however many.", kind=bool),
    Option("add", "Keep the games that a new version lacks.", kind=bool),
    SCHEDULER,
    FORMAT,
)
def command(
    output_format: str, follow: bool, files: tuple[str, ...] | None = None, **keywords: Any
) -> None:
    """Store the games of FILES in Neo4j, and rank the pools that changed.

    A file that repeats most of an earlier one is its new version: a row that changed corrects its
    game, and a row that went withdraws it. Without FILES, a roster, aliases or rankings apply to
    the stored competition.

    \b
      graphrank load results.csv --competition league
      graphrank load week2.csv --competition league --method elo
      graphrank load --competition league --aliases aliases.csv
      graphrank load --undo
    """
    report = partial(_report, output_format, keywords["undo"], keywords["dry_run"])
    if follow:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        graphrank.follow(files or (), on_load=report, **keywords)
    else:
        report(graphrank.load(files, **keywords))


def _report(output_format: str, undo: bool, dry_run: bool, summary: Table) -> None:
    show(without_blanks(summary, output_format), output_format)
    new, corrected, withdrawn, games = (
        summary.select("new", "corrected", "withdrawn", "games").sum().row(0)
    )
    counts = f"{corrected:,} corrected, {withdrawn:,} withdrawn"
    if undo:
        done = "Would undo" if dry_run else "Undid"
        echo(f"{done} the last load: {new:,} games back, {counts}.", err=True)
    else:
        done = "Would store" if dry_run else "Stored"
        same = max(0, games - new - corrected)
        echo(f"{done} {new:,} new games; {counts}, {same:,} already there.", err=True)

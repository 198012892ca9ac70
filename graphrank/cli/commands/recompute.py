import signal
import sys
from typing import Any

import click

import graphrank
from graphrank.api.options import METHODS, NARROWING, SCHEDULER, Option, Table, either
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, without_blanks


@click.command("recompute")
@takes(
    METHODS,
    Option("stored_as", "Store the scores in this property.", metavar="NAME"),
    Option("force", "Also rank pools whose scores are fresh.", kind=bool),
    Option("watch", "Keep running, and rank pools as they change.", kind=bool),
    Option("interval", "Seconds between looks, with --watch.", kind=float, least=0.1, default=2.0),
    *NARROWING,
    SCHEDULER,
    FORMAT,
)
def command(force: bool, watch: bool, interval: float, output_format: str, **keywords: Any) -> None:
    """Rank the stored pools and write the scores onto their nodes.

    Without --method, runs the default methods and all that a pool has had before.

    \b
      graphrank recompute
      graphrank recompute --method elo:k=30 --method massey --season 2025
      graphrank recompute --method colley --before 2025-02-01 --as colley_january
      graphrank recompute --watch
    """

    def show_written(written: Table) -> None:
        show(without_blanks(written, output_format), output_format)

    either(watch=watch, force=force)
    if watch:
        # Each pool is written in one transaction, so ending at any moment is clean.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        return graphrank.watch(interval=interval, on_change=show_written, **keywords)
    written = graphrank.recompute(force=force, **keywords)
    if written.is_empty():
        echo("All scores are fresh. --force ranks them again.", err=True)
    if written.height or output_format != "table":
        show_written(written)

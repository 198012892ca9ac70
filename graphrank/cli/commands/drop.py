from typing import Any

import click

import graphrank
from graphrank.api.options import POOLS, Option
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, without_blanks
from graphrank.core.progress import hushed


@click.command("drop")
@takes(
    *POOLS,
    Option("everything", "Every pool that graphrank has stored.", kind=bool),
    Option("yes", "Do not ask first.", kind=bool, short="-y"),
    FORMAT,
)
def command(yes: bool, output_format: str, **keywords: Any) -> None:
    """Delete pools with their games and scores. Other data in the database stays.

    \b
      graphrank drop --competition league --season 2024
      graphrank drop --all --yes
    """
    if not yes:
        doomed = graphrank.drop(dry_run=True, **keywords)
        show(without_blanks(doomed, "table"), "table", err=True)
        with hushed():
            click.confirm(f"Delete these {doomed['games'].sum():,} games?", abort=True, err=True)
    dropped = graphrank.drop(**keywords)
    if output_format != "table":
        show(dropped, output_format)
    echo(f"Deleted {dropped['games'].sum():,} games.", err=True)

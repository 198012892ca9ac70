from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

import graphrank
from graphrank.api.options import POOLS, Option
from graphrank.cli.building import takes
from graphrank.cli.printing import echo


@click.command("browse")
@click.argument("view", default="components", metavar="[components|conferences|top|team|path]")
@click.argument("names", nargs=-1)
@takes(
    *POOLS,
    Option("method", "The stored method that `top` goes by.", metavar="NAME", short="-m"),
    Option("limit", "The most that is drawn.", kind=int, least=1),
)
@click.option(
    "--open/--no-open",
    "launch",
    default=None,
    help="Open the link as well as printing it.  [default: at a terminal]",
)
@click.option(
    "--files",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only save the style and favourites in this folder, for another server's Browser.",
)
def command(
    view: str, names: tuple[str, ...], launch: bool | None, files: Path | None, **keywords: Any
) -> None:
    """Open Neo4j Browser on a picture of the stored games.

    \b
      graphrank browse components
      graphrank browse conferences --season 2016
      graphrank browse top --method colley
      graphrank browse team "Texas A&M"
      graphrank browse path Yale Villanova
    """
    from graphrank.api.querying import save_browser_files, sign_in_advice

    if files:
        echo("\n".join(map(str, save_browser_files(files))))
        echo("Drop both files on Browser's window.", err=True)
        return
    link = graphrank.browse(view, *names, **keywords)
    echo(link)
    echo(sign_in_advice(), err=True)
    if sys.stdout.isatty() if launch is None else launch:
        click.launch(link)

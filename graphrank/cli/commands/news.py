from dataclasses import replace
from typing import Any

import click

from graphrank.api.commands.news import OPTIONS, TITLES, records
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, TO_PUBLISH, TOP, echo, sections, show_pools
from graphrank.cli.rosters import with_rosters


@click.command("news")
@takes(*with_rosters(OPTIONS), replace(TOP, default=10), FORMAT)
def command(top: int, output_format: str, show: str | None = None, **keywords: Any) -> None:
    """List the week's biggest upsets and moves, in FILES or in Neo4j.

    An upset is judged by the chance that its winner had before the game.

    \b
      graphrank news results.csv
      graphrank news results.csv --since 2024-11-25 --among "Big Ten"
      graphrank news results.csv --show movers --format markdown
    """
    from graphrank.core.fits import fitting_once
    from graphrank.core.notes import give, held_back
    from graphrank.views.news import in_words

    said: set[tuple[int, str]] = set()
    fits: dict[Any, Any] = {}
    for name in sections(TITLES, show, output_format):
        with held_back() as notes, fitting_once(fits):
            table = records(show=name, **keywords)
        give(note for note in notes if note not in said)
        said.update(notes)
        if output_format == "table" and table.is_empty():
            echo("There were none.")
        elif output_format in ("table", *TO_PUBLISH):
            show_pools(in_words(table), output_format, top)
        else:
            show_pools(table, output_format)

from typing import Any

import click

import graphrank
from graphrank.api.commands.links import OPTIONS, records
from graphrank.api.options import NO_WRITE
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, show_pools


@click.command("links")
@takes(*OPTIONS, NO_WRITE, FORMAT)
def command(no_write: bool, output_format: str, **keywords: Any) -> None:
    """How firmly the conferences are tied together.

    Without FILES, reads Neo4j and stores the conferences and their links there.

    \b
      graphrank links results.csv
      graphrank links results.csv --method colley --show pairs
      graphrank links results.csv --suggest 10
    """
    keywords["write"] = not no_write
    if "show" in keywords or output_format != "table":
        show(records(**keywords), output_format)
    elif "suggest" in keywords:
        show_pools(records(**keywords).drop("first_id", "second_id"), "table")
    else:
        echo(str(graphrank.links(**keywords)), nl=False)

from typing import Any

import click

import graphrank
from graphrank.api.commands.components import OPTIONS, records
from graphrank.api.options import NO_WRITE
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show


@click.command("components")
@takes(*OPTIONS, NO_WRITE, FORMAT)
def command(no_write: bool, output_format: str, **keywords: Any) -> None:
    """Who can be compared with whom, and which games that rests on.

    Without FILES, reads Neo4j and marks its components, communities and bridges.

    \b
      graphrank components results.csv
      graphrank components results.csv --show bridges
      graphrank components --competition ncaaf --format json
    """
    keywords["write"] = not no_write
    if "show" in keywords or output_format != "table":
        show(records(**keywords), output_format)
    else:
        echo(str(graphrank.components(**keywords)), nl=False)

from typing import Any

import click

import graphrank
from graphrank.api.commands.explain import OPTIONS, records
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show


@click.command("explain")
@takes(*OPTIONS, FORMAT)
def command(output_format: str, **keywords: Any) -> None:
    """Say why NAME ranks where it does, in FILES or in Neo4j.

    Shows what each game added or cost, and how hard the schedule was. With --versus, shows the
    meetings, common opponents and chains of wins. csv and json give those games.

    \b
      graphrank explain Iowa results.csv
      graphrank explain Iowa --versus "Penn State" --season 2016 --method colley
    """
    if output_format == "table":
        echo(str(graphrank.explain(**keywords)))
    else:
        show(records(**keywords), output_format)

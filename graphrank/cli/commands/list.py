from typing import Any

import click

from graphrank.api.commands.list import OPTIONS, records
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, without_blanks


@click.command("list")
@takes(*OPTIONS, FORMAT)
def command(output_format: str, **keywords: Any) -> None:
    """List the stored pools, and whether their scores are fresh.

    \b
      graphrank list
      graphrank list --competition league --format json
    """
    pools = records(**keywords)
    if pools.is_empty():
        echo("The graph holds no games. `graphrank load FILE` stores some.", err=True)
    if pools.height or output_format != "table":
        show(without_blanks(pools, output_format), output_format)

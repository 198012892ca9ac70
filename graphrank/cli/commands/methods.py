import click

import graphrank
from graphrank.cli import options


@click.command("methods")
@options.output_format
def command(output_format: str) -> None:
    """List the rating methods and their settings.

    \b
      graphrank methods
    """
    options.show(graphrank.methods(), output_format)

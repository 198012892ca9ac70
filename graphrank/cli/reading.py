"""The options that say how to read files. Each is a keyword of `graphrank.read`."""

from collections.abc import Callable

import click

READ_OPTIONS = {
    "layout": click.option("--layout", help="The files' layout, if it is not recognised."),
}


def reading(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(READ_OPTIONS.values()):
        command = option(command)
    return command

"""The `graphrank` command: its subcommands, grouped by what a user wants to do."""

import atexit
import gc
import logging
import os
import warnings
from typing import Any

import click

from graphrank.api.commands import COMMANDS
from graphrank.api.declarations import summary
from graphrank.cli.building import build
from graphrank.cli.failures import Answered
from graphrank.cli.printers import PRINTERS, printer_of
from graphrank.cli.printing import echo
from graphrank.core.atomic import keeping_inputs
from graphrank.core.interface import Interface, speaking
from graphrank.core.notes import GraphrankWarning, log
from graphrank.core.progress import progress
from graphrank.core.safe_text import printable

PURPOSES = {
    "Find who is best, and why": "rank explain history news methods",
    "See how far to trust it": "components links backtest compare criteria study",
    "Forecast games and seasons": "predict table simulate bracket select duals seeding",
    "Publish": "report serve export",
    "Keep games in Neo4j": "demo load recompute list drop query browse db",
}
GROUPS = {
    "study": """Experiment on how few links can mislead a ranking.

    \b
      graphrank study dominance --teams 6 --links 1
      graphrank study leagues
      graphrank study schedule results.csv
    """,
    "db": """Control the private Neo4j, which otherwise starts when it is needed.

    \b
      graphrank db status
      graphrank db backup season.dump
      graphrank db stop
    """,
}


class Notes(logging.Handler):
    """What the library has to say goes to standard error, so that output can be piped."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Note: " if record.levelno >= logging.WARNING else ""
        echo(prefix + printable(record.getMessage()), err=True)


class Commands(click.Group):
    """Commands are built only when they are asked for."""

    prefix = ""  # of the commands in a group, such as "db "

    def list_commands(self, ctx: click.Context) -> list[str]:
        own = (name for name in [*COMMANDS, *PRINTERS] if name.startswith(self.prefix))
        return sorted({name.removeprefix(self.prefix).split()[0] for name in own})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in GROUPS and not self.prefix:
            group = Commands(cmd_name, help=GROUPS[cmd_name])
            group.prefix = f"{cmd_name} "
            return group
        return build(self.prefix + cmd_name) if cmd_name in self.list_commands(ctx) else None


class Program(Commands):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for purpose, names in PURPOSES.items():
            with formatter.section(purpose):
                formatter.write_dl([(f"{name:10}", _summary(name)) for name in names.split()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = tuple(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        log.addHandler(notes := Notes())
        log.setLevel(logging.INFO)
        try:
            with (
                speaking(Interface("shell", typed=ctx.meta["typed"])),
                keeping_inputs(),
                progress("Working"),
                warnings.catch_warnings(action="ignore", category=GraphrankWarning),
            ):
                return super().invoke(ctx)
        except Answered as answered:
            words = list(answered.args)
        finally:
            log.removeHandler(notes)
        with self.make_context(ctx.info_name, words) as again:
            return self.invoke(again)


def _summary(name: str) -> str:
    declared = [COMMANDS[name].function] if name in COMMANDS else printer_of(name)
    text = GROUPS.get(name) or summary(*declared)
    return text.partition("\n")[0].partition(". ")[0].removesuffix(".")


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="graphrank")
def cli() -> None:
    """Who is best, why, how far to trust that, and who wins next.

    \b
      graphrank demo
      graphrank rank results.csv
      graphrank load results.csv --competition league
      graphrank browse components
    """


def main() -> None:
    # Our matrices are sparse or small: BLAS threads only spin, and slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # On a small file, searching the imported modules for garbage would be a fifth of the run.
    gc.disable()  # until the command has been imported
    atexit.register(gc.freeze)
    cli(prog_name="graphrank")

"""How a command ends when it cannot go on: with a short message, or at a terminal a question."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from graphrank.cli.printing import echo
from graphrank.core.errors import Answer, GraphrankError, OverwriteError, Undecided, UsageError
from graphrank.core.interface import in_use, spelt_out, with_flags
from graphrank.core.progress import hushed
from graphrank.core.safe_text import printable


class Answered(Exception):
    """The user has answered a question, so the command is to run again with its `args` as words."""


@contextmanager
def worded_errors() -> Iterator[None]:
    try:
        yield
    except (UsageError, OverwriteError) as error:
        raise click.UsageError(printable(str(error))) from None
    except GraphrankError as error:
        if isinstance(error, Undecided) and _can_ask():
            raise Answered(*with_flags(in_use().typed, _ask(error).keywords)) from None
        raise click.ClickException(printable(str(error))) from None
    except OSError as error:
        if error.errno == errno.EPIPE:
            raise  # click ends quietly when the reader has gone
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Mend that"
        raise click.ClickException(printable(f"{error}. {remedy} and try again.")) from None


def _can_ask() -> bool:
    """Whether somebody is there, and the command can run again: standard input is read once."""
    return sys.stdin.isatty() and sys.stderr.isatty() and "-" not in in_use().typed


def _ask(undecided: Undecided) -> Answer:
    """The answer that the user picks. Enter alone ends the command, with nothing changed."""
    echo(printable(undecided.question), err=True)
    for number, answer in enumerate(undecided.answers, 1):
        echo(printable(f"\n{number}. {answer.effect}\n{spelt_out(answer.keywords)}"), err=True)
    numbers = click.IntRange(0, len(undecided.answers))
    with hushed():
        chosen: int = click.prompt("\nWhich one? 0 changes nothing", 0, type=numbers, err=True)
    if not chosen:
        raise click.Abort
    return undecided.answers[chosen - 1]

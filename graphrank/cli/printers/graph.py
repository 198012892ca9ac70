"""Printing what is stored, and running the commands that keep it fresh."""

import signal
import sys
from contextlib import suppress
from importlib.resources import files
from typing import Annotated

import click

import graphrank
from graphrank.api.commands import Call
from graphrank.cli.printing import TO_READ, Format, Table, echo, show, show_pools
from graphrank.core.options import Option
from graphrank.core.progress import hushed
from graphrank.core.words import counted

# Named so that they cannot be mixed into a competition of the user's.
LEAGUE, WRESTLING = "demo-league", "demo-wrestling"
NEXT = f"""
Next:
  graphrank explain Ironpeak --competition {LEAGUE} --season 2025
  graphrank query chain-of-wins -p first=Mossbank -p second=Ironpeak
  graphrank load YOUR_RESULTS.csv
  graphrank drop --competition {LEAGUE}; graphrank drop --competition {WRESTLING}"""


def load(call: Call, *, form: Format = "table") -> None:
    undo, dry_run = "undo" in call.keywords, "dry_run" in call.keywords

    def report(summary: Table) -> None:
        show(_without_blanks(summary, form), form)
        totals = summary.select("new", "corrected", "withdrawn", "games").sum()
        new, corrected, withdrawn, games = totals.row(0)
        counts = f"{corrected:,} corrected, {withdrawn:,} withdrawn"
        if undo:
            done = "Would undo" if dry_run else "Undid"
            echo(f"{done} the last load: {new:,} games back, {counts}.", err=True)
        else:
            done = "Would store" if dry_run else "Stored"
            same = max(0, games - new - corrected)
            echo(f"{done} {counted(new, 'new game')}; {counts}, {same:,} already there.", err=True)

    if call.function == "follow":
        _end_on_sigterm()
        call(on_load=report)
    else:
        report(call())


def recompute(call: Call, *, form: Format = "table") -> None:
    if call.function == "watch":
        _end_on_sigterm()
        call(on_change=lambda written: _show(written, form))
    else:
        _show(call(), form, "All scores that it can compute are fresh. --force ranks them again.")


def list(call: Call, *, form: Format = "table") -> None:
    _show(call(), form, "The graph holds no games. `graphrank load FILE` stores some.")


def drop(
    call: Call, *, yes: Annotated[bool, Option(short="-y")] = False, form: Format = "table"
) -> None:
    """Show what would go, and ask.

    Args:
        yes: Do not ask first.
    """
    if not yes:
        doomed = call(dry_run=True)
        show(_without_blanks(doomed, "table"), "table", err=True)
        with hushed():
            click.confirm(f"Delete these {doomed['games'].sum():,} games?", abort=True, err=True)
    dropped = call()
    if form != "table":
        show(dropped, form)
    echo(f"Deleted {dropped['games'].sum():,} games.", err=True)


def serve(call: Call) -> None:
    _end_on_sigterm()
    with suppress(KeyboardInterrupt):
        call()


def demo() -> None:
    """Load and rank two made-up leagues, and link to their picture.

    Commands:
        graphrank demo
    """
    from graphrank.api.querying import sign_in_advice

    for competition, file in {WRESTLING: "wrestling.csv", LEAGUE: "league.csv"}.items():
        graphrank.load(str(files("graphrank.examples") / file), competition=competition)
    # For the library's queries of what these two store.
    graphrank.components(None, competition=LEAGUE)
    graphrank.links(None, competition=LEAGUE)
    echo("Every team, wrestler and result below is made up.\n")
    for competition, limit in {LEAGUE: 10, WRESTLING: 3}.items():
        top = graphrank.query("top", competition=competition, season=2025, limit=limit)
        show_pools(top.drop("draws"), "table")
        echo()
    echo(
        "The Islands conference never meets the rest, so its ranks cannot be compared with theirs."
        "\nSee the two components in Neo4j Browser:\n"
    )
    echo(graphrank.browse("components", competition=LEAGUE, season=2025))
    echo(f"\n{sign_in_advice()}\n{NEXT}")


def _show(table: Table, form: Format, if_empty: str = "") -> None:
    if table.is_empty():
        echo(if_empty, err=True)
    if table.height or form != "table":
        show(_without_blanks(table, form), form)


def _without_blanks(frame: Table, form: str) -> Table:
    """For a table to be read, leave out the season and division where there are none."""
    blank = [part for part in ("season", "division") if (frame[part] == "").all()]
    return frame.drop(blank) if form in TO_READ else frame


def _end_on_sigterm() -> None:
    """Each pool is written in one transaction, so ending at any moment is clean."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())

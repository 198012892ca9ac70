"""The options that say how to read files. Each is a keyword of `graphrank.read`."""

from collections.abc import Callable

import click


def _roles(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"Write '{pair}' as ROLE=COLUMN, such as home=Host.")
    parts = (pair.partition("=") for pair in pairs)
    return {role.strip(): column.strip() for role, _, column in parts}


READ_OPTIONS = {
    "layout": click.option("--layout", help="The files' layout, if it is not recognised."),
    "columns": click.option(
        "--map",
        "columns",
        multiple=True,
        metavar="ROLE=COLUMN",
        callback=_roles,
        help="The column, by name or number, for a role such as home, winner_score or date.",
    ),
    "dates": click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        help="How to read 03/04/2025, if the column does not show it.",
    ),
    "skip_bad_rows": click.option(
        "--skip-bad-rows", is_flag=True, help="List the rows that cannot be read, and go on."
    ),
    "aliases": click.option(
        "--aliases", metavar="FILE", help="Other spellings to merge: columns alias and name."
    ),
    "roster": click.option(
        "--roster", metavar="FILE", help="Each competitor's conference, school or division."
    ),
    "only_roster": click.option(
        "--only-roster", is_flag=True, help="Leave out games against those not on the roster."
    ),
    "rankings": click.option(
        "--rankings",
        multiple=True,
        metavar="FILE",
        callback=lambda _, __, files: files or None,
        help="Polls, seeds or other outside ranks, to use as methods; repeat it for several.",
    ),
    "ranked_on": click.option(
        "--ranked-on",
        metavar="DATE",
        help="When rankings without a date were known: a date, or Kaggle's day number.",
    ),
}


def reading(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(READ_OPTIONS.values()):
        command = option(command)
    return command

from typing import Any

import click

import graphrank
from graphrank.api.commands import study_dominance
from graphrank.api.options import GAMES, METHODS, SCHEDULER, Option, either, seed
from graphrank.api.plotting import PLOT, plotter
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, show_pools


@click.group("study")
def command() -> None:
    """Experiments on how few links can mislead a ranking.

    \b
      graphrank study dominance --teams 6 --links 1
      graphrank study leagues
      graphrank study schedule results.csv
    """


@command.command("dominance")
@takes(*study_dominance.OPTIONS, FORMAT)
def dominance(output_format: str, **keywords: Any) -> None:
    """Count the link patterns that rank one whole league above the other.

    Without --links, find the fewest links that allow it. --teams and --links can be repeated.
    The methods default to rpi-simple and colley.

    \b
      graphrank study dominance --teams 6 --links 2 --method rpi-simple
      graphrank study dominance --teams 8 --teams 12
      graphrank study dominance --teams 6 --total
    """
    from graphrank.views.studies import describe_dominance

    table = study_dominance.records(**keywords)
    if output_format == "table":
        echo(describe_dominance(table), nl=False)
    else:
        show(table, output_format)


@command.command("leagues")
@takes(
    METHODS,
    Option(
        "seasons", "Per cell: 10,000, or 200 if a method is not linear in the results.", kind=int
    ),
    seed(),
    Option("link_weight", "Can be repeated.", kind=float, repeated=True),
    Option(
        "leagues",
        "A published league, or your own abilities: Mine=30,20,10/25,15,5.",
        repeated=True,
        metavar="NAME[=EAST/WEST]",
    ),
    Option(
        "patterns",
        "A published pattern, or your own offsets (Mine=0,3) or East-West pairs (Mine=1-2,2-1).",
        repeated=True,
        metavar="NAME[=LINKS]",
    ),
    Option("expected", "Rate the expected results instead of simulating.", kind=bool),
    Option("by_team", "Give each team's mean score and rank.", kind=bool),
    PLOT,
    SCHEDULER,
    FORMAT,
)
def leagues(output_format: str, plot: str | None = None, **keywords: Any) -> None:
    """Simulate two linked leagues, and test whether ranks fit abilities.

    The methods default to rpi-simple and colley.

    \b
      graphrank study leagues
      graphrank study leagues --expected --link-weight 0.5 --link-weight 1.5
      graphrank study leagues --method elo --league Mine=30,20,10/25,15,5 --pattern One=0
    """
    from graphrank.views.studies import describe_leagues

    draw = plotter("leagues", plot)
    either(plot=plot, by_team=keywords["by_team"])
    table = graphrank.study_leagues(**keywords)
    if output_format == "table" and not keywords["by_team"]:
        echo(describe_leagues(table), nl=False)
    else:
        show(table, output_format)
    draw(table)


@command.command("schedule")
@takes(
    METHODS,
    Option("seasons", "How many to simulate.", kind=int, default=100),
    seed(),
    PLOT,
    *GAMES,
    SCHEDULER,
    FORMAT,
)
def schedule(output_format: str, plot: str | None = None, **keywords: Any) -> None:
    """Replay a real schedule with known strengths, and see which method recovers them.

    rank_error is the mean error in places. conference_bias is the places that a team gains by
    being in a strong conference rather than a weak one, at the same true strength.

    \b
      graphrank study schedule results.csv
      graphrank study schedule --competition ncaab --season 2016 -m rpi -m colley
    """
    draw = plotter("schedule", plot)
    table = graphrank.study_schedule(**keywords)
    show_pools(table, output_format)
    draw(table)

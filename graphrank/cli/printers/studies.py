"""Printing the studies."""

from graphrank.api.commands import Call
from graphrank.cli.printing import Format, Plot, echo, show, show_pools
from graphrank.core.errors import UsageError
from graphrank.views.plots import plotter
from graphrank.views.studies import describe_dominance, describe_leagues


def dominance(call: Call, *, plot: Plot = None, form: Format = "table") -> None:
    if plot and "links" not in call.keywords:
        raise UsageError("--plot needs --links.")
    draw = plotter("dominance", plot)
    draw(table := call())
    if form == "table":
        echo(describe_dominance(table), nl=False)
    else:
        show(table, form)


def leagues(call: Call, *, plot: Plot = None, form: Format = "table") -> None:
    if (by_team := "by_team" in call.keywords) and plot:
        raise UsageError("Give either --plot or --by-team.")
    draw, table = plotter("leagues", plot), call()
    if form == "table" and not by_team:
        echo(describe_leagues(table), nl=False)
    else:
        show(table, form)
    draw(table)


def schedule(call: Call, *, plot: Plot = None, form: Format = "table") -> None:
    draw = plotter("schedule", plot)
    show_pools(table := call(), form)
    draw(table)

"""Printing rankings, and what explains them."""

from graphrank.api.commands import Call
from graphrank.cli.printing import TO_READ, Format, Plot, Top, echo, sections, show, show_pools
from graphrank.core.options import Count
from graphrank.core.safe_text import printable
from graphrank.views.news import in_words, leaders
from graphrank.views.plots import plotter


def tables(call: Call, *, form: Format = "table") -> None:
    """Print the result's tables, pool by pool if they have pools. Without titles, it has words."""
    result = call()
    titles = call.titles(result)
    if call.function == "suggest_games" and form == "table":
        show_pools(result.drop("first_id", "second_id"), form)
    elif not call.tables or any(call.tables.values()):
        for _, table in sections(result, titles, form):
            (show_pools if "competition" in table else show)(table, form)
    elif call.show or form != "table":
        show(call.records(result), form)
    else:
        echo(str(result).removesuffix("\n"))


def rank(call: Call, *, top: Top = 25, form: Format = "table") -> None:
    show_pools(call(), form, top)


def history(call: Call, *, top: Count = 5, plot: Plot = None, form: Format = "table") -> None:
    """Print the named competitors' history, or the leaders'.

    Args:
        top: Without names, show and plot so many of the latest leaders; 0 for all. csv, json and
            xlsx give everyone.
    """
    draw = plotter("history", plot)
    table = call()
    draw(shown := table if "names" in call.keywords else leaders(table, top))
    show_pools(shown if form in TO_READ else table, form)


def news(call: Call, *, top: Top = 10, form: Format = "table") -> None:
    result = call() if call.show or form == "table" else call(show="upsets")
    for _, table in sections(result, call.titles(result), form):
        if form == "table" and table.is_empty():
            echo("There were none.")
        else:
            show_pools(in_words(table) if form in TO_READ else table, form, top)


def compare(call: Call, *, top: Top = 25, form: Format = "table") -> None:
    comparison = call()
    for name, table in sections(comparison, call.titles(comparison), form):
        show_pools(table, form, top if name == "ranks" else 0)


def report(call: Call) -> None:
    path = call()
    echo(printable(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB)."))


def export(call: Call) -> None:
    call()

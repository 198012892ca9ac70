"""Printing forecasts of games, seasons and tournaments."""

from collections.abc import Sequence
from typing import Annotated

import polars as pl

from graphrank.api.commands import Call
from graphrank.cli.printing import TO_READ, Format, Plot, Top, sections, show, show_pools
from graphrank.core.errors import UsageError
from graphrank.core.options import Count, Option
from graphrank.views.plots import plotter
from graphrank.views.prospects import by_place, in_per_cent, in_words

LEAST_DRAW_SHOWN = 0.00005
SCORES_SHOWN = 5
FIELD = {"field": "The field", "last_four_in": "Last four in", "first_four_out": "First four out"}
BIDS = ["name", "bid", "order", "score", "conference", "wins", "losses", "rpi", "power", "quality"]


def backtest(call: Call, *, form: Format = "table") -> None:
    table = call()
    if form == "table" and call.keywords.get("show", "scores") == "scores":
        idle = ["correct", "wrong", "accuracy_predicted", "accuracy_random", "c_at_1", "brier"]
        idle += ["log_loss_3way", *([] if table["draws"].sum() else ["draws", "rps"])]
        idle += [n for n in ("unknown", "margin_error", "score_log_loss") if not table[n].sum()]
        table = table.drop(idle)
    show(table, form)


def predict(call: Call, *, top: Count = 10, form: Format = "table") -> None:
    """Print the forecasts.

    Args:
        top: With `scores`, so many scorelines of each game; 0 for all. csv, json and xlsx give all.
    """
    table = call()
    if call.function == "kaggle_submission":
        return show(table, "csv" if form == "table" else form)
    if form not in TO_READ:
        return show(table, form)
    idle = ["first_id", "second_id", *(["connected"] if table["connected"].all() else [])]
    if "chance" in table.columns:
        game = pl.struct("first_id", "second_id", "site", "date", "season", "division").rle_id()
        table = table.filter(pl.int_range(pl.len()).over(game) < (top or table.height))
    elif not (table["draw"] >= LEAST_DRAW_SHOWN).any():
        idle += ["draw", "draw_odds"]
    show_pools(table.drop(idle, strict=False), form)


def simulate(
    call: Call, *, places: bool = False, plot: Plot = None, form: Format = "table"
) -> None:
    """Print the season's odds, or what is at stake.

    Args:
        places: Show each team's chance of every place, in per cent. `plot` draws those.
    """
    if call.function == "stakes":
        if places or plot:
            raise UsageError(f"Give either --stakes or {'--places' if places else '--plot'}.")
        return show(call(), form)
    draw = plotter("places", plot)
    draw(table := call())
    if places:
        table = by_place(table)
    elif form in TO_READ:
        table = in_words(table)
    show_pools(table, form)


def bracket(call: Call, *, form: Format = "table") -> None:
    result = call()
    if call.show == "teams" and result.teams is None:
        raise UsageError("Team points need the style wrestling, and results that name the schools.")
    for name, table in sections(result, call.titles(result), form):
        # Long shots would otherwise set the number of decimals for a whole column.
        if form in TO_READ:
            table = table.with_columns(c.round(4) for c in table if c.dtype.is_float())
            table = in_per_cent(table) if name == "teams" else table
        show_pools(table, form)


def select(
    call: Call,
    *,
    versus: Annotated[Sequence[str], Option(words=2, repeated=False, metavar="A B")] = (),
    form: Format = "table",
) -> None:
    """Print the field and those at its edge. Other formats give every team, with its bid.

    Args:
        versus: Show which rule of the tree decides between two teams.
    """
    if versus:
        return show(call(places=0).versus(*versus), form)
    selection = call()
    if form != "table":
        return show(selection.teams, form)
    for name, table in sections(selection, FIELD, form):
        is_seeded = name == "field" and "seed" in table
        seeds = ["seed", *["play_in"] * table["play_in"].any()] if is_seeded else []
        show(table.select(*seeds, *BIDS), form)


def duals(call: Call, *, top: Top = 25, form: Format = "table") -> None:
    result = call()
    for name, table in sections(result, call.titles(result), form):
        table = table.head(SCORES_SHOWN) if name == "scores" and not call.show else table
        show_pools(in_per_cent(table) if form in TO_READ else table, form, top)

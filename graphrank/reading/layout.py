"""What a module in loaders/ provides, and how the right one is found for a sheet."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.reading.sheet import Sheet

SIDES = ("first", "second")
SCORES = ("first_score", "second_score")
# The roles that tell who won.
RESULTS: tuple[str, ...] = ("first_score", "first_won", "result", "won", "lost", "victor", "score")
RESULTS += ("reversed_score", "margin", "share")
Lead = Literal["winner", "home", "team", "either"]


class Seasons(NamedTuple):
    """How a date implies a season: the month it starts in, and its name from the year it starts.

    Without a month, the season starts after the longest break in the games' calendar. `late`
    picks, by `date` and `division`, the games of a season that ran into the next one's months.
    """

    first_month: int | None = None
    name: Callable[[pl.Expr], pl.Expr] = lambda began: began
    late: pl.Expr | None = None


@dataclass(frozen=True)
class Listing:
    """A sheet's rows under the names of their roles, not yet cleaned or checked.

    `rows` has `file`, `line`, `first` and `second`, and any other roles of docs/loading.md's
    "Adding a layout", as text or typed. `lead` says who `first` is.
    """

    rows: pl.LazyFrame
    lead: Lead
    kind: str = "Team"
    day_first: bool | None = None
    seasons: Seasons | None = None
    dated_seasons: bool = True  # whether a date must lie near the year that names its season
    columns: Sequence[str] = ()  # the headings used, where they were recognised by name
    rankings: pl.LazyFrame | None = None  # outside ranks that came with the games


@dataclass(frozen=True)
class Layout:
    """A module of loaders/ defines one of these as `LAYOUT`."""

    description: str
    recognises: Callable[[Sheet], object]  # true for a sheet that it can read
    read: Callable[[Sheet], Listing]
    headed: bool = True  # whether it has a header, which it is then given the sheet under
    joint: bool = True  # whether files with the same header can be read as one
    general: bool = False  # tried only when no other layout recognises the sheet
    last: bool = False  # tried only when no other recognises any sheet of the file
    roles: tuple[str, ...] = ()  # those that `columns` may name beyond a table's


@cache
def layouts() -> Mapping[str, Layout]:
    package = import_module("graphrank.loaders")
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    found = {n.replace("_", "-"): import_module(f"{package.__name__}.{n}").LAYOUT for n in names}
    return dict(sorted(found.items(), key=lambda item: item[1].general))


def candidates(name: str | None) -> list[Layout]:
    if name is None:
        return list(layouts().values())
    if name not in layouts():
        raise InputError(
            f"There is no layout '{name}'.{did_you_mean(name, layouts())} "
            f"Choose from: {', '.join(layouts())}."
        )
    return [layouts()[name]]


def roles(cells: pl.LazyFrame, *named: pl.Expr, **columns: pl.Expr) -> pl.LazyFrame:
    """These roles of each row, with its place in the file."""
    return cells.select("file", "line", *named, **columns)

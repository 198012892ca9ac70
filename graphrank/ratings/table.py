"""The one table of methods, for the library, the command line and the docs."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from graphrank.core.interface import worded
from graphrank.ratings.rating import Rating

DEFAULT_METHOD = "strength"
STRENGTH_HISTORY, STRENGTH_VERSION = 3, 4  # `resume` is built on it, and shares both
_BELIEF: dict[str, Any] = {"history": STRENGTH_HISTORY, "version": STRENGTH_VERSION, "staged": True}
_MARGINS: dict[str, Any] = {"in_points": True, "effort": 2}


@dataclass(frozen=True)
class Method:
    """A function of a `Graph` whose keyword-only parameters are the method's settings."""

    name: str
    module: str  # under graphrank.ratings, with the function of that name; imported on first use
    summary: str
    results_only: bool = False  # at its default settings; a linear method always is
    linear: bool = False  # on a fixed schedule, scores are an affine function of the results
    history: int = 0  # if set, its graph spans all divisions and so many earlier seasons
    forecasts: bool = False  # its module has `forecast`, as `matchups.py` describes
    # Its module has `stages(graph, cutoffs, **settings)`: in one pass, the rating before each day.
    staged: bool = False
    in_points: bool = False  # a gap in scores, plus `fitted["home"]`, is a predicted margin
    effort: int = 1  # about how many times longer than colley it takes, to bound repeated work
    version: int = 0  # raise it when the same games get other scores: stored ones go stale

    @cached_property
    def function(self) -> Callable[..., Rating]:
        return self.member(self.name.replace("-", "_"))

    def member(self, name: str) -> Callable[..., Any]:
        """A function of its module."""
        function: Callable[..., Any] = resolve_name(f"graphrank.ratings.{self.module}:{name}")
        return function

    @property
    def settings(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.function, eval_str=True).parameters
        return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


_ALL = (
    Method(
        "strength",
        "strength.model",
        "Dynamic Bayesian rating from margins or results; the best forecaster",
        **_BELIEF,
        forecasts=True,
        effort=60,
    ),
    Method(
        "resume",
        "resume",
        "Who has earned most: the chance that a good side would do worse",
        **_BELIEF,
        effort=65,
    ),
    Method("win-pct", "rpi", "Share of games won", linear=True),
    Method("rpi", "rpi", "Rating percentage index by the NCAA's rules", linear=True),
    Method("rpi-simple", "rpi", "RPI in which opponents' records include every game", linear=True),
    Method("rpi-product", "rpi", "College wrestling's RPI: the three percentages multiplied"),
    Method("colley", "colley", "Winning percentage corrected for the schedule", linear=True),
    Method(
        "massey", "least_squares", "Least squares on margins, with a home advantage", **_MARGINS
    ),
    Method(
        "stern", "least_squares", "Least squares on margins, shrunk beyond 20 points", **_MARGINS
    ),
    Method(
        "ping", "least_squares", "Least squares on Base Runs from baseball box scores", **_MARGINS
    ),
    Method(
        "isr",
        "least_squares",
        "Opponents' mean rating, plus 25 for a win or less 25 for a loss",
        linear=True,
    ),
    Method(
        "eigenvector",
        "eigenvector",
        "Wei-Kendall: the sum of the scores of those beaten",
        results_only=True,
        effort=2,
        version=1,
    ),
    Method(
        "pagerank", "pagerank", "Losers pass their score to those who beat them", results_only=True
    ),
    Method("pagerank-spd", "pagerank", "PageRank weighted by margins"),
    Method("pagerank-dpd", "pagerank", "PageRank weighted by margins that fade with age"),
    Method("elo", "elo", "Points change hands after each game, more after an upset", staged=True),
    Method(
        "glicko2",
        "glicko",
        "Elo with an uncertainty that grows while a competitor is idle",
        staged=True,
        effort=2,
    ),
    Method(
        "bradley-terry",
        "bradley_terry",
        "Log odds of winning, with a home advantage and standard errors",
        effort=3,
    ),
    Method(
        "goodman",
        "goodman",
        "Credit for beating the strong, debit for losing to the weak",
        results_only=True,
        effort=3,
    ),
    Method("keener", "eigenvector", "Eigenvector of the shares of points scored", effort=3),
    Method(
        "offense-defense",
        "offense_defense",
        "Offence over defence, each corrected for the opponents'",
        effort=5,
    ),
    Method(
        "efficiency",
        "offense_defense",
        "Pythagorean rating from adjusted points per possession",
        effort=5,
    ),
    Method("outside", "outside", "A poll or other loaded ranking; its name alone will also do"),
    Method("market", "market", "The betting odds in a file, as a mark for backtests"),
    Method("ensemble", "blends", "The first of several methods that tells two apart decides"),
    Method("consensus", "blends", "The mean rank under several methods"),
)
METHODS = {method.name: method for method in _ALL}


def method_list() -> str:
    """Where a user finds this table, for a message."""
    return worded(cli="`graphrank methods`", python="`graphrank.methods()`")

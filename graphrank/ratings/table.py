"""The one table of methods, for the library, the command line and the docs."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

import polars as pl

from graphrank.ratings.rating import Rating

DEFAULT_METHOD = "strength"


@dataclass(frozen=True)
class Method:
    """A function of a `Graph` whose keyword-only parameters are the method's settings."""

    name: str
    target: str  # "module:function" under graphrank.ratings, imported on first use
    summary: str
    results_only: bool = False  # reads just who won and the weight, so Neo4j sends less
    linear: bool = False  # on a fixed schedule, scores are an affine function of the results
    history: int = 0  # if set, its graph spans all divisions and so many earlier seasons
    forecaster: str | None = None  # "module:function", if it has forecasts of its own
    # Likewise, `f(graph, cutoffs, **settings)`: in one pass, the scores before each of these days.
    stager: str | None = None
    rerater: str | None = None  # likewise, if it can rate again quickly with games left out
    in_points: bool = False  # a gap in scores, plus `fitted["home"]`, is a predicted margin

    @cached_property
    def function(self) -> Callable[..., Rating]:
        function: Callable[..., Rating] = resolve_name(f"graphrank.ratings.{self.target}")
        return function

    @property
    def settings(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.function, eval_str=True).parameters
        return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


METHODS = {
    method.name: method
    for method in (
        Method(
            "strength",
            "strength.model:strength",
            "Dynamic Bayesian rating from margins or results; the best forecaster",
            history=3,
            forecaster="strength.model:forecast",
        ),
        Method("win-pct", "rpi:win_pct", "Share of games won", results_only=True, linear=True),
        Method(
            "rpi",
            "rpi:rpi",
            "Rating percentage index by the NCAA's rules",
            results_only=True,
            linear=True,
        ),
        Method(
            "rpi-simple",
            "rpi:rpi_simple",
            "RPI in which opponents' records include every game",
            results_only=True,
            linear=True,
        ),
        Method(
            "rpi-product",
            "rpi:rpi_product",
            "College wrestling's RPI: the three percentages multiplied",
        ),
        Method(
            "colley",
            "colley:colley",
            "Winning percentage corrected for the schedule",
            results_only=True,
            linear=True,
        ),
        Method(
            "massey",
            "least_squares:massey",
            "Least squares on margins, with a home advantage",
            in_points=True,
        ),
        Method(
            "stern",
            "least_squares:stern",
            "Least squares on margins, shrunk beyond 20 points",
            in_points=True,
        ),
        Method(
            "ping",
            "least_squares:ping",
            "Least squares on Base Runs from baseball box scores",
            in_points=True,
        ),
        Method(
            "isr",
            "least_squares:isr",
            "Opponents' mean rating, plus 25 for a win or less 25 for a loss",
            results_only=True,
            linear=True,
        ),
        Method(
            "eigenvector",
            "eigenvector:eigenvector",
            "Wei-Kendall: the sum of the scores of those beaten",
            results_only=True,
        ),
        Method(
            "pagerank",
            "pagerank:pagerank",
            "Losers pass their score to those who beat them",
            results_only=True,
        ),
        Method("pagerank-spd", "pagerank:pagerank_spd", "PageRank weighted by margins"),
        Method(
            "pagerank-dpd",
            "pagerank:pagerank_dpd",
            "PageRank weighted by margins that fade with age",
        ),
        Method(
            "elo",
            "elo:elo",
            "Points change hands after each game, more after an upset",
            stager="elo:stages",
        ),
    )
}


def methods() -> pl.DataFrame:
    """Every method with what it measures, and its settings at their defaults."""
    return pl.DataFrame(
        {
            "method": method.name,
            "summary": method.summary,
            "settings": ",".join(
                f"{name}={'auto' if setting.default is None else str(setting.default).lower()}"
                for name, setting in method.settings.items()
            ),
        }
        for method in METHODS.values()
    )

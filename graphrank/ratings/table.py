"""The one table of methods, for the library, the command line and the docs."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pkgutil import resolve_name

from graphrank.core.interface import worded
from graphrank.ratings.rating import Rating

DEFAULT_METHOD = "strength"
STRENGTH_HISTORY, STRENGTH_VERSION = 3, 4  # `resume` is built on it, and shares both


@dataclass(frozen=True)
class Method:
    """A function of a `Graph` whose keyword-only parameters are the method's settings."""

    name: str
    target: str  # "module:function" under graphrank.ratings, imported on first use
    summary: str
    results_only: bool = False  # at its default settings; see `Spec.results_only`
    linear: bool = False  # on a fixed schedule, scores are an affine function of the results
    history: int = 0  # if set, its graph spans all divisions and so many earlier seasons
    forecaster: str | None = None  # "module:function", if it has forecasts of its own
    # Likewise, `f(graph, cutoffs, **settings)`: in one pass, the rating before each of these days.
    stager: str | None = None
    in_points: bool = False  # a gap in scores, plus `fitted["home"]`, is a predicted margin
    effort: int = 1  # about how many times longer than colley it takes, to bound repeated work
    version: int = 0  # raise it when the same games get other scores: stored ones go stale

    @cached_property
    def function(self) -> Callable[..., Rating]:
        function: Callable[..., Rating] = resolve_name(f"graphrank.ratings.{self.target}")
        return function

    @property
    def settings(self) -> dict[str, inspect.Parameter]:
        return _keywords(self.function)


@cache
def _keywords(function: Callable[..., Rating]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(function, eval_str=True).parameters
    return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


METHODS = {
    method.name: method
    for method in (
        Method(
            "strength",
            "strength.model:strength",
            "Dynamic Bayesian rating from margins or results; the best forecaster",
            history=STRENGTH_HISTORY,
            forecaster="strength.model:forecast",
            stager="strength.model:stages",
            effort=60,
            version=STRENGTH_VERSION,
        ),
        Method(
            "resume",
            "resume:resume",
            "Who has earned most: the chance that a good side would do worse",
            stager="resume:stages",
            effort=65,
            history=STRENGTH_HISTORY,
            version=STRENGTH_VERSION,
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
            effort=2,
        ),
        Method(
            "stern",
            "least_squares:stern",
            "Least squares on margins, shrunk beyond 20 points",
            in_points=True,
            effort=2,
        ),
        Method(
            "ping",
            "least_squares:ping",
            "Least squares on Base Runs from baseball box scores",
            in_points=True,
            effort=2,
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
            version=1,
            effort=2,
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
        Method(
            "glicko2",
            "glicko:glicko2",
            "Elo with an uncertainty that grows while a competitor is idle",
            stager="glicko:stages",
            effort=2,
        ),
        Method(
            "bradley-terry",
            "bradley_terry:bradley_terry",
            "Log odds of winning, with a home advantage and standard errors",
            effort=3,
        ),
        Method(
            "goodman",
            "goodman:goodman",
            "Credit for beating the strong, debit for losing to the weak",
            results_only=True,
            effort=3,
        ),
        Method(
            "keener", "eigenvector:keener", "Eigenvector of the shares of points scored", effort=3
        ),
        Method(
            "offense-defense",
            "offense_defense:offense_defense",
            "Offence over defence, each corrected for the opponents'",
            effort=5,
        ),
        Method(
            "efficiency",
            "offense_defense:efficiency",
            "Pythagorean rating from adjusted points per possession",
            effort=5,
        ),
        Method(
            "outside",
            "outside:outside",
            "A poll or other loaded ranking; its name alone will also do",
        ),
        Method("market", "market:market", "The betting odds in a file, as a mark for backtests"),
        Method(
            "ensemble",
            "blends:ensemble",
            "The first of several methods that tells two apart decides",
        ),
        Method("consensus", "blends:consensus", "The mean rank under several methods"),
    )
}


def method_list() -> str:
    """Where a user finds this table, for a message."""
    return worded(cli="`graphrank methods`", python="`graphrank.methods()`")

"""The one table of methods, for the library, the command line and the docs."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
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

    @property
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

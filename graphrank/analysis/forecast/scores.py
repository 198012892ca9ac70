"""Forecasts of the score itself: expected scores, scorelines, totals and handicaps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from graphrank.analysis.forecast.chances import forecast
from graphrank.core.errors import NO_SCORES, InputError, UsageError
from graphrank.core.games import COUNTS, Games
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.interface import option
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.spec import Spec
from graphrank.ratings.strength.model import beliefs_for
from graphrank.ratings.strength.odds import LEAST_CHANCE
from graphrank.ratings.strength.scoring import Scoring

# Further columns, given a forecaster of scores, some matchups, and their rows among all.
Asking = Callable[[Scoring, Matchups, Ints], dict[str, Floats | pl.Series]]
EXPECTED = ["first_score", "second_score"]
RAREST = 1e-6  # the least chance of a listed scoreline, over that of the likeliest
MOST_SCORELINES = 5_000_000


def forecast_and_scores(
    games: Games, spec: Spec, matchups: Matchups, ask: Asking | None
) -> tuple[Forecast, pl.DataFrame]:
    """`forecast`, and under `strength` a table of what is asked of the scores.

    Its rows are null where the earlier games have no scores, and it has no columns if none have.
    """
    if ask is None or spec.method.name != "strength":
        return forecast(games, spec, matchups), pl.DataFrame()
    graph = Graph.of(replace(games, table=games.table.filter(COUNTS)))
    answers, scoring, parts = Forecast.blank(len(matchups.first)), None, []
    for rows, belief in beliefs_for(graph, matchups, **spec.settings):
        answers.fill(rows, belief.forecast(own := matchups.at(rows)))
        if scoring := belief.scoring(scoring):
            parts.append(pl.DataFrame({"row": rows} | ask(scoring, own, rows), nan_to_null=True))
    if not parts:
        return answers, pl.DataFrame()
    every = pl.DataFrame({"row": np.arange(len(matchups.first))})
    return answers, every.join(pl.concat(parts), "row", "left", maintain_order="left").drop("row")


@dataclass(frozen=True)
class Wagers:
    """What `predict` is asked of the score."""

    scores: bool = False
    total: float | None = None
    handicap: float | None = None  # added to the first side's score

    def __post_init__(self) -> None:
        if self.scores and self.options[1:]:
            raise UsageError(f"Give either {self.options[0]} or {self.options[1]}.")
        if not np.isfinite([self.total or 0, self.handicap or 0]).all():
            raise InputError(f"A line for {self.options[-1]} must be a number, such as 2.5.")

    @property
    def options(self) -> list[str]:
        given = (name for name, value in vars(self).items() if value is not None)
        return [option(name) for name in given if name != "scores" or self.scores]

    def __call__(
        self, scoring: Scoring, matchups: Matchups, _: Ints
    ) -> dict[str, Floats | pl.Series]:
        if self.scores and not scoring.is_exact:
            raise InputError(
                f"These scores take too many values to list. Leave out {option('scores', True)}; "
                f"{option('total')} and {option('handicap')} give the chances beyond a line."
            )
        total = {"total": scoring.totals(matchups)}
        if not self.options:
            return dict(total)
        parts = (self._listed if self.scores else self._summed)(scoring.chances(matchups))
        return total | dict(pl.concat(parts).sort("row").drop("row").to_dict())

    def _summed(self, chances: Iterator[tuple[Ints, Floats, Floats]]) -> Iterator[pl.DataFrame]:
        for rows, (first, second), chance in chances:
            found: dict[str, np.ndarray] = {"row": rows}
            if self.total is not None:
                found |= _line(chance, first + second - self.total, "over", "under")
            if self.handicap is not None:
                found |= _line(chance, first - second + self.handicap, "covers", "fails")
            yield pl.DataFrame(found | {"both_score": chance @ (first * second > 0)})

    def _listed(self, chances: Iterator[tuple[Ints, Floats, Floats]]) -> Iterator[pl.DataFrame]:
        count = 0
        for rows, scores, chance in chances:
            row, cell = np.nonzero(chance >= RAREST * chance.max(axis=1, keepdims=True))
            if (count := count + len(row)) > MOST_SCORELINES:
                raise InputError(
                    f"These games have over {MOST_SCORELINES:,} scorelines. Name two competitors, "
                    f"or give fewer {option('fixtures')}."
                )
            lines = pl.DataFrame(dict(zip(EXPECTED, scores[:, cell], strict=True)))
            lines = lines.with_columns(row=rows[row], chance=chance[row, cell])
            lines = lines.sort("chance", *EXPECTED, descending=True)
            yield lines.group_by("row").agg(scorelines=pl.struct(*EXPECTED, "chance"))

    def table(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        """The rows of `foresee` with expected scores and fair odds, or a row for each scoreline."""
        if "total" in forecasts.columns:
            total, margin = pl.col("total"), pl.col("margin")
            twice = (total + margin).alias(EXPECTED[0]), (total - margin).alias(EXPECTED[1])
            forecasts = _after(forecasts, "total", *((each / 2).clip(0) for each in twice))
            forecasts = forecasts.drop("total")
        elif self.options:
            raise InputError(NO_SCORES.format(self.options[0]))
        if not self.options:
            return forecasts
        if not self.scores:
            odds = pl.col("win", "draw", "loss").pow(-1).name.suffix("_odds")
            return _after(forecasts, "both_score", odds)
        lines = forecasts.drop("win", "draw", "loss", "margin", *EXPECTED).explode("scorelines")
        lines = lines.drop_nulls("scorelines").unnest("scorelines")
        whole = (lines[name].cast(pl.Int64) for name in EXPECTED if not (lines[name] % 1).sum())
        return _after(lines.with_columns(whole), "chance", (1 / pl.col("chance")).alias("odds"))


def _after(table: pl.DataFrame, name: str, *more: pl.Expr) -> pl.DataFrame:
    place = table.columns.index(name) + 1
    return table.select(*table.columns[:place], *more, *table.columns[place:])


def _line(chance: Floats, beyond: Floats, above: str, below: str) -> dict[str, Floats]:
    """The chances to end above and below a line, and the fair decimal odds of each.

    A stake is returned on the line itself, and half of it a quarter from the line.
    """
    won, lost = (chance @ np.clip(2 * side, 0, 1) for side in (beyond, -beyond))
    won, lost = np.maximum([won, lost], LEAST_CHANCE)
    found = {above: chance @ (beyond > 0), below: chance @ (beyond < 0)}
    return found | {f"{above}_odds": 1 + lost / won, f"{below}_odds": 1 + won / lost}

"""Forecasts for one pairing, for a list of fixtures, or for the games still to play."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.analysis.forecast.chances import connected, described, seasons_needed
from graphrank.analysis.forecast.entering import placed
from graphrank.analysis.forecast.scores import Wagers, forecast_and_scores
from graphrank.core.choosing import STATED, locate
from graphrank.core.errors import InputError
from graphrank.core.games import CIRCUMSTANCES, ENDS, POOL, Games, Pool, turned
from graphrank.core.interface import worded
from graphrank.core.naming import find
from graphrank.core.narrowing import select_pools
from graphrank.core.notes import inform, warn
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.spec import Spec

ABOUT = [*POOL, "first_id", "second_id"]  # the last columns of a forecast


def pairing(games: Games, first: str, second: str, site: int) -> tuple[Games, pl.DataFrame]:
    """Two names as a row for `foresee`, with `site` seen from the first; and its games."""
    for name in (first, second):
        find(games, name)  # only a list may name a newcomer
    named = STATED.to_frame().clear(1).with_columns(first=pl.lit(first), second=pl.lit(second))
    games, asked = placed(games, named.with_columns(site=site))
    pool, _, choice = locate(games, [first, second])
    if pool != (taken := Pool(*games.competitors.select(POOL).row(asked["first"][0]))):
        choice = f"Taking {taken}, so that the latest games of both count."
    if choice:
        inform("%s", choice)
    return games, asked


def unplayed(games: Games) -> pl.DataFrame:
    """The scheduled games of the selected pools, host first."""
    fixtures = games.fixtures.filter(games.competitors["selected"].gather(games.fixtures["first"]))
    if fixtures.is_empty():
        raise InputError(
            "No game is waiting to be played. Name two competitors, or give "
            + worded(cli="--fixtures FILE.", python="`fixtures`.")
        )
    return hosts_first(fixtures.sort("date", nulls_last=True, maintain_order=True))


def hosts_first(fixtures: pl.DataFrame) -> pl.DataFrame:
    """Rows for `foresee`, turned so that nobody named first plays away."""
    return _asked(turned(fixtures, fixtures["site"] < 0))


def _asked(rows: pl.DataFrame) -> pl.DataFrame:
    told = (name for name in CIRCUMSTANCES if name in rows.columns)
    return rows.select(*ENDS, "site", "date", *told)


def listed_fixtures(games: Games, schedule: Games) -> pl.DataFrame:
    """The unplayed games of `schedule`, between names or ids, for `placed` or `locate_pairs`."""
    fixtures = schedule.fixtures
    if fixtures.is_empty():
        backtest = worded(cli="graphrank backtest --show games", python="backtest_games")
        raise InputError(
            "The fixtures hold no unplayed game. Leave out their scores; "
            f"`{backtest}` forecasts games that have been played."
        )
    sides = schedule.competitors
    # An id of the source's own is surer than a name; otherwise the id is the name.
    is_known = sides["id"].is_in(games.competitors["id"].implode())
    names = sides["id"].zip_with(is_known, sides["name"])
    return fixtures.with_columns(
        *(names.gather(fixtures[side]).alias(side) for side in ("first", "second")),
        *sides[fixtures["first"]].select("season", "division"),
    )


def foresee(
    games: Games,
    spec: Spec,
    asked: pl.DataFrame,
    wagers: Wagers | None = None,
    *,
    overdue: bool = False,
) -> pl.DataFrame:
    """Forecast rows of first, second, site and date, each season from itself and earlier ones.

    A date in the past hides the games from that day on, unless the rows are `overdue`.
    The rows may have columns of `CIRCUMSTANCES`. Scores are forecast if there are `wagers`.
    """
    spec.check(games)
    games = replace(games, competitors=games.competitors.with_row_index("node"))
    asked = _asked(asked)
    asked = asked.hstack(games.competitors.select(POOL)[asked["first"]]).with_row_index("order")
    parts = []
    for own in asked.partition_by("competition", "season"):
        pools = [Pool(*pool) for pool in own.select(POOL).unique().rows()]
        window = select_pools(games, pools, seasons_needed(spec))
        nodes = window.competitors["node"].to_numpy()
        first, second = np.searchsorted(nodes, own.select("first", "second").to_numpy().T)
        day = own["date"].to_physical().cast(pl.Float64).to_numpy()
        known = pl.concat([window.table["date"], window.rankings["date"]])
        past = day <= known.drop_nulls().to_physical().to_numpy().astype(float).max(initial=-np.inf)
        cutoff = np.where(past & (not overdue), day, np.inf)
        day = np.where(past & overdue, np.nan, day)
        matchups = Matchups(first, second, own["site"].to_numpy(), day, cutoff, own)
        table = described(window, matchups, *forecast_and_scores(window, spec, matchups, wagers))
        told = [column for column in own if column.name in CIRCUMSTANCES and column.count()]
        joined = pl.Series("connected", connected(window, spec, first, second))
        figures = pl.exclude("known", *ABOUT)
        parts.append(table.select(figures, joined, own["date"], *told, *ABOUT, own["order"]))
    return pl.concat(parts, how="diagonal").sort("order").drop("order")


def tell_of_guesses(forecasts: pl.DataFrame) -> None:
    if (apart := forecasts.filter(~pl.col("connected"))).height:
        others = f", nor the sides of {apart.height - 1:,} more" if apart.height > 1 else ""
        warn(
            "no chain of games connects %s and %s%s. The results cannot say which is better, "
            "so the forecast is a guess.",
            apart["first"][0],
            apart["second"][0],
            others,
        )

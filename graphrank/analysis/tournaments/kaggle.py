"""Forecasts in the format of Kaggle's March Madness competitions."""

import numpy as np
import polars as pl

from graphrank.analysis.forecast.chances import IF_DECIDED, seasons_needed
from graphrank.analysis.forecast.fixtures import foresee
from graphrank.analysis.tournaments.starts import regular_season
from graphrank.core.choosing import rows_listed
from graphrank.core.errors import InputError
from graphrank.core.games import Games
from graphrank.core.interface import option
from graphrank.core.narrowing import narrow, pools_of, seasons_in_order
from graphrank.core.notes import warn
from graphrank.ratings.spec import Spec

MOST_TEAMS = 2_000


def submission(games: Games, spec: Spec, pairs: pl.DataFrame, *, by_calendar: bool) -> pl.DataFrame:
    """Each pair's `ID` and `Pred`, forecast from the regular part of its season."""
    seasons, wanted = seasons_in_order(pools_of(games, selected=True)), set(pairs["season"])
    forecasts = [pl.DataFrame(schema={"ID": pl.String, "Pred": pl.Float64})]
    for competition, season in (each for each in seasons if each[1] in wanted):
        own = narrow(games, {"competition": competition, "season": season}, seasons_needed(spec))
        own = regular_season(own, by_calendar=by_calendar)
        if (asked := _as_fixtures(own, pairs.filter(season=season))).height:
            forecasts.append(foresee(own, spec, asked).select(asked["ID"], Pred=IF_DECIDED))
    rows = pairs.select("ID").join(
        pl.concat(forecasts).unique("ID", keep="last"), "ID", "left", maintain_order="left"
    )
    if (missing := rows.filter(pl.col("Pred").is_null())["ID"]).len():
        if missing.len() == rows.height:
            raise InputError(
                f"No game is of the season and teams of {missing[0]} or any other ID. "
                "Give that season's results, with Kaggle's team ids."
            )
        warn("%s pairs, such as %s, lack games and get 0.5.", f"{missing.len():,}", missing[0])
    return rows.fill_null(0.5)


def every_pair(games: Games, seeds: pl.DataFrame | None) -> pl.DataFrame:
    """The pairs among the selected season's `seeds`, or else all its teams, by division."""
    teams = games.competitors.filter("selected") if seeds is None else rows_listed(games, seeds)
    teams = teams.unique("id").sort(pl.col("id").cast(pl.Int64, strict=False), "id")
    if not 2 <= teams.height <= MOST_TEAMS:
        raise InputError(
            f"Every pair can be listed for 2 to {MOST_TEAMS:,} teams, not {teams.height:,}. "
            f"Name the teams with {option('seeds')}."
        )
    one, other = (teams["id", "division"][rows] for rows in np.triu_indices(teams.height, 1))
    pairs = pl.select(season=pl.lit(teams["season"][0]), one=one["id"], other=other["id"])
    pairs = pairs.filter(one["division"] == other["division"])
    return pairs.with_columns(ID=pl.concat_str("season", "one", "other", separator="_"))


def _as_fixtures(games: Games, pairs: pl.DataFrame) -> pl.DataFrame:
    teams = games.competitors.with_row_index("row").filter("selected")
    return (
        pairs.join(teams.select("division", one="id", first="row"), "one")
        .join(teams.select("division", other="id", second="row"), ["other", "division"])
        .select("ID", "first", "second", site=0, date=pl.lit(None, pl.Date))
    )

"""Finding the season to play out, and cutting it into what is known and what is to come."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from graphrank.analysis.forecast.fixtures import listed_fixtures
from graphrank.analysis.seasons.guesses import POSTSEASON
from graphrank.analysis.seasons.league import leagues
from graphrank.analysis.seasons.playing_out import MOST_TEAMS, Season
from graphrank.analysis.seasons.remaining import as_fixtures, remaining
from graphrank.analysis.uncertainty.beliefs import posterior_of
from graphrank.core.choosing import locate, locate_pairs, one_season
from graphrank.core.errors import InputError
from graphrank.core.games import COUNTS, FIXTURES, Games, conform
from graphrank.core.interface import option
from graphrank.core.narrowing import in_pools, narrow, pools_of, select_pools


def under_way(games: Games, before: datetime.date | None, history: int) -> Games:
    """Select the latest season with games or fixtures, or that of the first from `before` on."""
    sides = {"winner": "first", "loser": "second", "date": "date"}
    listed = pl.concat([games.table.select(*sides), games.fixtures.select(**sides)])
    listed = listed.filter(games.competitors["selected"].gather(listed["winner"]))
    if before and (first_day := listed.filter(pl.col("date") >= before)["date"].min()):
        listed = listed.filter(pl.col("date") <= first_day)
    return select_pools(games, pools_of(one_season(replace(games, table=listed), 0)), history)


def seasons_of(
    games: Games, options: Mapping[str, Any], before: datetime.date | None, schedule: Games | None
) -> list[Season]:
    """Each selected pool of one season, as it stood on the eve of `before`.

    The fixtures are those of `schedule`, or else the season's own, played or not.
    """
    known = narrow(games, {"before": before}, history=len(pools_of(games)))
    if schedule is not None:
        pairs = locate_pairs(known, listed_fixtures(known, schedule))
        listed = pairs.select("first", "second", "site", "date")
    else:
        hidden = games.table.filter(pl.col("weight") > 0, pl.col("date") >= pl.lit(before, pl.Date))
        listed = pl.concat([as_fixtures(hidden), games.fixtures], how="diagonal_relaxed")
    if known.table.filter(COUNTS).is_empty():
        raise InputError(f"No rated game has been played. Add some, or widen {option('before')}.")
    (league,) = leagues(replace(known, fixtures=conform(listed, FIXTURES)), options)
    if league.rules.style == "groups":
        raise InputError("These rules are of groups and a knockout, which `bracket` plays out.")
    seasons = []
    for pool in pools_of(league.games):
        own = league.where(in_pools([pool]))
        if (size := own.games.competitors.height) > MOST_TEAMS:
            raise InputError(
                f"{pool} has {size:,} teams, and a season to play out may have "
                f"{MOST_TEAMS:,}. Choose a {option('conference')}."
            )
        has_ended = any(
            f.filter(POSTSEASON).height for f in (own.others.table, own.others.fixtures)
        )
        left = remaining(own.games, own.rules, has_ended=has_ended and schedule is None)
        seasons.append((own, *left))
    belief = posterior_of(known, None)
    return [Season(*each, belief) for each in seasons]


def season_with(seasons: list[Season], games: Games, name: str) -> tuple[Season, int]:
    """The pool that a team plays in, and its row there. `games` are those of `seasons_of`."""
    _, (row,), _ = locate(games, [name])
    for season in seasons:
        if row in season.nodes:
            return season, season.nodes.tolist().index(row)
    raise InputError(f"{name} has no game that counts in the table. Name another team.")

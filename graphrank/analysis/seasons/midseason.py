"""Finding the season to play out, and cutting it into what is known and what is to come."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from graphrank.analysis.forecast.fixtures import hosts_first, listed_fixtures
from graphrank.analysis.seasons.guesses import POSTSEASON, is_double_round_robin, likely_meetings
from graphrank.analysis.seasons.league import leagues
from graphrank.analysis.seasons.playing_out import MOST_TEAMS, Season
from graphrank.analysis.uncertainty.beliefs import posterior_of
from graphrank.analysis.uncertainty.scorelines import WITHOUT_RESULT
from graphrank.core.choosing import locate, locate_pairs, one_season
from graphrank.core.errors import Answer, InputError, Undecided
from graphrank.core.games import COUNTS, ENDS, FIXTURES, Games, conform, winner_first
from graphrank.core.graph import Graph
from graphrank.core.interface import option
from graphrank.core.narrowing import in_pools, narrow, pools_of, select_pools
from graphrank.core.notes import inform, warn
from graphrank.core.words import counted
from graphrank.rules.keys import Rules

FIXTURE = pl.Schema({"first": pl.Int32, "second": pl.Int32, "site": pl.Int8, "date": pl.Date})
ROUNDS_OF_A_SHORT_LIST = 3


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
        later = (f.filter(POSTSEASON).height for f in (own.others.table, own.others.fixtures))
        left = _remaining(own.games, own.rules, has_ended=schedule is None and any(later))
        seasons.append((own, *left))
    belief = posterior_of(known, None)
    return [Season(*each, belief) for each in seasons]


def season_with(seasons: list[Season], games: Games, name: str) -> tuple[Season, int]:
    """The pool that a team plays in, and its row there. `games` are those of `seasons_of`."""
    _, (row,), _ = locate(games, [name])
    for season in seasons:
        if row in (nodes := season.league.nodes.tolist()):
            return season, nodes.index(row)
    raise InputError(f"{name} has no game that counts in the table. Name another team.")


def as_fixtures(table: pl.DataFrame) -> pl.DataFrame:
    """Played games with their results hidden, also from the order of the sides."""
    return table.select(*WITHOUT_RESULT, "date", "event").rename(winner_first)


def _remaining(games: Games, rules: Rules, *, has_ended: bool) -> tuple[pl.DataFrame, bool]:
    """What one pool has left to play, hosts first, and whether that is known to be all.

    It is the fixtures and the rest of a round robin. If play-offs follow them, it `has_ended`.
    """
    listed = games.fixtures.select(FIXTURE.names()).cast(FIXTURE)
    known = pl.concat([as_fixtures(games.table).drop("event"), listed])
    size, meetings = games.competitors.height, rules.round_robin
    is_whole = bool(meetings) or has_ended or known.height >= (rules.games or np.inf)
    if not is_whole and not rules.games and meetings is None:
        meetings = _guessed_meetings(size, known, listed.height, rules)
        is_whole = bool(meetings)
    if (added := _rest_of_round_robin(size, known, meetings or 0)).height:
        inform(
            "Completing a round robin of %s for each pair takes %s; %s sets another number.",
            counted(meetings or 0, "meeting"),
            counted(added.height, "more game"),
            option("round_robin"),
        )
    if not is_whole and listed.is_empty():
        raise InputError(
            "No game is waiting to be played, and the schedule is no round robin. Give "
            f"{option('fixtures')}, {option('before')} or {option('round_robin')}."
        )
    if not is_whole:
        warn(
            "the season is played out to these fixtures, which make %s%s, and nothing is called "
            "clinched or out. Give the whole schedule, with %s or the rules' `games`.",
            counted(known.height, "game"),
            f" of {rules.games:,}" if rules.games else "",
            option("round_robin"),
        )
    listed = hosts_first(pl.concat([listed, added]))
    return listed.sort("date", "first", "second", "site", nulls_last=True), is_whole


def _guessed_meetings(size: int, known: pl.DataFrame, listed: int, rules: Rules) -> int | None:
    """How often each pair meets if the games show it, or None to add no games; else it asks."""
    hosted, has_hosts = _meetings(size, known), _has_hosts(known)
    in_order = hosts_first(known).sort("date", nulls_last=True, maintain_order=True)
    schedule = Graph.from_arrays(size, *in_order["first", "second"].to_numpy().T)
    days = in_order["date"].to_physical().fill_null(strategy="forward").fill_null(0).to_numpy()
    is_double = is_double_round_robin(schedule, days, rules.worth, has_hosts=has_hosts)
    meetings = 2 if is_double else likely_meetings(hosted, has_hosts=has_hosts)
    if not meetings or not (missing := _rest_of_round_robin(size, known, meetings).height):
        return meetings
    # A long list may well be all that there is, and so may one that ends a single round robin.
    is_single = (hosted + hosted.T + np.eye(size) == 1).all()
    if 2 * listed > ROUNDS_OF_A_SHORT_LIST * size or (listed and is_single):
        return None
    if is_double:
        return meetings
    effect = f"Each pair meets {counted(meetings, 'time')}, which adds {counted(missing, 'game')}:"
    answers = [Answer(effect, {"round_robin": meetings})]
    if listed:
        answers += [Answer(f"Play only the {counted(listed, 'fixture')}:", {"round_robin": 0})]
    raise Undecided(
        "These games may be part of a round robin, or of a schedule in which some pairs meet more "
        f"often than others. For such a schedule, list its games with {option('fixtures')}.",
        answers,
    )


def _meetings(size: int, games: pl.DataFrame) -> np.ndarray:
    """[i, j]: how often i has hosted j or, on neutral ground, was named first."""
    counts = np.zeros((size, size), np.int64)
    np.add.at(counts, tuple(hosts_first(games)[ENDS].to_numpy().T), 1)
    return counts


def _has_hosts(games: pl.DataFrame) -> bool:
    return 2 * games.filter(site=0).height < games.height


def _rest_of_round_robin(size: int, games: pl.DataFrame, meetings: int) -> pl.DataFrame:
    if not meetings:
        return FIXTURE.to_frame()
    hosted = _meetings(size, games)
    one, other = np.triu_indices(size, 1)
    left = np.maximum(meetings - hosted[one, other] - hosted[other, one], 0)
    at_one = np.clip(meetings // 2 - hosted[one, other], 0, left)
    at_other = np.clip(meetings // 2 - hosted[other, one], 0, left - at_one)
    # Nobody can tell who hosts an odd meeting, so it is played on neutral ground.
    counts = np.concatenate([at_one, at_other, left - at_one - at_other])
    site = np.repeat([1, -1, 0], len(one)) * _has_hosts(games)
    sides = {"first": np.tile(one, 3), "second": np.tile(other, 3), "site": site}
    rest = pl.DataFrame({name: column.repeat(counts) for name, column in sides.items()})
    return rest.with_columns(date=None).cast(FIXTURE)

"""Ranking."""

from __future__ import annotations

import datetime
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, Unpack

import polars as pl

from graphrank.analysis.circumstances import check
from graphrank.analysis.news.moves import ranks_before, with_moves
from graphrank.api.shortlisting import Among, shortlist
from graphrank.api.sources import Keywords, Source, gather
from graphrank.core.atomic import File
from graphrank.core.errors import NO_SCORES, NOTHING_RATED, InputError, UsageError
from graphrank.core.games import Games
from graphrank.core.interface import option
from graphrank.core.narrowing import as_date
from graphrank.core.options import Count, Day, MethodName
from graphrank.core.players import by_players, point_to_players
from graphrank.ratings import plugins
from graphrank.ratings.pools import rate_pools, standings, tell
from graphrank.ratings.shortlist import Shortlist
from graphrank.ratings.spec import Spec, parse_method
from graphrank.ratings.starters import starters_of
from graphrank.ratings.table import DEFAULT_METHOD

# The options of `rank` that the others beside them do not go with.
APART = {
    "players": ["since", "scores"],
    "starters": ["players", "since", "among", "condition", "scores"],
}
Plugin = TypeVar("Plugin", bound=Callable[..., Any] | File)


def rank(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    among: Among = None,
    min_games: Count = 0,
    since: Day = None,
    players: bool = False,
    starters: bool = False,
    condition: str | None = None,
    scores: bool = False,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Rank the competitors of each pool. Nothing is stored.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method, as NAME or NAME:key=value; `methods()` lists them. In Python,
            any function will do too, here and wherever a method goes: see `register`.
        among: List only this conference, school, competitor or roster, or with "one-per-school"
            each school's best. All games still count. In Python, several go in a list.
        min_games: List only those with at least so many rated games.
        since: Add each one's `move` in places since this day began, and the rank that `was`.
            In Python, both are null for those who were not on the list then.
        players: Rank the players of pairs and line-ups one by one, under `strength`.
        starters: Rank the starters that the games name, such as quarterbacks or pitchers.
        condition: Rank under this condition, such as a surface or a map.
        scores: Add `attack` and `defence`: what each would score and concede against an average.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        One row for each competitor with a rated game, best first within each pool. A narrowed
        list is ranked anew from 1, and `overall` is the rank among all.

    Commands:
        graphrank rank results.csv
        graphrank rank --competition ncaab --season 2016 --method rpi:site=0.4
        graphrank rank results.csv --among "Big Ten" --min-games 5
        graphrank rank results.csv --since 2025-03-10
        graphrank rank results.csv --intervals
        graphrank rank results.csv --what-if "Iowa>Penn State"

    Example:
        >>> graphrank.rank("examples/league.csv", "colley", season=2025)["name"][0]
        'Brinewick'
    """
    spec = parse_method(method)
    spec.asking(starters=starters)
    asked = {"players": players, "starters": starters, "since": since, "among": among}
    asked |= {"condition": condition, "scores": scores}
    for one, others in APART.items():
        if asked[one] and (other := next(filter(asked.get, others), None)):
            raise UsageError(f"Give either {option(other)} or {option(one, True)}.")
    spec = spec.asking(condition=condition, scores=scores)
    only_for = None if since or players or starters or condition or scores else spec
    games = gather(source, keywords, history=spec.history, only_for=only_for, methods=[spec])
    if condition is not None:
        check(games, "condition", condition)
    if starters:
        return _ranked_starters(games, spec, min_games)
    if players:
        return _ranked_players(games, spec, among, min_games)
    point_to_players(games)
    listed = shortlist(games, among, min_games, keywords.get("aliases"))
    ranking = ranked(games, spec, listed, first_day(since, keywords))
    if scores and "attack" not in ranking.columns:
        raise InputError(NO_SCORES.format(option("scores", True)))
    return ranking


def _ranked_players(games: Games, spec: Spec, among: Among, min_games: int) -> pl.DataFrame:
    from graphrank.analysis.players import player_standings  # it is slow to import

    spec.asking(players=True)
    ranking = shortlist(by_players(games), among, min_games).of(player_standings(games, spec))
    if ranking.is_empty():
        raise InputError(
            f"No player is left to list. Lower {option('min_games')}, or widen {option('among')}."
        )
    return ranking


def _ranked_starters(games: Games, spec: Spec, min_games: int) -> pl.DataFrame:
    check(games, "starter", None)
    lists = [starters_of(part, min_games) for part in rate_pools(games, [spec])]
    if not any(map(len, lists)):
        raise InputError(f"No starter is left to list. Lower {option('min_games')}.")
    return pl.concat(filter(len, lists))


def first_day(since: Day, keywords: Keywords) -> datetime.date | None:
    first, end = (None if day is None else as_date(day) for day in (since, keywords.get("before")))
    if first and end and first >= end:
        raise InputError(f"{option('since')} must be an earlier day than {option('before')}.")
    return first


def ranked(
    games: Games, spec: Spec, listed: Shortlist, since: datetime.date | None
) -> pl.DataFrame:
    rated = rate_pools(games, [spec])
    if not rated:
        raise InputError(NOTHING_RATED)
    tell(rated, [spec])
    ranking = listed.of(standings(rated))
    if ranking.is_empty():
        raise InputError(
            f"Nobody is left on the list. Lower {option('min_games')}, or widen {option('among')}."
        )
    if since is None:
        return ranking
    return with_moves(ranking, ranks_before(games, spec, listed, since), games, spec, since)


def methods() -> pl.DataFrame:
    """List the rating methods and their settings.

    Returns:
        One row for each `method`: a `summary` of what it measures, and its default `settings`.

    Commands:
        graphrank methods

    Example:
        >>> "colley" in graphrank.methods()["method"]
        True
    """
    return pl.DataFrame(
        {
            "method": method.name,
            "summary": method.summary,
            "settings": ",".join(
                f"{name}={_shown(setting)}" for name, setting in method.settings.items()
            ),
        }
        for method in plugins.all_methods()
    )


def register(plugin: Plugin) -> Plugin:
    """Let a function be named as a method, as in a blend or a grid of settings.

    The function gets one pool as a `networkx.DiGraph`, with an edge from loser to winner whose
    `weight` is the wins, and returns a score for each node. If its first parameter is annotated
    `csr_array` it gets the matrix of `to_scipy`, and if `pl.DataFrame` a table of the games.
    Its other parameters are its settings.

    Args:
        plugin: The function, or a Python file whose public functions are methods.

    Returns:
        `plugin`, so that this can be a decorator.

    Example:
        >>> @graphrank.register
        ... def net_wins(graph, penalty=1):
        ...     return {n: graph.in_degree(n) - penalty * graph.out_degree(n) for n in graph}
        >>> graphrank.rank("examples/league.csv", "net_wins:penalty=2", season=2025)["rank"][0]
        1
    """
    if isinstance(plugin, str | os.PathLike):
        plugins.register_file(Path(plugin))
    else:
        plugins.register(plugins.method_of(plugin))
    return plugin


def _shown(setting: inspect.Parameter) -> str:
    if setting.default is setting.empty:
        return "NAME"
    return "auto" if setting.default is None else str(setting.default).lower().removesuffix(".0")

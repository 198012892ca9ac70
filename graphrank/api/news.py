"""The week's news: histories, movers and upsets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Unpack, cast

import polars as pl

from graphrank.analysis.forecast.chances import seasons_needed
from graphrank.analysis.news import history as histories
from graphrank.analysis.news import moves
from graphrank.analysis.news import upsets as surprises
from graphrank.api.ranking import ranked
from graphrank.api.shortlisting import Among, shortlist
from graphrank.api.sources import Keywords, Source, gather
from graphrank.core.fits import fitting_once
from graphrank.core.narrowing import as_date
from graphrank.core.notes import each_note_once
from graphrank.core.options import Count, Day, MethodName, Option, several
from graphrank.core.results import Result
from graphrank.ratings.spec import parse_method
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.views.results import describe_tables


@dataclass(frozen=True, repr=False)
class News(Result):
    """The tables of `graphrank.upsets` and `graphrank.movers`; None where not asked for."""

    upsets: pl.DataFrame | None
    movers: pl.DataFrame | None


def history(
    source: Source = None,
    names: Annotated[str | Sequence[str], Option(flag="--name", positional=True)] = (),
    method: MethodName = DEFAULT_METHOD,
    *,
    every: Literal["day", "week", "month", "year"] | None = None,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Give ranks and scores over time. No date's figures draw on later games.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        names: The competitors to follow, by name or id. Without any, all are followed.
        method: The rating method; `methods()` lists them.
        every: How often to rank. By default, as often as gives a season at most 50 dates and is
            quick.
        among: Count places only among this conference, school or roster, as `rank` does.
        min_games: Count places only among those with at least so many rated games by each date.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The `date`, `name`, `rank` and `score` of each, after the last games of each period.

    Commands:
        graphrank history Iowa "Penn State" results.csv --plot ranks.png
        graphrank history --season 2025 --every week --method elo --format csv

    Example:
        >>> graphrank.history("examples/league.csv", "Brinewick", "colley")["rank"][-1]
        1
    """
    spec = parse_method(method)
    games = gather(source, keywords, history=spec.history)
    listed = shortlist(games, among, min_games, keywords.get("aliases"))
    return histories.history(games, spec, several(names), listed, every)


def news(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    since: Day = None,
    show: Literal["upsets", "movers"] | None = None,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> News:
    """List the week's biggest upsets and moves.

    An upset is judged by the chance that its winner had before the game.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method; `methods()` lists them.
        since: The first day whose games are news. By default, the last seven days are.
        show: Only this table. Formats that hold one table give the upsets unless told.
        among: Only the news of this conference, school or roster, as `rank` lists them.
        min_games: Only the news of those with at least so many rated games.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The tables `upsets` and `movers`, as the functions of those names give them.

    Commands:
        graphrank news results.csv
        graphrank news results.csv --since 2024-11-25 --among "Big Ten"
        graphrank news results.csv --show movers --format markdown

    Example:
        >>> graphrank.news("examples/league.csv", "colley").upsets["chance"].max() < 0.5
        True
    """
    spec = parse_method(method)
    history = spec.history if show == "movers" else seasons_needed(spec)
    games = gather(source, keywords, history=history)
    listed = shortlist(games, among, min_games, keywords.get("aliases"))
    moves.check_dated(games)
    first = moves.latest_week(games) if since is None else as_date(since)
    games = moves.playing_since(games, first, history)
    with each_note_once(), fitting_once():
        before, wins, biggest = moves.ranks_before(games, spec, listed, first), None, None
        if show != "movers":
            wins = surprises.upsets(games, spec, listed, first, before)
        if show != "upsets":
            moved = moves.with_moves(ranked(games, spec, listed, None), before, games, spec, first)
            biggest = moves.biggest_moves(moved, games, first)
    return News(wins, biggest).told_by(describe_tables)


def movers(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    since: Day = None,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """List those who have played and whose rank has changed, the biggest moves first.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method; `methods()` lists them.
        since: The first day whose games are news. By default, the last seven days are.
        among: Count places only among this conference, school or roster, as `rank` does.
        min_games: Count places only among those with at least so many rated games.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        Rows of `rank` with `since`.

    Example:
        >>> moves = graphrank.movers("examples/league.csv", "colley", since="2025-03-01")["move"]
        >>> moves.abs().is_sorted(descending=True)
        True
    """
    found = news(
        source, method, since=since, show="movers", among=among, min_games=min_games, **keywords
    )
    return cast(pl.DataFrame, found.movers)


def upsets(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    since: Day = None,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """List the games that the less likely side won, the biggest upsets first.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The method that forecasts each game, from the days before it.
        since: The first day whose games are news. By default, the last seven days are.
        among: Only the games with a side among these, as in `rank`.
        min_games: Only the games with a side that has at least so many rated games.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        One row for each game, with the `chance` that its winner had. `site` is the winner's, and
        `winner_rank` and `loser_rank` are from before `since`.

    Example:
        >>> graphrank.upsets("examples/league.csv", since="2025-03-01")["chance"].max() < 0.5
        True
    """
    found = news(
        source, method, since=since, show="upsets", among=among, min_games=min_games, **keywords
    )
    return cast(pl.DataFrame, found.upsets)

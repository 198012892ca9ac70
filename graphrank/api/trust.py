"""How far a ranking can be trusted."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Unpack

import polars as pl

from graphrank.analysis.structure.components import Components, find_components
from graphrank.analysis.structure.links import Links, find_links
from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.analysis.uncertainty.intervals import with_intervals
from graphrank.analysis.uncertainty.suggestions import best_new_games
from graphrank.api.ranking import first_day, ranked
from graphrank.api.shortlisting import Among, shortlist
from graphrank.api.sources import Keywords, Source, check_keywords, gather
from graphrank.core.errors import InputError
from graphrank.core.fits import fitting_once
from graphrank.core.options import Count, Day, MethodName, Option, Positive
from graphrank.core.players import point_to_players
from graphrank.ratings.spec import parse_method
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.views.components import describe_components
from graphrank.views.links import describe_links

if TYPE_CHECKING:
    from graphrank.store.database import Database


def components(
    source: Source = None,
    *,
    write: Annotated[bool, Option(local=True)] = True,
    **keywords: Unpack[Keywords],
) -> Components:
    """Find who can be compared with whom, and which games that rests on.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        write: Whether to mark the components, communities and bridges in Neo4j. That is done
            only for whole pools read from it, so not with `conference` or `before`.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        A result that prints as a short report, with five tables. `competitors` and `pools` have
        a row for each. `strong` lists the groups within which chains of wins lead from everybody
        to everybody, and `order` says which of those beat which. `bridges` lists the games
        without which a component would split.

    Commands:
        graphrank components results.csv
        graphrank components results.csv --show bridges
        graphrank components --competition ncaaf --format json

    Example:
        >>> graphrank.components("examples/league.csv", season=2025).pools["components"].item()
        2
    """
    with _database_to_mark(source, write, keywords) as database:
        found = find_components(gather(source, keywords))
        if database:
            from graphrank.store.network import store_components

            store_components(database, found.pools, found.competitors, found.bridges)
    return found.told_by(describe_components)


def links(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    write: Annotated[bool, Option(local=True)] = True,
    reversals: bool = True,
    **keywords: Unpack[Keywords],
) -> Links:
    """Measure how firmly the conferences are tied together.

    It also says how sure their gaps are. Where a pool names no conferences, the communities of its
    schedule stand in.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method whose scores are compared.
        write: Whether to store the conferences and their links in Neo4j. That is done only for
            whole pools read from it, so not with `conference` or `before`.
        reversals: Whether to count the results whose reversal would end one conference's
            dominance of another. This takes most of the time; without it, the counts are blank.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        A result that prints as a short report, with four tables. `pairs` has a row for each pair
        of conferences, `conferences` and `pools` have a row for each, and `members` gives the
        conference that each competitor counts for.

    Commands:
        graphrank links results.csv
        graphrank links results.csv --method colley --show pairs
        graphrank links results.csv --suggest 10
        graphrank links ladder.csv --suggest 4 --among Ana --among Bo --among Cy

    Example:
        >>> found = graphrank.links("examples/league.csv", "colley", season=2025)
        >>> found.pairs.select("stronger", "weaker", "games", "comparable").row(0)
        ('Coast', 'Islands', 0, False)
    """
    spec = parse_method(method)
    with _database_to_mark(source, write, keywords) as database, fitting_once():
        games = gather(source, keywords, history=history_for(spec))
        found = find_links(games, spec, reversals=reversals)
        if database:
            from graphrank.store.network import store_links

            store_links(database, found.pools, found.conferences, found.pairs)
    return found.told_by(describe_links)


def rank_intervals(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    seed: Count = 0,
    level: Annotated[float, Option(between=(0, 1), metavar="SHARE")] = 0.9,
    since: Day = None,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Rank, and add how high or low each competitor could really be.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method; `methods()` lists them.
        seed: The seed of the random draws.
        level: The share of the drawn ranks that a range includes.
        since: Add each one's move since this day began, as `rank` does.
        among: List only these, as in `rank`. The ranges are then of places on that list.
        min_games: List only those with at least so many rated games.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The table of `rank`, with the best and worst plausible ranks as `rank_low` and
        `rank_high`. Under `strength` they are ranks by true ability. Under another method they
        are its ranks in seasons that those abilities might have produced.

    Example:
        >>> ranking = graphrank.rank_intervals("examples/league.csv", "colley", season=2025)
        >>> ranking.select("name", "rank_low", "rank_high").row(0)
        ('Brinewick', 1, ...)
    """
    if not 0 < level < 1:
        raise InputError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
    spec = parse_method(method)
    games = gather(source, keywords, history=history_for(spec))
    point_to_players(games)
    with fitting_once():
        listed = shortlist(games, among, min_games, keywords.get("aliases"))
        ranking = ranked(games, spec, listed, first_day(since, keywords))
        ranges = with_intervals(games, spec, ranking, seed, level)
    return ranges.select(pl.exclude("move", "was"), "^(move|was)$")


def suggest_games(
    source: Source = None,
    count: Annotated[Positive, Option(flag="--suggest", most_served=100)] = 10,
    *,
    among: Among = None,
    min_games: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Choose the games that would most firm up the ranking, newcomers and rematches included.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        count: List so many games for each pool that would most firm it up; at most 1,000.
        among: Suggest games only among those present, who are named as in `rank`.
        min_games: Suggest none for those with fewer rated games, such as visitors.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        One row for each game, which is the best one given those before it. `gain` is the share
        of today's variance in ranks that it should remove, and `total_gain` is the running sum.

    Example:
        >>> graphrank.suggest_games("examples/league.csv", 3, season=2025)["order"].to_list()
        [1, 2, 3]
    """
    games = gather(source, keywords, history=history_for(None))
    with fitting_once():
        listed = shortlist(games, among, min_games, keywords.get("aliases"))
        present = ranked(games, parse_method(DEFAULT_METHOD), listed, None).drop_nulls("rank")
        return best_new_games(games, present, count)


@contextmanager
def _database_to_mark(source: Source, write: bool, keywords: Keywords) -> Iterator[Database | None]:
    """Neo4j, with loads kept out, or None if nothing is to be stored.

    Figures of part of a pool would be false if stored as the pool's.
    """
    partial = any(keywords.get(part) is not None for part in ("conference", "before", "cypher"))
    if source is not None or partial or not write:
        yield None
        return
    from graphrank.store.network import holding

    check_keywords(keywords)
    with holding(keywords) as database:
        yield database

"""Wrestling by school."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, TypeAlias, Unpack, overload

import polars as pl

from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.analysis.wrestling import seeding as meetings
from graphrank.analysis.wrestling.duals import Dual, Mat
from graphrank.analysis.wrestling.seeding import Seeding
from graphrank.analysis.wrestling.squads import Change, Squads
from graphrank.api.sources import Keywords, Source, gather
from graphrank.core.choosing import one_season
from graphrank.core.errors import InputError
from graphrank.core.games import SITES, Games
from graphrank.core.interface import option
from graphrank.core.notes import warn
from graphrank.core.options import Count, Option, Side, pairs
from graphrank.numerics.streams import seeded
from graphrank.reading.lists import Listing, read_seeds
from graphrank.views.results import describe_dual, describe_seeding

Lineup: TypeAlias = Annotated[
    Mapping[str, str | int | None] | Sequence[Change], Option(metavar="NAME=WEIGHT", parse=pairs)
]
Site = Literal["home", "away", "neutral"]


@overload
def duals(
    source: Source = None, *, lineup: Lineup = (), **keywords: Unpack[Keywords]
) -> pl.DataFrame: ...
@overload
def duals(
    source: Source,
    first: str,
    second: str,
    *,
    lineup: Lineup = (),
    site: Site = "neutral",
    seed: Count = 0,
    **keywords: Unpack[Keywords],
) -> Dual: ...
def duals(
    source: Source = None,
    first: Side = None,
    second: Side = None,
    *,
    lineup: Lineup = (),
    site: Site = "neutral",
    seed: Count = 0,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame | Dual:
    """Forecast a dual meet between two schools or, without names, rank the schools.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        first: One school.
        second: Its opponent.
        lineup: A change to the likely line-ups: a wrestler's weight, or "out". In Python, give a
            mapping by name.
        site: Where the first school wrestles.
        seed: The same seed gives the same answer.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        For two schools, the tables `result`, `bouts` and `scores`, all seen from the first.
        Otherwise a row for each school, with the `margin` of its average dual in team points.

    Commands:
        graphrank duals bouts.csv
        graphrank duals Iowa "Penn State" bouts.csv
        graphrank duals Iowa "Penn State" --lineup "Drake Ayala=141" --lineup "Kyle Parco=out"

    Example:
        >>> dual = graphrank.duals("examples/wrestling.csv", "Highcombe", "Cairnford")
        >>> dual.bouts["weight"].to_list()
        ['125', '133', '141', '149']
        >>> graphrank.duals("examples/wrestling.csv").height
        12
    """
    sites = {name: sign for sign, name in SITES.items()}
    if site not in sites:
        raise InputError(f"There is no site '{site}'. Use home, away or neutral.")
    if (first is None) != (second is None):
        raise InputError("Name two schools for a dual, or none to rank them all.")
    if first is None and sites[site]:
        raise InputError(f"{option('site')} says where one school meets another. Name the two.")
    changes = list(lineup.items() if isinstance(lineup, Mapping) else lineup)
    if not all(isinstance(change, tuple | list) and len(change) == 2 for change in changes):
        raise InputError("Give the line-up as names with their weights, as in {'Ann Lee': 133}.")
    squads = Squads(_season(source, keywords))
    if first is None or second is None:
        lineups = squads.lineups(changes)
        if lineups["school"].n_unique() < 2:
            raise InputError("Only one school has wrestlers here. Give the opponents' schools too.")
        return Mat(squads).ranking(lineups)
    schools = squads.school(first), squads.school(second)
    if schools[0] == schools[1]:
        raise InputError(f"{schools[0]} cannot meet itself. Name two schools.")
    lineups = squads.lineups(changes, schools)
    if lineups.is_empty():
        raise InputError(f"Neither school has a wrestler at {', '.join(squads.weights)}.")
    if sites[site] and not squads.games.table["site"].ne(0).any():
        warn("no bout has a host, so the worth of a home mat is unknown and is left out.")
        site = "neutral"
    dual = Mat(squads).dual(lineups, schools, sites[site], seeded(seed, "dual"))
    return dual.told_by(describe_dual)


def seeding(
    source: Source = None,
    entrants: Listing | None = None,
    *,
    size: Annotated[int, Option(least=2)] = 8,
    **keywords: Unpack[Keywords],
) -> Seeding:
    """Compare each weight's entrants two at a time, head to head and by common opponents.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        entrants: The wrestlers to compare; by default the best at each weight. In Python, a
            DataFrame or names will do for a file.
        size: How many of the best to take, without `entrants`.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        The matrices `head_to_head` and `common_opponents`, in order of `strength`, and `pairs`,
        which has their figures as numbers.

    Commands:
        graphrank seeding bouts.csv --division 133
        graphrank seeding bouts.csv --entrants entries.csv --show pairs --output pairs.xlsx

    Example:
        >>> graphrank.seeding("examples/wrestling.csv", division=125, size=3).pairs.height
        6
    """
    listed = None if entrants is None else read_seeds(entrants)
    games = _season(source, keywords, [] if listed is None else listed["season"].drop_nulls())
    return meetings.seeding(games, listed, size).told_by(describe_seeding)


def _season(source: Source, keywords: Keywords, among: Iterable[str] = ()) -> Games:
    history = history_for(None)
    return one_season(gather(source, keywords, history=history), history, among)

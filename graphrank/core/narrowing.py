"""Choosing pools, conferences and days, alike for files and for Neo4j."""

import datetime
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypedDict

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Games, Pool, folded
from graphrank.core.interface import option
from graphrank.core.options import Day, Option
from graphrank.core.season_order import natural_order

ALL_HISTORY = 10_000


class Pools(TypedDict, total=False):
    """The keywords that choose whole pools.

    Attributes:
        competition: Only this competition; names it for files that do not.
        season: Only this season.
        division: Only this division or weight class.
    """

    competition: str | None
    season: str | int | None
    division: str | int | None


class Narrowing(Pools, total=False):
    """The keywords that every analysis takes.

    Attributes:
        conference: Only the games among this conference's members; its outside games are dropped.
            To list its members as rated on all games, rank with `among`.
        before: Only games before this day (YYYY-MM-DD).
    """

    conference: str | None
    before: Day


class Selecting(Narrowing, total=False):
    """The keywords that choose among the games in Neo4j.

    Attributes:
        cypher: Only the stored games that this query returns, as relationships or paths.
        parameters: A parameter of `cypher`. In Python, they go in a mapping.
    """

    cypher: Annotated[str | None, Option(metavar="QUERY", local=True)]
    parameters: Annotated[
        Mapping[str, Any] | None,
        Option(flag="--param", short="-p", metavar="KEY=VALUE", local=True),
    ]


def as_date(value: str | datetime.date) -> datetime.date:
    if isinstance(value, datetime.datetime):
        return value.date()
    try:
        return value if isinstance(value, datetime.date) else datetime.date.fromisoformat(value)
    except ValueError:
        raise InputError(f"'{value}' is not a date. Write it as YYYY-MM-DD.") from None


def choose_pools(pools: Iterable[Pool], narrowing: Narrowing) -> list[Pool]:
    """The pools that match; an error that lists what there is when none does."""
    chosen = list(pools)
    for index, part in enumerate(POOL):
        if (wanted := narrowing.get(part)) is not None:
            present = sorted({pool[index] for pool in chosen})
            matches = [name for name in present if name == str(wanted)] or [
                name for name in present if name.casefold() == str(wanted).casefold()
            ]
            if not matches:
                raise _not_found(part, str(wanted), present)
            chosen = [pool for pool in chosen if pool[index] in matches]
    return chosen


def with_history(chosen: Iterable[Pool], pools: Sequence[Pool], history: int) -> list[Pool]:
    """`chosen`, and with any history all divisions of their seasons and of so many before.

    `pools` must be in order of season.
    """
    if not history:
        return list(chosen)
    wanted: set[tuple[str, str]] = set()
    seasons = seasons_in_order(pools)
    place = {season: index for index, season in enumerate(seasons)}
    for competition, season in {pool[:2] for pool in chosen}:
        last = place[competition, season]
        window = seasons[max(0, last - history) : last + 1]
        wanted.update(pair for pair in window if pair[0] == competition)
    return [pool for pool in pools if pool[:2] in wanted]


def seasons_in_order(pools: Iterable[Pool]) -> list[tuple[str, str]]:
    """The distinct competitions and seasons of pools that are in order of season."""
    return list(dict.fromkeys(pool[:2] for pool in pools))


def season_names(games: Games, among: Iterable[str]) -> list[str]:
    """These seasons from the earliest. Only their names can order those of several competitions."""
    wanted = set(among)
    pools = games.in_order(pool for pool in pools_of(games) if pool.season in wanted)
    names = list(dict.fromkeys(pool.season for pool in pools))
    return sorted(names, key=natural_order) if len({pool[0] for pool in pools}) > 1 else names


def pools_of(games: Games, *, selected: bool = False) -> list[Pool]:
    competitors = games.competitors.filter("selected") if selected else games.competitors
    return [Pool(*row) for row in competitors.select(POOL).unique(maintain_order=True).rows()]


def in_pools(pools: Iterable[Pool]) -> pl.Expr:
    """True for the rows of `competitors` that lie in these pools."""
    return pl.concat_str(POOL, separator="\0").is_in(["\0".join(pool) for pool in pools])


def select_pools(games: Games, pools: Collection[Pool], history: int = 0) -> Games:
    """Select these pools, keeping `history` earlier seasons beside them, unselected."""
    games = replace(games, competitors=games.competitors.with_columns(selected=in_pools(pools)))
    return games.where(in_pools(with_history(pools, games.in_order(pools_of(games)), history)))


def narrow(games: Games, narrowing: Narrowing, history: int = 0) -> Games:
    """Select the matching pools, keeping `history` earlier seasons beside them, unselected."""
    chosen = choose_pools(pools_of(games, selected=True), narrowing)
    if len(chosen) < len(pools_of(games)):
        games = select_pools(games, chosen, history)
    if (conference := narrowing.get("conference")) is not None:
        inside = folded(pl.col("conference")).eq_missing(folded(pl.lit(conference)))
        listed = games.competitors.filter("selected")
        if listed.filter(inside).is_empty():
            raise _not_found("conference", conference, sorted(set(listed["conference"]) - {None}))
        games = games.where(inside)
    if (before := narrowing.get("before")) is None:
        return games
    day = as_date(before)
    if undated := games.table["date"].null_count():
        raise InputError(
            f"{undated:,} games have no date, so they cannot be put before or after {day}. "
            f"Add their dates, or leave out {option('before')}."
        )
    return until(games, day)


def until(games: Games, start: datetime.date) -> Games:
    """Without what is known to have been played from `start` on, or published after it."""
    return replace(
        games,
        table=games.table.filter(pl.col("date").lt(start).fill_null(True)),
        rankings=games.rankings.filter(pl.col("date").le(start).fill_null(True)),
    )


def _not_found(part: str, wanted: str, present: Sequence[str]) -> InputError:
    named = [name for name in present if name]
    if not named:
        return InputError(f"These games have no {part}. Leave out {option(part)}.")
    listing = ", ".join(named[:30]) + (", ..." if len(named) > 30 else "")
    return InputError(
        f"There is no {part} '{wanted}'.{did_you_mean(wanted, named)} Choose from: {listing}."
    )

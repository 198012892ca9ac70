"""Choosing the pool and the moment that a question is about, where the user names neither."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.core.errors import NOTHING_RATED, InputError
from graphrank.core.games import COUNTS, POOL, SIDES, Games, Pool
from graphrank.core.interface import option
from graphrank.core.naming import find, places_of
from graphrank.core.narrowing import narrow, season_names
from graphrank.core.notes import inform
from graphrank.core.weight_classes import competes_elsewhere

SEASON = ["competition", "season"]
# What a question may say of itself. Null says nothing.
STATED = pl.Schema({"date": pl.Date, "season": pl.String, "division": pl.String})


class Place(NamedTuple):
    pool: Pool
    rows: list[int]  # of `competitors`, one per name
    choice: str | None  # what to tell the user, if there were other pools


def latest_of(sizes: Mapping[Pool, int]) -> list[Pool]:
    """Of pools in order of season, those of each competition's latest season, largest first."""
    latest = {pool.competition: pool.season for pool in sizes}
    pools = (pool for pool in sizes if pool.season == latest[pool.competition])
    return sorted(pools, key=lambda pool: (-sizes[pool], pool))


def sizes_of(games: Games) -> dict[Pool, int]:
    """How many have a rated game in each selected pool that has any, in order of season."""
    playing = games.competitors[games.table.filter(COUNTS).unpivot(SIDES)["value"].unique()]
    sizes = playing.filter("selected").group_by(POOL).len().rows()
    if not sizes:
        raise InputError(NOTHING_RATED)
    size_of = {Pool(*pool): size for *pool, size in sizes}
    return {pool: size_of[pool] for pool in games.in_order(size_of)}


def one_season(games: Games, history: int, among: Iterable[str] = ()) -> Games:
    """Select the latest selected season with a played game; one of `among`, if it has any."""
    playing = games.competitors[games.table["winner"].unique()].filter("selected")
    competitions = sorted(playing["competition"].unique())
    if len(competitions) > 1:
        raise InputError(f"Choose a {option('competition')} from: {', '.join(competitions)}.")
    seasons = season_names(games, playing["season"].unique())
    if (wanted := set(among)) and seasons != [""]:
        if wanted.isdisjoint(seasons):
            raise InputError(
                f"The list is for other seasons than the games ({', '.join(seasons)}). "
                f"Check its season column, or give another {option('season')}."
            )
        seasons = [season for season in seasons if season in wanted]
    if seasons[1:]:
        inform("Taking season %s, the latest; %s picks another.", seasons[-1], option("season"))
    return narrow(games, {"competition": competitions[0], "season": seasons[-1]}, history)


def locate(games: Games, names: Sequence[str]) -> Place:
    """The pool to speak of: the latest season that they played, then their busiest pool in it.

    For wrestlers, the class in which they now compete comes before the busiest.
    """
    found = [find(games, name) for name in names]
    entry = pl.lit(0, pl.UInt32)
    sides = {str(side): pl.select(row=rows, entry=entry) for side, rows in enumerate(found)}
    shared = _shared_pools(games, sides, STATED.to_frame().clear(1))
    if shared.is_empty():
        last = [Pool(*games.competitors.select(POOL).row(int(rows[-1]))) for rows in found]
        where = ", ".join(f"{name} in {pool}" for name, pool in zip(names, last, strict=True))
        raise InputError(f"They are never ranked together ({where}). Name two of the same pool.")
    pool, rows = Pool(*shared.select(POOL).row(0)), [shared[side][0] for side in sides]
    if twice := [name for name, row in zip(names, rows, strict=True) if rows.count(row) > 1]:
        raise InputError(f"'{twice[0]}' is on both sides. Name two different competitors.")
    choice = None
    if differing := [part for part in POOL if shared[part].n_unique() > 1]:
        is_present = games.competitors["kind"][rows[0]] == "Wrestler" and not (
            competes_elsewhere(games)[rows].any()
        )
        why = "the latest played" if "season" in differing or is_present else "the busiest"
        options = " or ".join(map(option, differing))
        choice = f"Taking {pool}, {why} of {shared.height} pools; {options} picks another."
    return Place(pool, rows, choice)


def locate_pairs(games: Games, pairs: pl.DataFrame) -> pl.DataFrame:
    """`pairs` with its names, `first` and `second`, as rows of the pool that `locate` chooses.

    Each pair's own `date`, `season` and `division`, where not null, come before that rule.
    """
    sides = {side: places_of(games, pairs[side]) for side in ("first", "second")}
    shared = _shared_pools(games, sides, pairs.select(*STATED))
    best = shared.with_columns(readings=pl.len().over("entry", *POOL)).filter(
        pl.col("entry").is_first_distinct(),
        pl.col("readings") == 1,
        pl.col("first") != pl.col("second"),
    )
    if best.height < pairs.height:
        failed = min(set(range(pairs.height)) - set(best["entry"]))
        locate(games, pairs.select(*sides).row(failed))  # raises the reason
    return pairs.with_columns(best["first"], best["second"])


def _shared_pools(
    games: Games, sides: Mapping[str, pl.DataFrame], stated: pl.DataFrame
) -> pl.DataFrame:
    """Each `entry` with every pool that has all its sides, best first, and their rows in it.

    Each side comes as the pairs of an `entry` and a `row` that it may mean.
    """
    shared, *others = (
        games.competitors.select(POOL)[own["row"]].with_columns(own["entry"], **{side: own["row"]})
        for side, own in sides.items()
    )
    for other in others:
        shared = shared.join(other, ["entry", *POOL])
    shared = shared.join(games.spans(), SEASON, "left").sort(*sides)
    said = stated[shared["entry"]]
    played = _played_before(games, shared.select(*sides), said["date"])
    moved = competes_elsewhere(games)[shared.select(*sides).to_numpy()]
    seasons = season_names(games, shared["season"].unique())
    preference = [
        shared["division"].eq_missing(said["division"]) & shared["division"].ne(""),
        shared["season"].eq_missing(said["season"]) & shared["season"].ne(""),
        said["date"].is_between(shared["opening"], shared["closing"]).fill_null(False),
        pl.Series(played.min(axis=1) > 0),
        shared["season"].cast(pl.Enum(seasons)),
        pl.Series(~moved.any(axis=1)) | said["date"].is_not_null(),
        pl.Series(played.sum(axis=1)),
    ]
    keys = (key.alias(f"key{place}") for place, key in enumerate(preference))
    descending = [False, *[True] * len(preference)]
    return shared.sort("entry", *keys, descending=descending, maintain_order=True)


def _played_before(games: Games, rows: pl.DataFrame, days: pl.Series) -> np.ndarray:
    """How many rated games each of `rows` had played before its day, or in all if that is null."""
    # A competitor's row and a day share one number, so that one search serves every row.
    earliest, latest = -(2**30), 2**30
    asked = pl.col("value").is_in(rows.unpivot()["value"].cast(pl.Int32).implode())
    appearances = games.table.filter(COUNTS).unpivot(SIDES, index="date").filter(asked)
    day = appearances["date"].cast(pl.Int64).fill_null(earliest).to_numpy()
    played = np.sort((appearances["value"].to_numpy().astype(np.int64) << 32) + day)
    starts = rows.to_numpy().astype(np.int64) << 32
    ends = starts + days.cast(pl.Int64).fill_null(latest).to_numpy()[:, None]
    counts: np.ndarray = played.searchsorted(ends) - played.searchsorted(starts + earliest)
    return counts


def rows_listed(games: Games, listed: pl.DataFrame) -> pl.DataFrame:
    """A list's entries for the selected pools, in order, each with its `row`, `id` and pool."""
    selected = games.competitors.filter("selected")
    for part in ("season", "division"):
        present = set(selected[part])
        if present == {""}:
            listed = listed.with_columns(pl.lit(None, pl.String).alias(part))
        listed = listed.filter(pl.col(part).is_in(present).fill_null(True))
    places = places_of(games, listed["name"])
    given = listed["division"].gather(places["entry"])
    places = places.filter((given == places["division"]).fill_null(True))
    if listed["division"].is_null().all():
        # Some wrestle at two weights: take the one that most of the list has in common.
        places = places.with_columns(size=pl.len().over(POOL))
        places = places.filter(pl.col("size") == pl.max("size").over("entry"))
    once = set(places.filter(pl.col("entry").is_unique())["entry"])
    if doubtful := [entry for entry in range(listed.height) if entry not in once]:
        raise _not_one(games, *listed.select("name", "division").row(doubtful[0]))
    names = games.competitors["name"].gather(places["row"])
    return listed.drop("season", "division").with_columns(names, *places.select("row", "id", *POOL))


def _not_one(games: Games, name: str, division: str | None) -> InputError:
    """Why this entry of a list is not exactly one competitor."""
    pools = [Pool(*pool) for pool in games.competitors[find(games, name)].select(POOL).rows()]
    remedy = "Mend the list" if division else "Add a division column to the list"
    return InputError(
        f"{name} is in {' and '.join(map(str, pools))}"
        + (f", not in division {division}" if division else "")
        + f". {remedy}."
    )

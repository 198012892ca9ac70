"""Placing each fixture in the latest season that its sides reach, so that all known games count."""

from dataclasses import replace
from difflib import get_close_matches

import polars as pl

from graphrank.core.choosing import SEASON, locate_pairs
from graphrank.core.errors import InputError
from graphrank.core.games import COMPETITORS, COUNTS, ENDS, POOL, SIDES, Games, conform, folded
from graphrank.core.interface import option
from graphrank.core.naming import find, places_of
from graphrank.core.narrowing import pools_of
from graphrank.core.notes import inform
from graphrank.core.words import counted, listed

# A fixture opens a new season if it is so many days after the last one's first and last games.
AFTER_OPENING, AFTER_CLOSING = 300, 30
# How alike a slip is to its name; less will do if that is in the last season but not in the list.
SLIP, SLIP_FOR_ABSENT = 0.8, 0.65


def placed(games: Games, pairs: pl.DataFrame) -> tuple[Games, pl.DataFrame]:
    """As `locate_pairs`, with the games in which each side has a row in its fixture's pool."""
    names = pairs.with_row_index("entry").unpivot(ENDS, index="entry", value_name="name")
    found = places_of(games, names["name"])
    found = found.with_columns(*names.select("entry", "name")[found["entry"]])
    is_new = ~pl.col("name").is_in(found["name"].implode())
    _check_newcomers(games, names.filter(is_new)["name"].unique().sort(), found)
    hosts = _host_pools(games, pairs, found)
    sides = names.join(hosts, "entry")
    # Whoever is in another division of that season cannot be in this one too.
    absent = sides.join(found, ["name", *SEASON], "anti").unique(["name", *SEASON], keep="first")
    seen = found.sort("row").unique(["name", "competition"], keep="last")
    absent = absent.join(seen.select("name", "competition", "row"), ["name", "competition"], "left")
    carried = absent.drop_nulls("row")
    new = absent.filter(is_new).select(*POOL, "name", "kind", id=folded(pl.col("name")))
    if absent.height:
        seasons = dict.fromkeys([*games.seasons, *hosts.select(SEASON).rows()])
        moved = games.competitors[carried["row"]].with_columns(*carried.select(POOL))
        everyone = pl.concat([games.competitors, moved, conform(new, COMPETITORS)], how="diagonal")
        everyone = everyone.unique([*POOL, "id"], keep="first", maintain_order=True)
        whole = Games.of(everyone, games.table, games.fixtures, games.rankings)
        in_order = tuple(sorted(seasons, key=lambda pair: pair[0]))
        games = replace(whole, seasons=in_order, rules=games.rules)
    season = pairs.with_row_index("entry").join(hosts, "entry", "left", maintain_order="left")
    return games, locate_pairs(games, pairs.with_columns(season=season["season_right"]))


def _host_pools(games: Games, pairs: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """For each `entry`, the pool in which one of its sides played last, or its successor."""
    order = pl.DataFrame(games.seasons, dict.fromkeys(SEASON, pl.String), orient="row")
    order = order.with_row_index("place").with_columns(
        following=pl.col("season").shift(-1).over("competition")
    )
    played = games.table.filter(COUNTS).unpivot(SIDES, index="date", value_name="row")
    rows = played.group_by(pl.col("row").cast(pl.UInt32)).agg(
        debut=pl.min("date"), last=pl.max("date"), games=pl.len()
    )
    rows = rows.hstack(games.competitors.select(*POOL, "kind", "selected")[rows["row"]])
    rows = (
        rows.filter("selected")
        .join(order, SEASON)
        .with_columns(opening=pl.min("debut").over(SEASON), closing=pl.max("last").over(SEASON))
    )
    asked = pairs.select("date", stated="season", wanted="division").with_row_index("entry")
    # Two newcomers go where the most games were played.
    usual = rows.sort("place", "games").select("row").tail(1)
    strangers = asked.join(found, "entry", "anti").select("entry").join(usual, how="cross")
    options = pl.concat([found.select("entry", "row", "name"), strangers], how="diagonal")
    date, season, stated = pl.col("date"), pl.col("season"), pl.col("stated")
    options = (
        options.join(rows, "row")
        .join(asked, "entry")
        .with_columns(
            is_shared=pl.col("name").n_unique().over("entry", *POOL) > 1,
            has_both=pl.col("name").n_unique().over("entry", *SEASON) > 1,
        )
    )
    best = options.sort(
        season.eq_missing(stated),
        (pl.col("opening") <= date).fill_null(True),
        "place",
        pl.col("division").eq_missing(pl.col("wanted")),
        "is_shared",
        "games",
        "division",
    ).unique("entry", keep="last")
    is_over = (date - pl.col("opening")).dt.total_days() > AFTER_OPENING
    is_over &= (date - pl.col("closing")).dt.total_days() > AFTER_CLOSING
    # Teams of two divisions can only meet once one of them has moved.
    is_over |= pl.col("has_both") & ~pl.col("is_shared") & (pl.col("kind") == "Team")
    next_one = pl.coalesce("following", pl.format("after {}", season))
    chosen = pl.when((season == "") | ((stated.fill_null("") == "") & ~is_over.fill_null(False)))
    return best.select(
        "entry",
        "competition",
        "division",
        "kind",
        season=chosen.then(season).when(stated != "").then(stated).otherwise(next_one),
    )


def _check_newcomers(games: Games, unknown: pl.Series, found: pl.DataFrame) -> None:
    """Say who is new, and stop at a name that may be a known one's."""
    if unknown.is_empty():
        return
    if found.is_empty():
        find(games, unknown[0])  # raises: this list is not about these games
    everyone = games.competitors.filter("selected").with_columns(key=folded(pl.col("name")))
    latest = games.in_order(pools_of(games, selected=True))[-1]
    absent = everyone.filter(season=latest.season).join(found, "id", "anti")["key"].to_list()
    spellings = dict(everyone.select("key", "name").rows())
    keys = pl.select(folded(pl.lit(unknown))).to_series()
    for name, key in zip(unknown, keys, strict=True):
        near = get_close_matches(key, spellings, 1, SLIP)
        near += get_close_matches(key, absent, 1, SLIP_FOR_ABSENT)
        near += [each for each in absent if f" {key} " in f" {each} " or f" {each} " in f" {key} "]
        if near:
            raise InputError(
                f"Nobody is named '{name}'. Did you mean '{spellings[near[0]]}'? If so, mend the "
                f"list. If it is a newcomer, read the list with the results, without "
                f"{option('fixtures')}."
            )
    inform(
        "No games are known of %s, so the forecast is that of a typical newcomer: %s.",
        counted(len(unknown), "side"),
        listed(unknown.to_list(), 6),
    )

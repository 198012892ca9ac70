"""Games between pairs or line-ups, prepared so that their players are rated one by one."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import COMPETITORS, COUNTS, POOL, SIDES, Games, conform, folded
from graphrank.core.graph import Graph
from graphrank.core.interface import option
from graphrank.core.notes import inform
from graphrank.core.sparse import Ints

PLAYERS = "players"  # a further column of the competitors: the ids of those whose sum each is
IS_ONE = pl.col(PLAYERS).list.len() == 1


def by_players(games: Games) -> Games:
    """The same games, with each side marked as the sum of its members.

    Each member joins its pools as a competitor too: a side of one, which has no games.
    """
    sides = games.competitors
    if sides["members"].is_null().all():
        raise InputError(
            f"{option('players', True)} needs sides of several players, such as 'Ann/Bea', "
            "and these games have none. Leave it out."
        )
    alone = (
        sides.select(*POOL, "selected", name="members")
        .explode("name")
        .drop_nulls("name")
        .with_columns(id=folded(pl.col("name")), kind=pl.lit("Player"))
        .unique([*POOL, "id"], keep="first", maintain_order=True)
        .join(sides, on=[*POOL, "id"], how="anti")
    )
    return with_sides(games, alone)


def with_sides(games: Games, further: pl.DataFrame) -> Games:
    """With these competitors too, and every competitor's `players`."""
    everyone = pl.concat([games.competitors.select(*COMPETITORS), conform(further, COMPETITORS)])
    ids = pl.coalesce(pl.col("members").list.eval(folded(pl.element())), pl.concat_list("id"))
    marked = Games.of(everyone.with_columns(ids.alias(PLAYERS)), games.table, games.fixtures)
    return replace(marked, assumed=games.assumed)


def player_components(games: Games) -> Ints:
    """For each competitor, its group of players joined by games, numbered from 1."""
    members = games.competitors.select(PLAYERS).with_row_index("side").explode(PLAYERS)
    size, played = games.competitors.height, games.table.filter(COUNTS)
    side, player = members["side"].to_numpy(), members[PLAYERS].rank("dense").to_numpy() + size - 1
    # A side that has not played joins nobody, and goes with its first player.
    joins = (
        np.isin(side, played.select(SIDES).to_numpy())
        | members["side"].is_first_distinct().to_numpy()
    )
    first, second = (
        np.append(played[end], own[joins]) for end, own in zip(SIDES, (side, player), strict=True)
    )
    return Graph.from_arrays(int(player.max()) + 1, first, second).components[:size]


def point_to_players(games: Games) -> None:
    """Say so if some player is in two sides of one pool."""
    members = games.competitors.select(*POOL, "members").drop_nulls("members").explode("members")
    if members.is_duplicated().any():
        inform("Partners change here. To rate them one by one, give %s.", option("players", True))

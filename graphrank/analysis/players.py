"""Ranking the players of pairs and line-ups one by one, and forecasting any line-ups of them."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from graphrank.analysis.forecast.fixtures import unplayed
from graphrank.core.choosing import locate
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Graph, in_play
from graphrank.core.notes import inform, warn
from graphrank.core.players import IS_ONE, PLAYERS, by_players, player_components, with_sides
from graphrank.ratings.pools import ABOUT, APART, COMPONENT_RANK, UNCONVERGED, by_season
from graphrank.ratings.rating import ranks
from graphrank.ratings.spec import Spec

RECORD = ["wins", "losses", "draws"]


def player_standings(games: Games, spec: Spec) -> pl.DataFrame:
    """Each selected pool's players, best first. Each season is rated without the later ones."""
    parts: list[pl.DataFrame] = []
    for window in by_season(by_players(in_play(games)), spec.history):
        graph = Graph.of(window)
        rating = spec(graph)
        if not rating.converged:
            warn("%s: %s.", spec, UNCONVERGED)
        rated = window.competitors.with_columns(
            score=rating.scores,
            **rating.columns,
            **graph.record,
            component=player_components(window),
        )
        parts += map(_listed, rated.filter("selected").partition_by(POOL))
    ranking = pl.concat(parts).sort(*POOL, "rank", "name", "id")
    if (ranking["component"] > 1).any():
        warn("%s.", APART)
    return ranking


def _listed(rated: pl.DataFrame) -> pl.DataFrame:
    """One pool's players, each with the games of all their sides."""
    records = rated.explode(PLAYERS).group_by(id=PLAYERS).agg(pl.col(RECORD).sum())
    players = rated.filter(IS_ONE).drop(RECORD).join(records, "id").sort("id")
    return players.select(
        pl.Series("rank", ranks(players["score"].to_numpy()).astype(np.int64)),
        *("name", "score", "sd", *RECORD),
        pl.col("component").rank("dense").cast(pl.Int64),
        *ABOUT,
    ).select(pl.exclude(ABOUT), COMPONENT_RANK, *ABOUT)


def _lined_up(games: Games, pairs: Sequence[Sequence[Sequence[str]]]) -> tuple[Games, pl.DataFrame]:
    """The games of `by_players` with these pairs of line-ups, and their rows, first and second.

    A line-up is its players' names. Each pair stands in the latest pool that has them all.
    """
    players, sides, choices = games.where(IS_ONE), [], []
    for first, second in pairs:
        pool, rows, choice = locate(players, [*first, *second])
        choices.append(choice)
        for members in (rows[: len(first)], rows[len(first) :]):
            own = players.competitors[members].sort("id")
            named = {part: "/".join(own[part]) for part in ("id", "name")}
            sides.append({**pool._asdict(), **named, "members": own["name"].to_list()})
    if len(choices) == 1 and choices[0]:
        inform("%s", choices[0])
    asked, key = pl.DataFrame(sides), [*POOL, "id"]
    games = with_sides(games, asked.unique(key).join(games.competitors, key, "anti"))
    found = asked.join(games.competitors.with_row_index("row"), key, maintain_order="left")["row"]
    return games, pl.DataFrame({"first": found[::2], "second": found[1::2]})


def asked_of_players(
    games: Games, spec: Spec, pair: tuple[str, str, int] | None, schedule: Games | None
) -> tuple[Games, pl.DataFrame]:
    """The games to learn from, and rows for `foresee`: of a pair, a schedule, or the unplayed."""
    spec.asking(players=True)
    games = by_players(games)
    if pair is not None:
        games, asked = _lined_up(games, [(_names(pair[0]), _names(pair[1]))])
        return games, asked.with_columns(site=pair[2], date=pl.lit(None, pl.Date))
    if schedule is None:
        return games, unplayed(games)
    fixtures = unplayed(schedule)
    sides = [schedule.competitors["name"].gather(fixtures[side]) for side in ("first", "second")]
    games, asked = _lined_up(games, [(_names(a), _names(b)) for a, b in zip(*sides, strict=True)])
    return games, asked.hstack(fixtures.drop("first", "second"))


def _names(side: str) -> list[str]:
    """A slash or a plus comes first, as the other marks can stand within a name."""
    marks = r"[/+]" if re.search(r"[/+]", side) else r"[&;,]|\band\b"
    return [name.strip() for name in re.split(marks, side) if name.strip()] or [side]

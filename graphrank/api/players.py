"""What `rank` and `predict` do when they are asked about players."""

from __future__ import annotations

import re

import polars as pl

from graphrank.analysis.forecast.fixtures import unplayed
from graphrank.analysis.players import lined_up, player_standings
from graphrank.api.shortlisting import Among, shortlist
from graphrank.core.errors import InputError
from graphrank.core.games import Games
from graphrank.core.interface import option
from graphrank.core.players import by_players
from graphrank.ratings.spec import Spec


def ranked_players(games: Games, spec: Spec, among: Among, min_games: int) -> pl.DataFrame:
    spec.asking(players=True)
    listed = shortlist(by_players(games), among, min_games, None)
    ranking = listed.of(player_standings(games, spec))
    if ranking.is_empty():
        raise InputError(
            f"No player is left to list. Lower {option('min_games')}, or widen {option('among')}."
        )
    return ranking


def asked_of_players(
    games: Games, spec: Spec, pair: tuple[str, str, int] | None, schedule: Games | None
) -> tuple[Games, pl.DataFrame]:
    """The games to learn from, and rows for `foresee`: of a pair, a schedule, or the unplayed."""
    spec.asking(players=True)
    games = by_players(games)
    if pair is not None:
        games, asked = lined_up(games, [(_names(pair[0]), _names(pair[1]))])
        return games, asked.with_columns(site=pair[2], date=pl.lit(None, pl.Date))
    if schedule is None:
        return games, unplayed(games)
    fixtures = unplayed(schedule)
    sides = [schedule.competitors["name"].gather(fixtures[side]) for side in ("first", "second")]
    games, asked = lined_up(games, [(_names(a), _names(b)) for a, b in zip(*sides, strict=True)])
    return games, asked.hstack(fixtures.drop("first", "second"))


def _names(side: str) -> list[str]:
    """A slash or a plus comes first, as the other marks can stand within a name."""
    marks = r"[/+]" if re.search(r"[/+]", side) else r"[&;,]|\band\b"
    return [name.strip() for name in re.split(marks, side) if name.strip()] or [side]

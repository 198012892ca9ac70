"""Why a competitor ranks where it does: what each game was worth, and how hard the schedule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from graphrank.analysis.explain.connections import between, from_each_side
from graphrank.analysis.explain.weighing import worth
from graphrank.core.choosing import locate
from graphrank.core.errors import InputError
from graphrank.core.fits import fitting_once
from graphrank.core.games import COUNTS, SIDES, Games, Pool
from graphrank.core.graph import in_play
from graphrank.core.interface import option
from graphrank.core.narrowing import select_pools
from graphrank.core.notes import inform
from graphrank.core.results import Result
from graphrank.core.weight_classes import competes_elsewhere
from graphrank.ratings.pools import RatedPool, rate_pools, standings, tell
from graphrank.ratings.rating import ranks
from graphrank.ratings.spec import Spec, parse_method

FEW_GAMES = 5
# Who is best and who has earned most are each explained with the other beside it.
COUNTERPARTS = {"strength": "resume", "resume": "strength"}


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """The answer to "why are we 14th?", as tables."""

    pool: Pool
    method: str
    ids: tuple[str, ...]  # of the competitor, then of its rivals
    ranking: pl.DataFrame  # the whole pool, with `schedule` (mean opponent) and `schedule_rank`
    games: pl.DataFrame  # theirs, with each one's `effect` on the score and the `rank_without` it
    versus: pl.DataFrame | None  # games that tie it to each rival, by `evidence`
    beside: str | None = None  # a second method, whose score and rank `ranking` has under its name


@fitting_once()
def explain(everything: Games, spec: Spec, name: str, rivals: Sequence[str]) -> Explanation:
    """Explain a rank in the pool that `locate` chooses."""
    pool, rows, choice = locate(everything, [name, *dict.fromkeys(rivals)])
    if choice:
        inform("%s", choice)
    _tell_of_unrated(everything, rows)
    ids = tuple(everything.competitors["id"].gather(rows))
    games = in_play(select_pools(everything, [pool], spec.history))
    beside = COUNTERPARTS.get(spec.method.name)
    settings = {key: value for key, value in spec.settings.items() if key != "reference"}
    others = [replace(parse_method(beside), settings=settings)] if beside else []
    (both,) = rate_pools(games, [spec, *others])
    rated = replace(both, ratings=both.ratings[:1])
    tell([rated], [spec])
    if len(games) > len(rated.graph.winner):
        inform("%s also draws on earlier seasons or other divisions, not listed here.", spec)
    nodes = [int((rated.competitors["id"] == id_).arg_true()[0]) for id_ in ids]
    own = from_each_side(rated, nodes)
    # How hard a schedule was is a matter of the opponents' strength, not of what they earned.
    figures = schedules(replace(both, ratings=both.ratings[spec.method.name == "resume" :]))
    for rating in both.ratings[1:]:
        figures = figures.with_columns(
            pl.Series(beside, rating.scores, nan_to_null=True),
            pl.Series(f"{beside}_rank", rating.ranks, nan_to_null=True).cast(pl.Int64),
        )
    _tell_of_moves(games, rated, nodes)
    return Explanation(
        pool,
        spec.text,
        ids,
        standings([rated]).join(figures, "id", maintain_order="left"),
        own.hstack(worth(games, spec, rated, own)).drop("game", "node", "opponent_node"),
        _evidence(rated, *nodes),
        beside,
    )


def _evidence(rated: RatedPool, node: int, *rivals: int) -> pl.DataFrame | None:
    """With several rivals, each row also names the one that it bears on."""
    if len(rivals) < 2:
        return between(rated, node, *rivals) if rivals else None
    named = rated.competitors.select(rival="name", rival_id="id")
    return pl.concat(
        between(rated, node, rival).join(named[rival], how="cross", maintain_order="left")
        for rival in rivals
    )


def _tell_of_moves(games: Games, rated: RatedPool, nodes: list[int]) -> None:
    unranked = rated.ratings[0].unranked
    if unranked is None or not unranked[nodes].any():
        return
    competing = games.competitors.filter(~competes_elsewhere(games))
    for id_ in rated.competitors["id"].gather(nodes).filter(unranked[nodes]):
        now = competing.filter(id=id_, season=rated.pool.season)
        inform("%s now competes at %s, and is ranked there.", *now["name", "division"].row(0))


def _tell_of_unrated(games: Games, rows: Sequence[int]) -> None:
    for row in rows:
        own = games.table.filter(pl.any_horizontal(pl.col(SIDES) == row))
        counted = own.filter(COUNTS).height
        name = games.competitors["name"][row]
        if not counted:
            raise InputError(
                f"{name} has no rated game, so no rank. Add games, or widen {option('before')}."
            )
        if left_out := own.height - counted:
            inform("Games of %s that do not count (forfeits, weight 0): %d.", name, left_out)


def schedules(rated: RatedPool) -> pl.DataFrame:
    """Each node's `id`, its opponents' mean score by game weight, and the rank of that mean.

    Those with very few games get no rank: one bout with the champion is not a hard schedule.
    """
    scores, meetings = rated.ratings[0].scores, rated.graph.meetings
    known = ~np.isnan(scores)
    with np.errstate(invalid="ignore"):
        mean = meetings @ np.where(known, scores, 0) / (meetings @ known)
    played = np.sum(list(rated.graph.record.values()), axis=0)
    rank = ranks(np.where(played >= min(FEW_GAMES, played.max() / 2), mean, np.nan))
    figures = pl.DataFrame({"schedule": mean, "schedule_rank": rank}, nan_to_null=True)
    return figures.cast({"schedule_rank": pl.Int64}).with_columns(rated.competitors["id"])

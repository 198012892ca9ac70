"""How many of an event's top finishers a ranking had at its top beforehand."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from graphrank.analysis.forecast.backtest import dated_rankings, mark_cutoffs
from graphrank.analysis.forecast.events import event_starts, is_event
from graphrank.core.choosing import rows_listed
from graphrank.core.games import POOL, SIDES, Games, Pool
from graphrank.core.graph import Ints
from graphrank.core.narrowing import in_pools, narrow, select_pools
from graphrank.core.options import Day
from graphrank.ratings.market import MARKET
from graphrank.ratings.outside import NoList
from graphrank.ratings.pools import rate_pools
from graphrank.ratings.spec import Spec


def top_overlap(
    games: Games,
    specs: Sequence[Spec],
    event: str,
    top: int,
    start: Day,
    until: Day,
    listed: pl.DataFrame | None,
) -> pl.DataFrame:
    """Per method and pool, how many of the `top` finishers, `listed` or found, it had on top."""
    history = max(spec.history for spec in specs)
    games = dated_rankings(games, specs)
    chosen = is_event(games, event)
    scored = mark_cutoffs(games, start, until, chosen).table["cutoff"].is_not_null()
    # Forfeits are not scored, but they do decide who goes on.
    played = games.table.with_columns(start=event_starts(games, chosen), scored=scored)
    played = played.hstack(games.competitors.select(POOL)[played["winner"]])
    played = played.filter(chosen, pl.col("scored").any().over(*POOL, "start"))
    rows = []
    for edition in played.sort("date", maintain_order=True).partition_by("season", "start"):
        pools = edition.sort(POOL, maintain_order=True).partition_by(POOL, as_dict=True)
        entrants = {
            Pool(*pool): games.competitors["id"].gather(by_finish(*own[SIDES].to_numpy().T))
            for pool, own in pools.items()
        }
        window = select_pools(games, entrants, history)
        before = narrow(window, {"before": edition["start"][0]}, history)
        best = entrants
        if listed is not None:
            found = rows_listed(before, listed)
            best = {pool: found.filter(in_pools([pool]))["id"] for pool in entrants}
        for spec in (spec for spec in specs if spec.method.name != MARKET):
            leaders = _leaders(before, spec, entrants, top)
            rows += [
                (spec.text, *pool, len(ids[:top]), len(set(ids[:top]) & leaders.get(pool, set())))
                for pool, ids in best.items()
            ]
    schema = dict.fromkeys(["method", *POOL], pl.String) | {"places": pl.Int64, "overlap": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _leaders(
    games: Games, spec: Spec, entrants: Mapping[Pool, pl.Series], top: int
) -> dict[Pool, set[str]]:
    try:
        rated = rate_pools(games, [spec])
    except NoList:  # it was published only in other seasons
        return {}
    leaders = {}
    for part in rated:
        entered = part.competitors["id"].is_in(entrants[part.pool].to_list())
        scores = np.where(entered, part.ratings[0].scores, np.nan)
        order = np.argsort(-scores, kind="stable")[: min(top, int((~np.isnan(scores)).sum()))]
        leaders[part.pool] = set(part.competitors["id"].gather(order))
    return leaders


def by_finish(winner: Ints, loser: Ints) -> Ints:
    """The entrants of a knockout, given its games in order, from those who lasted longest.

    An entrant finishes by how many rounds followed their last game: none for a final or a
    placement match. Where games are missing, the rounds that a field of this size needs stand in.
    """
    games = list(zip(winner.tolist(), loser.tolist(), strict=True))
    entrants = np.union1d(winner, loser)
    rounds = len(entrants).bit_length() - 1
    to_come = np.maximum(0, rounds - 1 - _chains(games))
    followed = np.maximum(to_come, _chains(games[::-1])[::-1])
    finish = {}
    for (won, lost), needed, after in zip(games, to_come, followed, strict=True):
        finish[won], finish[lost] = max(0, needed - 1), after
    wins, losses = (np.bincount(side, minlength=entrants[-1] + 1) for side in (winner, loser))
    last = [finish[entrant] for entrant in entrants.tolist()]
    return entrants[np.lexsort((losses[entrants], -wins[entrants], last))]


def _chains(games: Sequence[tuple[int, int]]) -> Ints:
    """For each game, the longest chain of earlier games that leads to it."""
    reached: dict[int, int] = {}
    lengths = []
    for sides in games:
        lengths.append(max(reached.get(side, 0) for side in sides))
        reached |= dict.fromkeys(sides, lengths[-1] + 1)
    return np.array(lengths)

"""How many of an event's top finishers a ranking had at its top beforehand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import polars as pl

from graphrank.errors import InputError
from graphrank.forecast.backtest import DEFAULT_METHODS, Day, dated_rankings, mark_cutoffs
from graphrank.forecast.events import finishers, is_event
from graphrank.forecast.grid import parse_methods
from graphrank.games import POOL, SIDES, Games, Pool
from graphrank.narrowing import Narrowing, in_pools, narrow
from graphrank.ranking import rate_pools
from graphrank.ratings.outside import NoList
from graphrank.ratings.spec import Spec
from graphrank.sources import Source, gather

PLACES = 8


def top_overlap(
    source: Source = None,
    methods: str | Sequence[str] = DEFAULT_METHODS,
    *,
    event: str,
    top: int = PLACES,
    start: Day = None,
    until: Day = None,
    trust_undated: bool = False,
    **narrowing: Unpack[Narrowing],
) -> pl.DataFrame:
    """Per method and pool, how many of the event's `top` finishers it ranked in its own `top`.

    Rankings are frozen before the event. The finishers are those who lasted longest in it, which
    for a wrestling championship and a `top` of 8 are the All-Americans.
    """
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    specs = parse_methods(methods)
    history = max(spec.history for spec in specs)
    games = dated_rankings(gather(source, narrowing, history=history), specs, trust_undated)
    chosen = is_event(games, event)
    marked = mark_cutoffs(games, start, until, chosen).table
    pools = games.competitors.select(POOL)[marked["winner"]]
    editions = marked.select("cutoff").hstack(pools).drop_nulls().unique(maintain_order=True)
    played = marked.hstack(pools).filter(chosen)
    rows = []
    for (cutoff,), edition in editions.group_by("cutoff", maintain_order=True):
        best = {}
        for pool in map(Pool._make, edition.select(POOL).rows()):
            own = played.filter(in_pools([pool]), pl.col("date") >= cutoff)
            later = editions.filter(in_pools([pool]), pl.col("cutoff") > cutoff)["cutoff"].min()
            own = own if later is None else own.filter(pl.col("date") < later)
            ends = own.sort("date", maintain_order=True).select(SIDES).to_numpy().T
            best[pool] = games.competitors["id"].gather(finishers(*ends)[:top])
        competitors = games.competitors.with_columns(selected=in_pools(best))
        before = narrow(replace(games, competitors=competitors), {"before": cutoff}, history)
        for spec in specs:
            leaders = _leaders(before, spec, top)
            rows += [
                (spec.text, *pool, len(ids), len(set(ids) & leaders.get(pool, set())))
                for pool, ids in best.items()
            ]
    return pl.DataFrame(rows, ["method", *POOL, "places", "overlap"], orient="row")


def _leaders(games: Games, spec: Spec, top: int) -> dict[Pool, set[str]]:
    try:
        rated = rate_pools(games, [spec])
    except NoList:  # it was published only in other seasons
        return {}
    leaders = {}
    for part in rated:
        scores = part.ratings[0].scores
        order = np.argsort(-scores, kind="stable")[: min(top, int((~np.isnan(scores)).sum()))]
        leaders[part.pool] = set(part.competitors["id"].gather(order))
    return leaders

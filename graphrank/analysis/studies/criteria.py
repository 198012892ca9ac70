"""Goodman's three criteria for a ranking, tried out on a real season."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.errors import NOTHING_RATED, InputError, MethodError
from graphrank.core.games import POOL, SIDES, Games, Pool
from graphrank.core.graph import Floats, Ints, in_play
from graphrank.core.narrowing import select_pools
from graphrank.core.parallel import run_all
from graphrank.ratings.pools import scores_by_row, scores_from
from graphrank.ratings.rating import ranks
from graphrank.ratings.spec import Spec

TRIALS = 200
MOST_GAMES_RATED = 12_000_000  # in all of a method's trials, unless their number is given
TWINS = 5
SAME = 1e-6  # of the scores' range: solvers stop short of exact symmetry


def criteria(games: Games, specs: Sequence[Spec], trials: int | None, seed: int) -> pl.DataFrame:
    """A row for each method, tried on the one selected season."""
    games = in_play(games)
    season = games.competitors.with_row_index("row").filter("selected")
    if season.is_empty():
        raise InputError(NOTHING_RATED)
    count = trials or min(TRIALS, max(2, MOST_GAMES_RATED // int(games.selected.sum())))
    random, rows = np.random.default_rng(seed), season["row"].to_numpy()
    pools = season.select(pl.len().over(POOL), pl.min("row").over(POOL)).to_numpy().astype(int)
    first = random.integers(len(rows), size=count)
    size, start = pools[first].T
    second = start + (rows[first] - start + random.integers(1, size)) % size
    wins, twins = np.column_stack([rows[first], second]), random.permutation(rows)[:TWINS]
    records = run_all(partial(_judge, games, wins, twins), specs, "Trying")
    return pl.DataFrame(records, schema_overrides={"example": pl.String})


def _judge(games: Games, wins: Ints, twins: Ints, spec: Spec) -> dict[str, Any]:
    """`wins` has the rows of each imagined winner and loser, and `twins` those to be copied."""
    scores = scores_by_row(games, spec)
    try:
        alone = scores_by_row(replace(games, rankings=games.rankings.clear()), spec)
        objective = np.allclose(scores, alone, equal_nan=True)
    except MethodError:
        objective = False
    winner_fell, loser_rose = _moves(games, spec, wins).T
    worst = np.maximum(winner_fell, loser_rose)
    at = int(worst.argmax())
    winner, loser = games.competitors["name"].gather(wins[at])
    move = "the winner drops" if winner_fell[at] == worst[at] else "the loser gains"
    return {
        "method": spec.text,
        "objective": objective,
        "impartial": all(_twin_is_level(games, spec, row) for row in twins.tolist()),
        "invariant": not (worst > 0).any(),
        "trials": len(worst),
        "winner_fell": int((winner_fell > 0).sum()),
        "loser_rose": int((loser_rose > 0).sum()),
        "backfired": float((worst > 0).mean()),
        "example": f"{winner} beats {loser}: {move} {worst[at]:.0f}" if worst[at] > 0 else None,
    }


def _twin_is_level(games: Games, spec: Spec, row: int) -> bool:
    *pool, id_ = games.competitors.select(*POOL, "id").row(row)
    games = select_pools(games, [Pool(*pool)], spec.history)
    everyone, table = games.competitors, games.table.with_row_index("order")
    copied = np.flatnonzero(everyone["id"] == id_)
    twin_of = {own: everyone.height + number for number, own in enumerate(copied.tolist())}
    repeated = table.filter(pl.any_horizontal(pl.col(SIDES).is_in(list(twin_of))))
    table = pl.concat([table, repeated.with_columns(pl.col(SIDES).replace(twin_of))])
    doubled = Games.of(
        pl.concat([everyone, everyone[copied].with_columns(id=pl.lit(f"{id_} twin"))]),
        table.sort("order", maintain_order=True).drop("order"),
        rankings=games.rankings,
    )
    both = doubled.competitors["id"].is_in([id_, f"{id_} twin"]) & doubled.competitors["selected"]
    one, other = (scores := scores_by_row(doubled, spec))[both]
    if np.isnan(one) or np.isnan(other):
        return bool(np.isnan(one) and np.isnan(other))
    return bool(abs(one - other) <= SAME * (np.nanmax(scores) - np.nanmin(scores)))


def _moves(everything: Games, spec: Spec, wins: Ints) -> Floats:
    """Per trial, the places that the winner lost and the loser gained. The unranked are last."""
    numbered = replace(everything, competitors=everything.competitors.with_row_index("row"))
    pools = [Pool(*pool) for pool in numbered.competitors[wins[:, 0]][POOL].rows()]
    distinct, moves = list(dict.fromkeys(pools)), np.zeros(wins.shape)
    # A method with history rates all divisions at once, and so fits itself only once.
    for together in [distinct] if spec.history else [[pool] for pool in distinct]:
        own = np.flatnonzero([pool in together for pool in pools])
        games = select_pools(numbered, together, spec.history)
        pairs = np.searchsorted(games.competitors["row"].to_numpy(), wins[own])
        longer, trial = _with_wins(games, pairs)
        pool = games.competitors.select(pl.struct(POOL).rle_id()).to_series().to_numpy()
        before = scores_from(longer, spec, trial < 0)
        for index, pair in enumerate(pairs):
            after = scores_from(longer, spec, (trial < 0) | (trial == index))
            inside = pool == pool[pair[0]]
            places = [ranks(np.where(inside, each, np.nan))[pair] for each in (after, before)]
            moves[own[index]] = np.subtract(*np.nan_to_num(places, nan=inside.sum()))
    return moves * [1, -1]


def _with_wins(games: Games, wins: Ints) -> tuple[Games, Ints]:
    """The games with all these wins added, and each game's trial: -1 for the real ones."""
    season = games.table.filter(games.selected)
    usual = season.sort("drawn", pl.col("margin").is_null(), "margin")
    scored = usual.filter(~pl.col("drawn"), pl.col("margin").is_not_null()).height
    last = season["date"].max()
    added = usual[[scored // 2] * len(wins)].with_columns(
        winner=wins[:, 0],
        loser=wins[:, 1],
        drawn=False,
        weight=1.0,
        site=0,
        date=last + datetime.timedelta(1) if isinstance(last, datetime.date) else None,
    )
    table = pl.concat([games.table, added.cast(games.table.schema)])
    trial = np.concatenate([np.full(len(games), -1), np.arange(len(wins))])
    competitors = games.competitors.drop("row")
    longer = Games.of(competitors, table.with_columns(trial=trial), rankings=games.rankings)
    return replace(longer, table=longer.table.drop("trial")), longer.table["trial"].to_numpy()

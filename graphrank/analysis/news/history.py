"""A ranking as it stood at the end of each day, week, month or year."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.forecast.replay import replay
from graphrank.analysis.news.moves import check_dated
from graphrank.core.errors import NOTHING_RATED, InputError, MethodError
from graphrank.core.games import POOL, SIDES, Games, Pool
from graphrank.core.graph import in_play
from graphrank.core.interface import option
from graphrank.core.naming import find
from graphrank.core.narrowing import select_pools
from graphrank.core.notes import inform, warn
from graphrank.core.parallel import run_all
from graphrank.core.progress import progress
from graphrank.core.weight_classes import competes_elsewhere
from graphrank.ratings.pools import UNCONVERGED, rated_together, work_of
from graphrank.ratings.rating import Rating
from graphrank.ratings.shortlist import KEY, Shortlist
from graphrank.ratings.spec import Spec

PERIODS = {"day": "1d", "week": "1w", "month": "1mo", "year": "1y"}
USUAL_DATES = 50  # in one season, unless a period is chosen
# The `work_of` all dates together: what a period is chosen to stay under, and the limit.
USUAL_WORK, MOST_WORK = 200_000_000, 2_000_000_000
ONE_PASS_SAVES = 2  # a factor; the rest is the fit at each date
MOST_ROWS = 5_000_000


class Window(NamedTuple):
    """The games that are rated together. The selected competitors get a history."""

    games: Games
    dates: pl.Series
    ends_today: bool = True  # then its last date is `rank` itself, which reads undated lists too


def history(
    games: Games, spec: Spec, names: Sequence[str], listed: Shortlist, every: str | None
) -> pl.DataFrame:
    """The rank and score of those named, or of all, after the last games of each period."""
    if every is not None and every not in PERIODS:
        raise InputError(f"{option('every')} must be one of {', '.join(PERIODS)}, not '{every}'.")
    spec.check(games)
    if names:
        named = games.competitors[np.unique(np.concatenate([find(games, each) for each in names]))]
        pools = {Pool(*pool) for pool in named.select(POOL).rows()}
        games = select_pools(games, pools, spec.history)
    games = in_play(games)
    check_dated(games)
    windows = _thinned(list(_windows(games, spec)), spec, every)
    answers = run_all(partial(_follow, spec, listed), windows, "Replaying")
    if not (tables := [each for each in answers if isinstance(each, pl.DataFrame)]):
        raise next(filter(None, answers[::-1]), InputError(NOTHING_RATED))  # type: ignore[misc]
    table = pl.concat(tables)
    if names:
        table = table.join(named, KEY, "semi")
        for name in named.join(table, "id", "anti")["name"].unique(maintain_order=True):
            warn("%s is never on this list, and so has no history.", name)
    return table.sort(*POOL, "date", "rank", "name", "id", nulls_last=True)


def milestones(games: Games, spec: Spec, most: int, work: int) -> pl.DataFrame | None:
    """The history on a few days before the last, which equal shares of the games lie between.

    Each season or pool gets at most `most` of them, and fewer where they would exceed this `work`.
    """
    windows = []
    for part, *_ in _windows(in_play(replace(games, table=games.table.drop_nulls("date"))), spec):
        dates = part.table["date"].filter(part.selected).sort()
        count = min(most, max(1, work // _work_of_date(part, spec)))
        days = dates.gather(len(dates) * np.arange(1, count + 1) // (count + 1)).unique().sort()
        if len(days := days.filter(days < dates[-1])):
            windows.append(Window(part, days, ends_today=False))
    answers = run_all(partial(_follow, spec, Shortlist()), windows, "Replaying")
    tables = [each for each in answers if isinstance(each, pl.DataFrame)]
    return pl.concat(tables) if tables else None


def _work_of_date(games: Games, spec: Spec) -> int:
    return work_of(games, spec) // (ONE_PASS_SAVES if spec.method.staged else 1)


def _windows(games: Games, spec: Spec) -> Iterator[Window]:
    """Each pool, or for a method that spans divisions each season, with the days of its news."""
    for part in rated_together(games, spec):
        dates = part.table["date"].filter(part.selected)
        if spec.systems:
            dates = pl.concat([dates, part.rankings["date"].drop_nulls()]).clip(dates.sort()[0])
        yield Window(part, dates.unique().sort())


def _thinned(windows: Sequence[Window], spec: Spec, every: str | None) -> list[Window]:
    """Only each period's last date. Unless told, take the shortest period that is quick."""
    for period in [every] if every else PERIODS:
        thinned = [
            Window(games, dates.filter(dates.dt.truncate(PERIODS[period]).is_last_distinct()))
            for games, dates, _ in windows
        ]
        work = sum(len(dates) * _work_of_date(games, spec) for games, dates, _ in thinned)
        rows = sum(
            len(dates) * int(games.competitors["selected"].sum()) for games, dates, _ in thinned
        )
        most = max((len(dates) for _, dates, _ in thinned), default=0)
        if most <= USUAL_DATES and work <= USUAL_WORK and rows <= MOST_ROWS:
            break
    if work > MOST_WORK or rows > MOST_ROWS:
        longer = f"a longer period with {option('every')}, or " * (period != "year")
        raise InputError(
            f"A history of every {period} is too much here: {rows:,} ranks on "
            f"{sum(len(dates) for _, dates, _ in thinned):,} dates. "
            f"Choose {longer}fewer games with {option('season')} or {option('division')}."
        )
    if not every and period != "day":
        inform(
            "Taking the last games of each %s; %s picks another period.", period, option("every")
        )
    return thinned


def _follow(spec: Spec, listed: Shortlist, window: Window) -> pl.DataFrame | MethodError | None:
    """The window's history; or, if it could never be rated, why."""
    games, dates, ends_today = window
    time = games.table["date"].to_physical().cast(pl.Float64)
    cutoffs = dates.to_physical().to_numpy() + 1.0
    if ends_today:
        cutoffs[-1] = np.inf
    ratings = replay(replace(games, table=games.table.with_columns(time=time)), spec, cutoffs)
    nodes = games.competitors.with_row_index("node").filter("selected")
    pools = [pool["node"].to_numpy() for pool in nodes.select("node", *POOL).partition_by(POOL)]
    has_movers = spec.history and (nodes["kind"] == "Wrestler").any()
    in_order = games.table.sort("date")
    sides, played, seen = (
        in_order.select(SIDES).to_numpy(),
        np.zeros(len(games.competitors), int),
        0,
    )
    counts = np.searchsorted(time.sort().to_numpy(), cutoffs)
    points: list[tuple[np.ndarray, ...]] = []
    complaint = None
    with progress("Replaying", len(dates)) as advance:
        for place, (count, rating) in enumerate(zip(counts, ratings, strict=True)):
            advance(1)
            if not isinstance(rating, Rating):
                complaint = rating or complaint
                continue
            if not rating.converged:
                warn("%s %s on %s.", spec, UNCONVERGED, dates[place])
            played += np.bincount(sides[seen : (seen := count)].ravel(), minlength=len(played))
            scores = ranked = np.where(played > 0, rating.scores, np.nan)
            if has_movers:
                so_far = replace(games, table=in_order.head(count))
                ranked = np.where(competes_elsewhere(so_far), np.nan, scores)
            for pool in pools:
                own = pool[~np.isnan(scores[pool])]
                rank = rating.ranks_of(ranked[own])
                points.append((np.full(len(own), place), own, rank, scores[own], played[own]))
    return _table(window, listed, points) if points else complaint


def _table(
    window: Window, listed: Shortlist, points: Sequence[tuple[np.ndarray, ...]]
) -> pl.DataFrame:
    place, node, rank, score, played = map(np.concatenate, zip(*points, strict=True))
    table = window.games.competitors.select("name", "school", *KEY)[node].with_columns(
        date=window.dates.gather(place),
        rank=pl.Series(rank, nan_to_null=True).cast(pl.Int64),
        score=score,
    )
    if not listed.is_everyone:
        in_order = table.with_columns(played=played).sort("rank", "name", "id", nulls_last=True)
        table = listed.of(in_order, pl.col("played"), "date")
    return table.select("date", "name", "rank", "score", "^overall$", *KEY)

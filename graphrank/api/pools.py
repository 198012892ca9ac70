"""Listing and dropping stored pools."""

from __future__ import annotations

from typing import Annotated, Unpack, cast

import polars as pl

from graphrank.api.recomputing import rerank
from graphrank.api.sources import check_keywords
from graphrank.core.errors import InputError
from graphrank.core.games import Pool
from graphrank.core.interface import option
from graphrank.core.narrowing import Narrowing, Pools
from graphrank.core.notes import warn
from graphrank.core.options import Option
from graphrank.store.catalogue import catalogue, counts, delete
from graphrank.store.database import connect
from graphrank.store.freshness import stale_runs
from graphrank.store.runs import read_runs


def pools(**narrowing: Unpack[Pools]) -> pl.DataFrame:
    """List the stored pools, and whether their scores are fresh.

    Args:
        **narrowing: competition, season and division, to list only some.

    Returns:
        One row for each pool, with its counts, its stored `methods`, and whether its `scores`
        are fresh, stale, not ranked, unfinished or damaged.

    Commands:
        graphrank list
        graphrank list --competition league --format json

    Example:
        >>> _ = graphrank.load("examples/league.csv")
        >>> graphrank.pools(season=2025).select("competitors", "scores").row(0)
        (36, 'fresh')
    """
    check_keywords(narrowing, Pools)
    database = connect()
    stored = catalogue(database)
    chosen = stored.chosen(cast(Narrowing, narrowing)) if stored else []
    runs = read_runs(database, chosen)
    stale, faults = stale_runs(database, stored, runs)
    absent = {
        (pool, r.job.remedy) for pool in runs for r in runs[pool].values() if r.job.lacks_code
    }
    stale |= {pool: [] for pool, _ in absent}
    for message in [*faults.values(), *sorted({remedy for _, remedy in absent})]:
        warn(message)

    def state(pool: Pool) -> str:
        if stored[pool].unfinished:
            return "unfinished"
        if pool in faults:
            return "damaged"
        return "stale" if pool in stale else "fresh" if runs[pool] else "not ranked"

    return counts(database, chosen).with_columns(
        scores=pl.Series([state(pool) for pool in chosen], dtype=pl.String),
        methods=pl.Series([" ".join(runs[pool]) for pool in chosen], dtype=pl.String),
    )


def drop(
    *,
    everything: Annotated[bool, Option(flag="--all")] = False,
    dry_run: Annotated[bool, Option(python_only=True)] = False,
    **narrowing: Unpack[Pools],
) -> pl.DataFrame:
    """Delete stored pools with their games and scores.

    Other data in the database stays. In Python, it does not ask first.

    Args:
        everything: Drop all pools. Without it, name a competition, a season or a division.
        dry_run: Only list what would be dropped.
        **narrowing: competition, season and division.

    Returns:
        One row for each pool dropped, with its counts.

    Commands:
        graphrank drop --competition league --season 2024
        graphrank drop --all --yes

    Example:
        >>> _ = graphrank.load("examples/league.csv")
        >>> graphrank.drop(season=2025)["season"].to_list()
        ['2025']
    """
    check_keywords(narrowing, Pools)
    if not everything and all(value is None for value in narrowing.values()):
        raise InputError(
            f"Say what to drop with {option('competition')}, {option('season')} or "
            f"{option('division')}, or {option('everything', True)}."
        )
    database = connect()
    chosen = catalogue(database).chosen(cast(Narrowing, narrowing))
    if dry_run:
        return counts(database, chosen)
    with database.exclusive():
        present = catalogue(database).only(chosen)
        dropped = counts(database, present)
        delete(database, present)
        rerank(database, list(present))
    return dropped

"""Recompute: find what is out of date, pull it, rank it, write it back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Annotated, Any, Unpack

import polars as pl

from graphrank.api.sources import check_keywords, ruled_conferences
from graphrank.core.errors import GraphrankError, InputError, MethodError, StoreError
from graphrank.core.games import POOL, TABLE, Games, Pool
from graphrank.core.naming import matches
from graphrank.core.narrowing import Selecting, in_pools, narrow, pools_of
from graphrank.core.notes import warn
from graphrank.core.options import Methods, Option
from graphrank.ratings.pools import RatedPool, rate_pools, tell
from graphrank.store.catalogue import (
    Catalogue,
    catalogue,
    chosen_from,
    number_seasons,
    refuse_unfinished,
)
from graphrank.store.clock import edit_clock
from graphrank.store.columns import read_nodes
from graphrank.store.database import Database, connect
from graphrank.store.faults import Faults
from graphrank.store.freshness import confirmed, follow_edits, recount, renew, survey
from graphrank.store.inputs import Inputs, pools_read
from graphrank.store.rules import stored_rules
from graphrank.store.runs import Job, Plan, all_jobs, jobs_for, keep, read_runs, wanted_jobs
from graphrank.store.strays import adopt_strays
from graphrank.store.subgraphs import NO_GAMES, QueryError
from graphrank.store.writeback import write_scores

RECORDS = dict.fromkeys([*POOL, "method", "property"], pl.String) | {
    "competitors": pl.Int64,
    "games": pl.Int64,
    "converged": pl.Boolean,
}


def recompute(
    methods: Methods = (),
    *,
    stored_as: Annotated[str | None, Option(flag="--as", metavar="NAME")] = None,
    force: bool = False,
    **narrowing: Unpack[Selecting],
) -> pl.DataFrame:
    """Rank the stored pools, and write the scores onto their nodes.

    Args:
        methods: The methods to run; by default the usual ones and any that a pool has had before.
        stored_as: The property that takes one method's scores. A ranking narrowed by
            `conference`, `before` or `cypher` needs one, so that it leaves the full ranking alone.
        force: Also run where the scores still match their games.
        **narrowing: competition, season, division, conference, before, cypher and parameters.

    Returns:
        One row for each ranking written.

    Commands:
        graphrank recompute
        graphrank recompute --method elo:k=30 --method massey --season 2025
        graphrank recompute --method colley --before 2025-02-01 --as colley_january
        graphrank recompute --watch

    Example:
        >>> _ = graphrank.load("examples/league.csv", recompute=False)
        >>> graphrank.recompute("colley", season=2025).select("property", "competitors").row(0)
        ('colley', 36)
    """
    check_keywords(narrowing, Selecting)
    asked = jobs_for(methods, stored_as, narrowing)
    database = connect()
    stored = catalogue(database)
    pools = with_games(database, stored, chosen_from(stored, narrowing), narrowing, asked)
    with database.exclusive():
        return refresh(database, pools, asked, force=force).or_raise()


def with_games(
    database: Database,
    stored: Catalogue,
    pools: list[Pool],
    narrowing: Selecting,
    asked: Sequence[Job],
) -> list[Pool]:
    """Those of the pools that have the query's games and the conference, where one is given."""
    if asked and (subgraph := asked[0].subgraph):
        starts = read_nodes(database, pools, {}).filter(subgraph.select(database)[1])
        found = set(starts.select(POOL).rows())
        # A pool whose last such game has gone must lose its scores.
        runs = read_runs(database, {pool: stored[pool] for pool in pools})
        if not (pools := [p for p in pools if p in found or asked[0].property in runs[p]]):
            raise InputError(NO_GAMES)
    if (conference := narrowing.get("conference")) is None:
        return pools
    members = Games.of(read_nodes(database, pools), pl.DataFrame(schema=TABLE))
    members = ruled_conferences(replace(members, rules=stored_rules(database)))
    return pools_of(narrow(members, {"conference": conference}))


def rerank(database: Database, changed: Sequence[Pool], asked: Sequence[Job] = ()) -> None:
    """After a load or drop: rank these pools, and the ranked ones of their competitions."""
    competitions = {pool.competition for pool in changed}
    stored = catalogue(database)
    whole = {
        p: kept
        for p, kept in stored.items()
        if p.competition in competitions and not kept.unfinished
    }
    ranked = {pool for pool, runs in read_runs(database, whole).items() if runs}
    outcomes = [refresh(database, changed, asked)] if asked else []
    outcomes.append(refresh(database, ranked.union(changed)))
    # The load or drop itself has succeeded, whatever an edit did to one of the pools.
    for message in {k: v for outcome in outcomes for k, v in outcome.faults.items()}.values():
        warn(message)
    for outcome in outcomes:
        replace(outcome, faults={}).or_raise()


@dataclass
class Outcome:
    """What a refresh wrote, and what it could not. One pool's trouble does not stop the others."""

    records: list[dict[str, Any]] = field(default_factory=list)
    failures: list[GraphrankError] = field(default_factory=list)
    faults: dict[Pool, str] = field(default_factory=dict)
    left: set[Job] = field(default_factory=set)  # as they are, for want of their code

    @property
    def written(self) -> pl.DataFrame:
        records = pl.DataFrame(self.records, RECORDS)
        once = records.unique([*POOL, "property"], keep="last", maintain_order=True)
        return once.sort(POOL, maintain_order=True)

    @property
    def troubles(self) -> list[str]:
        return list(dict.fromkeys([*map(str, self.failures), *self.faults.values()]))

    @property
    def notes(self) -> list[str]:
        return sorted({job.remedy for job in self.left})

    def or_raise(self) -> pl.DataFrame:
        for note in self.notes:
            warn(note)
        if self.troubles:
            kind = type(self.failures[0]) if self.failures else StoreError
            raise kind("\n".join(self.troubles))
        return self.written


def refresh(
    database: Database, pools: Iterable[Pool], asked: Sequence[Job] = (), *, force: bool = False
) -> Outcome:
    """Bring these pools' scores up to date. The caller holds the lock."""
    outcome = Outcome()
    competitions = [list(own) for _, own in groupby(sorted(pools), lambda pool: pool.competition)]

    def refresh_all(clock: str, force: bool) -> None:
        for members in competitions:
            try:
                _refresh(database, members, asked, clock, outcome, force)
            except GraphrankError as error:
                outcome.failures.append(error)

    refresh_all(edit_clock(database), force)
    # An edit may have landed meanwhile, and a stored query may read the new scores. A property's
    # first use moves the clock too, and without this second look every `list` would read the games.
    if outcome.records and not outcome.troubles:
        refresh_all(edit_clock(database), force=False)
    return outcome


def _refresh(
    database: Database,
    pools: Sequence[Pool],
    asked: Sequence[Job],
    clock: str,
    outcome: Outcome,
    force: bool,
) -> None:
    """Pools of one competition."""
    stored = catalogue(database, pools[0].competition)
    runs = read_runs(database, {pool: stored[pool] for pool in pools if pool in stored})
    wanted = wanted_jobs(runs, asked)
    outcome.left.update(job for job in all_jobs(wanted) if job.lacks_code)
    found = survey(stored, runs, wanted, clock)
    plan = wanted if force else found.open
    refuse_unfinished(stored, [*runs, *pools_read(stored, plan)])
    if not plan:
        return
    number_seasons(database, [pools[0].competition])  # an earlier release went by their names
    doubled: Faults = {}
    if found.edited:
        doubled = adopt_strays(database, stored)
        recount(database, stored, found.edited)
    inputs = Inputs(database, stored, plan, clock, locked=True)
    faults = {**doubled, **inputs.faults}
    for pool, message in faults.items():
        if pool in runs:
            outcome.faults[pool] = message
        else:
            warn(message)
    plan, doubtful = (
        keep(jobs, lambda pool, _: pool not in faults) for jobs in (plan, found.doubtful)
    )
    follow_edits(database, stored, inputs, runs, doubtful)
    fresh = {} if force else confirmed(inputs, runs, doubtful)
    unnoted = keep(fresh, lambda pool, job: runs[pool][job.property].clock != clock)
    renew(database, stored, inputs, unnoted)
    _carry_out(database, inputs, plan, fresh, outcome)


def _carry_out(
    database: Database, inputs: Inputs, plan: Plan, fresh: Plan, outcome: Outcome
) -> None:
    alike = defaultdict(list)
    plan = keep(plan, lambda pool, job: job not in fresh.get(pool, ()))
    outcome.left.update(job for job in all_jobs(plan) if job.stand_in)
    for pool, jobs in keep(plan, lambda _, job: not job.stand_in).items():
        alike[tuple(jobs)].append(pool)
    for shared, pools in alike.items():
        if rated := _rate_pools(inputs, pools, shared, outcome.failures):
            outcome.records += write_scores(database, inputs, pools, rated)


def _rate_pools(
    inputs: Inputs, pools: Sequence[Pool], jobs: Sequence[Job], failures: list[GraphrankError]
) -> dict[Job, list[RatedPool]]:
    rated: dict[Job, list[RatedPool]] = {}
    for subgraph in dict.fromkeys(job.subgraph for job in jobs):
        try:
            games = inputs.games_of(subgraph)
        except QueryError as error:
            failures.append(error)
            continue
        games = replace(games, competitors=games.competitors.with_columns(selected=in_pools(pools)))
        rated.update(_rate(games, [job for job in jobs if job.subgraph == subgraph], failures))
    return rated


def _rate(
    games: Games, jobs: Sequence[Job], failures: list[GraphrankError]
) -> Iterator[tuple[Job, list[RatedPool]]]:
    """Each job's rated pools. Jobs on the same games share their matrices."""
    by_narrowing = defaultdict(list)
    for job in jobs:
        by_narrowing[job.conference, job.before].append(job)
    for (conference, before), group in by_narrowing.items():
        named = ruled_conferences(games) if conference else games
        members = named.competitors.filter("selected")
        if conference and matches(members, pl.Series([conference]), "conference").is_empty():
            yield from ((job, []) for job in group)  # its last member has left
            continue
        specs = [job.spec for job in group]
        history = max(spec.history for spec in specs)
        try:
            narrowed = narrow(named, {"conference": conference, "before": before}, history)
            rated = rate_pools(narrowed, specs)
        except (InputError, MethodError) as error:
            if len(group) == 1:
                failures.append(error)
            else:  # one method that cannot run must not leave the others stale
                for job in group:
                    yield from _rate(games, [job], failures)
            continue
        tell(rated, specs)
        for index, job in enumerate(group):
            yield job, [replace(part, ratings=[part.ratings[index]]) for part in rated]

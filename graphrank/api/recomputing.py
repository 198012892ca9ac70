"""Recompute: find what is out of date, pull it, rank it, write it back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Annotated, Unpack

import polars as pl

from graphrank.api.sources import check_keywords, ruled_conferences
from graphrank.core.errors import GraphrankError, InputError, MethodError, StoreError
from graphrank.core.games import POOL, TABLE, Games, Pool
from graphrank.core.naming import matches
from graphrank.core.narrowing import Selecting, in_pools, narrow, pools_of
from graphrank.core.notes import warn
from graphrank.core.options import Day, Methods, Option
from graphrank.ratings.pools import RatedPool, rate_pools, tell
from graphrank.ratings.spec import Spec
from graphrank.store.catalogue import catalogue, keys_of, number_seasons, stored_rules
from graphrank.store.clock import edit_clock
from graphrank.store.columns import read_nodes
from graphrank.store.database import Database, Records, connect
from graphrank.store.faults import Faults, adopt_strays
from graphrank.store.freshness import Doubts, follow_edits, renew
from graphrank.store.inputs import Inputs, pools_read
from graphrank.store.runs import Job, all_jobs, jobs_for, keep, read_runs, wanted_jobs, without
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
    pools = with_games(database, catalogue(database).chosen(narrowing), narrowing, asked)
    with database.exclusive():
        return refresh(database, pools, asked, force=force).or_raise()


def with_games(
    database: Database, pools: list[Pool], narrowing: Selecting, asked: Sequence[Job]
) -> list[Pool]:
    """Those of the pools that have the query's games and the conference, where one is given."""
    if asked and (subgraph := asked[0].subgraph):
        starts = read_nodes(database, pools, {}).filter(subgraph.select(database)[1])
        found = set(starts.select(POOL).rows())
        # A pool whose last such game has gone must lose its scores.
        runs = read_runs(database, pools)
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
    whole = [p for p in stored if p.competition in competitions and not stored[p].unfinished]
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

    records: Records = field(default_factory=list)
    failures: list[GraphrankError] = field(default_factory=list)
    faults: dict[Pool, str] = field(default_factory=dict)
    notes: set[str] = field(default_factory=set)  # why scores are left as they are

    @property
    def written(self) -> pl.DataFrame:
        records = pl.DataFrame(self.records, RECORDS)
        once = records.unique([*POOL, "property"], keep="last", maintain_order=True)
        return once.sort(POOL, maintain_order=True)

    @property
    def troubles(self) -> list[str]:
        return list(dict.fromkeys([*map(str, self.failures), *self.faults.values()]))

    def or_raise(self) -> pl.DataFrame:
        for note in sorted(self.notes):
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
    # An edit may land meanwhile, and a stored query may read the new scores. A property's first
    # use moves the clock too, and without a second look every `list` would read the games.
    for forced in (force, False):
        clock = edit_clock(database)
        for members in competitions:
            try:
                _refresh(database, members, asked, clock, outcome, forced)
            except GraphrankError as error:
                outcome.failures.append(error)
        if outcome.troubles or not outcome.records:
            break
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
    runs = read_runs(database, stored.only(pools))
    wanted = wanted_jobs(runs, asked)
    outcome.notes.update(job.remedy for job in all_jobs(wanted) if job.lacks_code)
    found = Doubts(stored, runs, wanted, clock)
    plan = wanted if force else found.open
    stored.refuse_unfinished([*runs, *pools_read(stored, plan)])
    if not plan:
        return
    number_seasons(database, pools)  # an earlier release went by their names
    doubled: Faults = {}
    if found.edited:
        doubled = adopt_strays(database, stored)
        database.write("recount-pools", keys=keys_of(found.edited))
    inputs = Inputs(database, stored, plan, clock, locked=True)
    for pool, message in (faults := {**doubled, **inputs.faults}).items():
        if pool in runs:
            outcome.faults[pool] = message
        else:
            warn(message)
    doubtful = keep(found.doubtful, lambda pool, _: pool not in faults)
    follow_edits(database, inputs, runs, doubtful)
    fresh = {} if force else inputs.matching(runs, doubtful)
    renew(database, inputs, runs, fresh)
    plan = keep(without(plan, fresh), lambda pool, _: pool not in faults)
    outcome.notes.update(job.remedy for job in all_jobs(plan) if job.stand_in)
    alike = defaultdict(list)
    for pool, jobs in keep(plan, lambda _, job: not job.stand_in).items():
        alike[tuple(jobs)].append(pool)
    for shared, own in alike.items():
        if rated := dict(_rate(inputs, own, shared, outcome.failures)):
            outcome.records += write_scores(database, inputs, own, rated)


def _rate(
    inputs: Inputs, pools: Sequence[Pool], jobs: Sequence[Job], failures: list[GraphrankError]
) -> Iterator[tuple[Job, list[RatedPool]]]:
    """Each job's rated pools. Jobs on the same games share their matrices."""
    by_narrowing = defaultdict(list)
    for job in jobs:
        by_narrowing[job.subgraph, job.conference, job.before].append(job)
    for (subgraph, conference, before), group in by_narrowing.items():
        specs = [job.spec for job in group]
        try:
            games = inputs.games_of(subgraph)
            everyone = games.competitors.with_columns(selected=in_pools(pools))
            rated = _rated(replace(games, competitors=everyone), specs, conference, before)
        except (InputError, MethodError, QueryError) as error:
            if len(group) == 1:
                failures.append(error)
            else:  # one method that cannot run must not leave the others stale
                for job in group:
                    yield from _rate(inputs, pools, [job], failures)
            continue
        for index, job in enumerate(group):
            yield job, [replace(part, ratings=[part.ratings[index]]) for part in rated]


def _rated(games: Games, specs: list[Spec], conference: str | None, before: Day) -> list[RatedPool]:
    if conference:
        games = ruled_conferences(games)
        members = games.competitors.filter("selected")
        if matches(members, pl.Series([conference]), "conference").is_empty():
            return []  # its last member has left
    history = max(spec.history for spec in specs)
    rated = rate_pools(narrow(games, {"conference": conference, "before": before}, history), specs)
    tell(rated, specs)
    return rated

"""What was computed for each pool, from which games, and so what is out of date."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from graphrank.core.errors import GraphrankError, InputError
from graphrank.core.games import COMPETITORS, Pool
from graphrank.core.interface import option, worded
from graphrank.core.narrowing import Selecting, as_date
from graphrank.core.options import Methods, several
from graphrank.ratings.spec import Spec, named, parse_method
from graphrank.ratings.table import DEFAULT_METHOD, METHODS, Method
from graphrank.store.catalogue import Catalogue, keys_of, pool_key
from graphrank.store.database import Database
from graphrank.store.subgraphs import Subgraph, subgraph_of

DEFAULT_METHODS = (DEFAULT_METHOD, "win-pct", "rpi", "colley", "pagerank")
STRUCTURE = ("wins", "losses", "draws", "component", "strong_component")
WRITTEN = "(written)"  # the method of scores that came from `write_scores`
JOB_COLUMNS = ("key", "property", "method", "conference", "before")
TAKEN = {*COMPETITORS, *STRUCTURE, "key", "pool_key", "community", "cut", "node"}


@dataclass(frozen=True)
class Job:
    """One method whose scores go into one property."""

    property: str
    method: str
    conference: str | None = None
    before: datetime.date | None = None
    subgraph: Subgraph | None = None
    stand_in: Method | None = None  # for a method that cannot be run here, as its code is absent

    @cached_property
    def spec(self) -> Spec:
        return Spec(self.method, self.stand_in) if self.stand_in else parse_method(self.method)

    @cached_property
    def lacks_code(self) -> bool:
        return self.stand_in is not None and self.method != WRITTEN

    @cached_property
    def remedy(self) -> str:
        """Why a recompute leaves its scores alone, and how to renew them."""
        if not self.lacks_code:
            return f"The games have changed since '{self.property}' was written. Write it again."
        call = worded(cli="--plugin FILE", python="graphrank.register")
        return f"'{self.property}' is stale, as the code of {self.method} is absent. Use {call}."

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether its scores come from less than all of a pool's games."""
        parts = self.conference, self.before, self.subgraph
        return self.method == WRITTEN or any(part is not None for part in parts)

    @cached_property
    def results_only(self) -> bool:
        return self.spec.results_only and not self.is_narrowed


@dataclass(frozen=True)
class Run:
    job: Job
    method_version: int
    version: int  # the sum of the versions of the pools that it read
    clock: str | None  # the edit clock when it was last seen to match them
    checksum: int  # of their games, as the library's query can compute it
    digest: int | None  # of all that it read, exactly; a run of format 1 has none
    own_digest: int | None  # the same, of its own pool alone

    def properties(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "job"}


Plan = dict[Pool, list[Job]]
Runs = Mapping[Pool, Mapping[str, Run]]  # by property


def jobs_for(
    methods: Methods, stored_as: str | None = None, narrowing: Selecting | None = None
) -> list[Job]:
    """The jobs that a user asked for, none of which can overwrite anything else."""
    methods, narrowing = several(methods), narrowing or {}
    day = None if (before := narrowing.get("before")) is None else as_date(before)
    parts = narrowing.get("conference"), day, subgraph_of(narrowing)
    if stored_as is None and any(part is not None for part in parts):
        raise InputError(
            "A ranking narrowed by date, conference or query would overwrite the pool's full one. "
            f"Give it a property of its own with {option('stored_as', 'NAME')}, or use `rank`, "
            "which stores nothing."
        )
    if stored_as is not None:
        check_name(stored_as)
        if len(methods) > 1:
            raise InputError(f"{option('stored_as')} names one property. Give it one method.")
        return [Job(stored_as, named(methods[0]) if methods else DEFAULT_METHOD, *parts)]
    jobs: dict[str, Job] = {}
    for method in methods:
        spec, text = parse_method(method), named(method)
        name = spec.stored_as
        is_taken = name in TAKEN or (spec.method.name in spec.functions and _is_reserved(name))
        if is_taken or jobs.setdefault(name, Job(name, text)).method != text:
            raise InputError(
                f"'{spec}' would overwrite '{name}'. "
                f"Store it alone with {option('stored_as', 'NAME')}."
            )
    return list(jobs.values())


def _is_reserved(name: str) -> bool:
    methods = "|".join(METHODS).replace("-", "_")
    ours = f"({methods})(_offense|_defense|_volatility)?|.*_(rank|sd|se)|outside_.*"
    return name in TAKEN or bool(re.fullmatch(ours, name))


def check_name(name: str) -> None:
    if _is_reserved(name) or not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise InputError(
            f"Scores cannot be stored as '{name}'. Choose a name of small letters, digits and _ "
            "that is no method's and no other property's, such as colley_january."
        )


def read_runs(database: Database, pools: Collection[Pool]) -> dict[Pool, dict[str, Run]]:
    """Each pool's runs by property."""
    job = cache(Job)  # shared among pools, so that each method is parsed once
    by_key: dict[str, dict[str, Run]] = defaultdict(dict)
    for record in database.read("runs", keys=keys_of(pools)):
        key, name, method, conference, before = map(record.pop, JOB_COLUMNS)
        query = record.pop("subgraph")
        ran = job(name, method, conference, before and as_date(before), query and Subgraph(*query))
        functions, history = record.pop("functions"), record.pop("history")
        if method == WRITTEN or (functions and not _can_run(ran, functions)):
            absent = Method(method, "", "", history=history, version=record["method_version"])
            ran = replace(ran, stand_in=absent)
        by_key[key][name] = Run(ran, **record)
    return {pool: by_key[pool_key(pool)] for pool in pools}


def _can_run(job: Job, functions: list[str]) -> bool:
    with suppress(GraphrankError):
        return job.spec.functions == functions
    return False


class Totals:
    """A number of each pool, summed over the pools that a job reads."""

    def __init__(self, stored: Catalogue, by_key: Mapping[str, int]) -> None:
        self._numbers = stored.season_numbers()
        self._own = {pool: by_key.get(kept.key, 0) for pool, kept in stored.items()}
        self._seasons: Counter[tuple[str, int]] = Counter()
        for pool, number in self._own.items():
            self._seasons[pool.competition, self._numbers[pool[:2]]] += number

    def of(self, pool: Pool, history: int) -> int:
        if not history:
            return self._own[pool]
        last = self._numbers[pool[:2]]
        window = range(max(0, last - history), last + 1)
        return sum(self._seasons[pool.competition, number] for number in window)


def versions(stored: Catalogue) -> Totals:
    return Totals(stored, {kept.key: kept.version for kept in stored.values()})


def wanted_jobs(runs: Runs, asked: Sequence[Job]) -> Plan:
    """What was asked for; or else the defaults and all that each pool has had run before."""
    if asked:
        return {pool: list(asked) for pool in runs}
    defaults = {job.property: job for job in jobs_for(DEFAULT_METHODS)}
    return {
        pool: list((defaults | {name: run.job for name, run in ran.items()}).values())
        for pool, ran in runs.items()
    }


def keep(plan: Plan, needed: Callable[[Pool, Job], bool]) -> Plan:
    kept = {pool: [job for job in jobs if needed(pool, job)] for pool, jobs in plan.items()}
    return {pool: jobs for pool, jobs in kept.items() if jobs}


def without(plan: Plan, done: Plan) -> Plan:
    return keep(plan, lambda pool, job: job not in done.get(pool, ()))


def all_jobs(plan: Plan) -> Iterable[Job]:
    return dict.fromkeys(job for jobs in plan.values() for job in jobs)

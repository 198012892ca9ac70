"""Which stored scores are out of date. The games are read only if someone has edited the graph."""

from itertools import groupby

from graphrank.core.games import Pool
from graphrank.store.catalogue import Catalogue, keys_of, pool_key
from graphrank.store.clock import edit_clock, outlasts_our_writes
from graphrank.store.database import Database
from graphrank.store.faults import Faults, find_strays
from graphrank.store.inputs import Inputs
from graphrank.store.network import forget
from graphrank.store.runs import Job, Plan, Runs, keep, versions, without


class Doubts:
    """What can be told of some jobs without reading a game.

    The `open` ones are not known to be fresh. Of those, the `doubtful` ones are fresh unless an
    edit has touched what they read. Anyone may have `edited` a pool since its last recompute.
    """

    def __init__(self, stored: Catalogue, runs: Runs, wanted: Plan, clock: str) -> None:
        now = versions(stored)

        def is_current(pool: Pool, job: Job) -> bool:
            run = runs[pool].get(job.property)
            expected = job, job.spec.version, now.of(pool, job.spec.history)
            return run is not None and (run.job, run.method_version, run.version) == expected

        def is_fresh(pool: Pool, job: Job) -> bool:
            # A query may read other pools and our own scores, whose changes leave the clock alone.
            is_known = is_current(pool, job) and not job.subgraph
            return is_known and runs[pool][job.property].clock == clock

        self.open = keep(wanted, lambda pool, job: not is_fresh(pool, job))
        self.doubtful = keep(self.open, is_current)
        self.edited = [p for p in wanted if all(run.clock != clock for run in runs[p].values())]


def stale_runs(database: Database, stored: Catalogue, runs: Runs) -> tuple[Plan, Faults]:
    """The stale ones among these runs, and the damaged pools. It writes nothing."""
    clock = edit_clock(database)
    wanted = {pool: [run.job for run in own.values()] for pool, own in runs.items() if own}
    found = Doubts(stored, runs, wanted, clock)
    joined = {stray["pool_key"] for stray in find_strays(database, wanted)} if found.edited else ()
    fresh: Plan = {}
    faults: dict[Pool, str] = {}
    for _, members in groupby(found.doubtful.items(), lambda item: item[0].competition):
        inputs = Inputs(database, stored, plan := dict(members), clock)
        faults |= inputs.faults
        fresh |= keep(inputs.matching(runs, plan), lambda pool, _: pool_key(pool) not in joined)
    return without(found.open, fresh), faults


def follow_edits(database: Database, inputs: Inputs, runs: Runs, doubtful: Plan) -> None:
    """Bring what derives from edited games into line: margins, keys, marks and links."""
    if inputs.drifted:
        database.write_until_done("mend-margins", keys=inputs.drifted)

    def was_edited(pool: Pool, job: Job) -> bool:
        run, now = runs[pool][job.property], inputs.stamp(pool, job)
        if run.own_digest is None:
            return not job.spec.history and run.checksum != now.checksum
        return run.own_digest != now.own_digest

    if edited := list(keep(doubtful, was_edited)):
        forget(database, edited)
        database.write("mend-keys", keys=keys_of(edited))


def renew(database: Database, inputs: Inputs, runs: Runs, fresh: Plan) -> None:
    """Note that these jobs were seen to be fresh, so that the next look need not read the games."""
    records = [
        {"key": pool_key(pool), "property": job.property, "stamp": stamp.properties()}
        for pool, jobs in fresh.items()
        for job in jobs
        if (stamp := inputs.stamp(pool, job)).clock != runs[pool][job.property].clock
    ]
    if records and outlasts_our_writes(inputs.clock):
        database.write("renew-runs", runs=records)

"""What stored rankings are computed from, and the stamp by which a run is known to match it."""

from dataclasses import replace
from zlib import crc32

import numpy as np
import polars as pl

from graphrank.core.games import Games, Pool
from graphrank.core.narrowing import with_history
from graphrank.store.catalogue import Catalogue, stored_rules
from graphrank.store.columns import GAME_NUMBER, NODE_COLUMNS, RESULTS, EdgeReader, read_nodes
from graphrank.store.copies import read_through_copies
from graphrank.store.database import Database
from graphrank.store.pulling import assemble, read_rankings, rows_of
from graphrank.store.runs import Job, Plan, Run, Runs, Totals, all_jobs, keep, versions
from graphrank.store.subgraphs import QueryError, Subgraph

MEMBER = ("id", "name", "kind", "conference", "school")


def pools_read(stored: Catalogue, plan: Plan) -> list[Pool]:
    read: set[Pool] = set()
    for history in {job.spec.history for job in all_jobs(plan)}:
        rated = (pool for pool in plan if any(job.spec.history == history for job in plan[pool]))
        read.update(with_history(rated, list(stored), history))
    return sorted(read)


class Inputs:
    """All that the jobs of a plan read. `clock` is the edit clock from before it was read."""

    def __init__(
        self, database: Database, stored: Catalogue, plan: Plan, clock: str, *, locked: bool = False
    ) -> None:
        pools = pools_read(stored, plan)
        lean = all(job.results_only for job in all_jobs(plan))
        columns = {name: NODE_COLUMNS[name] for name in (MEMBER[:1] if lean else (*MEMBER, "node"))}
        self.nodes = read_nodes(database, pools, columns)
        subgraphs = {job.subgraph for job in all_jobs(plan) if job.subgraph}
        sums = ["drifted", "results", *([] if lean else ["details"])]
        reader = EdgeReader(database, stored.only(pools), [GAME_NUMBER] * bool(subgraphs), sums)
        edges = read_through_copies(reader.for_ratings(lean), self.nodes, clock, renew=locked)
        self.faults = edges.faults
        self.drifted: list[str] = edges.sums.filter(pl.col("drifted") > 0)["key"].unique().to_list()
        every = edges.frame.drop(GAME_NUMBER, strict=False)
        self._rankings = None if lean else read_rankings(database, self.nodes)
        self._rules = {} if lean else stored_rules(database)
        self.clock, self._stored, self._versions = clock, stored, versions(stored)
        # Both are by whether a job reads results only.
        self._checksums, self._digests = {}, {}
        for results_only in {True, lean}:
            total = pl.sum_horizontal("results", *([] if results_only else ["details"]))
            by_key = dict(edges.sums.group_by("key").agg(total.sum()).rows())
            self._checksums[results_only] = Totals(stored, by_key)
            self._digests[results_only] = Totals(stored, self._digest(every, results_only))
        self._edges: dict[Subgraph | None, pl.DataFrame | QueryError] = {None: every}
        self._games: dict[Subgraph | None, Games] = {}
        self._subgraph_digests: dict[Subgraph | None, Totals] = {}
        for subgraph in subgraphs:
            try:
                own = edges.frame.filter(subgraph.select(database)[0]).drop(GAME_NUMBER)
                self._edges[subgraph] = own
            except QueryError as error:  # which must not stop the other jobs
                self._edges[subgraph], own = error, every.clear()
            self._subgraph_digests[subgraph] = Totals(stored, self._digest(own, False))

    def games_of(self, subgraph: Subgraph | None) -> Games:
        """The games of a query, or with None all."""
        if isinstance(edges := self._edges[subgraph], QueryError):
            raise edges
        if subgraph not in self._games:
            games = assemble(self._stored, self.nodes, edges, self._rankings)
            self._games[subgraph] = replace(games, rules=self._rules)
        return self._games[subgraph]

    def stamp(self, pool: Pool, job: Job) -> Run:
        """The run that this job leaves when it is computed from these inputs."""
        history, digests = job.spec.history, self._digests[job.results_only]
        return Run(
            job,
            method_version=job.spec.version,
            version=self._versions.of(pool, history),
            clock=self.clock,
            checksum=self._checksums[job.results_only].of(pool, history),
            digest=self._subgraph_digests.get(job.subgraph, digests).of(pool, history) % 2**63,
            own_digest=digests.of(pool, 0) % 2**63,
        )

    def matching(self, runs: Runs, plan: Plan) -> Plan:
        """The jobs whose runs still match these inputs."""

        def matches(pool: Pool, job: Job) -> bool:
            run, now = runs[pool][job.property], self.stamp(pool, job)
            is_same = run.checksum == now.checksum and run.digest in (now.digest, None)
            return is_same and pool not in self.faults

        return keep(plan, matches)

    def _digest(self, edges: pl.DataFrame, results_only: bool) -> dict[str, int]:
        """Cypher cannot hash text, so its checksum misses edits that this one sees."""
        nodes = self.nodes
        hashes = _hashes(nodes.select("_number", *(MEMBER[:1] if results_only else MEMBER)))
        games = _hashes(edges.select(RESULTS) if results_only else edges)
        np.add.at(hashes, rows_of(nodes["_number"], edges["winner"]).to_numpy(), games)
        if self._rankings is not None and not results_only:
            listed = self._rankings.join(nodes.select("node").with_row_index("row"), "node")
            np.add.at(hashes, listed["row"].to_numpy(), _hashes(listed.drop("row")))
        by_pool = nodes.select("pool_key", digest=hashes).group_by("pool_key").sum()
        return dict(by_pool.rows())


def _hashes(rows: pl.DataFrame) -> np.ndarray:
    """A number for each row, to which a null adds nothing: a pool lacks others' box scores."""
    total = np.zeros(rows.height, np.uint64)
    for column in rows:
        if column.null_count() < len(column):
            total += (column.hash(crc32(column.name.encode())) * column.is_not_null()).to_numpy()
    return pl.Series(total).hash().to_numpy(writable=True)

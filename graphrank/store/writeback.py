"""Scores, records and Browser's labels onto the nodes, each pool in one transaction."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.games import POOL, Pool
from graphrank.core.narrowing import in_pools
from graphrank.core.progress import progress
from graphrank.ratings.pools import RatedPool, side_by_side
from graphrank.ratings.starters import starters_of
from graphrank.store.catalogue import pool_key
from graphrank.store.columns import Column, number, read_nodes
from graphrank.store.database import Database, Records, Statement
from graphrank.store.inputs import Inputs
from graphrank.store.runs import STRUCTURE, Job
from graphrank.store.statements import quoted, statement

NODES_PER_TRANSACTION = 20_000  # small pools share one; a larger pool is never split
COMPONENT_LABELS = [*(f"Component{number}" for number in range(1, 9)), "ComponentOther"]
TIER_LABELS = ["Tier1", "Tier2", "Tier3", "Tier4"]
LABELS = ":".join(COMPONENT_LABELS + TIER_LABELS)
TIER_SHARES = (0.05, 0.2, 0.5)
SHOWN = "shown "  # no property's name has a space


def _read_shown(database: Database, pools: Sequence[Pool], jobs: Sequence[Job]) -> pl.DataFrame:
    """What these pools' nodes show now, so that only what differs is written again.

    Scores are left out, as one new game changes nearly all of them.
    """
    names = [*STRUCTURE, *(f"{job.property}_rank" for job in jobs)]
    columns = {name: number(f"n.{quoted(name)}") for name in names}
    for name, labels in {"component_label": COMPONENT_LABELS, "tier": TIER_LABELS}.items():
        cases = " ".join(f"WHEN n:{label} THEN {index}" for index, label in enumerate(labels))
        columns[name] = Column(f"CASE {cases} ELSE -1 END", pl.Int8)
    shown = read_nodes(database, pools, columns)
    return shown.select("_number", pl.col(*columns).name.prefix(SHOWN))


def write_scores(
    database: Database,
    inputs: Inputs,
    pools: Sequence[Pool],
    rated: Mapping[Job, Sequence[RatedPool]],
    *,
    at_once: bool = False,
) -> Records:
    """Write every job's scores, clearing those of nodes that it left unrated."""
    nodes, shown = inputs.nodes.filter(in_pools(pools)), _read_shown(database, pools, [*rated])
    nodes, properties = nodes.join(shown, "_number", "left", maintain_order="left"), []
    for job, parts in rated.items():
        blank = {job.property: pl.Float64, f"{job.property}_rank": pl.Int64}
        figures = _figures(job.property, parts) if parts else pl.DataFrame(schema=blank)
        nodes = _joined(nodes, parts, figures)
        properties += figures.columns
    if whole := next((job for job in rated if not job.is_narrowed), None):
        nodes = _with_structure(nodes, rated[whole])
        properties += STRUCTURE
    else:
        nodes = nodes.with_columns(component_label=SHOWN + "component_label")
    if sizing := next((job for job in rated if not (job.conference or job.before)), None):
        nodes = nodes.with_columns(tier=_tier(f"{sizing.property}_rank"))
    by_pool = {job: {part.pool: part for part in parts} for job, parts in rated.items()}
    runs = {
        pool_key(pool): [_run(pool, job, by_pool[job].get(pool), inputs) for job in rated]
        for pool in pools
    }
    share = pl.int_range(pl.len()) // NODES_PER_TRANSACTION * (not at_once)
    nodes = nodes.with_columns(_share=share).with_columns(pl.first("_share").over("pool_key"))
    with progress("Writing scores", nodes.height) as advance:
        for batch in nodes.partition_by("_share"):
            records = {"runs": [run for key in batch["pool_key"].unique() for run in runs[key]]}
            database.write_together([*_updates(batch, properties), ("write-runs", records)])
            advance(batch.height)
    return [run for pool_runs in runs.values() for run in pool_runs]


def _figures(name: str, parts: Sequence[RatedPool]) -> pl.DataFrame:
    ratings = [part.ratings[0] for part in parts]
    figures = [
        {name: rating.scores, f"{name}_rank": rating.ranks}
        | {f"{name}_{column}": values for column, values in rating.columns.items()}
        for rating in ratings
    ]
    return side_by_side(figures).cast({f"{name}_rank": pl.Int64})


def _joined(nodes: pl.DataFrame, parts: Sequence[RatedPool], figures: pl.DataFrame) -> pl.DataFrame:
    """`figures` has a row for each competitor of `parts`."""
    competitors = pl.concat([part.competitors for part in parts] or [nodes.clear()])
    keyed = competitors.select(*POOL, "id").hstack(figures)
    return nodes.join(keyed, on=[*POOL, "id"], how="left", maintain_order="left")


def _with_structure(nodes: pl.DataFrame, parts: Sequence[RatedPool]) -> pl.DataFrame:
    structure = [
        part.graph.record
        | {"component": part.graph.components, "strong_component": part.graph.strong_components}
        for part in parts
    ]
    blank = pl.DataFrame(schema=dict.fromkeys(STRUCTURE, pl.Int64))
    nodes = _joined(nodes, parts, side_by_side(structure) if parts else blank)
    return nodes.with_columns(
        pl.col("wins", "losses", "draws").fill_null(0),
        component_label=(pl.col("component").clip(1, len(COMPONENT_LABELS)) - 1).fill_null(-1),
    )


def _tier(rank: str) -> pl.Expr:
    ahead = (pl.col(rank) - 1) / pl.col(rank).count().over("pool_key")
    tier = pl.sum_horizontal((ahead >= share for share in TIER_SHARES), ignore_nulls=False)
    return tier.cast(pl.Int8).fill_null(-1)


def _run(pool: Pool, job: Job, part: RatedPool | None, inputs: Inputs) -> dict[str, Any]:
    record = pool._asdict() | {
        "pool_key": pool_key(pool),
        "property": job.property,
        "method": job.method,
        "functions": job.spec.functions or None,
        "conference": job.conference,
        "before": job.before and job.before.isoformat(),
        "subgraph": job.subgraph and list(job.subgraph),
        "history": job.spec.history,
        "results_only": job.results_only,
        **inputs.stamp(pool, job).properties(),
    }
    if part is None:
        return record | {"competitors": 0, "games": 0, "converged": True}
    rating, starters = part.ratings[0], starters_of(part).drop(POOL, strict=False)
    return record | {
        **{f"starter_{column.name}": column.to_list() for column in starters},
        "competitors": int(np.count_nonzero(~np.isnan(rating.scores))),
        "games": len(part.graph.winner),
        "converged": bool(rating.converged),
        "iterations": int(rating.iterations),
        "notes": list(rating.notes) or None,
        **{f"fitted_{name}": float(value) for name, value in rating.fitted.items()},
    }


def _updates(nodes: pl.DataFrame, properties: list[str]) -> Iterator[Statement]:
    def differs(name: str) -> pl.Expr:
        if SHOWN + name not in nodes.columns:
            return pl.lit(True)
        return pl.col(name).ne_missing(pl.col(SHOWN + name))

    for name in properties:
        changed = nodes.filter(differs(name)).select(nodes="_number", values=name)
        if changed.height:
            yield statement("write-scores", property=quoted(name)), changed.to_dict()
    if "tier" in nodes.columns:
        moved = nodes.filter(differs("tier") | differs("component_label"))
        alike = moved.group_by("component_label", "tier").agg("_number")
        groups = [{"nodes": own, "labels": _labels(*numbers)} for *numbers, own in alike.rows()]
        yield statement("write-labels", labels=LABELS), {"groups": groups}


def _labels(component: int, tier: int) -> list[str]:
    return [COMPONENT_LABELS[component]] * (component >= 0) + [TIER_LABELS[tier]] * (tier >= 0)

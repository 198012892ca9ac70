"""When does a method rank one whole league above another? (Choy, 2013)

Within each league everybody meets once and the better team wins. The East wins every link.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.studies.batches import responses
from graphrank.analysis.studies.patterns import (
    count_patterns,
    gap_of,
    schedules,
    scores_of,
    unordered_patterns,
    written,
)
from graphrank.analysis.studies.search import gap_bound, search_regular
from graphrank.core.errors import InputError
from graphrank.core.graph import Bools, Ints
from graphrank.core.parallel import run_all
from graphrank.ratings.rating import tie_margin
from graphrank.ratings.spec import Spec

MOST_TEAMS = 40
MOST_TEAMS_ENUMERATED = 9
QUICK_PATTERNS, MOST_PATTERNS, MOST_PATTERNS_SINGLY = 4_000_000, 200_000_000, 100_000
RECORDS = {
    "method": pl.String,
    **dict.fromkeys(["teams", "links", "patterns", "dominant", "tied"], pl.Int64),
    **dict.fromkeys(["exact", "possible"], pl.Boolean),
    **dict.fromkeys(["best_gap", "gap_bound"], pl.Float64),
    **dict.fromkeys(["always", "never", "example"], pl.String),
}
SCORES_AT_ONCE = 250_000
SEASONS_PER_TASK = 500


def count_dominant(
    specs: Sequence[Spec], teams: Sequence[int], links: Sequence[int]
) -> pl.DataFrame:
    """A row of `RECORDS` for each method, size of league and number of links a team."""
    check_sizes(teams)
    cases = list(product(teams, links))
    for size, each in cases:
        if not 1 <= each <= size:
            raise InputError(
                f"With {size} teams a league, each can have 1 to {size} links, not {each}."
            )
    records = [examine(spec, *case) for spec in specs for case in cases]
    return pl.DataFrame(records, RECORDS)


def check_sizes(sizes: Sequence[int]) -> None:
    for size in sizes:
        if not 2 <= size <= MOST_TEAMS:
            raise InputError(f"A league must have 2 to {MOST_TEAMS} teams, not {size}.")


def examine(spec: Spec, teams: int, links: int, *, count: bool = True) -> dict[str, Any]:
    """One record. Without `count`, only as much work as settles whether it is `possible`."""
    patterns, bound = count_patterns(teams, links), gap_bound(spec, teams, links)
    record: dict[str, Any] = {"method": spec.text, "teams": teams, "links": links}
    record |= {"patterns": patterns, "gap_bound": None if bound is None else float(bound)}
    limit = (MOST_PATTERNS if count else QUICK_PATTERNS) if spec.method.linear else None
    limit = limit or MOST_PATTERNS_SINGLY // (1 if count else 20)
    feasible = links == teams or (teams <= MOST_TEAMS_ENUMERATED and (patterns or 0) <= limit)
    if bound is not None and bound <= 0 and not (feasible and (patterns or 0) <= QUICK_PATTERNS):
        level = 0 if bound else None
        return record | {"dominant": 0, "tied": level, "exact": True, "possible": False}
    if not feasible:
        pattern, gap, found = search_regular(spec, teams, links)
        example = {"possible": True, "example": written(pattern)} if found else {}
        return record | {"exact": False, "best_gap": gap} | example
    dominant, tied, appearances, gap, pattern = _census(spec, teams, links)
    record |= {"dominant": dominant, "tied": tied, "exact": True, "possible": dominant > 0}
    record["best_gap"] = round(gap, 12) + 0.0 if math.isfinite(gap) else None
    if dominant:
        record["always"] = written(appearances == dominant)
        record["never"] = written(appearances == 0)
        record["example"] = written(pattern)
    return record


class Census(NamedTuple):
    dominant: int
    tied: int
    appearances: Ints  # per link, the dominant patterns that have it
    best_gap: float
    best: Bools


def _census(spec: Spec, teams: int, links: int) -> Census:
    if links == teams:
        return _rate_each(spec, np.ones((1, teams, teams), bool))
    unordered, repeats = unordered_patterns(teams, links)
    orders = np.array(list(permutations(range(teams))), np.int8)
    if spec.method.linear:
        step = max(1, 20 * SCORES_AT_ONCE // (2 * teams * len(orders)))
        starts = range(0, len(unordered), step)
        tasks = [(unordered[at : at + step], repeats[at : at + step]) for at in starts]
        first, second = np.triu_indices(teams, 1)
        upsets = orders.T[first] > orders.T[second]
        return _total(run_all(partial(_rate_orders, spec, orders, upsets), tasks, "Counting"))
    patterns = np.concatenate([np.unique(pattern[orders], axis=0) for pattern in unordered])
    batches = np.array_split(patterns, -(-len(patterns) // SEASONS_PER_TASK))
    return _total(run_all(partial(_rate_each, spec), batches, "Counting"))


def _total(parts: list[Census]) -> Census:
    best = max(parts, key=lambda part: round(part.best_gap, 10))
    return best._replace(
        dominant=sum(part.dominant for part in parts),
        tied=sum(part.tied for part in parts),
        appearances=np.sum([part.appearances for part in parts], axis=0),
    )


def _rate_each(spec: Spec, patterns: Bools) -> Census:
    scores = scores_of(spec, patterns)
    gaps, tie = np.nan_to_num(gap_of(scores), nan=-np.inf), tie_margin(scores)
    dominant, best = gaps > tie, np.argmax(gaps >= gaps.max() - tie)
    tied = int(np.sum(np.abs(gaps) <= tie))
    return Census(int(dominant.sum()), tied, patterns[dominant].sum(0), gaps[best], patterns[best])


def _rate_orders(spec: Spec, orders: Ints, upsets: Bools, task: tuple[Bools, Ints]) -> Census:
    """Reordering a pattern's rows keeps its schedule and only changes who wins in the East.

    `orders` deal the East's teams to the rows. `upsets` say, by game and order, if the later won.
    """
    (patterns, repeats), parts = task, []
    teams = patterns.shape[1]
    terms = responses(spec, 2 * teams, *schedules(patterns), len(upsets))
    tie, rows = tie_margin(terms[..., 0]), np.arange(teams)
    results = np.vstack([np.ones(len(orders)), upsets])
    step = max(1, SCORES_AT_ONCE // (2 * teams * len(orders)))
    for at in range(0, len(patterns), step):
        part = slice(at, at + step)
        gaps = gap_of(terms[part] @ results)
        pattern, order = np.nonzero(gaps > tie)
        cells = (pattern[:, None] * teams + rows) * teams + orders[order]
        dealt = np.bincount(cells.ravel(), minlength=len(gaps) * teams**2).reshape(-1, teams, teams)
        appearances = dealt.transpose(0, 2, 1) @ patterns[part] // repeats[part, None, None]
        best, best_order = np.unravel_index(np.argmax(gaps >= gaps.max() - tie), gaps.shape)
        dominant = int(np.sum(dealt[:, 0].sum(axis=1) // repeats[part]))
        tied = int(np.sum(np.sum(np.abs(gaps) <= tie, axis=1) // repeats[part]))
        example = patterns[part][best][np.argsort(orders[best_order])]
        parts.append(Census(dominant, tied, appearances.sum(0), gaps[best, best_order], example))
    return _total(parts)

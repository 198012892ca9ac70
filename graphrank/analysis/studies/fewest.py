"""The fewest links with which one league can dominate another."""

from collections.abc import Sequence
from itertools import combinations, product
from math import comb

import numpy as np
import polars as pl

from graphrank.analysis.studies.dominance import check_sizes, examine
from graphrank.analysis.studies.patterns import gap_of, scores_of, written
from graphrank.analysis.studies.search import colley_total, search_total
from graphrank.core.graph import Bools
from graphrank.core.parallel import run_all
from graphrank.ratings.rating import tie_margin
from graphrank.ratings.spec import Spec

SECONDS_FOR_PROGRAM = 60.0
MOST_GAMES_TRIED, MOST_SETS_TRIED_SINGLY = 12_000_000, 5_000
RECORDS = {"method": pl.String, "teams": pl.Int64, "links": pl.String, "at_least": pl.Int64}
RECORDS |= {"at_most": pl.Int64, "exact": pl.Boolean, "example": pl.String}
# The least links, or None if it is impossible; and those of an example, which follows, if any.
Bounds = tuple[int | None, int | None, str | None]


def find_fewest(specs: Sequence[Spec], teams: Sequence[int], *, total: bool) -> pl.DataFrame:
    """`Bounds` on the links a team, or on those in `total`, for each method and size."""
    check_sizes(teams)
    cases = list(product(specs, teams))
    found = run_all(_in_total if total else _per_team, cases, "Searching")
    links = "in total" if total else "per team"
    rows = [
        (spec.text, size, links, at_least, at_most, at_least == at_most, example)
        for (spec, size), (at_least, at_most, example) in zip(cases, found, strict=True)
    ]
    return pl.DataFrame(rows, RECORDS, orient="row")


def _per_team(case: tuple[Spec, int]) -> Bounds:
    (spec, teams), at_least = case, None
    for links in range(1, teams + 1):
        record = examine(spec, teams, links, count=False)
        if at_least is None and record.get("possible") is not False:
            at_least = links
        if record.get("possible"):
            return at_least, links, record["example"]
    return at_least, None, None


def _in_total(case: tuple[Spec, int]) -> Bounds:
    spec, teams = case
    if spec.method.name == "colley":
        at_least, pattern = colley_total(spec, teams, SECONDS_FOR_PROGRAM)
        if pattern is not None and _first_dominant(spec, pattern[None]) is not None:
            return at_least, int(pattern.sum()), written(pattern)
        return _searched(spec, teams, at_least)
    cells = teams**2
    limit = MOST_GAMES_TRIED // cells if spec.method.linear else MOST_SETS_TRIED_SINGLY
    for total in range(1, cells + 1):
        if comb(cells, total) > limit:
            return _searched(spec, teams, total)
        chosen = np.array(list(combinations(range(cells), total)))
        patterns = np.eye(cells, dtype=bool)[chosen].any(axis=1)
        for batch in np.array_split(patterns.reshape(-1, teams, teams), len(chosen) // 5_000 + 1):
            if (pattern := _first_dominant(spec, batch)) is not None:
                return total, total, written(pattern)
    return None, None, None


def _first_dominant(spec: Spec, patterns: Bools) -> Bools | None:
    scores = scores_of(spec, patterns)
    return next(iter(patterns[gap_of(scores) > tie_margin(scores)]), None)


def _searched(spec: Spec, teams: int, at_least: int) -> Bounds:
    """Double the links until a search succeeds, then halve the gap to the last failure."""
    at_most, example, failed, total = None, None, at_least - 1, at_least
    while failed < total:
        pattern, _, found = search_total(spec, teams, total)
        if found:
            at_most, example = total, written(pattern)
        else:
            failed = total
        total = (failed + at_most) // 2 if at_most else min(2 * total, teams**2)
    return at_least, at_most, example

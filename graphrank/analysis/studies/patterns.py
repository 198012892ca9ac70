"""Two leagues, East and West, and the patterns of links between them.

A pattern is a 0/1 matrix with a row per East team and a column per West team, best first.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import comb, factorial, prod

import numpy as np

from graphrank.analysis.studies.batches import rate_seasons
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.ratings.spec import Spec

LETTERED = 8


def team_names(teams: int) -> tuple[list[str], list[str]]:
    """A to H and I to P, as published; larger leagues are numbered."""
    if teams <= LETTERED:
        return list("ABCDEFGH"[:teams]), list("IJKLMNOP"[:teams])
    return [f"E{n}" for n in range(1, teams + 1)], [f"W{n}" for n in range(1, teams + 1)]


def written(pattern: Bools) -> str:
    """'A-J B-I'."""
    east, west = team_names(len(pattern))
    return " ".join(f"{east[row]}-{west[column]}" for row, column in np.argwhere(pattern))


def schedules(patterns: Bools) -> tuple[Ints, Ints]:
    """For patterns with equally many links, each game's two sides, favourite first.

    The East's round robin comes first, then the West's, then the links.
    """
    count, east, west = patterns.shape
    inside = np.hstack([np.triu_indices(east, 1), np.add(np.triu_indices(west, 1), east)])
    _, row, column = np.nonzero(patterns)
    links = np.reshape([row, column + east], (2, count, -1))
    first, second = np.concatenate([inside[:, None].repeat(count, axis=1), links], axis=2)
    return first, second


def scores_of(spec: Spec, patterns: Bools) -> Floats:
    """Per pattern, everybody's score when the favourite, and so the East, wins every game."""
    return rate_seasons(spec, 2 * patterns.shape[1], *schedules(patterns))


def gap_of(scores: Floats) -> Floats:
    """The East's lowest score less the West's highest; teams run along the second axis."""
    east, west = np.split(scores, 2, axis=1)
    return np.asarray(east.min(axis=1) - west.max(axis=1))


def count_patterns(teams: int, links: int) -> int | None:
    """How many patterns give every team so many links; None if beyond a 64-bit integer."""
    links = min(links, teams - links)
    if links > 2 and teams > 10:
        return None

    @cache
    def ways(columns_needing: tuple[int, ...]) -> int:
        """Given how many columns still need 1, 2, ... links."""
        if not any(columns_needing):
            return 1
        total = 0
        for taken in product(*(range(min(have, links) + 1) for have in columns_needing)):
            if sum(taken) == links:
                left = np.add(np.subtract(columns_needing, taken), (*taken[1:], 0))
                total += prod(map(comb, columns_needing, taken)) * ways(tuple(left.tolist()))
        return total

    count = ways((0,) * (links - 1) + (teams,)) if links else 1
    return count if count < 2**63 else None


def unordered_patterns(teams: int, links: int) -> tuple[Bools, Ints]:
    """One of each set of patterns that differ only in the order of their rows.

    Also, for each, how many orders of its rows leave it as it is.
    """
    columns = np.array(list(combinations(range(teams), links)))
    rows = np.eye(teams, dtype=bool)[columns].any(axis=1)
    chosen, needed = np.zeros((1, 1), int), np.full((1, teams), links, np.int8)
    for left in reversed(range(teams)):
        # Rows come in sorted order, so each must serve the first column still in need.
        fits = (needed > 0).argmax(axis=1)[:, None] == columns[:, 0]
        old, new = np.nonzero(fits & (chosen[:, -1:] <= np.arange(len(rows))))
        needed = needed[old] - rows[new]
        open_ = ((needed >= 0) & (needed <= left)).all(axis=1)
        chosen, needed = np.column_stack([chosen[old], new])[open_], needed[open_]
    chosen = chosen[:, 1:]
    repeats = [prod(map(factorial, Counter(pattern).values())) for pattern in chosen.tolist()]
    return rows[chosen], np.array(repeats)

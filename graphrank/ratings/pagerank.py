"""PageRank on edges from loser to winner: unweighted, by margin, and by fading margin."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, bicgstab

from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.sparse import distinct_places, square, totals, with_values
from graphrank.numerics.laplacian import DENSE_SIZE, MOST_STEPS, TOLERANCE, Operator, Solution
from graphrank.ratings.figures import days, margins
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import Between, Tolerance

Damping = Annotated[float, Between(0, 0.999)]
Repeats = Literal["mean", "sum", "latest"]
STEPS_PER_RUN = 40


def pagerank(
    graph: Graph,
    *,
    damping: Damping = 0.85,
    repeats: Literal["sum", "once"] = "sum",
    tolerance: Tolerance = TOLERANCE,
) -> Rating:
    """Every loss is an edge; with `repeats=once`, every opponent lost to."""
    edges = graph.wins
    if repeats == "once":
        edges = with_values(edges, np.ones(edges.nnz))
    return stationary(edges, damping, tolerance)


def pagerank_spd(graph: Graph, *, damping: Damping = 0.85, repeats: Repeats = "mean") -> Rating:
    """Edges weigh the margin (static point differential)."""
    return _by_margin(graph, "pagerank-spd", damping, repeats, 0)


def pagerank_dpd(
    graph: Graph,
    *,
    damping: Damping = 0.85,
    repeats: Repeats = "mean",
    rate: Annotated[float, Between(0, 1)] = 0.01,
) -> Rating:
    """Edges weigh the margin, discounted by `rate` a day (dynamic point differential)."""
    return _by_margin(graph, "pagerank-dpd", damping, repeats, rate)


def _by_margin(graph: Graph, name: str, damping: float, repeats: Repeats, rate: float) -> Rating:
    margin, notes = margins(graph, name)
    # A draw, or a win by tie-break, is the narrowest of edges rather than none.
    winner, loser, worth = graph.credits(graph.weight * np.where(margin > 0, margin, 1))
    if rate or repeats == "latest":
        day = days(graph, name if rate else f"{name}:repeats=latest")
        day = np.concatenate([day, day[graph.drawn]])
        if repeats == "latest":
            *_, pair = distinct_places(graph.size, winner, loser)
            last = _age(pair, day) == 0
            winner, loser, worth, day = winner[last], loser[last], worth[last], day[last]
        # Only ratios among one loser's edges matter, and ages from its last loss cannot underflow.
        worth = worth * np.exp(-np.log1p(rate) * _age(loser, day))
    edges = square(graph.size, winner, loser, worth).tocsr()
    if repeats != "sum":
        edges.data /= square(graph.size, winner, loser, np.ones(len(worth))).tocsr().data
    return replace(stationary(edges, damping), notes=notes)


def _age(groups: Ints, day: Floats) -> Floats:
    latest = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(latest, groups, day)
    return latest.take(groups) - day


def stationary(edges: csr_array, damping: float, tolerance: float = TOLERANCE) -> Rating:
    """PageRank where edges[i, j] leads from j to i. The undefeated share their score with all.

    That sharing only rescales the solution of (I - damping · P) x = 1.
    """
    ones = np.ones(edges.shape[0])
    lost = totals(edges.indices, edges.data, len(ones))
    share = damping / np.where(lost > 0, lost, 1)
    if len(ones) <= DENSE_SIZE:
        system = np.eye(len(ones)) - edges.toarray() * share
        solution = Solution(np.linalg.solve(system, ones).astype(float), True, 0)
    else:
        passing = with_values(edges, edges.data * share.take(edges.indices))
        solution = _solve(passing.dot, ones, tolerance)
    return Rating(solution.values / solution.values.sum(), *solution[1:])


def _solve(passed_on: Operator, right: Floats, tolerance: float) -> Solution:
    """x = right + passed_on(x). Where BiCGSTAB breaks down, plain steps make sure progress."""
    steps = 0

    def apply(vector: Floats) -> Floats:
        nonlocal steps
        steps += 1
        return vector - passed_on(vector)

    system = LinearOperator((len(right),) * 2, apply, dtype=float)
    goal = tolerance * right.sum()  # in the 1-norm, which bounds the error whatever the size
    values = right + passed_on(right)
    residual = right - apply(values)
    while (error := np.abs(residual).sum()) > goal and steps < 2 * MOST_STEPS:
        with np.errstate(all="ignore"):
            enough = goal / np.sqrt(len(right)) / error  # in the 2-norm
            # scipy's test for a breakdown is absolute, so it gets a residual of size 1.
            step, _ = bicgstab(system, residual / error, rtol=0, atol=enough, maxiter=STEPS_PER_RUN)
            left = right - apply(trial := values + error * step)
        if np.abs(left).sum() < error / 2:
            values, residual = trial, left
            continue
        for _ in range(STEPS_PER_RUN):
            values, residual = values + residual, passed_on(residual)
        steps += STEPS_PER_RUN
    return Solution(values, bool(error <= goal), steps)

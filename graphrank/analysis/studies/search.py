"""Dominance where there are too many patterns to try: bounds, local search, an integer program."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil

import numpy as np

from graphrank.analysis.studies.patterns import gap_of, schedules, scores_of
from graphrank.core.graph import Bools, Floats, Graph
from graphrank.numerics.matrices import incidence
from graphrank.numerics.streams import seeded
from graphrank.ratings.rating import tie_margin
from graphrank.ratings.spec import Spec

STEPS, NEIGHBOURS = 80, 96
LEAST_GAP = 1e-4  # what the integer program counts as dominance, well above its own tolerance
WIDEST_GAP = 2.5  # more than any two Colley ratings of these leagues differ

Moves = Callable[[Bools, np.random.Generator], Bools]


def gap_bound(spec: Spec, teams: int, links: int) -> Fraction | None:
    """A gap that no pattern with so many links a team exceeds, where one is known."""
    n, k = teams, links
    g = n - 1 + k
    if spec.method.name == "colley":
        return Fraction(k, 2 * k + 2) - Fraction(n - 1, n + 2 + 2 * k)
    if spec.method.name == "rpi-simple":
        inside = (n - 1) * (4 * k * (n - 1) - (g - 1) ** 2)
        across = 2 * (g - 1) * k * (n - k) + k * ((k - 1) * (n - k + 1) - (n - 1))
        return Fraction(inside + across, 4 * g**3)
    return None


def search_regular(spec: Spec, teams: int, links: int) -> tuple[Bools, float, bool]:
    """The best pattern found with `links` a team, its gap, and whether that is dominance."""
    places = np.add.outer(np.arange(teams), np.arange(teams))
    band = (places + 1 + links // 2) % teams < links  # the weak East against the strong West
    return _climb(spec, band, _swaps)


def search_total(spec: Spec, teams: int, total: int) -> tuple[Bools, float, bool]:
    """The same for `total` links, shared out in any way."""
    distance = np.add.outer(np.arange(teams)[::-1], np.arange(teams))
    corner = np.argsort(np.argsort(distance, axis=None, kind="stable")) < total
    return _climb(spec, corner.reshape(teams, teams), _shifts)


def _climb(spec: Spec, pattern: Bools, moves: Moves) -> tuple[Bools, float, bool]:
    random = seeded(0)
    scores = scores_of(spec, pattern[None])
    best, best_gap, tie = pattern, float(gap_of(scores)[0]), tie_margin(scores)
    steps = STEPS if spec.method.linear else STEPS // 8
    for step in range(steps):
        if best_gap > tie or not len(nearby := moves(pattern, random)):
            break
        nearby = np.concatenate([pattern[None], nearby])
        scores = scores_of(spec, nearby)
        gaps = gap_of(scores)
        if gaps.max() > best_gap + tie:
            best, best_gap = nearby[gaps.argmax()], float(gaps.max())
        pattern = nearby[_soft_gap(scores, 0.1 * 0.05 ** (step / steps)).round(12).argmax()]
    return best, best_gap, best_gap > tie


def _soft_gap(scores: Floats, softness: float) -> Floats:
    """The gap with a soft minimum and maximum, which have no plateaus to stall a search."""
    east, west = np.split(scores / (softness * scores[0].std() or 1), 2, axis=1)
    return np.asarray(-np.logaddexp.reduce(-east, axis=1) - np.logaddexp.reduce(west, axis=1))


def _swaps(pattern: Bools, random: np.random.Generator) -> Bools:
    """Patterns in which two links have traded opponents."""
    links = np.argwhere(pattern)
    (a, i), (b, j) = (random.choice(links, 40 * NEIGHBOURS).T for _ in range(2))
    new = np.flatnonzero(~pattern[a, j] & ~pattern[b, i])[:NEIGHBOURS]
    nearby = np.repeat(pattern[None], len(new), axis=0)
    for row, column in (a, i), (b, j), (a, j), (b, i):
        nearby[np.arange(len(new)), row[new], column[new]] ^= True
    return nearby


def _shifts(pattern: Bools, random: np.random.Generator) -> Bools:
    """Patterns in which one link has moved."""
    count = 0 if pattern.all() else NEIGHBOURS
    nearby = np.repeat(pattern[None], count, axis=0)
    for places in np.argwhere(pattern), np.argwhere(~pattern):
        nearby[np.arange(count), *random.choice(places, count).T] ^= True
    return nearby


def colley_total(spec: Spec, teams: int, seconds: float) -> tuple[int, Bools | None]:
    """A lower limit to the links that Colley's dominance needs, and the best pattern found.

    A link from i to j adds t = ½ - r[i] + r[j] to i's equation and takes it from j's. With a
    0/1 variable for whether it is played, that product is linear.
    """
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    unlinked = np.zeros((1, teams, teams), bool)
    winner, loser = schedules(unlinked)
    alone = Graph.from_arrays(2 * teams, winner[0], loser[0])
    system = sparse.diags_array(2 + alone.played) - alone.meetings
    right = system @ scores_of(spec, unlinked)[0]
    cells, slack = teams**2, WIDEST_GAP - 0.5
    east, west = np.divmod(np.arange(cells), teams)
    links = incidence(east, west + teams, 2 * teams)
    variables = sparse.eye_array(2 * teams + 2 * cells, format="csr")
    r, t, played = variables[: 2 * teams], variables[2 * teams : -cells], variables[-cells:]
    constraints = [
        LinearConstraint(system @ r - links.T @ t, right, right),
        LinearConstraint(links @ r, lb=LEAST_GAP),
        LinearConstraint(t - 0.5 * played, ub=0),
        LinearConstraint(t + slack * played, lb=0),
        LinearConstraint(links @ r + t + slack * played, ub=0.5 + slack),
        LinearConstraint(links @ r + t - 0.5 * played, lb=0),
    ]
    is_whole = np.repeat([0, 1], [2 * teams + cells, cells])
    found = milp(
        is_whole,
        integrality=is_whole,
        bounds=Bounds(np.where(is_whole, 0, -np.inf), np.where(is_whole, 1, np.inf)),
        constraints=constraints,
        options={"time_limit": seconds},
    )
    least = max(1, ceil((found.mip_dual_bound or 0) - 1e-6))
    return least, None if found.x is None else found.x[-cells:].reshape(teams, teams) > 0.5

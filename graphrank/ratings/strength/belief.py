"""How sure the ratings are, and how a surprise spreads through recent opponents.

The precision matrix is sparse: a diagonal, and one link for each game that still matters.
Variances are in units of a game's noise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from graphrank.ratings.laplacian import Laplacian, conjugate_gradients
from graphrank.sparse import Floats, Ints, Matrix, totals

FAINTEST_LINK = 0.2  # the share of its first weight at which a link is dropped
LINKS_KEPT = 50_000
STEPS_KEPT = 30  # or the links of this many steps like the present one, if that is more
MOST_ITERATIONS = 200


class Links(NamedTuple):
    first: Ints
    second: Ints
    weight: Floats
    floor: Floats
    step: Ints


class Belief:
    def __init__(self, size: int) -> None:
        self.variance = np.ones(size)  # callers widen this as time passes
        self._settled = np.ones(size)  # the variances that `_own` and `_links` stand for
        self._own = np.ones(size)
        none = np.zeros(0, np.intp)
        self._links = Links(none, none, np.zeros(0), np.zeros(0), none)
        self._steps = 0

    def start(self, who: Ints, variance: float) -> None:
        """Give competitors who have no links yet this variance."""
        self.variance[who] = self._settled[who] = variance
        self._own[who] = 1 / variance

    def rescale(self, factor: Floats | float) -> None:
        """Multiply the variances, without counting that as forgetting."""
        self.variance = self.variance * factor
        self._settled = self._settled * factor
        self._own = self._own / factor

    def link(self, first: Ints, second: Ints) -> None:
        """Fade the old links by as much as the variances have widened, and add these games."""
        size, links, variance = len(self.variance), self._links, self.variance
        kept = np.minimum(self._settled / variance, 1)
        root = np.sqrt(kept)
        weight = links.weight * root.take(links.first) * root.take(links.second)
        alive = weight > links.floor
        if len(weight) > (most := max(LINKS_KEPT, STEPS_KEPT * len(first))):
            alive &= links.step >= links.step[-most]
        links = links._replace(weight=weight)
        if not alive.all():
            links = Links._make(column[alive] for column in links)
        explained = np.zeros(size)
        for side, other in ((links.first, links.second), (links.second, links.first)):
            explained += totals(side, through(links.weight, variance.take(other)), size)
        # What dropped links knew stays, as a competitor's own precision.
        self._own = np.maximum(1 / variance - explained, np.minimum(self._own * kept, 1 / variance))
        self._steps += 1
        blank = np.zeros(len(first))
        added = (first, second, blank, blank, np.full(len(first), self._steps, np.int32))
        self._links = Links._make(map(np.concatenate, zip(links, added, strict=True)))

    def solve(self, precision: Floats, force: Floats, goal: float) -> Floats:
        """How far each rating moves under this force, if the new games have these precisions."""
        size, (first, second, weight, floor, _) = len(force), self._links
        weight[-len(precision) :] = precision
        floor[-len(precision) :] = FAINTEST_LINK * precision
        diagonal = self._own + totals(first, weight, size) + totals(second, weight, size)
        system = Laplacian(diagonal, Matrix(size, first, second, weight))
        precondition = (1 / diagonal).__mul__
        return conjugate_gradients(system, precondition, force, goal, MOST_ITERATIONS).values

    def settle(self, variance: Floats) -> None:
        self.variance, self._settled = variance, variance.copy()


def through(precision: Floats, variance: Floats) -> Floats:
    """The precision of an observation that is blurred by this further variance."""
    return precision / (1 + precision * variance)

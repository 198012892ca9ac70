"""What every method returns, and how scores become ranks."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from graphrank.core.graph import Bools, Floats

TIE = 1e-9
FAINTEST, SUREST = 1e-300, 1 - 1e-12  # the chances that floats can still tell apart


@dataclass(frozen=True)
class Rating:
    """One score per node: higher is better, and NaN is unrated."""

    scores: Floats
    converged: bool = True
    iterations: int = 0
    notes: tuple[str, ...] = ()  # what a reader of the ranking must be told
    columns: Mapping[str, Floats] = field(default_factory=dict)  # per node, such as `sd`
    fitted: Mapping[str, float] = field(default_factory=dict)  # per pool, such as `home`
    unranked: Bools | None = None  # nodes that keep their score, but get no rank
    are_chances: bool = False  # then 1e-20 is far better than 1e-30, and no tie
    starters: pl.DataFrame | None = None  # the `key`, `score` and `sd` of each that games name

    @property
    def ranks(self) -> Floats:
        """The ranks to show or store."""
        return self.ranks_of(self.scores)

    def ranks_of(self, scores: Floats) -> Floats:
        """The ranks if the same method had given the same nodes these scores."""
        return ranks(self.comparable(scores))

    def comparable(self, scores: Floats) -> Floats:
        """These scores on a scale where equal gaps mean about as much, NaN for the unranked."""
        if self.are_chances:
            chances = scores.clip(FAINTEST, SUREST)
            scores = np.log(chances / (1 - chances))
        return scores if self.unranked is None else np.where(self.unranked, np.nan, scores)


def tie_margin(scores: Floats) -> float:
    """How far apart two scores must be to rank differently."""
    # Scores that sum to 1 shrink as a pool grows, so the margin follows their size.
    return TIE * min(1.0, float(np.nanmax(np.abs(scores), initial=1e-5)))


def ranks(scores: Floats) -> Floats:
    """Rank 1 is best, scores equal but for rounding share the better rank, NaN stays NaN."""
    rated = np.flatnonzero(~np.isnan(scores))
    order = rated[np.argsort(-scores[rated])]
    ordered = scores[order]
    is_new = -np.diff(ordered, prepend=np.inf) > tie_margin(ordered)
    result = np.full(len(scores), np.nan)
    result[order] = np.maximum.accumulate(np.arange(1, len(order) + 1) * is_new)
    return result

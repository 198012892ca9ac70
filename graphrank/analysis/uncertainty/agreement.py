"""Several methods' rankings side by side: how far they agree, and on whom they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from graphrank.core.errors import NOTHING_RATED, InputError
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Floats
from graphrank.core.results import Result
from graphrank.ratings.pools import RatedPool, rate_pools, tell
from graphrank.ratings.spec import Spec

MOST_PAIRED = 1_000  # up to so many, comparing all pairs is quicker than importing scipy.stats


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    ranks: pl.DataFrame  # a row per competitor, in the first method's order
    agreement: pl.DataFrame  # a row per pair of methods
    disagreements: pl.DataFrame  # the competitors whose ranks lie furthest apart


def compare(games: Games, specs: Sequence[Spec], disagreements: int) -> Comparison:
    """Rank each pool under each method. Correlations are over those whom both methods rank."""
    rated = rate_pools(games, specs)
    if not rated:
        raise InputError(NOTHING_RATED)
    tell(rated, specs)
    names = [spec.text for spec in specs]
    places = [[rating.ranks for rating in part.ratings] for part in rated]
    table = _side_by_side(rated, names, np.hstack(places))
    agreement = pl.DataFrame(
        {"method": names[one], "other": names[other]}
        | _correlations(own[one], own[other])
        | part.pool._asdict()
        for part, own in zip(rated, places, strict=True)
        for one, other in combinations(range(len(names)), 2)
    )
    widest = table.filter(pl.col("spread") > 0).sort(*POOL, -pl.col("spread"), maintain_order=True)
    widest = widest.filter(pl.int_range(pl.len()).over(POOL) < disagreements)
    return Comparison(table, agreement.fill_nan(None), widest)


def _side_by_side(rated: Sequence[RatedPool], names: Sequence[str], places: Floats) -> pl.DataFrame:
    taken = {"name", "spread", "id", *POOL, *rated[0].graph.record}
    names = [f"{name}_rank" if name in taken else name for name in names]
    columns = pl.DataFrame(dict(zip(names, places, strict=True)), nan_to_null=True).cast(pl.Int64)
    competitors = pl.concat(part.competitors for part in rated)
    records = pl.concat(pl.DataFrame(part.graph.record) for part in rated)
    spread = (columns.max_horizontal() - columns.min_horizontal()).alias("spread")
    table = competitors.select("name", *columns, spread, *records, *POOL, "id")
    return table.sort(*POOL, *columns, "name", nulls_last=True)


def _correlations(one: Floats, other: Floats) -> dict[str, Any]:
    both = ~np.isnan(one + other)
    one, other, spearman, kendall = one[both], other[both], np.nan, np.nan
    if len(one) and np.ptp(one) and np.ptp(other):
        spearman = np.corrcoef(pl.Series(one).rank(), pl.Series(other).rank())[0, 1]
        kendall = _kendall(one, other)
    return {"competitors": len(one), "spearman": spearman, "kendall": kendall}


def _kendall(one: Floats, other: Floats) -> float:
    if len(one) > MOST_PAIRED:
        from scipy.stats import kendalltau

        return float(kendalltau(one, other).statistic)
    first, second = (np.sign(np.subtract.outer(each, each)).ravel() for each in (one, other))
    return float(first @ second / np.sqrt((first @ first) * (second @ second)))

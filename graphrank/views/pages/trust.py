"""The facts behind what a page says of how far a ranking can be trusted."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from graphrank.analysis.explain.reasons import FEW_GAMES
from graphrank.core.graph import Floats
from graphrank.ratings.pools import UNCONVERGED, RatedPool
from graphrank.ratings.spec import Spec
from graphrank.views.pages.rows import Json

LEADERS, COMPARED = 10, 25


def doubts(rows: list[Json], ranges: Mapping[tuple[str, str], tuple[int, int]]) -> Json:
    """Who could be first, one in the middle with its range, and those with few games."""
    ranged = [(row, own) for row in rows if (own := ranges.get((row["division"], row["id"])))]
    thin = [row for row in rows if row["played"] < FEW_GAMES]
    middle = ranged[len(ranged) // 2] if len(ranged) > 2 else None
    return {
        "contenders": [row for row, (low, _) in ranged if low == 1],
        "middle": middle if middle and middle[1][0] < middle[1][1] else None,
        "thin": thin,
        "thin_leaders": [row for row in thin if 0 < (row["rank"] or 0) <= _leaders(len(rows))],
    }


def method_notes(rated: RatedPool) -> list[str]:
    rating = rated.ratings[0]
    return [*rating.notes] + [f"the rating {UNCONVERGED}"] * (not rating.converged)


def agreement(rated: RatedPool, other: Spec, theirs: Floats) -> Iterator[Json]:
    """Another method's `ranks` by id, if it gives any, and how near they are to the site's own."""
    ids, ours = rated.competitors["id"], rated.ratings[0].ranks
    both = pl.DataFrame({"id": ids, "ours": ours, "theirs": theirs}, nan_to_null=True)
    both = both.drop_nulls().cast({"ours": int, "theirs": int}).sort("ours", "id")
    if both.is_empty():
        return
    correlation = both.select(pl.corr("ours", "theirs", method="spearman")).item()
    leading, top = both.filter(pl.min_horizontal("ours", "theirs") <= COMPARED), _leaders(len(ids))
    apart = leading.top_k(1, by=[(pl.col("ours") - pl.col("theirs")).abs(), -pl.col("ours")])
    yield {
        "method": other.text,
        "summary": other.method.summary,
        "ranks": dict(both["id", "theirs"].rows()),
        "correlation": f"{correlation:.2f}" if np.isfinite(correlation or np.nan) else "",
        "kept": f"{(theirs[ours <= top] <= top).sum()} of the top {top}",
        "apart": apart.filter(pl.col("ours") != pl.col("theirs")).to_dicts(),
    }


def _leaders(size: int) -> int:
    return max(1, min(LEADERS, size // 3))

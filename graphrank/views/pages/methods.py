"""The leaders' ranks under other methods."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from graphrank.core.graph import Floats
from graphrank.ratings.pools import RatedPool
from graphrank.ratings.spec import Spec
from graphrank.views.pages.rows import Json
from graphrank.views.pages.trust import leaders_of

LEADERS = 25


def agreement(rated: RatedPool, others: Sequence[tuple[Spec, Floats]]) -> Iterator[Json]:
    """For each method, its `ranks` by id, and how near they are to the site's own."""
    ids, ours = rated.competitors["id"], rated.ratings[0].ranks
    top = leaders_of(len(ids))
    for spec, theirs in others:
        both = pl.DataFrame({"id": ids, "ours": ours, "theirs": theirs}, nan_to_null=True)
        both = both.drop_nulls().cast({"ours": int, "theirs": int}).sort("ours", "id")
        if both.is_empty():
            continue
        correlation = both.select(pl.corr("ours", "theirs", method="spearman")).item()
        leading = both.filter(pl.min_horizontal("ours", "theirs") <= LEADERS)
        apart = leading.top_k(1, by=[(pl.col("ours") - pl.col("theirs")).abs(), -pl.col("ours")])
        yield {
            "method": spec.text,
            "summary": spec.method.summary,
            "ranks": dict(both["id", "theirs"].rows()),
            "correlation": f"{correlation:.2f}" if np.isfinite(correlation or np.nan) else "",
            "kept": f"{(theirs[ours <= top] <= top).sum()} of the top {top}",
            "apart": apart.filter(pl.col("ours") != pl.col("theirs")).to_dicts(),
        }

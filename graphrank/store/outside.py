"""Outside rankings, such as polls and seeds, as properties of the nodes.

Rankings come as tables of `member`, `system`, `date` and `rank`.
"""

import polars as pl

LIST = ["system", "date"]
RANKS = {"member": pl.Int32, "system": pl.String, "date": pl.Date, "rank": pl.Float64}


def ranking_changes(
    held: pl.DataFrame, incoming: pl.DataFrame, successors: pl.DataFrame, members: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rankings before and after, in the pools where they change. A list replaces its like."""

    def placed(rankings: pl.DataFrame) -> pl.DataFrame:
        pool = members["pool_key"].gather(rankings["member"])
        return rankings.select(*RANKS).cast(RANKS).with_columns(pool)  # type: ignore[arg-type]

    held, incoming = placed(held), placed(incoming)
    inherited = held.with_columns(pl.col("member").replace(successors["old"], successors["new"]))
    others = inherited.join(incoming, ["pool_key", *LIST], "anti", nulls_equal=True)
    merged = (
        pl.concat([others, incoming])
        .sort("member", *LIST, "rank")
        .unique(["member", *LIST], keep="first", maintain_order=True)
    )
    both = pl.concat([merged, held])
    differing = pl.col("pool_key").is_in(both.filter(both.is_unique())["pool_key"].implode())
    return held.filter(differing), merged.filter(differing)


def ranking_properties(
    before: pl.DataFrame, after: pl.DataFrame, members: pl.DataFrame
) -> pl.DataFrame:
    """The properties that `after` gives each `node` that is ranked on either side."""
    system, date = pl.col("system"), pl.col("date")
    name = pl.format("outside_{}_rank", system.str.to_lowercase().str.replace_all(r"\W", "_"))
    both = pl.concat([before, after])
    names = both.select(name.unique().sort()).to_series()
    is_last = date.eq_missing(date.max().over("pool_key", "system"))
    by_member = after.with_columns(latest=pl.when(is_last).then(name)).group_by("member")
    values = by_member.agg(
        *(pl.col("rank").filter(latest=each).first().alias(each) for each in names),
        outside_systems="system",
        outside_dates=date.cast(pl.String).fill_null(""),  # a list cannot hold null
        outside_ranks="rank",
    )
    ranked = both.select("member", members["node"].gather(both["member"])).unique().drop_nulls()
    return ranked.join(values, "member", "left").drop("member")

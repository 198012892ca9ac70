"""One competitor under two names or ids, which two lists of the same games give away."""

from difflib import SequenceMatcher

import polars as pl

from graphrank.merging.comparing import (
    AGREES,
    GAP,
    LISTS,
    RESULT,
    SCORED,
    WAYS,
    compare,
    equal_in,
    same,
    side_by_side,
)
from graphrank.merging.doubts import reduced
from graphrank.merging.twins import MAY_SHARE_POOL

LEAST_LIKENESS = 0.7
LEAST_SHARED = 4  # games, for two lists to be of the same ones
WHO = ["who", "who_b"]


def same_competitors(
    seen: pl.DataFrame, lists: pl.DataFrame, twins: pl.DataFrame, people: pl.DataFrame
) -> pl.DataFrame:
    """The pairs `who`, `who_b` that seem to be one competitor, and whether that is `proven`.

    On the days that two `lists` share, each is in one only, with the games that the other has in
    the other list. No list has both on one day. `people` has each `who`'s `name`, and whether it
    `has_id`.
    """
    rows = side_by_side(seen.drop_nulls("won"), seen.drop_nulls("won"), lists, overlap=True)
    plain = people.select(reduced(pl.col("name"))).to_series()
    sides = [_sides(own, plain).sort("row", maintain_order=True) for own in rows]
    one, other = (
        own.join(there, [*LISTS, "who"], "anti", maintain_order="left")
        for own, there in (sides, sides[::-1])
    )
    votes = compare(one, other, [*WAYS[2:5], equal_in("pair", *RESULT), equal_in("day", *RESULT)])
    votes = votes.filter(
        AGREES, MAY_SHARE_POOL, (GAP <= 1).fill_null(True), same("pair") | (SCORED & (GAP == 0))
    )
    if votes.height:  # most lists give none, and need not be gone through
        days = pl.concat(seen.select("list", "day", who=end) for end in ("one", "other")).unique()
        first = votes.select(WHO).unique().join(days, "who")
        both = first.join(days.rename({"who": "who_b"}), ["list", "day", "who_b"], nulls_equal=True)
        votes = votes.join(both, WHO, "anti")
    if votes.is_empty():
        return pl.DataFrame(schema={"who": pl.Int64, "who_b": pl.Int64, "proven": pl.Boolean})
    tallies = (
        votes.group_by(*LISTS, *WHO)
        .agg(votes=pl.len(), firm=(SCORED | (GAP == 0)).sum(), anchored=same("pair").any())
        .join(one.group_by(*LISTS, "who").len("games"), [*LISTS, "who"])
        .join(other.group_by(*LISTS, who_b="who").len("games_b"), [*LISTS, "who_b"])
    )  # fmt: skip
    ratios = [SequenceMatcher(None, plain[a], plain[b]).ratio() for a, b in tallies[WHO].rows()]
    tallies = tallies.with_columns(likeness=pl.Series(ratios, dtype=pl.Float64))
    most = pl.col("votes") * 2 > pl.min_horizontal("games", "games_b")
    # Two ids that the sources give are two competitors, unless they come with the very same name.
    identified = pl.all_horizontal(people["has_id"].gather(tallies[side]) for side in WHO)
    proven = (pl.col("likeness") >= LEAST_LIKENESS) | (most & (pl.col("firm") > 1))
    tallies = (
        tallies.with_columns(proven=proven & (~identified | (pl.col("likeness") == 1)))
        .filter(pl.col("proven") | (most & (pl.col("firm") > 0) & pl.col("anchored")))
        .sort("proven", "votes", "likeness", *WHO, descending=True)
        .filter(pl.struct(*LISTS, side).is_first_distinct() for side in WHO)
    )
    # With these names joined, the lists must turn out to be mostly the same games.
    settled = votes.join(tallies.filter("proven"), [*LISTS, *WHO], "semi")
    shared = pl.concat(part.select(*LISTS, "row") for part in (settled, twins.filter("joined")))
    sizes = pl.concat(part.group_by(LISTS).len() for part in rows).group_by(LISTS).min()
    counts = shared.unique().group_by(LISTS).len("shared").join(sizes, LISTS)
    alike = counts.filter(pl.col("shared") >= LEAST_SHARED, pl.col("shared") * 2 > pl.col("len"))
    found = tallies.join(alike, LISTS, "semi")
    pairs = found.select("proven", who=pl.min_horizontal(WHO), who_b=pl.max_horizontal(WHO))
    return pairs.unique().sort(WHO)


def _sides(seen: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """Each row once for each side: `who`, whether it `won`, and its opponent's name as `pair`."""
    return pl.concat(
        seen.with_columns(
            who=who, pair=names.hash().gather(seen[against]), won=pl.col("won") * sign
        )
        for who, against, sign in (("one", "other", 1), ("other", "one", -1))
    )

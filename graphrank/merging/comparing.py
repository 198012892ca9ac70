"""Comparing two lists of games: which rows are the same, and which have changed.

Every comparison goes through `compare`. It returns pairs of rows, in which the columns of the
second row end in `_b`.
"""

from collections.abc import Sequence

import polars as pl

from graphrank.core.games import ENDS, optional
from graphrank.merging.listings import renumbered

LISTS = ["list", "list_b"]
RESULT = ("won", "high", "low")
# A way to pair rows: the values that must be equal, for the first row and for the second.
Way = tuple[Sequence[str | pl.Expr], Sequence[str | pl.Expr]]


def equal_in(*names: str) -> Way:
    return names, names


def _with_a_side(end: str) -> list[str | pl.Expr]:
    return [end, pl.col("won") * (1 if end == "one" else -1), "day", "high", "low"]


# Each takes the rows that the earlier ones have left, so the closest match comes first.
WAYS: list[Way] = [
    equal_in("pair", "day", *RESULT, "season", "division", "time", "game_id"),
    equal_in("pair", "day", *RESULT, "season", "division"),
    equal_in("pair", "day", *RESULT),
    (["pair", pl.col("day") + 1, *RESULT], ["pair", "day", *RESULT]),
    (["pair", pl.col("day") - 1, *RESULT], ["pair", "day", *RESULT]),
    equal_in("pair", "day", "season", "division", "time"),
    equal_in("pair", "day"),
]
RENAMED = [(_with_a_side(a), _with_a_side(b)) for a in ("one", "other") for b in ("one", "other")]
REDATED = [equal_in("pair", *RESULT), equal_in("pair", "won"), equal_in("pair")]


def same(name: str) -> pl.Expr:
    return pl.col(name).eq_missing(pl.col(f"{name}_b"))


def differs(name: str) -> pl.Expr:
    """Both rows give this, and not alike."""
    return (pl.col(name) != pl.col(f"{name}_b")).fill_null(False)


PLAYED = pl.col("won").is_not_null() & pl.col("won_b").is_not_null()
SCORED = pl.col("high").is_not_null() & pl.col("high_b").is_not_null()
AGREES = PLAYED & same("won") & ~differs("high") & ~differs("low")
GAP = (pl.col("day_b") - pl.col("day")).abs()  # null if either row is undated


def particulars(rows: pl.DataFrame, *others: str | pl.Series) -> pl.DataFrame:
    """What tells games apart, whichever side a row names first, after these other columns."""
    first, second = (pl.col(end).cast(pl.Int64) for end in ENDS)
    scores = [optional(rows, f"{end}_score", pl.Float64) for end in ENDS]
    one, other = pl.min_horizontal(first, second), pl.max_horizontal(first, second)
    return rows.select(
        *others,
        optional(rows, "time", pl.Float64),
        optional(rows, "game_id", pl.String),
        tag=optional(rows, "source", pl.String),  # names the file of an undated game
        row=pl.int_range(pl.len(), dtype=pl.UInt32),
        one=one,
        other=other,
        pair=one * 2**31 + other,
        day=optional(rows, "date", pl.Date).cast(pl.Int32),
        won=(pl.col("sign") * (second - first).sign()).cast(pl.Int8),  # by `one`
        high=pl.max_horizontal(scores),
        low=pl.min_horizontal(scores),
    )


def compared(rows: pl.DataFrame, sides: pl.DataFrame, lists: pl.Series) -> pl.DataFrame:
    """The same across pools. `sides` has the `who`, `season` and `division` of the rows' ends."""
    pool = sides.select(
        *(pl.when(pl.col(p) != "").then(pl.col(p).hash()) for p in ("season", "division")),
        womens=pl.col("division").str.contains("(?i)women|girls|ladies|female"),
    )
    known = renumbered(rows, sides["who"])
    return particulars(known, *pool[rows["first"]], lists.cast(pl.Int32).alias("list"))


def compare(left: pl.DataFrame, right: pl.DataFrame, ways: Sequence[Way]) -> pl.DataFrame:
    """Pair rows one to one, within each comparison that their `list` and `list_b` name.

    Where rows are alike, the first goes with the first. Rows in no pair are gone, or new.
    """
    rest = [rows.with_row_index("place") for rows in (left, right)]
    places = [pl.DataFrame(schema=dict.fromkeys(["place", "place_b"], pl.UInt32))]
    for way in ways:
        if any(rows.is_empty() for rows in rest):
            break
        one, other = map(_keyed, rest, way)
        if (found := one.join(other, "key", suffix="_b").drop("key")).height:
            places.append(found)
            rest = [
                rows.filter(~pl.col("place").is_in(taken.implode()))
                for rows, taken in zip(rest, found, strict=True)
            ]
    place, place_b = pl.concat(places)
    return left[place].hstack(right.drop(LISTS)[place_b].rename(lambda name: f"{name}_b"))


def _keyed(rows: pl.DataFrame, values: Sequence[str | pl.Expr]) -> pl.DataFrame:
    key = rows.select(*LISTS, *values).hash_rows()
    return rows.select("place", key=key + nth(key).cast(pl.UInt64))


def side_by_side(
    left: pl.DataFrame, right: pl.DataFrame, lists: pl.DataFrame, *, overlap: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of each `list` and `list_b` in `lists`, ready for `compare`.

    Where one list has no dates or no scores, the other's are left out. With `overlap`, so are
    the rows that lie more than a day outside the other list's days.
    """
    facts, day = lists.select(LISTS), pl.col("day")
    for rows, suffix in ((left, ""), (right, "_b")):
        span = rows.group_by("list").agg(begins=day.min(), ends=day.max(), scores=pl.count("high"))
        facts = facts.join(span.select(pl.all().name.suffix(suffix)), f"list{suffix}")
    has = facts.select(
        *LISTS,
        dated=pl.col("begins").is_not_null() & pl.col("begins_b").is_not_null(),
        scored=pl.min_horizontal("scores", "scores_b") > 0,
        since=pl.max_horizontal("begins", "begins_b") - 1,
        until=pl.min_horizontal("ends", "ends_b") + 1,
    )
    if overlap:
        has = has.filter(~pl.col("dated") | (pl.col("since") < pl.col("until")))

    def ready(rows: pl.DataFrame, number: str) -> pl.DataFrame:
        rows = rows.join(has, number, maintain_order="left").with_columns(
            pl.when("dated").then("day"), pl.when("scored").then(pl.col("high", "low"))
        )
        inside = day.is_between("since", "until").fill_null(True)
        return (rows.filter(inside) if overlap else rows).drop("dated", "scored", "since", "until")

    return ready(left, "list"), ready(right.rename({"list": "list_b"}), "list_b")


def nth(hashes: pl.Series) -> pl.Series:
    """How often each value has occurred before."""
    again = hashes.is_duplicated().arg_true()  # counting is slow, and few values repeat
    counts = hashes.gather(again).to_frame("value").select(pl.int_range(pl.len()).over("value"))
    return pl.zeros(len(hashes), pl.UInt32, eager=True).scatter(again, counts.to_series())

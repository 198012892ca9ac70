"""Which rows are the same game: one listed from both sides, or in several files."""

from __future__ import annotations

import logging

import polars as pl

from graphrank.reading.problems import Problems
from graphrank.views.words import counted

log = logging.getLogger("graphrank")


def in_order_of_play(rows: pl.DataFrame) -> pl.DataFrame:
    """Follow the order within a day where rows give it, and turn a newest-first file round."""
    if "order" in rows.columns:
        return rows.sort("order", maintain_order=True, nulls_last=True).drop("order")
    if "date" not in rows.columns or rows["date"].is_sorted():
        return rows
    step = pl.col("date").diff().dt.total_days()
    backwards = ((step < 0).sum() > 4 * (step > 0).sum()).over("file")
    line = pl.col("line").cast(pl.Int64)
    if not rows.select(backwards.any()).item():
        return rows
    return rows.sort("file", pl.when(backwards).then(-line).otherwise(line))


def one_row_per_game(rows: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """`first` and `second` are competitors; `own` marks rows that a side may list for itself."""
    several = rows["file"].min() != rows["file"].max()
    has_ids = "game_id" in rows.columns and rows["game_id"].count() > 0
    if not (several or rows["own"].any() or (has_ids and rows["game_id"].is_duplicated().any())):
        return rows
    keyed = _keyed(rows)
    mirrored = _is_two_sided(keyed)
    if mirrored and not keyed["game_id"].drop_nulls().is_duplicated().any():
        keyed = keyed.with_columns(game_id=pl.lit(None, pl.String))  # they number rows, not games
    own = pl.col("own") & mirrored
    # Without a date only the result can match one side's row with the other's.
    unplaced = pl.when(own, pl.col("date").is_null()).then("outcome")
    keyed = keyed.with_columns(
        lister=pl.when(own).then("first").otherwise(-1),
        meeting=pl.struct("pair", "date", "source", unplaced).rank("dense"),
    ).with_columns(
        nth=pl.int_range(pl.len()).over("meeting", "file", "lister"),
        listed=pl.when(own).then(pl.col("sign").count().over("meeting", "file", "lister")),
    )
    id_, played = pl.col("game_id"), pl.col("sign").is_not_null()
    # The side that lists more meetings that day is believed; otherwise the later file.
    best_last = keyed.sort(played, id_.is_not_null(), "listed", "file", "lister", "row")
    last = pl.when(id_.is_null()).then(pl.struct("meeting", "nth").is_last_distinct())
    marked = best_last.with_columns(kept=last.otherwise(pl.struct("pool", id_).is_last_distinct()))
    _tell_differences(marked, problems)
    return rows[marked.filter("kept")["row"].sort()]


def _keyed(rows: pl.DataFrame) -> pl.DataFrame:
    def optional(name: str, dtype: type[pl.DataType]) -> pl.Expr:
        return pl.col(name) if name in rows.columns else pl.lit(None, dtype).alias(name)

    first, second = pl.col("first").cast(pl.Int64), pl.col("second").cast(pl.Int64)
    scores = [optional(f"{side}_score", pl.Float64) for side in ("first", "second")]
    outcome = pl.struct(
        sign=pl.col("sign") * (first - second).sign(),
        high=pl.max_horizontal(scores),
        low=pl.min_horizontal(scores),
    )
    return rows.with_row_index("row").select(
        "row", "file", "line", "first", "own", "sign", "pool",
        optional("date", pl.Date),
        optional("game_id", pl.String),
        optional("source", pl.String),
        pair=pl.min_horizontal(first, second) * 2**31 + pl.max_horizontal(first, second),
        outcome=outcome.hash(),
        winner=outcome.struct.field("sign"),
    )  # fmt: skip


def _is_two_sided(keyed: pl.DataFrame) -> bool:
    """Whether, where both sides list a meeting, they mostly list the same results."""
    own = keyed.filter("own")
    meeting = ["pair", "date", "source"]
    twice = own.filter(pl.col("first").n_unique().over(meeting) == 2)
    if twice.is_empty():
        return False
    if not own["date"].count():  # return games often end alike, so nearly all lists must match
        lists = twice.group_by(*meeting, "first").agg(pl.col("outcome").sum())
        return (
            lists.select(pl.struct(*meeting, "outcome").is_duplicated().mean() >= 0.9).item()
            is True
        )
    # Where most games are listed twice, a slip in a score is likelier than a second game.
    evidence = "winner" if twice.height * 2 >= own.height else "outcome"
    matched = pl.col("first").n_unique().over(*meeting, evidence) == 2
    return twice.select(matched.mean() >= 0.5).item() is True


def without_shared_ids(rows: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """An id that games of different pairs share is no game's id, and must not merge them."""
    if "game_id" not in rows.columns or not rows["game_id"].drop_nulls().is_duplicated().any():
        return rows
    id_ = pl.col("game_id")
    shared = (
        _keyed(rows)
        .select(id_.is_not_null() & (pl.col("pair").n_unique().over("pool", id_) > 1))
        .to_series()
    )
    if shared.any():
        log.warning(
            "%s have an id that another pair's game has too, so they are known by date and pair "
            "instead (%s).",
            counted(int(shared.sum()), "row"),
            problems.places(rows.filter(shared)),
        )
    return rows.with_columns(pl.when(~shared).then(id_).alias("game_id"))


def _tell_differences(marked: pl.DataFrame, problems: Problems) -> None:
    dropped = marked.filter(~pl.col("kept"), pl.col("sign").is_not_null())
    differing = dropped.join(marked.filter("kept"), on=["pair", "outcome"], how="anti")
    if differing.height:
        log.warning(
            "%s gave way to another listing of the same game with a different result (%s).",
            counted(differing.height, "row"),
            problems.places(differing.sort("file", "line")),
        )

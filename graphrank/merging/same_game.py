"""Which rows of one list are the same game: one listed from both sides, or under one id.

A list is a file, or all the files in which the teams of a league list their own games.
"""

import polars as pl

from graphrank.core.games import ENDS
from graphrank.core.notes import warn
from graphrank.core.words import counted
from graphrank.merging.comparing import RESULT, particulars
from graphrank.merging.listings import UNSOURCED, Listings


def in_order_of_play(rows: pl.DataFrame) -> pl.DataFrame:
    """Follow the order within a day where rows give it, and turn a newest-first file round."""
    if "order" in rows.columns:
        ordered = rows.sort("order", maintain_order=True, nulls_last=True)
        # An order that is only a place in a file says nothing of the games of other files.
        by_place = rows["own"].any() or (rows["order"] == rows["line"]).all()
        return (ordered if by_place else ordered.with_columns(time="order")).drop("order")
    if "date" not in rows.columns or rows["date"].is_sorted():
        return rows
    step = pl.col("date").diff().dt.total_days()
    backwards = ((step < 0).sum() > 4 * (step > 0).sum()).over("file")
    line = pl.col("line").cast(pl.Int64)
    if not rows.select(backwards.any()).item():
        return rows
    return rows.sort("file", pl.when(backwards).then(-line).otherwise(line))


def lists_of(rows: pl.DataFrame, files: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """The rows with their `list`, and whether those marked `own` are listed by both sides."""
    rows = rows.with_columns(list=pl.col("turn").cast(pl.Int32))
    if not rows["own"].any():
        return rows, False
    own = _keyed(rows.with_columns(list=0)).filter("own")
    twice = own.filter(pl.col("meeting").is_duplicated())
    if not _is_two_sided(twice, own.height):
        return rows, False
    if files.height == 1:
        return rows, True
    both = _from_both("turn", "meeting")
    one_sided = own.with_columns(both=both).group_by("turn").agg(pl.col("both").mean())
    leagues = files.with_row_index("turn").join(one_sided.filter(pl.col("both") < 0.5), "turn")
    last = leagues.select(pl.col("turn").max().over("layout")).to_series()
    return rows.with_columns(pl.col("list").replace(leagues["turn"], last)), True


def within_lists(rows: pl.DataFrame, written: pl.DataFrame, *, mirrored: bool) -> pl.Series:
    """For each row, the one that stands for its game. `written` has their ends before aliases."""
    kept, repeated_ids = rows["row"].clone(), _has_repeated_ids(rows)
    unsourced = pl.col("file") == UNSOURCED
    if not (mirrored or repeated_ids or rows["file"].min() == UNSOURCED):
        return kept
    keyed, id_ = _keyed(rows), pl.col("game_id")
    spelling = pl.struct(low=pl.min_horizontal(ENDS), high=pl.max_horizontal(ENDS)).hash()
    keyed = keyed.with_columns(written.select(spelling=spelling))
    listed_once = pl.col("meeting").is_unique()
    if repeated_ids:
        listed_once &= id_.is_null() | id_.is_unique()
    suspects = keyed.remove(listed_once)
    if mirrored and not repeated_ids:
        suspects = suspects.with_columns(game_id=pl.lit(None, pl.String))  # they number the rows
    own, undated = pl.col("own") & mirrored, pl.col("day").is_null()
    # Without a date only the result can match one side's row with the other's. Stored games of
    # no file may be there under two spellings.
    by_result = pl.when((own & undated) | unsourced).then("outcome")
    spelt = pl.when(unsourced & ~undated).then("spelling")
    suspects = suspects.with_columns(
        meeting=pl.struct("meeting", by_result).hash(),
        lister=pl.when(own).then("first").otherwise(-1),
    ).with_columns(told=pl.struct("meeting", "turn", "lister", spelt).hash())
    suspects = suspects.with_columns(
        game=pl.struct("meeting", pl.col("row").cum_count().over("told")).hash(),
        listed=pl.when(own).then(pl.col("won").count().over("told")),
    )
    if suspects["game_id"].count():
        by_id = pl.when(id_.is_not_null()).then(pl.struct("list", "pool", id_).hash())
        suspects = suspects.with_columns(by_id=by_id).with_columns(
            game=pl.coalesce("by_id", pl.col("by_id").max().over("game"), "game")
        )
    # The side that lists more meetings that day is believed; otherwise the later file.
    merits = [pl.col("won").is_not_null(), id_.is_not_null(), "listed", "turn", "lister"]
    best = suspects.sort(merits, maintain_order=True).with_columns(kept=pl.last("row").over("game"))
    return kept.scatter(best["row"], best["kept"])


def _has_repeated_ids(rows: pl.DataFrame) -> bool:
    return "game_id" in rows.columns and rows["game_id"].drop_nulls().is_duplicated().any()


def _keyed(rows: pl.DataFrame) -> pl.DataFrame:
    return particulars(rows, "file", "turn", "list", "first", "own", "pool").with_columns(
        outcome=pl.struct(RESULT).hash(), meeting=pl.struct("list", "pair", "day", "tag").hash()
    )


def _from_both(*keys: str) -> pl.Expr:
    """Whether both sides list the rows that are equal in these columns."""
    return (pl.col("first").min() != pl.col("first").max()).over(pl.struct(keys).hash())


def _is_two_sided(own: pl.DataFrame, among: int) -> bool:
    """Whether, where both sides list a meeting, they mostly list the same results."""
    twice = own.filter(_from_both("meeting"))
    if twice.is_empty():
        return False
    if not own["day"].count():  # return games often end alike, so nearly all lists must match
        lists = twice.group_by("meeting", "first").agg(pl.col("outcome").sum())
        return bool(lists.drop("first").is_duplicated().sum() >= 0.9 * lists.height)
    # Where most games are listed twice, a slip in a score is likelier than a second game.
    evidence = "won" if twice.height * 2 >= among else "outcome"
    return bool(twice.select(_from_both("meeting", evidence).mean() >= 0.5).item())


def without_shared_ids(rows: pl.DataFrame, listings: Listings) -> pl.DataFrame:
    """An id that games of different pairs share is no game's id, and must not merge them."""
    if not _has_repeated_ids(rows):
        return rows
    id_ = pl.col("game_id")
    pairs = pl.col("pair").n_unique().over("list", "pool", id_)
    shared = _keyed(rows).select(id_.is_not_null() & (pairs > 1)).to_series()
    if (news := rows.filter(shared, "fresh")).height:
        warn(
            "%s have an id that another pair's game has too, so they are known by date and pair "
            "instead (%s).",
            counted(news.height, "row"),
            listings.places(news),
        )
    return rows.with_columns(pl.when(~shared).then(id_).alias("game_id"))

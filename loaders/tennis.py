"""Jeff Sackmann's tennis matches. The score is in sets, and the games won ride along."""

import polars as pl

from graphrank.reading.layout import Layout, Listing, roles
from graphrank.reading.scores import win_type
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import distinct

# All of a tournament's matches bear its first day, so the round gives their order.
ROUNDS = ["Q1", "Q2", "Q3", "Q4", "ER", "RR", "R128", "R64", "R32", "R16", "QF", "SF", "BR", "F"]


def recognises(sheet: Sheet) -> bool:
    return sheet.has("tourneyid", "tourneydate", "winnername", "losername") and not sheet.mapped


def read(sheet: Sheet) -> Listing:
    rows = roles(
        sheet.cells,
        first=sheet.text("winnername"),
        second=sheet.text("losername"),
        first_id=sheet.text("winnerid"),
        second_id=sheet.text("loserid"),
        season=sheet.text("tourneyid").str.extract(r"^(\d{4})-"),
        date=sheet.text("tourneydate"),
        event=sheet.text("tourneyname"),
        round=sheet.text("round"),
        condition=sheet.text("surface"),
        first_age=sheet.text("winnerage"),
        second_age=sheet.text("loserage"),
        best_of=sheet.text("bestof"),
        number=sheet.text("matchnum").cast(pl.Float64, strict=False),
        sets=sheet.text("score"),
    ).collect()
    scores, index = distinct(rows.select("sets"))
    stage = pl.col("round").replace_strict(ROUNDS, range(len(ROUNDS)), default=None)
    rows = rows.hstack(_figures(scores)[index]).with_columns(
        season=pl.col("season").fill_null(pl.col("date").str.extract(r"^(\d{4})")),
        skip=pl.when(pl.col("win_type") == "FOR").then(pl.lit("walkover")),
        order=stage * 10_000 + pl.col("number").abs().fill_null(0),
    )
    return Listing(rows.drop("sets", "number").lazy(), "winner", "Player")


def _figures(scores: pl.DataFrame) -> pl.DataFrame:
    """For each cell of `sets`: how the match ended, and each side's sets and games."""
    sets, ending = pl.col("sets").str.to_lowercase(), pl.col("win_type")
    # A tie-break in place of a set, in square brackets, counts as one game.
    played = sets.str.extract_all(r"\[?\d+-\d+")
    pair = pl.element()
    first, second = (pair.str.extract(r"(\d+)-(\d+)", n).cast(pl.Float64) for n in (1, 2))

    def total(count: pl.Expr) -> pl.Expr:
        return pl.when(ending.is_null()).then(played.list.eval(count).list.sum().cast(pl.Float64))

    def games(own: pl.Expr, other: pl.Expr) -> pl.Expr:
        return total(pl.when(pair.str.starts_with("[")).then(own > other).otherwise(own))

    counted = scores.with_columns(win_type=win_type(sets)).select(
        ending,
        first_score=total(first > second),
        second_score=total(second > first),
        first_games=games(first, second),
        second_games=games(second, first),
    )
    agrees = pl.col("first_score") > pl.col("second_score")
    return counted.with_columns(pl.when(agrees).then(pl.exclude("win_type")).name.keep())


LAYOUT = Layout("Jeff Sackmann's tennis layout", recognises, read)

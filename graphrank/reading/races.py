"""Finishing orders become games: one for each pair of finishers in a race."""

from typing import Literal

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import PLACE, folded
from graphrank.core.interface import option
from graphrank.reading.draft import WORD
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import TRUE, label, number, word, worded

MOST_FINISHERS = 1_000  # in one race
MOST_PAIRS = 10_000_000
NTH = r"^(?:[tp=#]|t-)? ?([1-9][0-9]{0,5})(?:st|nd|rd|th|e|er|º|°|o)? ?(?:[t=]|dh)?$"
NO_FINISH = (
    r"^(dn[cfpqs]|dnpq|ds?q|dqb|disq\w*|n\.?c|nq|n[rt]|ret\w*|w/?d|withdr\w*|m?cut|mc|mdf|otl|ex"
    r"|ocs|bfd|ufd|lap|scr\w*|pu|ur|bd|su|ro|rr|ref|[defnrw]|did not \w+)$"
)
# The headings of the columns that tell races apart, the best first.
OF_A_RACE = {
    "event": "racename race grandprix gp eventname event tournament tournamentname regatta meet "
    "contest rennen spiel track trackname circuit course game gamename match raceid eventid "
    "tournamentid contestid gameid matchid playid",
    "round": "heat stage round session raceno racenumber racenum gameno gamenumber table",
    "date": "date racedate eventdate gamedate matchdate datetime datum fecha",
    "season": "season year",
}
RACE, RANK = pl.col("race"), pl.col("rank")
CLOCK = r"^(?:([0-9]{1,3}):)?([0-9]{1,3}):([0-5][0-9](?:[.,][0-9]+)?)$"
# What puts finishers in order: a place such as 3rd, the highest score, or the lowest figure.
Order = Literal["place", "score", "time or number"]


def details(sheet: Sheet) -> dict[str, pl.Expr]:
    """The roles of the race that a row tells of. The file names a race that nothing else does."""
    told = {role: pl.coalesce(map(sheet.text, keys.split())) for role, keys in OF_A_RACE.items()}
    return told | {"event": told["event"].fill_null(pl.lit(sheet.origin.stem))}


def joined_figures(sheet: Sheet) -> list[int]:
    """The columns that `columns` gives together for places or points, as in points=Ash+Birch."""
    at = sheet.mapped.get("place", sheet.mapped.get("points"))
    parts = sheet.header[at].split("+") if at is not None and sheet.header[at:] else []
    return [sheet.header.index(part) for part in parts if part and part in sheet.header]


def ranked(entries: pl.DataFrame, order: Order) -> pl.DataFrame:
    """Add `rank`, lowest first, and `problem`, from each finisher's cell in `first_score`."""
    values, index = worded(entries["first_score"])
    amount = number(WORD)
    # Those who share a place may be given the mean of their places, such as 2.5.
    place = pl.coalesce(WORD.str.extract(NTH).cast(pl.Float64), pl.when(amount >= 1).then(amount))
    hours, minutes, seconds = (
        WORD.str.extract(CLOCK, part).str.replace(",", ".").cast(pl.Float64) for part in (1, 2, 3)
    )
    time = (hours.fill_null(0) * 60 + minutes) * 60 + seconds
    # A gap to the winner, such as +1.5, cannot be compared with the winner's own time.
    gap = WORD.str.starts_with("+") & WORD.str.contains(CLOCK).any()
    lowest = pl.coalesce(time, pl.when(~gap).then(amount), pl.when(WORD == "e").then(0), place)
    values = values.with_columns(rank={"place": place, "score": -amount}.get(order, lowest))
    fault = pl.format(f"'{{}}' is no {order}, nor a mark such as DNF", "text")
    problem = pl.when(RANK.is_null(), ~WORD.str.contains(NO_FINISH)).then(fault)
    return entries.hstack(values.select(RANK, problem=problem)[index])


def winners_lead(entries: pl.DataFrame) -> int:
    """How many more of those whom `victor` flags or names have the lowest rank than the highest."""
    victor = word(pl.col("victor"))
    won = victor.is_in([*TRUE, "w"]) | (victor == word(pl.col("name")))
    lowest, highest = ((end.over(RACE) == RANK).cast(pl.Int8) for end in (RANK.min(), RANK.max()))
    return int(entries.select((lowest - highest).filter(won).sum()).item())


def pairings(entries: pl.DataFrame, file_name: str) -> pl.LazyFrame:
    """The roles of each game, from rows with `race`, `name`, `rank` (lowest first) and `problem`.

    A pair among n finishers weighs 2/n, so that the race counts as n - 1 games in all. Columns
    named first_X are a finisher's own, and the others are the race's.
    """
    name, problem = pl.col("name"), pl.col("problem")
    # Each race gets a date, event and round of its own, by which ratings know its games.
    nth = RACE.rank("dense").over([pl.col(role).fill_null("") for role in OF_A_RACE])
    again = pl.concat_str(pl.col("round"), pl.format("({})", nth), separator=" ", ignore_nulls=True)
    entries = entries.with_columns(
        label(name), round=pl.when(nth > 1).then(again).otherwise("round")
    )
    # Without a name, a row that has no place or no race to belong to is a footer.
    entries = entries.filter(name.is_not_null() | (RANK.is_not_null() & (pl.len().over(RACE) > 1)))
    twice = RANK.is_not_null() & (RANK.count().over(RACE, folded(name)) > 1)
    remedy = f"name the column that tells races apart with {option('columns', {'race': 'COLUMN'})}"
    entries = entries.with_columns(
        problem=pl.when(name.is_null())
        .then(pl.lit("a finisher has no name"))
        .when(twice)
        .then(name + pl.lit(f" finishes twice in one race; {remedy}"))
        .otherwise(problem)
    )
    placed = RANK.is_not_null() & problem.is_null()
    entries = entries.with_columns(placed=placed, field=placed.sum().over(RACE).cast(pl.Int64))
    _check_size(entries.filter("placed"), file_name)
    why = pl.when("placed").then(pl.lit("lone finisher")).otherwise(pl.lit("non-finisher"))
    skip = pl.when(problem.is_null()).then(why)
    others = entries.filter(~pl.col("placed") | (pl.col("field") < 2))
    others = others.select("file", "line", problem, first=name, skip=skip)
    return pl.concat([_pairs(entries.filter("placed")), others], how="diagonal_relaxed").lazy()


def _pairs(finishers: pl.DataFrame) -> pl.DataFrame:
    # The order of the games owes nothing to the order of a race's rows.
    finishers = finishers.sort(RACE, RANK, "name").rename({"name": "first"}).with_row_index("row")
    row = pl.col("row").cast(pl.Int64)
    rows = finishers.select(ahead=row, behind=pl.int_ranges(row + 1, row.max().over(RACE) + 1))
    rows = rows.filter(pl.col("behind").list.len() > 0).explode("behind")
    own = {name: name.replace("first", "second") for name in finishers.columns if "first" in name}
    behind = finishers.select("line", *own, later=RANK).rename(own)[rows["behind"]]
    field = pl.col("field")
    return (
        finishers.drop("line")[rows["ahead"]]
        .hstack(behind)
        .with_columns(
            result=pl.when(pl.col("later") == RANK).then(pl.lit("D")).otherwise(pl.lit("W")),
            weight=2 / field,
            win_type=pl.when(field > 2).then(pl.lit(PLACE)),
            order=RACE,
        )
        .drop("row", "race", "rank", "later", "placed", "field")
    )


def _check_size(finishers: pl.DataFrame, file_name: str) -> None:
    field = finishers["field"]
    largest, pairs = int(field.to_numpy().max(initial=0)), (field - 1).sum() // 2
    if largest > MOST_FINISHERS:
        raise InputError(
            f"{file_name} has a race of {largest:,} finishers, past the limit of "
            f"{MOST_FINISHERS:,}. Keep the leading ones or, if these are several races, name the "
            f"column that tells them apart with {option('columns', {'race': 'COLUMN'})}."
        )
    if pairs > MOST_PAIRS:
        raise InputError(
            f"The races of {file_name} have {pairs:,} pairs of finishers, past the limit of "
            f"{MOST_PAIRS:,}. Keep fewer races, or fewer finishers of each."
        )

"""TrackWrestling's result text: a line for the weight class, then one for each bout."""

import re

import polars as pl

from graphrank.reading.layout import SIDES, Layout, Listing, roles
from graphrank.reading.scores import win_type
from graphrank.reading.sheet import Sheet

WEIGHT = r"(?i)^(\d{2,3}|hwt|hvy)(?: ?(?:lbs?|kg)\.?)?$"
SCHOOL = r"(?:[^()]|\([^()]*\))*"
RECORD = r"(?: \d+-\d+(?:-\d+)?)?(?:, \w+\.?)?"
BOUT = (
    rf"^(?:(?<stage>.+?) - )?(?<first>.+?) \((?<first_school>{SCHOOL})\){RECORD} "
    rf"(?:won (?:by|in) (?<way>.+?) )?over (?<second>.+?) \((?<second_school>{SCHOOL})\){RECORD} "
    r"\(?(?<detail>\S.*)$"
)
BYE = r"(?i)received a bye|\(bye\)$|over unknown\b|over \(\)"
NO_CONTEST = r"(?i)no contest|double (forfeit|disq|default)|\((nc|ddq|d(ouble |bl )?f+(orfeit)?)\)$"


def recognises(sheet: Sheet) -> bool:
    sign = re.compile(r"\)[^()]{0,60} over [^()]{1,80} \(")
    return bool(sheet.content) and any(sign.search(" ".join(row)) for row in sheet.head)


def read(sheet: Sheet) -> Listing:
    text, stage, detail = pl.col("text"), pl.col("stage"), pl.col("detail").str.to_lowercase()
    plain = text.str.replace_all(r"\s+", " ").str.replace_all("[\u2013\u2014]", "-")
    lines = sheet.lines().with_columns(plain)
    lines = lines.with_columns(text.str.extract_groups(BOUT).struct.unnest())
    # In a dual meet's results the weight class leads each line, where the round otherwise does.
    own_weight = stage.str.extract(WEIGHT)
    lines = lines.with_columns(
        division=pl.coalesce(own_weight, text.str.extract(WEIGHT).forward_fill())
    ).filter(text.str.contains(r"(?i) (over|won) .*\(|\) .*(over|won|bye)|.+ - .+ \(.*\) "))
    # A fall in sudden victory is written "SV-1 (Fall) 7:41", and is a fall.
    ending = detail.str.replace(r"^.*\(fall\)", "fall").str.strip_chars(")")
    skip = pl.when(text.str.contains(BYE)).then(pl.lit("bye"))
    rows = roles(
        lines,
        pl.col(*SIDES, "first_school", "second_school", "division"),
        event=pl.lit(sheet.origin.stem if sheet.origin.path else None, pl.String),
        round=pl.when(own_weight.is_null()).then(stage),
        win_type=pl.coalesce(win_type(ending), pl.col("way"), detail),
        score=detail.str.extract(r"[ (](\d+-\d+)"),
        skip=skip.when(text.str.contains(NO_CONTEST)).then(pl.lit("undecided bout")),
        problem=pl.when(pl.col("first").is_null()).then(
            pl.lit("not a bout such as 'A (School) won by fall over B (School) (Fall 1:30)'")
        ),
    )
    return Listing(rows, "winner", "Wrestler")


LAYOUT = Layout("TrackWrestling's text", recognises, read, headed=False)

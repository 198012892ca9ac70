"""Kenneth Massey's scores as text, with @ before the home side: `2024-08-24 @Bay  35  Hill  14`."""

import re

import polars as pl

from graphrank.reading.layout import SCORES, SIDES, Layout, Listing, Seasons, roles
from graphrank.reading.sheet import Sheet

DATE = r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d?-[A-Za-z]{3}-\d{2,4}"


def _game(gap: str) -> str:
    def side(name: str) -> str:
        return rf"(?P<{name}_home>@)?(?P<{name}>[^\s@].*?){gap}(?P<{name}_score>\d+)"

    return rf"^(?P<date>{DATE})\s+{side('first')}\s+{side('second')}(?:\s(?P<flags>.*))?$"


def recognises(sheet: Sheet) -> bool:
    lines = sheet.content[:2000].decode(errors="ignore").split("\n")
    # A table with tabs may look the same, but has a header and no @.
    tabs = any("\t" in line for line in lines) and not any("@" in line for line in lines)
    games = [game for line in lines if (game := re.match(_game(r"\s+"), line.strip()[:200]))]
    # In a typed line, such as "Ash 3 - 1 Birch", what follows the first score is no team.
    typed = any(re.match(r"([-\u2013:]|vs?\.?|def\.?|beat)( |$)", game["second"]) for game in games)
    return bool(games) and not tabs and not typed


def read(sheet: Sheet) -> Listing:
    text = pl.col("text")
    # A wide gap before the scores tells them from numbers in names, as in "Hannover 96".
    wide, narrow = _game(r"\s\s+"), _game(r"\s+")
    parts = pl.when(text.str.contains(wide)).then(text.str.extract_groups(wide))
    lines = (
        sheet.lines()
        .filter(text.str.contains(r"^\d.*\s.*\d\s.*\w|^\d+[-/]\w+[-/]\d"))
        .with_columns(parts.otherwise(text.str.extract_groups(narrow)).struct.unnest())
    )
    flags = pl.col("flags").fill_null("")
    site = pl.col("first_home").is_not_null().cast(pl.Int8) - pl.col("second_home").is_not_null()
    rows = roles(
        lines,
        pl.col("date", *SIDES, *SCORES),
        site=site,
        played=~flags.str.contains(r"^\s*Sch[A-Z]*\b"),
        event=pl.when(flags.str.contains(r"^\s?(Sch)?P(O\d+)?(\s|$)")).then(pl.lit("Postseason")),
        overtime=flags.str.contains(r"^\s?P?O\d+(\s|$)"),
        problem=pl.when(pl.col("first").is_null()).then(
            pl.lit("not a date followed by two teams, each with its score")
        ),
    )
    return Listing(rows, "either", seasons=Seasons())


LAYOUT = Layout("Massey's text", recognises, read, headed=False)

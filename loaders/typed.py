"""Results typed a game to a line: `Ash 3-1 Birch`, `2025-03-01 Ash def. Birch 11-7`."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from graphrank.core.notes import warn
from graphrank.reading.dates import MONTHS, WEEKDAYS
from graphrank.reading.layout import Layout, Listing
from graphrank.reading.sentences import ANY_SCORE, LONGEST, Told, read_phrases
from graphrank.reading.sheet import HEAD, Sheet

CONVINCING = 10  # so many games show the layout, however many headings stand among them
FORMS = "'Ash 3-1 Birch', 'Ash v Birch 3-1' or 'Ash def. Birch'"
MONTH, WEEKDAY = (
    rf"(?:{'|'.join(name[:size] for name in names.split() for size in (9, 4, 3))})\b\.?"
    for names in (MONTHS, WEEKDAYS)
)
DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
IN_WORDS = rf"(?:{DAY} {MONTH}|{MONTH}[ /]{DAY})"
DATE = (
    rf"(?i:(?:{WEEKDAY},? )?(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|{IN_WORDS},? \d{{4}}))"
)
# In "June 3 - 1 April", June is a player.
YEARLESS = (
    rf"(?i:(?:{WEEKDAY},? )?(?:\d\d?/\d\d?|\d\d?\.\d\d?\.|{IN_WORDS}))(?! ?[-\u2013] ?\d+(?: |$))"
)
LINE = (
    rf"(?:[-*\u2022] |\(\d+\) (?={DATE}|{YEARLESS}))?"
    rf"(?:[\[(]?(?:(?P<date>{DATE})|(?P<day>{YEARLESS}))[\])]?(?:[,:;]| [-\u2013|])?(?: |$))?"
    r"(?:[012]?\d[:.][0-5]\d(?: ?[ap]m)?(?: UTC[-+\d]*)? )?"
    r"(?:(?P<round>[^\W\d][^:]{0,30}): (?=[^\W\d]))?"
    rf"(?P<phrase>.*?)(?:(?:,| on| [-\u2013])? \(?(?P<later>{DATE})\)?)?(?: (?:#|//) .*)?"
)
YEARS = r"\b((?:18|19|20)[0-9]{2})\b([-/]\d\d(?:\d\d)?\b(?![-/]))?"
NUMBERING = r"\d+[.)]\s"
SEPARATOR = r"[,;](?! )(?!(?<=\d,)\d)"
FIRST_MONTH = 7  # of a season that spans two years


class Line(NamedTuple):
    number: int
    phrase: str
    cells: str  # the line as written, with a tab wherever a table would begin a new cell
    round: str | None = None
    date: str | None = None  # "" where the line has a day whose year is unknown


def recognises(sheet: Sheet) -> bool:
    lines = [line for line in _lines(sheet, 2 * HEAD) if line.phrase]
    games = _games(lines)
    told = [game for game in games if game and _is_sure(game)]
    if not told or len(told) < min(len(lines) / 2, CONVINCING):
        return False
    # Columns under a header are a table, though its rows read like sentences.
    widths = [line.cells.count("\t") for line in lines]
    [(usual, _)] = Counter(w for w, game in zip(widths, games, strict=True) if game).most_common(1)
    return usual == 0 or usual not in widths[: games.index(told[0])]


def _games(lines: list[Line]) -> list[Told | None]:
    games = read_phrases((line.phrase for line in lines), tight=True)
    found = ((games.get(line.phrase), line.cells) for line in lines)
    return [
        game if game and game.first in cells and game.second in cells else None
        for game, cells in found
    ]


def _is_sure(game: Told) -> bool:
    """Without a score, "Valley League - Spring" and "Games at Elm Park" may be titles."""
    return bool(game.result) or game.link == "versus"


def read(sheet: Sheet) -> Listing:
    lines = list(_lines(sheet))
    games = _games(lines)
    sure = [game for game in games if game and _is_sure(game)]
    known = {name.casefold() for game in sure for name in game[:2]}
    # Where some games are "at" their second side, "vs" marks the first side's home games.
    sites = {"away": "away", "versus": "home"} if any(g.link == "away" for g in sure) else {}
    rows: list[dict[str, object]] = []
    day, begun = None, False
    for line, game in zip(lines, games, strict=True):
        date = day if line.date is None else line.date
        if game and (_is_sure(game) or {name.casefold() for name in game[:2]} <= known):
            row = {"first": game.first, "second": game.second, "result": game.result}
            row |= {"site": sites.get(game.link), "date": date or None, "round": line.round}
            begun = True
        elif re.search(ANY_SCORE, line.phrase[:LONGEST]) or (
            begun and _mentions(line.phrase, known)
        ):
            row = {"problem": f"not one game, written like {FORMS}"}
        else:  # a heading, whose date holds for the games below it
            day, row = date, {"first": line.phrase or None}
        rows.append({"line": line.number, **row})
    if yearless := next((line.number for line in lines if line.date == ""), None):
        note = "%s, line %s: this day has no clear year, so it counts as no date. Add the year."
        warn(note, sheet.origin.name, yearless)
    return Listing(sheet.listed(rows), "either")


def _mentions(text: str, names: set[str]) -> bool:
    words = re.sub(r"[,:;](?= |$)", "", text[:LONGEST]).casefold().split()
    runs = (words[start : start + size] for start in range(len(words)) for size in range(1, 6))
    return any(" ".join(run) in names for run in runs)


def _lines(sheet: Sheet, most: int | None = None) -> Iterator[Line]:
    years: re.Match[str] | None = None
    for number, text, cells in _unnumbered(_texts(sheet, most)):
        years = years or re.search(YEARS, text[:LONGEST])
        if len(text) > LONGEST or not (parts := re.fullmatch(LINE, text)):
            yield Line(number, text, cells)
            continue
        date = _with_year(parts["day"], years) if parts["day"] else parts["date"] or parts["later"]
        date = date and re.sub(r"(?<=[a-z])/", " ", date)
        yield Line(number, parts["phrase"], cells, parts["round"], date)


def _texts(sheet: Sheet, most: int | None) -> list[tuple[int, str]]:
    """The lines of a text, or the rows of a spreadsheet into which they were pasted."""
    if sheet.content:
        content = sheet.content[: most and most * LONGEST].decode(errors="ignore")
        return list(enumerate(content.split("\n")[:most], 1))
    cells = pl.exclude("file", "line").cast(pl.String)
    text = pl.concat_str(cells, separator="\t", ignore_nulls=True).alias("text")
    return sheet.cells.select("line", text).slice(0, most).collect().rows() if sheet.width else []


def _unnumbered(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    # A spreadsheet saves a line that has commas in quotes, and pads lines with separators.
    bare = ((at, re.sub(r'^"([^"]*)"$', r"\1", text.strip().strip(",;"))) for at, text in texts)
    filled = [
        (at, re.sub(r"[^\S\t]+", " ", re.sub(SEPARATOR, "\t", text)))
        for at, text in bare
        if any(map(str.isalnum, text)) and not re.match("#+ |//", text)
    ]
    numbers = [found[0] for _, text in filled if (found := re.match(NUMBERING, text))]
    listed = 2 * len(numbers) > len(filled) and len(set(numbers)) > 1  # unlike "1. FC Ash"
    for at, cells in filled:
        number = re.match(NUMBERING, cells) if listed else None
        yield at, " ".join(cells[number.end() if number else 0 :].split()), cells


def _with_year(day: str, years: re.Match[str] | None) -> str:
    """A day such as "Fri Aug 11", in the first year or season that the file names."""
    month, weekday = (_among(names, day) for names in (MONTHS, WEEKDAYS))
    if years is None or month is None:
        return ""
    began, number = int(years[1]), int(re.findall(r"\d+", day)[0])
    usual = began + (bool(years[2]) and month + 1 < FIRST_MONTH)
    for year in usual, began + 1, began:  # the weekday shows a season that ran late
        with suppress(ValueError):
            date = datetime.date(year, month + 1, number)
            if weekday in (None, date.weekday()):
                return str(date)
    return ""


def _among(names: str, day: str) -> int | None:
    found = (at for at, name in enumerate(names.split()) if re.search(rf"(?i)\b{name[:3]}", day))
    return next(found, None)


LAYOUT = Layout("typed lines", recognises, read, headed=False, last=True)

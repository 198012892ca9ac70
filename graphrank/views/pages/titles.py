"""Codes, file names, days and commands' notes as people would write them."""

import datetime
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from graphrank.core.games import Pool
from graphrank.core.safe_text import printable

# Short codes such as acc, cusa and nfl are initials, and ivy and east are words.
INITIALS = re.compile(r"[^aeiouy\W\d]{1,5}|(?!pac$)[a-z]{1,3}[ac]|[a-z]pl|atp|ncaa[a-z]?")
NUMBERS = {"eleven": "11", "twelve": "12"}
WORD = re.compile(r"[A-Z]+(?=[A-Z][a-z])|[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+(?:-\d+)*")
ABOUT_THE_FILE = re.compile(
    r"results?|match(es)?|games|bouts|scores|data|compact|detailed|export|copy|sheet|csv|[mw]", re.I
)
NAMES_AN_OPTION = re.compile(r"`|(?<!\S)--[a-z]|\w=")
LINES = re.compile(r" \((?:[^()]|\(\d+\))*\b(?:line|row) \d.*?\)(?=[.,;:]|$)")
FOLDERS = re.compile(r"(?<!\S)\S*[/\\](?:[^:;,]*[/\\])?(?=[^/\\]+\.[a-zA-Z])")


@lru_cache(10_000)
def for_people(code: str) -> str:
    """'Big Ten' for 'big_ten', and 'ACC' for 'acc'. A name with capitals or signs is kept."""
    if code.islower() and re.fullmatch(r"[\w ]+", code):
        return " ".join(map(_capitalised, code.replace("_", " ").split()))
    return printable(code)


def names_of(pools: Iterable[Pool], titles: Mapping[str, str]) -> dict[str, str]:
    """What each competition is called: its rules' title, or else the words of its file's name."""
    names = {pool.competition: titles.get(pool.competition) or _from_file(pool) for pool in pools}
    are_clear = len(names) == 1 or len(set(names.values()) - {""}) == len(names)
    return {code: printable(name if are_clear else code) for code, name in names.items()}


@lru_cache(10_000)
def day(date: datetime.date | None) -> str:
    return f"{date.day} {date:%b} {date.year}" if date else ""


def plain(note: str) -> str:
    """A command's note for a reader, who can give no options and has no use for files' lines."""
    clauses = re.split(r"(?<=[.;]) ", FOLDERS.sub("", LINES.sub("", note)))
    text = " ".join([each for each in clauses if not NAMES_AN_OPTION.search(each)] or clauses)
    is_file = re.match(r"\S+\.\w", text)
    return f"{text[0] if is_file else text[0].upper()}{text[1:].rstrip('.;')}."


def _from_file(pool: Pool) -> str:
    name = pool.competition
    typed = " " in name and name != name.lower() and not re.search(r"[_(]", name)
    if typed or not re.fullmatch(r"[\w .()-]+", name):
        return name
    words = (
        w for w in WORD.findall(re.sub(r"\(\d+\)", "", name)) if not ABOUT_THE_FILE.fullmatch(w)
    )
    # Where the season is known, four digits in a file's name are that season again.
    return " ".join(_capitalised(w) for w in words if not (pool.season and re.match(r"\d{4}", w)))


def _capitalised(word: str) -> str:
    if word in NUMBERS:
        return NUMBERS[word]
    return word.upper() if INITIALS.fullmatch(word) else word[0].upper() + word[1:]

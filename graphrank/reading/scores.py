"""The grammar of a cell that tells a result: 3-1, W 3:1 (OT), 6-4 7-6(5), Fall 4:25, and so on.

A cell is a row of tokens. If anything is left over, it says nothing.
"""

import re
from typing import NamedTuple

import polars as pl

from graphrank.core.games import DOUBLE_FORFEIT
from graphrank.reading.values import mended, number

WIN_TYPES = {
    DOUBLE_FORFEIT: r"dff|(double|both( \w+)?) ?forfeit\w*",
    "FOR": r"(med(ical)?\.? ?|m\.? ?|c)?(forfeit\w*( or other)?|for|forf|m?ff[lt]?)|walk ?over"
    r"|w/o|w\.o|wo",
    "INJ": r"inj\w*(\.? def\w*)?",
    "DQ": r"d\.?s?q|disq\w*",
    "DEF": r"def|dflt|default\w*",
    "RET": r"ret'd|retd?|retire\w*",
    "TF": r"tf(-?\d(\.5)?)?|tech\w*\.?( fall)?",
    "MD": r"md|maj\w*\.?( dec\w*)?",
    "FALL": r"f|fall|pin\w*",
    "SV": r"sv(-?\d)?|sudden victory",
    "TB": r"u?tb(-?\d)?|(ultimate )?tie ?breaker",
    "DEC": r"dec|decision",
}
PENALTIES = r"pen(s|alties)?|pks?|pso|p|so|shoot-?out|[in]\. ?[ep]|tab|б"  # noqa: RUF001
EXTRA_TIME = r"\d? ?(ot|от)\d?|a\.?e\.?t|et|overtime|extra time|n\. ?v|a\.?p"
AMOUNT = r"(?:1/2|\d*½|\d+(?:[.,]\d+)*)"
PAIR = rf"({AMOUNT}) ?([-\u2010-\u2014\u2212:x\u00d7]) ?({AMOUNT})"
EARLIER = r"ht|half-?time|agg\w*"
PENS = r"(pen(s|alties)?|pks?|pso)\b"
UNEVEN = r"(?!(?P<{0}>\d+) ?\W ?(?P={0})\b)"
TOKENS = {
    # Of the two scores around "pen.", a level one is the game's, and otherwise the first.
    "shoot_out": rf"{UNEVEN.format('a')}{PAIR} (on )?{PENS}(?![.:]? {UNEVEN.format('b')}\d)"
    rf"|{PENS}[.:]? {UNEVEN.format('c')}{PAIR}",
    "earlier": rf"({EARLIER})[.:]? ?{PAIR}|{PAIR} ({EARLIER})\b(?![.:]? ?\d)",
    "pair": PAIR,
    "SO": PENALTIES,
    "OT": EXTRA_TIME,
    "plain": r"ft|final|f(?=/)|full-?time|reg|rt|awarded|awd|\d+ (wicket|run)s?|(?<=^[wl])-wo",
    **WIN_TYPES,
    "word": r"[wldt]|w[io]n|los[est]|draw|tied?",
    "aside": r"\([^()]*\)|\[[^][]*\]",
    "gap": r"[ ,;/.*]|(?<=[a-z]) ?[-:]|(?<= ):\d\d$",  # the last is a time in seconds
}
# A token that ends in a letter ends its word too.
TOKEN = re.compile(
    "|".join(rf"(?P<{kind}>{form})(?!(?<=[^\W\d])[^\W\d])" for kind, form in TOKENS.items())
)
CLOCK = r"^([01]?\d|2[0-3]):[0-5][05]$"
GOALS_AND_BEHINDS = r"\d+\.\d\d?(?:\.| ?\()(\d{1,3})\b\)?"  # 10.15 (75), 10.15.75


class Said(NamedTuple):
    first: str | None = None
    second: str | None = None
    said: str | None = None  # a word such as W or L
    result: str | None = None  # a key of WIN_TYPES
    overtime: str | None = None  # OT or SO
    last_set: str | None = None  # who took it: first or second


def win_type(words: pl.Expr) -> pl.Expr:
    """The code of the way of winning that the text begins or ends with."""

    def way(text: str) -> str | None:
        form = r"^(?:[wl],? )?(?:{0})(?:[ .(]|$)| (?:{0})\.?$"
        found = (code for code, ways in WIN_TYPES.items() if re.search(form.format(ways), text))
        return next(found, None)

    return mended(pl.when(words.str.contains("[a-z]")).then(words), way, "")


def one_score(words: pl.Expr) -> pl.Expr:
    """A side's own score, without its shoot-out, its wickets or a mark of overtime."""
    total = words.str.replace(
        rf"^{GOALS_AND_BEHINDS}$|^\(\d+\) ?(\d+)$|^(\d\d+)/\d\d?d?$", "$1$2$3"
    )
    points = number(total.str.replace(rf"^(\d+) ?(\(\d+\)|\(?({EXTRA_TIME}|so)\)?)$", "$1"))
    # Decimals would not all be such as 9.9 and 12.10, with one digit or else from 10 to 29.
    kicks = words.str.extract_groups(r"^([0-3]?[0-9])(?:\.([12]?[0-9]))?$").struct
    goals, behinds = (kicks[at].cast(pl.Float64) for at in (0, 1))
    both_widths = (behinds.filter(behinds > 9).n_unique() > 1) & (behinds < 10).any()
    kicked, behinds = (goals.count() == words.count()) & both_widths, behinds.fill_null(0)
    return pl.when(kicked).then(6 * goals + behinds).otherwise(points)


def read_scores(words: pl.Series, *, bouts: bool) -> pl.DataFrame:
    """What a column's distinct cells say: the fields of `Said`, with the scores as numbers, and
    whether a cell is a `kick_off` time. In `bouts`, 4:25 is the time of a fall."""
    if (words.str.contains(r"^\d+/\d+$") & (words != "1/2")).any():  # alone, that is a half
        words = words.str.replace(r"^(\d+)/(\d+)$", "$1-$2")
    cells = [said(text, bouts=bouts) if text and len(text) < 200 else Said() for text in words]
    told = pl.DataFrame(cells, dict.fromkeys(Said._fields, pl.String), orient="row")
    scores = pl.select(number(pl.lit(pl.concat(told["first", "second"])))).to_series()
    first, second = scores[: len(words)], scores[len(words) :]
    # A time is written as no score is, or as no other cell is, or is far from all the scores.
    clock, total = words.str.contains(CLOCK).fill_null(False), first + second
    others = total.filter(~clock).drop_nulls().sort()
    padded = clock & words.str.contains(r"^0\d|:0\d")
    if others.is_empty():
        kick_off = clock & padded.any()
    else:
        unlike = not (words.str.contains(r"\d ?: ?\d") & ~clock).any()
        kick_off = clock & (padded | unlike | ~total.is_between(others[0] / 2, 2 * others[-1] + 5))
        odd_minute = words.str.contains(r"^(1\d|2[0-3]):[0-5]\d$")
        kick_off |= odd_minute & (total > 3 * others[len(others) // 2] + 15)
    kick_off = kick_off.fill_null(False) & (not bouts)
    read = ~kick_off & total.is_not_null()
    return told.with_columns(
        first=pl.when(read).then(first), second=pl.when(read).then(second), kick_off=kick_off
    )


def _tokens(text: str) -> list[tuple[str, str]] | None:
    tokens, end = [], 0
    while end < len(text):
        if not (token := TOKEN.match(text, end)):
            return None
        end = token.end()
        if token.lastgroup not in ("gap", "plain", "earlier"):
            tokens.append((str(token.lastgroup), token[0]))
    return tokens


def said(text: str, *, bouts: bool) -> Said:
    """What one cell, in lower case, says."""
    text = re.sub(r"(\d[-:]\d+),(?=\d+[-:])", r"\1 ", text)  # no decimal comma: 6-4,6-3
    text = re.sub(r"^(\d+) ?\(\d+\)( ?[-\u2013:] ?)(?:\(\d+\) ?)?(?=\1\b)", r"\1\2", text)
    if re.fullmatch(r"(\d+/\d+(\(\d+\))?(,? |$)){2,}", text):  # sets, as the French write them
        text = text.replace("/", "-")
    if len(totals := re.findall(GOALS_AND_BEHINDS, text)) == 2:
        text = re.sub(rf"{GOALS_AND_BEHINDS}\W+{GOALS_AND_BEHINDS}", "-".join(totals), text)
    if (tokens := _tokens(text)) is None:
        return Said()
    inner = [t for kind, aside in tokens if kind == "aside" for t in _tokens(aside[1:-1]) or []]
    kinds = {kind for kind, _ in tokens + inner}
    way = next((code for code in WIN_TYPES if code in kinds), None)
    overtime = "SO" if kinds & {"SO", "shoot_out"} else "OT" if "OT" in kinds else None

    def pairs(among: list[tuple[str, str]], wanted: str = "pair") -> list[tuple[str, str]]:
        found = [re.findall(PAIR, token)[0] for kind, token in among if kind == wanted]
        timed = bouts or way is not None
        dashed = timed and re.search(r"\d ?- ?\d", text)  # then any colon is a time's
        times = [(a, b) for a, mark, b in found if mark == ":" and (dashed or len(b) == 2)]
        return [(a, b) for a, _, b in found if not (timed and (a, b) in times)]

    scores = pairs(tokens) or (pairs(inner) if way or bouts else pairs(tokens, "shoot_out"))
    level = [(a, b) for a, b in pairs(tokens + inner) if a == b] if overtime == "SO" else []
    if level and len(pairs(inner)) < 3:  # more are the periods of hockey
        scores = [max(level, key=lambda both: (len(both[0]), both))]  # the shoot-out may come first
    last_set = None
    if scores[1:]:
        if not all(a.isdecimal() and b.isdecimal() for a, b in scores):
            return Said()
        leads = [int(a) - int(b) for a, b in scores]
        highest = [max(map(int, score)) for score in scores]
        first_half = len(scores) == 2 and highest[1] < min(4, highest[0]) and highest[0] < 6
        if overtime or ((0 in leads or first_half) and not way):
            return Said()  # these are stages of one game, not sets
        even = sum(lead > 0 for lead in leads) * 2 == len(leads)
        # A tie-break in brackets stands for the deciding set: 6-4 3-6 [10-7].
        if even and (last := re.search(r" [(\[](\d+)[-:](\d+)[)\]]$", text)):
            leads.append(int(last[1]) - int(last[2]))
        last_set = "first" if leads[-1] > 0 else "second"
        scores = [(str(sum(lead > 0 for lead in leads)), str(sum(lead < 0 for lead in leads)))]
    word = next((token for kind, token in tokens if kind == "word"), None)
    first, second = scores[0] if scores else (None, None)
    return Said(first, second, word, way, overtime, last_set)

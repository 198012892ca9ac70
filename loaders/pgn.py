"""Chess games in Portable Game Notation. The tags tell the result; the moves are not read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from graphrank.reading.layout import Layout, Listing
from graphrank.reading.sheet import Sheet

# A value may hold a quotation mark that should have been escaped.
TAG = r'\[[ \t]*(\w{1,255})[ \t]*"((?:[^"\n]|"(?![ \t]*\])){0,999}+)"[ \t]*\]'
TAGS = rf"(?m)^[ \t]*{TAG}(?:\s*+(?:{TAG}|[;%].*))*+"
COMMENT = r";.*|\{[^{}]*+\}"  # it may quote tags
ENDING = r"(?:^|[\s}])(1-0|0-1|1/2-1/2|\*)$"
RESULTS = {"1-0": "W", "0-1": "L", "1/2-1/2": "D", "1/2": "D", "½-½": "D", "0.5-0.5": "D"}
FORFEITS = {"+/-": "W", "-/+": "L", "+--": "W", "--+": "L", "+:-": "W", "-:+": "L"}
NO_RESULT = {"*", "?", "", "0-0", "-/-", "---"}
UNKNOWN = {"", "?", "nn", "n.n.", "n.n", "anonymous"}
USUAL_RULES = {"", "standard", "normal", "chess", "from position"}


def recognises(sheet: Sheet) -> bool:
    start = sheet.content[:20_000]
    if b"[White" not in start:
        return False
    return any({"White", "Black"} <= tags.keys() for _, tags, _ in _games(start.decode("latin-1")))


def read(sheet: Sheet) -> Listing:
    rows = [
        {"line": line, **_game(tags, moves)}
        for line, tags, moves in _games(sheet.content.decode())
        if tags.keys() & {"White", "Black", "Result"}
    ]
    return Listing(sheet.listed(rows), "either", "Player")


def _games(text: str) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each game's first line, its tags, and the end of its moves."""
    sections = [found.span() for found in re.finditer(f"{TAGS}|{COMMENT}", text) if found[1]]
    line, counted = 1, 0
    for (start, end), (following, _) in pairwise([*sections, (len(text), 0)]):
        first, tags = line, dict[str, str]()
        for tag in re.compile(TAG).finditer(text, start, end):
            if tag[1] in tags or not tags:
                if tags:  # a file of tags alone has no moves between its games
                    yield first, tags, ""
                line, counted = line + text.count("\n", counted, tag.start()), tag.start()
                first, tags = line, {}
            tags[tag[1]] = tag[2].replace('\\"', '"').replace("\\\\", "\\").strip()
        yield first, tags, text[end:following].strip()[-20:]


def _game(tags: dict[str, str], moves: str) -> dict[str, str | None]:
    def told(name: str) -> str | None:
        value = tags.get(name, "")
        return value if value.strip("?-") else None

    ending = found[1] if (found := re.search(ENDING, moves)) else "*"
    written = tags.get("Result", ending).replace(" ", "")
    written = ending if written in ("*", "?", "") else written
    result = RESULTS.get(written) or FORFEITS.get(written)
    termination = tags.get("Termination", "").lower()
    forfeited = written in FORFEITS or termination in ("forfeit", "unplayed")
    game = {
        "first": tags.get("White"),
        "second": tags.get("Black"),
        "result": result,
        "date": _date(tags),
        "event": told("Event"),
        "round": told("Round"),
        "division": None if tags.get("Variant", "").lower() in USUAL_RULES else tags["Variant"],
        "win_type": "forfeit" if forfeited else None,
    }
    if result is None and written not in NO_RESULT:
        game["problem"] = f"the result '{written}' is not 1-0, 0-1, 1/2-1/2 or *"
    elif result and RESULTS.get(ending, result) != result:
        game["problem"] = f"the Result tag says {written}, but the moves end with {ending}"
    elif any(tags.get(side, "absent").lower() in UNKNOWN for side in ("White", "Black")):
        game["skip"] = "anonymous game"
    elif result is None and (written != "*" or moves.strip("* \n")):
        game["skip"] = "unfinished game"  # without moves it is a pairing, still to be played
    return game


def _date(tags: dict[str, str]) -> str | None:
    """A date that is known only in part, such as 1970.??.??, is no date."""
    for day, time in ("UTCDate", "UTCTime"), ("Date", "Time"):
        if (date := tags.get(day, "")) and "?" not in date and not date.endswith(".00"):
            clock = re.fullmatch(r"\d\d:\d\d:\d\d", tags.get(time, ""))
            date = re.sub(r"^(\d{4})\.(\d\d?)\.", r"\1-\2-", date)
            return f"{date} {clock[0]}" if clock else date
    return None


LAYOUT = Layout("chess games in PGN", recognises, read, headed=False)

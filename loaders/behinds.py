"""Australian football with goals and behinds in columns of their own, and no totals."""

import re
from dataclasses import replace
from itertools import chain

import polars as pl

from graphrank.reading.layout import Layout, Listing
from graphrank.reading.sheet import Sheet, plain
from graphrank.reading.tables import is_table, read_table
from graphrank.reading.values import BLANKS

POINTS_A_GOAL = 6
SHORT = {
    f"{side}{kick[0]}": side + kick for side in ("h", "a", "") for kick in ("goals", "behinds")
}
EARLIER = r"q(tr|uarter)?[1-3]|[1-3](st|nd|rd)?q|half|^ht|ht$|[^a]qt|^qt"
WHOLE_GAME = r"final|total|fulltime|^ft|ft$|q(tr|uarter)?4|4(th)?q(tr|uarter)?"


def recognises(sheet: Sheet) -> bool:
    return bool(_sides(sheet)) and is_table(_with_points(sheet))


def read(sheet: Sheet) -> Listing:
    listing = read_table(_with_points(sheet))
    kicks = [sheet.header[at] for places in _sides(sheet).values() for at in places]
    others = [heading for heading in listing.columns if heading in sheet.header]
    return replace(listing, columns=others + kicks)


def _sides(sheet: Sheet) -> dict[str, tuple[int, int]]:
    """The heading for each side's score, with the places of its last goals and behinds."""
    if any("score" in role for role in sheet.mapped):
        return {}
    short = sheet.has("hg", "hb", "ag", "ab") or sheet.keys.count("g") == sheet.keys.count("b") == 2
    keys = [SHORT.get(key, key) if short else key for key in sheet.keys]
    sides = {}
    # Where a game went to extra time, the final figures differ from the fourth quarter's.
    for at, key in sorted(enumerate(keys), key=lambda column: "4" not in column[1]):
        goals, rest = key.replace("behinds", "goals"), key.replace("behinds", "")
        if goals != key and goals in keys and not re.search(EARLIER, rest):
            nth = keys[:at].count(key)  # both sides' columns may have the same headings
            places = [place for place, other in enumerate(keys) if other == goals]
            side = re.sub(WHOLE_GAME, "", rest)
            sides[f"score {side}" + " " * nth] = places[min(nth, len(places) - 1)], at
    words = [plain(heading).removeprefix("score") for heading in sides]
    totalled = any(sheet.has(side + total) for side in words for total in ("score", "points"))
    return sides if len(sides) == 2 and not totalled else {}


def _with_points(sheet: Sheet) -> Sheet:
    columns = {}
    for heading, places in _sides(sheet).items():
        cells = [sheet.text(at) for at in places]
        kicks = [cell.str.normalize("NFKC").cast(pl.Float64, strict=False) for cell in cells]
        whole = pl.all_horizontal((count >= 0) & (count % 1 == 0) for count in kicks)
        points = pl.when(whole).then(POINTS_A_GOAL * kicks[0] + kicks[1]).cast(pl.String)
        written = [cell.fill_null("no") for cell in cells]
        told = pl.any_horizontal(~cell.str.to_lowercase().is_in(BLANKS) for cell in cells)
        unread = pl.when(told).then(pl.format("{} goals and {} behinds", *written))
        columns[heading] = points.fill_null(unread)
    parts = [at for at, key in enumerate(sheet.keys) if "goals" in key or "behinds" in key]
    return sheet.extended(columns, [*parts, *chain(*_sides(sheet).values())])


LAYOUT = Layout("a table of goals and behinds", recognises, read)

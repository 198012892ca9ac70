"""Head-to-head records: a row for each pair, with the number of games that each side won."""

import re
from dataclasses import replace

import polars as pl

from graphrank.reading.columns import headed_sides, readings
from graphrank.reading.layout import RESULTS, SIDES, Layout, Listing
from graphrank.reading.sheet import Sheet
from graphrank.reading.tables import read_table

DRAWS = ("draws", "ties", "drawn", "tied", "d")
COUNTS = "^win|wins?$|^(won|lost|losses)$"


def _counts(sheet: Sheet) -> dict[str, int]:
    """The column that counts each result of the first side."""
    if sheet.mapped or sum(bool(re.search(COUNTS, key)) for key in sheet.keys) < 2:
        return {}
    if not (sides := headed_sides(sheet)) or sides[0].lead == "winner":
        return {}
    # Under the heading "score", each side's wins are found as its scores would be.
    keys = [re.sub(r"^wins?|wins?$", "score", key) for key in sheet.keys]
    wins, losses = sheet.find("wins", "won"), sheet.find("losses", "lost")
    for scores in (each.roles for each in readings(replace(sheet, header=keys))[:1]):
        if "first_score" in scores and "win" in sheet.keys[scores["first_score"][0].place]:
            wins, losses = (scores[f"{side}_score"][0].place for side in SIDES)
    if wins is None or losses is None or readings(sheet)[0].roles.keys() & {*RESULTS, "date"}:
        return {}
    draws = sheet.find(*DRAWS)
    return {"W": wins, "L": losses} | ({} if draws is None else {"D": draws})


def read(sheet: Sheet) -> Listing:
    counts, listings = _counts(sheet), []
    for result, place in counts.items():
        columns = {"count": sheet.text(place).fill_null("0"), "result": pl.lit(result)}
        listings.append(read_table(sheet.extended(columns, counts.values())))
    used = [name for name in listings[0].columns if name in sheet.header]
    used += [sheet.header[at] for at in counts.values()]
    return replace(listings[0], rows=pl.concat(each.rows for each in listings), columns=used)


LAYOUT = Layout("head-to-head records", _counts, read, joint=False)

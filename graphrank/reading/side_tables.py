"""What rosters, aliases and rankings share: finding their columns, and whom their rows name."""

from collections.abc import Callable, Iterator, Mapping

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import POOL, optional
from graphrank.core.interface import option
from graphrank.core.naming import matches
from graphrank.core.notes import warn
from graphrank.core.words import counted, listed
from graphrank.merging.aliases import respelled
from graphrank.reading.formats import Tables, open_sheets
from graphrank.reading.sheet import Sheet
from graphrank.reading.values import label

NAMES = "name wrestler player team teamname competitor athlete club school"
WHO = {
    "name": NAMES,
    "id": "teamid playerid wrestlerid schoolid id",
    "competition": "competition",
    "season": "season year",
    "division": "division weightclass weight div",
}


def read_cells(source: Tables) -> pl.DataFrame:
    """Any table as trimmed text, its columns named by `sheet.plain`, without blank rows."""
    sheet = next(open_sheets(source))[0]
    if sheet.fault:
        raise sheet.fault
    widths = [sum(map(bool, row)) for row in sheet.head]
    if not any(widths):
        raise InputError(f"{sheet.origin.name} is empty. Give a table with a header.")
    # A title above the header fills few cells.
    top = next(at for at, width in enumerate(widths) if width * 2 > max(widths))
    sheet = sheet.under(top)
    cells = sheet.cells.select(**{key: sheet.text(key) for key in sheet.keys if key}).collect()
    return cells.filter(pl.any_horizontal(False, pl.all().is_not_null()))


def side_sheets(
    source: Tables, read: Callable[[Sheet], pl.LazyFrame | None], needs: str, aliases: pl.DataFrame
) -> Iterator[tuple[Sheet, pl.DataFrame]]:
    """What `read` makes of each file, trying it whole and then under each possible header."""
    for sheets in open_sheets(source):
        views = (view for sheet in sheets for view in (sheet, *sheet.headed()))
        found = next(((view, rows) for view in views if (rows := read(view)) is not None), None)
        if found is None:
            lacking = InputError(f"{sheets[0].origin.name} needs a header with {needs}.")
            raise sheets[0].fault or lacking
        table = found[1].collect()
        if "name" in table.columns:
            table = table.with_columns(name=respelled(pl.col("name"), aliases))
        yield found[0], table


def named_columns(sheet: Sheet, wanted: Mapping[str, str]) -> dict[str, int]:
    """The place of each role that has a column by one of its names; a column serves one role."""
    places: dict[str, int] = {}
    for role, names in wanted.items():
        free = (name for name in names.split() if sheet.find(name) not in places.values())
        if (place := sheet.find(*free)) is not None:
            places[role] = place
    return places


def labels(sheet: Sheet, places: Mapping[str, int]) -> dict[str, pl.Expr]:
    return {role: label(sheet.text(place)) for role, place in places.items()}


def matched(rows: pl.DataFrame, competitors: pl.DataFrame, called: str) -> pl.DataFrame:
    """`rows` with the `competitor` that each names, once for every pool that it applies to."""
    rows = rows.with_columns(optional(rows, role, pl.String) for role in WHO)
    # A table of many seasons says nothing of the others, so they are not missed.
    for part in POOL:
        known = competitors[part].unique()
        if len(known) > 1 or (part != "competition" and known.ne("").any()):
            rows = rows.filter(pl.col(part).is_in(known.implode()).fill_null(True))
        else:
            rows = rows.with_columns(pl.lit(None, pl.String).alias(part))
    rows = rows.with_row_index("entry")
    within = rows.select(POOL)
    by_name = matches(competitors, rows["name"], within=within)
    by_id = matches(competitors, rows["id"], "id", within=within, exact=True)
    # Ids may be another publisher's: trust them only if they agree with the names that match.
    agreeing = by_name.join(by_id, ["entry", "row"], "semi")["entry"].n_unique()
    if rows["name"].count() and agreeing * 2 <= by_name["entry"].n_unique():
        by_id = by_id.clear()
    pool = competitors.select(pl.struct(POOL).rle_id()).to_series().gather(by_name["row"])
    alone = by_name.with_columns(pool=pool).filter(pl.len().over("entry", "pool") == 1).drop("pool")
    found = by_id
    for pairs in (alone, matches(competitors, rows["name"], "id", within=within, exact=True)):
        found = found.vstack(pairs.join(found, "entry", "anti"))
    strangers = rows.join(found, "entry", "anti").select(pl.coalesce("name", "id")).to_series()
    if names := strangers.unique().drop_nulls().sort().to_list():
        count = counted(len(names), "name")
        told = f"{called}: left out {count} that matched no single competitor: {listed(names)}."
        warn("%s %s can say who is meant.", told, option("aliases"))
    return rows.join(found, "entry", maintain_order="left").rename({"row": "competitor"})

"""Finding each file's layout and header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.file_watch import paths_in
from graphrank.core.interface import option
from graphrank.core.notes import inform, warn
from graphrank.core.words import listed
from graphrank.reading.columns import readings
from graphrank.reading.delimited import spaced
from graphrank.reading.evidence import Column, Reading, columns_of
from graphrank.reading.formats import Tables
from graphrank.reading.headings import DATE, MARKS
from graphrank.reading.layout import Layout, Listing
from graphrank.reading.mapping import check_roles, with_map
from graphrank.reading.questions import ask, side_offers
from graphrank.reading.sheet import Sheet, joined
from graphrank.reading.tables import by_cells, under_header

Files = list[list[Sheet]]  # only a workbook has several sheets
Match = tuple[Layout, Sheet]  # the sheet is under the header that the layout found
Names = Mapping[str, str]  # the column that the user gives for each role
STANDINGS = (
    " It looks like standings, which do not say who played whom: give a file with a row for each "
    "game instead."
)


def recognised(source: Tables, files: Files, among: Sequence[Layout], names: Names) -> list[Match]:
    """Each sheet with its layout. Sheets with the same header are joined, to be read at once."""
    check_roles(set(names).difference(*(layout.roles for layout in among)))
    folders = set(map(Path, paths_in(source)))
    groups, refusals = defaultdict(list), []
    for sheets in files:
        if not sheets:
            raise InputError("A workbook has no sheet with cells. Give a file of results.")
        found = _matches(sheets, among, names)
        if not any(found):
            origin = sheets[0].origin
            refusals.append(sheets[0].fault or _refusal(spaced(sheets[0]), among[-1], names))
            if sheets[0].fault or not (origin.path and origin.path.parent in folders):
                raise refusals[-1]
            warn("Passed over %s, in which no results were recognised.", origin.name)
            continue
        for sheet, match in zip(sheets, found, strict=True):
            if match is None:
                inform("Passed over %s, which has no results.", sheet.origin.name)
                continue
            layout, headed = match
            joint = layout.joint and any(headed.header)
            groups[layout, tuple(headed.header) if joint else min(headed.origins)].append(headed)
    if not groups:
        raise [*refusals, InputError("There is no file of results to read. Name at least one.")][0]
    return [(layout, joined(sheets)) for (layout, _), sheets in groups.items()]


def listings(found: list[Match]) -> Iterator[tuple[Layout, Listing]]:
    """Each sheet's listing. Those whose dates imply their seasons come as
    one, so that it does not matter how the games were cut into files."""
    while found:
        layout, listing = found[0][0], found[0][0].read(found.pop(0)[1])
        if listing.seasons and listing.seasons.first_month is None:
            more = [layout.read(sheet).rows for other, sheet in found if other is layout]
            found[:] = [entry for entry in found if entry[0] is not layout]
            rows = pl.concat([listing.rows, *more], how="diagonal_relaxed")
            listing = replace(listing, rows=rows)
        yield layout, listing


def _matches(sheets: list[Sheet], among: Sequence[Layout], names: Names) -> list[Match | None]:
    """What each sheet of a file is, by the first attempt that fits any."""
    usual = [layout for layout in among if not layout.last]
    last = [layout for layout in among if layout.last]
    for tried, view in ((usual, None), (last, None), (usual, spaced), (last, spaced)):
        viewed = [view(sheet) if view else sheet for sheet in sheets]
        if any(found := [_recognise(sheet, tried, names) for sheet in viewed]):
            return found
    tables = (by_cells(spaced(sheet), names) if among[-1].general else None for sheet in sheets)
    return [(among[-1], table) if table else None for table in tables]


def _recognise(sheet: Sheet, among: Sequence[Layout], names: Names) -> Match | None:
    for layout in among:
        if not (names or layout.headed) and layout.recognises(sheet):
            return layout, sheet
    numbered = any(names.values()) and all(re.fullmatch(r"[\d+]*", n) for n in names.values())
    if numbered and among and (whole := with_map(sheet, names)) and not under_header(sheet).header:
        return (among[-1], whole) if among[-1].general and among[-1].recognises(whole) else None
    for headed in sheet.headed():
        if mapped := with_map(headed, names):
            for layout in among:
                if layout.headed and layout.recognises(mapped):
                    return layout, mapped
    return None


def _refusal(sheet: Sheet, last: Layout, names: Names) -> InputError:
    """Why no layout fits, in terms of the row that looks most like a header."""
    if not last.general:
        remedy = f"Leave out {option('layout')}."
        return InputError(f"{sheet.origin.name} cannot be read as {last.description}. {remedy}")
    header = max(sheet.head[:10], key=lambda row: sum(map(bool, row)), default=[])
    if not any(header):
        return InputError(f"{sheet.origin.name} is empty. Give a file of results.")
    has = "Its columns are " + listed([f"'{heading[:40]}'" for heading in header], 30)
    for name in names.values():
        if with_map(replace(sheet, header=header), {"": name}) is None:
            near = did_you_mean(name, header)
            return InputError(f"{sheet.origin.name} has no column '{name}'.{near} {has}.")
    sheet = with_map(under_header(sheet), names) or sheet
    found = [each for each in readings(sheet) if each.points >= 1 or Column.shares(*each.sides)]
    if 1 < len(columns := columns_of(sheet)) < 4 and not found:
        first, second, *rest = columns  # perhaps a list of edges, whose nodes may be numbers
        if first.shares(second) or first.key in ("source", "from"):
            found = [Reading(0, "either", (first, second), MARKS[1], free=rest)]
    hint = STANDINGS if not found and _are_standings(columns) else ""
    doubt = f"cannot tell which columns name the two sides, and who won.{hint} {has}"
    return ask(sheet, doubt, *side_offers(*found))


def _are_standings(columns: Sequence[Column]) -> bool:
    """Whether one column alone has a new name in every row, beside figures and no dates."""
    names = [each for each in columns if each.is_names and len(each.values) == len(each.cells)]
    figures = [each for each in columns if each.is_numeric or each.is_scores]
    return len(names) == 1 and len(figures) > 1 and not any(each.mostly(DATE) for each in columns)

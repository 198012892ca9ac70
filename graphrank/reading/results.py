"""`read`: results files, as people have them, become `Games`."""

from __future__ import annotations

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphrank.errors import InputError
from graphrank.games import Games
from graphrank.reading.assembly import assemble, combine
from graphrank.reading.cleaning import clean
from graphrank.reading.dates import ORDERS
from graphrank.reading.files import Origin
from graphrank.reading.formats import Tables, open_sheets
from graphrank.reading.layout import Layout, candidates, layouts
from graphrank.reading.problems import Problems
from graphrank.reading.sheet import Sheet, joined
from graphrank.reading.summary import summary
from graphrank.reading.tables import check_roles, not_recognised, with_map

log = logging.getLogger("graphrank")


def read(
    source: Tables,
    *,
    competition: str | None = None,
    season: str | int | None = None,
    division: str | int | None = None,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    skip_bad_rows: bool = False,
) -> Games:
    """Read a file, several, standard input ("-") or a DataFrame, recognising the layout.

    `competition`, `season` and `division` label data that has no such column. `columns` names
    the column for a role, as in {"home": "Host"}. `dates` is "day-first" or "month-first", for
    a column that does not show which. A row that cannot be read is an error that lists all such
    rows, unless `skip_bad_rows`.
    """
    if dates is not None and dates not in ORDERS:
        raise InputError(f"Dates cannot be '{dates}'. Choose from: {', '.join(ORDERS)}.")
    found = _recognised(source, candidates(layout), columns or {})
    origins = {file: origin for _, sheet in found for file, origin in sheet.origins.items()}
    labels = {
        "competition": competition or _common_name(origins.values()),
        "season": None if season is None else str(season),
        "division": None if division is None else str(division),
    }
    problems, left_out = Problems(origins), Counter[str]()
    parts, readings = [], {}
    while found:  # each file's text is let go once it is read
        chosen, sheet = found.pop(0)
        listing = chosen.read(sheet)
        if dates is not None:
            listing = replace(listing, day_first=ORDERS[dates])
        part = clean(listing, labels, problems, left_out)
        parts.append(replace(part, rows=part.rows.with_columns(own=pl.lit(listing.lead == "team"))))
        readings[chosen.description] = listing.columns
        del sheet, listing
    games, repeated = assemble(combine(parts), problems)
    left_out["bad row"] = problems.settle(skip_bad_rows)
    if games.competitors.is_empty():
        names = ", ".join(origin.name for origin in origins.values())
        raise InputError(f"There are no games in {names}. Give a file with rows of results.")
    if log.isEnabledFor(logging.INFO):
        log.info("%s", summary(games, list(origins.values()), readings, repeated, left_out))
    return games


def _recognised(
    source: Tables, among: Sequence[Layout], names: Mapping[str, str]
) -> list[tuple[Layout, Sheet]]:
    """Each sheet with its layout. Sheets with the same header are joined, to be read at once."""
    check_roles(names)
    groups = defaultdict(list)
    for sheets in open_sheets(source):
        found = [_recognise(sheet, among, names) for sheet in sheets]
        if not any(found):
            raise not_recognised(sheets[0], names)
        for sheet, match in zip(sheets, found, strict=True):
            if match is None:
                log.info("Passed over %s, which has no results.", sheet.origin.name)
                continue
            layout, headed = match
            alike = tuple(headed.header) if layout.joint and headed.header else min(headed.origins)
            groups[layout, alike].append(headed)
    if not groups:
        raise InputError("There is no file to read. Name at least one.")
    return [(layout, joined(sheets)) for (layout, _), sheets in groups.items()]


def _recognise(
    sheet: Sheet, among: Sequence[Layout], names: Mapping[str, str]
) -> tuple[Layout, Sheet] | None:
    """The layout of `sheet`, and the sheet under the header that this layout found."""
    numbered = bool(names) and all(name.isdigit() for name in names.values() if name)
    for headed in sheet.headed():
        mapped = with_map(headed, names)
        if mapped is None:
            continue
        if numbered and any(names.values()) and _is_data(mapped):
            whole = with_map(sheet, names)
            table = layouts()["table"]
            return (table, whole) if whole and table.recognises(whole) else None
        for layout in among:
            if layout.headed and layout.recognises(mapped):
                return layout, mapped
    matches = (layout for layout in among if not layout.headed and layout.recognises(sheet))
    return next(((layout, sheet) for layout in matches), None)


def _is_data(sheet: Sheet) -> bool:
    """Whether what was taken for a header is a game: it has a number, or a name met again."""
    again = {cell for row in sheet.head for cell in row}
    return any(re.match(r"\d", cell) or cell in again for cell in sheet.header if cell)


def _common_name(origins: Iterable[Origin]) -> str:
    """The files' stem, or what their stems begin with, or else their folder."""
    stems = {origin.stem: origin.path for origin in origins}
    if len(stems) == 1:
        return next(iter(stems))
    shared = os.path.commonprefix(list(stems)).rstrip("0123456789-_. ")
    folders = {path.resolve().parent.name for path in stems.values() if path}
    if len(shared) > 1 or len(folders) != 1:
        return shared or "games"
    return folders.pop() or "games"

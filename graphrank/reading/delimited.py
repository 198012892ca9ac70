"""Text with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import polars as pl

from graphrank.core.errors import InputError
from graphrank.reading.files import LONGEST_LINE, Origin, with_plain_lines
from graphrank.reading.sheet import HEAD, Sheet, numbered

SEPARATORS = "\t;,|"
MOST_COLUMNS = 20_000
MOST_EMPTY = 5_000_000  # cells, in a file that holds little else
FILLER = b" \n" + SEPARATORS.encode()


def delimited_sheet(text: bytes, origin: Origin, file: int) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    text = with_plain_lines(text, origin.name)
    if not text[-1000:].strip(FILLER):  # a spreadsheet may be saved with a million empty rows
        text = text[: text.find(b"\n", len(text.rstrip(FILLER))) + 1]
    present = [mark for mark in SEPARATORS if mark.encode() in text[:LONGEST_LINE]] or ["\t"]
    separator = max(present, key=lambda mark: _fit(_head(text, mark)) if present[1:] else ())
    try:
        return replace(_split(text, separator, origin, file), content=text)
    except InputError as fault:  # it may yet be text of a layout that is no table
        return replace(_split(b"", separator, origin, file), content=text, fault=fault)


def spaced(sheet: Sheet) -> Sheet:
    """A sheet of one column, split at its blanks or colons; any other as it is."""
    rows = [row for row in sheet.head if row and not row[0].startswith(("#", "%"))]
    if not sheet.content or sheet.origin.unit != "line" or not rows or any(row[1:] for row in rows):
        return sheet
    lines = pl.Series([sheet.content.decode()]).str.replace_all(r"(?m)^[#%].*|^ +| +$", "")
    # Where wide gaps line up the columns, a single blank is part of a name.
    wide = [re.split("  +", row[0]) for row in rows]
    even = [cells for cells in wide if cells[1:] and len(cells) == len(wide[-1])]
    named = any(re.search(r"[^\W\d] [^\W\d]", cell) for cells in even for cell in cells)
    gap = "  +" if named and len(even) >= max(len(rows) - 2, 1) else " +"
    gap = ":" if all(row[0].count(":") > 3 for row in rows) else gap
    text = lines.str.replace_all(gap, "\t").item().encode()
    return _split(text, "\t", sheet.origin, min(sheet.origins))


def _split(text: bytes, separator: str, origin: Origin, file: int) -> Sheet:
    head = _head(text, separator)
    width = max(map(len, head), default=0)
    if width > MOST_COLUMNS:
        raise InputError(f"{origin.name} has over {MOST_COLUMNS:,} columns. Keep those of use.")
    # Empty cells cost a file next to nothing, and a table as much memory as full ones.
    lines = text.count(b"\n")
    least = lines * max(2, width / 20)
    if lines * (width + 4) > MOST_EMPTY and len(text.translate(None, FILLER)) < least:
        raise InputError(f"{origin.name} is nearly all empty lines or cells. Take them out.")
    if not _well_quoted(text, separator):
        text = _requoted(text, separator, origin)
        head = _head(text, separator)
        width = max(map(len, head), default=0)
    blank = next((index for index, row in enumerate(head) if row), 0)
    scan = pl.scan_csv(
        text,
        has_header=False,
        separator=separator,
        skip_lines=blank,
        # One column more, in which a row that is too long shows.
        schema=dict.fromkeys(map(str, range(width + 1)), pl.String),
        truncate_ragged_lines=True,
        missing_columns="insert",
        raise_if_empty=False,
    )
    return Sheet({file: origin}, numbered(scan, file, blank + 1), head)


def _head(text: bytes, separator: str) -> list[list[str]]:
    lines = [line.decode() for line in islice(io.BytesIO(text), HEAD)]
    # A reader for each line, or an open quotation mark would swallow the next.
    rows = (row for line in lines for row in csv.reader([line], delimiter=separator))
    return [list(map(str.strip, row)) for row in rows]


def _fit(rows: list[list[str]]) -> tuple[int, int, int]:
    """Greater for a separator that splits more rows, more evenly, into more cells."""
    widths = Counter(len(row) for row in rows if any(row[1:]))
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return widths.total() + count, count, width


def _well_quoted(text: bytes, separator: str) -> bool:
    """Whether quotes only enclose whole cells of one line, as the fast parser needs."""
    if b'"' not in text:
        return True
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"\n{separator}]*)'
    whole = pl.Series([text]).cast(pl.String)
    return bool(whole.str.contains(rf"\A{cell}(?:[\n{separator}]{cell})*\z").item())


def _requoted(text: bytes, separator: str, origin: Origin) -> bytes:
    """The same cells well quoted, each row on the line where it began."""
    unpadded = re.sub(rf'" +(?=[\n{separator}])', '"', text.decode())
    lines = io.StringIO(unpadded)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    mended = io.StringIO()
    writer = csv.writer(mended, delimiter=separator, lineterminator="\n")
    written, seen = 0, set[str]()
    try:
        for row in rows:
            # Two stray marks would swallow the rows between them, and their names, as one cell.
            seen.update(cell for cell in row if written < HEAD and cell[:1].isalpha())
            inner = (line.split(separator) for cell in row for line in cell.split("\n")[1:])
            if any(len(cells) == len(row) and seen.intersection(cells) for cells in inner):
                raise csv.Error
            writer.writerow([cell.replace("\n", " ") for cell in row])
            mended.write("\n" * (rows.line_num - written - 1))
            written = rows.line_num
    except csv.Error:
        raise InputError(
            f"{origin.name}, line {written + 1}: a quotation mark opens a cell and does not "
            "close it. Close it or take it out."
        ) from None
    return mended.getvalue().encode()

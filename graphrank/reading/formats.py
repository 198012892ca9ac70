"""Opening text, workbooks, Parquet, JSON, DataFrames and graphs as sheets."""

import io
import json
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import polars as pl
from polars.exceptions import PanicException, PolarsError

from graphrank.core.atomic import File
from graphrank.core.errors import InputError
from graphrank.core.file_names import Likeness, likeness
from graphrank.reading.delimited import delimited_sheet
from graphrank.reading.files import Origin, as_utf8, check_size, digest, fetch, files_in
from graphrank.reading.networks import edge_records
from graphrank.reading.sheet import Sheet, head_of, numbered

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

Tables: TypeAlias = "pl.DataFrame | pd.DataFrame | nx.DiGraph[Any] | File | Sequence[File]"
MOST_CELLS = 100_000_000  # of a worksheet, or of the table that JSON records make
DAMAGE = (PolarsError, PanicException, ValueError, OSError, RecursionError)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_sheets(source: Tables, encoding: str | None = None) -> Iterator[list[Sheet]]:
    """The sheets of each file in turn; only a workbook has several."""
    if isinstance(source, pl.DataFrame):
        yield [_frame_sheet(source)]
    elif type(source).__module__.partition(".")[0] == "pandas":
        yield [_frame_sheet(_from_pandas(source))]
    elif hasattr(source, "edges"):
        edges = edge_records(cast("nx.Graph[Any]", source))
        yield [_frame_sheet(_records_table(edges, "the graph"), "the graph")]
    else:
        names = map(str, [source] if isinstance(source, str | os.PathLike) else source)
        numbers = count()
        files = (files_in(Path(n)) if likeness(n) == Likeness.FOLDER else [n] for n in names)
        for file in dict.fromkeys(str(file) for listed in files for file in listed):
            yield _file_sheets(file, numbers, encoding)


def _file_sheets(file: str, numbers: Iterator[int], encoding: str | None) -> list[Sheet]:
    origin, content = fetch(file)
    if content.startswith(WORKBOOKS):
        return _workbook_sheets(content, origin, numbers)
    if content.startswith(b"PAR1"):
        with _damaged(origin, "Parquet"):
            return [_typed_sheet(pl.read_parquet(content), origin, next(numbers))]
    text = as_utf8(content, origin.name, encoding)
    del content
    if re.match(rb'\s*(\{\s*["}]|\[\s*[\[{\]])', text):
        with _damaged(origin, "JSON"):
            sheet = _typed_sheet(_json_table(text.decode(), origin.name), origin, next(numbers))
        return [replace(sheet, content=text)]
    return [delimited_sheet(text, origin, next(numbers))]


@contextmanager
def _damaged(origin: Origin, kind: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except DAMAGE + errors as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(
            f"{origin.name} cannot be read as {kind}: {cause}. Mend it, or save it as CSV."
        ) from None


def _workbook_sheets(content: bytes, origin: Origin, numbers: Iterator[int]) -> list[Sheet]:
    import fastexcel

    sheets: list[Sheet] = []
    with _damaged(origin, "a workbook", fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error):
        if content.startswith(b"PK"):
            content = _checked_workbook(content, origin)
        book = fastexcel.read_excel(content)
        for name in book.sheet_names:
            page = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if page.visible != "visible" or not page.height:
                continue
            file, cells = next(numbers), _by_place(page.to_polars())
            named = replace(origin, unit="row")
            if book.sheet_names[1:]:
                named = replace(named, name=f"{origin.name}, sheet '{name}'", tab=name)
            if sheets:
                named = replace(named, source=partial("{}#{}".format, origin.source(), name))
            sheets.append(Sheet({file: named}, numbered(cells, file), head_of(cells)))
    return sheets


def _checked_workbook(content: bytes, origin: Origin) -> bytes:
    """A sheet is held whole, so that one stray cell far out could take all the memory."""
    book, error = zipfile.ZipFile(io.BytesIO(content)), b' t="e"'
    check_size(sum(part.file_size for part in book.infolist()), origin.name)
    for name in book.namelist():
        with book.open(name) as part:
            corner = re.search(r'dimension ref="\w+:([A-Z]+)(\d+)"', str(part.read(4096)))
        if corner:
            width = reduce(lambda sum_, letter: sum_ * 26 + letter - 64, corner[1].encode(), 0)
            if width * int(corner[2]) > MOST_CELLS:
                raise InputError(
                    f"{origin.name} reaches to cell {corner[1]}{corner[2]}, past the limit of "
                    f"{MOST_CELLS:,} cells. Delete what is outside the table, or save it as CSV."
                )
    # fastexcel reads a cell such as #REF! as empty, which would make a played game a fixture.
    if not any(error in book.read(name) for name in book.namelist() if "worksheets/" in name):
        return content
    with zipfile.ZipFile(mended := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(error, b' t="str"'))
    return mended.getvalue()


def _json_table(text: str, called: str) -> pl.DataFrame:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        lines = filter(str.strip, re.split("[\r\n]", text))
        document = json.loads(f"[{','.join(lines)}]")
    if not (records := _records(document)):
        raise ValueError("it is not a list of objects, one for each game")
    return _records_table(records, called)


def _records(value: Any) -> list[dict[str, Any]]:
    """Records may stand in groups, as the games of each round do, or under their ids. Tables also
    come as headings with lists of cells, or as an object of columns."""
    if _is_list(value, list):
        return [dict(zip(map(str, value[0]), row, strict=False)) for row in value[1:]]
    if _is_list(value, dict):  # NBA.com lists several tables, the games first
        return _with_headings(value[0]) or [row for each in value for row in _ungrouped(each)]
    if not isinstance(value, dict) or _with_headings(value):
        return _with_headings(value)
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in value.values()]
    if found := _within(value):
        return found
    if _is_list(columns, dict) and all(str(key).isdecimal() for key in columns[0]):
        return [dict(zip(value, (c.get(key) for c in columns), strict=True)) for key in columns[0]]
    return [value]


def _ungrouped(group: dict[str, Any]) -> list[dict[str, Any]]:
    """The records in an object that has too few fields to be a game, each with those fields."""
    own = {name: value for name, value in group.items() if not _is_list(value, dict)}
    if len(own) == len(group) or len(fields := dict(_flat(own))) > 3:
        return [group]
    rows = _within(group)
    return [fields | row for row in rows] if rows and len(rows[0]) > len(fields) else [group]


def _within(holder: dict[str, Any]) -> list[dict[str, Any]]:
    """The longest table in an object, with its like under other keys, such as other seasons."""
    kinds: dict[frozenset[str], list[Any]] = defaultdict(list)
    for key, part in holder.items():
        rows = _records(part) if isinstance(part, dict) or _is_list(part, dict) else []
        if rows and not all(map(str.isdecimal, rows[0])):
            like = (kind for kind in kinds if 2 * len(kind & rows[0].keys()) > len(kind))
            kinds[next(like, frozenset(rows[0]))].append((key, rows))
    tables = max(kinds.values(), key=lambda parts: sum(len(rows) for _, rows in parts), default=[])
    return [({"key": key} if tables[1:] else {}) | row for key, rows in tables for row in rows]


def _with_headings(value: Any) -> list[dict[str, Any]]:
    for headings, rows in ("headers", "rowSet"), ("columns", "data"), ("columns", "rows"):
        if isinstance(value, dict) and _is_list(value.get(rows), list):
            return _records([value.get(headings), *value[rows]])
    return []


def _records_table(nested: list[dict[str, Any]], called: str) -> pl.DataFrame:
    records = [dict(_flat(record)) for record in nested]
    names = dict.fromkeys(name for record in records for name in record)
    if len(names) * len(records) > MOST_CELLS:
        raise InputError(
            f"The records of {called} make a table past the limit of {MOST_CELLS:,} cells. "
            "Take out the fields that are not about the games."
        )
    return pl.DataFrame(records, schema=dict.fromkeys(names, pl.String))


def _is_list(value: Any, of: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, of) for v in value)


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name} ")
        elif _is_list(value, list):  # the sets of a match
            yield f"{prefix}{name}", " ".join("-".join(map(str, each)) for each in value)
        elif _is_list(value, str) or _is_list(value, int):  # a line-up, or a score
            scored = re.search("(?i)score|result|goals|ft", name)
            yield f"{prefix}{name}", ("-" if scored else "/").join(map(str, value))
        else:
            yield f"{prefix}{name}", None if value is None else str(value)


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, since polars' own conversion needs pyarrow."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, pl.Series] = {}
    for heading, values in frame.items():
        name = str(heading)
        while name in columns:
            name += " "
        if values.to_numpy().dtype.kind in "biuf":
            columns[name] = pl.Series(values.to_numpy(), nan_to_null=True)
        else:
            texts = values.astype("string").to_numpy(object, na_value=None)
            columns[name] = pl.Series(texts.tolist(), dtype=pl.String)
    return pl.DataFrame(columns)


def _frame_sheet(frame: pl.DataFrame, called: str = "the DataFrame") -> Sheet:
    origin = Origin(called, lambda: f"frame#{digest(_flat_columns(frame).write_csv().encode())}")
    return _typed_sheet(frame, origin, 0)


def _flat_columns(frame: pl.DataFrame) -> pl.DataFrame:
    """Nested fields as columns of their own, without the columns that cannot be text."""
    while nested := [name for name, dtype in frame.schema.items() if dtype == pl.Struct]:
        frame = frame.unnest(nested, separator=" ")
    opaque = (pl.List, pl.Array, pl.Binary, pl.Object, pl.Duration)
    return pl.DataFrame([column for column in frame if not isinstance(column.dtype, opaque)])


def _typed_sheet(frame: pl.DataFrame, origin: Origin, file: int) -> Sheet:
    """The names count as line 1, as they would in the same table saved as CSV."""
    frame = _flat_columns(frame)
    cells = _by_place(frame)
    head = [[name.strip() for name in frame.columns], *head_of(cells)]
    return Sheet({file: replace(origin, unit="record")}, numbered(cells, file, 2), head)


def _by_place(frame: pl.DataFrame) -> pl.LazyFrame:
    return pl.LazyFrame([column.alias(str(place)) for place, column in enumerate(frame)])

"""`Sheet`: the cells of any kind of file, before a layout gives them meaning."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Self

import polars as pl

from graphrank.core.errors import InputError
from graphrank.core.games import ENDS
from graphrank.reading.files import Origin

HEAD = 100  # how many rows are looked at to find the header


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold())


@dataclass(frozen=True)
class Sheet:
    """Cells in columns named "0", "1", ..., with each row's `file` and `line`."""

    origins: Mapping[int, Origin]  # by `file`; several if files with one header were joined
    cells: pl.LazyFrame
    head: Sequence[Sequence[str]]  # the first rows, as text
    header: Sequence[str] = ()
    content: bytes = b""  # UTF-8, for layouts that are not tables
    mapped: Mapping[str, int | None] = field(default_factory=dict)  # the places given by `columns`
    fault: InputError | None = None  # why text has no cells

    @property
    def origin(self) -> Origin:
        return next(iter(self.origins.values()))

    @cached_property
    def keys(self) -> list[str]:
        return [plain(heading) for heading in self.header]

    @cached_property
    def width(self) -> int:
        return len(self.cells.collect_schema()) - 2

    def find(self, *keys: str) -> int | None:
        """The place of the first of these columns that the header has."""
        return next((self.keys.index(key) for key in keys if key in self.keys), None)

    def has(self, *keys: str) -> bool:
        return all(key in self.keys for key in keys)

    def text(self, column: int | str | None) -> pl.Expr:
        """A column, by place or plain name, as trimmed text; null where empty or absent."""
        place = self.find(column) if isinstance(column, str) else column
        if place is None or place >= self.width:
            return pl.lit(None, pl.String)
        return pl.col(str(place)).cast(pl.String).str.strip_chars().replace("", None)

    def sample(self, *places: int | None) -> list[str]:
        """The filled cells in the first rows of these columns, of which None has none."""
        columns = (at for at in places if at is not None)
        return [row[at] for at in columns for row in self.head if len(row) > at and row[at]]

    def extended(self, columns: Mapping[str, pl.Expr], hidden: Collection[object] = ()) -> Self:
        """The sheet with more columns, by heading, after its own. Those at `hidden` are blanked."""
        start = len(self.header) or self.width
        added = {str(start + at): column for at, column in enumerate(columns.values())}
        beyond = {str(at + len(added)): pl.col(str(at)) for at in range(start, self.width)}
        cells = self.cells.with_columns(**added, **beyond)
        rows = head_of(cells.select(map(str, range(start + len(added)))))
        header = [*(self.header or [""] * start), *columns]
        rows = [["" if at in hidden else c for at, c in enumerate(row)] for row in (header, *rows)]
        return replace(self, cells=cells, head=rows[1:], header=rows[0])

    def starts_like(self, pattern: str) -> bool:
        """Whether one of the first rows, its cells joined by commas, begins with `pattern`."""
        return any(re.match(pattern, ",".join(row)) for row in self.head[:10])

    def lines(self) -> pl.LazyFrame:
        """The file's lines, trimmed, in the column `text`."""
        texts = pl.Series("text", self.content.decode().split("\n")).str.strip_chars()
        return numbered(texts.to_frame().lazy(), min(self.origins))

    def listed(self, rows: Sequence[Mapping[str, object]]) -> pl.LazyFrame:
        """Rows that a layout worked out one by one, each with its `line` and text for its roles."""
        roles = dict.fromkeys(chain(ENDS, *rows), pl.String)
        table = pl.LazyFrame(rows, {**roles, "line": pl.UInt32})
        return table.with_columns(file=pl.lit(min(self.origins), pl.UInt32))

    def headed(self) -> Iterator[Self]:
        """The sheet with each of its first rows taken as the header, from the top."""
        return (self.under(at) for at, row in enumerate(self.head) if sum(map(bool, row)) > 1)

    def under(self, index: int) -> Self:
        """The rows below a row of `head`, which is their header, without its repeats."""
        header = self.head[index]
        below = self.cells.filter(pl.col("line") > index + 1)
        filled = [(str(place), cell) for place, cell in enumerate(header) if cell][:2]
        if all(self.cells.collect_schema().get(name) == pl.String for name, _ in filled):
            below = below.remove(pl.col(name) == cell for name, cell in filled)
        head = [row for row in self.head[index + 1 :] if row != header]
        return replace(self, cells=below, head=head, header=header)


def head_of(cells: pl.LazyFrame) -> list[list[str]]:
    rows = cells.head(HEAD).cast(pl.String).collect().rows()
    return [[(cell or "").strip() for cell in row] for row in rows]


def numbered(cells: pl.LazyFrame, file: int, first_line: int = 1) -> pl.LazyFrame:
    return cells.with_row_index("line", first_line).with_columns(file=pl.lit(file, pl.UInt32))


def joined(sheets: Sequence[Sheet]) -> Sheet:
    """Sheets with the same header as one."""
    if not sheets[1:]:
        return sheets[0]
    return Sheet(
        {file: origin for sheet in sheets for file, origin in sheet.origins.items()},
        pl.concat([sheet.cells for sheet in sheets], how="diagonal_relaxed"),
        [row for sheet in sheets for row in sheet.head],
        sheets[0].header,
        mapped=sheets[0].mapped,
    )

"""A DataFrame as an aligned table, CSV, JSON, Markdown or HTML."""

import json
import math
import re
from collections.abc import Sequence
from functools import partial
from html import escape

import polars as pl

from graphrank.core.games import POOL, Pool
from graphrank.core.safe_text import guard_formulas, printable

FEWEST_LISTED = 4  # a group has a list of its own from this size,
SMALLEST_SHARE = 20  # unless the largest group is over so many times as large
MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_dumps = partial(json.dumps, default=str, ensure_ascii=False)


def render(frame: pl.DataFrame, output_format: str) -> str:
    if output_format == "csv":
        return guard_formulas(frame.with_columns(map(flat, frame))).write_csv()
    formats = {"table": _aligned, "json": _json, "markdown": _markdown, "html": _html}
    return formats[output_format](frame)


def tidied(frame: pl.DataFrame, top: int | None = None) -> pl.DataFrame:
    """The first rows of each pool, without ids and the columns that tell a reader nothing."""
    alike = [part for part in POOL if frame[part].n_unique() <= 1]
    pools = frame.partition_by(POOL) or [frame]
    shown = pl.concat(rows.head(top or rows.height) for pool in pools for rows in lists_of(pool))
    return shown.select(informative(frame).columns).select(pl.exclude("^(.*_)?id$", *alike))


def lists_of(pool: pl.DataFrame) -> list[pl.DataFrame]:
    """A pool's ranking as a list for each sizeable group that never meets the rest.

    Groups of a few stay together in one more list.
    """
    if "component_rank" not in pool or pool["component"].n_unique() < 2:
        return [pool]
    size = pl.len().over("component")
    is_sizeable = (size >= FEWEST_LISTED) & (size >= size.max() / SMALLEST_SHARE)
    numbered = pool.with_columns(list=pl.when(is_sizeable | (size == size.max())).then("component"))
    ordered = numbered.sort("list", nulls_last=True, maintain_order=True)
    return ordered.partition_by("list", include_key=False)


def by_pool(frame: pl.DataFrame, top: int | None) -> str:
    """The first rows of each of the `lists_of` each pool, under its title."""
    blocks = []
    for pool, own in frame.group_by(POOL, maintain_order=True):
        for title, rows in map(_titled, lists) if (lists := lists_of(own))[1:] else [("", own)]:
            heading = printable(f"{Pool(*pool)}{title}")
            shown = informative(rows).select(pl.exclude(*POOL, "id")).head(top or rows.height)
            more = f"... and {rows.height - shown.height:,} more (--top 0 shows all)\n"
            blocks.append(f"{heading}\n{_aligned(shown)}" + more * (rows.height > shown.height))
    return "\n".join(blocks)


def _titled(rows: pl.DataFrame) -> tuple[str, pl.DataFrame]:
    """One of a pool's several lists, numbered by the ranks within its group."""
    rows = rows.with_columns(rank="component_rank").drop("component_rank")
    if rows["component"].n_unique() == 1:
        return f": component {rows['component'][0]}", rows.drop("component")
    return ": small components", rows.sort("component", maintain_order=True)


def informative(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that are blank, and without `component` where there is only one."""
    if frame.is_empty():
        return frame
    if "component" in frame and frame["component"].max() == 1:
        frame = frame.drop("component", "component_rank", strict=False)
    return frame.select(column for column in frame if column.count())


def _markdown(frame: pl.DataFrame) -> str:
    columns = []
    for column in frame:
        right = column.dtype.is_numeric()
        cells = [MARKDOWN_SIGNS.sub(r"\\\g<0>", cell) for cell in [column.name, *as_text(column)]]
        heading, rule, *body = _padded([cells[0], "---", *cells[1:]], right=right)
        columns.append([heading, "-" * (len(rule) - 1) + (":" if right else "-"), *body])
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))


def _html(frame: pl.DataFrame) -> str:
    """A fragment to paste into a page, in ASCII so that no encoding can garble it."""
    styles = [' style="text-align:right"' * column.dtype.is_numeric() for column in frame]

    def row(tag: str, cells: Sequence[str]) -> str:
        pairs = zip(styles, cells, strict=True)
        inner = "".join(f"<{tag}{style}>{escape(printable(cell))}</{tag}>" for style, cell in pairs)
        return f"<tr>{inner}</tr>\n"

    body = "".join(row("td", cells) for cells in zip(*map(as_text, frame), strict=True))
    head = row("th", frame.columns)
    table = f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"
    return table.encode("ascii", "xmlcharrefreplace").decode()


def _json(frame: pl.DataFrame) -> str:
    if pl.Object in frame.dtypes:
        floats = pl.col(pl.Float64)
        finite = frame.with_columns(pl.when(floats.is_finite()).then(floats))  # JSON has no NaN
        return _dumps(finite.to_dicts()) + "\n"
    return frame.write_json() + "\n"


def flat(column: pl.Series) -> pl.Series:
    """With lists and maps written as JSON, for formats whose cells hold one value."""
    if not column.dtype.is_nested() and column.dtype != pl.Object:
        return column
    cells = [each if isinstance(each, str | None) else _dumps(each) for each in column.to_list()]
    return pl.Series(column.name, cells, pl.String)


def _aligned(frame: pl.DataFrame) -> str:
    columns = [
        _padded([column.name, *as_text(column)], right=column.dtype.is_numeric())
        for column in frame
    ]
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def as_text(column: pl.Series) -> list[str]:
    values = flat(column).to_list()
    if column.dtype.is_float():
        decimals = _decimals([value for value in values if value and math.isfinite(value)])
        return ["" if value is None else f"{value:z.{decimals}f}" for value in values]
    return ["" if value is None else str(value) for value in values]


def _decimals(values: Sequence[float]) -> int:
    """Enough to show four digits of the largest value; none if all are whole."""
    if all(value.is_integer() for value in values):
        return 0
    return min(10, max(1, 3 - math.floor(math.log10(max(map(abs, values))))))


def _padded(cells: Sequence[str], *, right: bool) -> list[str]:
    cells = [printable(cell).replace("\n", "\\n") for cell in cells]
    widths = [_width(cell) for cell in cells]
    widest = max(widths)
    gaps = [" " * (widest - width) for width in widths]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)

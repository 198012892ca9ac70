"""A DataFrame as an Excel workbook."""

import datetime
from io import BytesIO
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from graphrank.core.errors import InputError
from graphrank.views.tables import flat

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767


def workbook(frame: pl.DataFrame) -> bytes:
    frame = frame.with_columns(map(flat, frame))
    lengths = (column.str.len_chars() for column in frame if column.dtype == pl.String)
    too_long = any((length > MOST_LETTERS).any() for length in lengths)
    if frame.height > MOST_ROWS or frame.width > MOST_COLUMNS or too_long:
        raise InputError("The table is too large for a sheet of Excel. Save it as CSV.")
    content = BytesIO()
    settings = {"nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd"}
    with Workbook(content, settings | {"remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        # Left to itself, XlsxWriter makes formulas and links of text that looks like them.
        sheet.add_write_handler(str, type(sheet).write_string)
        for kind in (datetime.date, datetime.datetime):
            sheet.add_write_handler(kind, _early_as_text)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return content.getvalue()


def _early_as_text(sheet: Any, row: int, column: int, day: datetime.date, *style: Any) -> Any:
    """Excel has no dates before 1900. None leaves the later ones to XlsxWriter."""
    return sheet.write_string(row, column, str(day), *style) if day.year < 1900 else None

"""Reading cells as numbers, flags and labels. Each distinct value is read once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

Index = NDArray[np.intp]
BLANKS = ["", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none"]
BLANKS += ["<na>", "\\n", "."]
TRUE = ["true", "t", "yes", "y", "1", "x", "wahr", "vrai", "verdadero", "ja", "oui", "si", "sí"]
FALSE = ["false", "f", "no", "n", "0", "falsch", "faux", "falso", "nein", "non"]
FLAGS = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)


def distinct(frame: pl.DataFrame) -> tuple[pl.DataFrame, Index]:
    """The distinct rows of `frame`, as text, and the place among them of each of its rows."""
    index, size = np.zeros(frame.height, np.intp), 1
    for column in frame:
        codes = _codes(column)
        span = int(codes.max(initial=0)) + 1
        index, size = renumber(codes if size == 1 else index * span + codes, size * span)
    example = np.zeros(min(size, frame.height), np.intp)
    example[index] = np.arange(frame.height)
    return frame[example].cast(pl.String), index


def renumber(codes: Index, span: int) -> tuple[Index, int]:
    """Codes below `span` numbered from 0 without gaps, in the same order, and their count."""
    if span > 4 * len(codes) + 1_000_000:
        used, index = np.unique(codes, return_inverse=True)
        return index, len(used)
    present = np.zeros(span, bool)
    present[codes] = True
    return (np.cumsum(present) - 1)[codes], int(present.sum())


def _codes(column: pl.Series) -> Index:
    if column.dtype == pl.String:
        column = column.cast(categorical())
    codes = column.to_physical()
    if not codes.dtype.is_integer():
        codes = codes.cast(pl.Float64).rank("dense")
    low, high = codes.min(), codes.max()
    if not isinstance(low, int) or not isinstance(high, int):
        return np.zeros(len(codes), np.intp)
    if low < 0 or high >= 2**31 - 1:
        codes, high = codes.rank("dense"), len(codes)
    if codes.has_nulls():
        codes = codes.cast(pl.Int64).fill_null(high + 1)
    return codes.to_numpy().astype(np.intp)


def categorical() -> pl.Categorical:
    """A dictionary of its own, which goes when its column does."""
    return pl.Categorical(pl.Categories.random())


def each_value(column: pl.Series, read: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    values, index = distinct(column.alias("value").to_frame())
    return values.select(read(pl.col("value"))).to_series().gather(index).alias(column.name)


def tidy(text: pl.Expr) -> pl.Expr:
    """Text in one Unicode form, with single spaces; null where nothing is left."""
    visible = text.str.normalize("NFC").str.replace_all("[\u200b\u2060\ufeff]", "")
    return visible.str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars().replace("", None)


def label(text: pl.Expr) -> pl.Expr:
    """Tidy text, without the ".0" that a whole number gains in a column of floats."""
    return tidy(text).str.replace(r"^(\d+)\.0+$", "$1")


def word(text: pl.Expr) -> pl.Expr:
    """A label in lower case; null for the usual ways to write that there is none."""
    return label(text).str.to_lowercase().replace(BLANKS, None)


def lookup(words: pl.Expr, meanings: dict[str, object], dtype: type[pl.DataType]) -> pl.Expr:
    return words.replace_strict(meanings, default=None, return_dtype=dtype)


def number(words: pl.Expr) -> pl.Expr:
    """Null where it is no finite number, or could be either of two, as 1,234 could."""
    digits = words.str.replace("\u2212", "-").str.replace_all(" ", "").str.replace("^0?½$", "0.5")
    digits = digits.str.replace("½$", ".5")
    doubtful = digits.str.contains(r"^[1-9]\d{0,2},\d{3}$")
    decimal_commas = (digits.str.contains(r"^\d*,\d+$") & ~doubtful).any()
    value = digits.str.replace(",", ".").cast(pl.Float64, strict=False)
    return pl.when(value.abs() < 1e15, decimal_commas | ~doubtful).then(value)

"""Reading cells as numbers, flags and labels. Each distinct value is read once."""

import re
import unicodedata
from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphrank.core.games import folded

Index = NDArray[np.integer]
WIDE_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
INVISIBLE = dict.fromkeys(map(ord, "\x00\u200b\u2060\ufeff"))
LARGEST = 1e15
BLANKS = ["", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none"]
BLANKS += ["<na>", "\\n"]
TRUE = ["true", "t", "yes", "y", "1", "x", "wahr", "vrai", "verdadero", "ja", "oui", "si", "sí"]
FALSE = ["false", "f", "no", "n", "0", "falsch", "faux", "falso", "nein", "non"]
# A poll's rank, a seed or a record beside a name: #5 Ash, (RV) Ash, Ash [3], Ash (10-2).
RANK_BESIDE = (
    r"^(?:(?:#|No\. ?)\d{1,3}(?:/#?\d\d?)?|[(\[](?:#?\d{1,3}|RV)[)\]]) +(\pL)"
    r"| (?:\[\d{1,3}\]|\((?:#\d{1,3}|\d\d?(?:-\d\d?){1,2})\))$"
)
WON_BY = r" (won|wins)( by .*| \(?\d.*|$)"  # after the winner's name
# ASCII, and the Latin, Cyrillic and Chinese letters that are the same in every composed form.
SETTLED = r" -~\xc0-\u0131\u0141-\u0148\u014a-\u017e\u0400-\u045f\u4e00-\u9fff"
# Cells without any of this are labels and codes as they stand, and nearly all cells are.
UNTIDY = (
    rf"[^{SETTLED}]|^ | $|  |\.0*$|^[12][,. ]...$|E\+0|^(?i:{'|'.join(map(re.escape, BLANKS))})$"
)
FLAGS = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)
FLAG_WORDS = {*FLAGS, "d", "draw", "tie", "w", "l", "win", "loss", "1.0", "0.0"}


def distinct(frame: pl.DataFrame) -> tuple[pl.DataFrame, Index]:
    """The distinct rows of `frame`, as text, and the place among them of each of its rows."""
    keys = frame.hash_rows()
    firsts = keys.arg_unique()
    places = keys.replace_strict(keys[firsts], np.arange(len(firsts)), return_dtype=pl.UInt32)
    return frame[firsts].cast(pl.String), places.to_numpy()


def worded(cells: pl.Series) -> tuple[pl.DataFrame, Index]:
    """The distinct cells, as `text` and as `word`, and each cell's place among them."""
    values, index = distinct(cells.alias("text").to_frame())
    return values.with_columns(word=word(pl.col("text"))), index


def each_value(column: pl.Series, read: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    values, index = distinct(column.alias("value").to_frame())
    return values.select(read(pl.col("value"))).to_series().gather(index).alias(column.name)


def mended(text: pl.Expr, mend: Callable[[str], str | None], pattern: str = UNTIDY) -> pl.Expr:
    """The text, with `mend` of each distinct cell that has the pattern, as all have ""."""

    def batch(cells: pl.Series) -> pl.Series:
        if (odd := cells.filter(cells.str.contains(pattern)).unique()).is_empty():
            return cells
        return cells.replace(odd, pl.Series([mend(cell) or None for cell in odd], dtype=pl.String))

    return text.map_batches(batch, pl.String, is_elementwise=True)


def _tidy(cell: str) -> str:
    visible = unicodedata.normalize("NFC", cell).translate(INVISIBLE)
    return re.sub(r"[^\S\x1c-\x1f]+", " ", visible).strip(" ")


def _label(cell: str) -> str:
    return re.sub(r"^(\d+)\.0+$", r"\1", _tidy(cell))


def _word(cell: str) -> str:
    # Compatibility forms turn full-width letters into plain ones, and would take ½ apart.
    plain = _label(unicodedata.normalize("NFKC", cell).replace("1\u20442", "½"))
    return "" if (plain := plain.lower().removesuffix(".")) in BLANKS else plain


def _code(cell: str) -> str:
    cell = cell.translate(WIDE_DIGITS)
    if re.fullmatch(r"1[,.\s][89]\d\d|2[,.\s]0[0-9][0-9]", cell):
        return cell[0] + cell[2:]
    if re.fullmatch(r"[0-9]\.[0-9]+E\+0[0-9]", bare := cell.strip()) and float(bare).is_integer():
        return str(int(float(bare)))
    return _word(cell) and _label(cell)


def tidy(text: pl.Expr) -> pl.Expr:
    """Text in one Unicode form, with single spaces; null where nothing is left."""
    return mended(text, _tidy)


def label(text: pl.Expr) -> pl.Expr:
    """Tidy text, without the ".0" that a whole number gains in a column of floats."""
    return mended(text, _label)


def alike(text: pl.Expr) -> pl.Expr:
    """A side's name in the form in which it is compared, with a line-up's players in order."""
    bare = folded(label(text).str.replace_all(RANK_BESIDE, "$1"))
    return bare.str.replace_all(" ?[/+&] ?", "/").str.split("/").list.sort().list.join("/")


def code(text: pl.Expr) -> pl.Expr:
    """A season, division or id: a label that may be blank or be written as 2.024E+03 or 2,024."""
    # A column of ids that was saved as floats would have every cell to mend.
    return mended(text.str.replace(r"^([0-9]+)\.0$", "$1"), _code)


def word(text: pl.Expr) -> pl.Expr:
    """A label in lower case; null for the usual ways to write that there is none."""
    return mended(text, _word).str.to_lowercase()


def lookup(words: pl.Expr, meanings: Mapping[str, object], dtype: type[pl.DataType]) -> pl.Expr:
    return words.replace_strict(meanings, default=None, return_dtype=dtype)


def number(words: pl.Expr) -> pl.Expr:
    """A column's numbers; null where a cell is none, or could be either of two.

    The column shows whether 1,020 and 1.020 have thousands: by its other decimals, or else by
    whole numbers of that size.
    """
    return words.map_batches(_numbers, pl.Float64)


def _numbers(words: pl.Series) -> pl.Series:
    if words.str.contains(r"^[0-9]{1,9}(\.[0-9]{1,2})?$").all():
        return words.cast(pl.Float64)
    digits = words.str.replace("\u2212", "-").str.replace("^0?½$|^1/2$", "0.5")
    digits = digits.str.replace(" ?½$", ".5").str.replace_all(r"(\d)[ '\u2019](\d{3})", "$1$2")
    # With both marks, or one of them twice, a cell speaks for itself.
    for group, point in ((",", r"\."), (r"\.", ",")):
        grouped = rf"^[1-9]\d{{0,2}}(({group}\d{{3}})+{point}\d+|({group}\d{{3}}){{2,}})$"
        digits = digits.str.replace_all(group, "").zip_with(digits.str.contains(grouped), digits)
    value = digits.str.replace(",", ".").cast(pl.Float64, strict=False)
    doubtful, comma = digits.str.contains(r"^[1-9]\d{0,2}[.,]\d{3}$"), digits.str.contains(",")
    mark = "," if (comma & doubtful).any() else r"\."
    decimals = (digits.str.contains(rf"^-?\d*{mark}\d+$") & ~doubtful).any()
    large = (value.filter(~doubtful) > 30 * value.filter(doubtful).sort().head(1).sum()).any()
    large = large or digits.str.contains(r"^[1-9],\d{3}$").all()
    if large and not decimals:
        value = (value * 1000).round().zip_with(doubtful, value)
    unread = ~(value.abs() < LARGEST) | (doubtful & comma & (not (large or decimals)))
    return value.set(unread.fill_null(False), None)

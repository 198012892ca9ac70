"""Reading cells as numbers, flags and labels. Each distinct value is read once."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphrank.core.games import normalized
from graphrank.core.threads import in_batches

Index = NDArray[np.integer]
MOST_SLOT_BITS = 22
BLOCK = 1 << 17
WIDE_DIGITS = {chr(0xFF10 + digit): str(digit) for digit in range(10)}
LARGEST = 1e15
ODD_MULTIPLIER = 0x9E3779B97F4A7C15  # keeps equal cells in different columns from cancelling
BLANKS = ["", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none"]
BLANKS += ["<na>", "\\n"]
TRUE = ["true", "t", "yes", "y", "1", "x", "wahr", "vrai", "verdadero", "ja", "oui", "si", "sí"]
FALSE = ["false", "f", "no", "n", "0", "falsch", "faux", "falso", "nein", "non"]
# A poll's rank, a seed or a record beside a name: #5 Ash, (RV) Ash, Ash [3], Ash (10-2).
RANK_BESIDE = (
    r"^(?:(?:#|No\. ?)\d{1,3}(?:/#?\d\d?)?|[(\[](?:#?\d{1,3}|RV)[)\]]) +(\pL)"
    r"| (?:\[\d{1,3}\]|\((?:#\d{1,3}|\d\d?(?:-\d\d?){1,2})\))$"
)
FLAGS = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)


def distinct(frame: pl.DataFrame) -> tuple[pl.DataFrame, Index]:
    """The distinct rows of `frame`, as text, and the place among them of each of its rows.

    Rows are told apart by 64-bit hashes in a table of slots, several times faster than by a
    dictionary of strings. Among a million names, two share a hash once in 30 million files.
    """
    bits = min(frame.height.bit_length() + 1, MOST_SLOT_BITS)

    def hashed(block: slice) -> tuple[NDArray[np.uint64], Index]:
        """A block at a time, since fresh memory for whole columns costs more than hashing twice."""
        hashes = _hashes(frame[block])
        return hashes, (hashes >> np.uint64(64 - bits)).view(np.intp)

    table = np.zeros(1 << bits, np.uint32)
    for start in range(0, frame.height, BLOCK):
        _, slots = hashed(slice(start, start + BLOCK))
        table[slots] = np.arange(start + 1, start + 1 + len(slots), dtype=np.uint32)
    used = np.flatnonzero(table > 0)
    used = used[table[used].argsort()]
    holding = np.zeros(frame.height, bool)
    holding[table[used] - 1] = True
    table[used] = np.arange(len(used))
    values = frame.filter(holding)  # picking rows by number would copy the whole frame first
    holders = _hashes(values)
    groups, lost = np.empty(frame.height, np.uint32), np.empty(frame.height, bool)

    def look_up(block: slice) -> None:
        hashes, slots = hashed(block)
        groups[block] = found = table.take(slots)
        lost[block] = holders.take(found) != hashes

    in_batches(look_up, frame.height, BLOCK)
    # The few rows whose slot went to another value are grouped by sorting.
    if len(ousted := np.flatnonzero(lost)):
        others = frame.filter(lost)
        hashes = _hashes(others)
        order = hashes.argsort()
        firsts = np.append(True, np.diff(hashes[order]) != 0)
        groups[ousted[order]] = len(used) - 1 + firsts.cumsum()
        values = values.vstack(others[order[firsts]])
    return values.cast(pl.String).rechunk(), groups


def _hashes(frame: pl.DataFrame) -> NDArray[np.uint64]:
    hashes = np.zeros(frame.height, np.uint64)
    for column in frame:
        hashes *= np.uint64(ODD_MULTIPLIER)
        hashes += column.hash().to_numpy()
    return hashes


def each_value(column: pl.Series, read: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    values, index = distinct(column.alias("value").to_frame())
    return values.select(read(pl.col("value"))).to_series().gather(index).alias(column.name)


def tidy(text: pl.Expr) -> pl.Expr:
    """Text in one Unicode form, with single spaces; null where nothing is left."""
    visible = normalized(text, "NFC").str.replace_all("[\x00\u200b\u2060\ufeff]", "")
    return visible.str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars().replace("", None)


def label(text: pl.Expr) -> pl.Expr:
    """Tidy text, without the ".0" that a whole number gains in a column of floats."""
    return tidy(text).str.replace(r"^(\d+)\.0+$", "$1")


def code(text: pl.Expr) -> pl.Expr:
    """A season, division or id: a label that may be blank or be written as 2.024E+03 or 2,024."""
    text = text.str.replace_many(WIDE_DIGITS).str.replace(
        r"^(?:(1)[,.\s]([89]\d\d)|(2)[,.\s](0[0-9][0-9]))$", "$1$2$3$4"
    )
    spelled_out = text.str.extract(r"^\s*(\d\.\d+E\+0\d)\s*$").cast(pl.Float64, strict=False)
    whole = pl.when(spelled_out % 1 == 0).then(spelled_out.cast(pl.Int64).cast(pl.String))
    return pl.when(word(text).is_not_null()).then(whole.fill_null(label(text)))


def word(text: pl.Expr) -> pl.Expr:
    """A label in lower case; null for the usual ways to write that there is none."""
    # Compatibility forms turn full-width letters into plain ones, and would take ½ apart.
    plain = text.str.normalize("NFKC").str.replace_all("1\u20442", "½")
    return label(plain).str.to_lowercase().str.strip_suffix(".").replace(BLANKS, None)


def lookup(words: pl.Expr, meanings: Mapping[str, object], dtype: type[pl.DataType]) -> pl.Expr:
    return words.replace_strict(meanings, default=None, return_dtype=dtype)


def number(words: pl.Expr) -> pl.Expr:
    """A column's numbers; null where a cell is none, or could be either of two.

    The column shows whether 1,020 and 1.020 have thousands: by its other decimals, or else by
    whole numbers of that size.
    """
    return words.map_batches(_numbers, pl.Float64)


def _numbers(words: pl.Series) -> pl.Series:
    digits = words.str.replace("\u2212", "-").str.replace("^0?½$|^1/2$", "0.5")
    digits = digits.str.replace(" ?½$", ".5").str.replace_all(r"(\d)[ '\u2019](\d{3})", "$1$2")
    if not digits.str.contains(r",|\.\d{3}").any():
        value = digits.cast(pl.Float64, strict=False)
        return value.set(~(value.abs() < LARGEST).fill_null(True), None)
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

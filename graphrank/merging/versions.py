"""The sources as a load leaves them, once `decide` has said what each file is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from graphrank.core.games import ENDS, conform, folded, optional, turned
from graphrank.merging.deciding import ADDING, Arrival, Mode, Version, decide
from graphrank.merging.listings import (
    BOOKKEEPING,
    HABITS,
    SETTING,
    STANDARD_INPUT,
    UNSOURCED,
    Listings,
    together,
)


@dataclass(frozen=True)
class Revision:
    listings: Listings  # all sources, as they now stand; a row has the `key` of its stored game
    doubts: Sequence[str] = ()  # if there are any, the rest holds only where `mode` was given
    renamed: Mapping[str, str] = field(default_factory=dict)  # each file that replaces another
    kept: int = 0  # rows that a file no longer has, and whose games stay


def revise(held: Listings, arrival: Arrival, aliases: pl.DataFrame, mode: Mode) -> Revision:
    """`held` with the files that arrive."""
    new, versions = arrival.listings, decide(held, arrival, aliases, mode)
    if not versions:
        return Revision(held)
    files, numbers = _files(held.files, new.files, versions, mode)
    arriving = _inheriting(held, new, pl.concat(version.pairs for version in versions))
    arriving = arriving.with_columns(pl.col("file").replace(numbers), past=False)
    heirs = {s: numbers[v.file] for v in versions if v.file is not None for s in v.sources}
    stays, past = pl.repeat(True, held.rows.height, eager=True), held.rows["past"].clone()
    for version in (version for version in versions if version.sources):
        stays.scatter(version.pairs["row"], False).scatter(version.gone, False)
        past.scatter(version.kept, True)
    rows = held.rows.with_columns(pl.col("file").replace(heirs), past)
    parts = Listings(files, held.entries, rows), Listings(files.clear(), new.entries, arriving)
    both = together(parts).where(stays.extend_constant(True, arriving.height))
    rows = both.rows.sort("file", ~pl.col("past"), maintain_order=True)
    was, now = (dict(each.select("file", "name").rows()) for each in (held.files, files))
    return Revision(
        Listings(both.files, both.entries, rows),
        [version.doubt for version in versions if version.doubt],
        {now[heir]: was[source] for source, heir in heirs.items() if now[heir] != was[source]},
        sum(len(version.kept) for version in versions if version.name != STANDARD_INPUT),
    )


def _files(
    stored: pl.DataFrame, arriving: pl.DataFrame, versions: Sequence[Version], mode: Mode
) -> tuple[pl.DataFrame, dict[int, int]]:
    """The sources, and the number of the one that each file now is.

    Where sources disagree the later one holds. So a new source comes first, and one that has
    corrected a row comes last.
    """
    stored = conform(stored, HABITS)
    sources = {source["file"]: source for source in stored.to_dicts()}
    files = {file["file"]: file for file in conform(arriving, HABITS).to_dicts()}
    numbers, fresh, last = {}, {}, max([UNSOURCED, *sources])
    for version in versions:
        if version.file is None:
            sources[version.sources[0]] |= {"folder": None, "competitions": None}
            continue
        number = numbers[version.file] = version.sources[0] if version.sources else last + 1
        last = max(last, number)
        source = files[version.file] | {"file": number}
        if version.sources:
            before = sources[number] if version.pairs["same"].all() else sources.pop(number)
            habits = {name: source[name] or before[name] for name in HABITS}
            sources[number] = source | habits | {"rolling": version.rolling}
        else:
            fresh[number] = source | {"added": mode in ADDING}
    every = pl.DataFrame([*fresh.values(), *sources.values()], stored.schema)
    return every.sort(pl.col("file") != UNSOURCED, maintain_order=True), numbers


def _inheriting(held: Listings, new: Listings, pairs: pl.DataFrame) -> pl.DataFrame:
    """The new rows with their keys, and with the columns that their file has left out."""
    before = pl.repeat(None, new.rows.height, dtype=pl.UInt32, eager=True)
    before.scatter(pairs["row_b"], pairs["row"])
    rows = new.rows.with_columns(held.rows["key"].gather(before))
    given = new.files.select("file", pl.col("columns").str.split(","))
    stored = {c.name for c in held.rows if c.count()} - {*BOOKKEEPING, *ENDS, "rated", "source"}
    if not (left_out := sorted({name for has in given["columns"] for name in stored - set(has)})):
        return rows
    was, now = (each.of_rows(folded(pl.col("name"))) for each in (held, new))
    earlier = turned(held.rows[before], (was.gather(before) != now).fill_null(False))
    unchanged = earlier["sign"].eq_missing(rows["sign"])

    def inherited(name: str) -> pl.Expr:
        silent = given.filter(~pl.col("columns").list.contains(name))["file"]
        still_true = pl.col("file").is_in(silent.implode()) & (name in SETTING or unchanged)
        return pl.when(still_true).then(earlier[name]).otherwise(optional(rows, name)).alias(name)

    return rows.with_columns(map(inherited, left_out))

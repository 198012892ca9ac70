"""Short lists of competitors: seeds, bids, and the pairs of a sample submission."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from graphrank.core.errors import InputError
from graphrank.reading.formats import open_sheets
from graphrank.reading.side_tables import WHO, read_cells
from graphrank.reading.values import FLAGS, label, lookup, word

if TYPE_CHECKING:
    import pandas as pd

# A file, a table, or just the names.
Listing: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | pd.DataFrame | Sequence[str]"
HEADINGS = {
    "name": f"{WHO['name']} entrant {WHO['id']}",
    "season": WHO["season"],
    "division": WHO["division"],
    "seed": "seed seeding rank",
    "region": "region regional",
    "group": "group",
    "host": "host hosts ishost",
}
HIGHEST_SEED = 1_024
# Kaggle writes the region before the seed, and a letter after it for a play-in: W16a.
SEED = r"^(?:No\.|#)?\s*(?<within>[A-Za-z]*)\s*(?<number>[0-9]{1,6})(?:\.0)?[A-Za-z]?$"
KAGGLE_ID = r"^(?<season>\d+)_(?<one>\d+)_(?<other>\d+)$"


def read_list(listing: Listing) -> pl.DataFrame:
    """A column for each key of HEADINGS, null where the list has none."""
    if isinstance(listing, Sequence) and not isinstance(listing, str):
        cells = pl.DataFrame({"name": list(map(str, listing))}, {"name": pl.String})
    else:
        cells = read_cells(listing)
        is_file = isinstance(listing, str | os.PathLike)
        if is_file and cells.width == 1 and cells.columns[0] not in HEADINGS["name"].split():
            top = next(cell for row in next(open_sheets(listing))[0].head for cell in row if cell)
            return read_list([top, *cells.to_series()])  # bare names, without a header
    found = {role: [h for h in own.split() if h in cells] for role, own in HEADINGS.items()}
    if not found["name"]:
        where = listing if isinstance(listing, str | os.PathLike) else "The list"
        raise InputError(
            f"{where} has no column of names, only {', '.join(cells.columns)}. "
            "Begin it with a header row that has `team` or `name`."
        )
    nothing = pl.lit(None, pl.String)
    columns = {role: label(pl.col(own[0])) if own else nothing for role, own in found.items()}
    listed = cells.with_columns(**columns).select(*HEADINGS).drop_nulls("name")
    host = lookup(word(pl.col("host")), {**FLAGS, "host": True}, pl.Boolean)
    return listed.with_columns(host.fill_null(False))


def read_seeds(listing: Listing) -> pl.DataFrame:
    """The list with `seed` as a number, and `region`."""
    seeds = read_list(listing)
    parts = pl.col("seed").str.normalize("NFKC").str.extract_groups(SEED).struct
    number = parts.field("number").cast(pl.Int64)
    bad = seeds.filter(
        pl.col("seed").is_not_null(), ~number.is_between(1, HIGHEST_SEED).fill_null(False)
    )
    if bad.height:
        raise InputError(
            f"The seed of {bad['name'][0]}, '{bad['seed'][0]}', is not a number from 1 to "
            f"{HIGHEST_SEED:,}. Write it as 3, or as W03 with its region."
        )
    return seeds.with_columns(
        seed=number, region=pl.coalesce("region", "group", parts.field("within"), pl.lit(""))
    )


def read_sample(sample: Listing) -> pl.DataFrame:
    """The `ID` of each row of a Kaggle submission, and its `season`, `one` and `other`."""
    cells = read_cells(sample)
    if "id" not in cells.columns or not cells["id"].str.contains(KAGGLE_ID).fill_null(False).all():
        raise InputError(
            "A sample submission needs a column ID in which every row is like 2025_1101_1102."
        )
    return cells.select(pl.col("id").str.extract_groups(KAGGLE_ID).struct.unnest(), ID="id")

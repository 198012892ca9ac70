"""Reading aliases: other spellings of a competitor's name."""

from collections.abc import Mapping
from typing import TypeAlias

import polars as pl

from graphrank.core.errors import InputError
from graphrank.merging.aliases import PAIRS
from graphrank.reading.formats import Tables, open_sheets
from graphrank.reading.march_madness import lookup_table
from graphrank.reading.sheet import Sheet
from graphrank.reading.side_tables import NAMES, labels, named_columns
from graphrank.reading.values import label

Aliases: TypeAlias = "Tables | Mapping[str, str]"
COLUMNS = {
    "alias": "alias former formername from old oldname spelling teamnamespelling variant aka",
    "name": f"current currentname to new newname canonical canonicalname {NAMES} teamid id",
}


def read_aliases(source: "Aliases | None") -> pl.DataFrame:
    """The pairs `alias`, `name` of a file, a DataFrame or a mapping. Either may be an id."""
    if isinstance(source, Mapping):
        pairs = [(str(alias), str(name)) for alias, name in source.items()]
        source = pl.DataFrame(pairs, PAIRS, orient="row")
    tables = [_pairs(sheets[0]) for sheets in open_sheets([] if source is None else source)]
    return pl.concat([pl.DataFrame(schema=PAIRS), *tables]).drop_nulls().unique(maintain_order=True)


def _pairs(sheet: Sheet) -> pl.DataFrame:
    for headed in sheet.headed():
        if len(places := named_columns(headed, COLUMNS)) == len(COLUMNS):
            pairs = headed.cells.select(**labels(headed, places)).collect()
            if not headed.has("teamnamespelling"):
                return pairs
            teams = lookup_table(headed, "Teams", id="teamid", name="teamname")
            return pairs.with_columns(pl.col("name").replace(*teams))
    if max((sum(map(bool, row)) for row in sheet.head), default=0) != len(COLUMNS):
        raise InputError(f"{sheet.origin.name} needs the two columns alias and name.")
    return sheet.cells.select(alias=label(sheet.text(0)), name=label(sheet.text(1))).collect()

"""From the cleaned rows of all files to `Listings`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphrank.core.games import ENDS, conform, optional
from graphrank.core.notes import held_back
from graphrank.merging.combining import on_both_sides
from graphrank.merging.listings import ENTRIES, FILES, UNSOURCED, Listings, together
from graphrank.merging.same_game import in_order_of_play
from graphrank.reading.cleaning import Cleaned
from graphrank.reading.files import Origin
from graphrank.reading.problems import Problems

FIRST_FILE = UNSOURCED + 1


def assemble(
    parts: Sequence[tuple[str, Cleaned]], aliases: pl.DataFrame, problems: Problems
) -> Listings:
    """Each part comes with the description of its layout."""
    listings = together([_listings(layout, part, problems.origins) for layout, part in parts])
    listings = replace(listings, files=listings.files.sort("file")).where(pl.lit(True))
    with held_back():  # its notes are given when the games are combined
        alone = on_both_sides(listings, aliases)
    if alone.count():
        rows = listings.rows.with_columns(pl.col("file") - FIRST_FILE, name=alone)
        problems.add(rows.drop_nulls("name"), pl.format("{} is on both sides", "name"))
        listings = listings.where(alone.is_null())
    return listings


def _listings(layout: str, part: Cleaned, origins: Mapping[int, Origin]) -> Listings:
    rows = in_order_of_play(part.rows)
    keys = [rows[name] for name in ("date", "game_id") if name in rows.columns]
    if all(key.has_nulls() for key in keys):  # only its source tells such a game from others
        sources = {file: origins[file].source() for file in rows["file"].unique()}
        of_file = pl.col("file").replace_strict(sources, return_dtype=pl.String)
        source = optional(rows, "source", pl.String).fill_null(of_file)
        rows = rows.with_columns(
            source=pl.when(True, *(key.is_null() for key in keys)).then(source)
        )
    filled = ",".join(sorted(c.name for c in rows if c.count() or c.name != "site"))
    files = []
    for file in rows["file"].unique():
        origin = origins[file]
        name = f"{origin.path.name} {origin.tab}".strip() if origin.path else origin.name
        place = f"{origin.name}, {origin.unit}"
        files.append((file + FIRST_FILE, name, place, layout, filled, True))
    return Listings(
        pl.DataFrame(files, FILES, orient="row"),
        conform(part.entries, ENTRIES).select(*ENTRIES),
        rows.with_columns(pl.col("file").cast(pl.Int32) + FIRST_FILE, pl.col(ENDS).cast(pl.Int32)),
    )

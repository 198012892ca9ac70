"""A file that has lost all the rows of one of its competitions.

Each competition is loaded from its own rows, so that one would never see the file. The file is
therefore judged whole, as the one source that its competitions' parts once were.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphrank.merging.deciding import Arrival, Version, decide
from graphrank.merging.listings import Listings, together


def lost_parts(
    held: Mapping[str, Listings], parts: Sequence[tuple[str, int]], file: Arrival
) -> Iterator[tuple[str, Version]]:
    """What becomes of those `parts`, each a competition and its source, that `file` lacks."""
    own = [held[name].rows["file"] == source for name, source in parts]
    whole = together([held[name].where(rows) for (name, _), rows in zip(parts, own, strict=True)])
    files = whole.files.with_columns(pl.col("rolling").any(), file=1)[:1]
    whole = Listings(files, whole.entries, whole.rows.with_columns(file=1))
    apart = replace(file, listings=_apart(file.listings))
    verdict = decide(_apart(whole), apart, pl.DataFrame(), None)[0]
    place = pl.concat(rows.arg_true() for rows in own)
    for name, source in parts:
        if name not in file.listings.entries["competition"]:
            inside = whole.of_rows(pl.col("competition") == name)
            gone, kept = (
                [place[row] for row in rows if inside[row]] for rows in (verdict.gone, verdict.kept)
            )
            fate = Version(None, verdict.name, [source], gone=gone, kept=kept, doubt=verdict.doubt)
            if gone or kept:
                yield name, fate


def _apart(listings: Listings) -> Listings:
    """So that no row is taken for a game of another competition."""
    named = listings.entries.with_columns(name=pl.format("{} {}", "competition", "name"))
    return replace(listings, entries=named)

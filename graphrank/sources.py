"""Where an analysis gets its games: files, a DataFrame, `Games`, or else Neo4j."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from graphrank.errors import InputError
from graphrank.games import Games
from graphrank.narrowing import Narrowing, narrow

if TYPE_CHECKING:
    import pandas as pd

    from graphrank.ratings.spec import Spec

File: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = "Games | pl.DataFrame | pd.DataFrame | File | Sequence[File] | None"


def gather(
    source: Source, narrowing: Narrowing, *, history: int = 0, only_for: Spec | None = None
) -> Games:
    """The narrowed games of `source`, with `history` earlier seasons beside them, unselected.

    With `only_for`, Neo4j sends just the columns which that method reads.
    """
    if source is None:
        from graphrank.store.pulling import pull

        games = pull(narrowing, history=history, only_for=only_for)
    elif isinstance(source, Games):
        games = source
    else:
        from graphrank.reading import read

        games = read(source, competition=narrowing.get("competition"))
    games = narrow(games, narrowing, history)
    if not games.competitors["selected"].gather(games.table["winner"]).any():
        raise InputError(
            "No played games match. Check the input, and widen --before or --conference."
        )
    return games

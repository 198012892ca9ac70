"""Rating again with some games left out, which asks nothing special of a method."""

from dataclasses import replace

import numpy as np

from graphrank.core.errors import MethodError
from graphrank.core.games import Games
from graphrank.core.graph import Bools, Floats
from graphrank.ratings.pools import rate_pools
from graphrank.ratings.spec import Spec

SET_UP = 10_000  # the games that could be rated in the time it takes to begin


def work_of(games: Games, spec: Spec) -> int:
    """What one rating costs, as a number of games under the quickest methods."""
    return (len(games) + SET_UP) * spec.effort


def scores_by_row(games: Games, spec: Spec) -> Floats:
    """A score for each row of `competitors`: NaN outside the selected pools, or without a game."""
    scores = np.full(games.competitors.height, np.nan)
    numbered = replace(games, competitors=games.competitors.with_row_index("place"))
    for part in rate_pools(numbered, [spec]):
        scores[part.competitors["place"].to_numpy()] = part.ratings[0].scores
    return scores


def scores_from(games: Games, spec: Spec, kept: Bools) -> Floats:
    """The same from only the games `kept`; all NaN if those lack what the method needs."""
    try:
        return scores_by_row(replace(games, table=games.table.filter(kept)), spec)
    except MethodError:
        return np.full(games.competitors.height, np.nan)

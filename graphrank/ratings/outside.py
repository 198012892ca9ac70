"""Other people's rankings, such as polls and seeds, as methods."""

import numpy as np
import polars as pl

from graphrank.core.errors import MethodError, did_you_mean
from graphrank.core.games import Games
from graphrank.core.graph import Graph
from graphrank.core.interface import option
from graphrank.ratings.rating import Rating
from graphrank.ratings.table import METHODS, method_list


class NoList(MethodError):
    """These games come with no list of the system asked for."""


def outside(graph: Graph, *, system: str) -> Rating:
    """Minus the rank in the system's latest list. Those it leaves out are unrated."""
    lists = lists_of(graph.games, system)
    latest = lists.filter(pl.col("date").eq_missing(pl.col("date").max()))
    scores = np.full(graph.size, np.nan)
    scores[latest["competitor"].to_numpy()] = -latest["rank"].to_numpy()
    return Rating(scores)


def lists_of(games: Games | None, system: str) -> pl.DataFrame:
    """All the system's ranks, whatever the case of its name."""
    known = [] if games is None else games.rankings["system"].unique().sort().to_list()
    alike = [name for name in known if name.casefold() == system.casefold()]
    if games is not None and alike:
        return games.rankings.filter(system=system if system in alike else alike[0])
    lacking = f"have no outside ranking ({option('rankings')})"
    have = f"have {', '.join(known[:30])}" if known else lacking
    raise NoList(
        f"There is no method or outside ranking '{system}'."
        f"{did_you_mean(system, [*METHODS, *known])} "
        f"{method_list()} lists the methods, and these games {have}."
    )

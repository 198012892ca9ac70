"""All selected pools as one graph, so that thousands of them cost no more than a large one."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import diags_array

from graphrank.analysis.structure.communities import communities
from graphrank.analysis.structure.cuts import game_counts
from graphrank.core.errors import NOTHING_RATED, InputError
from graphrank.core.games import POOL, Games, folded
from graphrank.core.graph import Bools, Graph, Ints, in_play, number_by_size

UNAFFILIATED, VISITORS = "No conference", "Visitors"
VISITORS_SAY = 1 / 16  # a power of two, so that sums of it are exact in any order


class Pooled:
    def __init__(self, games: Games) -> None:
        is_all = games.competitors["selected"].all()
        self.games = games = in_play(games if is_all else games.where(pl.col("selected")))
        if not len(games):
            raise InputError(NOTHING_RATED)
        self.graph = Graph.of(games)
        self.counts = game_counts(self.graph)
        numbers = games.competitors.select(pl.struct(POOL).rle_id()).to_series()
        self.pool = numbers.to_numpy().astype(np.int64)  # of each node, numbered from 0

    @cached_property
    def community(self) -> Ints:
        counts = self.counts
        if not self.regular.all():
            # Visitors join the communities of the regulars, but should not shape them.
            say = diags_array(np.where(self.regular, 1, VISITORS_SAY))
            counts = (say @ counts @ say).tocsr()
        return self.numbered(communities(counts, self.pool))

    @cached_property
    def regular(self) -> Bools:
        """All but visitors, who play under a third as often as the side of a typical game."""
        games, pool = pl.col("games"), pl.Series(self.pool)
        ordered = games.sort()
        typical = ordered.filter(2 * ordered.cum_sum() >= games.sum()).first()
        played = pl.DataFrame({"games": self.counts.sum(axis=1)})
        return played.select(3 * games >= typical.over(pool)).to_series().to_numpy()

    @cached_property
    def groups(self) -> pl.DataFrame:
        """Each node's `conference`, or its community where the pool names none (`inferred`).

        Visitors, often from a lower division, would blur the communities that they visit.
        """
        given = pl.col("conference")
        groups = self.games.competitors.select(
            given.first().over(pl.Series(self.pool), folded(given)).fill_null(UNAFFILIATED),
            inferred=given.is_null().all().over(pl.Series(self.pool)),
        )
        if not groups["inferred"].any():
            return groups
        named = pl.format("Community {}", pl.Series(self.community))
        found = pl.when(pl.Series(self.regular)).then(named).otherwise(pl.lit(VISITORS))
        return groups.with_columns(conference=pl.when("inferred").then(found).otherwise(given))

    @cached_property
    def group(self) -> Ints:
        """Each node's row of `groups` as a number, from 0 in each pool."""
        names = self.groups["conference"].rank("dense").to_numpy()
        return self.numbered(self.pool * (int(names.max()) + 1) + names) - 1

    def numbered(self, labels: Ints) -> Ints:
        """Number groups that lie within pools from 1 in each, as that pool alone would."""
        overall = number_by_size(labels)
        place = np.unique(self.pool * (len(labels) + 1) + overall, return_inverse=True)[1]
        starts = np.flatnonzero(np.diff(self.pool, prepend=-1))
        numbers: Ints = place - np.minimum.reduceat(place, starts)[self.pool] + 1
        return numbers

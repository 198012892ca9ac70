"""`Graph`: rated games as arrays and sparse matrices, each built once for all methods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from graphrank.core.games import CIRCUMSTANCES, POOL, SIDES, Games, Pool, winner_first
from graphrank.core.sparse import Bools as Bools
from graphrank.core.sparse import Floats as Floats
from graphrank.core.sparse import Ints as Ints
from graphrank.core.sparse import summed, totals


@dataclass(frozen=True, eq=False)
class Graph:
    """Rated games among nodes 0 to size - 1, one array entry per game.

    `games` holds the remaining columns; its competitors are the nodes and its table is aligned
    with the arrays. A graph made from bare arrays has none.
    """

    size: int
    winner: Ints
    loser: Ints
    drawn: Bools
    weight: Floats
    site: Ints
    games: Games | None = None

    @classmethod
    def from_arrays(cls, size: int, winner: Ints, loser: Ints, **columns: Any) -> Graph:
        """Decided games of weight 1 on neutral ground, unless `drawn`, `weight` or `site` say."""
        count = len(winner)
        plain = np.zeros(count, bool), np.ones(count), np.zeros(count, np.int8)
        return replace(cls(size, winner, loser, *plain), **columns)

    @classmethod
    def of(cls, games: Games) -> Graph:
        """One graph of all these games, whatever their pools. Pass `in_play(games)`."""
        columns = ("winner", "loser", "drawn", "weight", "site")
        winner, loser, drawn, weight, site = (games.table[name].to_numpy() for name in columns)
        return cls(games.competitors.height, winner, loser, drawn, weight, site, games)

    @cached_property
    def columns(self) -> set[str]:
        return set(() if self.games is None else self.games.table.columns)

    def column(self, name: str) -> Floats:
        """A numeric column of the games, NaN where missing. `date` counts days from 1970."""
        if self.games is None or name not in self.columns:
            return np.full(len(self.winner), np.nan)
        return np.asarray(self.games.table[name].to_physical().to_numpy(), np.float64)

    @cached_property
    def circumstances(self) -> pl.DataFrame:
        """Each game's `site`, with those of `CIRCUMSTANCES` that are told. The winner is first."""
        told = () if self.games is None else self.games.table.rename(winner_first)
        return pl.DataFrame(
            [pl.Series("site", self.site), *(c for c in told if c.name in CIRCUMSTANCES)]
        )

    def tally(self, for_winner: Floats | Bools, for_loser: Floats | Bools) -> Floats:
        """Sum per node what each game gives its winner and its loser."""
        return totals(self.winner, for_winner, self.size) + totals(self.loser, for_loser, self.size)

    def net(self, amounts: Floats) -> Floats:
        """Sum per node what each game moves from its loser to its winner."""
        return totals(self.winner, amounts, self.size) - totals(self.loser, amounts, self.size)

    @cached_property
    def kind(self) -> str:
        """Team, Wrestler or Player: some methods' defaults depend on it."""
        return str(self.games.competitors["kind"][0]) if self.games and self.size else "Team"

    @cached_property
    def outcome(self) -> Floats:
        """The winner's share of each game: 1, or a half in a draw."""
        return 1.0 - 0.5 * self.drawn

    @cached_property
    def won(self) -> Floats:
        """Weighted wins, a draw counting half."""
        return self.tally(self.weight * self.outcome, self.weight * (1 - self.outcome))

    @cached_property
    def lost(self) -> Floats:
        return self.tally(self.weight * (1 - self.outcome), self.weight * self.outcome)

    @cached_property
    def played(self) -> Floats:
        return self.tally(self.weight, self.weight)

    @cached_property
    def balance(self) -> Floats:
        """Weighted wins less losses."""
        return self.net(self.weight * ~self.drawn)

    @cached_property
    def record(self) -> dict[str, Ints]:
        """Plain counts of wins, losses and draws."""
        decided = ~self.drawn
        return {
            "wins": np.bincount(self.winner[decided], minlength=self.size),
            "losses": np.bincount(self.loser[decided], minlength=self.size),
            "draws": self.tally(self.drawn, self.drawn).astype(np.int64),
        }

    def credits(self, worth: Floats) -> tuple[Ints, Ints, Floats]:
        """Who earns how much from whom: the winner all of a game's worth, or each side half."""
        draws = np.flatnonzero(self.drawn)
        return (
            np.concatenate([self.winner, self.loser[draws]]),
            np.concatenate([self.loser, self.winner[draws]]),
            np.concatenate([worth * self.outcome, worth[draws] / 2]),
        )

    @cached_property
    def wins(self) -> csr_array:
        """W[i, j]: weighted wins of i over j, a draw counting half each way."""
        return summed(self.size, *self.credits(self.weight)).tocsr()

    @cached_property
    def pairs(self) -> coo_array:
        """The upper half of `meetings`, which has fewer entries than `wins` to multiply by."""
        low, high = np.minimum(self.winner, self.loser), np.maximum(self.winner, self.loser)
        return summed(self.size, low, high, self.weight)

    @cached_property
    def meetings(self) -> csr_array:
        """G = W + Wᵀ: weighted games between each pair."""
        both: csr_array = (self.wins + self.wins.T).tocsr()
        return both

    @cached_property
    def components(self) -> Ints:
        """Each node's weak component, numbered from 1 for the largest."""
        links = self.pairs.tocsr() if "pairs" in vars(self) else self.wins  # whichever is at hand
        return number_by_size(connected_components(links, connection="weak")[1])

    @cached_property
    def strong_components(self) -> Ints:
        """Each node's strong component, numbered from 1 for the largest."""
        return number_by_size(connected_components(self.wins, connection="strong")[1])


def number_by_size(labels: Ints) -> Ints:
    """Renumber groups from 1, largest first; equal sizes go by their first member."""
    _, first, group, sizes = np.unique_all(labels)
    return np.argsort(np.lexsort((first, -sizes)))[group] + 1


def in_play(games: Games) -> Games:
    """The games that count in a rating, and only the competitors who played them."""
    counts = games.table["rated"] & (games.table["weight"] > 0)
    if not counts.all():
        games = replace(games, table=games.table.filter(counts))
    active = np.zeros(games.competitors.height, bool)
    for side in SIDES:
        active[games.table[side].to_numpy()] = True
    return games if active.all() else games.among(np.flatnonzero(active))


def pool_graphs(games: Games) -> Iterator[tuple[Pool, slice, Graph]]:
    """Each selected pool with its rows of `competitors` and its graph. Pass `in_play(games)`."""
    pool_of = games.competitors.select(pl.struct(POOL).rle_id()).to_series().to_numpy()
    pools = np.arange(int(pool_of.max(initial=0)) + 2)
    starts = pool_of.searchsorted(pools).astype(np.int32)
    pool_of_game = pool_of[games.table["winner"].to_numpy()]
    table = games.table.with_columns(pl.col(SIDES) - pl.Series(starts[pool_of_game]))
    spans = (pairwise(ends.tolist()) for ends in (starts, pool_of_game.searchsorted(pools)))
    for (start, end), (first, last) in zip(*spans, strict=True):
        if not (own := games.competitors[start:end])["selected"].any():
            continue
        rankings = games.rankings
        if rankings.height:
            rankings = rankings.filter(pl.col("competitor").is_between(start, end - 1))
            rankings = rankings.with_columns(pl.col("competitor") - start)
        part = Games(own, table[first:last], games.fixtures.clear(), rankings, rules=games.rules)
        yield Pool(*(own[name][0] for name in POOL)), slice(start, end), Graph.of(part)

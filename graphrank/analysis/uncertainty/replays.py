"""A pool's real fixtures played again, by competitors whose abilities are known."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.analysis.uncertainty.beliefs import STRENGTH, Belief
from graphrank.analysis.uncertainty.scorelines import WITHOUT_RESULT, Scorelines
from graphrank.core.errors import MethodError
from graphrank.core.games import TABLE, Games, conform
from graphrank.core.graph import Floats, Graph
from graphrank.ratings.rating import Rating
from graphrank.ratings.spec import Spec

FEWEST_SEASONS, MOST_SEASONS, GAMES_REPLAYED = 39, 199, 4_000_000
GAMES_A_FILTER_COSTS = 100_000  # a method that follows the season through is slow to run


class Replay:
    """A pool's games taken apart, both halves in an order that ignores that of the input."""

    def __init__(self, graph: Graph, home: float, noise: float) -> None:
        assert graph.games is not None
        fixtures = graph.games.table.select("date", "weight", "event", "round", *WITHOUT_RESULT)
        # Outside rankings are left behind, as they know the real results.
        self.games = Games(graph.games.competitors, conform(fixtures.sort(pl.all()), TABLE))
        self.scorelines, self.home, self.noise = Scorelines(graph.games.table), home, noise

    def play(self, ability: Floats, random: np.random.Generator) -> Graph:
        """New results. The real scorelines are dealt out again, the widest to the biggest leads."""
        shuffled = self.games.table[random.permutation(len(self.games))]
        fixtures = shuffled.sort("date", maintain_order=True, nulls_last=True)
        first, second, site = (fixtures[name].to_numpy() for name in ("winner", "loser", "site"))
        lead = ability[first] - ability[second] + self.home * site
        lead += self.noise * random.standard_normal(len(lead))
        table = fixtures.with_columns(
            *self.scorelines.table[np.abs(lead).argsort().argsort()],
            winner=np.where(lead > 0, first, second),
            loser=np.where(lead > 0, second, first),
            site=np.where(lead > 0, site, -site),
        )
        return Graph.of(replace(self.games, table=table))


def is_replayed(spec: Spec) -> bool:
    """False for `strength`, whose scores are the abilities, and for what no replay can rerun."""
    return spec.method is not STRENGTH and not spec.systems


def rated_seasons(
    belief: Belief, graph: Graph, spec: Spec, random: np.random.Generator
) -> Iterator[tuple[Floats, Rating]]:
    """Abilities drawn from the posterior, each with the method's rating of a season they play."""
    cost = len(graph.winner) + GAMES_A_FILTER_COSTS * bool(spec.history)
    count = int(np.clip(GAMES_REPLAYED // cost, FEWEST_SEASONS, MOST_SEASONS))
    replay = Replay(graph, belief.posterior.home, belief.posterior.noise)
    for ability in belief.draw(count, random):
        try:
            yield ability, spec(replay.play(ability, random))
        except MethodError:  # this pool lacks something that the method needs
            yield ability, Rating(np.full(graph.size, np.nan))

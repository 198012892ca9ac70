"""The posterior of `strength` for each pool, from which every measure of doubt is derived."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphrank.core.games import COUNTS, POOL, Games
from graphrank.core.graph import Floats, Graph, Ints, in_play, pool_graphs
from graphrank.core.narrowing import pools_of
from graphrank.core.parallel import run_all
from graphrank.numerics.matrices import membership
from graphrank.numerics.streams import seeded
from graphrank.ratings.pools import by_season
from graphrank.ratings.shortlist import KEY
from graphrank.ratings.spec import Spec
from graphrank.ratings.strength.errors import MOST_EXACT
from graphrank.ratings.strength.model import posterior
from graphrank.ratings.strength.posterior import Posterior
from graphrank.ratings.table import METHODS

Task = TypeVar("Task")
Result = TypeVar("Result")
Question = Callable[["Belief", Graph, Task], Result]  # of one pool
STRENGTH = METHODS["strength"]
MANY_POOLS = 32  # in one season, beyond which they share work that each would otherwise repeat
SHARED_DRAWS = 1_024


class Belief(NamedTuple):
    """A posterior, as far as it concerns some of its nodes."""

    posterior: Posterior
    games: Games  # all that it was fitted to
    nodes: Ints
    wanted: int = 0  # the nodes of all the beliefs that are asked the same question

    @property
    def mean(self) -> Floats:
        return self.posterior.mean[self.nodes]

    @property
    def scores(self) -> Floats:
        """As `strength` gives them: those whose games are too old to count are average."""
        return self.mean * self.posterior.has_played[self.nodes]

    def draw(self, runs: int, random: np.random.Generator) -> Floats:
        """Abilities, with a row for each run."""
        return self.posterior.draw(runs, random, self.nodes, self.wanted)

    def is_one_of(self, pools: float) -> bool:
        """Whether more than so many like it are wanted, of a posterior too large to factor."""
        return self.wanted > max(pools * len(self.nodes), MOST_EXACT)

    def covariance(self, weights: Floats | csr_array) -> Floats:
        """Between each row's weighted sum of the abilities, and each ability."""
        if self.is_one_of(MANY_POOLS):
            errors = self.draw(SHARED_DRAWS, seeded(0)) - self.mean
            return np.asarray(weights @ errors.T @ errors / SHARED_DRAWS)
        widened = csr_array(weights) @ membership(self.nodes, len(self.posterior.mean))
        return self.posterior.covariance(widened.T.toarray())[self.nodes].T


def of_differences(covariance: Floats) -> Floats:
    """The variance of the difference between each two."""
    own = covariance.diagonal()
    return np.asarray((np.add.outer(own, own) - 2 * covariance).clip(0))


def history_for(spec: Spec | None) -> int:
    """The earlier seasons that a method and the posterior need between them."""
    return max(STRENGTH.history, spec.history if spec else 0)


def posterior_of(games: Games, spec: Spec | None) -> Posterior:
    """Over all rows of `competitors`. The settings of `strength` count if it is the method."""
    settings = spec.settings if spec and spec.method is STRENGTH else {}
    return posterior(Graph.of(replace(games, table=games.table.filter(COUNTS))), **settings)


def with_beliefs(
    ask: Question[Task, Result], games: Games, spec: Spec | None, tasks: Sequence[Task], label: str
) -> list[Result]:
    """`ask` with each selected pool's belief, graph and task. A season is fitted only once."""
    waiting = iter(tasks)
    seasons = [
        (window, [*islice(waiting, len(pools_of(window, selected=True)))])
        for window in by_season(in_play(games), STRENGTH.history)
    ]
    done = run_all(partial(_in_season, ask, spec), seasons, label)
    return [result for results in done for result in results]


def _in_season(
    ask: Question[Task, Result], spec: Spec | None, season: tuple[Games, list[Task]]
) -> list[Result]:
    window, tasks = season
    found = posterior_of(window, spec)
    wanted = int(window.competitors["selected"].sum())
    return [
        ask(Belief(found, window, np.arange(rows.start, rows.stop), wanted), graph, task)
        for (_, rows, graph), task in zip(pool_graphs(window), tasks, strict=True)
    ]


def marked(games: Games, listed: pl.DataFrame) -> list[pl.DataFrame]:
    """For each pool of `with_beliefs`, its competitors, with whether each is `listed`."""
    nodes = in_play(games).competitors.filter("selected")
    nodes = nodes.join(listed.select(*KEY, listed=True), KEY, "left", maintain_order="left")
    return nodes.with_columns(pl.col("listed").fill_null(False)).partition_by(POOL)

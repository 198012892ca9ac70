"""The fewest link results whose reversal would end one conference's dominance of another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from graphrank.analysis.uncertainty.beliefs import STRENGTH, Belief, posterior_of
from graphrank.core.games import SIDES
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.narrowing import pools_of
from graphrank.ratings.rating import tie_margin
from graphrank.ratings.spec import Spec

# The games that may be rated again for one pool, counting each once for each time it is rated.
GAMES_RATED_IF_LINEAR, GAMES_RATED_OTHERWISE = 60_000_000, 1_500_000
GAMES_A_CALL_COSTS = 3_000
USUAL_ITERATIONS = 20
ROUNDS_WITH_HISTORY = 4  # such a method goes through its games several times


class Rivalry(NamedTuple):
    """A dominant conference, the one below it, and the decided games between them."""

    above: Ints
    below: Ints
    links: Ints
    guess: Floats  # per link and node of `above` then `below`, roughly what its reversal adds


class Fewest(NamedTuple):
    reversals: int | None  # None if reversing links cannot end it
    exact: bool


class Rerating:
    """One pool's scores with some of its results reversed, within a fixed allowance of work."""

    def __init__(self, belief: Belief, graph: Graph, spec: Spec, iterations: int) -> None:
        """`iterations` are those that the method took on the real results."""
        self.belief, self.graph, self.spec = belief, graph, spec
        cost, most = len(graph.winner) + GAMES_A_CALL_COSTS, GAMES_RATED_OTHERWISE
        if spec.history:  # it can only rate all the pools of a season together
            pools = len(pools_of(belief.games, selected=True))
            cost = (len(belief.games) + GAMES_A_CALL_COSTS) * pools * ROUNDS_WITH_HISTORY
        elif spec.method.linear:
            cost, most = cost * (1 + iterations // USUAL_ITERATIONS), GAMES_RATED_IF_LINEAR
        self.allowance = most // cost  # the calls that are left

    def __call__(self, links: Sequence[int] | Ints) -> Floats:
        """The reversed games keep their scores, the other way round."""
        self.allowance -= 1
        games, nodes = self.belief.games, self.belief.nodes
        if self.graph.games and not self.spec.history:
            games, nodes = self.graph.games, nodes - nodes[0]
        winner, loser, site = (c.to_numpy(writable=True) for c in games.table[*SIDES, "site"])
        at = np.argmax(winner >= nodes[0]) + np.array(links)  # games are grouped by pool
        winner[at], loser[at], site[at] = loser[at], winner[at], -site[at]
        table = games.table.with_columns(winner=winner, loser=loser, site=site)
        games = replace(games, table=table)
        if self.spec.method is STRENGTH:  # without its errors, which take as long as its scores
            return Belief(posterior_of(games, self.spec), games, nodes).scores
        return self.spec(Graph.of(games)).scores[nodes]


def fewest_reversals(rivalries: Sequence[Rivalry], scores: Floats, rate: Rerating) -> list[Fewest]:
    """Estimate every count, then settle as many as the allowance permits, the frailest first."""
    tie = tie_margin(scores)
    plans = [_by_addition(rivalry, scores, rivalry.guess, tie) for rivalry in rivalries]
    found = [Fewest(count, not len(order)) for order, count in plans]
    waiting = [index for index, fewest in enumerate(found) if not fewest.exact]
    waiting.sort(key=lambda index: found[index].reversals or np.inf)
    for index in waiting:
        rivalry, (order, count) = rivalries[index], plans[index]
        if rate.spec.method.linear and len(order) < rate.allowance:
            order, count, additive = _measured(rivalry, scores, rate, tie)
            found[index] = Fewest(count, additive)
        if not found[index].exact and len(order) <= rate.allowance:
            found[index] = _confirmed(rivalry, order, count, rate, tie)
    for index in waiting:
        if not found[index].exact:
            found[index] = _exhausted(rivalries[index], found[index], rate, tie)
    return found


def _ends(rivalry: Rivalry, scores: Floats, tie: float) -> bool:
    above, below = scores[rivalry.above], scores[rivalry.below]
    return not np.nanmin(above, initial=np.inf) - np.nanmax(below, initial=-np.inf) > tie


def _by_addition(
    rivalry: Rivalry, scores: Floats, effects: Floats, tie: float
) -> tuple[Ints, int | None]:
    """The links in the order to reverse them, and how many it takes, if their effects add up."""
    if not len(rivalry.links):
        return rivalry.links, None
    above, below = scores[rivalry.above], scores[rivalry.below]
    on_above, on_below = effects[:, : len(above)], effects[:, len(above) :]
    lowest = above + np.minimum(on_above, 0).sum(axis=0)
    highest = below + np.maximum(on_below, 0).sum(axis=0)
    rivals = highest >= min(lowest.min() - tie, highest.max())
    best, order = (np.inf, np.inf), rivalry.links
    for team in np.flatnonzero(lowest <= max(highest.max() + tie, lowest.min())):
        changes = on_above[:, [team]] - on_below[:, rivals]
        leads = above[team] - below[rivals] + np.cumsum(np.sort(changes, axis=0), axis=0)
        needed = np.where((leads <= tie).any(axis=0), (leads <= tie).argmax(axis=0) + 1, np.inf)
        rival = np.lexsort((least := leads.min(axis=0), needed))[0]
        if (needed[rival], least[rival]) < best:
            best = needed[rival], least[rival]
            order = rivalry.links[np.argsort(changes[:, rival], kind="stable")]
    return order, int(best[0]) if np.isfinite(best[0]) else None


def _measured(
    rivalry: Rivalry, scores: Floats, rate: Rerating, tie: float
) -> tuple[Ints, int | None, bool]:
    """The same from each link's true effect, and whether the effects do add up."""
    nodes = np.concatenate([rivalry.above, rivalry.below])
    effects = np.array([(rate([link]) - scores)[nodes] for link in rivalry.links])
    together = (rate(rivalry.links) - scores)[nodes] if len(effects) > 1 else effects[0]
    additive = np.allclose(together, effects.sum(axis=0), rtol=0, atol=10 * tie)
    return *_by_addition(rivalry, scores, effects, tie), additive


def _confirmed(
    rivalry: Rivalry, order: Ints, guess: int | None, rate: Rerating, tie: float
) -> Fewest:
    """The shortest start of `order` that the method agrees would end the dominance."""
    helpful = order[np.isin(rate.graph.winner[order], rivalry.above)]
    if not len(helpful):
        return Fewest(None, False)
    count = min(guess or len(helpful), len(helpful))
    if _ends(rivalry, rate(helpful[:count]), tie):
        while count > 1 and _ends(rivalry, rate(helpful[: count - 1]), tie):
            count -= 1
        return Fewest(count, count == 1)
    for more in range(count + 1, len(helpful) + 1):
        if _ends(rivalry, rate(helpful[:more]), tie):
            return Fewest(more, False)
    return Fewest(None, len(order) == 1)


def _exhausted(rivalry: Rivalry, known: Fewest, rate: Rerating, tie: float) -> Fewest:
    """Try every set of links up to the size already found, if that is affordable."""
    links = rivalry.links.tolist()
    sizes = range(1, (known.reversals or len(links)) + 1)
    if len(sizes) > 20 or sum(comb(len(links), size) for size in sizes) > rate.allowance:
        return known
    for size in sizes:
        if any(_ends(rivalry, rate(chosen), tie) for chosen in combinations(links, size)):
            return Fewest(size, True)
    return Fewest(None, True)

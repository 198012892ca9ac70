"""The games that would most firm up a ranking."""

from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from graphrank.analysis.uncertainty.beliefs import Belief, marked, of_differences, with_beliefs
from graphrank.analysis.uncertainty.scorelines import known_margins
from graphrank.core.errors import InputError
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.numerics.matrices import membership

MOST_SUGGESTIONS = 1_000
ALL_ARE_CANDIDATES, FEWEST_CANDIDATES = 1_000, 128


def best_new_games(games: Games, present: pl.DataFrame, count: int) -> pl.DataFrame:
    """Per pool, `count` games among those `present`, each the best given those before it."""
    if not 1 <= count <= MOST_SUGGESTIONS:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTIONS:,} suggestions, not {count:,}.")
    pools = marked(games, present)
    tasks = [np.flatnonzero(nodes["listed"]) for nodes in pools]
    if all(len(nodes) < 2 for nodes in tasks):
        raise InputError("A game takes two of one pool who have played before. Name more of them.")
    found = with_beliefs(partial(_suggest, count), games, None, tasks, "Choosing games")
    return pl.concat(_named(nodes, own) for nodes, own in zip(pools, found, strict=True) if own)


def _named(nodes: pl.DataFrame, chosen: list[tuple[int, int, float]]) -> pl.DataFrame:
    one, other, gain = map(np.array, zip(*chosen, strict=True))
    first, second = nodes[one], nodes[other]
    return first.select(
        order=np.arange(1, len(gain) + 1),
        first=first["name"],
        second=second["name"],
        first_conference=first["conference"],
        second_conference=second["conference"],
        gain=gain,
        total_gain=gain.cumsum(),
    ).with_columns(*first.select(POOL), first_id=first["id"], second_id=second["id"])


def _suggest(
    count: int, belief: Belief, graph: Graph, present: Ints
) -> list[tuple[int, int, float]]:
    """Greedy design: a game's worth is the variance that it removes, weighted towards ranks."""
    if len(present) < 2:
        return []
    belief = belief._replace(nodes=belief.nodes[present])
    own = belief.posterior.sd[belief.nodes] ** 2
    crowding = _crowding(belief.mean, float(np.median(own)))
    share = crowding**2 / np.sum(crowding**2)
    # In a large pool, the best games are among those who hold most of the doubt.
    tried = int(np.clip(2 * count, FEWEST_CANDIDATES, ALL_ARE_CANDIDATES))
    nodes = np.argsort(-own * share, kind="stable")
    nodes = np.sort(nodes if len(nodes) <= ALL_ARE_CANDIDATES else nodes[:tried])

    # Moving everybody together changes no rank, so the common part of each error is left out.
    rows = belief.covariance(vstack([membership(nodes, len(own)), csr_array(share[None])]))
    covariance, among = rows[:-1].T, rows[:-1, nodes]
    own[nodes] = among.diagonal()
    variance = float(share @ (own - rows[-1]))
    covariance = (covariance - share @ covariance) * share[:, None] ** 0.5
    reach = covariance.T @ covariance

    noise, chosen = _noise(belief, graph, nodes, among), []
    for _ in range(count):
        surprise = of_differences(among) + noise
        gain = of_differences(reach) / surprise
        first, second = divmod(int(np.argmax(gain >= gain.max() * (1 - 1e-9))), len(nodes))
        chosen.append((*present[nodes[[first, second]]].tolist(), gain[first, second] / variance))

        news = (among[first] - among[second]) / surprise[first, second]
        echo = reach[first] - reach[second]
        echo -= news * (echo[first] - echo[second]) / 2
        reach -= np.outer(news, echo) + np.outer(echo, news)
        among -= np.outer(news, news) * surprise[first, second]
    return chosen


def _crowding(ability: Floats, variance: float) -> Floats:
    """How many places a small error in ability would cost: more in mid-table than at the top."""
    ordered, reach = np.sort(ability), 2 * variance**0.5
    near = np.searchsorted(ordered, ability + reach) - np.searchsorted(ordered, ability - reach)
    return np.asarray(near, np.float64)


def _noise(belief: Belief, graph: Graph, nodes: Ints, among: Floats) -> Floats:
    """The variance with which a game between each two nodes would measure their difference."""
    luck = belief.posterior.noise**2
    if known_margins(graph) is not None:
        return np.full(among.shape, luck)
    # A bare result tells less than a margin, and a foregone one tells little.
    lead = np.subtract.outer(belief.mean[nodes], belief.mean[nodes])
    return np.asarray(luck * np.pi / 2 * np.exp(lead**2 / (luck + of_differences(among)) / np.pi))

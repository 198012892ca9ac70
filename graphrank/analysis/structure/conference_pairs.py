"""One pool's conferences, pair by pair: their games, the gap between them and how sure it is."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from graphrank.analysis.structure.resistance import Circuit
from graphrank.analysis.structure.reversals import Rerating, Rivalry, fewest_reversals
from graphrank.analysis.uncertainty.beliefs import SHARED_DRAWS, Belief, of_differences
from graphrank.analysis.uncertainty.replays import is_replayed, rated_seasons
from graphrank.analysis.uncertainty.scorelines import known_margins
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.sparse import group_means
from graphrank.numerics.matrices import blocks
from graphrank.numerics.streams import seeded
from graphrank.ratings.rating import Rating, tie_margin
from graphrank.ratings.spec import Spec

MOST_CONFERENCES_ALL_PAIRED = 100
MOST_EXACT_GAPS = 64  # beyond so many groups in all, random draws take the place of solves


def compare_conferences(
    circuit: Circuit, belief: Belief, spec: Spec, rating: Rating, reversals: bool, firmness: bool
) -> dict[str, np.ndarray]:
    """The columns of a row for each pair, with conferences as numbers."""
    graph, group, count, members = circuit.graph, circuit.group, circuit.count, circuit.members
    scores = rating.scores
    mean, tie = circuit.means(scores), tie_margin(scores)
    won, lost = group[graph.winner], group[graph.loser]
    links = np.flatnonzero(won != lost)
    cell = np.minimum(won, lost)[links] * count + np.maximum(won, lost)[links]
    if count <= MOST_CONFERENCES_ALL_PAIRED:
        cells = np.flatnonzero(np.triu(np.ones((count, count)), 1))
    else:
        cells = np.unique(cell)
    first, second = np.divmod(cells, count)
    pair, lead = np.searchsorted(cells, cell), mean[first] - mean[second]
    comparable = (circuit.home[first] == circuit.home[second]) & ~np.isnan(lead)
    stronger, weaker = np.where(comparable & (lead < -tie), [second, first], [first, second])

    resistance, error, chance, fewest, exact = np.full((5, len(cells)), np.nan)
    if comparable.any():
        rivals = np.array([stronger, weaker])[:, comparable]
        doubts = _gap_doubts(belief, graph, spec, scores, circuit.average, rivals)
        error[comparable], chance[comparable] = doubts
        if firmness:
            resistance[comparable] = circuit.resistance(*rivals)
    lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lowest, group[members], scores[members])
    np.maximum.at(highest, group[members], scores[members])
    dominates = comparable & (lowest[stronger] - highest[weaker] > tie)

    drawn = graph.drawn[links]
    if reversals and dominates.any():
        worth = _in_scores(graph, scores, spec.results_only)
        teams = _split(np.flatnonzero(members), group[members], count)
        between = _split(links[~drawn], pair[~drawn], len(cells))
        rivalries = [
            _rivalry(graph, teams[stronger[n]], teams[weaker[n]], between[n], worth, resistance[n])
            for n in np.flatnonzero(dominates)
        ]
        rate = Rerating(belief, graph, spec, rating.iterations)
        found = fewest_reversals(rivalries, scores, rate)
        fewest[dominates], exact[dominates] = np.array(found, float).T

    counted = partial(np.bincount, minlength=len(cells))
    return {
        "stronger": stronger,
        "weaker": weaker,
        "games": counted(pair),
        "wins": counted(pair[~drawn & (won[links] == stronger[pair])]),
        "losses": counted(pair[~drawn & (won[links] == weaker[pair])]),
        "draws": counted(pair[drawn]),
        "comparable": comparable,
        "gap": np.where(comparable, np.maximum(mean[stronger] - mean[weaker], 0), np.nan),
        "gap_se": error,
        "chance": chance,
        "resistance": resistance,
        "dominates": dominates,
        "reversals": fewest,
        "reversals_exact": exact,
    }


def _split(items: Ints, labels: Ints, count: int) -> list[Ints]:
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(items[np.argsort(labels, kind="stable")], ends[:-1])


def _in_scores(graph: Graph, scores: Floats, results_only: bool) -> Floats:
    """Each game's outcome in the method's own units, by the slope of outcomes on its gaps."""
    margin = None if results_only else known_margins(graph)
    outcome = 1.0 * ~graph.drawn if margin is None else margin
    lead = scores[graph.winner] - scores[graph.loser]
    used = ~np.isnan(lead)
    root = np.sqrt(graph.weight[used])
    unit = np.abs(lead[used]).max(initial=0) or 1
    design = np.column_stack([lead / unit, graph.site])[used]
    slope = np.linalg.lstsq(design * root[:, None], outcome[used] * root)[0][0] / unit
    return outcome / slope if slope > 0 else np.zeros(len(lead))


def _rivalry(
    graph: Graph, above: Ints, below: Ints, links: Ints, worth: Floats, resistance: float
) -> Rivalry:
    """Reversing a link sends a current between the conferences, and moves its two sides most."""
    links = links[np.lexsort((worth[links], graph.loser[links], graph.winner[links]))]
    nodes, current = np.concatenate([above, below]), 2 * worth[links] * graph.weight[links]
    winner, loser = graph.winner[links, None], graph.loser[links, None]
    side = np.repeat([0.5, -0.5], [len(above), len(below)])
    across = np.where(np.isin(winner, above), 1, -1) * side * resistance
    own = (1.0 * (nodes == winner) - (nodes == loser)) / graph.played[nodes]
    return Rivalry(above, below, links, -current[:, None] * (across + own))


def _gap_doubts(
    belief: Belief, graph: Graph, spec: Spec, scores: Floats, average: csr_array, pairs: Ints
) -> tuple[Floats, Floats]:
    """Each gap's error in the method's units, and the chance that its first group is the abler.

    `average` has a row for each group. `pairs` has a row of first groups and one of second groups.
    """
    first, second = pairs
    means, random = average @ belief.mean, seeded(0)
    if not belief.is_one_of(MOST_EXACT_GAPS / len(means)):
        parts = [average @ belief.covariance(average[block]).T for block in blocks(*average.shape)]
        sd = np.sqrt(of_differences(np.hstack(parts))[first, second])
    else:
        sd = _size(belief.draw(SHARED_DRAWS, random) @ average.T - means, pairs)
    chance = ndtr((means[first] - means[second]) / sd.clip(1e-300))
    if not is_replayed(spec):
        product, square = _moments(graph, belief.mean, scores)
        return sd * (product / square if product > 0 else np.nan), chance

    # A method's error is what is left of its gaps when abilities are put in its units.
    true, found, moments = [], [], np.zeros(2)
    for ability, rating in rated_seasons(belief, graph, spec, random):
        is_rated = ~np.isnan(rating.scores)
        shares = (average @ is_rated).clip(1e-300)
        true.append(average @ (ability * is_rated) / shares)
        found.append(average @ np.nan_to_num(rating.scores) / shares)
        moments += _moments(graph, ability, rating.scores)
    rate = moments[0] / moments[1] if moments[0] > 0 else np.nan
    return _size(np.array(found) - rate * np.array(true), pairs), chance


def _moments(graph: Graph, ability: Floats, scores: Floats) -> tuple[float, float]:
    """Their ratio is the slope of scores on abilities, within components."""
    is_rated = ~np.isnan(scores)
    ability, component = ability[is_rated], graph.components[is_rated]
    apart = ability - group_means(component, ability)
    return float(apart @ scores[is_rated]), float(apart @ apart)


def _size(errors: Floats, pairs: Ints) -> Floats:
    """The root mean square, over the rows, of each pair's difference."""
    parts = (errors[rows] for rows in blocks(len(errors), pairs.size))
    squares = sum(np.square(part[:, pairs[0]] - part[:, pairs[1]]).sum(axis=0) for part in parts)
    return np.asarray(np.sqrt(squares / len(errors)))

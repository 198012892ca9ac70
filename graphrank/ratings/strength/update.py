"""One step's games, weighed together against what was believed before them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from graphrank.ratings.strength.belief import Belief, through
from graphrank.ratings.strength.normal import tail, truncated
from graphrank.sparse import Bools, Floats, Ints, totals

CROWDED = 4  # games each, above which the first guess at what a result says is too rough
CROWDED_ROUNDS = 3
TOLERANCE, CROWDED_TOLERANCE = 0.01, 0.001  # as shares of the largest move


class Evidence(NamedTuple):
    """Games between competitors, seen from the winner."""

    winner: Ints
    loser: Ints
    weight: Floats
    lead: Floats  # as expected beforehand
    low: Floats  # the range of the performance
    high: Floats
    scored: Bools


class Update(NamedTuple):
    shift: Floats  # for each competitor
    kept: Floats  # the share of each competitor's variance that is left
    force: Floats  # for each game: what is still unexplained, times its precision
    precision: Floats  # of each game as a test of the settings
    gains: tuple[Floats, Floats]  # how far a unit of surprise moves its winner and its loser
    surprise: Floats  # in standard deviations
    excess: Floats  # the squared surprise beyond what was to be expected
    win_surprise: Floats  # the part of the bare result that the margin does not tell


def weigh(belief: Belief, games: Evidence, noise: float, win_bonus: float) -> Update:
    """Condition `belief` on the games, by expectation propagation.

    Each range becomes a normal observation, fitted to what is known apart from that game: at
    first the forecast, and in later rounds the other games of the step too.
    """
    winner, loser, size = games.winner, games.loser, len(belief.variance)
    before = 1 / belief.variance
    apart = [belief.variance.take(winner), belief.variance.take(loser)]
    sides = np.count_nonzero(np.bincount(np.concatenate([winner, loser])))
    is_crowded = 2 * len(winner) > CROWDED * sides
    lead = games.lead
    belief.link(winner, loser)
    for _ in range(CROWDED_ROUNDS if is_crowded else 1):
        variance = apart[0] + apart[1]
        sd = np.sqrt(noise * (1 + variance))
        surprise, removed = truncated((games.low - lead) / sd, (games.high - lead) / sd)
        precision = games.weight * removed / (1 + variance * (1 - removed))
        win_surprise = games.scored * (1.6 * tail(lead / sd) - 0.64 * surprise) * sd / removed
        error = lead - games.lead + surprise * sd / removed + win_bonus * win_surprise
        pull = precision * error
        force = totals(winner, pull, size) - totals(loser, pull, size)
        solution = belief.solve(precision, force, CROWDED_TOLERANCE if is_crowded else TOLERANCE)
        told = through(precision, apart[1]), through(precision, apart[0])
        after = before + totals(winner, told[0], size) + totals(loser, told[1], size)
        apart = [
            1 / (after.take(side) - own) for side, own in zip((winner, loser), told, strict=True)
        ]
        left = error - solution.shift.take(winner) + solution.shift.take(loser)
        lead = games.lead + error - left * (1 + precision * (apart[0] + apart[1]))
    belief.settle(solution, 1 / after)
    return Update(
        solution.shift,
        before / after,
        precision * left,
        through(precision, apart[0] + apart[1]),
        (told[0] / after.take(winner), told[1] / after.take(loser)),
        surprise,
        np.minimum(surprise * surprise, 9) - removed,
        win_surprise,
    )

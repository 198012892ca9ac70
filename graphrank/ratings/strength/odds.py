"""From an expected lead to chances, corrected by how such leads have come out lately."""

import math
from typing import NamedTuple

import numpy as np

from graphrank.core.sparse import Floats, Ints, totals
from graphrank.ratings.strength.fit import Fit
from graphrank.ratings.strength.margins import DRAWN
from graphrank.ratings.strength.normal import tail

CORRECTION_SDS = np.array([0.2, 0.03, 0.1])
RECENT_GAMES = 1_000  # over which a game's say in the corrections fades
GRAIN = 0.05  # games whose leads and variances differ by less are summed up first
LEAST_CHANCE = 1e-9
NUDGE = 1e-4  # of a correction, to find its slope
NEWTON_STEPS = 3


class Corrections(NamedTuple):
    """Margins and wins need not agree: a baseball host wins more often than it outscores."""

    luck: float = 0.0  # the logarithm of a factor on the noise variance
    home_wins: float = 0.0
    draws: float = 0.0  # the logarithm of a factor on the width of a draw


def corrections(fit: Fit) -> Corrections:
    """Those that best fit the latest results, each forecast from all the other games."""
    if not fit.periods.count:
        return Corrections()
    lead, doubt, site, drawn, weight = _latest(fit)

    def corrected(values: Floats) -> Floats:
        luck, home_wins, draws = values
        variance = fit.noise * (doubt + math.exp(luck))
        return chances(lead + home_wins * site, variance, fit.scale.draw_width * math.exp(draws))

    values, prior = np.zeros(len(CORRECTION_SDS)), CORRECTION_SDS**-2
    for _ in range(NEWTON_STEPS):
        found = corrected(values)
        nudged = values + NUDGE * np.eye(len(values))
        slopes = np.log([corrected(each) / found for each in nudged]) / NUDGE
        flat = slopes.reshape(len(values), -1)
        information = flat * (found * weight).ravel() @ flat.T + np.diag(prior)
        slope = np.where(drawn, slopes[:, 1], slopes[:, 0]) @ weight - prior * values
        values += np.linalg.solve(information, slope)
    return Corrections(*values.tolist())


def _latest(fit: Fit) -> list[Floats]:
    """The mean lead, doubt, site and draw of each set of like games, and then its weight."""
    day = fit.window.day[fit.games]
    some = slice(np.searchsorted(day, day[max(len(day) - 8 * RECENT_GAMES, 0)]), None)
    later = len(day) - np.searchsorted(day, day[some], side="right")
    weight = fit.weight[some] * np.exp(-later / RECENT_GAMES)
    lead, doubts = fit.left_out(some, fit.system.leads(fit.unknowns))
    doubt, drawn = doubts.sum(axis=0), fit.window.grade[fit.games][some] == DRAWN
    stretch = fit.terms.stretch(fit.terms.lengths[some])
    lead, doubt = lead * stretch, doubt * stretch**2
    site = fit.window.site[fit.games][some]
    # Either side of a draw may be listed as its winner.
    turn = np.where(drawn & (lead < 0), -1, 1)
    lead, site = lead * turn, site * turn
    grid = [np.rint(lead / GRAIN), np.rint(np.log1p(doubt) / GRAIN), site, drawn]
    places = [(axis - int(axis.min())).astype(np.intp) for axis in grid]
    like: Ints = np.ravel_multi_index(places, [axis.max() + 1 for axis in places])
    whole = totals(like, weight, 0)
    used = np.flatnonzero(whole)
    means = [
        np.bincount(like, weight * each)[used] / whole[used] for each in (lead, doubt, site, drawn)
    ]
    return [*means, whole[used]]


def chances(lead: Floats, variance: Floats | float, draw_width: Floats | float) -> Floats:
    """A row each for the chances of a win, a draw and a loss, if performance has this variance."""
    ahead = np.abs(lead)
    no_win, loss = tail(np.array([ahead - draw_width, ahead + draw_width]) / np.sqrt(variance))
    win = np.where(lead == 0, loss, 1 - no_win)
    found = np.array([np.where(lead < 0, loss, win), no_win - loss, np.where(lead < 0, win, loss)])
    return np.asarray(found * (1 - 3 * LEAST_CHANCE) + LEAST_CHANCE)

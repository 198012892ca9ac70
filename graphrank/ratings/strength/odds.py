"""From an expected lead to chances, corrected by how such chances have come out so far."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from graphrank.core.sparse import Bools, Floats, Ints
from graphrank.core.threads import in_batches
from graphrank.ratings.strength.normal import tail
from graphrank.ratings.strength.tuning import GAMES_AT_ONCE, Setting, Tuner

# Margins and wins need not agree: a baseball host wins more often than it outscores its guest.
CORRECTIONS = (
    Setting("luck", 0.0, 0.2, least=-1.5, most=1.5, wander=0.3),
    Setting("home_wins", 0.0, 0.03),
    Setting("draws", 0.0, 0.1, least=-1, most=1),
    # The filter's variances leave out the levels. The posterior's need no such correction.
    Setting("doubt", 0.0, 0.5),
)
LEAST_CHANCE = 1e-9
NUDGE = 1e-4  # of a correction, to find its slope


class Outlook(NamedTuple):
    """What is expected of some games, in units of performance."""

    lead: Floats
    variance: Floats  # of the lead
    site: Ints
    noise: Floats | float
    draw_width: Floats | float


class Odds:
    def __init__(self) -> None:
        self.tuner = Tuner(CORRECTIONS)
        self._noted: list[Floats] = []

    def chances(self, outlook: Outlook) -> Floats:
        """A row each for the chances of a win, a draw and a loss."""
        return _corrected(outlook, self.tuner.values)

    def note(self, outlook: Outlook, drawn: Bools, weight: Floats) -> None:
        """Keep games, seen from their winners, until the next review."""
        self._noted.append(np.array(np.broadcast_arrays(*outlook, drawn, weight)))

    def review(self) -> None:
        """Take a step of Fisher scoring."""
        noted, self._noted = np.hstack(self._noted), []
        nudged = self.tuner.values + NUDGE * np.eye(len(CORRECTIONS))

        def score(part: slice) -> tuple[Floats, Floats]:
            *columns, drawn, weight = noted[:, part]
            outlook = Outlook(*columns)
            found = self.chances(outlook)
            slopes = np.log([_corrected(outlook, each) / found for each in nudged]) / NUDGE
            flat = slopes.reshape(len(nudged), -1)
            gradient = np.where(drawn, slopes[:, 1], slopes[:, 0]) @ weight
            return gradient, flat * (found * weight).ravel() @ flat.T

        for scored in in_batches(score, noted.shape[1], GAMES_AT_ONCE):
            self.tuner.note(*scored)
        self.tuner.review(noted.shape[1])


def chances(lead: Floats, variance: Floats | float, draw_width: Floats | float) -> Floats:
    """A row each for the chances of a win, a draw and a loss, if performance has this variance."""
    ahead = np.abs(lead)
    no_win, loss = tail(np.array([ahead - draw_width, ahead + draw_width]) / np.sqrt(variance))
    win = np.where(lead == 0, loss, 1 - no_win)
    found = np.array([np.where(lead < 0, loss, win), no_win - loss, np.where(lead < 0, win, loss)])
    return np.asarray(found * (1 - 3 * LEAST_CHANCE) + LEAST_CHANCE)


def _corrected(outlook: Outlook, corrections: Floats) -> Floats:
    luck, home_wins, draws, doubt = corrections
    return chances(
        outlook.lead + home_wins * outlook.site,
        outlook.variance * math.exp(doubt) + outlook.noise * math.exp(luck),
        outlook.draw_width * math.exp(draws),
    )

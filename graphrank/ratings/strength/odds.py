"""From an expected lead to chances, corrected by how such chances have come out so far."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from graphrank.ratings.strength.normal import tail
from graphrank.ratings.strength.tuning import Setting, Tuner
from graphrank.sparse import Floats, Ints

# Margins and wins need not agree: a baseball host wins more often than it outscores its guest.
CORRECTIONS = (
    Setting("confidence", 0.0, 0.1, least=-0.5, most=1),
    Setting("confidence_in_doubt", 0.0, 0.4, least=-0.55, most=2),
    Setting("home_wins", 0.0, 0.05),
)
USUAL_DOUBT = 0.15
LONGEST_ODDS = 12.0  # as a log
FURTHEST_LEAD = 6.0


class Outlook(NamedTuple):
    """What is expected of some games."""

    lead: Floats
    variance: Floats  # of the lead, in units of the noise
    site: Ints
    noise: float
    draw_width: float


class Odds:
    def __init__(self) -> None:
        self.tuner = Tuner(CORRECTIONS)

    def chances(self, outlook: Outlook) -> tuple[Floats, Floats]:
        """The chances of a win and of a draw."""
        log_odds, _, draw = self._reckon(outlook)
        return (1 - draw) / (1 + np.exp(-log_odds)), draw

    def learn(self, outlook: Outlook, weight: Floats) -> None:
        """Learn from games that the first side won; a draw has weight 0."""
        log_odds, terms, _ = self._reckon(outlook)
        missed = 1 / (1 + np.exp(log_odds))
        information = terms * (weight * missed * (1 - missed)) @ terms.T
        self.tuner.learn(terms @ (weight * missed), information, len(weight))

    def _reckon(self, outlook: Outlook) -> tuple[Floats, Floats, Floats]:
        lead, variance, site, noise, draw_width = outlook
        sd = np.sqrt(noise * (1 + variance))
        ahead, width = np.minimum(np.abs(lead) / sd, FURTHEST_LEAD), draw_width / sd
        win, loss, no_win = tail(np.array([width - ahead, width + ahead, ahead - width]))
        plain = np.sign(lead) * np.log(win / loss)
        terms = np.array([plain, plain * (variance / (1 + variance) - USUAL_DOUBT), site])
        log_odds = plain + self.tuner.values @ terms
        log_odds = np.minimum(np.maximum(log_odds, -LONGEST_ODDS), LONGEST_ODDS)
        return log_odds, terms, np.minimum(no_win - loss, 1 - 1e-6)

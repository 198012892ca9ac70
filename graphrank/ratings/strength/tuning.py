"""Settings that learn: each is a belief that every day's forecast errors sharpen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphrank.core.graph import Floats


class Setting(NamedTuple):
    """What is believed of a setting before any game, alike for every sport."""

    name: str
    usual: float
    sd: float
    least: float = -3.0
    most: float = 3.0
    wander: float = 0.1  # how far it may move in a year, as a share of `sd`


SETTINGS = (
    # Logs of the rates at which own parts are renewed: in a year, and by a new season.
    Setting("drift", -2.0, 1.1, least=-8),
    Setting("turnover", -1.2, 0.8, least=-8),
    # How much faster than that they sink.
    Setting("fade", 0.0, 0.05),
    Setting("reversion", 0.0, 0.1),
    # Traits that add to a rating.
    Setting("layoff", 0.0, 0.1),
    Setting("form", 0.0, 0.04),
    Setting("company", 0.05, 0.05),
    # The circumstances of a game.
    Setting("own_home", 0.3, 0.25, least=0),
    Setting("rest", 0.0, 0.03),
    # What winning is worth beyond the margin.
    Setting("win_bonus", 0.05, 0.15, least=-0.3, most=1),
    # Where wins earn more games and better opponents, the levels count those wins twice. This is
    # the share of what a competitor's own schedule adds to its rating that forecasts take back.
    Setting("earned", 0.0, 0.3, least=-0.5, most=1),
)
DRIFT, TURNOVER, FADE, REVERSION, LAYOFF, FORM, COMPANY = range(7)
OWN_HOME, REST, WIN_BONUS, EARNED = range(7, 11)
RATES = slice(DRIFT, TURNOVER + 1)
TRAITS = slice(LAYOFF, COMPANY + 1)
CIRCUMSTANCES = slice(OWN_HOME, REST + 1)

LONGEST_STRIDE = 0.3  # in prior sds, for up to GAMES_A_STRIDE games
GAMES_A_STRIDE = 200
GAMES_AT_ONCE = 8_192  # in a batch, as each has a slope for every setting


class Tuner:
    """Recursive Gauss-Newton estimates of some settings."""

    def __init__(self, settings: Sequence[Setting]) -> None:
        _, *columns = zip(*settings, strict=True)
        self.values, self._sd, self._least, self._most, wander = np.array(columns, float)
        self._covariance = np.diag(self._sd**2)
        self._yearly = np.diag((wander * self._sd) ** 2)
        self._identity = np.eye(len(settings))
        self._gradient, self._information = np.zeros(len(settings)), 0 * self._identity
        self._years = 0.0

    def age(self, years: float) -> None:
        self._years += years

    def note(self, gradient: Floats, information: Floats) -> None:
        """Add some games' share of the slope and the curvature of the log-likelihood."""
        self._gradient += gradient
        self._information += information

    def review(self, games: int) -> Floats:
        """Take one step on what has been noted of so many games, and return it."""
        covariance = self._covariance + min(self._years, 1) * self._yearly
        covariance = np.linalg.solve(self._identity + covariance @ self._information, covariance)
        self._covariance = (covariance + covariance.T) / 2
        step = self._covariance @ self._gradient
        self._years = self._gradient[:] = self._information[:] = 0.0
        # Slopes hold only nearby, so one odd day must not carry the settings far.
        allowed = min(2, LONGEST_STRIDE * max(1, games / GAMES_A_STRIDE))
        step /= max(1, np.abs(step / self._sd).max() / allowed)
        before = self.values
        self.values = np.clip(before + step, self._least, self._most)
        moved: Floats = self.values - before
        return moved

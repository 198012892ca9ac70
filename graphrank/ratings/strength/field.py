"""The competitors: their ratings, their habits, and what passing time does to both."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from graphrank.core.sparse import Bools, Floats, Ints, square
from graphrank.core.threads import together
from graphrank.ratings.strength import tuning
from graphrank.ratings.strength.evidence import Evidence, Links
from graphrank.ratings.strength.lineups import Lineups
from graphrank.ratings.strength.timeline import GROUP_KINDS, YEAR

FEW_GAMES = 3
FORM_GAMES = 6
COMPANY_GAMES = 25
HOME_GAMES = 100  # how many games it takes to half trust a competitor's own home advantage
HOME_YEARS = 10
LAYOFF_DAYS = 60
WEEK, LONGEST_REST = 7, 14


class Field:
    """One entry for each competitor.

    Beside each mean stand its `slopes`: how it would differ had each setting been different all
    along. They let a setting learn, and the ratings follow, without replaying the past.
    """

    def __init__(self, lineups: Lineups, spread: float) -> None:
        self.lineups, size = lineups, lineups.competitors
        self.mean = np.zeros(size)
        self.level = np.zeros(size)  # what is expected of one like it
        self.credit = np.zeros(size)  # the part of that which only its own schedule gives it
        self.evidence = Evidence(lineups, spread)
        self.slopes = np.zeros((size, len(tuning.SETTINGS)))
        self.variance_slopes = np.zeros((size, tuning.RATES.stop))
        self.played = np.zeros(size)
        self.activity = np.zeros(size)  # games of about the last year
        self.weeks = np.zeros(size)  # with a game, in about the last year
        self.hosted = np.zeros(size)  # home games, likewise
        self.last_day = np.full(size, np.nan)
        self.form = np.zeros(size)  # recent surprises
        self.company = np.zeros(size)  # the mean of recent opponents
        self.home_surprise = np.zeros(size)
        self.home_games = np.zeros(size)
        self.groups = np.zeros((size, len(GROUP_KINDS)), np.intp)

    def ratings(self, day: float, settings: Floats) -> Floats:
        """The ratings as forecasts use them."""
        earned = settings[tuning.EARNED] * self.slopes[:, tuning.EARNED]
        return np.asarray(self.mean + earned + self.traits(day) @ settings[tuning.TRAITS])

    def traits(self, day: float) -> Floats:
        """A column for each of the settings in TRAITS."""
        idle = np.fmax(day - self.last_day, 0)
        layoff = np.log1p(idle / LAYOFF_DAYS)
        return np.array([layoff, self.form, self.company]).T

    def circumstances(self, day: float) -> Callable[[Ints, Ints, Ints], Floats]:
        """From games' first sides, second sides and sites to a row for each of CIRCUMSTANCES.

        If the day is NaN, nobody counts as better rested.
        """
        rest = self.lineups.mean(np.log(np.fmin(day - self.last_day, LONGEST_REST).clip(1)))
        own_home = self.own_home()

        def of_games(first: Ints, second: Ints, site: Ints) -> Floats:
            hosting = site * own_home.take(np.where(site > 0, first, second))
            return np.array([hosting, rest.take(first) - rest.take(second)])

        return of_games

    def own_home(self) -> Floats:
        return self.lineups.mean(self.home_surprise / (self.home_games + HOME_GAMES))

    def admit(self, who: Ints, level: Floats, credit: float) -> None:
        """Start newcomers at their levels."""
        self.mean[who] = self.level[who] = level
        self.slopes[who] = self.variance_slopes[who] = 0
        self.credit[who], self.slopes[who, tuning.EARNED] = credit, -credit

    def retune(self, step: Floats) -> None:
        """Follow a change of the settings. `earned` stays out, or the levels would undo it."""
        self.mean += self.slopes[:, : tuning.EARNED] @ step[: tuning.EARNED]

    def place(self, who: Ints, level: Floats, credit: Floats) -> None:
        """Accept new levels."""
        force = np.zeros(len(self.mean))
        force[who] = (credit - self.credit[who]) / self.evidence.spread
        self.slopes[:, tuning.EARNED] -= self.evidence.respond(force)
        self.level[who], self.credit[who] = level, credit

    def age(self, days: float, settings: Floats) -> None:
        """Let so many days pass."""
        years = days / YEAR
        self._renew(tuning.DRIFT, tuning.FADE, years, settings)
        for count in (self.activity, self.weeks, self.hosted):
            count *= math.exp(-min(years, 10))
        self.home_surprise *= math.exp(-years / HOME_YEARS)
        self.home_games *= math.exp(-years / HOME_YEARS)

    def turn_season(self, settings: Floats) -> None:
        self._renew(tuning.TURNOVER, tuning.REVERSION, 1, settings)
        self.form[:] = 0

    def trace(
        self,
        links: Links,
        told: tuple[Floats, Floats],
        of_sides: Floats,
        of_games: Mapping[int, Floats],
        force: Floats,
        before: Floats,
    ) -> None:
        """Carry the slopes on, given the variances before these games.

        The slopes of a game's lead are its winner's `of_sides` less its loser's, plus `of_games`.
        """
        after, sides = self.evidence.variance, self.lineups.sides
        winner, loser = links.winner.astype(np.int32), links.loser.astype(np.int32)
        # A lead that a setting raises is a surprise that it lowers, and so a smaller update.
        change, other = together(
            len(force),
            lambda: square(sides, winner, loser, told[0]) @ of_sides,
            lambda: square(sides, loser, winner, told[1]) @ of_sides,
        )
        change += other
        change -= np.multiply(links.tally(*told, sides)[:, None], of_sides, out=other)
        for setting, slope in of_games.items():
            if slope.any():
                change[:, setting] += links.tally(-told[0] * slope, told[1] * slope, sides)
        change = self.lineups.shared(change)
        self.slopes += np.multiply(change, after[:, None], out=change)
        kept = (after / before)[:, None]
        pulled = kept * self.evidence.net(links, force)[:, None]
        self.slopes[:, tuning.RATES] += self.variance_slopes * pulled
        self.variance_slopes *= kept**2

    def note(self, day: float, links: Links, dates: Floats, surprise: Floats) -> None:
        """Record the games just rated, which are in order of date."""
        self._attend(day, links, dates)
        lineups, site, ones = self.lineups, links.site, np.ones(len(surprise))

        def tally(for_winner: Floats | Bools, for_loser: Floats | Bools) -> Floats:
            return lineups.shared(links.tally(for_winner, for_loser, lineups.sides))

        games, hosts = tally(ones, ones), tally(site > 0, site < 0)
        self.played += games
        self.activity += games
        self.hosted += hosts
        self.form += (tally(surprise, -surprise) - games * self.form) / (games + FORM_GAMES)
        mean = lineups.mean(self.mean)
        met = tally(mean.take(links.loser), mean.take(links.winner)) - games * self.company
        self.company += met / (np.maximum(np.minimum(self.played, COMPANY_GAMES), games) + 2)
        self.home_surprise += tally(surprise * site, surprise * site)
        self.home_games += tally(site != 0, site != 0)

    def _attend(self, day: float, links: Links, dates: Floats) -> None:
        """Count weeks and not games, since in a knockout each win earns another game."""
        dates = np.where(np.isnan(dates), np.inf, dates)
        changes = np.flatnonzero(dates[1:] != dates[:-1]) + 1
        for start, end in pairwise([0, *changes.tolist(), len(dates)]):
            sides = np.concatenate([links.winner[start:end], links.loser[start:end]])
            who, date = self.lineups.members(sides)[0], dates[start]
            if date == np.inf:
                games = np.bincount(who, minlength=len(self.weeks))
                self.weeks += games
                self.last_day[games > 0] = day
            else:
                self.weeks[who] += np.fmin(np.abs(date - self.last_day[who]) / WEEK, 1)
                self.last_day[who] = date

    def _renew(self, setting: int, extra: int, span: float, settings: Floats) -> None:
        """Replace a share of each own part by a fresh one, so that ratings sink to their levels."""
        rate = min(span * math.exp(settings[setting]), 10)
        persistence, evidence = math.exp(-rate), self.evidence
        kept = math.exp(-rate / 2 - min(span, 1) * settings[extra])
        own = kept * (self.mean - self.level)
        self.mean = self.level + own
        self.slopes *= kept
        self.slopes[:, tuning.EARNED] -= (1 - kept) * self.credit
        self.slopes[:, setting] -= rate / 2 * own
        self.slopes[:, extra] -= min(span, 1) * own
        self.variance_slopes *= persistence
        self.variance_slopes[:, setting] += (
            rate * persistence * (evidence.spread - evidence.variance)
        )
        evidence.forget(persistence)

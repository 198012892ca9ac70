"""The one account of doubt: what is believed of all abilities together, and of games to come."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphrank.core.sparse import Floats, Ints
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.rating import TIE, Rating
from graphrank.ratings.strength import odds
from graphrank.ratings.strength.circumstances import YEAR
from graphrank.ratings.strength.errors import Errors
from graphrank.ratings.strength.fit import Fit
from graphrank.ratings.strength.margins import Scale
from graphrank.ratings.strength.prior import HOME, NEWCOMER_SHARE, RARITY, TURNOVER, YEARS
from graphrank.ratings.strength.scoring import Scoring, has_scores
from graphrank.ratings.strength.window import BREAK

OFF_SEASON = YEAR / 2  # taken to lie between the last game and a season that has none yet
# Idle years after which a lead starts to wane, and the time constant with which it does.
RETIRED_AFTER, RETIRED_WANING = 1.5, 3.0


class Played(NamedTuple):
    """Drawn results, seen from the first side."""

    outcome: Ints  # 1, 0 or -1
    margin: Floats  # one that has occurred, with its sign; NaN in wins where no game has margins
    performance: Floats


class Posterior:
    """Each node's ability in the window's season, as a lead over that season's average competitor.

    Everything is in the unit of `strength`'s scores. A competitor's nodes share one ability.
    A `gap` is the first side's ability less the second's, and a `site` is seen from the first;
    such arguments broadcast against each other, so a gap may have a row for each run.
    Where seasons have no names, `is_later` says that a new one has begun since the last game.
    """

    def __init__(self, fit: Fit, is_later: bool = False) -> None:
        self.fit, self._unit = fit, fit.scale.unit
        window, levels, members = fit.window, fit.system.levels, fit.window.members
        day, season = window.day[fit.games], window.season[fit.games]
        self.last_day, latest = day.max(initial=0), season.max(initial=0)
        ahead = window.asked_season - latest if window.has_seasons else int(is_later)
        self.moment = self.last_day + OFF_SEASON * (ahead > 0), latest + ahead  # day and season
        self._abilities = fit.at(*self.moment)
        ability, variance, _ = self._abilities
        ability = ability + fit.terms.usual(self.last_day + 1)
        self._remembers = window.carry or not ahead
        played = levels.has_played & self._remembers
        variance = np.where(played, variance, NEWCOMER_SHARE * fit.variances.sum())
        self.has_played = members @ played > 0

        last_game = np.full(window.size, -np.inf)
        for who, sign in zip(window.who[:, fit.games], window.sign[:, fit.games], strict=True):
            np.maximum.at(last_game, who, np.where(sign, day, -np.inf))
        idle = (self.last_day - last_game) / YEAR
        presence = np.exp(-np.maximum(idle - RETIRED_AFTER, 0) / RETIRED_WANING)
        opening = day[np.argmax(season == latest)] if window.has_seasons and len(day) else -np.inf
        self.shares = presence * (last_game >= opening)
        self.shares /= max(1e-300, self.shares.sum())
        lead = ability - self.shares @ ability
        lead = np.where(played, np.minimum(lead, presence * lead), lead)
        # A newcomer has no games to say which groups it is in, so its node says so.
        newcomers = members @ ~levels.has_played
        entry = newcomers * (window.groups @ fit.unknowns[fit.system.groups])
        self.mean: Floats = self._unit * (members @ lead + entry) * self._remembers

        self._square = self._unit**2 * fit.noise
        self.own_variance: Floats = self._square * (members @ variance)
        self.home = self._unit * fit.unknowns[HOME]
        self._scoring: Scoring | None = None

    def rating(self, sd: Floats) -> Rating:
        """The scores of a ranking, in which those who have not played are average."""
        has_hosts = bool(self.fit.window.site[self.fit.games].any())
        own = self.fit.variances
        fitted = {
            "home": self.home * has_hosts,
            "home_wins": self.home_wins * has_hosts,
            "noise": self.noise,
            "spread": math.sqrt(self._square * own.sum()),
            "drift": math.sqrt(self.drift(YEAR)),
            "reversion": 1 - own @ np.exp(-OFF_SEASON / YEAR / YEARS - TURNOVER) / own.sum(),
            "draw_rate": self.fit.scale.draw_rate,
            "draw_width": self.draw_width,
        }
        scores = self.mean * self.has_played
        return Rating(scores, self.fit.converged, columns={"sd": sd}, fitted=fitted)

    @cached_property
    def noise(self) -> float:
        """The standard deviation of a game's luck."""
        return math.sqrt(self._square * math.exp(self._corrections.luck))

    @cached_property
    def draw_width(self) -> float:
        return self._unit * self.fit.scale.draw_width * math.exp(self._corrections.draws)

    @property
    def sd(self) -> Floats:
        """Of each node's ability, with the error that its group shares."""
        return np.sqrt(self._square * self._errors.variances)

    def covariance(self, columns: Floats) -> Floats:
        """The covariance matrix of the abilities times these columns, which have a row a node."""
        return self._square * self._errors.times(columns)

    def draw(
        self, runs: int, random: np.random.Generator, nodes: Ints | None = None, wanted: int = 0
    ) -> Floats:
        """Joint abilities: a row for each run, and a column for each of these nodes or of all.

        If more nodes are `wanted` in other calls, those with a like generator can share the work.
        """
        nodes = np.arange(len(self.mean)) if nodes is None else nodes
        drawn = self._errors.draw(runs, random, nodes, max(wanted, len(nodes)))
        drawn *= math.sqrt(self._square)
        return np.add(drawn, self.mean[nodes], order="C")

    def drift(self, days: Floats | float) -> Floats:
        """The variance that so many days add to each ability, independently of the others."""
        renewed = -np.expm1(np.multiply.outer(np.fmax(days, 0), -2 / (YEAR * YEARS)))
        return np.asarray(self._square * renewed @ self.fit.variances)

    def chances(
        self, first: Ints, second: Ints, site: Ints, gap: Floats, variance: Floats | float = 0.0
    ) -> Floats:
        """The chances of a win, a draw and a loss, stacked, if the gap has this variance."""
        lead = self._lead(first, second, site, gap) + self.home_wins * site
        return odds.chances(lead, self.noise**2 + variance, self.draw_width)

    def play(
        self, first: Ints, second: Ints, site: Ints, gap: Floats, random: np.random.Generator
    ) -> Played:
        """One result for each gap, drawn with the probabilities that `chances` gives."""
        lead = self._lead(first, second, site, gap) + self.home_wins * site
        performance = random.normal(lead, self.noise)
        size = np.abs(performance)
        outcome = (np.sign(performance) * (size > self.draw_width)).astype(np.int8)
        margin = outcome * self.fit.scale.points(size / self._unit)
        return Played(outcome, np.where(outcome == 0, 0.0, margin), performance)

    def forecast(self, matchups: Matchups) -> Forecast:
        """`chances` averaged over each side's own doubt, as it will have grown by each day."""
        lead, (win, draw, _), margin, _ = self.outlook(matchups)
        has_played = self.has_played[matchups.first] | self.has_played[matchups.second]
        return Forecast(win, draw, margin, has_played & (np.abs(lead) > TIE * self.noise))

    def scoring(self, earlier: Scoring | None = None) -> Scoring | None:
        """The forecaster of scores, if the games have them."""
        if self._scoring is None and has_scores(self.fit):
            self._scoring = Scoring(self, earlier)
        return self._scoring

    def outlook(self, matchups: Matchups) -> tuple[Floats, Floats, Floats, Floats]:
        """Each one's lead, its three `chances`, its margin, and the deviation of a performance."""
        first, second = matchups.first, matchups.second
        added, variance = self.fit.terms.added(matchups, self.last_day + 1)
        gap = self.mean[first] - self.mean[second] + self._unit * added
        doubt = self.own_variance[first] + self.own_variance[second] + self._square * variance
        doubt += 2 * self.drift(matchups.day - self.moment[0])
        stretch = self.fit.terms.stretch(matchups.lengths)
        lead, doubt = stretch * self._lead(first, second, matchups.site, gap), stretch**2 * doubt
        variance, sd = self.noise**2 + doubt, np.sqrt(self._square + doubt)
        chances = odds.chances(lead + self.home_wins * matchups.site, variance, self.draw_width)
        margin = np.zeros(len(lead))
        for rows, length in self.by_length(matchups):
            margin[rows] = self._scales[length].expected(
                lead[rows] / self._unit, sd[rows] / self._unit
            )
        return lead, chances, margin, np.sqrt(variance)

    def by_length(self, matchups: Matchups) -> Iterator[tuple[Ints, float]]:
        """The rows of each length. One that is untold or has not occurred counts as the usual."""
        length = matchups.lengths
        length = np.where(np.isin(length, list(self._scales)), length, self.fit.terms.usual_length)
        for each in np.unique(length):
            yield np.flatnonzero(length == each), each

    @cached_property
    def _scales(self) -> dict[float, Scale]:
        """Matches of each length have their own margins."""
        fit, window = self.fit, self.fit.window
        if not fit.terms.usual_length:
            return {0.0: fit.scale}
        length, games = (
            fit.terms.lengths,
            (window.grade[fit.games], fit.weight, window.day[fit.games]),
        )
        return {
            n: Scale(window.margins, *(each[length == n] for each in games))
            for n in np.unique(length)
        }

    def is_after_break(self, day: Floats | float) -> np.ndarray:
        """Whether each day lies in a later season, if seasons have no names."""
        return np.asarray((day - self.last_day > BREAK) & (not self.fit.window.has_seasons))

    def without(self, rows: Ints) -> Iterator[Floats]:
        """The scores without each of these games of the graph in turn, with all else held fixed.

        Each game is one normal observation of a lead, so taking it out is an update of rank one.
        """
        fit, window, (_, variance, covariance) = self.fit, self.fit.window, self._abilities
        places = np.full(window.row.max(initial=rows.max()) + 1, -1)
        places[window.row[fit.games]] = np.arange(len(fit.weight))
        games, columns = places[rows], np.arange(len(rows))
        leads = fit.system.leads(fit.unknowns)
        doubt = fit.left_out(games, leads)[1].sum(axis=0)
        pull = (fit.precision * (fit.target - leads))[games] * (1 + fit.precision[games] * doubt)
        bearing = (covariance / variance[fit.cells.owner])[fit.cells.of_game[:, games]] * (
            games >= 0
        )
        forces = np.zeros((len(self.mean), len(rows)))
        forces[window.winner[fit.games][games], columns] = pull * bearing[0]
        forces[window.loser[fit.games][games], columns] = -pull * bearing[len(bearing) // 2]
        for response in self._errors.times(forces).T:
            yield (self.mean - self._unit * response) * self.has_played

    def _lead(self, first: Ints, second: Ints, site: Ints, gap: Floats) -> Floats:
        """The gap, with the site and with what the fixture itself says of the two levels."""
        regular, company, newcomers = self._from_fixture
        added = regular[first] - regular[second] + self.home * site
        added += newcomers[first] * company[second] - newcomers[second] * company[first]
        return np.asarray(gap + added)

    @cached_property
    def _from_fixture(self) -> Floats:
        """By node: what one more week adds, its opponents' level, and its members without games.

        A newcomer is taken to be of the company in which it first appears.
        """
        system, unknowns, members = self.fit.system, self.fit.unknowns, self.fit.window.members
        regular = members @ system.levels.next_rarity() * unknowns[RARITY]
        company = (
            members
            @ (system.levels.around @ unknowns[system.standings])
            / np.maximum(members.sum(axis=1), 1)
        )
        scale = self._unit * self._remembers
        return np.array([scale * regular, scale * company, members @ ~system.levels.has_played])

    @property
    def home_wins(self) -> float:
        return self._unit * self._corrections.home_wins

    @cached_property
    def _corrections(self) -> odds.Corrections:
        return odds.corrections(self.fit)

    @cached_property
    def _errors(self) -> Errors:
        return Errors(self.fit, *self._abilities, self.shares)

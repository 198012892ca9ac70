"""The filter: it takes games in order of time, and learns ratings and settings in one pass."""

from __future__ import annotations

import math
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from graphrank.core.sparse import Bools, Floats, Ints, tally, totals
from graphrank.core.threads import batchwise, in_batches
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.strength import tuning
from graphrank.ratings.strength.evidence import Links, observe, through
from graphrank.ratings.strength.field import Field
from graphrank.ratings.strength.hindsight import SPREAD, Hindsight
from graphrank.ratings.strength.joint import Joint
from graphrank.ratings.strength.margins import FIRST_MARGIN, Scale
from graphrank.ratings.strength.normal import TYPICAL_SIZE, tail
from graphrank.ratings.strength.odds import Odds, Outlook
from graphrank.ratings.strength.timeline import BREAK, YEAR, Step, Timeline

# The settings are reviewed after so many games, or this share of all so far if that is fewer.
REVIEW_GAMES, REVIEW_SHARE = 200, 0.02
REFIT_SHARE = 0.2  # of the evidence, that must be new before all of it is fitted again
HASTY_REFIT_SHARE = 0.6  # in the longer steps of a ranking, which shows only how seasons end
REFIT_GAMES = 30  # and at least so many games
MOST_ROUNDS = 30
ENOUGH_ODDS = 20_000  # games of one step that correct the odds; a sample stands for more


class Read(NamedTuple):
    """What a step's games say, one entry each. The first three are those of `Links`."""

    offset: Floats
    precision: Floats
    target: Floats
    error: Floats
    lead: Floats  # as it was forecast,
    earned: Floats  # with this part that the setting `earned` adds,
    variance: Floats  # and this variance
    own_home: Floats  # the slopes of the lead on three settings
    rest: Floats
    win_bonus: Floats
    surprise: Floats


class Filter:
    def __init__(self, timeline: Timeline, carry: bool) -> None:
        self.roster = roster = timeline.roster
        self.carry = carry
        self.lineups = roster.lineups
        self.hindsight = Hindsight(self.lineups.competitors, roster.kinds)
        self.field = Field(self.lineups, self.hindsight.values[SPREAD])
        self.scale = Scale(timeline.margins)
        self.tuner = tuning.Tuner(tuning.SETTINGS)
        self.odds = Odds()
        self.begun = np.zeros(roster.season.max(initial=0) + 1, bool)  # for each season
        self.day = self.last_day = math.nan
        self._games = self._reviewed = self._refitted = 0

    def copy(self) -> Filter:
        return deepcopy(self, {id(self.roster): self.roster})

    def learn(self, step: Step) -> None:
        games, side = step.results, self.roster.side
        self._advance(step, self.roster.seasons_of(games.winner))
        winner, loser = side.take(games.winner), side.take(games.loser)
        self._admit(games.winner, games.loser)
        self._games += len(winner)
        fresh = self._games - self._reviewed
        is_due = fresh >= min(REVIEW_GAMES, REVIEW_SHARE * self._games)
        links, surprise = self._rate(step, winner, loser, is_due)
        if is_due:
            self._reviewed = self._games
            self.odds.review()
            self.field.retune(self.tuner.review(fresh))
        self.field.note(step.day, links, games.date, surprise)
        share = REFIT_SHARE if step.first_day == step.last_day else HASTY_REFIT_SHARE
        enough = share * self.field.evidence.links.kept.sum()
        if self._games - self._refitted >= max(enough, REFIT_GAMES):
            self.refit(1)

    def refit(self, rounds: int | None = None) -> Joint:
        fresh, self._refitted = self._games - self._refitted, self._games
        self.scale.review()
        return self.hindsight.refit(self.field, self.scale, fresh, rounds or MOST_ROUNDS)

    def forecast(self, matchups: Matchups, today: float) -> Forecast:
        """Forecast today's games from those learnt, which are all the earlier ones.

        It spares itself the joint posterior, and so leaves out the error of the levels.
        """
        field, settings, lineups = self.field, self.tuner.values, self.lineups
        nodes, site = np.array([matchups.first, matchups.second]), matchups.site
        sides = self.roster.side.take(nodes)
        rating = lineups.total(field.ratings(today, settings)).take(sides)
        _, place = self._newcomers(nodes.ravel())
        opposite = lineups.mean(self.hindsight.standing).take(sides[::-1].ravel()[place])
        levels = self.hindsight.entry(self.roster.groups[nodes.ravel()[place]], opposite)
        rating += totals(place, levels - self.unearned, sides.size).reshape(sides.shape)
        variance = field.evidence.variance
        renewed = -math.expm1(-np.fmax(today - self.day, 0) * self.drift)
        variance = lineups.total(variance + renewed * (field.evidence.spread - variance))
        circumstances = field.circumstances(today)(sides[0], sides[1], site)
        lead = rating[0] - rating[1] + settings[tuning.CIRCUMSTANCES] @ circumstances
        lead += self.hindsight.home * site
        win, draw, _ = self.odds.chances(self._outlook(lead, variance.take(sides).sum(0), site))
        known = lineups.total(field.played).take(sides).any(axis=0) & (lead != 0)
        return Forecast(win, draw, lead * self.scale.unit, known)

    @property
    def unearned(self) -> float:
        """What forecasts take back of a newcomer's level."""
        return float(self.tuner.values[tuning.EARNED] * self.hindsight.first_credit)

    @property
    def drift(self) -> float:
        """The share of an own part's variance that a day renews."""
        return math.exp(self.tuner.values[tuning.DRIFT]) / YEAR

    def next_season(self) -> Filter:
        ahead = self.copy()
        ahead._turn_season()
        return ahead

    def is_new_season(self, season: Ints, day: Floats | float) -> Bools:
        if not self.roster.has_seasons:
            return np.full(len(season), day - self.last_day > BREAK)
        return ~self.begun.take(season) & self.begun.any()

    def _turn_season(self) -> None:
        if self.carry:
            if self._games > self._refitted:
                self.refit(1)
            self.field.turn_season(self.tuner.values)
        else:
            self.field = Field(self.lineups, self.field.evidence.spread)
            self._refitted = self._games
            self.hindsight.restart()

    def _advance(self, step: Step, season: Ints) -> None:
        if self.is_new_season(season, step.first_day).any():
            self._turn_season()
        if (days := step.day - self.day) > 0:
            self.field.age(days, self.tuner.values)
            for learner in (self.tuner, self.odds.tuner, self.hindsight):
                learner.age(days / YEAR)
        self.begun[season] = True
        self.day, self.last_day = step.day, step.last_day

    def _admit(self, winner: Ints, loser: Ints) -> None:
        """Note the groups of these nodes, and start newcomers at their levels."""
        side, groups = self.roster.side, self.roster.groups
        games = np.bincount(winner, minlength=len(side)) + np.bincount(loser, minlength=len(side))
        nodes = np.flatnonzero(games)
        if len(self.roster.kinds) > 1:
            last = np.zeros(len(side), np.intp)  # of a wrestler's two weights, the later counts
            last[np.concatenate([winner, loser])] = np.arange(2 * len(winner))
            nodes = nodes[last[nodes].argsort()]
            who, place = self.lineups.members(side.take(nodes))
            self.field.groups[who] = groups[nodes[place]]
        new, place = self._newcomers(nodes)
        if len(new):
            standing = self.lineups.mean(self.hindsight.standing).take(side)
            met = standing  # all 0 until the first refit
            if standing.any():
                met = tally(winner, loser, standing.take(loser), standing.take(winner), len(side))
            nodes, games = nodes[place], games[nodes[place]]
            levels = self.hindsight.entry(groups[nodes], met[nodes] / games)
            who, place = np.unique(new, return_inverse=True)
            level = np.bincount(place, games * levels) / np.bincount(place, games)
            self.field.admit(who, level, self.hindsight.first_credit)

    def _newcomers(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Those of these nodes' members who have not played, and the places of their nodes."""
        who, place = self.lineups.members(self.roster.side.take(nodes))
        is_new = self.field.played.take(who) == 0
        return who[is_new], np.arange(len(nodes))[place][is_new]

    def _rate(self, step: Step, winner: Ints, loser: Ints, is_due: bool) -> tuple[Links, Floats]:
        """Move the ratings by this step's games, and give their links and their surprises."""
        games, field, settings = step.results, self.field, self.tuner.values
        evidence, noise, traits = field.evidence, self.hindsight.noise, field.traits(step.day)
        total, before = self.lineups.total, evidence.variance
        one_day = step.day if step.first_day == step.last_day else math.nan
        circumstances_of = field.circumstances(one_day)
        unearned = settings[tuning.EARNED] * field.slopes[:, tuning.EARNED]
        figures = [total(each) for each in (field.mean, traits @ settings[tuning.TRAITS], unearned)]
        doubt, weight = total(before), self.scale.count(games.grade, games.weight, is_due)

        def read(part: slice) -> Read:
            first, second, site, grade = (c[part] for c in (winner, loser, games.site, games.grade))
            gap, offset, earned = (each.take(first) - each.take(second) for each in figures)
            gap += self.hindsight.home * site
            own_home, rest = circumstances = circumstances_of(first, second, site)
            offset += settings[tuning.CIRCUMSTANCES] @ circumstances
            lead, variance = gap + offset, doubt.take(first) + doubt.take(second)
            low, high = self.scale.ranges(grade)
            seen = observe(low - lead, high - lead, variance, noise)
            # In an even game a bare result is a surprise of TYPICAL_SIZE, and explains its square.
            sd = np.sqrt(noise * (1 + variance))
            bare = TYPICAL_SIZE * (2 * tail(lead / sd) - TYPICAL_SIZE * seen.surprise)
            beyond_margin = (grade >= FIRST_MARGIN) * bare * sd / seen.removed
            bonus = settings[tuning.WIN_BONUS] * beyond_margin
            precision, error = weight[part] * seen.precision, seen.error + bonus
            surprise = np.minimum(weight[part], 1) * seen.surprise
            link = offset - bonus, precision, gap + error
            slopes = own_home, rest, -beyond_margin
            return Read(*link, error, lead + earned, earned, variance, *slopes, surprise)

        found = Read(*batchwise(read, len(winner)))
        stride = 1 + len(winner) // ENOUGH_ODDS
        [is_some] = batchwise(lambda at: [(winner[at] + loser[at]) % stride == 0], len(winner))
        some = np.flatnonzero(is_some)
        outlook = self._outlook(found.lead[some], found.variance[some], games.site[some])
        self.odds.note(outlook, games.drawn[some], weight[some])

        known = (winner, loser, games.site, games.grade, games.weight, np.ones(len(winner)))
        links = Links(*known, found.offset, found.precision, found.target)
        told = evidence.add(links)
        shift = evidence.respond(evidence.net(links, found.precision * found.error))
        field.mean += shift

        whole = field.slopes.copy()
        whole[:, tuning.TRAITS] += traits
        whole, shift = total(whole), total(shift)
        force = np.empty(len(winner))

        def judge(part: slice) -> tuple[Floats, Floats]:
            new = links.batch(part)
            force[part] = new.precision * (found.error[part] - new.gaps(shift, 0))
            worth = through(new.precision, found.variance[part])
            missed = force[part] - worth * found.earned[part]
            slopes = whole.take(new.winner, axis=0)
            slopes -= whole.take(new.loser, axis=0)
            slopes[:, tuning.OWN_HOME] += found.own_home[part]
            slopes[:, tuning.REST] += found.rest[part]
            return missed @ slopes / noise, slopes.T * worth @ slopes / noise

        for scored in in_batches(judge, len(winner), tuning.GAMES_AT_ONCE):
            self.tuner.note(*scored)
        of_games = {
            tuning.OWN_HOME: found.own_home,
            tuning.REST: found.rest,
            tuning.WIN_BONUS: found.win_bonus,
        }
        field.trace(links, told, whole, of_games, force, before)
        return links, found.surprise

    def _outlook(self, lead: Floats, variance: Floats, site: Ints) -> Outlook:
        noise = self.hindsight.noise
        return Outlook(lead, noise * variance, site, noise, self.scale.draw_width)

"""The score of a game: its lead gives the margin, and the two sides' pace gives the total."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphrank.core.sparse import Floats, Ints
from graphrank.numerics.matrices import blocks
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength.margins import MEMORY
from graphrank.ratings.strength.normal import EDGE, tail
from graphrank.ratings.strength.prior import HOME
from graphrank.ratings.strength.scorelines import Chances, Scorelines, reach
from graphrank.ratings.strength.totals import Totals

if TYPE_CHECKING:
    from graphrank.ratings.strength.fit import Fit
    from graphrank.ratings.strength.posterior import Posterior

SHARE_WITH_SCORES = 0.9  # of the games, for the rest to be like them
MOST_STEPS = 600  # up to the highest likely score; finer scores are rounded
RECENT_GAMES = 3_000  # that show which scorelines occur
QUANTILES = 512  # the scorelines of each outcome that a simulation deals out
GRAIN = 0.04  # standard deviations of a performance, or of a total


def has_scores(fit: Fit) -> bool:
    told = ~np.isnan(fit.window.scores[0, fit.games])
    return bool(fit.scale.has_scores and told.mean() >= SHARE_WITH_SCORES)


class Scoring:
    """Scores are counted in `step`s, and `is_exact` if all so far have been whole numbers of them.

    Matches of each length have their own `Totals` and `Scorelines`. An `earlier` only saves time.
    """

    def __init__(self, belief: Posterior, earlier: Scoring | None = None) -> None:
        self._belief, fit = belief, belief.fit
        window, games = fit.window, fit.games
        told = np.flatnonzero(~np.isnan(window.scores[0, games]))
        scores = window.scores[:, games][:, told]
        self.step = 0.5 if (scores % 1).any() else 1.0
        self.step *= math.ceil(reach(scores[0] / self.step) / MOST_STEPS)
        self.is_exact = not (scores % self.step).any()
        counts, length = self._counted(scores), fit.terms.lengths[told]
        lead = fit.left_out(told, fit.system.leads(fit.unknowns))[0] * fit.terms.stretch(length)
        margin = lead * fit.scale.unit / self.step

        ranges, kinds = np.repeat([[-EDGE], [EDGE]], len(fit.weight), axis=1), {}
        for each in np.unique(length):
            own = np.flatnonzero(length == each)
            own = own[counts[0, own] < reach(counts[0, own])]  # the others are mistyped
            kinds[each] = own, (totals := Totals(counts[:, own], margin[own]))
            ranges[:, told[own]] = np.add.outer([-0.01, 0.01], totals.paces)
        self._fit_pace(ranges, earlier.pace if earlier and earlier.pace.window is window else None)

        paces = self.pace.left_out(told, self.pace.system.leads(self.pace.unknowns))[0]
        day, self._tables = window.day[games][told], {}
        weight = np.minimum(fit.weight[told], 1) * np.exp((day - day[-1]) / MEMORY)
        for each, (own, totals) in kinds.items():
            own = own[day[own] >= day[own[-RECENT_GAMES:][0]]]
            total = totals.expected(margin[own], paces[own])
            self._tables[each] = Scorelines(counts[:, own], margin[own], total, weight[own]), totals
        self._usual_length = max(kinds, key=lambda each: len(kinds[each][0]))

    def _fit_pace(self, ranges: Floats, earlier: Fit | None) -> None:
        """Good sides may score more between them than poor ones, so their abilities get a slope."""
        fit, moment, day = self._belief.fit, self._belief.moment, self._belief.last_day + 1
        present = np.abs(fit.window.sign[:, fit.games])
        abilities = fit.unknowns[fit.cells.of_game]
        average = np.average(abilities, weights=present)
        self.pace: Fit = fit.of_pace(ranges, ((abilities - average) * present).sum(axis=0), earlier)
        self._paces = self.pace.at(*moment)[0] + self.pace.terms.usual(day)
        self._paces += self.pace.unknowns[HOME] * (fit.at(*moment)[0] - average)

    def totals(self, matchups: Matchups) -> Floats:
        """The expected sum of each one's scores."""
        found = np.zeros(len(matchups.first))
        for rows, chances in self._chances(matchups, 1):
            found[rows] = self.step * chances.mean(chances.lines.first + chances.lines.second)
        return found

    def chance_of(self, matchups: Matchups, scores: Floats) -> Floats:
        found, counts = np.zeros(len(matchups.first)), self._counted(scores)
        for rows, chances in self._chances(matchups, 1):
            found[rows] = chances.at(counts[:, rows])
        return found

    def chances(self, matchups: Matchups) -> Iterator[tuple[Ints, Floats, Floats]]:
        """For some rows at a time: the two scores of every scoreline, and each row's chances.

        They add up to the chances and the margin of `Posterior.forecast`.
        """
        for rows, chances in self._chances(matchups, 2):
            scores = np.array([chances.lines.first.ravel(), chances.lines.second.ravel()])
            yield rows, self.step * scores, chances.every()

    def dealer(self, matchups: Matchups) -> Dealer:
        """Matchups of much the same lead and pace share their scorelines, to save time."""
        lead, _, _, sd = self._belief.outlook(matchups)
        grid = np.rint(np.array([lead / sd, self._pace_of(matchups)]) / GRAIN)
        _, examples, kind = np.unique(grid, return_index=True, return_inverse=True, axis=1)
        found = np.zeros((2, len(examples), 3, QUANTILES))
        shares = (np.arange(QUANTILES) + 0.5) / QUANTILES
        for rows, scores, chances in self.chances(matchups.at(examples)):
            margin = scores[0] - scores[1]
            order = np.lexsort([scores.sum(axis=0), np.abs(margin)])
            for outcome in 0, 1, -1:
                own = order[np.sign(margin[order]) == outcome]
                for row, below in zip(rows, chances[:, own].cumsum(axis=1), strict=True):
                    found[:, row, outcome] = scores[:, own[below.searchsorted(shares * below[-1])]]
        return Dealer(found, kind.reshape(-1, 1))

    def against_average(self, lead: Floats) -> Floats:
        """What each node, with this lead, is expected to score and concede against an average."""
        belief, (_, totals) = self._belief, self._tables[self._usual_length]
        pace = self._paces + belief.shares @ self._paces
        margin = lead / self.step
        total = totals.expected(margin, self.pace.window.members @ pace)
        return self.step * np.array([total + margin, total - margin]) / 2

    def _chances(self, matchups: Matchups, dimensions: int) -> Iterator[tuple[Ints, Chances]]:
        """For rows of one length, few enough at a time for arrays with so many scores' axes."""
        lead, outcomes, margin = self._belief.outlook(matchups)[:3]
        lead, margin = lead / self.step, margin / self.step
        pace = self._pace_of(matchups)
        for own, length in self._belief.by_length(matchups):
            table, totals = self._tables.get(length, self._tables[self._usual_length])
            for some in blocks(len(own), len(table.counts) ** dimensions):
                total = totals.expected(lead[rows := own[some]], pace[rows])
                yield rows, table.of(lead[rows], total, outcomes[:, rows], margin[rows])

    def _pace_of(self, matchups: Matchups) -> Floats:
        who, sign = self.pace.window.parts(matchups.first, matchups.second)
        added, _ = self.pace.terms.added(matchups, self._belief.last_day + 1)
        return np.asarray((np.abs(sign) * self._paces[who]).sum(axis=0) + added)

    def _counted(self, scores: Floats) -> Ints:
        """In steps, with the same winner."""
        lower = np.rint(scores.min(axis=0) / self.step)
        return np.asarray(lower + np.ceil((scores - scores.min(axis=0)) / self.step), np.int64)


class Dealer(NamedTuple):
    """The scores of simulated games."""

    quantiles: Floats  # equally likely, closest first: by side, kind, outcome (0, 1, -1) and place
    kind: Ints  # of each matchup

    def deal(
        self, outcome: Ints, performance: Floats, lead: Floats, sd: Floats, band: Floats | float
    ) -> Floats:
        """The two scores, by matchup and run: the further out a performance, the wider a win.

        `lead` and `sd` are the performances' mean and deviation, and those within `band` are draws.
        """
        beyond = tail((np.abs(performance) - outcome * lead) / sd)
        beyond /= np.where(outcome > 0, tail((band - lead) / sd), tail((band + lead) / sd))
        share = np.where(outcome, 1 - beyond, np.abs(performance) / np.maximum(band, 1e-12))
        place = (share * QUANTILES).astype(np.intp).clip(0, QUANTILES - 1)
        place += QUANTILES * (outcome % 3 + 3 * self.kind)
        return self.quantiles.reshape(2, -1).take(place, axis=1)

"""What may happen when two entrants meet: `predict`'s chances, and the doubt that games share.

A game's performance is a lead, plus the error in the two sides' abilities, plus luck. The errors
come from the posterior of `strength`, and stay the same through a tournament. The lead is set so
that each game alone has just the chances that the chosen method gives it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import ndtr, ndtri

from graphrank.analysis.forecast.chances import connected, forecast, seasons_needed
from graphrank.analysis.tournaments.formats import Format, Series
from graphrank.analysis.uncertainty.beliefs import STRENGTH, Belief, of_differences, posterior_of
from graphrank.analysis.uncertainty.scorelines import Scorelines, performance_spread
from graphrank.core.games import Games
from graphrank.core.graph import Floats, Ints
from graphrank.core.narrowing import pools_of, select_pools
from graphrank.core.notes import warn
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.spec import Spec
from graphrank.ratings.strength.scoring import Dealer

SURE = 1e-15
NODES, WEIGHTS = hermegauss(24)


@dataclass(frozen=True, eq=False)
class Odds:
    """`win` and `draw` are indexed by the first side's site (0, 1 or -1) and the two entrants."""

    win: Floats
    draw: Floats
    covariance: Floats  # of the errors in ability, where a game's luck has variance 1
    scorelines: Scorelines
    spread: float  # of the performances that those came from, in the same unit
    belief: Belief | None = None  # of the entrants, for their scores

    def dealer(self, first: Ints, second: Ints, site: Ints) -> Dealer | None:
        """Of these meetings' scores, if the games have any."""
        if self.belief is None or not (scoring := self.belief.posterior.scoring()):
            return None
        nodes, undated = self.belief.nodes, np.full(len(first), np.nan)
        return scoring.dealer(Matchups(nodes[first], nodes[second], site, undated, undated))

    @cached_property
    def decided(self) -> Floats:
        """The chance to win a game that must have a winner."""
        return self.win / (1 - self.draw)

    @cached_property
    def doubt(self) -> Floats:
        """The standard deviation of the error in the gap between two entrants."""
        return np.asarray(np.sqrt(of_differences(self.covariance)))

    @cached_property
    def lead(self) -> Floats:
        return self.lead_for(self.decided)

    @cached_property
    def draw_bounds(self) -> tuple[Floats, Floats]:
        return self.lead_for(self.win), self.lead_for(self.win + self.draw)

    def lead_for(self, chance: Floats) -> Floats:
        """The lead with which a performance is above 0 this often."""
        return np.asarray(ndtri(chance.clip(SURE, 1 - SURE)) * np.hypot(1, self.doubt))

    def errors(self, runs: int, random: np.random.Generator) -> Floats:
        """A row for each entrant and a column for each run."""
        return np.asarray(self._root @ random.standard_normal((len(self._root), runs), np.float32))

    def to_win(self, plan: Format, series: Series, first: Ints, second: Ints) -> Floats:
        """The chance that the first entrant wins a series against the second."""
        cells = [(plan.sites(first, second, site), first, second) for site in series.sites]
        if not cells[1:]:
            return np.asarray(self.decided[cells[0]])
        error = np.multiply.outer(NODES, self.doubt[first, second])
        # The chance of at least 0, 1, ... wins in the games so far, given the error.
        at_least = np.zeros((series.needs[0] + 1, *error.shape))
        at_least[0] = 1
        for cell in cells:
            at_least[1:] += ndtr(self.lead[cell] + error) * (at_least[:-1] - at_least[1:])
        return np.asarray(WEIGHTS @ at_least[-1] / WEIGHTS.sum())

    @cached_property
    def _root(self) -> Floats:
        variances, axes = np.linalg.eigh(self.covariance)
        return np.asarray(axes * np.sqrt(variances.clip(0)) @ axes.T, np.float32)


def odds_among(games: Games, spec: Spec, fields: Sequence[Ints], *, hosts: bool) -> list[Odds]:
    """The odds within each field of rows of `competitors`.

    Without `hosts` all claims are equal, so only the odds on neutral ground are needed.
    """
    sites = [0, 1, -1] if hosts else [0]
    asked = [_meetings(len(rows), sites) for rows in fields]
    first, second = np.hstack([rows[own[:2]] for rows, own in zip(fields, asked, strict=True)])
    site = np.concatenate([own[2] for own in asked])
    posterior, scorelines = posterior_of(games, spec), Scorelines.lately(games)
    spread = performance_spread(posterior, games) / posterior.noise

    spec.check(games)
    numbered = replace(games, competitors=games.competitors.with_row_index("node"))
    window = select_pools(numbered, pools_of(games, selected=True), seasons_needed(spec))
    nodes = np.searchsorted(window.competitors["node"].to_numpy(), [first, second])
    if not connected(window, spec, *nodes).all():
        warn("no chain of games connects some entrants, so their chances are a guess.")
    undated = np.full(len(site), np.nan), np.full(len(site), np.inf)
    if spec.method is STRENGTH:  # the same as its forecast, without a second fit
        chances = np.array(posterior.forecast(Matchups(first, second, site, *undated))[:2])
    else:
        chances = np.array(forecast(window, spec, Matchups(nodes[0], nodes[1], site, *undated))[:2])

    odds = []
    answers = np.split(chances, np.cumsum([own.shape[1] for own in asked])[:-1], axis=1)
    for rows, (one, other, at), (won, drawn) in zip(fields, asked, answers, strict=True):
        covariance = (belief := Belief(posterior, games, rows)).covariance(np.eye(len(rows)))
        win, draw = np.zeros((2, len(sites), *covariance.shape))
        win[at, one, other], win[-at, other, one] = won, 1 - won - drawn
        draw[at, one, other] = draw[-at, other, one] = drawn
        odds.append(Odds(win, draw, covariance / posterior.noise**2, scorelines, spread, belief))
    return odds


def _meetings(size: int, sites: Sequence[int]) -> Ints:
    """Rows of first entrants, second entrants and sites."""
    pairs = np.triu_indices(size, 1)
    return np.hstack([[*pairs, np.full(len(pairs[0]), site)] for site in sites])

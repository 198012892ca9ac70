"""What is expected of abilities before any result is seen. docs/strength.md has the equations.

Variances are in units of a game's noise variance.
"""

import math

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.csgraph import connected_components

from graphrank.core.sparse import Floats, Ints, square, totals, with_values
from graphrank.numerics.laplacian import Laplacian
from graphrank.ratings.strength.circumstances import YEAR
from graphrank.ratings.strength.window import Window

# An own part is the sum of four terms. Each loses its correlation over so many years, and at this
# rate with each new season. The games decide their variances, starting from these.
YEARS = np.array([100, 8, 3, 0.4])
TURNOVER = np.array([0, 0, 0.3, 0])
USUAL_VARIANCES, LOG_VARIANCE_SD = np.array([0.1, 0.05, 0.1, 0.035]), 0.8

LATEST_PERIOD, PERIOD_GROWTH = 10, 1.8  # its days, and how much longer each earlier one is
MOST_SEASONS_APART = 4  # earlier seasons may share a period

# Variances, as shares of an own part's: of a standing's step, a newcomer and a named group.
STEP_SHARE, NEWCOMER_SHARE, GROUP_SHARE = 0.8, 1.35, 0.3
SCHEDULE_YEARS = 2.0  # over which a game fades from the schedule
# Everyone counts as having also met some average opponents, above all those with few games. Their
# share falls with the root of the island's size, so that its halves may differ alike at any size.
STRANGERS, STRANGERS_A_GAME = 20.0, 0.55
ISLAND_STIFFNESS = 100.0  # holds at 0 the mean standing of a group that meets nobody else
FEW_GAMES = 3
# The last three unknowns: the slopes on hosting and on rarity, and home advantage.
HOSTING, RARITY, HOME = range(-3, 0)
SLOPE_MEANS, SLOPE_SDS = np.array([0.6, -0.5, 0.2]), np.array([0.6, 0.7, 0.11])


class Periods:
    """Spans in which an ability counts as constant: short for recent games, and long for old."""

    def __init__(self, day: Floats, season: Ints) -> None:
        by_age = np.log1p((day[-1:] - day) / LATEST_PERIOD) / math.log(PERIOD_GROWTH)
        seasons_ago = np.minimum(season.max(initial=0) - season, MOST_SEASONS_APART)
        label = by_age.astype(np.intp) * (MOST_SEASONS_APART + 1) + seasons_ago
        self.of_game: Ints = (np.cumsum(np.bincount(label) > 0) - 1)[label]
        games = np.bincount(self.of_game)
        self.count = len(games)
        self.day = np.bincount(self.of_game, day) / games
        self.season = np.bincount(self.of_game, season) / games

    def correlations(self, day: Floats, season: Floats) -> Floats:
        """Indexed by term, by each of these moments, and by period."""
        years = np.abs(np.subtract.outer(day, self.day)) / YEAR
        seasons = np.abs(np.subtract.outer(season, self.season))
        apart = np.multiply.outer(1 / YEARS, years) + np.multiply.outer(TURNOVER, seasons)
        return np.asarray(np.exp(-apart))


class Levels:
    """level = `around` @ standings + `effects` @ coefficients, from the schedule alone.

    A standing is its opponents' mean standing plus a step. The steps add up in a group that
    keeps to itself, so conferences and tiers need no names. The coefficients are those of the named
    groups and of two signs: the weak travel more, and outsiders appear in few weeks.
    """

    def __init__(self, window: Window, games: slice, weight: Floats) -> None:
        who, present, size = window.who[:, games], np.abs(window.sign[:, games]), window.size
        day, side = window.day[games], len(window.who) // 2
        faded = weight * np.exp((day - day[-1:]) / (SCHEDULE_YEARS * YEAR))
        meetings = present[:side, None] * present[side:] * (faded / side)
        ends = np.broadcast_arrays(who[:side, None], who[side:])
        self._won = won = square(size, ends[0].ravel(), ends[1].ravel(), meetings.ravel()).tocsr()
        met = csr_array(won + won.T)
        degree = met @ np.ones(size)
        self.has_played, self.kinds = degree > 0, window.kinds
        island = connected_components(met, connection="strong")[1]
        volume = np.maximum(np.bincount(island, degree), 1e-300)
        # A row for each group that meets nobody else, which takes its members' mean.
        self.islands = csr_array((degree / volume[island], (island, np.arange(size))))
        strangers = STRANGERS_A_GAME * degree / np.sqrt(np.bincount(island))[island]
        strangers += STRANGERS / (1 + degree) ** 2
        shares = np.repeat(1 / (degree + strangers), np.diff(met.indptr))
        self.around = with_values(met, met.data * shares)
        # Many games tie a standing closely to those around it. Partners' levels add up.
        self._firmness = side * (degree + 1) / (1 + self.mean(degree))

        # Weeks count and not games, since in a knockout each win earns another game.
        self._weeks = totals(who.ravel(), window.opens_week[:, games].ravel(), size)
        hosted = (window.sign[:, games] * window.site[games] > 0) * faded
        hosting = totals(who.ravel(), hosted.ravel(), size) / (degree + FEW_GAMES)
        rarity = 1 / (np.maximum(self._weeks, 1) + 1)
        signs = np.column_stack([hosting - self.mean(hosting), rarity - self.mean(rarity)])
        self.effects, self.crossing = csr_array(signs), np.zeros(0)
        if window.groups.shape[1]:
            self.groups = groups = _groups(window, games, faded)
            self.effects, self.members = csr_array(hstack([groups, self.effects])), groups.T
            # The share of the games that is between each group and the rest.
            crossing = degree @ groups.power(2) - np.ones(size) @ groups.multiply(met @ groups)
            self.crossing = 2 * side * crossing / max(degree.sum(), 1e-300)
        # From standings and coefficients to the sums that the three matrices take of them.
        self.sums = _stacked((self.around, 0), (self.effects, size), (self.islands, 0))
        self.transposed = self.sums.T
        self.squares = with_values(self.transposed, self.sums.data**2)

    def mean(self, values: Floats) -> float:
        """Over those who have played."""
        return float(values @ self.has_played / max(1, self.has_played.sum()))

    def precisions(self, own_variance: float, group_variances: Floats) -> Floats:
        """Of the standings' steps, then of the coefficients, and last of home advantage."""
        steps = self._firmness / (STEP_SHARE * own_variance)
        return np.concatenate([steps, 1 / group_variances[self.kinds], SLOPE_SDS**-2])

    def schedule(self, precision: float, steps: Floats) -> Laplacian:
        """What holds standings that move with their abilities, given all games' `precision`."""
        held = steps * (1 - self.around.sum(axis=1)) ** 2
        return Laplacian((self._won * (precision / self._won.sum())).tocoo(), held)

    def next_rarity(self) -> Floats:
        """How each rarity changes when the week of the next game counts too."""
        return np.asarray(1 / (self._weeks + 2) - 1 / (np.maximum(self._weeks, 1) + 1))


def _stacked(*parts: tuple[csr_array, int]) -> csr_array:
    """These matrices one below another, each from its own column on."""
    values = np.concatenate([part.data for part, _ in parts])
    columns = np.concatenate([part.indices + first for part, first in parts], dtype=np.int32)
    lengths = np.concatenate([[0], *(np.diff(part.indptr) for part, _ in parts)])
    shape = len(lengths) - 1, max(part.shape[1] + first for part, first in parts)
    return csr_array((values, columns, lengths.cumsum(dtype=np.int32)), shape)


def _groups(window: Window, games: slice, faded: Floats) -> csr_array:
    """Each competitor's share in each named group, by where it has played most lately."""
    nodes, recent = window.members.shape[0], faded**4
    played = totals(window.winner[games], recent, nodes) + totals(
        window.loser[games], recent, nodes
    )
    weights = window.members.T @ diags_array(played)
    whole = np.maximum(weights @ np.ones(nodes), 1e-300)
    return csr_array(diags_array(1 / whole) @ weights @ window.groups)

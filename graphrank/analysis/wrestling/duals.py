"""Dual meets: one between two schools, or each school against the rest.

A bout's performance is normal, as in the posterior of `strength`. Its sign says who wins, and its
size how: the widest performances are falls, as often as falls have lately occurred.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from graphrank.analysis.uncertainty.beliefs import Belief, of_differences, posterior_of
from graphrank.analysis.uncertainty.scorelines import Scorelines, performance_spread
from graphrank.analysis.wrestling.scoring import FALL, IN_DUAL, grades
from graphrank.analysis.wrestling.squads import STRINGS, Squads
from graphrank.core.games import POOL
from graphrank.core.graph import Floats, Ints
from graphrank.core.results import Result

RUNS = 100_000
MOST_OPPONENTS = 200
EMPTY = -1
RANGE = (0.05, 0.95)
# The first side's lead in team points after one bout, from losing by a fall to winning by one.
LEADS = np.concatenate([-IN_DUAL[::-1], IN_DUAL])
POINTS = np.c_[LEADS, -LEADS].clip(0)  # what each side scores then
LOST, WON = FALL, FALL + 1  # the places of the two decisions among them


@dataclass(frozen=True, repr=False)
class Dual(Result):
    result: pl.DataFrame  # one row, with the chances and the expected score
    bouts: pl.DataFrame  # a row for each weight
    scores: pl.DataFrame  # a row for each team score, the likeliest first


class Mat:
    """Forecasts bouts and duals among one season's wrestlers, from the posterior of `strength`."""

    def __init__(self, squads: Squads) -> None:
        self.squads, games = squads, squads.games
        self.posterior = belief = posterior_of(games, None)
        spread = performance_spread(belief, games)
        wins = grades(Scorelines.lately(games).table.filter(~pl.col("drawn")))
        narrower = np.cumsum(np.bincount(wins, minlength=len(IN_DUAL)))[:-1] / len(wins)
        sizes = spread * ndtri((1 + narrower) / 2)
        self._edges = np.concatenate([-sizes[::-1], [0], sizes])  # between the `LEADS`
        self._pool = squads.wrestlers.select(*POOL[:2], division=pl.lit("")).head(1)

    def dual(
        self,
        lineups: pl.DataFrame,
        schools: tuple[str, str],
        site: int,
        random: np.random.Generator,
        runs: int = RUNS,
    ) -> Dual:
        """The dual between two schools of `lineups`. The site is seen from the first."""
        cards, starts = self._cards(lineups, list(schools))
        held = (cards != EMPTY).any(axis=(0, 2))
        cards, starts = cards[:, held], starts[:, held]
        by_pair, leads = self._wrestle(cards, starts, site, random, runs)
        ours, theirs = leads.clip(0).sum(axis=1), (-leads).clip(0).sum(axis=1)
        expected = np.einsum("wi,wj,wijl->l", *starts, by_pair) @ POINTS
        chances = by_pair[:, 0, 0]
        points = (chances @ POINTS).T
        low, high = np.quantile(ours - theirs, RANGE, method="nearest")
        result = {
            "first": schools[0],
            "second": schools[1],
            "win": np.mean(ours > theirs),
            "tie": np.mean(ours == theirs),
            "loss": np.mean(ours < theirs),
            "first_points": expected[0],
            "second_points": expected[1],
            "margin_low": low,
            "margin_high": high,
        }
        starters = pl.DataFrame(cards[..., 0].T, ["first", "second"])
        nodes = starters.select(pl.all().replace(EMPTY, None))
        who = self.squads.games.competitors
        bouts = {
            "weight": np.array(self.squads.weights)[held],
            **{side.name: who["name"].gather(side).fill_null("(forfeit)") for side in nodes},
            "win": chances[:, WON:].sum(axis=1),
            "bonus_win": chances[:, WON + 1 :].sum(axis=1),
            "bonus_loss": chances[:, :LOST].sum(axis=1),
            "first_points": points[0],
            "second_points": points[1],
            "first_starts": starts[0, :, 0],
            "second_starts": starts[1, :, 0],
            **{f"{side.name}_id": who["id"].gather(side) for side in nodes},
        }
        scores = (
            pl.DataFrame({"first_points": ours, "second_points": theirs})
            .group_by(pl.all())
            .agg(chance=pl.len() / runs)
            .sort("chance", "first_points", "second_points", descending=True)
        )
        return Dual(*map(self._pooled, (pl.DataFrame([result]), pl.DataFrame(bouts), scores)))

    def ranking(self, lineups: pl.DataFrame) -> pl.DataFrame:
        """Schools by their mean lead in duals with those that fill over half the weights."""
        schools = lineups["school"].unique().sort()
        cards = self._cards(lineups, schools.to_list())[0][..., 0]
        filled = (cards != EMPTY).sum(axis=1)
        rivals = np.flatnonzero(2 * filled > filled.max())
        if len(rivals) < 2:
            rivals = np.arange(len(cards))
        mean, variance = self.posterior.mean, self.posterior.own_variance
        if len(rivals) > MOST_OPPONENTS:  # an even sample, from the weakest to the strongest
            strength = np.where(cards == EMPTY, mean.min(), mean[cards]).sum(axis=1)
            even = np.linspace(0, len(rivals) - 1, MOST_OPPONENTS).round().astype(int)
            rivals = rivals[np.argsort(strength[rivals], kind="stable")[even]]
        points = np.zeros((len(cards), 2))
        for rival in rivals:
            own, other = np.broadcast_arrays(cards, cards[rival])
            spread = self.posterior.noise**2 + variance[own] + variance[other]
            lead = self._lead(own, other, 0) * np.sqrt(spread)
            chances = self._chances(own, other, lead, spread).sum(axis=1)
            chances[rival] = 0
            points += chances @ POINTS
        points /= np.maximum(1, len(rivals) - np.isin(np.arange(len(cards)), rivals))[:, None]
        margin = pl.Series("margin", points[:, 0] - points[:, 1])
        table = pl.DataFrame(points, ["scored", "conceded"], orient="row")
        table = table.select(schools.alias("name"), margin, pl.all())
        rank = pl.col("margin").round(9).rank("min", descending=True).cast(pl.Int64)
        ranked = table.select(rank.alias("rank"), pl.all(), weights=filled)
        return self._pooled(ranked.sort("rank", "name"))

    def _cards(self, lineups: pl.DataFrame, schools: list[str]) -> tuple[Ints, Floats]:
        """The wrestlers' nodes and their chances to start, by school, weight and string."""
        weights = self.squads.weights
        listed = lineups.filter(pl.col("school").is_in(schools))
        row = listed["school"].cast(pl.Enum(schools)).to_physical().to_numpy()
        column = listed["division"].cast(pl.Enum(weights)).to_physical().to_numpy()
        cell = row, column, listed["string"].to_numpy()
        shape = len(schools), len(weights), STRINGS
        cards, starts = np.full(shape, EMPTY), np.zeros(shape)
        starts[..., 0] = 1
        cards[cell], starts[cell] = listed["node"], listed["starts"]
        return cards, starts

    def _lead(self, first: Ints, second: Ints, site: int) -> Floats:
        """In standard deviations, such that each bout has the chance that `predict` gives it."""
        belief = self.posterior
        gap = belief.mean[first] - belief.mean[second]
        doubt = belief.own_variance[first] + belief.own_variance[second]
        win, _, loss = belief.chances(first, second, np.full(gap.shape, site), gap, doubt)
        return np.asarray(ndtri(win / (win + loss)))

    def _wrestle(
        self, cards: Ints, starts: Floats, site: int, random: np.random.Generator, runs: int
    ) -> tuple[Floats, Ints]:
        """The chances of the `LEADS` by weight and pair of strings, and the leads of each run."""
        belief = self.posterior
        nodes, places = np.unique(cards, return_inverse=True)
        places = places.reshape(cards.shape)
        one, other = np.broadcast_arrays(places[0, :, :, None], places[1, :, None, :])
        first, second = nodes[one], nodes[other]
        # An empty corner borrows a node, and its performance is never read.
        covariance = Belief(belief, self.squads.games, nodes.clip(0)).covariance(np.eye(len(nodes)))
        variance = belief.noise**2 + of_differences(covariance)[one, other]
        lead = self._lead(first, second, site) * np.sqrt(variance)
        chances = self._chances(first, second, lead, variance)

        lots = random.random((2, runs, cards.shape[1], 1))
        strings = (lots > starts.cumsum(axis=2)[:, None, :, :-1]).sum(axis=3)
        bout, run = (np.arange(cards.shape[1]), *strings), np.arange(runs)[:, None]
        errors = random.multivariate_normal(
            np.zeros(len(nodes)), covariance, runs, check_valid="ignore"
        )
        performance = random.normal(lead[bout], belief.noise)
        performance += errors[run, one[bout]] - errors[run, other[bout]]
        forfeits = IN_DUAL[FALL] * ((second == EMPTY).astype(int) - (first == EMPTY))[bout]
        wrestled = LEADS[np.searchsorted(self._edges, performance)]
        return chances, np.where(forfeits, forfeits, wrestled)

    def _chances(self, first: Ints, second: Ints, lead: Floats, variance: Floats) -> Floats:
        """The chance of each of the `LEADS`, along a last axis. A double forfeit scores nothing."""
        below = ndtr((self._edges - lead[..., None]) / np.sqrt(variance)[..., None])
        chances: Floats = np.diff(below, prepend=0, append=1)
        chances[(first == EMPTY) | (second == EMPTY)] = 0
        chances[(first == EMPTY) & (second != EMPTY), 0] = 1
        chances[(first != EMPTY) & (second == EMPTY), -1] = 1
        return chances

    def _pooled(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.join(self._pool, how="cross", maintain_order="left")

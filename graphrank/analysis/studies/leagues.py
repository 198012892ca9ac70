"""Does a method recover the order of two linked leagues from chance results? (Choy, 2013)

Everybody in a league meets once, and i beats j with probability s[i] / (s[i] + s[j]).
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import chdtri

from graphrank.analysis.studies.batches import check_single_ratings, rate_seasons, responses
from graphrank.analysis.studies.patterns import schedules, team_names
from graphrank.analysis.studies.scenarios import Abilities, Pattern, as_matrix
from graphrank.core.errors import InputError
from graphrank.core.graph import Floats, Ints
from graphrank.core.interface import option
from graphrank.core.notes import warn
from graphrank.core.parallel import run_all
from graphrank.numerics.streams import seeded
from graphrank.ratings.rating import tie_margin
from graphrank.ratings.spec import Spec

SEASONS, SEASONS_IF_RATED_SINGLY, MOST_SEASONS = 10_000, 200, 10_000_000
RESULTS_AT_ONCE = 100_000
LIGHTEST, HEAVIEST = 1e-3, 1e3


class Rater(NamedTuple):
    """A method, with a weight for the links, on one schedule."""

    spec: Spec
    link_weight: float
    weight: Floats
    terms: Floats | None  # the `responses` of a linear method


class Cell(NamedTuple):
    league: str
    pattern: str
    teams: Sequence[str]
    ability: Floats
    first: Ints
    second: Ints
    upset_chance: Floats
    raters: Sequence[Rater]


def simulate_leagues(
    specs: Sequence[Spec],
    leagues: Mapping[str, Abilities],
    patterns: Mapping[str, Pattern],
    weights: Sequence[float],
    *,
    seasons: int | None,
    seed: int,
    expected: bool,
    by_team: bool,
) -> pl.DataFrame:
    """Records for each method, weight of a link, league and pattern."""
    if not weights or not all(LIGHTEST <= weight <= HEAVIEST for weight in weights):
        raise InputError(f"A link weight must lie between {LIGHTEST:g} and {HEAVIEST:g}.")
    singly = [spec for spec in specs if not spec.method.linear]
    if seasons is None:
        seasons = SEASONS_IF_RATED_SINGLY if singly else SEASONS
    if not 1 <= seasons <= MOST_SEASONS:
        raise InputError(f"Simulate 1 to {MOST_SEASONS:,} seasons, not {seasons:,}.")
    if singly and expected:
        warn(
            "%s is not linear in the results, so its scores for the expected results can be far "
            "from its mean scores. Leave out %s to simulate.",
            singly[0],
            option("expected"),
        )
    elif singly:
        count = seasons * len(singly) * len(weights) * len(leagues) * len(patterns)
        remedy = f"Lower {option('seasons')}, or choose fewer leagues or patterns."
        check_single_ratings(singly[0], count, remedy)
    cells = _cells(leagues, patterns, list(product(specs, dict.fromkeys(weights))), not expected)
    means = run_all(_expect if expected else partial(_simulate, seasons, seed), cells, "Simulating")
    records = [
        record | {"seasons": None if expected else seasons}
        for index in range(len(cells[0].raters))
        for cell, mean in zip(cells, means, strict=True)
        for record in _records(cell, cell.raters[index], *mean[index], by_team=by_team)
    ]
    return pl.DataFrame(records, schema_overrides={"seasons": pl.Int64})


def _cells(
    leagues: Mapping[str, Abilities],
    patterns: Mapping[str, Pattern],
    cases: Sequence[tuple[Spec, float]],
    simulated: bool,
) -> list[Cell]:
    planned = {}  # leagues of one size share a pattern's schedule
    cells = []
    for (league, (east, west)), (name, pattern) in product(leagues.items(), patterns.items()):
        sizes = len(east), len(west)
        if (name, sizes) not in planned:
            first, second = schedules(as_matrix(name, pattern, *sizes)[None])
            links = (first[0] < len(east)) & (second[0] >= len(east))
            raters = []
            for spec, link_weight in cases:
                weight, terms = np.where(links, link_weight, 1.0), None
                if simulated and spec.method.linear:
                    (terms,) = responses(spec, sum(sizes), first, second, len(weight), weight)
                raters.append(Rater(spec, float(link_weight), weight, terms))
            planned[name, sizes] = first[0], second[0], raters
        names, (first, second, raters) = team_names(max(sizes)), planned[name, sizes]
        teams = names[0][: len(east)] + names[1][: len(west)]
        ability = np.array([*east, *west], float)
        upset_chance = 1 / (1 + ability[first] / ability[second])
        cells.append(Cell(league, name, teams, ability, first, second, upset_chance, raters))
    return cells


def _simulate(seasons: int, seed: int, cell: Cell) -> Floats:
    """Per rater, each team's mean score and mean rank. All raters see the same seasons."""
    random, shuffling = (seeded(seed, cell.league, cell.pattern, use) for use in range(2))
    games = len(cell.first)
    cutoff = (cell.upset_chance * (2**32 - 1)).astype(np.uint32)
    sums = np.zeros((len(cell.raters), 2, len(cell.teams)))
    for start in range(0, seasons, step := max(2, RESULTS_AT_ONCE // games)):
        count = min(step, seasons - start)
        luck = random.bit_generator.random_raw((count * games + 1) // 2).view(np.uint32)
        upsets = luck[: count * games].reshape(count, games) < cutoff
        as_numbers, order = upsets.astype(float).T, None
        for total, rater in zip(sums, cell.raters, strict=True):
            if rater.terms is not None:
                scores = rater.terms[:, 1:] @ as_numbers + rater.terms[:, :1]
            else:
                if order is None:  # of play, which matters to methods such as Elo
                    order = shuffling.random(upsets.shape).argsort(axis=1)
                first, second = cell.first[order], cell.second[order]
                upset = np.take_along_axis(upsets, order, axis=1)
                sides = np.where(upset, second, first), np.where(upset, first, second)
                scores = rate_seasons(rater.spec, len(cell.teams), *sides, rater.weight[order]).T
            total += scores.sum(axis=1), _summed_ranks(scores)
    return sums / seasons


def _expect(cell: Cell) -> Floats:
    """The same for one season in which each side wins its expected share of every game."""
    winner, loser = np.hstack([[cell.first, cell.second], [cell.second, cell.first]])[:, None]
    shares = np.concatenate([1 - cell.upset_chance, cell.upset_chance])
    means = []
    for rater in cell.raters:
        weight = shares * np.tile(rater.weight, 2)
        scores = rate_seasons(rater.spec, len(cell.teams), winner, loser, weight)
        means.append((scores[0], _summed_ranks(scores.T)))
    return np.array(means)


def _summed_ranks(scores: Floats) -> Floats:
    """Over the seasons, which are the columns. Ties share their mean rank; unrated is last.

    For 16 teams, counting is over twice as fast as `scipy.stats.rankdata`, which sorts.
    """
    teams, seasons = scores.shape
    tie = tie_margin(scores[:, 0])
    scores = np.fmax(scores, -np.inf)
    ahead = [np.count_nonzero(scores > own + tie) for own in scores]
    behind = [np.count_nonzero(scores < own - tie) for own in scores]
    return np.asarray((seasons * (teams + 1) + np.subtract(ahead, behind)) / 2)


def _records(
    cell: Cell, rater: Rater, score: Floats, mean_rank: Floats, *, by_team: bool
) -> list[dict[str, Any]]:
    true_rank = _summed_ranks(cell.ability[:, None])
    position = _summed_ranks(-mean_rank[:, None])
    record = {"method": rater.spec.text, "league": cell.league, "pattern": cell.pattern}
    case = record | {"weight": rater.link_weight}
    if by_team:
        names = "team", "ability", "true_rank", "mean_score", "mean_rank", "position"
        columns = cell.teams, cell.ability, true_rank, score, mean_rank, position
        return [case | row for row in pl.DataFrame(columns, names, orient="col").to_dicts()]
    chi2, unsorted = np.sum(([position, mean_rank] - true_rank) ** 2 / true_rank, axis=1).tolist()
    # As published: the 99% point of chi-squared per degree of freedom, 2.038 for 16 teams.
    freedom = len(cell.teams) - 1
    threshold = math.floor(1000 * chdtri(freedom, 0.01) / freedom) / 1000
    return [case | {"chi2": chi2, "fits": chi2 < threshold, "chi2_mean_rank": unsorted}]

"""How well does each method recover known strengths on a real schedule?

The strengths resemble those that the real results suggest. They owe nothing to `strength`, which
a study would favour if it drew them from that posterior.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri
from scipy.stats import rankdata

from graphrank.analysis.structure.pooled import Pooled
from graphrank.analysis.studies.batches import check_single_ratings
from graphrank.analysis.uncertainty.replays import Replay
from graphrank.analysis.uncertainty.scorelines import known_margins
from graphrank.core.errors import InputError
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Bools, Floats, Graph, Ints, pool_graphs
from graphrank.core.interface import option
from graphrank.core.parallel import run_all
from graphrank.core.sparse import group_means
from graphrank.numerics.streams import seeded
from graphrank.ratings.bradley_terry import bradley_terry
from graphrank.ratings.least_squares import fit_margins
from graphrank.ratings.rating import ranks
from graphrank.ratings.spec import Spec, parse_method

METHODS = ("strength", "colley", "rpi", "win-pct", "elo", "pagerank", "massey")
MOST_GAMES_RATED = 500_000_000
MEASURES = ("rank_error", "rank_correlation", "conference_bias")
LOG_ODDS_NOISE = 1.7  # the normal noise whose chances come closest to the logistic curve
LOG_ODDS_PRIOR = 3.0
# What is usual, and the observations that it is worth: the share of the margins' variance that is
# luck, and the variance of abilities within a group against that.
LUCK, SPREAD, GUESS_WORTH = 0.6, 0.5, 2.0
LEAST_REAL = 0.25  # of the variance between groups
ROUNDS = 50


class World(NamedTuple):
    replay: Replay
    ability: Floats  # as far as the results tell it
    sd: Floats  # of the part that is drawn afresh for each season
    group: Ints
    regular: Bools  # those whose ranks are judged


def replay_schedule(games: Games, specs: Sequence[Spec], seasons: int, seed: int) -> pl.DataFrame:
    """The `MEASURES` of each method in each pool. Without `specs`, those of the usual methods."""
    if seasons < 2:
        raise InputError(f"Simulate at least 2 seasons, not {seasons}.")
    pooled = Pooled(games)
    pools = list(pool_graphs(pooled.games))
    if not specs:
        scored = all(known_margins(graph) is not None for _, _, graph in pools)
        specs = [parse_method(name) for name in METHODS if scored or name != "massey"]
    remedy = f"Lower {option('seasons')}, or choose fewer methods or pools."
    check_single_ratings(specs[0], seasons * len(specs) * len(pools), remedy)
    if (work := seasons * len(specs) * len(pooled.games)) > MOST_GAMES_RATED:
        raise InputError(
            f"This study would rate {work:,} games; the limit is {MOST_GAMES_RATED:,}. {remedy}"
        )
    worlds = [_world_like(graph, pooled.group[at], pooled.regular[at]) for _, at, graph in pools]
    tasks = list(product(worlds, range(seasons)))
    measured = run_all(partial(_replay, specs, seed), tasks, "Replaying")
    by_pool = np.reshape(measured, (len(pools), seasons, len(specs), len(MEASURES)))
    columns: dict[str, Any] = {"method": [spec.text for spec in specs] * len(pools)}
    for name, values in zip(MEASURES, np.moveaxis(by_pool, -1, 0), strict=True):
        columns[name] = values.mean(axis=1).ravel()
        columns[f"{name}_se"] = values.std(axis=1, ddof=1).ravel() / np.sqrt(seasons)
    about = pl.DataFrame([pool for pool, _, _ in pools for _ in specs])
    table = pl.DataFrame(columns).with_columns(pl.lit(seasons, pl.Int64).alias("seasons"), *about)
    return table.fill_nan(None).sort(*POOL, "rank_error", maintain_order=True)


def _replay(specs: Sequence[Spec], seed: int, task: tuple[World, int]) -> Floats:
    (replay, mean, sd, group, regular), season = task
    ability = (random := seeded(seed, season)).normal(mean, sd)
    graph, truth = replay.play(ability, random), (ability[regular], group[regular])
    return np.array([_measure(spec(graph).scores[regular], *truth) for spec in specs])


def _measure(scores: Floats, ability: Floats, group: Ints) -> tuple[float, float, float]:
    """The `MEASURES` of one ranking. Ties share their mean rank; the unrated come last."""
    size = len(scores)
    rated = np.sum(~np.isnan(scores))
    rank = (ranks(scores) + rated + 1 - ranks(-scores)) / 2
    rank[np.isnan(rank)] = (rated + 1 + size) / 2
    truth = ranks(ability)
    correlation = np.corrcoef(rank, truth)[0, 1] if np.ptp(rank) else 0.0
    level = (np.bincount(group, ability) / np.maximum(np.bincount(group), 1))[group]
    bias = np.nan
    if np.ptp(level):
        strong = level > min(np.median(level), level[level < level.max()].max())
        design = np.column_stack([strong, truth, np.ones(size)])
        bias = np.linalg.lstsq(design, truth - rank)[0][0]
    return float(np.abs(rank - truth).mean()), correlation, bias


def _world_like(graph: Graph, group: Ints, regular: Bools) -> World:
    """Strengths with the games' variance between and within groups, less sampling variance."""
    margin, weight = known_margins(graph), graph.weight / graph.weight.mean()
    if margin is None:
        rating, noise = bradley_terry(graph, prior=LOG_ODDS_PRIOR), LOG_ODDS_NOISE
        # What the games alone say, without the prior that kept the scores finite.
        told = (1 - (rating.columns["sd"] / LOG_ODDS_PRIOR) ** 2).clip(1e-9)
        scores, error = rating.scores / told, rating.columns["sd"] ** 2 / told
    else:
        # As normal scores, so that a rout cannot outweigh a season.
        margin = ndtri(0.5 + rankdata(margin) / (2 * len(margin) + 2)) * ~graph.drawn
        rating = fit_margins(graph, margin, (), home=True)
        lead = rating.scores[graph.winner] - rating.scores[graph.loser]
        squares = weight @ (margin - lead - rating.fitted.get("home", 0.0) * graph.site) ** 2
        freedom = max(len(margin) - graph.size + graph.components.max(), 0)
        noise = np.sqrt((squares + GUESS_WORTH * LUCK) / (freedom + GUESS_WORTH))
        scores, error = rating.scores, noise**2 / graph.tally(weight, weight)

    spread = usual = SPREAD * noise**2
    for _ in range(ROUNDS):
        trust = spread / (spread + error)
        level = group_means(group, scores, trust)
        own = trust * (scores - level)
        freedom = trust @ (1 - trust / np.bincount(group, trust)[group])
        spread = (own @ own + GUESS_WORTH * usual) / (freedom + GUESS_WORTH)

    # A group's level rests on its outside games, whose luck makes the levels seem further apart.
    outside = weight * (group[graph.winner] != group[graph.loser])
    links = np.bincount(group, graph.tally(outside, outside))[group]
    luck = np.mean((links > 0) * noise**2 / links.clip(1))
    level *= np.sqrt(max(1 - luck / max(level.var(), 1e-300), LEAST_REAL))
    replay = Replay(graph, rating.fitted.get("home", 0.0), noise)
    return World(replay, level + own, np.sqrt(trust * error), group, regular)

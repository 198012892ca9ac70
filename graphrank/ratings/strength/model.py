"""`strength`: a dynamic Bayesian rating, and its forecasts."""

from __future__ import annotations

import numpy as np
import polars as pl

from graphrank.graph import Floats, Graph, Ints
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.rating import Rating

DRIFT = 2e-4
PRIOR = 0.5


def strength(graph: Graph) -> Rating:
    """Each node's strength, with its standard deviation."""
    nobody = np.zeros(0, int)
    mean, variance, home, _, _ = _filter(graph, Matchups(*[nobody] * 3, *[np.zeros(0)] * 2))
    who = _identities(graph)
    return Rating(mean[who], columns={"sd": np.sqrt(variance[who])}, fitted={"home": home})


def forecast(graph: Graph, matchups: Matchups) -> Forecast:
    """Chances and margins, each from the games before its matchup's cutoff."""
    _, _, _, (lead, draw, scale), known = _filter(graph, matchups)
    return Forecast((1 - draw) / (1 + np.exp(-1.7 * lead)), draw, lead * scale, known)


def _identities(graph: Graph) -> Ints:
    if graph.games is None:
        return np.arange(graph.size)
    return graph.games.competitors.select(pl.col("id").rank("dense") - 1).to_series().to_numpy()


def _filter(graph: Graph, matchups: Matchups) -> tuple[Floats, Floats, float, Floats, np.ndarray]:
    who = _identities(graph)
    day, margin = graph.column("date"), graph.column("margin")
    day = np.nan_to_num(day, nan=np.nanmax(day, initial=0) + 1e5 * np.isnan(day).all())
    mean, variance = np.zeros(graph.size), np.full(graph.size, PRIOR)
    seen = np.zeros(graph.size, bool)
    answers, known = np.zeros((3, len(matchups.first))), np.zeros(len(matchups.first), bool)
    days = np.unique(day)
    asked = np.searchsorted(days, matchups.cutoff)
    home = squares = scored = draws = played = 0.0
    for step in range(len(days) + 1):
        now = asked == step
        first, second = who[matchups.first[now]], who[matchups.second[now]]
        lead = mean[first] - mean[second] + home * matchups.site[now]
        answers[0, now] = lead / np.sqrt(1 + variance[first] + variance[second])
        answers[1, now] = draws / (played + 1)
        answers[2, now] = np.sqrt(squares / scored) if scored else np.nan
        known[now] = (seen[first] | seen[second]) & (lead != 0)
        if step == len(days):
            break
        variance = np.minimum(variance + DRIFT * (days[step] - days[max(step - 1, 0)]), PRIOR)
        now = day == days[step]
        first, second, site = who[graph.winner[now]], who[graph.loser[now]], graph.site[now]
        squares, scored = squares + np.nansum(margin[now] ** 2), scored + np.sum(margin[now] >= 0)
        draws, played = draws + graph.drawn[now].sum(), played + now.sum()
        size = margin[now] / np.sqrt(squares / scored if squares else 1)
        value = np.where(graph.drawn[now], 0, 0.3 + np.nan_to_num(size, nan=0.8))
        surprise = graph.weight[now] * (value - mean[first] + mean[second] - home * site)
        both = np.concatenate([first, second])
        variance = 1 / (1 / variance + np.bincount(both, np.tile(graph.weight[now], 2), graph.size))
        mean += variance * np.bincount(both, np.concatenate([surprise, -surprise]), graph.size) / 2
        home += float(surprise @ site) / (played + 20)
        seen[both] = True
    return mean, variance, home, answers, known

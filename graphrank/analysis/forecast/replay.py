"""A method's ratings as they stood at each of a series of moments."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from graphrank.core.errors import MethodError
from graphrank.core.games import SIDES, Games
from graphrank.core.graph import Floats, Graph
from graphrank.ratings.rating import Rating
from graphrank.ratings.spec import Spec


def replay(games: Games, spec: Spec, cutoffs: Floats) -> Iterator[Rating | MethodError | None]:
    """For each ascending cutoff, the rating from the games with an earlier `time`.

    Whoever had not played by then is unrated. Instead of a rating comes None while nobody has
    played, or the method's complaint while it lacks something, such as scores or a poll.
    """
    debut = np.full(games.competitors.height, np.inf)
    for side in SIDES:
        np.minimum.at(debut, games.table[side].to_numpy(), games.table["time"].to_numpy())
    if spec.method.staged and len(games) and not games.table["date"].has_nulls():
        staged = spec.method.member("stages")(Graph.of(games), cutoffs, **spec.settings)
        for cutoff, stage in zip(cutoffs, staged, strict=True):
            yield replace(stage, scores=np.where(debut < cutoff, stage.scores, np.nan))
        return
    # Nobody knows when an undated list appeared, so it can only inform what is still to come.
    published = games.rankings["date"].to_physical().cast(pl.Float64).fill_null(np.inf)
    games = replace(games, rankings=games.rankings.with_columns(published=published))
    nodes, part = np.arange(0), games
    for cutoff in cutoffs:
        active = debut < cutoff
        if spec.systems:  # a preseason poll needs no games
            active[games.rankings["competitor"].filter(published <= cutoff).to_numpy()] = True
        if active.sum() > len(nodes):
            nodes = np.flatnonzero(active)
            part = games.among(nodes)
        if not len(nodes):
            yield None
            continue
        try:
            rating = spec(Graph.of(_before(part, cutoff)))
        except MethodError as complaint:
            yield complaint
        else:
            scores = np.full(len(debut), np.nan)
            scores[nodes] = rating.scores
            yield replace(rating, scores=scores)


def _before(games: Games, cutoff: float) -> Games:
    table, rankings = games.table, games.rankings
    earlier = table["time"].to_numpy() < cutoff
    count = int(earlier.sum())
    table = table.head(count) if earlier[:count].all() else table.filter(earlier)
    if rankings.height:
        rankings = rankings.filter(rankings["published"] <= cutoff)
    return replace(games, table=table, rankings=rankings)

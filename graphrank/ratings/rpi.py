"""Winning percentage, and the RPI family built on it."""

from typing import Annotated

import numpy as np
import polars as pl

from graphrank.core.graph import Floats, Graph
from graphrank.core.sparse import with_values
from graphrank.ratings.rating import Rating, ranks
from graphrank.ratings.settings import Between, Count

WRESTLING_MINIMUM = 17


def win_pct(graph: Graph) -> Rating:
    """Wins over games, a draw counting half."""
    return Rating(per_game(graph.won, graph.played))


def rpi_simple(graph: Graph) -> Rating:
    """A quarter own percentage, half the opponents', a quarter their opponents'."""
    own = per_game(graph.won, graph.played)
    return Rating(_blend(graph, own, _of_opponents(graph, own)))


def rpi(graph: Graph, *, site: Annotated[float, Between(0, 0.99)] = 0.0) -> Rating:
    """The NCAA's RPI. A home victory counts 1 - `site` and an away victory 1 + `site`."""
    own = per_game(graph.won, graph.played)
    if site:
        worth = graph.weight * graph.outcome * (1 - site * graph.site)
        reverse = graph.weight * (1 - graph.outcome) * (1 + site * graph.site)
        both = worth + reverse
        own = per_game(graph.tally(worth, reverse), graph.tally(both, both))
    notes = ("no game has a home side, so site changes nothing",)
    scores = _blend(graph, own, opponents_percentage(graph))
    return Rating(scores, notes=notes if site and not graph.site.any() else ())


def rpi_product(
    graph: Graph, *, min_games: Count | None = None, per_school: bool = True, top: Count = 0
) -> Rating:
    """The three percentages multiplied. Those left off the list still count as opponents."""
    opponents = opponents_percentage(graph)
    scores = per_game(graph.won, graph.played) * opponents * _of_opponents(graph, opponents)
    if min_games is None:
        min_games = WRESTLING_MINIMUM if graph.kind == "Wrestler" else 0
    notes = []
    if (few := np.sum(list(graph.record.values()), axis=0) < min_games).any():
        scores[few] = np.nan
        notes.append(f"those with under {min_games} games are unranked (min_games=0 ranks them)")
    if per_school and graph.games:
        listed = pl.DataFrame({"rank": ranks(scores)}, nan_to_null=True).with_columns(
            graph.games.competitors["school"]
        )
        behind = pl.col("school").is_not_null() & (pl.col("rank") > pl.min("rank").over("school"))
        if (reserves := listed.select(behind.fill_null(False)).to_series().to_numpy()).any():
            scores[reserves] = np.nan
            notes.append("only each school's best is ranked (per_school=false ranks all)")
    if top:
        scores[ranks(scores) > top] = np.nan
    return Rating(scores, notes=tuple(notes))


def opponents_percentage(graph: Graph) -> Floats:
    """The mean, per meeting, of opponents' percentages in their games against others."""
    met = graph.meetings
    played = graph.played.take(met.indices)
    elsewhere = played - met.data
    counts = elsewhere > 1e-12 * played
    won = with_values(met, graph.won.take(met.indices)) - graph.wins.T
    summed = (won * with_values(met, met.data / np.where(counts, elsewhere, np.inf))).sum(axis=1)
    meetings = with_values(met, met.data * counts).sum(axis=1)
    return np.where(meetings > 0, per_game(summed, meetings), 0.5)


def _of_opponents(graph: Graph, values: Floats) -> Floats:
    return per_game(graph.wins @ values + graph.wins.T @ values, graph.played)


def _blend(graph: Graph, own: Floats, opponents: Floats) -> Floats:
    return 0.25 * (own + _of_opponents(graph, opponents)) + 0.5 * opponents


def per_game(summed: Floats, played: Floats) -> Floats:
    """NaN, that is unrated, for those without games."""
    return summed / np.where(played > 0, played, np.nan)

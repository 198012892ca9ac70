"""What methods read beyond who won: margins, scores, box scores and dates."""

import numpy as np
import polars as pl

from graphrank.core.errors import MethodError
from graphrank.core.games import PLACE
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.words import counted

Notes = tuple[str, ...]

FALL = 18.0
MARGIN_OF_RESULT = {"DEC": 1.0, "SV": 1.0, "TB": 1.0, "MD": 8.0, "TF": 15.0, "FALL": FALL}
BY_RESULT = pl.col("result").replace_strict(MARGIN_OF_RESULT, default=None, return_dtype=pl.Float64)
RESULTS_ONLY = "or choose a method that needs only results, such as colley"


def margins(graph: Graph, method: str) -> tuple[Floats, Notes]:
    """Each winner's margin. A bout without one goes by how it was won, and a fall always does."""
    margin = graph.column("margin")
    scored = graph.column("winner_score") - graph.column("loser_score")
    margin = np.where(np.isnan(margin), scored, margin)
    if graph.games and "result" in graph.columns and graph.games.table["result"].count():
        implied = graph.games.table.select(BY_RESULT).to_series().to_numpy()
        margin = np.where((implied == FALL) | (~(margin > 0) & (implied > 0)), implied, margin)
    if len(margin) and np.isnan(margin).all():
        raise MethodError(f"{method} needs scores, and no game has any. Add them, {RESULTS_ONLY}.")
    margin = np.where(graph.drawn, 0, margin)
    if not (missing := np.isnan(margin)).any():
        return margin, ()
    known = margin[~missing & ~graph.drawn]
    typical = np.median(known) if len(known) else 1.0
    return np.where(missing, typical, margin), _unscored(missing.sum(), "the median margin")


def points(graph: Graph, method: str) -> tuple[Floats, Floats, Notes]:
    """Each game's two scores. One without them keeps its result, at typical scores."""
    winner, loser = graph.column("winner_score"), graph.column("loser_score")
    missing = np.isnan(winner + loser)
    if len(missing) and missing.all():
        raise MethodError(
            f"{method} needs both sides' scores, and no game has them. Add them, {RESULTS_ONLY}."
        )
    if negative := ((winner < 0) | (loser < 0)).sum():
        raise MethodError(
            f"{method} cannot use scores below 0, as in {games(negative)}. Choose massey instead."
        )
    if not missing.any():
        return winner, loser, ()
    low = np.median(loser[~missing])
    lead = (winner - loser)[~missing & ~graph.drawn]
    high = low + (np.median(lead) if len(lead) else 1.0) * ~graph.drawn
    notes = _unscored(missing.sum(), "the median scores")
    return np.where(missing, high, winner), np.where(missing, low, loser), notes


def box_score(graph: Graph, side: str, *figures: str) -> list[Floats]:
    """These figures of each game's winner or loser, NaN where missing."""
    return [graph.column(f"{side}_{figure}") for figure in figures]


def days(graph: Graph, method: str) -> Floats:
    """Each game's day, counted from 1970."""
    day = graph.column("date")
    if undated := np.isnan(day).sum():
        raise MethodError(
            f"{method} needs dates, which are missing from {games(undated)}. "
            f"Add them, {RESULTS_ONLY}."
        )
    return day


def games(count: int) -> str:
    return counted(count, "game")


def _unscored(count: int, stand_in: str) -> Notes:
    return (f"{games(count)} without a score counted at {stand_in}",)


def races(graph: Graph) -> Ints:
    """For each game from a finishing order, the first game of the same race; else -1."""
    if not (graph.games and "result" in graph.columns and PLACE in graph.games.table["result"]):
        return np.full(len(graph.winner), -1)
    placed = pl.col("result").eq_missing(PLACE)
    first = pl.col("row").min().over(placed, "date", "event", "round")
    numbered = graph.games.table.with_columns(row=pl.int_range(pl.len()))
    return numbered.select(pl.when(placed).then(first).otherwise(-1)).to_series().to_numpy()


def appearances(table: pl.DataFrame) -> pl.DataFrame:
    """Each `game` twice, in order of play, with the `site` of each `node` and whether it `won`."""
    games, site = table.with_row_index("game"), pl.col("site")
    winners = games.with_columns(node="winner", opponent="loser", won=~pl.col("drawn"))
    losers = games.with_columns(-site, node="loser", opponent="winner", won=False)
    return pl.concat([winners, losers]).sort("date", "game")

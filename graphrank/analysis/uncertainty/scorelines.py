"""Real scorelines from the closest to the widest, to be dealt out to simulated games."""

from __future__ import annotations

import numpy as np
import polars as pl

from graphrank.core.games import CIRCUMSTANCES, COUNTS, SIDES, TABLE, Games, winner_first
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.ratings.figures import BY_RESULT, margins
from graphrank.ratings.strength.posterior import Posterior

OUTCOME = ("drawn", "margin", "winner_score", "loser_score", "result")
SHARE_WITH_MARGINS = 0.9
RECENT = 2_000
_IS_SHOWN = pl.col("winner_score").sub(pl.col("loser_score")).sign() == 1 - pl.col("drawn")
# The winner's and the loser's score; 1-0 or 0-0 where the scores do not show the result.
SCORES = (
    pl.when(_IS_SHOWN).then("winner_score").otherwise(1.0 - pl.col("drawn")),
    pl.when(_IS_SHOWN).then("loser_score").otherwise(0.0),
)
# A game's sides and site, in an order that does not give its result away.
WITHOUT_RESULT = (
    pl.min_horizontal(SIDES).alias("winner"),
    pl.max_horizontal(SIDES).alias("loser"),
    pl.when(pl.col("winner") < pl.col("loser")).then("site").otherwise(-pl.col("site")),
)


class Scorelines:
    """`table` has the draws first, and all that a game says of how it ended, box scores too."""

    def __init__(self, games: pl.DataFrame) -> None:
        further = (c for c in games.columns if c not in TABLE)
        outcome = [*OUTCOME, *sorted(c for c in further if winner_first(c) not in CIRCUMSTANCES)]
        size = pl.max_horizontal("margin", BY_RESULT).fill_null(pl.median("margin"))
        self.table = games.select(outcome).sort(~pl.col("drawn"), size.alias("size"), *outcome[1:])
        self._draws = int(self.table["drawn"].sum())

    @classmethod
    def lately(cls, games: Games) -> Scorelines:
        """Those of the latest games, with a bare draw or win if there is none."""
        table = games.table.filter(COUNTS).select(*OUTCOME, "date")
        if table["date"].count() > RECENT:
            table = table.filter(pl.col("date") >= pl.col("date").top_k(RECENT).min())
        missing = pl.DataFrame({"drawn": [False, True]}).join(table, "drawn", "anti")
        return cls(pl.concat([table, missing], how="diagonal"))

    def won(self, share: Floats) -> Ints:
        """The rows of the wins that are wider than this share of all wins."""
        wins = self.table.height - self._draws
        return np.asarray(self._draws + (share * wins).astype(np.int64).clip(0, wins - 1))


def performance_spread(posterior: Posterior, games: Games) -> float:
    """The root mean square of the performances that the latest scorelines came from."""
    recent = games.table.filter(COUNTS).sort("date", maintain_order=True).tail(RECENT)
    winner, loser = recent.select(SIDES).to_numpy().T
    gaps = posterior.mean[winner] - posterior.mean[loser]
    doubt = posterior.sd[winner] ** 2 + posterior.sd[loser] ** 2
    return float(np.sqrt(posterior.noise**2 + (gaps**2 + doubt).sum() / max(1, len(gaps))))


def known_margins(graph: Graph) -> Floats | None:
    """Each game's margin, if nearly all have one and they are not all the same."""
    decided = graph.column("margin")[~graph.drawn]
    known = decided[np.isfinite(decided)]
    if len(known) < max(1, SHARE_WITH_MARGINS * len(decided)) or not np.ptp(known):
        return None
    return margins(graph, "This analysis")[0]

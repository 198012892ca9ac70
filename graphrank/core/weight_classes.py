"""The weight class in which each wrestler now competes."""

import numpy as np
import polars as pl

from graphrank.core.games import COUNTS, SIDES, Games
from graphrank.core.sparse import Bools

WRESTLER = ["competition", "season", "id"]


def competes_elsewhere(games: Games) -> Bools:
    """For each row of `competitors`, whether it is a wrestler whose class is now another one.

    Going back from the season's latest bout, the class is the first to count two, so that filling
    in once moves nobody. Where that does not decide, the latest bout does, then the most bouts.
    """
    elsewhere = np.zeros(games.competitors.height, bool)
    if not (games.competitors["kind"] == "Wrestler").any():
        return elsewhere
    nodes = games.competitors.with_columns(node=pl.int_range(pl.len(), dtype=pl.Int32))
    movers = nodes.filter(pl.len().over(WRESTLER) > 1, kind="Wrestler")
    latest_first = pl.col("date").sort(descending=True, nulls_last=True)
    classes = (
        games.table.filter(COUNTS)
        .unpivot(SIDES, index="date", value_name="node")
        .join(movers, "node")
        .group_by(*WRESTLER, "node")
        .agg(twice=latest_first.slice(1, 1).first(), once=pl.max("date"), bouts=pl.len())
        .sort("twice", "once", "bouts", "node", descending=True, nulls_last=True)
    )
    present = classes.unique(WRESTLER, keep="first")
    elsewhere[movers.join(present, WRESTLER, "semi")["node"].to_numpy()] = True
    elsewhere[present["node"].to_numpy()] = False
    return elsewhere

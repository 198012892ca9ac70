"""What a seeding meeting asks: who beat whom, and how each did against the same opponents."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphrank.analysis.tournaments.seeds import seeds_in
from graphrank.analysis.uncertainty.beliefs import posterior_of
from graphrank.core.errors import InputError
from graphrank.core.games import COUNTS, POOL, Games, Pool
from graphrank.core.interface import option
from graphrank.core.results import Result
from graphrank.core.weight_classes import competes_elsewhere
from graphrank.ratings.figures import appearances

MOST_ENTRANTS = 128
NOTHING = "."


@dataclass(frozen=True, repr=False)
class Seeding(Result):
    pairs: pl.DataFrame  # a row for each entrant and each rival
    head_to_head: pl.DataFrame  # a row for each entrant, and a column for each rival's rank
    common_opponents: pl.DataFrame


def seeding(games: Games, listed: pl.DataFrame | None, size: int) -> Seeding:
    """For the listed entrants, or else each weight's best. Bouts at any weight count."""
    everyone = games.competitors.with_columns(score=posterior_of(games, None).mean)
    if listed is None:
        entrants = everyone.filter(~competes_elsewhere(games), "selected")
    else:
        entrants = everyone[seeds_in(games, listed)["row"]]
    entrants = entrants.sort(*POOL, -pl.col("score").round(9), "id")
    entrants = entrants.with_columns(rank=pl.int_range(1, pl.len() + 1).over(POOL))
    if listed is None:
        entrants = entrants.filter(pl.col("rank") <= size)
    if (crowded := entrants.filter(pl.col("rank") > MOST_ENTRANTS)).height:
        raise InputError(
            f"A weight takes up to {MOST_ENTRANTS} entrants, and "
            f"{Pool(*crowded.select(POOL).row(0))} has more. "
            f"Shorten {option('size' if listed is None else 'entrants')}."
        )
    entrants = entrants.filter(pl.len().over(POOL) > 1)
    if entrants.is_empty():
        raise InputError("No weight has two entrants to compare. Name two or more of one weight.")
    ids = games.competitors["id"]
    bouts = appearances(games.table.filter(games.selected, COUNTS, ~pl.col("drawn")))
    records = (
        bouts.with_columns(id=ids.gather(bouts["node"]), rival_id=ids.gather(bouts["opponent"]))
        .join(entrants, "id", "semi", maintain_order="left")
        .group_by("id", "rival_id")
        .agg(
            wins=pl.sum("won").cast(pl.Int64),
            losses=(~pl.col("won")).sum().cast(pl.Int64),
            latest=pl.when(pl.last("won")).then(pl.lit("W")).otherwise(pl.lit("L")),
        )
    )
    pairs = pl.concat(_pairs(field, records) for field in entrants.partition_by(POOL))
    split = (pl.col("wins") > 0) & (pl.col("losses") > 0)
    met = pl.format("{}-{}", "wins", "losses")
    met = pl.when(split).then(met + " " + pl.col("latest")).otherwise(met)
    common = pl.format(
        "{}-{}/{}-{}", "common_wins", "common_losses", "rival_common_wins", "rival_common_losses"
    )
    return Seeding(
        pairs,
        _matrix(entrants, pairs, pl.when(pl.col("latest").is_not_null()).then(met)),
        _matrix(entrants, pairs, pl.when(pl.col("common_opponents") > 0).then(common)),
    )


def _pairs(field: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    own = records.join(field.select("id", "rank"), "id")
    cell = own["rank"].to_numpy() - 1, own["rival_id"].rank("dense").to_numpy()
    wins, losses = np.zeros((2, field.height, cell[1].max(initial=0) + 1), np.int64)
    wins[cell], losses[cell] = own["wins"], own["losses"]
    faced = np.sign(wins + losses)
    won, lost = wins @ faced.T, losses @ faced.T
    rivals = field.select(rival_rank="rank", rival="name", rival_id="id")
    return (
        field.join(rivals, how="cross", maintain_order="left_right")
        .join(records, ["id", "rival_id"], "left", maintain_order="left")
        .select(
            *("rank", "name", "school", "rival_rank", "rival"),
            pl.col("wins", "losses").fill_null(0),
            "latest",
            pl.Series("common_opponents", (faced @ faced.T).ravel()),
            pl.Series("common_wins", won.ravel()),
            pl.Series("common_losses", lost.ravel()),
            pl.Series("rival_common_wins", won.T.ravel()),
            pl.Series("rival_common_losses", lost.T.ravel()),
            *(*POOL, "id", "rival_id"),
        )
        .filter(pl.col("rank") != pl.col("rival_rank"))
    )


def _matrix(entrants: pl.DataFrame, pairs: pl.DataFrame, cell: pl.Expr) -> pl.DataFrame:
    cells = pairs.select(*POOL, "id", "rival_rank", cell=cell.fill_null(NOTHING)).sort("rival_rank")
    wide = cells.pivot("rival_rank", index=[*POOL, "id"], values="cell")
    table = entrants.join(wide, [*POOL, "id"], maintain_order="left")
    return table.select("rank", "name", "school", r"^\d+$", *POOL, "id")

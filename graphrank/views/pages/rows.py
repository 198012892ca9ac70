"""Competitors and games as the rows that the templates show."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import polars as pl

from graphrank.analysis.explain.reasons import schedules
from graphrank.core.games import COUNTS, DOUBLE_FORFEIT, POOL, Games
from graphrank.core.safe_text import printable
from graphrank.ratings.pools import RatedPool
from graphrank.views.tables import as_text

Json = dict[str, Any]
RESULTS = {"wins": "W", "draws": "D", "losses": "L"}
TIERS = (5, 10, 25, 50, 100, 500)
TELLING_GAMES = 3
MOST_ROWS = 2_000  # of one list


def record(row: Mapping[str, Any], draws: bool) -> str:
    """Wins, any draws and losses: the one order of every record on a page."""
    return "-".join(str(row[name]) for name in RESULTS if draws or name != "draws")


def competitor_rows(everyone: pl.DataFrame, ranking: pl.DataFrame, rated: RatedPool) -> list[Json]:
    """One pool's ranking, and after it those who have no rated game. Namesakes are told apart."""
    ranking = ranking.join(schedules(rated), "id", maintain_order="left")
    rows = pl.concat([ranking, everyone.join(ranking, "id", "anti")], how="diagonal_relaxed")
    rows = rows.with_columns(pl.col(*RESULTS).fill_null(0), pl.col("component").fill_null(1))
    name, group = pl.col("name"), pl.coalesce("school", "conference")
    mark = pl.when(pl.struct(name, group).is_unique()).then(group).fill_null(pl.col("id"))
    rows = rows.with_columns(
        name=pl.when(name.is_unique()).then(name).otherwise(pl.format("{} ({})", name, mark)),
        played=pl.sum_horizontal(*RESULTS),
        rating=pl.Series(as_text(rows["score"])),
    )
    return [row | {"name": printable(row["name"]), "pool": rated.pool} for row in rows.to_dicts()]


class Results:
    """A season's games as each side saw them, newest first. Forfeits are among them."""

    def __init__(self, games: Games, ranking: pl.DataFrame) -> None:
        known = games.competitors.join(ranking, [*POOL, "id"], "left", maintain_order="left")
        table = games.table.with_row_index("order")
        has_lost = pl.col("result").eq_missing(DOUBLE_FORFEIT)
        self.table = pl.concat(
            table.select(
                *("order", "date", "event"),
                *known[table[own]].select("id", "division"),
                *known[table[other]].select(opponent="id", rank="rank", score="score"),
                result=pl.when(has_lost)
                .then(pl.lit("L"))
                .when("drawn")
                .then(pl.lit("D"))
                .otherwise(pl.lit(result)),
                site=pl.col("site") * sign,
                scored=f"{own}_score",
                conceded=f"{other}_score",
                how="result",
                counts=COUNTS,
                leads=2 * pl.col("site") * sign + sign > 0,  # the host, or else the winner
            )
            for own, other, result, sign in (
                ("winner", "loser", "W", 1),
                ("loser", "winner", "L", -1),
            )
        ).sort("date", "order", descending=True, nulls_last=True)
        self._once = self.table.filter("leads")

    def of(self, id_: str) -> list[Json]:
        return self._by_id[id_,].to_dicts() if (id_,) in self._by_id else []

    def among(self, ids: Collection[str], divisions: Collection[str]) -> pl.DataFrame:
        """Each game of theirs once."""
        theirs = pl.any_horizontal(pl.col("id", "opponent").is_in(ids))
        return self._once.filter(theirs, pl.col("division").is_in(divisions))

    @cached_property
    def has_draws(self) -> bool:
        return (self.table["result"] == "D").any()

    @cached_property
    def _by_id(self) -> dict[Any, pl.DataFrame]:
        return self.table.partition_by("id", as_dict=True)


def telling(games: Iterable[Json], result: str) -> list[Json]:
    """The wins over the best opponents, or the losses to the worst: by score, ranked or not."""
    own = (g for g in games if g["result"] == result and g["counts"] and g["score"] is not None)
    return sorted(own, key=lambda game: game["score"], reverse=result == "W")[:TELLING_GAMES]


def tally(games: Iterable[Json]) -> Json:
    counts = Counter(game["result"] for game in games)
    return {name: counts[letter] for name, letter in RESULTS.items()}


def against_the_top(games: list[Json], rows: list[Json]) -> Iterator[tuple[int, Json]]:
    """The records against the widest two round numbers that are within the pool's upper half."""
    rated = [game for game in games if game["counts"] and game["score"] is not None]
    for tier in [tier for tier in TIERS if tier <= len(rows) / 2][-2:]:
        least = rows[tier - 1]["score"]
        if own := [game for game in rated if least is not None and game["score"] >= least]:
            yield tier, tally(own)

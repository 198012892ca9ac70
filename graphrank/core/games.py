"""`Games`: results in one typed form, the same from a file, a DataFrame or Neo4j."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.core.season_order import Season, seasons_by_date
from graphrank.core.words import counted

Schema = Mapping[str, type[pl.DataType] | pl.DataType]
POOL = ["competition", "season", "division"]
SIDES, ENDS = ["winner", "loser"], ["first", "second"]
COUNTS = pl.col("rated") & (pl.col("weight") > 0)  # the games that a rating learns from
SITES = {1: "home", -1: "away", 0: "neutral"}
DOUBLE_FORFEIT = "DFF"  # the result of a drawn game that both sides lose in the table
PLACE = "PLACE"  # the result of a game that stands for two finishers of one race

COMPETITORS: Schema = {
    "competition": pl.String,
    "season": pl.String,  # "" where the source has none, as for division
    "division": pl.String,
    "id": pl.String,  # the same in all of a competitor's pools
    "name": pl.String,
    "kind": pl.String,  # Team, Wrestler or Player
    "conference": pl.String,
    "school": pl.String,
    "members": pl.List(pl.String),  # the players of a pair or line-up, sorted; otherwise null
    "selected": pl.Boolean,  # false in pools kept only as history for the selected ones
}
TABLE: Schema = {
    "winner": pl.Int32,  # a row of `competitors`; in a draw, either side
    "loser": pl.Int32,
    "drawn": pl.Boolean,
    "rated": pl.Boolean,  # false for forfeits, defaults and disqualifications
    "weight": pl.Float64,
    "site": pl.Int8,  # a key of SITES, seen from the winner
    "date": pl.Date,
    "winner_score": pl.Float64,
    "loser_score": pl.Float64,
    "margin": pl.Float64,  # winner less loser, null without scores
    "result": pl.String,  # how it was won: DEC, MD, TF, FALL, SV, TB, FOR, INJ, DQ, RET, ...
    "event": pl.String,
    "round": pl.String,
    "game_id": pl.String,  # the source's own id, unique in its pool
    "source": pl.String,  # tells undated games of different files apart; otherwise null
}
FIXTURES: Schema = {
    "first": pl.Int32,
    "second": pl.Int32,
    "site": pl.Int8,  # seen from the first
    "date": pl.Date,
    "event": pl.String,
    "game_id": pl.String,
    "source": pl.String,
}
# What is known of a game before it starts. Fixtures have these columns only where the source does,
# and so has `table`, with `winner` and `loser` for `first` and `second`.
CIRCUMSTANCES: Schema = {
    "first_starter": pl.String,  # a quarterback, pitcher or goalkeeper
    "second_starter": pl.String,
    "condition": pl.String,  # a surface or a map
    "best_of": pl.Float64,  # the sets or games that the match may last
}
RANKINGS: Schema = {
    "competitor": pl.Int32,
    "system": pl.String,
    "date": pl.Date,  # the first day on which the rank was known
    "rank": pl.Float64,
}
DEFAULTS = {
    "season": "",
    "division": "",
    "kind": "Team",
    "selected": True,
    "drawn": False,
    "rated": True,
    "weight": 1.0,
    "site": 0,
}


class Pool(NamedTuple):
    """What is ranked together."""

    competition: str
    season: str
    division: str

    def __str__(self) -> str:
        return " ".join(part for part in self if part)


def conform(frame: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    """Give `frame` the schema's columns, types and defaults; further columns follow them."""

    def column(name: str, dtype: type[pl.DataType] | pl.DataType) -> pl.Expr:
        if name not in frame.columns:
            return pl.lit(DEFAULTS.get(name), dtype).alias(name)
        typed = pl.col(name).cast(dtype)
        return typed.fill_null(DEFAULTS[name]) if name in DEFAULTS else typed

    further = [name for name in frame.columns if name not in schema]
    return frame.with_columns(column(*item) for item in schema.items()).select(*schema, *further)


def winner_first(name: str) -> str:
    """A column of played games, as it is called among fixtures."""
    return re.sub("^loser(?=_|$)", "second", re.sub("^winner(?=_|$)", "first", name))


def first_as_winner(name: str) -> str:
    return re.sub("^second(?=_|$)", "loser", re.sub("^first(?=_|$)", "winner", name))


def turned(rows: pl.DataFrame, which: pl.Series) -> pl.DataFrame:
    """The same rows of `first` and `second`, with these seen from their other side."""
    if not which.any():
        return rows
    sided = (name.partition("_") for name in rows.columns if name.startswith(tuple(ENDS)))
    columns: dict[str, pl.Expr] = {
        name: -pl.col(name) for name in ("sign", "site") if name in rows.columns
    }
    for figure in {mark + figure for _, mark, figure in sided}:
        one, other = (end + figure for end in ENDS)
        columns[one], columns[other] = optional(rows, other), optional(rows, one)
    return rows.with_columns(
        pl.when(which).then(column).otherwise(optional(rows, name)).alias(name)
        for name, column in sorted(columns.items())
    )


def optional(rows: pl.DataFrame, name: str, dtype: type[pl.DataType] = pl.Null) -> pl.Expr:
    return pl.col(name) if name in rows.columns else pl.lit(None, dtype).alias(name)


def folded(names: pl.Expr) -> pl.Expr:
    """The form in which names that differ only in case, spacing or Unicode form are equal."""
    spaced = names.str.normalize("NFKC").str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars()
    return spaced.str.replace_all("[\u2018\u2019]", "'").str.to_lowercase()


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """Games as edges between rows of `competitors`, which has one row per pool and competitor.

    Made by `Games.of`, which guarantees the order that the rest relies on: competitors sorted
    by pool and id, and games grouped by pool, in order of play as far as the source tells it.
    Box-score figures are further Float64 columns of `table`, named `winner_X` and `loser_X`.
    `CIRCUMSTANCES` are further columns too.
    """

    competitors: pl.DataFrame
    table: pl.DataFrame
    fixtures: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=FIXTURES))
    rankings: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RANKINGS))
    # Which of `site` and `weight` the source said nothing of, so that they overwrite nothing.
    assumed: frozenset[str] = frozenset()
    # From each competition's earliest. Narrowing keeps it whole, so that it changes no order.
    seasons: tuple[Season, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict)  # as JSON, by competition

    @classmethod
    def of(
        cls,
        competitors: pl.DataFrame,
        table: pl.DataFrame,
        fixtures: pl.DataFrame | None = None,
        rankings: pl.DataFrame | None = None,
    ) -> Games:
        """Conform and order the parts. Games need not be sorted by date, only within a day."""
        games = cls(
            conform(competitors, COMPETITORS),
            conform(table, TABLE),
            pl.DataFrame(schema=FIXTURES) if fixtures is None else conform(fixtures, FIXTURES),
            pl.DataFrame(schema=RANKINGS) if rankings is None else conform(rankings, RANKINGS),
            frozenset({"site", "weight"} - {c.name for c in table if c.null_count() < len(c)}),
        )
        games = replace(games, seasons=tuple(seasons_by_date(games._middles())))
        order = games.competitors.select(pl.arg_sort_by(*POOL, "id")).to_series()
        if not order.is_sorted():
            games = games.among(order.to_numpy())
        pool = games.competitors.select(pl.struct(POOL).rle_id()).to_series()
        if not pool.max() or (pool_of_game := pool.gather(games.table["winner"])).is_sorted():
            return games
        return replace(games, table=games.table.sort(pool_of_game, maintain_order=True))

    def _middles(self) -> dict[Season, datetime.date | None]:
        """The median date of each season's games, played or not."""
        seasons = self.competitors.select(POOL[:2]).unique().sort(POOL[:2]).rows()
        if len(seasons) < 2:
            return dict.fromkeys(seasons)
        number = self.competitors.select(number=pl.struct(POOL[:2]).rank("dense"))["number"]
        days = pl.concat(
            frame.select("date", number.gather(frame[side]))
            for frame, side in ((self.table, "winner"), (self.fixtures, "first"))
        )
        found = dict(days.group_by("number").agg(pl.median("date").cast(pl.Date)).rows())
        return {season: found.get(place) for place, season in enumerate(seasons, 1)}

    def in_order(self, pools: Iterable[Pool]) -> list[Pool]:
        """These pools of the games, each competition's from its earliest season."""
        place = {season: number for number, season in enumerate(self.seasons)}
        return sorted(pools, key=lambda pool: (place.get(pool[:2], 0), pool))

    def spans(self) -> pl.DataFrame:
        """The `opening` and `closing` day of each competition's season that has a played game."""
        days = self.competitors.select(POOL[:2])[self.table["winner"]].hstack([self.table["date"]])
        return days.group_by(POOL[:2]).agg(opening=pl.min("date"), closing=pl.max("date"))

    def among(self, rows: np.ndarray) -> Games:
        """These rows of `competitors`, in this order, with what involves only them."""
        position = np.full(self.competitors.height, -1, np.int32)
        position[rows] = np.arange(len(rows))

        def renumbered(frame: pl.DataFrame, *ends: str) -> pl.DataFrame:
            moved = frame.with_columns(
                pl.Series(end, position[frame[end].to_numpy()]) for end in ends
            )
            return moved.filter(pl.min_horizontal(ends) >= 0)

        return replace(
            self,
            competitors=self.competitors[rows],
            table=renumbered(self.table, *SIDES),
            fixtures=renumbered(self.fixtures, "first", "second"),
            rankings=renumbered(self.rankings, "competitor"),
        )

    def where(self, condition: pl.Expr) -> Games:
        """Only the competitors that meet `condition`, and the games among them."""
        return self.among(np.flatnonzero(self.competitors.select(condition).to_series()))

    @property
    def selected(self) -> pl.Series:
        """Whether each game of `table` is in a selected pool, and not only history."""
        return self.competitors["selected"].gather(self.table["winner"])

    def to_frame(self) -> pl.DataFrame:
        """One flat row per game, with its pool and the sides' names and ids."""
        winners, losers = (self.competitors[self.table[side]] for side in SIDES)
        return winners.select(POOL).with_columns(
            winners["name"].alias("winner"),
            losers["name"].alias("loser"),
            winners["id"].alias("winner_id"),
            losers["id"].alias("loser_id"),
            *self.table.drop(SIDES).with_columns(
                pl.col("site").replace_strict(SITES, return_dtype=pl.String)
            ),
        )

    def __len__(self) -> int:
        return self.table.height

    def __repr__(self) -> str:
        return f"Games: {self._sizes()}\n{self._main_columns()}"

    def _repr_html_(self) -> str:
        return f"<p>{self._sizes()}</p>{self._main_columns()._repr_html_()}"

    def _sizes(self) -> str:
        competitors = counted(self.competitors["id"].n_unique(), "competitor")
        pools = counted(self.competitors.select(POOL).n_unique(), "pool")
        unplayed = f", and {self.fixtures.height:,} unplayed" if self.fixtures.height else ""
        return f"{counted(len(self), 'game')} among {competitors} in {pools}{unplayed}"

    def _main_columns(self) -> pl.DataFrame:
        frame = self.to_frame().select(*POOL, "date", *SIDES, "drawn", "^(winner|loser)_score$")
        frame = frame.with_columns(pl.col(POOL).replace("", None))
        return frame.select(column for column in frame if column.count())

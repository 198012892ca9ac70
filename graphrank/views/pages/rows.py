"""Competitors and games as the rows that the templates show."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import polars as pl

from graphrank.analysis.explain.connections import from_both_sides
from graphrank.analysis.explain.reasons import schedules
from graphrank.core.games import COUNTS, DOUBLE_FORFEIT, POOL, Games, Pool
from graphrank.core.safe_text import printable
from graphrank.core.season_order import natural_order
from graphrank.ratings.pools import RatedPool
from graphrank.views.pages.titles import for_people
from graphrank.views.scorelines import RESULTS, tally
from graphrank.views.tables import as_text

Json = dict[str, Any]
GROUPS = ("conference", "school")
TIERS = (5, 10, 25, 50, 100, 500)
TELLING_GAMES = 3
MOST_ROWS = 2_000  # of one list


def record(row: Mapping[str, Any], draws: bool) -> str:
    """Wins, any draws and losses: the one order of every record on a page."""
    drawn = f"-{row['draws']}" if draws else ""
    return f"{row['wins']}{drawn}-{row['losses']}"


class Roll:
    """A season's competitors as rows, division by division and best first."""

    def __init__(self, games: Games, ranking: pl.DataFrame, rated: Sequence[RatedPool]) -> None:
        self.played: dict[Pool, list[Json]] = {}  # those with a rated game
        self.listed: dict[Pool, list[Json]] = {}  # unless now ranked in another division
        self.groups: dict[str, list[Json]] = {}  # the listed of each conference and school
        self.people: dict[str, list[Json]] = {}  # by id, first that of the division that ranks it
        everyone = []
        for each in sorted(rated, key=lambda each: natural_order(each.pool.division)):
            own = pl.col("division") == each.pool.division
            everyone += (rows := _rows(each, games.competitors.filter(own), ranking.filter(own)))
            self.played[each.pool] = rows = [row for row in rows if row["played"]]
            self.listed[each.pool] = [row for row in rows if row["rank"] or row["score"] is None]
        for row in chain(*self.listed.values()):
            for name in filter(None, dict.fromkeys(map(row.get, GROUPS))):
                self.groups.setdefault(name, []).append(row)
        for row in sorted(everyone, key=lambda row: (row["rank"] is None, -row["played"])):
            self.people.setdefault(row["id"], []).append(row)
        self.conferences = {
            pool: sorted({row["conference"] for row in rows} - {None}, key=for_people)
            for pool, rows in self.listed.items()
        }
        self.outsiders = {
            pool: [row for row in rows if not row["conference"]]
            for pool, rows in self.listed.items()
        }


def _rows(rated: RatedPool, everyone: pl.DataFrame, ranking: pl.DataFrame) -> list[Json]:
    """One pool's ranking, and after it those who have no rated game. Namesakes are told apart."""
    ranking = ranking.join(schedules(rated).with_row_index("node"), "id", maintain_order="left")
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
        seen = from_both_sides(games.table, counts=COUNTS)
        leads = 2 * pl.col("site") + pl.col("sign") > 0  # the host, or else the winner
        self.table = seen.with_columns(
            *known.select("id", "division")[seen["node"]],
            *known.select(opponent="id", score="score")[seen["opponent_node"]],
            result=pl.when(how=DOUBLE_FORFEIT).then(pl.lit("L")).otherwise("result"),
        ).sort("date", "game", descending=True, nulls_last=True)
        self._once = self.table.filter(leads)
        self._places: dict[tuple[str, str], list[int]] = defaultdict(list)  # of each one's in those
        for place, (division, *ids) in enumerate(self._once["division", "id", "opponent"].rows()):
            for id_ in ids:
                self._places[division, id_].append(place)
        self.has_draws = "D" in self.table["result"]

    def among(self, rows: list[Json], divisions: Collection[str]) -> pl.DataFrame:
        """Each game of theirs once."""
        theirs = (self._places.get((d, row["id"]), ()) for d in divisions for row in rows)
        return self._once[sorted(set(chain(*theirs)))]

    def of(self, rows: list[Json], written: Callable[[str, pl.DataFrame], pl.Series]) -> Json:
        """By id, the results of all these competitors, `written` as rows and as telling lines.

        Those are the wins over the best, and the losses to the worst: by score, ranked or not.
        """
        subjects = pl.DataFrame({"id": row["id"], "here": row["division"]} for row in rows)
        games = self.table.join(subjects, "id", maintain_order="left")
        games = games.with_columns(has_dates=pl.count("date").over("id") > 0)
        rated = games.filter("counts", pl.col("score").is_not_null())
        surprise = pl.when(result="W").then(-pl.col("score")).otherwise("score")
        telling = rated.filter(pl.col("result") != "D").sort(surprise, maintain_order=True)
        telling = telling.filter(pl.int_range(pl.len()).over("id", "result") < TELLING_GAMES)
        whole = games.with_columns(rows=written("row", games)).group_by("id")
        lines = telling.with_columns(line=written("line", telling)).group_by("id")
        for part in (
            whole.agg(pl.col("rows", "result").str.join(), pl.col("date", "event").count()),
            lines.agg(**{r: pl.col("line").filter(result=r).str.join() for r in "WL"}),
            rated.sort("score").group_by("id").agg("score", by_score=pl.col("result").str.join()),
        ):
            subjects = subjects.join(part, "id", "left")
        filled = subjects.fill_null("").with_columns(pl.col("score").fill_null([]))
        return filled.rows_by_key("id", named=True, unique=True)


def against_the_top(results: Json, rows: list[Json]) -> Iterator[tuple[int, Json]]:
    """The records against the widest two round numbers that are within the pool's upper half."""
    for tier in TIERS[: bisect(TIERS, len(rows) / 2)][-2:]:
        least = rows[tier - 1]["score"]
        own = "" if least is None else results["by_score"][bisect_left(results["score"], least) :]
        if own:
            yield tier, tally(own)

"""Who wrestles for each school, and who is likely to start."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import Games, folded
from graphrank.core.interface import option
from graphrank.core.naming import look_up, matches
from graphrank.core.season_order import natural_order
from graphrank.core.weight_classes import competes_elsewhere
from graphrank.ratings.figures import appearances

Change = tuple[str, str | int | None]  # a wrestler and a weight, which is None or OUT to rest
OUT = "out"
PLACE = ["school", "division"]
MOST_WEIGHTS = 40
STRINGS = 3  # a starter and the stand-ins
HALF_LIFE = 14  # days, of the claim that a start gives to the next one
OPEN_ENTRY = 0.05  # of a start: reserves wrestle in open tournaments too
WHOLE_TEAM = 0.8  # of the weights
USUAL_WEIGHT = 0.25  # of the schools at the busiest weight; fewer make it an exhibition


def schools_of(games: Games) -> pl.Series:
    """Each competitor's school, in one spelling for all who share it."""
    school = pl.when("selected").then(pl.col("school").replace("", None))
    return games.competitors.select(school.min().over(folded(school)).alias("school")).to_series()


class Squads:
    """The wrestlers of the one selected season, with a `node` for each weight that they tried."""

    def __init__(self, games: Games) -> None:
        self.games = games
        everyone = games.competitors.with_columns(
            schools_of(games),
            node=pl.int_range(pl.len(), dtype=pl.Int32),
            elsewhere=competes_elsewhere(games),
        )
        self.wrestlers = everyone.filter("selected").drop_nulls("school")
        if self.wrestlers.is_empty():
            raise InputError(
                "These results do not say who wrestles for which school. Add the columns "
                f"winner_school and loser_school, or list the schools in a {option('roster')}."
            )
        entered = self.wrestlers.group_by("division").agg(schools=pl.n_unique("school"))
        usual = entered.filter(pl.col("schools") >= USUAL_WEIGHT * pl.max("schools"))
        self.weights: list[str] = sorted(set(usual["division"]) - {""}, key=natural_order)
        if not self.weights:
            raise InputError("These results have no weight classes. Add a column weight_class.")
        if len(self.weights) > MOST_WEIGHTS:
            raise InputError(
                f"A dual has up to {MOST_WEIGHTS} weights, and these results have "
                f"{len(self.weights):,}. Give each bout's class, not a wrestler's own weight."
            )

    def school(self, name: str) -> str:
        """The school of this name, as the results spell it."""
        known = self.wrestlers.select(name=pl.col("school").unique().sort())
        if (found := matches(known, pl.Series([name]))).is_empty():
            raise InputError(f"No school is named '{name}'.{did_you_mean(name, known['name'])}")
        return str(known["name"][found["row"][0]])

    @cached_property
    def depth(self) -> pl.DataFrame:
        """Each wrestler once, in the present class, with the strongest claims to start first."""
        seen = appearances(self.games.table.filter(self.games.selected))
        seen = seen.join(self.wrestlers.select("node", *PLACE), "node")
        seen = seen.with_columns(against=schools_of(self.games).gather(seen["opponent"]))
        outing, size = ["school", "date", "event"], len(self.weights)
        weights, wrestlers = pl.n_unique("division"), pl.n_unique("node")
        in_dual = (2 * weights > size).over(*outing, "against") & pl.col("against").is_not_null()
        as_team = ((weights >= WHOLE_TEAM * size) & (wrestlers == weights)).over(outing)
        age = (pl.max("date") - pl.col("date")).dt.total_days().fill_null(0)
        claim = pl.when(in_dual | as_team).then(1).otherwise(OPEN_ENTRY) * 0.5 ** (age / HALF_LIFE)
        claims = (
            seen.with_columns(claim=claim)
            .group_by("node", "date", "event", pl.when(in_dual).then("against").alias("dual"))
            .agg(pl.max("claim"))
            .group_by("node")
            .agg(pl.sum("claim").round_sig_figs(9))
        )
        present = self.wrestlers.filter(~pl.col("elsewhere")).join(claims, "node", "left")
        ordered = present.sort("claim", "id", "node", descending=True, nulls_last=True)
        return ordered.unique("id", keep="first", maintain_order=True)

    def lineups(self, changes: Iterable[Change] = (), schools: Sequence[str] = ()) -> pl.DataFrame:
        """Who may start for these schools, or for all: `string` 0 is the likeliest at a weight.

        `starts` is the chance. One who is named is sure to, and leaves a place to the next in line.
        """
        depth = self.depth.filter(pl.col("school").is_in(schools)) if schools else self.depth
        moved: dict[str, str | None] = {}
        for name, weight in changes:
            wrestler, to = self._wrestler(depth, name), self._weight(weight)
            if moved.setdefault(wrestler, to) != to:
                one, other = (f"at {each}" if each else OUT for each in (moved[wrestler], to))
                raise InputError(
                    f"{name} is both {one} and {other} in the line-up. "
                    "A wrestler has one bout in a dual, so give one weight."
                )
        named = pl.col("id").is_in(list(moved))
        given = pl.col("id").replace_strict(moved, default=None, return_dtype=pl.String)
        chosen = depth.filter(named).with_columns(division=given).drop_nulls("division")
        if (rivals := chosen.filter(pl.struct(PLACE).is_duplicated()).sort(*PLACE, "name")).height:
            raise InputError(
                f"The line-up has both {rivals['name'][0]} and {rivals['name'][1]} at "
                f"{rivals['division'][0]} for {rivals['school'][0]}. Choose one."
            )
        others = depth.filter(~named).join(chosen, PLACE, "anti", maintain_order="left")
        listed = chosen.vstack(others).with_columns(string=pl.int_range(pl.len()).over(PLACE))
        listed = listed.filter(pl.col("string") < STRINGS, pl.col("division").is_in(self.weights))
        claim = pl.col("claim").fill_null(0) + 1e-300
        return listed.with_columns(starts=claim / claim.sum().over(PLACE)).sort(*PLACE, "string")

    def _wrestler(self, depth: pl.DataFrame, name: str) -> str:
        found = depth[look_up(depth, pl.Series([name]))["row"]]
        if found.height == 1:
            return str(found["id"][0])
        if found.height:
            ids = ", ".join(f"{id_} ({at})" for id_, at in found.select("id", "school").rows())
            raise InputError(f"Several wrestlers are named '{name}'. Give one id of: {ids}.")
        if (other := self.depth[look_up(self.depth, pl.Series([name]))["row"]]).height:
            raise InputError(
                f"{name} wrestles for {other['school'][0]}, which is not in this dual. "
                f"Take the name out of {option('lineup')}."
            )
        raise InputError(f"No wrestler is named '{name}'.{did_you_mean(name, depth['name'])}")

    def _weight(self, weight: str | int | None) -> str | None:
        known = {each.casefold(): each for each in self.weights}
        if weight is None or (word := str(weight).strip().casefold()) == OUT:
            return None
        if word not in known:
            raise InputError(
                f"There is no weight '{weight}'. Use {', '.join(self.weights)}, or {OUT}."
            )
        return known[word]

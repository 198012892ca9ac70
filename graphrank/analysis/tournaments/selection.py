"""Choosing and seeding a tournament's field as a selection committee would."""

import datetime
import re
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from graphrank.analysis.seasons.guesses import is_basketball
from graphrank.analysis.tournaments.committee import RULES, Edge, Selector, by_victories, verdicts
from graphrank.analysis.tournaments.resumes import power_method, resumes
from graphrank.analysis.tournaments.starts import postseason_start
from graphrank.core.choosing import rows_listed
from graphrank.core.errors import InputError
from graphrank.core.games import Games
from graphrank.core.interface import option
from graphrank.core.naming import find
from graphrank.core.notes import inform, warn
from graphrank.core.results import Result

MOST_TEAMS = 3_000  # the tree compares every pair
MOST_APART = 0.2  # of those who wait for a bid
BUBBLE = 4
LINE = 4  # teams with each seed
BRACKET = 64
# From which year the NCAA men's field has how many teams, and how many of them are at large.
FIELDS = {0: (64, 34), 2001: (65, 34), 2011: (68, 36), 2027: (76, 44)}


@dataclass(frozen=True, repr=False)
class Selection(Result):
    """`teams` has everyone: the field from its top seed down, then the others from the nearest.

    `bid` is automatic, at-large, out, ineligible, or null for those not among the candidates.
    `order` is the place in the queue for at-large bids, and `score` what decided it.
    """

    teams: pl.DataFrame
    games: Games

    @property
    def field(self) -> pl.DataFrame:
        return self.teams.filter(pl.col("bid").is_in(["automatic", "at-large"]))

    @property
    def last_four_in(self) -> pl.DataFrame:
        return self.teams.filter(bid="at-large").sort("order").tail(BUBBLE)

    @property
    def first_four_out(self) -> pl.DataFrame:
        return self.teams.filter(bid="out").sort("order").head(BUBBLE)

    def versus(self, one: str, other: str) -> pl.DataFrame:
        """The two teams' figures, the tree's choice first and with the rule that decided."""
        rows = [int(find(self.games, name)[0]) for name in (one, other)]
        pair = self.teams.filter(pl.col("id").is_in(self.games.competitors["id"][rows].implode()))
        if pair.height < 2:
            raise InputError("Name two different teams that have played.")
        verdict = int(verdicts(pair)[0, 1])
        number = abs(verdict) or None
        reason = RULES[number - 1][0] if number else "no rule tells them apart"
        return (pair.reverse() if verdict < 0 else pair).select(
            "name",
            *Edge._fields,
            rule=pl.Series([number, None], dtype=pl.Int64),
            reason=pl.Series([reason, None]),
        )


class Bids(NamedTuple):
    """The lists of teams that bear on the bids."""

    automatic: pl.DataFrame | None  # None: the conference champions
    ineligible: pl.DataFrame
    candidates: pl.DataFrame | None  # None: everybody else


def select(
    games: Games,
    weights: Selector,
    bids: Bids,
    *,
    by_tree: bool,
    places: int | None,
    power: str | None,
) -> Selection:
    """Give `places` at-large bids in the one selected pool, and seed the field by `weights`.

    Without `places`, they fill the field that the NCAA has in that season.
    """
    season = games.competitors.filter("selected")["season"][0]
    if season in weights.seasons and is_basketball(games):
        warn(
            "the weights were fitted on NCAA men's basketball seasons that include %s, so they "
            "are no fair test there; %s fits them without it.",
            season,
            option("fit_on"),
        )
    inform("Power ranks come from %s.", power_method(games, power).split("=")[-1])
    teams = _with_bids(games, resumes(games, power), bids)
    waiting = teams.filter(bid="out")
    if places is None:
        if not is_basketball(games):
            raise InputError(f"Say how many at-large bids there are, with {option('places')}.")
        size, places = FIELDS[max(year for year in FIELDS if year <= _year(games, season))]
        if bids.candidates is None and (automatic := teams.filter(bid="automatic").height):
            places = max(0, size - automatic)
    if not 0 <= places <= waiting.height:
        raise InputError(
            f"{places:,} at-large places cannot be filled from {waiting.height:,} teams. "
            f"Say how many there are with {option('places')}."
        )
    queue = _queue(waiting, None if by_tree else weights)
    teams = teams.join(queue, "id", "left", maintain_order="left").with_columns(
        bid=pl.when(pl.col("order") <= places).then(pl.lit("at-large")).otherwise("bid")
    )
    _check_comparable(teams.drop_nulls("order").sort("order"))
    leading = ["name", "bid", "order", "score"]
    if bids.candidates is None:
        teams, leading = _seeded(teams, weights), ["seed", "play_in", *leading]
    else:
        teams = teams.sort("order", nulls_last=True)
    teams = teams.select(*leading, pl.exclude(*leading, "id", "champion", "component"), "id")
    return Selection(teams.with_columns(season=pl.lit(season)), games)


def _check_comparable(queue: pl.DataFrame) -> None:
    """A few teams that never meet the rest are no obstacle, unless they would be chosen."""
    apart = queue.filter(pl.col("component") != pl.col("component").mode().min())
    if "at-large" in apart["bid"] or apart.height > MOST_APART * queue.height:
        other = queue.filter(pl.col("component") != apart["component"][0])["name"][0]
        raise InputError(
            f"No chain of games joins {apart['name'][0]} with {other}, so the field cannot be "
            f"chosen across their groups, which `components` lists. Keep one group with "
            f"{option('division')} or {option('candidates')}, or list the rest as "
            f"{option('ineligible')}."
        )


def _year(games: Games, season: str) -> int:
    """The year of the season's tournament; where nothing tells it, the latest."""
    days = games.table.filter(games.selected)["date"].max(), postseason_start(games)
    years = [day.year for day in days if isinstance(day, datetime.date)]
    if named := re.search(r"\b(\d{4})([-/\u2013]\d\d)?", season):
        years.append(int(named[1]) + bool(named[2]))
    return max(years, default=max(FIELDS))


def _with_bids(games: Games, teams: pl.DataFrame, bids: Bids) -> pl.DataFrame:
    def among(listed: pl.DataFrame) -> pl.Expr:
        return pl.col("id").is_in(rows_listed(games, listed)["id"].implode())

    automatic, ineligible, candidates = bids
    if automatic is not None or candidates is not None:
        qualified = pl.lit(False) if automatic is None else among(automatic)
    elif champions := teams["champion"].sum():
        listing = option("automatic")
        inform("Taking %d conference champions as automatic; %s lists them.", champions, listing)
        qualified = pl.col("champion")
    else:
        warn("without conferences or %s, nobody has an automatic bid.", option("automatic"))
        qualified = pl.lit(False)
    return teams.with_columns(
        bid=pl.when(among(ineligible))
        .then(pl.lit("ineligible"))
        .when(qualified)
        .then(pl.lit("automatic"))
        .when(pl.lit(True) if candidates is None else among(candidates))
        .then(pl.lit("out"))
    )


def _queue(waiting: pl.DataFrame, weights: Selector | None) -> pl.DataFrame:
    if weights is not None:
        scored = waiting.with_columns(score=weights.merit(waiting))
        ordered = scored.sort("score", descending=True, maintain_order=True)
    elif waiting.height > MOST_TEAMS:
        raise InputError(
            f"The tree compares every pair, and takes at most {MOST_TEAMS:,} teams, not "
            f"{waiting.height:,}. List {option('candidates')}, "
            f"or use {option('selector', 'fitted')}."
        )
    else:
        ordered = by_victories(waiting).rename({"victories": "score"})
    return ordered.select("id", "score", order=pl.int_range(1, pl.len() + 1))


def _seeded(teams: pl.DataFrame, weights: Selector) -> pl.DataFrame:
    """Four teams to a seed. Past 64, the last automatic and at-large teams play for theirs."""
    ranked = teams.with_columns(standing=weights.standing(teams))
    automatic = ranked.filter(bid="automatic").sort("standing", descending=True)
    at_large = ranked.filter(bid="at-large").sort("order")
    extra = max(0, automatic.height + at_large.height - BRACKET)
    if extra > automatic.height // 2 + at_large.height // 2:
        raise InputError(
            f"One round of opening games cannot bring {BRACKET + extra:,} teams down to {BRACKET}. "
            f"Lower {option('places')}, or list {option('candidates')} to choose without seeding."
        )
    games = min(automatic.height // 2, max((extra + 1) // 2, extra - at_large.height // 2))
    field = pl.concat([_paired(automatic, games), _paired(at_large, extra - games)])
    slot = pl.struct(-pl.col("standing"), "slot").rank("dense").cast(pl.Int64)
    field = field.with_columns(seed=(slot - 1) // LINE + 1).sort(slot, maintain_order=True)
    others = ranked.join(field, "id", "anti").sort("order", "rpi", "id", nulls_last=True)
    return pl.concat([field, others], how="diagonal").drop("standing", "slot")


def _paired(teams: pl.DataFrame, games: int) -> pl.DataFrame:
    """The last teams pair off for so many games. Each pair takes one slot, behind the rest."""
    place = pl.int_range(pl.len()) - (teams.height - 2 * games)
    leader = pl.when(place >= 0).then(pl.int_range(pl.len()) - place % 2)
    standing = pl.col("standing")
    return teams.with_columns(
        play_in=place >= 0,
        slot=pl.col("id").gather(leader.otherwise(pl.int_range(pl.len()))),
        standing=pl.when(place >= 0).then(standing.cum_min()).otherwise(standing),
    ).with_columns(standing.min().over("slot"))

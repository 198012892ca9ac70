"""Choosing and seeding a tournament's field as a selection committee would."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy as np
import polars as pl

from graphrank.errors import InputError
from graphrank.forecast.lists import Listing, ids_listed, read_list
from graphrank.forecast.resumes import power_method, regular_season, resumes
from graphrank.forecast.seasons import one_season
from graphrank.forecast.selector import COMMITTEE, Selector, fit_selector
from graphrank.forecast.tree import RULES, Edge, by_victories, verdicts
from graphrank.games import Games
from graphrank.narrowing import ALL_HISTORY, Narrowing
from graphrank.ratings.spec import parse_method
from graphrank.sources import Source, gather

log = logging.getLogger("graphrank")
PLACES = 36
MOST_TEAMS = 3_000  # the tree compares every pair
BUBBLE = 4
LINE = 4  # teams with each seed
BRACKET = 64


@dataclass(frozen=True)
class Selection:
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
        ids = [self.games.competitors["id"][int(self.games.find(name)[0])] for name in (one, other)]
        pair = self.teams.filter(pl.col("id").is_in(ids))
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


def select(
    source: Source = None,
    selector: Literal["fitted", "tree"] | Selector = "fitted",
    *,
    places: int = PLACES,
    automatic: Listing | None = None,
    ineligible: Listing = (),
    candidates: Listing | None = None,
    power: str | None = None,
    fit_on: Listing | None = None,
    **narrowing: Unpack[Narrowing],
) -> Selection:
    """Give `places` at-large bids in the latest season, or the one chosen, and seed the field.

    Games after Selection Sunday are left out, unless `before` names another day. The lists are
    names, files or DataFrames. Conference champions stand in for `automatic` if it is not given.
    With `candidates`, only they are compared, and nobody is seeded. `power` is the method or
    outside ranking in Pomeroy's place. `fit_on` holds real seeds, on whose other seasons the
    selector is fitted afresh.
    """
    if selector not in ("fitted", "tree") and not isinstance(selector, Selector):
        raise InputError(f"There is no selector '{selector}'. Use fitted or tree.")
    history = parse_method(power).history if power else 0
    games = one_season(gather(source, narrowing, history=history), history)
    if narrowing.get("before") is None:
        games = regular_season(games)
    competition, season = games.competitors.filter("selected").row(0)[:2]
    weights = selector if isinstance(selector, Selector) else COMMITTEE
    if fit_on is not None:
        everything = gather(source, {"competition": competition}, history=ALL_HISTORY)
        weights = fit_selector(everything, fit_on, without=[season], power=power)
    if season in weights.seasons:
        log.warning(
            "the weights were fitted on NCAA men's basketball seasons that include %s, so they "
            "are no fair test there; --fit-on fits them without it.",
            season,
        )
    log.info("Power ranks come from %s.", power_method(games, power).split("=")[-1])
    teams = _with_bids(games, resumes(games, power), automatic, ineligible, candidates)
    waiting = teams.filter(bid="out")
    if not 0 <= places <= waiting.height:
        raise InputError(
            f"{places:,} at-large places cannot be filled from {waiting.height:,} teams. "
            "Say how many there are with --places."
        )
    queue = _queue(waiting, None if selector == "tree" else weights)
    teams = teams.join(queue, "id", "left", maintain_order="left").with_columns(
        bid=pl.when(pl.col("order") <= places).then(pl.lit("at-large")).otherwise("bid")
    )
    teams = _seeded(teams, weights) if candidates is None else teams.sort("order", nulls_last=True)
    leading = [name for name in ("seed", "play_in") if name in teams.columns]
    leading += ["name", "bid", "order", "score"]
    teams = teams.select(*leading, pl.exclude(*leading, "id", "champion"), "id")
    return Selection(teams.with_columns(season=pl.lit(season)), games)


def _with_bids(
    games: Games,
    teams: pl.DataFrame,
    automatic: Listing | None,
    ineligible: Listing,
    candidates: Listing | None,
) -> pl.DataFrame:
    def among(listing: Listing) -> pl.Expr:
        return pl.col("id").is_in(ids_listed(games, read_list(listing)))

    if automatic is not None or candidates is not None:
        qualified = among(() if automatic is None else automatic)
    elif champions := teams["champion"].sum():
        log.info("Taking %d conference champions as automatic; --automatic lists them.", champions)
        qualified = pl.col("champion")
    else:
        log.warning("without conferences or --automatic, nobody has an automatic bid.")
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
        ordered = waiting.with_columns(score=weights.merit(waiting)).sort(
            "score", descending=True, maintain_order=True
        )
    elif waiting.height > MOST_TEAMS:
        raise InputError(
            f"The tree compares every pair, and takes at most {MOST_TEAMS:,} teams, not "
            f"{waiting.height:,}. List --candidates, or use --selector fitted."
        )
    else:
        ordered = by_victories(waiting).rename({"victories": "score"})
    return ordered.select("id", "score", order=pl.int_range(1, pl.len() + 1))


def _seeded(teams: pl.DataFrame, weights: Selector) -> pl.DataFrame:
    """Four teams to a seed. Past 64, the last automatic and at-large teams play for theirs."""
    inside = pl.col("bid").is_in(["automatic", "at-large"])
    ranked = teams.with_columns(standing=weights.standing(teams))
    field = ranked.filter(inside).sort("standing", descending=True, maintain_order=True)
    extra = field.height - BRACKET if BRACKET < field.height <= BRACKET + LINE else 0
    automatic = np.flatnonzero(field["bid"] == "automatic")
    at_large = np.argsort(field["order"].fill_null(0).to_numpy())[len(automatic) :]
    games = min(len(automatic) // 2, (extra + 1) // 2)
    pairs = np.concatenate(
        [
            np.sort(rows[::-1][: 2 * count])
            for rows, count in [(automatic, games), (at_large, extra - games)]
        ]
    )
    # A pair takes one slot: that of its weaker team.
    slot = np.arange(field.height)
    slot[pairs[::2]] = pairs[1::2]
    seed = np.unique(slot, return_inverse=True)[1] // LINE + 1
    field = field.with_columns(seed=seed, play_in=np.isin(np.arange(field.height), pairs))
    others = ranked.filter(~inside).sort("order", "rpi", nulls_last=True)
    field = field.sort("seed", maintain_order=True)
    return pl.concat([field, others], how="diagonal").drop("standing")

"""From seeds to each entrant's chance of every round, and the likeliest bracket."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.seasons.league import deductions
from graphrank.analysis.tournaments import ncaa
from graphrank.analysis.tournaments.engine import chances_to_reach
from graphrank.analysis.tournaments.formats import Format
from graphrank.analysis.tournaments.groups import add_groups
from graphrank.analysis.tournaments.knockout import add_knockout, seeded
from graphrank.analysis.tournaments.odds import Odds, odds_among
from graphrank.analysis.tournaments.picks import Pick, likeliest
from graphrank.analysis.tournaments.seeds import seeds_by_rules, seeds_in
from graphrank.analysis.tournaments.starts import found_start, given_start
from graphrank.analysis.tournaments.under_way import enter_games
from graphrank.core.errors import InputError
from graphrank.core.games import POOL, SIDES, Games, Pool, folded
from graphrank.core.graph import Floats
from graphrank.core.interface import option
from graphrank.core.narrowing import pools_of
from graphrank.core.notes import inform
from graphrank.core.results import Result
from graphrank.core.season_order import natural_order
from graphrank.numerics.streams import seeded as stream
from graphrank.ratings.spec import Spec
from graphrank.rules.files import stated
from graphrank.rules.keys import Rules, Style

MOST_ENTRANTS = 1_024
MOST_GAMES_PLAYED = 2_000_000_000
# The options that each style takes.
TAKES = {
    "knockout": ("hosted", "hosted_rounds", "best_of", "reseed"),
    "groups": ("best_of", "advance", "pairings", "tiebreaks"),
}


class Timing(NamedTuple):
    event: str | None
    start: date | None
    under_way: bool


class Tournament(NamedTuple):
    field: pl.DataFrame  # its rows are the format's entrants
    plan: Format
    odds: Odds


@dataclass(frozen=True, repr=False)
class Bracket(Result):
    chances: pl.DataFrame  # a row per entrant, with the chance to reach each round
    picks: pl.DataFrame  # a row per game of the likeliest bracket
    teams: pl.DataFrame | None = None  # a row per school, in a wrestling championship


def bracket(tournaments: Sequence[Tournament], runs: int, seed: int) -> Bracket:
    """Play each tournament so many times."""
    if (work := runs * sum(each.plan.games for each in tournaments)) > MOST_GAMES_PLAYED:
        raise InputError(
            f"This would play {work:,} games; the limit is {MOST_GAMES_PLAYED:,}. "
            f"Lower {option('runs')}."
        )
    parts = []
    for field, plan, odds in tournaments:
        reached = chances_to_reach(plan, odds, runs, stream(seed, field["division"][0]))
        parts.append(_tables(field, reached, likeliest(plan, odds)))
    chances, picks = zip(*parts, strict=True)
    # A smaller bracket lacks the first rounds of a larger one: everybody is past them.
    widest_first = [part.clear() for part in sorted(chances, key=lambda part: -part.width)]
    stacked = pl.concat([*widest_first, *chances], how="diagonal")
    return Bracket(stacked.with_columns(pl.col(pl.Float64).fill_null(1)), pl.concat(picks))


def set_up(
    games: Games, seeds: pl.DataFrame, spec: Spec, options: Mapping[str, Any], timing: Timing
) -> list[Tournament]:
    """A tournament for each pool of the one selected season that `seeds` has entrants in.

    Without seeds, the rules give them. `options` are keys of `Rules`, and override the games'.
    """
    rules = Rules(**stated(games, *pools_of(games, selected=True)[0][:2]) | dict(options))
    entrants = seeds_in(games, seeds) if seeds.height else seeds_by_rules(games, rules)
    if entrants.is_empty():
        raise InputError("The seeds list nobody in these games' pools. Name two entrants or more.")
    style = _style(rules, options, entrants, games.competitors["kind"][entrants["row"][0]])
    if style != "groups":
        entrants = entrants.drop("group")
    fields = entrants.sort(POOL, maintain_order=True).partition_by(POOL)
    plans = [_format(field, style, rules) for field in fields]
    if style == "groups":
        lost = deductions(games, rules, "id")
        for field, plan in zip(fields, plans, strict=True):
            plan.deducted = np.array([lost.get(entrant, 0) for entrant in field["id"]])
    rows = [field["row"].to_numpy() for field in fields]
    openers = np.vstack([own[plan.openers(),] for own, plan in zip(rows, plans, strict=True)])
    rounds = max(1, *(plan.largest_group - 1 for plan in plans))
    day = timing.start or (rules.days[0] if rules.days and style == "groups" else None)
    start = given_start(games, timing.event, day)
    start = start or found_start(games, entrants["row"], openers, rounds, rules)
    if timing.under_way:
        if not start:
            raise InputError(
                "The results do not show where this tournament began. "
                f"Name it with {option('event')}, or give its first day with {option('start')}."
            )
        for field, plan in zip(fields, plans, strict=True):
            enter_games(plan, games, start.since, field)
    elif start:
        hint = option("under_way", True)
        inform("Ratings are frozen before %s; %s counts the games since.", str(start), hint)
        games = start.before(games)
    odds = odds_among(games, spec, rows, hosts=any(plan.claim.any() for plan in plans))
    return [Tournament(*parts) for parts in zip(fields, plans, odds, strict=True)]


def _style(rules: Rules, options: Mapping[str, Any], entrants: pl.DataFrame, kind: str) -> Style:
    usual: Style = "wrestling" if kind == "Wrestler" else "knockout"
    style = rules.style or ("groups" if entrants["group"].count() else usual)
    for name in options:
        if name not in ("style", *TAKES.get(style, ())):
            fitting = next(other for other, names in TAKES.items() if name in names)
            raise InputError(
                f"{option(name)} is not for the style {style}. "
                f"Leave it out, or add {option('style', fitting)}."
            )
    if style == "groups" and (loose := entrants.filter(pl.col("group").is_null())).height:
        raise InputError(
            f"{loose['name'][0]} is in no group. Give every entrant one, in the seeds' column "
            "`group`."
        )
    return style


def _format(field: pl.DataFrame, style: Style, rules: Rules) -> Format:
    pool = Pool(*field.select(POOL).row(0))
    if not 2 <= field.height <= MOST_ENTRANTS:
        raise InputError(
            f"A bracket takes 2 to {MOST_ENTRANTS:,} entrants, and {pool} has {field.height:,}. "
            "Check the seeds."
        )
    field, seeds = field.with_row_index("entrant"), field["seed"]
    if style == "wrestling":
        if seeds.is_duplicated().any() or (seeds > ncaa.MOST_SEEDS).any():
            raise InputError(
                f"In {pool}, each wrestler needs a seed of their own, up to "
                f"{ncaa.MOST_SEEDS}. Mend the seeds, or use {option('style', 'knockout')}."
            )
        return ncaa.wrestling(seeds.to_list())
    if style == "baseball":
        return _baseball([region.sort("seed") for region in field.partition_by("region")])
    host = field.select(pl.col("host") | pl.col("name").is_in(rules.hosts)).to_series()
    claim = (-seeds if rules.seeds_host else host).to_numpy().astype(float)
    plan = Format(claim, rules, seeds=seeds.to_numpy())
    if style == "groups":
        groups = field.group_by(key=folded(pl.col("group"))).agg(pl.first("group"), "entrant")
        ordered = sorted(groups.rows(), key=lambda row: (natural_order(row[0].split()[-1]), row[0]))
        add_groups(plan, {name: entrants for _, name, entrants in ordered})
    else:
        regions = field.partition_by("region")
        add_knockout(plan, [seeded(dict(r.select("entrant", "seed").rows())) for r in regions])
    return plan


def _baseball(regions: Sequence[pl.DataFrame]) -> Format:
    whole = all(region["seed"].to_list() == [1, 2, 3, 4] for region in regions)
    if not (whole and len(regions) in (1, 2, 16)):
        raise InputError(
            "A baseball bracket has 16 regionals (or 1 or 2), each with seeds 1 to 4. "
            "Give the seeds the columns team, regional and seed."
        )
    hosts = [region["entrant"][region["host"].arg_max() or 0] for region in regions]
    regionals = np.array([region["entrant"] for region in regions], np.int64)
    return ncaa.baseball(regionals, np.array(hosts))


def _tables(
    field: pl.DataFrame, reached: Mapping[str, Floats], picked: Sequence[Pick]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    region = pl.col("group") if "group" in field else pl.col("region").replace("", None)
    rounds = (pl.Series(name, chance) for name, chance in reached.items())
    chances = field.select("name", "seed", region, *rounds, *POOL, "id")
    title = "champion" if "champion" in reached else list(reached)[-1]
    picks = pl.DataFrame(picked)
    won, lost = (field.select(**{s: "name", f"{s}_seed": "seed"})[picks[s]] for s in SIDES)
    picks = picks.select("round", *won, *lost, "probability", *field[POOL][picks["winner"]])
    return chances.sort(title, descending=True, maintain_order=True), picks

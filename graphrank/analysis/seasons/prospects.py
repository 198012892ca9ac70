"""What a season may bring: each team's chances, what is certain, and what is at stake."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.seasons.figures import Results
from graphrank.analysis.seasons.places import DIGITS, LEVEL, Table, league_table
from graphrank.analysis.seasons.playing_out import Endings, Season
from graphrank.analysis.tournaments.engine import even_shares
from graphrank.core.errors import InputError
from graphrank.core.games import ENDS, POOL
from graphrank.core.graph import Bools, Floats, Ints

FIGURES = ["name", "points", "expected_points", "points_low", "points_high", "expected_wins"]
FIGURES += ["expected_rank"]
DETAILS = ["clinched", "out", "places", *POOL, "conference", "id"]
OUTCOMES = {"win": 1, "draw": 0, "loss": -1}
FEWEST_RUNS_TO_TELL = 30
ROUT = 1e6  # a score that no real game reaches
EDGE = 1e-7  # of points: it parts only those who are level
# Tiebreaks that hang on others' results, or on where a game will be played.
UNBOUNDED = re.compile("strength-of|scoring-rank|away-")


class Zone(NamedTuple):
    """Something that a team may end with. Each array has a row for each team."""

    held: Bools  # in each run
    clinched: Bools
    out: Bools


def zones_of(season: Season, endings: Endings) -> dict[str, Zone]:
    """The rules' named places, and their divisions and stages of the play-offs."""
    league, (best, worst) = season.league, _extremes(season)
    conference, found = league.groups.conference, {}
    sizes, places = np.bincount(conference), np.arange(1, len(conference) + 1)

    def zone(held: Bools, part: str, sure: Bools, possible: Bools, numbers: Ints = places) -> Zone:
        """`sure` and `possible` say what each of these `numbers` in a table's `part` gives."""
        low, high = (getattr(table, part).diagonal()[:, None] for table in (best, worst))
        reach = ((low <= numbers) & (numbers <= high)) | (not season.is_whole)
        clinched = (sure | ~reach).all(axis=1) & season.is_whole
        return Zone(held, clinched, ~(possible & reach).any(axis=1))

    if league.groups.division is not None:
        found["division_winner"] = zone(endings.in_division == 1, "in_division", *[places == 1] * 2)
    if (plan := season.playoffs) and (playoffs := league.rules.playoffs):
        shares, before = even_shares(plan), playoffs.passed_over
        for held, (name, slots) in zip(endings.reached, plan.reached.items(), strict=True):
            by_seed = shares[slots].sum(axis=0).reshape(len(sizes), -1)[conference]
            share = np.pad(by_seed, [(0, 0), (before, len(places) - before - by_seed.shape[1])])
            found[name] = zone(held, "seed", np.isclose(share, 1), share > 0, places - before)
    named = {}
    for name, own in (league.rules.zones or ({} if plan else {"title": [1]})).items():
        if name in (*FIGURES, *DETAILS, *found) or not name.strip():
            raise InputError(f"A zone cannot be named '{name}'. Give it another name.")
        if not own or not all(1 <= abs(place) <= sizes.max() for place in own):
            raise InputError(
                f"The zone {name} lies outside the table. Give places from 1 to {sizes.max()}."
            )
        inside = np.isin(places, own) | np.isin(places - sizes[conference, None] - 1, own)
        held = np.take_along_axis(inside, endings.place - 1, 1)
        named[name] = zone(held, "place", inside, inside)
    return named | found


def prospects(season: Season, endings: Endings) -> pl.DataFrame:
    """A row for each team, by its expected place."""
    league, (teams, runs) = season.league, endings.place.shape
    zones, size = zones_of(season, endings), np.bincount(league.groups.conference).max()
    cells = np.arange(teams)[:, None] * size + endings.place - 1
    counts = np.bincount(cells.ravel(), minlength=teams * size).reshape(teams, size)
    low, high = np.quantile(endings.points, [0.05, 0.95], axis=1, method="inverted_cdf")

    def certain(status: str) -> pl.Series:
        names = [[n for n in zones if getattr(zones[n], status)[team]] for team in range(teams)]
        return pl.Series(names, dtype=pl.List(pl.String))

    figures = league.games.competitors.with_columns(
        points=league.table.points[:, 0],
        expected_points=endings.points.mean(axis=1),
        points_low=low,
        points_high=high,
        expected_wins=endings.wins.mean(axis=1),
        expected_rank=endings.place.mean(axis=1),
        clinched=certain("clinched"),
        out=certain("out"),
        places=pl.Series(counts / runs).arr.to_list(),
    )
    chances = [pl.Series(name, zone.held.mean(axis=1)) for name, zone in zones.items()]
    order = np.lexsort([endings.place.mean(axis=1), league.groups.conference])
    return figures.select(FIGURES).hstack(chances).hstack(figures.select(DETAILS))[order]


def at_stake(season: Season, endings: Endings, team: int) -> pl.DataFrame:
    """A team's chance of each zone after each result of every side's next game."""
    _, firsts = np.unique(np.column_stack(season.sides), return_index=True)
    coming = np.unique(firsts // 2)
    names, fixtures = season.league.games.competitors["name"], season.fixtures[coming]
    games = fixtures.select("date", **{end: names.gather(fixtures[end]) for end in ENDS})
    parts = []
    for name, zone in zones_of(season, endings).items():
        inside = zone.held[team].astype(float)
        chances = {}
        for result, outcome in OUTCOMES.items():
            came = endings.outcome[coming] == outcome
            count = came.sum(axis=1)
            chance = came @ inside / np.where(count >= FEWEST_RUNS_TO_TELL, count, np.nan)
            chances[f"if_{result}"] = pl.Series(chance, nan_to_null=True)
        swing = pl.max_horizontal(list(chances)) - pl.min_horizontal(list(chances))
        part = games.with_columns(zone=pl.lit(name), chance=inside.mean(), **chances)
        part = part.with_columns(swing=swing)
        parts.append(part.sort("swing", descending=True, nulls_last=True, maintain_order=True))
    return pl.concat(parts)


def _extremes(season: Season) -> tuple[Table, Table]:
    """Two tables with a run for each team, in which all goes as well for it as can, or as badly."""
    league, now, rules = season.league, season.league.table, season.league.rules
    size = len(now.place)
    own = np.eye(size)
    lots = own + np.arange(size)[:, None] / size  # nobody is left level, as seeds need
    if season.fixtures.is_empty():
        return league.table_after(lots=lots), league.table_after(lots=-lots)
    left = np.bincount(np.concatenate(season.sides), minlength=size)[:, None]
    worth = [*rules.worth[:3], *(each for pair in rules.scores.values() for each in pair)]
    gains = (min(worth), max(worth) + len(rules.bonus)) if rules.rank_by == "points" else (0, 1)
    per_game = rules.worth.per_game and rules.rank_by == "points"
    games = (now.tally.total("games") + left).clip(1) if per_game else 1
    least, most = (
        np.round((now.tally.total(rules.rank_by) + gain * left) / games, DIGITS) for gain in gains
    )
    edge = EDGE * _holds_off(season, least, most)
    plain = replace(rules, points=None, rank_by="points", tiebreaks=(), division_tiebreaks=())
    table = partial(league_table, size, [], plain, groups=league.groups)
    best = table(deducted=-np.where(own, most, least + edge), lots=lots)
    return best, table(deducted=-np.where(own, least, most - edge.T), lots=-lots)


def _holds_off(season: Season, least: Floats, most: Floats) -> Bools:
    """[i, j]: j can at best draw level with i, nobody can join them, and i would win that tie.

    Each such tie is tried with i routed in all its games, and j routing everybody.
    """
    league, rules = season.league, season.league.rules
    _, conference, division = league.groups
    division = conference if division is None else division
    holds = np.zeros((len(least),) * 2, bool)
    one, other = np.nonzero((least == most.T) & (conference[:, None] == conference))
    # One at a time, a tie within a division is settled before any other team takes part.
    neighbours = division[one] == division[other]
    rivals = np.where(
        neighbours & rules.one_at_a_time,
        division[:, None] == division[one],
        conference[:, None] == conference[one],
    )
    alone = (rivals & (least <= least[one].T) & (most >= least[one].T)).sum(axis=0) == 2
    if rules.scores or not alone.any():  # where sets decide the points, a rout is no extreme
        return holds
    one, other, neighbours = one[alone], other[alone], neighbours[alone]
    first, second = season.sides
    fate = np.eye(len(least), dtype=np.int8)
    fate = fate[:, other] - fate[:, one]
    outcome = np.sign(fate[first] - fate[second])
    scores = ROUT * (outcome > 0), ROUT * (outcome < 0)
    bounded = replace(
        rules,
        tiebreaks=_bounded(rules.tiebreaks),
        division_tiebreaks=_bounded(rules.division_tiebreaks or rules.tiebreaks),
    )
    results = Results(first, second, outcome, *scores, tries=scores)
    table, run = replace(league, rules=bounded).table_after(results), np.arange(len(one))
    ahead, in_division = (p[one, run] < p[other, run] for p in (table.place, table.in_division))
    holds[one, other] = ahead & (in_division | ~neighbours)
    return holds


def _bounded(tiebreaks: Sequence[str]) -> list[str]:
    """The tiebreaks before the first for which a rout is not the worst case."""
    return [*takewhile(lambda rule: not UNBOUNDED.search(rule), tiebreaks), LEVEL]

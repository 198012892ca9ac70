"""A league's play-offs, played on from each run's own table."""

import numpy as np
import polars as pl

from graphrank.analysis.seasons.league import League
from graphrank.analysis.seasons.places import Table
from graphrank.analysis.tournaments.engine import Runs
from graphrank.analysis.tournaments.formats import Format, Match
from graphrank.analysis.tournaments.knockout import add_knockout, seeded
from graphrank.analysis.tournaments.under_way import enter_games
from graphrank.core.errors import InputError
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.ratings.strength.posterior import Posterior


def playoff_plan(league: League, *, season_is_over: bool) -> Format | None:
    """Its entrants are seats: each conference's seeds in turn. Real play-off games are entered."""
    if (playoffs := league.rules.playoffs) is None:
        return None
    count, sizes = len(playoffs.seeds), np.bincount(league.groups.conference)
    seeds = np.tile(np.arange(1, count + 1), len(sizes))
    seat = seats(league, league.table_after(lots=np.arange(float(sizes.sum()))[:, None]))[:, 0]
    if len(seeds) < 2 or len(set(seat) - {-1}) < len(seeds):
        raise InputError(
            f"These teams cannot fill play-offs of {len(seeds)}. Check the rules' `playoffs` and "
            "`conferences`, and that every team has a game or a fixture."
        )
    plan = Format(-seeds.astype(float), league.rules, seeds=seeds)
    regions = np.arange(len(seeds)).reshape(-1, count).tolist()
    add_knockout(plan, [seeded({s: seeds[s] for s in r}) for r in regions])
    first_round = [s for s in plan.steps if isinstance(s, Match) and s.round == plan.rounds[0]]
    byes = sorted(set(plan.known) - {side for match in first_round for side in match.sides})
    plan.reached = {"playoffs": [*plan.known], **({"bye": byes} if byes else {}), **plan.reached}
    if season_is_over:
        field = league.games.competitors.with_row_index("row").filter(pl.Series(seat >= 0))
        later = pl.col("date") > pl.lit(league.games.table["date"].max(), pl.Date)
        if league.others.table.filter(later).height:
            enter_games(plan, league.others, later, field[np.argsort(seat[seat >= 0])])
    return plan


def seats(league: League, table: Table) -> Ints:
    """By team and run: its seat, or -1."""
    assert league.rules.playoffs
    count = len(league.rules.playoffs.seeds)
    seat = league.groups.conference[:, None] * count + table.seed - 1
    return np.where((table.seed >= 1) & (table.seed <= count), seat, -1)


def play_playoffs(
    plan: Format,
    league: League,
    table: Table,
    belief: Posterior,
    abilities: Floats,
    random: np.random.Generator,
) -> Bools:
    """By round of `plan.reached`, team and run. The abilities are those that decided its season."""
    seat, conference, nodes = seats(league, table), league.groups.conference, league.nodes
    team, run = np.nonzero(seat >= 0)
    holders, runs = np.zeros((plan.entrants, seat.shape[1]), int), np.arange(seat.shape[1])
    holders[seat[team, run], run] = team

    def wins(match: Match, first: Ints, second: Ints) -> Bools:
        one, other = holders[first, runs], holders[second, runs]
        late = match.round in plan.rounds[::-1][: league.rules.hosted_by_record]
        by_record = np.sign(table.points[one, runs] - table.points[other, runs])
        by_record *= late | (conference[one] != conference[other])
        claim = np.where(by_record, by_record, plan.sites(first, second, 1)).astype(int)
        gap, won = abilities[one, runs] - abilities[other, runs], np.zeros(len(runs))
        for site in match.series.sites:
            win, _, loss = belief.chances(nodes[one], nodes[other], site * claim, gap)
            won += random.random(len(runs)) * (win + loss) < win
        return won >= match.series.needs[0]

    slots = Runs(plan, np.zeros((0, len(runs)))).play(wins)
    return np.array([(slots[own, None] == seat).any(0) for own in plan.reached.values()])

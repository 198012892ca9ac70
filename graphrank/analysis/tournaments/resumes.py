"""What a selection committee sees of each team on the day that it meets."""

import numpy as np
import polars as pl
from scipy.special import ndtr

from graphrank.analysis.seasons.guesses import is_basketball
from graphrank.core.errors import InputError
from graphrank.core.games import Games, folded
from graphrank.core.graph import Bools, Floats, Graph, Ints
from graphrank.core.interface import option
from graphrank.core.narrowing import pools_of
from graphrank.ratings.least_squares import massey
from graphrank.ratings.pools import rate_pools
from graphrank.ratings.rating import ranks
from graphrank.ratings.rpi import opponents_percentage, per_game, rpi
from graphrank.ratings.spec import parse_method

SITE_WEIGHT = 0.4  # in basketball
BUBBLE = 45  # about the rank of the last at-large team
LAST_GAMES = 12
DAYS_FROM_SEMIFINAL = 7
INDEPENDENT = r"\bindependents?\b|^(\S+[ _-])?(ind|indep)\.?$|^(none|no conference|unaffiliated)$"


def power_method(games: Games, power: str | None) -> str:
    """Pomeroy's own ranks if they are loaded, else our rating in his style."""
    loaded = games.rankings.filter(
        games.competitors["selected"].gather(games.rankings["competitor"]),
        folded(pl.col("system")).is_in(["pom", "pomeroy", "kenpom"]),
    )
    return power or (f"outside:system={loaded['system'][0]}" if loaded.height else "efficiency")


def resumes(games: Games, power: str | None = None) -> pl.DataFrame:
    """A row for each team of the one selected pool. Ranks are among all of them."""
    if len(pools := pools_of(games, selected=True)) > 1:
        divisions = ", ".join(pool.division for pool in pools)
        raise InputError(f"Choose a {option('division')} from: {divisions}.")
    rated = rate_pools(games, [parse_method(power_method(games, power))])
    if not rated:
        raise InputError(f"No game of {pools[0]} can be rated before Selection Sunday.")
    graph, teams = rated[0].graph, rated[0].competitors
    by_rpi = ranks(rpi(graph, site=SITE_WEIGHT * is_basketball(games)).scores)
    by_power = ranks(rated[0].ratings[0].scores)
    beaten, victor = by_rpi[graph.loser], by_rpi[graph.winner]
    decided = ~graph.drawn
    nothing = np.zeros(len(decided))
    conference = teams["conference"].rank("dense").fill_null(0).to_numpy()
    inside = (conference[graph.winner] == conference[graph.loser]) & (conference[graph.winner] > 0)
    met = graph.tally(inside, inside)
    share = per_game(graph.tally(inside * graph.outcome, inside * (1 - graph.outcome)), met)
    order = np.argsort(graph.column("date"), kind="stable")
    table = teams.select(
        "name",
        "conference",
        "id",
        wins=graph.record["wins"],
        losses=graph.record["losses"],
        rpi=by_rpi,
        power=np.where(np.isnan(by_power), np.nanmax(by_power, initial=0) + 1, by_power),
        quality=graph.tally(decided & (beaten <= 50), nothing - (decided & (victor > 200))),
        top_100_games=graph.tally(beaten <= 100, victor <= 100),
        last_12=_lately(graph, order),
        schedule=_schedule_rank(graph, ~inside),
        top_100_wins=graph.tally(decided & (beaten <= 100), nothing),
    ).with_columns(pl.col(pl.Float64).cast(pl.Int64))
    independent = teams.select(folded(pl.col("conference")).str.contains(INDEPENDENT)).to_series()
    return table.with_columns(
        component=graph.components,
        good_wins=graph.tally(decided * np.exp(-beaten / 50), nothing),
        above_bubble=_wins_above_bubble(graph),
        in_conference=np.where(met > 0, share, graph.won / graph.played),
        champion=_champions(graph, order[inside[order]], conference, share, by_rpi)
        & ~independent.fill_null(False).to_numpy(),
    )


def _lately(graph: Graph, order: Ints) -> Floats:
    sides = np.column_stack([graph.winner[order], graph.loser[order]]).ravel()
    results = np.outer(~graph.drawn[order], [1, -1]).ravel()
    back = pl.DataFrame({"side": sides}).select(pl.col("side").cum_count(reverse=True).over("side"))
    recent = back.to_series().to_numpy() <= LAST_GAMES
    return np.bincount(sides, results * recent, graph.size).astype(np.float64)


def _schedule_rank(graph: Graph, outside: Bools) -> Floats:
    """The better of the ranks by opponents' percentage in all games, and outside the conference."""
    overall = ranks(opponents_percentage(graph))
    opponent = np.array([graph.loser, graph.winner])  # of the winner, and of the loser
    conceded = graph.weight * [1 - graph.outcome, graph.outcome]
    elsewhere = per_game(graph.won[opponent] - conceded, graph.played[opponent] - graph.weight)
    summed = graph.tally(*outside * np.nan_to_num(elsewhere, nan=0.5))
    return np.fmin(overall, ranks(per_game(summed, graph.tally(outside, outside))))


def _wins_above_bubble(graph: Graph) -> Floats:
    """Wins beyond those that a team on the bubble would expect from the same schedule."""
    rating = massey(graph)
    scores, home = rating.scores, rating.fitted.get("home", 0.0) * graph.site
    surprise = graph.column("margin") - (scores[graph.winner] - scores[graph.loser] + home)
    spread = max(float(np.sqrt(np.nanmean(surprise**2))), 1e-9)
    bubble = np.sort(scores)[-min(BUBBLE, max(1, graph.size // 2))]
    return graph.tally(
        graph.outcome - ndtr((bubble - scores[graph.loser] + home) / spread),
        1 - graph.outcome - ndtr((bubble - scores[graph.winner] - home) / spread),
    )


def _champions(graph: Graph, inside: Ints, conference: Ints, share: Floats, rank: Floats) -> Bools:
    """The winner of each conference's tournament, or without one its best record.

    A tournament ends in a day's only game, between two teams that had just won.
    """
    day = graph.column("date")
    champion = np.zeros(graph.size, bool)
    for number in np.unique(conference[graph.winner[inside]]):
        *earlier, last = inside[conference[graph.winner[inside]] == number].tolist()
        won_last = {}
        for game in earlier:
            won_last[graph.winner[game]] = day[last] - day[game] <= DAYS_FROM_SEMIFINAL
            won_last[graph.loser[game]] = False
        finalists = won_last.get(graph.winner[last]) and won_last.get(graph.loser[last])
        if finalists and day[earlier[-1]] < day[last] and not graph.drawn[last]:
            champion[graph.winner[last]] = True
        else:
            members = np.flatnonzero(conference == number)
            champion[members[np.lexsort((rank[members], -share[members]))[0]]] = True
    return champion

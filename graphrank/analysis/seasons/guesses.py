"""What is taken for a league's rules, where nobody has stated them."""

import math

import numpy as np
import polars as pl

from graphrank.core.games import DOUBLE_FORFEIT, Games, folded
from graphrank.core.graph import Graph
from graphrank.rules.keys import SHARE, Points


def _event(pattern: str) -> pl.Expr:
    names = pl.col("event").unique(maintain_order=True)  # far fewer to fold than the games
    matching = names.filter(folded(names).str.contains(f"^({pattern})$"))
    return pl.col("event").is_in(matching.implode()).fill_null(False)


REGULAR = _event(r"reg(ular)?([ _-]season)?")
POSTSEASON = _event(
    r"ncaa\b.*\b(tournament|championships?|regionals?)|nit|play-?offs?|post-?season"
)
ASIDE = _event(r"pre-?season|all-star|play-?in|cup final")
BOTH_LOST = pl.col("result").eq_missing(DOUBLE_FORFEIT)
MEAN_SCORE = pl.mean_horizontal("winner_score", "loser_score").mean()
# For each side. Association football has about 1.4 goals, hockey 3 and baseball 4.5 runs.
LOW_SCORE, VERY_LOW_SCORE = 3.5, 2.0
BASKETBALL_SCORES = 45, 130
BASKETBALL_SPREAD = 0.25  # of the mean. Australian football scores as much, but varies more.
GAMES_TO_EXPECT_A_DRAW = 30
SHARE_TIEBREAKS = ("head-to-head", "wins", "difference", "scored")
LARGEST_ROUND_ROBIN = 40
USUAL_LEAGUE = range(16, 25)  # smaller ones often meet more than twice, and larger ones less
FEW_ROUNDS, DAYS_OF_A_ROUND = 3, 6
SHARE_ON_SCHEDULE = 0.9  # of the pairs; the other games may have been postponed


def is_regular() -> pl.Expr:
    """For rows with an `event`, a `pool` and whether they were `played`.

    A pool that has played nothing else keeps its postseason.
    """
    named = REGULAR | (~pl.col("played") & pl.col("event").is_null())
    usual = pl.when(REGULAR.any().over("pool")).then(named).otherwise(~POSTSEASON & ~ASIDE)
    return usual | (pl.col("played") & ~usual.any().over("pool"))


def usual_points(table: pl.DataFrame) -> Points:
    """Three for a win where there are draws and low scores, and otherwise the share of wins."""
    if (score := table.select(MEAN_SCORE).item()) is None:
        return SHARE
    too_soon_to_tell = table.height < GAMES_TO_EXPECT_A_DRAW and score < VERY_LOW_SCORE
    has_draws = table.select((pl.col("drawn") & ~BOTH_LOST).any()).item() or too_soon_to_tell
    return Points(3, 1, 0) if has_draws and score < LOW_SCORE else SHARE


def likely_meetings(hosted: np.ndarray, *, has_hosts: bool) -> int | None:
    """How often each pair meets, if these meetings look like the start of a round robin."""
    met = (hosted + hosted.T)[np.triu_indices(len(hosted), 1)]
    most = int(met.max(initial=1))
    if len(hosted) > LARGEST_ROUND_ROBIN or np.mean(met >= most - 1) < SHARE_ON_SCHEDULE:
        return None
    return 2 * math.ceil(most / 2) if has_hosts else most


def is_double_round_robin(
    games: Graph, days: np.ndarray, points: Points, *, has_hosts: bool
) -> bool:
    """Whether these games, from host to guest and in order of play, can hardly be another plan.

    A round robin with some return games begins just as a double one does. Until most return games
    are played, only football's custom tells, in a league of its usual size or after whole rounds.
    """
    size, played, count = games.size, games.played, math.comb(games.size, 2)
    pairs = np.column_stack([games.winner, games.loser])
    _, repeats = np.unique(pairs if has_hosts else np.sort(pairs), axis=0, return_counts=True)
    in_turn = len(np.unique(np.sort(pairs[:count]), axis=0)) / min(count, len(pairs))
    is_football = not points.per_game
    if repeats.max() > 2 - has_hosts or in_turn < (SHARE_ON_SCHEDULE if is_football else 1):
        return False
    if len(pairs) > 1.5 * count:
        return True
    if not (is_football and has_hosts and _return_in_rounds(pairs, days, size)):
        return False
    if size in USUAL_LEAGUE:
        return bool(games.components.max() == 1 or played.max() <= FEW_ROUNDS)
    return bool(len(pairs) >= count and np.ptp(played) <= size % 2)


def _return_in_rounds(pairs: np.ndarray, days: np.ndarray, size: int) -> bool:
    """Whether return games are played as a second half is: by all, together, and up to now."""
    firsts = np.unique(np.sort(pairs), axis=0, return_index=True)[1]
    if not len(returns := np.setdiff1d(np.arange(len(pairs)), firsts)):
        return True
    each = np.bincount(pairs[returns].ravel(), minlength=size)
    latest = np.full(size, -np.inf)
    np.maximum.at(latest, pairs[returns], days[returns, None])
    # The round under way has those since most teams last played one. A game may have been moved
    # for each whole round.
    under_way = days[returns][days[returns] > np.sort(latest)[(size - 1) // 2]]
    return bool(
        each.max() - np.median(each) < FEW_ROUNDS
        and (under_way < days[returns[-1]] - DAYS_OF_A_ROUND).sum() <= np.median(each)
        and 2 * (len(pairs) - 1 - returns[-1]) < FEW_ROUNDS * size
    )


def is_basketball(games: Games) -> bool:
    """Whether the selected games have basketball's scores."""
    scores = pl.col("winner_score").append(pl.col("loser_score"))
    mean, spread = scores.mean(), scores.std()
    fits = mean.is_between(*BASKETBALL_SCORES) & (spread < BASKETBALL_SPREAD * mean)
    return bool(games.table.filter(games.selected).select(fits).item())

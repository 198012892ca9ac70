"""What a method's ratings said about each pairing, given only the games before it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from graphrank.analysis.forecast.replay import replay
from graphrank.core.errors import MethodError
from graphrank.core.games import SIDES, Games
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.core.parallel import run_all
from graphrank.ratings.pools import rated_together
from graphrank.ratings.rating import Rating, ranks
from graphrank.ratings.spec import Spec

# Games that only teach the fit share ratings until the games so far have grown by this much.
REFRESH = 0.2
WIDEST_SCORE = 4.0  # standard deviations; PageRank's leaders lie much further out


class Pairings(NamedTuple):
    first: Ints
    second: Ints
    site: Ints
    cutoff: Floats  # ratings come from games with an earlier `time`
    exact: Bools  # false where ratings from somewhat before the cutoff will do


class Gaps(NamedTuple):
    """Seen from the first side. The first three never disagree in sign."""

    score: Floats  # in standard deviations of the pool's scores
    rank: Floats  # between the normal scores of the two ranks
    lone: Floats  # if only one side is rated: the share of the pool that it is not behind
    experience: Floats  # the harmonic mean of the two sides' games so far
    points: Floats  # the method's own margin; NaN unless its scores are in points

    @property
    def known(self) -> Bools:
        return np.logical_or(self.rank, self.lone)


def gaps_before(games: Games, spec: Spec, pairings: Pairings) -> Gaps:
    """Rate the games before each pairing's cutoff. The table needs a Float64 column `time`."""
    everyone = replace(games, competitors=games.competitors.with_columns(selected=True))
    order = np.argsort(pairings.first, kind="stable")
    firsts, tasks, places, end = pairings.first[order], [], [], 0
    for window in rated_together(everyone, spec):
        start, end = end, end + int(window.competitors["selected"].sum())
        if len(rows := order[slice(*firsts.searchsorted([start, end]))]):
            own = Pairings._make(column[rows] for column in pairings)
            tasks.append((window, own._replace(first=own.first - start, second=own.second - start)))
            places.append(rows)
    answers = run_all(partial(_walk, spec), tasks, spec.text)
    errors = [answer for answer in answers if isinstance(answer, MethodError)]
    if errors and not any(isinstance(answer, np.ndarray) for answer in answers):
        raise errors[-1]
    figures = _blank(len(pairings.first))
    for rows, answer in zip(places, answers, strict=True):
        if isinstance(answer, np.ndarray):
            figures[:, rows] = answer
    return Gaps(*figures)


def _blank(count: int) -> Floats:
    figures = np.zeros((len(Gaps._fields), count))
    figures[-1] = np.nan
    return figures


def _walk(spec: Spec, task: tuple[Games, Pairings]) -> Floats | MethodError | None:
    """Gaps among the selected; or, if they could never be rated, why (None: no earlier game)."""
    games, pairings = task
    judged = games.competitors["selected"].to_numpy()
    time = games.table["time"].to_numpy()
    order = np.argsort(time, kind="stable")
    ends = np.column_stack([games.table[side].to_numpy()[order] for side in SIDES]).ravel()
    time = time[order]
    cutoffs, stage = np.unique(_cutoffs(time, ends, pairings), return_inverse=True)
    by_stage = np.split(np.argsort(stage, kind="stable"), np.cumsum(np.bincount(stage))[:-1])

    # A competitor who has yet to play in this pool stands where they last did.
    identity = games.competitors["id"].rank("dense").to_numpy() - 1
    latest = np.full(identity.max() + 1, -1)
    played = np.zeros(len(identity), np.int64)
    figures, seen = _blank(len(stage)), 0
    outcome: Floats | MethodError | None = None
    for cutoff, rows, rating in zip(cutoffs, by_stage, replay(games, spec, cutoffs), strict=True):
        fresh = ends[seen : (seen := 2 * int(np.searchsorted(time, cutoff)))]
        played += np.bincount(fresh, minlength=len(played))
        latest[identity[fresh]] = fresh
        if not isinstance(rating, Rating):
            outcome = figures if outcome is figures else rating
            continue
        stand_in = np.where((played == 0) & (latest[identity] >= 0), latest[identity], -1)
        scores = rating.comparable(rating.scores)
        scores = np.where(stand_in >= 0, scores[stand_in], scores)[judged]
        experience = np.bincount(identity, played)[identity][judged]
        first, second = pairings.first[rows], pairings.second[rows]
        figures[:4, rows] = _compare(scores, experience, first, second)
        if spec.method.in_points:
            home = rating.fitted.get("home", 0.0) * pairings.site[rows]
            figures[4, rows] = scores[first] - scores[second] + home
        outcome = figures
    return outcome


def _cutoffs(time: Floats, ends: Ints, pairings: Pairings) -> Floats:
    """Each pairing's cutoff: its own, or the last of a few that earlier games alone fix."""
    debuts = np.sort(np.unique(ends, return_index=True)[1]) // 2
    others, count = [-np.inf], 0
    while (count := count + _stride(count, debuts)) < len(time):
        others.append(time[count])
    rounded = np.array(others)[np.searchsorted(others, pairings.cutoff, side="right") - 1]
    return np.where(pairings.exact, pairings.cutoff, rounded)


def _stride(count: int, debuts: Ints) -> int:
    competitors = int(np.searchsorted(debuts, count))
    return max(1, competitors // 4, min(int(count * REFRESH), 2 * competitors))


def _compare(scores: Floats, experience: Floats, first: Ints, second: Ints) -> list[Floats]:
    rated = ~np.isnan(scores)
    count = max(1, int(rated.sum()))
    place = ranks(scores)
    sharing = np.bincount(place[rated].astype(np.int64), minlength=count + 1)
    middle = place - 1 + sharing[np.nan_to_num(place).astype(np.int64)] / 2
    normal = -ndtri(middle / count)
    by_rank = np.nan_to_num(normal[first] - normal[second])
    by_score = np.zeros(len(first))
    if by_rank.any():
        standard = (scores - scores[rated].mean()) / scores[rated].std()
        standard = standard.clip(-WIDEST_SCORE, WIDEST_SCORE)
        by_score = np.where(by_rank, standard[first] - standard[second], 0.0)
    share = np.nan_to_num(1 - (place - 1) / count)
    lone = (rated[first] != rated[second]) * (share[first] - share[second])
    both = experience[first] + experience[second]
    return [by_score, by_rank, lone, 2 * experience[first] * experience[second] / both.clip(1)]

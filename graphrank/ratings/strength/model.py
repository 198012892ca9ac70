"""`strength`: a dynamic Bayesian rating for every sport, and its forecasts."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from graphrank.core.graph import Bools, Floats, Graph, Ints
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.rating import Rating
from graphrank.ratings.strength import odds
from graphrank.ratings.strength.filter import Filter
from graphrank.ratings.strength.posterior import Posterior
from graphrank.ratings.strength.standings import Standings, fitted
from graphrank.ratings.strength.timeline import Timeline

CHECKPOINTS = 4


def strength(graph: Graph, *, margins: bool = True, carry: bool = True) -> Rating:
    """How far above its season's average each node stood as that season ended, with an `sd`.

    The unit is points of margin where games have scores, else standard deviations of a
    performance. Without `margins` only results count; without `carry` each season starts afresh.
    """
    return fitted(graph, margins, carry, sd=True).rating


def posterior(
    graph: Graph, *, margins: bool = True, carry: bool = True, day: float = math.nan
) -> Posterior:
    """What `strength` believes after all the games. Its means are the last season's scores.

    If the graph's last season has no games yet, the belief is carried into it. Where seasons have
    no names, the same happens if `day` lies after a long break.
    """
    found = fitted(graph, margins, carry, sd=False)
    last = np.array([len(found.filter.begun) - 1])
    is_later = found.filter.is_new_season(last, day).any()
    return _believed(found.filter.next_season()) if is_later else found.latest


def chances(
    fitted: Mapping[str, float], lead: Floats, variance: Floats, site: Ints
) -> tuple[Floats, Floats]:
    """The chances of a win and of a draw for an imagined side, from a rating's `fitted`.

    `lead` is the gap in scores, which is known to this variance.
    """
    lead = lead + (fitted["home"] + fitted["home_wins"]) * site
    win, draw, _ = odds.chances(lead, fitted["noise"] ** 2 + variance, fitted["draw_width"])
    return win, draw


def forecast(
    graph: Graph, matchups: Matchups, *, margins: bool = True, carry: bool = True
) -> Forecast:
    """Chances and margins, each from the games before its matchup's cutoff."""
    timeline = Timeline.of(graph, margins)
    count, season = len(matchups.first), timeline.roster.season[matchups.first]
    answers = Forecast(np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count, bool))
    order = np.argsort(matchups.cutoff, kind="stable")
    cutoffs, starts = np.unique(matchups.cutoff[order], return_index=True)
    learner, days = Filter(timeline, carry), timeline.daily()
    waiting = next(days, None)
    for cutoff, span in zip(cutoffs.tolist(), pairwise([*starts, count]), strict=True):
        if cutoff == math.inf:
            final = fitted(graph, margins, carry, sd=False)
            learner = final.filter
        while waiting is not None and waiting.last_day < cutoff < math.inf:
            learner.learn(waiting)
            waiting = next(days, None)
        due = order[slice(*span)]
        is_later = learner.is_new_season(season[due], matchups.day[due])
        # A game of the cutoff's own day is one of a walk's very many, and gets the quick answer.
        is_quick = matchups.day[due] == cutoff
        for later, quick in set(zip(is_later.tolist(), is_quick.tolist(), strict=True)):
            rows = due[(is_later == later) & (is_quick == quick)]
            asked = Matchups._make(column[rows] for column in matchups)
            if quick:
                found = (learner.next_season() if later else learner).forecast(asked, cutoff)
            elif cutoff == math.inf and not later:
                found = final.latest.forecast(asked)
            else:
                found = _believed(learner.next_season() if later else learner.copy()).forecast(
                    asked
                )
            for answer, part in zip(answers, found, strict=True):
                answer[rows] = part
    return answers


def rerater(graph: Graph, *, margins: bool = True, carry: bool = True) -> Callable[..., Floats]:
    """A function that gives `strength`'s scores had some games been left out or reversed.

    It takes a mask of the games to keep and, if wanted, one of those to reverse. It resumes from
    a point before the first change. A node left without games has no score.
    """
    timeline = Timeline.of(graph, margins)
    steps = list(timeline.quickly())
    saved = {0: Standings(timeline, steps, carry, sd=False)}
    last_season = int(saved[0].last_steps[:-1].max(initial=-1)) + 1
    checkpoints = np.linspace(last_season, len(steps), CHECKPOINTS, endpoint=False, dtype=int)
    for index in [*checkpoints, max(len(steps) - 1, last_season)]:
        saved[index] = saved[max(saved)].copy().follow(steps[max(saved) : index])
    step_of = np.full(len(graph.winner), len(steps))
    for index, step in enumerate(steps):
        step_of[step.results.row] = index

    def rerate(kept: Bools, flipped: Bools | None = None) -> Floats:
        reverse = np.zeros_like(kept) if flipped is None else flipped
        first = step_of[reverse | ~kept].min(initial=len(steps))
        start = max(index for index in saved if index <= first)
        changed = [step._replace(results=step.results.but(kept, reverse)) for step in steps[start:]]
        scores = saved[start].copy().follow(changed).scores
        return np.where(graph.tally(kept, kept) > 0, scores, np.nan)

    return rerate


def _believed(learnt: Filter) -> Posterior:
    return Posterior(learnt, int(np.flatnonzero(learnt.begun).max(initial=0)))

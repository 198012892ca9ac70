"""`strength` as it stood on each of many days, from one pass of the filter."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphrank.core.graph import Floats, Graph
from graphrank.ratings.rating import Rating
from graphrank.ratings.strength.standings import Standings
from graphrank.ratings.strength.timeline import LARGE, YEAR, Timeline


def stages(
    graph: Graph, cutoffs: Floats, *, margins: bool = True, carry: bool = True, sd: bool = False
) -> Iterator[Rating]:
    """The rating before each of these ascending days, by the very steps that a ranking takes.

    Only a copy of the filter takes the latest step, which may yet go on. Where more games regroup
    the days into other steps, the filter resumes from before the first step that differs.
    """
    whole, day = Timeline.of(graph, margins), graph.column("date")
    saved: list[tuple[list[float], Standings]] = []  # each after the steps that end on these days
    was_large = False
    for cutoff, count in zip(cutoffs, np.searchsorted(whole.days, cutoffs).tolist(), strict=True):
        if not count:
            yield Rating(np.full(graph.size, np.nan))
            continue
        known = slice(count)
        timeline = replace(
            whole,
            results=whole.results.take(known),
            days=whole.days[known],
            dated=whole.dated[known],
        )
        steps = list(timeline.quickly())
        ends, fresh = [step.last_day for step in steps], Standings(timeline, steps, carry, sd)
        if was_large != (was_large := count >= LARGE):  # the filter then works differently
            saved = []
        saved = [(days, state) for days, state in saved if days == ends[:-1][: len(days)]]
        taken, state = saved[-1] if saved else ([], fresh)
        state, done = state.copy(), len(taken)
        state.last_steps = fresh.last_steps
        # Resume from a year ago, from the season's start or from the latest step, as need be.
        settled, latest = bisect_left(ends, ends[-1] - YEAR), len(steps) - 1
        opening = int(fresh.last_steps[fresh.last_steps < latest].max(initial=-1)) + 1
        marks = sorted({settled, opening, latest})
        for mark in marks:
            if mark > done:
                saved.append((ends[:mark], state.follow(steps[done : (done := mark)]).copy()))
        nearest = {bisect_right(saved, mark, key=lambda each: len(each[0])) - 1 for mark in marks}
        saved = [each for place, each in enumerate(saved) if place in nearest]
        # Those who will only play later in the season must not count in its average yet.
        has_played = graph.tally(day < cutoff, day < cutoff) > 0
        state.filter.roster = whole.roster._replace(
            season=np.where(has_played, whole.roster.season, -1)
        )
        state.follow(steps[-1:])
        yield state.rating

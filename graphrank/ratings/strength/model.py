"""`strength`: one Bayesian rating for every sport. Each function here is a view of one `Fit`."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain, pairwise

import numpy as np

from graphrank.core.fits import are_shared, shared
from graphrank.core.games import COMPETITORS
from graphrank.core.graph import Floats, Graph, Ints
from graphrank.core.players import PLAYERS
from graphrank.core.progress import progress
from graphrank.core.threads import together
from graphrank.ratings.matchups import Forecast, Matchups
from graphrank.ratings.rating import Rating
from graphrank.ratings.strength import odds, parts
from graphrank.ratings.strength.fit import Fit
from graphrank.ratings.strength.posterior import Posterior
from graphrank.ratings.strength.window import Roster, Window

MANY_NODES = 3_000  # whose arrays are long enough for threads to work side by side


def strength(
    graph: Graph,
    condition: str | None = None,
    scores: bool = False,
    *,
    margins: bool = True,
    carry: bool = True,
) -> Rating:
    """How far each node stands above the last season's average, with an `sd`.

    The unit is points of margin where games have scores, else standard deviations of a
    performance. Without `margins` only results count; without `carry` each season starts afresh.
    The rating may be under one `condition`, and with `scores` it has an attack and a defence.
    """
    belief = posterior(graph, margins=margins, carry=carry)
    sd, _ = together(len(graph.winner), lambda: belief.sd, lambda: np.array(belief.noise))
    rating = replace(belief.rating(sd), starters=parts.starters(belief))
    rating = rating if condition is None else parts.under(condition, rating, belief)
    return parts.with_attack_and_defence(rating, belief) if scores else rating


def posterior(graph: Graph, *, margins: bool = True, carry: bool = True) -> Posterior:
    """What `strength` believes of the graph's last season, even if that has no games yet."""
    return _latest(graph, margins, carry)


def stages(
    graph: Graph, cutoffs: Floats, *, margins: bool = True, carry: bool = True
) -> Iterator[Rating]:
    """The scores before each of these ascending days."""

    def follow(days: Floats) -> list[Rating]:
        ratings = []
        for belief in beliefs_before(graph, days, margins=margins, carry=carry):
            ratings.append(Rating(belief.mean * belief.has_played, belief.fit.converged))
            advance(1)
        return ratings

    # Each fit starts from the one before, so the days are shared out in two long runs.
    halves = np.array_split(cutoffs, 2 if graph.size > MANY_NODES else 1)
    with progress("Replaying", len(cutoffs)) as advance:
        runs = together(math.inf, *(partial(follow, days) for days in halves[::-1]))
    return chain(*runs[::-1])


def beliefs_before(
    graph: Graph, cutoffs: Floats, *, margins: bool = True, carry: bool = True
) -> Iterator[Posterior]:
    """`posterior` before each of these ascending days."""
    window, fit = _last_window(graph, margins, carry), None
    for cutoff in cutoffs:
        games = window.before(cutoff)
        if games.stop == len(window.day):
            yield _latest(graph, margins, carry, window)
        else:
            yield Posterior(fit := Fit(window, games, fit))


def forecast(
    graph: Graph, matchups: Matchups, *, margins: bool = True, carry: bool = True
) -> Forecast:
    """Chances and margins, each from the games before its matchup's cutoff."""
    answers = Forecast.blank(len(matchups.first))
    for rows, belief in beliefs_for(graph, matchups, margins=margins, carry=carry):
        answers.fill(rows, belief.forecast(matchups.at(rows)))
    return answers


def beliefs_for(
    graph: Graph, matchups: Matchups, *, margins: bool = True, carry: bool = True
) -> Iterator[tuple[Ints, Posterior]]:
    """The matchups in groups, each with the posterior before its cutoff."""
    roster, count = Roster(graph), len(matchups.first)
    season, cutoff = roster.season[matchups.first], matchups.cutoff
    order = np.lexsort((cutoff, season))
    asked = np.column_stack([season, cutoff])[order]
    starts = np.flatnonzero(np.append(True, (asked[1:] != asked[:-1]).any(axis=1))[:count])
    fit = None
    with progress("Forecasting", len(starts)) as advance:
        for span in pairwise([*starts, count]):
            due = order[slice(*span)]
            own, day = int(season[due[0]]), float(cutoff[due[0]])
            if day == math.inf and own == roster.season.max():
                belief = posterior(graph, margins=margins, carry=carry)
            else:
                if fit is None or fit.window.asked_season != own or day == math.inf:
                    window, fit = Window(roster, own, margins, carry, day == math.inf), None
                belief = Posterior(fit := Fit(window, window.before(day), fit))
            is_later = belief.is_after_break(matchups.day[due])
            for later in np.unique(is_later):
                yield due[is_later == later], Posterior(belief.fit, True) if later else belief
            advance(1)


def chances(
    fitted: Mapping[str, float], lead: Floats, variance: Floats, site: Ints
) -> tuple[Floats, Floats]:
    """The chances of a win and of a draw for an imagined side, from a rating's `fitted`.

    `lead` is the gap in scores, which is known to this variance.
    """
    lead = lead + (fitted["home"] + fitted["home_wins"]) * site
    win, draw, _ = odds.chances(lead, fitted["noise"] ** 2 + variance, fitted["draw_width"])
    return win, draw


def _latest(graph: Graph, margins: bool, carry: bool, window: Window | None = None) -> Posterior:
    """One fit for all who ask about the same games. Their last `window` may be at hand."""

    def believe() -> Posterior:
        own = window or _last_window(graph, margins, carry)
        return Posterior(Fit(own, own.before(math.inf)))

    if graph.games is None or not are_shared():
        return believe()
    competitors = graph.games.competitors
    known = (name for name in (*COMPETITORS, PLAYERS) if name in competitors.columns)
    tables = competitors.select(known).drop("selected"), graph.games.table
    digest = sha256(b"".join(table.hash_rows().to_numpy().tobytes() for table in tables)).digest()
    return shared((digest, margins, carry), believe)


def _last_window(graph: Graph, margins: bool, carry: bool) -> Window:
    roster = Roster(graph)
    return Window(roster, int(roster.season.max(initial=0)), margins, carry)

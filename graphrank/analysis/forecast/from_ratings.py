"""Forecasts for the methods that only rate: replay the ratings, then fit what gaps are worth."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from graphrank.analysis.forecast.logistic import fit_logistic
from graphrank.analysis.forecast.rating_gaps import Gaps, Pairings, gaps_before
from graphrank.core.games import Games
from graphrank.core.graph import Bools, Floats, Graph, Ints
from graphrank.ratings.figures import races
from graphrank.ratings.matchups import Forecast, Matchups, draw_rate
from graphrank.ratings.spec import Spec

AFTER_ALL_DATES = 1e9
MOST_GAMES = 12_000  # the latest ones teach the fit
REFIT = 0.05  # fit again when this share of those games is new
GAMES_TO_HALF_TRUST = (3.0, 20.0)
SUREST = 12.0  # log odds

# Per term of `_terms`. The floors keep the better rank the favourite on neutral ground.
PRIOR = np.array([0.0, 0.0, 0.0, 0.05, 0.4, 0.4, 0.1, 0.1, 0.0, 0.0])
FLOOR = np.array([0.0, 0.0, 0.0, 0.001, 0.0, 0.0, 0.001, 0.0, -np.inf, -np.inf])
PRECISION = np.array([4.0, 4.0, 4.0, 8.0, 4.0, 4.0, 4.0, 2.0, 8.0, 16.0])


def from_ratings(games: Games, spec: Spec, matchups: Matchups) -> Forecast:
    """Gaps after the fact overstate what ratings know, so the fit replays earlier games too."""
    graph = Graph.of(games)
    time = _times(graph)
    order = np.argsort(time, kind="stable")
    low, high = np.searchsorted(time[order], [matchups.cutoff.min(), matchups.cutoff.max()])
    skipped = 0 if spec.systems else max(0, int(_lessons(np.array([low]))[0]) - MOST_GAMES)
    past = order[skipped:high]
    asked = len(matchups.first)
    earlier = graph.winner[past], graph.loser[past], graph.site[past]
    first, second, site = map(np.append, matchups[:3], earlier)
    cutoff = np.append(matchups.cutoff, time[past])
    pairings = Pairings(first, second, site, cutoff, exact=np.arange(len(cutoff)) < asked)
    timed = replace(games, table=games.table.with_columns(time=time))
    gaps = gaps_before(timed, spec, pairings)
    wanted, taught = np.split(_terms(gaps, site), [asked])
    drawn, margins = graph.drawn[past], graph.column("margin")[past]

    # A poll speaks on few games, and only those count towards MOST_GAMES.
    spoken = np.append(0, np.cumsum(gaps.known[asked:] | (not spec.systems)))
    seen = _lessons(np.searchsorted(time[past], matchups.cutoff) + skipped) - skipped
    (odds, draw, margin), coefficients = np.zeros((3, asked)), PRIOR
    for count in np.unique(seen):
        rows = seen == count
        sample = slice(np.searchsorted(spoken, spoken[count] - MOST_GAMES), count)
        decided = taught[sample][~drawn[sample]]
        coefficients = fit_logistic(
            decided, np.ones(len(decided)), PRIOR, PRECISION, floor=FLOOR, start=coefficients
        )
        then = taught[sample] @ coefficients
        odds[rows] = now = (wanted[rows] @ coefficients).clip(-SUREST, SUREST)
        draw[rows] = _draws(then, drawn[sample], now)
        margin[rows] = _margins(then, margins[sample], now)
    margin = np.where(np.isnan(gaps.points[:asked]), margin, gaps.points[:asked])
    return Forecast((1 - draw) * expit(odds), draw, margin, gaps.known[:asked])


def _times(graph: Graph) -> Floats:
    """Undated games come last, shuffled, since their rows may well be sorted by winner."""
    time = graph.column("date").copy()
    undated = np.flatnonzero(np.isnan(time))
    time[undated] = AFTER_ALL_DATES + np.random.default_rng(0).permutation(len(undated))
    race = races(graph)  # one game of a race would give away the others
    return np.where(race < 0, time, time[race])


def _terms(gaps: Gaps, site: Ints) -> Floats:
    """A gap means more the more games stand behind it, and the fit learns how much more."""
    trust = [gaps.experience / (gaps.experience + half) for half in GAMES_TO_HALF_TRUST]
    trust.insert(0, np.ones(len(site)))
    trusted = [gap * share for gap in (gaps.score, gaps.rank) for share in trust]
    # Before the ratings know it, hosting may itself be a sign of strength.
    hosting = [site, site * (1 - trust[1])]
    return np.column_stack([*trusted, np.sign(gaps.lone), gaps.lone, *hosting])


def _lessons(counts: Ints) -> Ints:
    """Round each count of earlier games down to one at which the fit is made again."""
    steps = [0]
    while steps[-1] < counts.max(initial=0):
        steps.append(steps[-1] + max(1, int(min(steps[-1], MOST_GAMES) * REFIT)))
    return np.array(steps)[np.searchsorted(steps, counts, side="right") - 1]


def _draws(then: Floats, drawn: Bools, now: Floats) -> Floats:
    """Draws get rarer as the sides get less even, but are never ruled out."""
    if not drawn.any():
        return np.full(len(now), draw_rate(0, len(drawn)))
    share = drawn.sum() / (len(drawn) + 2)
    features = np.column_stack([np.ones(len(then)), -(then**2)])
    prior = np.array([np.log(share / (1 - share)), 0.1])
    level, fall = fit_logistic(
        features, drawn.astype(float), prior, 4.0, floor=np.array([-np.inf, 0])
    )
    return np.asarray(expit((level - fall * now**2).clip(-SUREST, SUREST)))


def _margins(then: Floats, margin: Floats, now: Floats) -> Floats:
    """Proportional to the log odds, so the favourite is also expected to be ahead."""
    scored = ~np.isnan(margin)
    if not scored.any():
        return np.full(len(now), np.nan)
    then, margin = then[scored], margin[scored]
    # Logistic margins have this slope; it counts for as much as a few games.
    typical = np.abs(margin).mean() / np.log(4)
    slope = (then @ margin + typical * 4) / (then @ then + 4)
    return np.asarray(max(slope, typical / 4) * now)

"""The rest of a season, played many times from the posterior of `strength`."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from graphrank.analysis.seasons.figures import Results
from graphrank.analysis.seasons.league import ENDING, League
from graphrank.analysis.seasons.places import LEVEL
from graphrank.analysis.seasons.playoffs import play_playoffs, playoff_plan
from graphrank.analysis.tournaments.formats import Format
from graphrank.core.errors import InputError
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.core.interface import option
from graphrank.core.progress import progress
from graphrank.core.threads import together
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.strength.posterior import Posterior
from graphrank.ratings.strength.scoring import Dealer

MOST_TEAMS = 1_000
MOST_GAMES_PLAYED = 500_000_000  # in all runs together, which take about a minute
GAMES_AT_ONCE = 200_000  # few enough to stay in the processor's cache
EARLIER_GAMES_TO_ONE = 32
STEPS_OF_DRIFT = 6


class Endings(NamedTuple):
    """Each has a column for each run, and a row for each team or, in `outcome`, each fixture."""

    place: Ints
    in_division: Ints
    points: Floats
    wins: Floats
    outcome: Ints
    reached: Bools  # a table of that shape for each stage of the play-offs


@dataclass(frozen=True)
class Season:
    """One pool's league as it stands, with what it has left to play."""

    league: League
    fixtures: pl.DataFrame  # first, second, site and date, in order of play
    is_whole: bool  # no other game will count
    belief: Posterior  # over the league's `nodes`, among others

    @cached_property
    def playoffs(self) -> Format | None:
        return playoff_plan(self.league, season_is_over=self.fixtures.is_empty())

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        return self.fixtures["first"].to_numpy(), self.fixtures["second"].to_numpy()

    def play_out(self, runs: int, random: np.random.Generator) -> Endings:
        """A team has one drifting ability in each run, so doubt about it carries through."""
        league, games = self.league, self.fixtures.height + len(self.league.nodes)
        if not 1 <= runs <= MOST_GAMES_PLAYED // games:
            most = f"{MOST_GAMES_PLAYED // games:,}"
            raise InputError(f"For this season, give {option('runs')} from 1 to {most}.")
        needs_lots = LEVEL in league.table.settled_by or league.groups.division is not None
        if not self.playoffs and self.fixtures.is_empty() and not needs_lots:
            runs = 1  # all would end alike
        abilities = self.belief.draw(runs, random, league.nodes).T
        # A tie on points makes each run look at the games so far too.
        work = runs * max(games, len(self.league.games) // EARLIER_GAMES_TO_ONE)
        batches = np.array_split(abilities, min(runs, 1 + work // GAMES_AT_ONCE), axis=1)
        streams, _ = random.spawn(len(batches)), self._scorelines  # before threads race to make it

        def play(batch: int) -> Endings:
            advance(1)
            return self._ending(batches[batch], streams[batch])

        with progress("Playing out the season", len(batches)) as advance:
            parts = together(work, *(partial(play, batch) for batch in range(len(batches))))
        return Endings(*(np.concatenate(each, -1) for each in zip(*parts, strict=True)))

    def _ending(self, abilities: Floats, random: np.random.Generator) -> Endings:
        league, (first, second), (step, spread) = self.league, self.sides, self._drift
        moves = spread[:, None, None] * random.standard_normal((len(spread), *abilities.shape))
        drifted = abilities + moves.cumsum(axis=0)
        gap = drifted[step, first] - drifted[step, second]
        site = self.fixtures["site"].to_numpy()[:, None]
        sides = league.nodes[first, None], league.nodes[second, None]
        outcome, margin, performance = self.belief.play(*sides, site, gap, random)
        # Sets or overtime settle every game. A few games alone do not show that.
        if (league.rules.scores or league.rules.worth.overtime) and league.results.outcome.all():
            outcome = np.where(outcome, outcome, random.choice([-1, 1], outcome.shape))
            margin = np.where(margin, margin, outcome)
        scores = np.fmax([margin, -margin], 0)
        if self._scorelines:
            dealer, lead, sd = self._scorelines
            scores = dealer.deal(outcome, performance, lead, sd, self.belief.draw_width)
        results = self._with_details(outcome, scores, random)._replace(site=site)
        table = league.table_after(results, lots=random.random(abilities.shape))
        reached = np.zeros((0, *abilities.shape), bool)
        if self.playoffs:
            last = abilities + moves.sum(axis=0)
            reached = play_playoffs(self.playoffs, league, table, self.belief, last, random)
        wins = table.tally.total("wins")
        return Endings(table.place, table.in_division, table.points, wins, outcome, reached)

    @cached_property
    def _scorelines(self) -> tuple[Dealer, Floats, Floats] | None:
        """If the games have scores, a dealer, with the `lead` and `sd` that it needs."""
        if self.fixtures.is_empty() or not (scoring := self.belief.scoring()):
            return None
        (first, second), site = self.sides, self.fixtures["site"].to_numpy()
        day = self.belief.moment[0] + self._days_ahead()
        matchups = Matchups(self.league.nodes[first], self.league.nodes[second], site, day, day)
        lead, _, _, sd = self.belief.outlook(matchups)
        lead += self.belief.home_wins * site
        return scoring.dealer(matchups), lead[:, None], sd[:, None]

    def _with_details(self, outcome: Ints, scores: Floats, random: np.random.Generator) -> Results:
        """A new game's overtime and tries are those of random earlier ones."""
        (sets_to_win, widest_overtime, endings), margin = self._habits, scores[0] - scores[1]
        if sets_to_win:  # which the first few games would leave in doubt
            scores = np.fmax(sets_to_win + np.fmin([margin, -margin], 0), 0)
        ending: Ints | int = 0
        if endings.any():
            ending = endings.take(random.integers(len(endings), size=margin.shape, dtype=np.int32))
            ending = ending * ~(np.abs(margin) > widest_overtime)
        tries, played = [], self.league.results
        if played.tries:
            real = np.r_[played.first_score, played.second_score].ravel()
            order = np.lexsort([all_tries := np.concatenate(played.tries, None), real])
            for score in scores:  # those of a side that scored as much, or the next above
                low, high = (real[order].searchsorted(score, end) for end in ("left", "right"))
                like = random.integers(low, np.maximum(high, low + 1))
                tries.append(np.append(0, all_tries[order]).take(like + 1, mode="clip"))
        return Results(*self.sides, outcome, scores[0], scores[1], ending, tries=tries)

    @cached_property
    def _habits(self) -> tuple[float, float, Ints]:
        """The sets needed, the widest overtime win, and close wins' ends."""
        table = self.league.games.table
        wins = table.filter(~pl.col("drawn")).with_columns(pl.col("margin").fill_null(0))
        widest = wins.select(pl.col("margin").filter(ENDING > 0).max()).item() or 0
        endings = wins.filter(pl.col("margin") <= widest).select(ENDING).to_series().to_numpy()
        sets = max((higher for higher, _ in self.league.rules.scores), default=0)
        sets *= set(wins["winner_score"].drop_nulls()) <= {sets}
        return sets, widest, endings

    @cached_property
    def _drift(self) -> tuple[Ints, Floats]:
        """Each fixture's step in time, and how far an ability typically moves in each step."""
        days = self._days_ahead()
        step = (days / days.max(initial=1) * STEPS_OF_DRIFT).astype(int).clip(0, STEPS_OF_DRIFT - 1)
        _, step = np.unique(step, return_inverse=True)
        variance = self.belief.drift(np.bincount(step, days) / np.bincount(step))
        return step, np.sqrt(np.diff(variance, prepend=0))

    def _days_ahead(self) -> Floats:
        """Fixtures without a date follow evenly, at the pace of the games so far."""
        played = self.league.games.table["date"].drop_nulls().to_physical().to_numpy()
        days = self.fixtures["date"].to_physical().cast(pl.Float64).to_numpy()
        today = played.max() if len(played) else np.nanmin(days, initial=np.inf)
        pace = np.ptp(played) / len(played) if len(played) else 0
        # The golden ratio scatters each team's games over the time left, in any order of the list.
        evenly = np.arange(len(days)) * 0.618034 % 1 * pace * len(days)
        return np.where(np.isnan(days), evenly, np.fmax(days - today, 0))

"""The one engine that plays any format, many runs at once."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from graphrank.analysis.seasons.figures import Results, figure
from graphrank.analysis.seasons.places import league_table, placed
from graphrank.analysis.tournaments.formats import Format, Group, Match, Slot, Step, Wildcards
from graphrank.analysis.tournaments.odds import Odds
from graphrank.core.graph import Bools, Floats, Ints
from graphrank.rules.keys import FIGURES

SLOTS_AT_ONCE = 4_000_000
FEWEST_RUNS_EVENED = 1_000
# Whether the first side wins a match, for the entrants who meet in each run.
Wins = Callable[[Match, Ints, Ints], Bools]
# For games of a group: the two sides' scores, each by game and run.
Scores = Callable[[Ints, Ints], Floats]


class Runs:
    """`slots` says who fills each slot in each run, once `play` has been through the steps.

    `lots` settle the ties that the rules leave, with a row per entrant and a column per run.
    """

    def __init__(self, plan: Format, lots: Floats) -> None:
        self.plan, self.lots, self.count = plan, lots, lots.shape[1]
        self.slots = np.zeros((plan.slots, self.count), np.int32)
        self.slots[list(plan.known)] = np.array([*plan.known.values()])[:, None]
        self._figures: dict[Slot, Floats] = {}  # of a group's place, to compare it with others'

    def play(self, wins: Wins, scores: Scores | None = None) -> Ints:
        """Fill the `slots`. Only groups that have games to come need `scores`."""
        for step in self.plan.steps:
            if isinstance(step, Match):
                first, second = (self.slots[side] for side in step.sides)
                self.slots[step.winner] = np.where(wins(step, first, second), first, second)
                self.slots[step.loser] = first + second - self.slots[step.winner]
            elif isinstance(step, Group):
                self.play_group(step, scores)
            elif self.plan.is_open(step):
                self.choose(step) if isinstance(step, Wildcards) else self.reseed(step)
        return self.slots

    def reseed(self, step: Step) -> None:
        assert self.plan.seeds is not None
        holders = self.slots[list(step.sides)]
        order = np.lexsort([holders, self.plan.seeds[holders]], axis=0)
        self.slots[list(step.places)] = np.take_along_axis(holders, order, 0)

    def play_group(self, group: Group, scores: Scores | None = None) -> None:
        members, rules = np.array(group.sides), self.plan.rules
        real = [tuple(map(group.sides.index, game[:2])) for game in group.played]
        left = set(combinations(range(len(members)), 2)) - {(min(p), max(p)) for p in real}
        first, second = pairs = np.array([*real, *sorted(left)]).T
        scored = np.zeros((2, len(first), self.count))
        for at, game in enumerate(group.played):
            scored[:, at] = np.c_[[game.winner_score, game.loser_score]]
        if scores:
            scored[:, len(real) :] = scores(*members[pairs[:, len(real) :]])
        results = Results(first, second, np.sign(scored[0] - scored[1]).astype(np.int8), *scored)
        lost = None if self.plan.deducted is None else self.plan.deducted[members, None]
        table = league_table(len(members), [results], rules, deducted=lost, lots=self.lots[members])

        order = np.argsort(table.place, axis=0, kind="stable")
        if self.plan.is_open(group):
            self.slots[list(group.places)] = members[order]
        usable = [rules.rank_by, *(rule for rule in rules.tiebreaks if rule in FIGURES)]
        keys = np.array([figure(name, table.tally.total) for name in usable])
        per_game = np.take_along_axis(keys, order[None], 1) / (len(members) - 1)
        self._figures |= zip(group.places, per_game.swapaxes(0, 1), strict=True)

    def choose(self, wildcards: Wildcards, keenness: Floats | float = 0) -> None:
        """Take the best candidates, and give as many as can be a place that is meant for them.

        `keenness`, by place and candidate, comes before what is meant.
        """
        holders = self.slots[list(wildcards.sides)]
        keys = np.stack([self._figures[slot] for slot in wildcards.sides], axis=1)
        lots = np.take_along_axis(self.lots, holders, 0)
        order = np.argsort(placed([*keys, lots]), axis=0, kind="stable")
        best = np.sort(order[: len(wildcards.places)], axis=0).T.astype(np.int16, order="C")
        as_one = best.view(f"V{best[0].nbytes}").ravel()  # far faster than comparing rows
        _, examples, case = np.unique(as_one, return_index=True, return_inverse=True)
        fit = np.array(wildcards.fit) + 2 * keenness * len(wildcards.places)
        from scipy.optimize import linear_sum_assignment  # slow to import, and only groups need it

        seated = [own[linear_sum_assignment(-fit[:, own])[1]] for own in best[examples]]
        chosen = np.array(seated)[case].T
        self.slots[list(wildcards.places)] = np.take_along_axis(holders, chosen, 0)


class Chance:
    """Runs in which the errors in the abilities are drawn once, and then each game."""

    def __init__(self, plan: Format, odds: Odds, count: int, random: np.random.Generator) -> None:
        self.plan, self.odds, self.count, self.random = plan, odds, count, random
        self._errors = odds.errors(count, random)
        self._runs = np.arange(count)
        self._performances: dict[Match, Floats] = {}
        lots = random.random((plan.entrants if plan.largest_group else 0, count))
        self.slots = Runs(plan, lots).play(self.wins, self.scores)

    def scorelines(self) -> Iterator[tuple[Match, Ints]]:
        """Each single game that was played, with its row of `Odds.scorelines` in each run."""
        for match, performance in self._performances.items():
            narrower = 1 - 2 * ndtr(-np.abs(performance) / self.odds.spread)
            yield match, self.odds.scorelines.won(narrower)

    def wins(self, match: Match, first: Ints, second: Ints) -> Bools:
        series, size = match.series, self.plan.entrants
        errors, pair = self._errors.ravel(), first * size + second
        error = errors.take(first * self.count + self._runs)
        error -= errors.take(second * self.count + self._runs)
        wins = np.zeros(self.count, np.int8)
        for site in series.sites:
            cell = pair + self.plan.sites(first, second, site) * size**2
            performance = self.odds.lead.take(cell) + error + self._luck(self.count)
            if is_opener(self.plan, match) and self.count >= FEWEST_RUNS_EVENED:
                # Each side wins just its share of the runs, which steadies all later rounds too.
                performance -= np.quantile(performance, 1 - self.odds.decided.take(cell[0]))
            wins += performance > 0
        if not series.sites[1:]:
            self._performances[match] = performance
        return wins >= series.needs[0]

    def scores(self, first: Ints, second: Ints) -> Floats:
        cells = self.plan.sites(first, second, 1), first, second
        low, high = (bound[cells][:, None] for bound in self.odds.draw_bounds)
        gap = self._errors[first] - self._errors[second] + self._luck(len(first), self.count)
        performance, width = gap + (low + high) / 2, (high - low) / 2
        outcome = (np.sign(performance) * (np.abs(performance) >= width)).astype(np.int8)
        if not (dealer := self.odds.dealer(first, second, np.broadcast_to(cells[0], len(first)))):
            return np.fmax([outcome, -outcome], 0.0)
        sd = np.hypot(1, self.odds.doubt[first, second])[:, None]
        return dealer.deal(outcome, performance, (low + high) / 2, sd, width)

    def _luck(self, *shape: int) -> Floats:
        return np.asarray(self.random.standard_normal(shape, np.float32))


def is_opener(plan: Format, match: Match) -> bool:
    """Whether it is one game, between sides that are known."""
    return plan.is_ready(match) and not match.series.sites[1:]


def simulate(plan: Format, odds: Odds, runs: int, random: np.random.Generator) -> Iterator[Chance]:
    """So many runs, in batches that memory can hold."""
    batches = -(-runs * (plan.slots + 4 * plan.largest_group**2) // SLOTS_AT_ONCE)
    for batch in range(batches):
        yield Chance(plan, odds, (runs + batch) // batches, random)


def chances_to_reach(
    plan: Format, odds: Odds, runs: int, random: np.random.Generator
) -> dict[str, Floats]:
    """For each stage that the format reports, each entrant's chance."""
    # One run of even shares is added, so that nothing that can happen has a chance of 0.
    counts, reported = even_shares(plan), {slot for own in plan.reached.values() for slot in own}
    for batch in simulate(plan, odds, runs, random):
        for slot in reported:
            counts[slot] += np.bincount(batch.slots[slot], minlength=plan.entrants)
    chance = counts / (runs + 1)
    for step in plan.steps:
        if isinstance(step, Match) and is_opener(plan, step):
            sides = np.array([plan.known[side] for side in step.sides])
            exact = odds.to_win(plan, step.series, sides, sides[::-1])
            chance[step.winner, sides], chance[step.loser, sides[::-1]] = exact, exact
    return {name: chance[own].sum(0).round(14).clip(0, 1) for name, own in plan.reached.items()}


def even_shares(plan: Format) -> Floats:
    """By slot and entrant, the chance to fill it if all had the same odds."""
    shares = np.zeros((plan.slots, plan.entrants))
    shares[list(plan.known), list(plan.known.values())] = 1
    for step in plan.steps:
        if plan.is_open(step):
            shares[list(step.places)] = shares[list(step.sides)].mean(axis=0)
    return shares

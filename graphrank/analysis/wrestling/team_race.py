"""The schools' points in a championship: for advancement, for placement and for bonus wins."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from graphrank.analysis.tournaments.bracket import Tournament
from graphrank.analysis.tournaments.engine import simulate
from graphrank.analysis.tournaments.formats import Format, Match, Slot
from graphrank.analysis.wrestling import scoring
from graphrank.analysis.wrestling.duals import RANGE
from graphrank.analysis.wrestling.squads import schools_of
from graphrank.core.games import POOL, Games
from graphrank.core.graph import Floats, Ints
from graphrank.numerics.streams import seeded

MOST_RUNS = 20_000
PARTS = ("advancement", "placement", "bonus")
CHAMPIONSHIP = ("round_of_32", "round_of_16", "quarterfinal", "semifinal")
CONSOLATION = (*(f"consolation_{number}" for number in range(1, 6)), "consolation_semifinal")
# The bouts for places give no advancement.
ADVANCEMENT = {
    **dict.fromkeys(("pigtail", *CHAMPIONSHIP), scoring.CHAMPIONSHIP_ADVANCEMENT),
    **dict.fromkeys(("consolation_pigtail", *CONSOLATION), scoring.CONSOLATION_ADVANCEMENT),
}
DROPS_INTO = dict(zip(("pigtail", *CHAMPIONSHIP), (0, 0, 1, 3, 5), strict=True))  # of CONSOLATION


def team_race(
    games: Games, tournaments: Sequence[Tournament], runs: int, seed: int
) -> pl.DataFrame | None:
    """Each school's points and chance of the title, if these are wrestlers with schools."""
    school = schools_of(games)
    fields = [field.with_columns(school.gather(field["row"])) for field, _, _ in tournaments]
    entrants = pl.concat(fields).drop_nulls("school")
    if entrants.is_empty() or not all("all_american" in t.plan.reached for t in tournaments):
        return None
    names = entrants["school"].unique().sort()
    runs, real = min(runs, MOST_RUNS), scoring.grades(games.table)
    totals, parts = np.zeros((len(names), runs), np.float32), np.zeros((len(PARTS), len(names)))
    scorers = np.zeros(len(names), np.int64)
    for field, tournament in zip(fields, tournaments, strict=True):
        # Only one wrestler scores for a school at a weight.
        scoring_field = field.with_row_index("entrant").drop_nulls("school").sort("seed")
        scoring_field = scoring_field.unique("school", keep="first")
        who = scoring_field["entrant"].to_numpy()
        teams = names.search_sorted(scoring_field["school"]).to_numpy()
        random = seeded(seed, "teams", field["division"][0])
        points = np.concatenate([*_points(tournament, real, runs, random)], axis=2)[:, who]
        totals[teams] += points.sum(axis=0)
        parts[:, teams] += points.mean(axis=2)
        scorers[teams] += 1
    leads = totals == totals.max(axis=0)
    low, high = np.quantile(totals, RANGE, axis=1, method="nearest").astype(float)
    table = pl.DataFrame(
        {
            "name": names,
            "wrestlers": scorers,
            "points": parts.sum(axis=0),
            "points_low": low,
            "points_high": high,
            **dict(zip(PARTS, parts, strict=True)),
            "title": leads @ (1 / leads.sum(axis=0)) / runs,
        }
    )
    pool = entrants.select(*POOL[:2], division=pl.lit("")).head(1)
    return table.join(pool, how="cross").sort("points", "name", descending=[True, False])


def _points(
    tournament: Tournament, real: Ints, runs: int, random: np.random.Generator
) -> Iterator[Floats]:
    """For each batch of runs, the points by part, entrant and run."""
    _, plan, odds = tournament
    byes, dealt = _bye_points(plan), scoring.grades(odds.scorelines.table)
    # A walkover has no bout, and scores as a forfeit.
    over = [(match, real[own[-1].row] if own else scoring.FALL) for match, own in plan.over]
    for batch in simulate(plan, odds, runs, random):
        slots, run = batch.slots, np.arange(batch.count)
        advancement, placement, bonus = points = np.zeros((len(PARTS), plan.entrants, batch.count))
        played = ((match, dealt[scoreline]) for match, scoreline in batch.scorelines())
        for match, grade in chain(over, played):
            winner, (first, second) = slots[match.winner], match.sides
            for_byes = np.where(winner == slots[first], byes[first], byes[second])
            advancement[winner, run] += ADVANCEMENT.get(match.round, 0) + for_byes
            bonus[winner, run] += scoring.BONUS[grade]
        for placed, worth in zip(plan.placings, scoring.PLACEMENT, strict=True):
            if placed is not None:
                placement[slots[placed], run] = worth
        yield points


def _bye_points(plan: Format) -> dict[Slot, float]:
    """What a slot's holder gets by winning the next bout, for the rounds sat out before it.

    A round that nobody wrestles is no bye, and nor is a pigtail.
    """
    matches = [step for step in plan.steps if isinstance(step, Match)]
    matches += [match for match, _ in plan.over]
    held = {match.round for match in matches}
    ahead: dict[Slot, Sequence[str]] = dict.fromkeys(range(plan.entrants), CHAMPIONSHIP)
    for match in matches:
        side = CONSOLATION if match.round.startswith("consolation") else CHAMPIONSHIP
        ahead[match.winner] = side[side.index(match.round) + 1 :] if match.round in side else side
        ahead[match.loser] = CONSOLATION[DROPS_INTO.get(match.round, len(CONSOLATION)) :]

    def for_byes(rounds: Sequence[str], until: str) -> float:
        passed = rounds[: rounds.index(until)] if until in rounds else ()
        return sum(ADVANCEMENT[name] for name in passed if name in held)

    return {slot: for_byes(ahead[slot], match.round) for match in matches for slot in match.sides}

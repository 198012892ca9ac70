"""The formats of the NCAA's wrestling and baseball championships."""

from collections.abc import Sequence

import numpy as np

from graphrank.analysis.tournaments.formats import Format, Series, Side
from graphrank.analysis.tournaments.knockout import seed_lines
from graphrank.core.graph import Ints

LINES = 32
MOST_SEEDS = 48  # one pigtail for each first-round bout
Sides = Sequence[Side]
# Each stage's name, the teams in each of its groups, its site, and what its winners reach.
STAGES = (
    ("regional", 4, 1, "super_regional"),
    ("super_regional", 2, 1, "world_series"),
    ("world_series", 4, 0, "final"),
    ("final", 2, 0, "champion"),
)


def wrestling(seeds: Sequence[int]) -> Format:
    """With its consolation side, down to eighth place. Each wrestler has a seed of their own."""
    plan = Format(np.zeros(len(seeds)))

    def bouts(name: str, ones: Sides, others: Sides) -> tuple[Sides, Sides]:
        results = [plan.match(name, *pair) for pair in zip(ones, others, strict=True)]
        return [winner for winner, _ in results], [loser for _, loser in results]

    def neighbours(name: str, sides: Sides) -> tuple[Sides, Sides]:
        return bouts(name, sides[::2], sides[1::2])

    def title_round(name: str, sides: Sides) -> tuple[Sides, Sides]:
        plan.reach(name, sides)
        return neighbours(name, sides)

    def crossed(sides: Sides) -> Sides:
        return [sides[at ^ 1] for at in range(len(sides))]

    lines, holder = seed_lines(LINES), {seed: entrant for entrant, seed in enumerate(seeds)}
    extra = [holder.get(2 * LINES + 1 - line) for line in lines]
    field, pigtailed = bouts("pigtail", [holder.get(line) for line in lines], extra)
    field, beaten = title_round("round_of_32", field)
    # A pigtail's loser drops into the other half. Only the lower seed of a bout can have one.
    pigtailed = [pigtailed[at + (lines[at] < lines[at + 1])] for at in range(0, LINES, 2)]
    half = len(pigtailed) // 2
    alive, _ = bouts("consolation_pigtail", beaten, [*pigtailed[half:], *pigtailed[:half]])
    field, beaten = title_round("round_of_16", field)
    alive, _ = neighbours("consolation_1", alive)
    alive, _ = bouts("consolation_2", alive, beaten[::-1])
    field, beaten = title_round("quarterfinal", field)
    alive, _ = neighbours("consolation_3", alive)
    alive, _ = bouts("consolation_4", alive, crossed(beaten))
    field, beaten = title_round("semifinal", field)
    alive, for_seventh = neighbours("consolation_5", alive)
    for_third, for_fifth = bouts("consolation_semifinal", alive, crossed(beaten))
    plan.reach("final", field)
    medals = {"seventh": for_seventh, "fifth": for_fifth, "third": for_third, "final": field}
    for name, (one, other) in medals.items():
        plan.placings[:0] = plan.match(name, one, other)
    plan.reach("champion", plan.placings[:1])
    plan.reached["all_american"] = [side for side in plan.placings if side is not None]
    return plan


def baseball(regionals: Ints, hosts: Ints) -> Format:
    """Regionals, super regionals and the College World Series.

    `regionals` has a row of four teams in seed order for each, and neighbours meet next.
    A host plays its regional at home. It hosts the super regional too if it gets there, the
    earlier regional's host first.
    """
    plan = Format(np.zeros(regionals.size))
    plan.claim[hosts] = np.arange(len(hosts), 0, -1)
    alive: Sequence[Side] = regionals[:, [0, 3, 1, 2]].ravel().tolist()
    for name, size, site, reached in STAGES:
        if len(alive) > 1:
            groups = [alive[at : at + size] for at in range(0, len(alive), size)]
            last = [_stage(plan, name, group, site) for group in groups]
            alive, plan.placings = [winner for winner, _ in last], list(last[0])
            plan.reach(reached, alive)
    return plan


def _stage(plan: Format, name: str, sides: Sequence[Side], site: int) -> tuple[Side, Side]:
    """Two play the best of three, and four a double elimination. Gives the first and second."""
    if len(sides) == 2:
        return plan.match(name, sides[0], sides[1], Series((2, 2), (site,) * 3))
    game = Series(sites=(site,))
    first, first_beaten = plan.match(name, sides[0], sides[1], game)
    second, second_beaten = plan.match(name, sides[2], sides[3], game)
    survivor, _ = plan.match(name, first_beaten, second_beaten, game)
    unbeaten, dropped = plan.match(name, first, second, game)
    challenger, _ = plan.match(name, survivor, dropped, game)
    return plan.match(name, unbeaten, challenger, Series((1, 2), (site, site)))

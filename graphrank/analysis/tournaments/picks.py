"""The likeliest way for a tournament to go."""

from typing import NamedTuple

import numpy as np

from graphrank.analysis.tournaments.engine import Runs
from graphrank.analysis.tournaments.formats import Format, Match, Slot
from graphrank.analysis.tournaments.odds import Odds
from graphrank.core.graph import Bools, Floats, Ints


class Pick(NamedTuple):
    round: str
    winner: int
    loser: int
    probability: float


def likeliest(plan: Format, odds: Odds) -> list[Pick]:
    """A pick for each match and each group game to come, after the matches that are over.

    They follow the likeliest whole knockout, and elsewhere back the favourite.
    """
    picks = [Pick(m.round, plan.known[m.winner], plan.known[m.loser], 1.0) for m, _ in plan.over]
    holder = _likeliest_knockout(plan, odds)

    def wins(match: Match, first: Ints, second: Ints) -> Bools:
        chance = odds.to_win(plan, match.series, first, second)
        won = first == holder[match.winner] if match.winner in holder else chance >= 0.5
        note(match.round, first, second, won, np.where(won, chance, 1 - chance))
        return won

    def scores(first: Ints, second: Ints) -> Floats:
        """Each side scores its chance to win, so that firmer favourites win ties in the table."""
        cells = plan.sites(first, second, 1), first, second
        chances = np.array([odds.win[cells], 1 - odds.win[cells] - odds.draw[cells]])
        note("group", first, second, chances[0] >= chances[1], chances.max(axis=0))
        return chances[:, :, None]

    def note(name: str, first: Ints, second: Ints, won: Bools, chance: Floats) -> None:
        columns = np.where(won, first, second), np.where(won, second, first), chance
        picks.extend(Pick(name, *row) for row in zip(*(c.tolist() for c in columns), strict=True))

    Runs(plan, np.zeros((plan.entrants, 1))).play(wins, scores)
    return picks


def _likeliest_knockout(plan: Format, odds: Odds) -> dict[Slot, int]:
    """The winners whose chances have the greatest product, if only winners can take the title."""
    # Per slot: who may fill it, and the log chance of the likeliest way for each to do so.
    ways = {slot: (np.array([entrant]), np.zeros(1)) for slot, entrant in plan.known.items()}
    beaten: dict[Match, dict[int, int]] = {}  # the opponent on each possible winner's way
    for match in plan.steps:
        if isinstance(match, Match) and all(side in ways for side in match.sides):
            (top, top_way), (bottom, bottom_way) = (ways[side] for side in match.sides)
            chance = np.array(
                [odds.to_win(plan, match.series, np.full_like(bottom, one), bottom) for one in top]
            )
            logs = np.log(np.clip([chance, 1 - chance], 1e-300, 1)) + top_way[:, None] + bottom_way
            both = np.concatenate([top, bottom])
            ways[match.winner] = both, np.concatenate([logs[0].max(axis=1), logs[1].max(axis=0)])
            opponents = np.r_[bottom[logs[0].argmax(axis=1)], top[logs[1].argmax(axis=0)]]
            beaten[match] = dict(zip(both.tolist(), opponents.tolist(), strict=True))
    if (title := plan.placings[0]) is None or title not in ways:
        return {}
    holder = {title: int(ways[title][0][ways[title][1].argmax()])}
    for match in reversed(beaten):
        if (winner := holder.get(match.winner)) is not None:
            sides = winner, beaten[match][winner]
            on_top = winner in ways[match.sides[0]][0]
            holder |= zip(match.sides, sides if on_top else sides[::-1], strict=True)
    return holder

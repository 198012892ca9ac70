"""Entering a tournament's real games in its format, so that only the rest is played out."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import combinations
from math import comb

import numpy as np
import polars as pl

from graphrank.analysis.tournaments.engine import Runs
from graphrank.analysis.tournaments.formats import Format, Group, Match, Played, Step, Wildcards
from graphrank.analysis.uncertainty.scorelines import SCORES
from graphrank.core.errors import InputError
from graphrank.core.games import SIDES, Games
from graphrank.core.graph import Floats
from graphrank.core.interface import option
from graphrank.core.notes import inform, warn
from graphrank.core.words import counted

DRAWINGS = 24
GAMES_PER_WALKOVER = 10  # any more games that are missing mean that the seeds are wrong


def enter_games(plan: Format, games: Games, own: pl.Expr, field: pl.DataFrame) -> None:
    """Enter the tournament's `own` games. `field` has each entrant's `row` of `competitors`."""
    entrant = pl.col(SIDES).replace_strict(field["row"], range(field.height), default=None)
    table = games.table.with_row_index("row").filter(own).with_columns(entrant)
    table = table.drop_nulls(SIDES).sort("date", nulls_last=True, maintain_order=True)
    played = table.select(*SIDES, "drawn", *SCORES, "row")
    if strays := enter(plan, [Played(*game) for game in played.rows()]):
        one, other = (field["name"][side] for side in strays[0][:2])
        day = games.table["date"][strays[0].row]
        remedy = f", {option('tiebreaks')}, {option('pairings')}" * bool(plan.largest_group)
        raise InputError(
            f"{one} met {other}{f' on {day}' if day else ''}, but this bracket has no such game. "
            f"Check the seeds{remedy} and {option('best_of')}, and that no earlier game is missing."
        )
    for match, its_games in plan.over:
        if not its_games:
            names = (field["name"][plan.known[slot]] for slot in match.places)
            warn("%s played on without meeting %s, which is taken as a walkover.", *names)
    what = field["division"][0] or "the tournament"
    inform("Counting %s of %s as played.", counted(played.height, "game"), what)


def enter(plan: Format, played: Sequence[Played]) -> list[Played]:
    """Enter these games, given in order of play. Returns those for which `plan` has no place.

    Games between sides that are out, such as one for third place, are passed over.
    """
    # Results do not say how lots or fair play settled a tie, so find a way that the rest fits.
    tries = DRAWINGS if plan.largest_group else 1
    drawings = np.random.default_rng(0).random((tries, plan.entrants))
    fitting = (lots for lots in drawings if not _enter(deepcopy(plan), played, lots))
    return _enter(plan, played, next(fitting, drawings[0]))


def _enter(plan: Format, played: Sequence[Played], lots: Floats) -> list[Played]:
    left = list(played)
    steps = [_with_games(step, left) if isinstance(step, Group) else step for step in plan.steps]
    record, plan.steps = _Record(plan, left, lots, len(played) // GAMES_PER_WALKOVER), []
    for step in steps:
        if isinstance(step, Match):
            record.match(step)
        else:
            record.place(step)
    waiting = (slot for step in plan.steps if plan.is_open(step) for slot in step.sides)
    alive = set(map(plan.known.get, waiting))
    return [game for game in left if alive & {game.winner, game.loser}]


def _with_games(group: Group, left: list[Played]) -> Group:
    games = (_take(left, *pair) for pair in combinations(group.sides, 2))
    return group._replace(played=tuple(filter(None, games)))


def _take(left: list[Played], one: int, other: int) -> Played | None:
    met = (at for at, game in enumerate(left) if {game.winner, game.loser} == {one, other})
    return next(map(left.pop, met), None)


class _Record:
    """The games after the groups. Who plays on shows who won on lots, penalties or a walkover."""

    def __init__(self, plan: Format, left: list[Played], lots: Floats, walkovers: int) -> None:
        self.plan, self.left, self._walkovers = plan, left, walkovers
        self._standing: dict[Played, int] = {}  # a game for third place is below none at all
        beaten = set[int]()
        for number, game in enumerate(left, 1):
            self._standing[game] = number if beaten.isdisjoint(game[:2]) else -1
            if not game.drawn:
                beaten.add(game.loser)
        plays_on = np.isin(np.arange(plan.entrants), [game[:2] for game in left])
        self._tables = Runs(plan, (plays_on + lots)[:, None])

    def place(self, step: Step) -> None:
        known = self.plan.known
        self.plan.steps.append(step)
        has_games_left = isinstance(step, Group) and len(step.played) < comb(len(step.sides), 2)
        if has_games_left or not self.plan.is_ready(step):
            return
        self._tables.slots[list(step.sides), 0] = sides = [known[slot] for slot in step.sides]
        if isinstance(step, Group):
            self._tables.play_group(step)
        elif isinstance(step, Wildcards):  # each goes to the opponent whose next game is against it
            games = (self._next(None if one is None else known.get(one)) for one in step.opponents)
            met = [np.isin(sides, game[:2] if game else ()) for game in games]
            self._tables.choose(step, np.array(met, float))
        else:
            self._tables.reseed(step)
        known |= {slot: int(self._tables.slots[slot, 0]) for slot in step.places}

    def match(self, match: Match) -> None:
        known, (needs, sites), games = self.plan.known, match.series, []
        is_series = len(sites) > 1
        if self.plan.is_ready(match):
            sides = [known[side] for side in match.sides]
            while min(needs) and (game := _take(self.left, *sides)):
                games.append(game)
                if (winner := self._winner(game, is_series=is_series)) is not None:
                    needs = needs[0] - (winner == sides[0]), needs[1] - (winner == sides[1])
                    sites = sites[1:]
            plays_on = [self._next(side) is not None for side in sides]
            if not games and sum(plays_on) == 1 and self._walkovers:
                self._walkovers -= 1
                needs = (0, 1) if plays_on[0] else (1, 0)
        if min(needs):
            rest = match.series._replace(needs=needs, sites=sites)
            self.plan.steps.append(match._replace(series=rest))
        else:
            known[match.winner], known[match.loser] = sides if needs[1] else sides[::-1]
            self.plan.over.append((match, games))

    def _winner(self, game: Played, *, is_series: bool) -> int | None:
        if not game.drawn:
            return game.winner
        following = (self._next(side) for side in game[:2])
        one, other = (self._standing[each] if each else 0 for each in following)
        lead = one - other
        return None if is_series or not lead else game.winner if lead > 0 else game.loser

    def _next(self, entrant: int | None) -> Played | None:
        return next((game for game in self.left if entrant in game[:2]), None)

"""What a competition's rules can say. A file's keys and a command's options are checked alike."""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, get_args

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.interface import option
from graphrank.core.options import Option, several

Style = Literal["knockout", "groups", "baseball", "wrestling"]
Tiebreaks = Annotated[str | Sequence[str], Option(flag="--tiebreak", metavar="RULE")]
Conferences = Mapping[str, Mapping[str, Sequence[str]]]  # each one's teams, by division
Check = Callable[[Any], Any]  # gives the value to use, or raises ValueError

FIGURES = ["points", "share", "wins", "regulation-wins", "wins-before-shoot-out", "away-wins"]
FIGURES += ["fewest-games", "difference", "ratio", "scored", "away-scored", "tries"]
SCOPES = ["head-to-head", "division", "conference", "common"]
PROCEDURES = ["head-to-head", "sweep", "strength-of-victory", "strength-of-schedule"]
PROCEDURES += ["scoring-rank", "conference-scoring-rank"]
TIEBREAKS = [*PROCEDURES, *FIGURES, *(f"{scope}-{name}" for scope in SCOPES for name in FIGURES)]
PLACES = re.compile(r"\s*([0-9]{1,6})\s*(?:[-\u2013]\s*([0-9]{1,6})\s*)?")


class Points(NamedTuple):
    win: float
    draw: float
    loss: float
    overtime: tuple[float, float] | None = None  # for the winner and the loser
    per_game: bool = False


SHARE = Points(1, 0.5, 0, per_game=True)


class Playoffs(NamedTuple):
    """Who holds each seed of a conference."""

    # A place in a division, and that division's number by its winner's record. None is the best
    # of the rest.
    seeds: tuple[tuple[int, int] | None, ...]
    passed_over: int = 0  # the places at the top that need no play-offs


def _only(value: Any, allowed: object) -> Any:
    if not allowed:
        raise ValueError
    return value


def _of(kind: type) -> Check:
    return lambda value: _only(value, isinstance(value, kind))


def _whole(least: int, most: int = 10**6) -> Check:
    return lambda value: int(
        _only(value, value is not True and least <= value == int(value) <= most)
    )


def _number(value: Any) -> float:
    return float(_only(value, math.isfinite(value) and not isinstance(value, bool)))


def _one_of(names: Iterable[str]) -> Check:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(did_you_mean(name, names))
        return name

    return check


def _list(check: Check, length: int | None = None) -> Check:
    def each(given: Any) -> tuple[Any, ...]:
        values = several(_only(given, not isinstance(given, Mapping)))
        return tuple(map(check, _only(values, length in (None, len(values)))))

    return each


def _table(check: Check, key: Check = str) -> Check:
    return lambda given: {key(name): check(value) for name, value in given.items()}


def _points(given: Any) -> Points:
    if given == "share":
        return SHARE
    worth = [
        _number(float(each)) for each in (given.split(",") if isinstance(given, str) else given)
    ]
    _only(worth, len(worth) in (3, 4) and worth[0] > worth[-1])
    _only(worth, all(higher >= lower for higher, lower in pairwise(worth)))
    return Points(worth[0], worth[-2], worth[-1], (worth[1], worth[2]) if worth[3:] else None)


def _tiebreaks(given: Any) -> tuple[str, ...]:
    names = (name.strip().lower() for text in several(given) for name in text.split(","))
    return tuple(map(_one_of(TIEBREAKS), names))


def _places(given: Any) -> tuple[int, ...]:
    """From 1, or from -1 for the last."""
    if not isinstance(given, str):
        return tuple(_list(_whole(0))(given))
    if last := re.fullmatch(r"last ([0-9]{1,6})", given):
        return tuple(range(-int(last[1]), 0))
    spans = (_only(span := PLACES.fullmatch(part), span) for part in given.split(","))
    ends = (sorted([int(span[1]), int(span[2] or span[1])]) for span in spans)
    return tuple(place for low, high in ends for place in range(low, high + 1))


def _score(text: str) -> tuple[int, int]:
    higher, lower = map(int, text.split("-"))
    return _only(higher, higher > lower), lower


def _divisions(given: Any) -> Any:
    return _table(_list(_of(str)))(given if isinstance(given, Mapping) else {"": given})


def _playoffs(given: Any) -> Playoffs:
    if isinstance(given, int) or "-" in given:
        first, last = map(
            _whole(1, 512), map(int, str(given).split("-") if "-" in str(given) else (1, given))
        )
        return Playoffs((None,) * _only(last - first + 1, last >= first), first - 1)
    seeds = [None if s == "*" else (int(s[:-1]), ord(s[-1]) - ord("A") + 1) for s in given.split()]
    named = sorted(filter(None, seeds))
    places, divisions = (
        range(1, 1 + _whole(1, 26)(max(part))) for part in zip(*named, strict=True)
    )
    return Playoffs(tuple(_only(seeds, named == [(p, d) for p in places for d in divisions])))


def _day(given: Any) -> datetime.date:
    return datetime.date.fromisoformat(str(given))


def _key(check: Check, allowed: str, default: Any = None) -> Any:
    return field(default_factory=lambda: default, metadata={"check": check, "allowed": allowed})


FLAG = _of(bool), "true or false"
NAMES = _list(_of(str)), "a list of names in quotes"
COUNT = _whole(1), "a whole number from 1"
BY_TEAM = _table(_number), "a number of points for each team"
ORDER = (
    _tiebreaks,
    f"a list of: {', '.join(PROCEDURES + FIGURES)}. Those from points on can follow one of "
    f"{', '.join(SCOPES)}, as in division-wins",
)


@dataclass(frozen=True)
class Rules:
    """One season's rules. docs/seasons.md says what each key means."""

    title: str | None = _key(_of(str), "a name in quotes")
    since: int | None = _key(_whole(1), "a year")

    events: Sequence[str] = _key(*NAMES, ())
    days: Sequence[datetime.date] = _key(
        _list(_day, 2), "the first and last day, as YYYY-MM-DD", ()
    )
    round_robin: int | None = _key(_whole(0, 100), "from 0 to 100 meetings")
    games: int | None = _key(*COUNT)
    by_conference: bool = _key(*FLAG, False)
    conferences: Conferences = _key(
        _table(_divisions), "a list of teams for each conference, or for each of its divisions", {}
    )

    points: Points | None = _key(
        _points,
        "those of a win, a draw and a loss, as in 3,1,0; or of a win, an overtime win, an overtime "
        'loss and a loss, as in 2,2,1,0; or "share"',
    )
    scores: Mapping[tuple[int, int], tuple[float, float]] = _key(
        _table(_list(_number, 2), _score), "the winner's and loser's points, as 3-2 = [2, 1]", {}
    )
    bonus: Mapping[str, float] = _key(
        _table(_number, _one_of(["tries", "losing_by"])), "numbers for tries and losing_by", {}
    )
    deductions: Mapping[str, float] = _key(*BY_TEAM, {})
    awards: Mapping[str, float] = _key(*BY_TEAM, {})
    rank_by: str = _key(_one_of(["points", "wins"]), '"points" or "wins"', "points")
    tiebreaks: Sequence[str] = _key(*ORDER, ("difference", "scored", "head-to-head", "wins"))
    division_tiebreaks: Sequence[str] = _key(*ORDER, ())
    head_to_head_after: int = _key(*COUNT, 1)
    restart: bool = _key(*FLAG, False)
    one_at_a_time: bool = _key(*FLAG, False)
    zones: Mapping[str, Sequence[int]] = _key(
        _table(_places), 'each zone\'s places as 1, as 18-20, as 1,3 or as "last 3"', {}
    )

    playoffs: Playoffs | None = _key(
        _playoffs,
        'a number of teams, places such as "3-6", or seeds such as "1A 1B * *", which name the '
        "same places of every division",
    )
    style: Style | None = _key(_one_of(get_args(Style)), f"one of {', '.join(get_args(Style))}")
    reseed: bool = _key(*FLAG, False)
    best_of: Sequence[int] = _key(_list(_whole(0)), "an odd number, or one for each round", ())
    hosted: bool = _key(*FLAG, False)
    hosted_rounds: int | None = _key(_whole(0), "a whole number, 0 or more")
    hosted_by_record: int = _key(_whole(0), "a whole number, 0 or more", 0)
    hosts: Sequence[str] = _key(*NAMES, ())
    advance: int | None = _key(*COUNT)
    pairings: str | None = _key(_of(str), 'pairs in quotes, as in "1A-2B 1B-2A"')
    seating: Mapping[str, Mapping[str, float]] = _key(
        _table(_table(_whole(0))), "weights of groups for each place, as 1A = { C = 2, E = 1 }", {}
    )

    @property
    def worth(self) -> Points:
        return self.points or Points(3, 1, 0)

    @property
    def seeds_host(self) -> bool:
        """Where no seed hosts, a tournament's own host plays all its games at home."""
        return self.hosted or self.hosted_rounds is not None


KEYS = {each.name: each.metadata for each in fields(Rules)}


def overriding(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Of a function's keywords, those that were given and override a key, checked."""
    given = {k: v for k, v in keywords.items() if k in KEYS and v is not False and several(v)}
    return checked(given)


def checked(given: Mapping[str, Any], where: str = "") -> dict[str, Any]:
    """The values of these keys as `Rules` holds them. Without `where`, they are options."""
    values = {}
    for key, value in given.items():
        called = f"`{key}`{where}" if where else option(key)
        if key not in KEYS:
            raise InputError(
                f"There is no key {called}.{did_you_mean(key, KEYS)} "
                f"Choose from: extends, {', '.join(KEYS)}, seasons."
            )
        try:
            values[key] = KEYS[key]["check"](value)
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            hint = str(error) * str(error).startswith(" Did you")
            raise InputError(
                f"{called} cannot be {value!r:.200}.{hint} Give {KEYS[key]['allowed']}."
            ) from None
    return values

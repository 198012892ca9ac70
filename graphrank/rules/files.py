"""Reading a rules file, and finding what it says of one season."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from graphrank.core.atomic import File
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import Games
from graphrank.core.interface import in_use, option
from graphrank.core.options import Option
from graphrank.rules.keys import Conferences, Rules, checked

Rulebook = Annotated[
    File | Mapping[str, Any] | None,
    Option(
        help="The competition's rules: a TOML file, or a preset such as premier-league or nfl. "
        "Other options override them. In Python, a mapping of a file's keys will do.",
        local=False,  # `read_rules` lets HTTP name only a preset
        metavar="NAME|FILE",
    ),
]
PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
YEARS = re.compile(r"([0-9]{4})?\.\.([0-9]{4})?")


def read_rules(given: File | Mapping[str, Any]) -> str:
    """A preset's name, a file or its keys, checked throughout, as the JSON that `Games` carry."""
    if isinstance(given, Mapping):
        book, where = given, "the rules"
    elif str(given) in PRESETS or in_use().kind == "http" or not Path(given).is_file():
        book, where = {"extends": str(given)}, option("rules")
    else:
        book, where = _parsed(Path(given)), str(given)
    for section, keys in _sections(book, where):
        checked(keys, f" in [seasons.{section}] of {where}" if section else f" in {where}")
    return json.dumps(book, default=lambda each: [*each] if isinstance(each, range) else str(each))


def with_rules(games: Games, given: File | Mapping[str, Any] | None) -> Games:
    """The games under these rules; without any, under those that they already have."""
    if given is None:
        return games
    competitions = games.competitors["competition"].unique()
    return replace(games, rules=dict.fromkeys(competitions, read_rules(given)))


def stated(games: Games, competition: str, season: str, *, latest: bool = True) -> dict[str, Any]:
    """The keys of `Rules` that hold in a season. Deductions that name none are the `latest`'s."""
    if competition not in games.rules:
        return {}
    year, found = _year(games, competition, season), dict[str, Any]()
    for section, keys in _sections(json.loads(games.rules[competition]), "the rules"):
        if years := YEARS.fullmatch(section):
            holds = int(years[1] or 0) <= year <= int(years[2] or 9999)
        else:  # a season's name; or its year, where names are not years
            names = ["", season.replace("/", "-"), *([] if season.isdigit() else [str(year)])]
            holds = section.replace("/", "-") in names
        passed = () if section or latest else ("deductions", "awards")
        found |= {key: keys[key] for key in keys if holds and key not in passed}
    if year < found.get("since", 0):
        raise InputError(
            f"These rules hold since {found['since']}, and these games began in {year}. Choose a "
            f"later {option('season')}, or write that season's rules in a file."
        )
    return checked(found, " in the rules")


def listed_conferences(games: Games, competition: str, season: str) -> Conferences:
    """The rules' conferences; none in a season before the rules hold."""
    with suppress(InputError):
        return Rules(**stated(games, competition, season)).conferences
    return {}


def preset(name: str) -> dict[str, Any]:
    """The keys of `Rules` that a preset has for all seasons."""
    return checked(_sections({"extends": name}, name)[0][1], f" in {name}")


def titles(games: Games) -> dict[str, str]:
    """The title of each competition whose rules give one."""
    books = ((name, _sections(json.loads(text), "")) for name, text in games.rules.items())
    return {name: keys["title"] for name, book in books for _, keys in book if "title" in keys}


def _sections(book: Mapping[str, Any], where: str) -> list[tuple[str, dict[str, Any]]]:
    """Groups of keys, each with its seasons or "" for all. A later one overrides an earlier."""
    own = dict(book)
    name, seasons = own.pop("extends", None), own.pop("seasons", {})
    if name is not None and str(name) not in PRESETS:
        raise InputError(
            f"'{name}' in {where} is no preset{' or file' * (where == option('rules'))}."
            f"{did_you_mean(str(name), PRESETS)} The presets are {', '.join(PRESETS)}."
        )
    if not (isinstance(seasons, dict) and all(isinstance(s, dict) for s in seasons.values())):
        raise InputError(
            f'In {where}, put the keys of some seasons under [seasons.2024] or [seasons."..2019"].'
        )
    inherited = [] if name is None else _sections(_parsed(PRESETS[name]), name)
    return [*inherited, ("", own), *((str(key), dict(keys)) for key, keys in seasons.items())]


def _parsed(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as rules: {error}. Write TOML in UTF-8, with text in quotes: "
            'title = "Vale League".'
        ) from None


def _year(games: Games, competition: str, season: str) -> int:
    """The year in which a season began; the latest, where nothing tells."""
    own = games.where((pl.col("competition") == competition) & (pl.col("season") == season))
    years = pl.concat([own.table["date"], own.fixtures["date"]]).drop_nulls().dt.year().sort()
    named = re.search(r"[0-9]{4}", season)
    # Not the very first game, whose date may be mistyped.
    return int(years[len(years) // 20] if len(years) else named[0] if named else 9999)

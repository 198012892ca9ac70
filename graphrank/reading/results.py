"""`read`: results files, as people have them, become `Games`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import Any

import polars as pl

from graphrank.core.errors import Answer, InputError, Undecided
from graphrank.core.file_watch import paths_in
from graphrank.core.games import POOL, Games
from graphrank.core.interface import at_command_line
from graphrank.core.narrowing import Narrowing
from graphrank.core.notes import held_back, inform
from graphrank.merging.combining import combine
from graphrank.merging.doubts import point_out
from graphrank.merging.listings import Listings, as_games
from graphrank.reading.aliases import read_aliases
from graphrank.reading.assembly import assemble
from graphrank.reading.cleaning import clean
from graphrank.reading.dates import ORDERS
from graphrank.reading.files import Origin
from graphrank.reading.formats import Tables, open_sheets
from graphrank.reading.keywords import Reading
from graphrank.reading.layout import candidates
from graphrank.reading.problems import Problems
from graphrank.reading.rankings import apply_rankings, with_ranks
from graphrank.reading.recognition import Files, listings, recognised
from graphrank.reading.roster import apply_roster
from graphrank.reading.summary import one_game, sizes, summary

MOST_ANSWERS, DEPTH = 4, 3  # offered, and questions that may follow the first
Attempt = Callable[[Reading], tuple["Read", str]]


@dataclass(frozen=True)
class Read:
    listings: Listings
    games: Games  # of these files alone, without side tables
    stem: str | None  # the competition that is named for the files, as nothing else names it


def read(source: Tables, named: Narrowing, keywords: Reading) -> Games:
    """The parts of a pool that are `named` label the data that has no such column."""
    pairs = read_aliases(keywords.get("aliases"))
    return with_sides(read_listings(source, named, pairs, keywords).games, pairs, keywords)


def read_listings(source: Tables, named: Narrowing, pairs: pl.DataFrame, keywords: Reading) -> Read:
    """Read the files or, where that takes the user's word, offer the options that work on them."""
    files = list(open_sheets(source, keywords.get("encoding")))
    attempt = partial(_read, source, files, named, pairs)
    try:
        return attempt(keywords)[0]
    except Undecided as doubt:
        answers: dict[str, Answer] = {}
        # A flag adds to those given, while the keyword `columns` takes their place.
        given = {} if at_command_line() else {"columns": keywords.get("columns")}
        for effect, more in islice(_tried(attempt, keywords, doubt.answers, DEPTH), MOST_ANSWERS):
            whole = _merged(given, more) if "columns" in more else more
            answers.setdefault(str(more), Answer(effect, whole))
        if answers:
            raise Undecided(doubt.question, [*answers.values()]) from None
        raise InputError(doubt.question) from None


def _tried(attempt: Attempt, given: Any, answers: Iterable[Any], depth: int) -> Iterator[Answer]:
    """The answers under which the files can be read, each with what it makes of them. One that
    leads to another question is offered together with the answers to that."""
    for effect, more in answers:
        keywords = _merged(given, more)
        try:
            with held_back():
                read, sample = attempt(keywords)
            if len(read.games) or depth >= DEPTH - 1:
                yield Answer(f"{effect} {sample}".strip(), more)
        except Undecided as doubt:
            for then in _tried(attempt, keywords, doubt.answers if depth else [], depth - 1):
                yield Answer(f"{effect} {then.effect}".strip(), _merged(more, then.keywords))
        except InputError:
            continue


def _merged(keywords: Any, more: Any) -> Any:
    columns = {**(keywords.get("columns") or {}), **more.get("columns", {})}
    return {**keywords, **more} | ({"columns": columns} if columns else {})


def _read(
    source: Tables, files: Files, named: Narrowing, pairs: pl.DataFrame, keywords: Reading
) -> tuple[Read, str]:
    """What the files hold, and that in words, with one game to check it by."""
    if (order := keywords.get("dates")) is not None and order not in ORDERS:
        raise InputError(f"Dates cannot be '{order}'. Choose from: {', '.join(ORDERS)}.")
    columns = {role: str(name) for role, name in (keywords.get("columns") or {}).items()}
    found = recognised(source, files, candidates(keywords.get("layout")), columns)
    origins = {file: origin for _, sheet in found for file, origin in sheet.origins.items()}
    labels = {part: None if named.get(part) is None else str(named.get(part)) for part in POOL}
    stem = None if labels["competition"] else _common_name(source, origins.values())
    labels["competition"] = stem or labels["competition"]
    problems, parts, readings, ranks = Problems(origins), [], {}, []
    for chosen, listing in listings(found):
        if listing.rankings is not None:
            ranks.append(listing.rankings.collect())
        parts.append((chosen.description, clean(listing, labels, order, problems)))
        readings[chosen.description] = listing.columns
    listed = assemble(parts, pairs, problems)
    combined = combine(listed, pairs)
    games = as_games(combined.competitors, combined.games)
    repeated = len(listed.rows) - len(combined.games)
    for rows in filter(len, ranks):
        games = with_ranks(games, rows, problems, None)
    if problems.found:  # a race has far more games than rows
        good = listed.rows.n_unique(["file", "line"])
        problems.settle(keywords.get("skip_bad_rows", False), good)
    if games.competitors.is_empty():
        names = ", ".join(origin.name for origin in origins.values())
        raise InputError(f"There are no games in {names}. Give a file with rows of results.")
    sample = one_game(parts[0][1], problems)
    inform("%s%s", summary(games, problems, readings, repeated), sample)
    point_out(games)
    return Read(listed, games, stem), f"{sizes(games)}.{sample}"


def with_sides(games: Games, pairs: pl.DataFrame, keywords: Reading) -> Games:
    """Apply the roster and the rankings, respelt by `pairs`, to games that already are."""
    if keywords.get("roster") is not None or keywords.get("only_roster"):
        games = apply_roster(games, pairs, keywords)
    if (rankings := keywords.get("rankings")) is not None:
        games = apply_rankings(games, rankings, pairs, keywords)
    return games


def _common_name(source: Tables, origins: Iterable[Origin]) -> str:
    """The folder given, the files' stem, what their stems begin with, or else their folder."""
    if len(given := paths_in(source)) == 1 and Path(given[0]).is_dir():
        return Path(given[0]).resolve().name or "games"
    stems = {origin.stem: origin.path for origin in origins}
    if len(stems) == 1:
        return next(iter(stems))
    shared = commonprefix([*stems]).rstrip("0123456789-_. ")  # noqa: RUF071
    folders = {path.resolve().parent.name for path in stems.values() if path}
    if len(shared) > 1 or len(folders) != 1:
        return shared or "games"
    return folders.pop() or "games"

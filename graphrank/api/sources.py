"""Where an analysis gets its games: files, a DataFrame, `Games`, or else Neo4j."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, cast

import polars as pl

from graphrank.core.errors import InputError, KeywordError, UsageError, did_you_mean
from graphrank.core.games import Games
from graphrank.core.interface import option
from graphrank.core.narrowing import Narrowing, Selecting, narrow
from graphrank.core.options import Option
from graphrank.reading.keywords import Reading as Reading
from graphrank.rules.files import Rulebook, with_rules

if TYPE_CHECKING:
    from graphrank.ratings.spec import Spec
    from graphrank.reading.formats import Tables

Files: TypeAlias = Annotated[
    "Tables", Option(positional=True, repeated=True, required=False, metavar="[FILES]...")
]
Source: TypeAlias = Annotated[
    "Games | Files | None", Option(help="Without FILES, the games come from Neo4j.")
]


class Keywords(Selecting, Reading, total=False):
    """What every function with a source takes."""


class RuledKeywords(Keywords, total=False):
    """What every function that reads a competition's rules takes."""

    rules: Rulebook


def check_keywords(keywords: Mapping[str, object], taken: type = Keywords) -> None:
    """Refuse a keyword that is no key of the TypedDict `taken`, before any work is done."""
    known = taken.__annotations__
    if unknown := keywords.keys() - known.keys():
        raise KeywordError(
            f"There is no keyword '{min(unknown)}'.{did_you_mean(min(unknown), known)} Besides "
            f"the function's own, choose from: {', '.join(known)}."
        )


def gather(
    source: Source,
    keywords: Narrowing,
    *,
    history: int = 0,
    only_for: Spec | None = None,
    keep_copies: bool = False,
    methods: Sequence[Spec] = (),
    rules: Rulebook = None,
) -> Games:
    """The narrowed games of `source`, with `history` earlier seasons beside them, unselected.

    With `only_for`, Neo4j sends just the columns which that method reads. With `keep_copies`,
    it keeps a compact copy of a large pool for the next time. Those of `methods` that name stored
    scores get them as outside rankings.
    """
    check_keywords(keywords)
    given: dict[str, Any] = dict(keywords)
    reading = {name: given.pop(name) for name in Reading.__annotations__ if name in given}
    query = {name: given.pop(name, None) for name in ("cypher", "parameters")}
    narrowing = cast(Narrowing, given)
    if source is not None and (query["cypher"] is not None or query["parameters"]):
        raise UsageError(f"{option('cypher')} reads Neo4j. Load the games, and give no source.")
    if isinstance(source, pl.DataFrame) and set(source.dtypes) == {pl.Object}:
        raise UsageError("For the games of a query, give no source, and the query as `cypher`.")
    if source is None or isinstance(source, Games):
        for name, value in reading.items():
            is_empty = isinstance(value, Mapping | Sequence) and not value
            if value is not None and value is not False and not is_empty:
                raise UsageError(f"Name a file to read, or leave out {option(name)}.")
    if source is None:
        from graphrank.store.own_scores import with_stored_scores
        from graphrank.store.pulling import pull
        from graphrank.store.subgraphs import subgraph_of

        games = pull(
            narrowing,
            history=history,
            only_for=only_for,
            keep_copies=keep_copies,
            subgraph=subgraph_of(query),
        )
        for system in (system for spec in methods for system in spec.systems):
            games = with_stored_scores(games, system, keywords.get("before") is not None)
    elif isinstance(source, Games):
        games = source
    else:
        from graphrank.reading.results import read

        games = read(source, {"competition": narrowing.get("competition")}, cast(Reading, reading))
    games = with_rules(games, rules)
    if narrowing.get("conference") is not None:
        games = ruled_conferences(games)
    games = narrow(games, narrowing, history)
    if not games.selected.any():
        raise InputError(
            "No played games match. Check the input, and widen "
            f"{option('before')} or {option('conference')}."
        )
    return games


def ruled_conferences(games: Games) -> Games:
    """With the conferences of their rules, if they have any."""
    if not games.rules:
        return games
    from graphrank.analysis.seasons.league import with_conferences

    return with_conferences(games)


def ruled(source: Source, keywords: Narrowing, **more: Any) -> Games:
    """What `gather` gives, under the keyword `rules` or else their own or stored ones."""
    check_keywords(keywords, RuledKeywords)
    rest: dict[str, Any] = dict(keywords)
    rules = rest.pop("rules", None)
    return gather(source, cast(Narrowing, rest), rules=rules, **more)

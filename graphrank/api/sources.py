"""Where an analysis gets its games: files, a DataFrame, `Games`, or else Neo4j."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Unpack, cast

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


def read(
    source: Tables,
    *,
    competition: str | None = None,
    season: str | int | None = None,
    division: str | int | None = None,
    **keywords: Unpack[Reading],
) -> Games:
    """Read results as people have them, recognising the layout.

    Args:
        source: A file, several, a folder, standard input ("-"), a DataFrame, or a directed
            networkx graph with an edge from winner to loser for each game.
        competition: The competition of data that has no such column; by default the file's name.
        season: The season of data that has no such column.
        division: The division of data that has no such column.
        **keywords: Any of these, which every other function with a source takes too.

            - layout: The name of the layout, if it is not recognised.
            - columns: The column, by name or by number from 1, for a role such as home,
              winner_score or date. In Python, give a mapping: {"home": "Host"}.
            - dates: How to read 03/04/25, if the column does not show it.
              In Python, it is "day-first", "month-first" or "year-first".
            - encoding: The encoding of text files, such as windows-1252, in place of a guess.
            - skip_bad_rows: List the rows that cannot be read in a note, and go on.
            - aliases: Other spellings to merge: a table with the columns alias and name.
              In Python, a mapping will do.
            - roster: A table of each competitor's conference, school or division.
            - only_roster: Leave out the games against those whom the roster does not list.
            - rankings: Tables of polls, seeds or other outside ranks, to use as methods.
            - ranked_on: When rankings without a date were known: a date, or Kaggle's day number.

    Returns:
        The games with their competitors, fixtures and outside ranks: a source for any function.

    Example:
        >>> games = graphrank.read("examples/league.csv", aliases={"Saltby": "Saltby Town"})
        >>> "Saltby Town" in games.to_frame()["winner"]
        True
    """
    from graphrank.reading import results

    check_keywords(keywords, Reading)
    named = Narrowing(competition=competition, season=season, division=division)
    return results.read(source, named, keywords)


def gather(
    source: Source,
    keywords: Narrowing,
    *,
    history: int = 0,
    only_for: Spec | None = None,
    keep_copies: bool = False,
    methods: Sequence[Spec] = (),
    taken: type = Keywords,
) -> Games:
    """The narrowed games of `source`, with `history` earlier seasons beside them, unselected.

    With `only_for`, Neo4j sends just the columns which that method reads. With `keep_copies`,
    it keeps a compact copy of a large pool for the next time. Those of `methods` that name stored
    scores get them as outside rankings. `taken` is the TypedDict of the keywords allowed.
    """
    check_keywords(keywords, taken)
    given: dict[str, Any] = dict(keywords)
    rules = given.pop("rules", None)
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
        games = read(source, competition=narrowing.get("competition"), **reading)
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


# The same under the keyword `rules`, or else the games' own or stored ones.
ruled = partial(gather, taken=RuledKeywords)

"""Reading results once, to use them often."""

from __future__ import annotations

from typing import Unpack

from graphrank.api.sources import check_keywords
from graphrank.core.games import Games
from graphrank.core.narrowing import Narrowing
from graphrank.reading import results
from graphrank.reading.formats import Tables
from graphrank.reading.keywords import Reading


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
    check_keywords(keywords, Reading)
    named = Narrowing(competition=competition, season=season, division=division)
    return results.read(source, named, keywords)

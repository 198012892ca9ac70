"""What many tests share: small games written as text, and Java's options."""

import datetime
import re

import polars as pl

from graphrank.core.games import Games
from graphrank.core.graph import Graph

F5 = "a>c d>a e>a c>b b>e c>d e>c"
JAVA_OPTIONS = " ".join(
    [
        # Test servers hold little and end soon, so Java's slow optimising compiler never pays.
        "-XX:TieredStopAtLevel=1 -XX:ParallelGCThreads=1",
        # The quick compiler's own code cache fills up, and sets off full collections.
        "-XX:ReservedCodeCacheSize=256m",
        # Memory is slow to touch for the first time, so reuse a little, in large pages.
        "-Xms400m -Xmn200m -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages",
    ]
)


def games_of(results, *, competitors=None, **columns):
    """Games from 'a>b b=c', where = is a draw. Keywords are further columns of the table.

    `day` gives dates as days from the start of 2020; `competitors` gives further columns of
    that table, in the order of the sorted names.
    """
    parts = [re.split("([>=])", result) for result in results.split()]
    names = sorted({name for first, _, second in parts for name in (first, second)})
    if "day" in columns:
        start = datetime.date(2020, 1, 1)
        columns["date"] = [start + datetime.timedelta(day) for day in columns.pop("day")]
    table = {
        "winner": [names.index(part[0]) for part in parts],
        "loser": [names.index(part[2]) for part in parts],
        "drawn": [part[1] == "=" for part in parts],
    }
    listed = {"competition": "test", "id": names, "name": names} | (competitors or {})
    return Games.of(pl.DataFrame(listed), pl.DataFrame(table | columns, strict=False))


def graph_of(results, **columns):
    return Graph.of(games_of(results, **columns))

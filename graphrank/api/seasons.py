"""A league's table, and the rest of its season."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Unpack

import polars as pl

from graphrank.analysis.seasons.league import leagues
from graphrank.analysis.seasons.midseason import season_with, seasons_of, under_way
from graphrank.analysis.seasons.playing_out import Season
from graphrank.analysis.seasons.prospects import at_stake, prospects
from graphrank.analysis.seasons.standings import standings
from graphrank.analysis.uncertainty.beliefs import history_for
from graphrank.api.sources import RuledKeywords, Source, check_keywords, read, ruled
from graphrank.core.errors import UsageError
from graphrank.core.games import Games
from graphrank.core.narrowing import as_date, pools_of
from graphrank.core.options import Count, Option, Positive, pairs
from graphrank.numerics.streams import seeded
from graphrank.reading.formats import Tables
from graphrank.rules.files import listed_conferences
from graphrank.rules.keys import KEYS, Tiebreaks, overriding

Runs = Annotated[Positive, Option(most_served=100_000)]


def _deductions(texts: Sequence[str]) -> dict[str, float]:
    deductions: dict[str, float] = {}
    for name, points in pairs(texts):
        try:
            deductions[name] = deductions.get(name, 0) + float(points)
        except ValueError:
            raise UsageError(f"Write a deduction as NAME=POINTS, not {name}={points}.") from None
    return deductions


class LeagueKeywords(RuledKeywords, total=False):
    """What every function about a league's table takes; `table` describes them."""

    points: Annotated[str | Sequence[float] | None, Option(repeated=False, metavar="3,1,0")]
    tiebreaks: Tiebreaks
    deductions: Annotated[
        Mapping[str, float] | None,
        Option(flag="--deduct", metavar="NAME=POINTS", parse=_deductions),
    ]
    by_conference: bool


def _zones(texts: Sequence[str]) -> dict[str, str]:
    zones: dict[str, str] = {}
    for text in texts:
        name, equals, places = text.rpartition("=")
        if not equals or name in zones:
            raise UsageError(f"Write each zone once, as NAME=PLACES: down=18-20, not '{text}'.")
        zones[name] = places
    return zones


NamedZones = Annotated[
    Mapping[str, int | str | Iterable[int]] | None,
    Option(flag="--zone", metavar="NAME=PLACES", parse=_zones),
]


def table(source: Source = None, **keywords: Unpack[LeagueKeywords]) -> pl.DataFrame:
    """Give the official standings of each pool's regular season. Forfeits count.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        **keywords: competition, season, division, conference, before, rules, those of `read`, and:
        points: Those of a win, a draw and a loss, as in 3,1,0; of a win, an overtime win, an
            overtime loss and a loss, as in 2,2,1,0; or "share" for the share of wins. The
            default is 3, 1 and 0 where there are draws and low scores, and otherwise "share".
        tiebreaks: What parts those level on points, in order, such as difference, scored,
            head-to-head or wins.
        deductions: The points that a team has lost; a negative number awards them. In Python,
            give a mapping by name.
        by_conference: Place each team within its conference, on all its games.

    Returns:
        A row for each team, in order of place. `tiebreak` names the rule that parted it from
        those on the same points, or is "level" if none did. The rules give its `zone`, its
        `seed` in the play-offs, and its division as `group`, with its `group_rank` there.

    Commands:
        graphrank table results.csv --rules premier-league
        graphrank table results.csv --tiebreak head-to-head --tiebreak difference --deduct Ash=6
        graphrank table hockey.csv --points 2,2,1,0 --by-conference

    Example:
        >>> standings = graphrank.table("examples/league.csv", season=2025, points=(2, 1, 0))
        >>> standings.select("name", "wins", "points").row(0)
        ('Brinewick', 14, 28.0)
    """
    games, options, shown = _league(source, keywords)
    return pl.concat(map(standings, leagues(games, options))).filter(shown)


def simulate(
    source: Source = None,
    *,
    zones: NamedZones = None,
    fixtures: Tables | None = None,
    round_robin: Count | None = None,
    runs: Runs = 10_000,
    seed: Count = 0,
    **keywords: Unpack[LeagueKeywords],
) -> pl.DataFrame:
    """Play out the rest of the latest season many times, for each team's chances.

    The games are drawn from the posterior of `strength`. Where the rules have play-offs, each run
    plays on through them.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        zones: Named places to give the chance of; by default the rules' or the title. In Python,
            give a mapping such as `{"title": 1, "down": "18-20"}`.
        fixtures: A file or table of the games to come. Without it, they are the source's unplayed
            games and those from `before` on, or else the rest of a round robin.
        round_robin: Add games until each pair has met so many times; 0 adds none.
        runs: How often to play the season out.
        seed: The same seed gives the same answer.
        **keywords: Those of `table`.

    Returns:
        A row for each team, with its `points` now, its `expected_points`, the range from
        `points_low` to `points_high` that holds nine runs in ten, and each zone's chance under its
        name. `clinched` and `out` list the zones that are certain, and `places` the chance of each.
        Play-offs add `division_winner`, `playoffs`, `bye` and each round.

    Commands:
        graphrank simulate results.csv --zone title=1 --zone down=18-20
        graphrank simulate games.csv --rules nfl
        graphrank simulate results.csv --before 2025-01-01 --plot places.png
        graphrank simulate results.csv --zone down=18-20 --stakes Ash

    Example:
        >>> odds = graphrank.simulate("examples/football.csv", zones={"down": "9-10"})
        >>> round(odds["down"].sum(), 6)
        2.0
    """
    _, seasons, shown = _seasons(source, fixtures, keywords, zones=zones, round_robin=round_robin)
    odds = (prospects(s, s.play_out(runs, seeded(seed, "season"))) for s in seasons)
    return pl.concat(odds).filter(shown)


def stakes(
    source: Source,
    name: Annotated[str, Option(flag="--stakes", metavar="NAME")],
    *,
    zones: NamedZones = None,
    fixtures: Tables | None = None,
    round_robin: Count | None = None,
    runs: Runs = 10_000,
    seed: Count = 0,
    **keywords: Unpack[LeagueKeywords],
) -> pl.DataFrame:
    """How much each side's next game matters to one team, in the runs of `simulate`.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        name: Show how much each of the next games matters to the team of this name or id.
        zones: Places by name. The default is the title.
        fixtures: A file or table of the games to come.
        round_robin: Add games until each pair has met so many times; 0 adds none.
        runs: How often to play the season out.
        seed: The same seed gives the same answer.
        **keywords: Those of `table`.

    Returns:
        A row for each zone and game, with the team's `chance` of the zone now and `if_win`,
        `if_draw` and `if_loss` for the game's first side. `swing` is the span of those three.

    Example:
        >>> graphrank.stakes("examples/football.csv", "Alder Town").height
        5
    """
    games, seasons, _ = _seasons(source, fixtures, keywords, zones=zones, round_robin=round_robin)
    season, team = season_with(seasons, games, name)
    return at_stake(season, season.play_out(runs, seeded(seed, "season")), team)


def _seasons(
    source: Source, fixtures: Tables | None, keywords: LeagueKeywords, **more: object
) -> tuple[Games, list[Season], pl.Expr]:
    before = None if (day := keywords.pop("before", None)) is None else as_date(day)
    games, options, shown = _league(source, keywords, history := history_for(None), **more)
    games = under_way(games, before, history)
    schedule = None if fixtures is None else read(fixtures, columns={"result": ""})
    return games, seasons_of(games, options, before, schedule), shown


def _league(
    source: Source, keywords: LeagueKeywords, history: int = 0, **more: object
) -> tuple[Games, dict[str, Any], pl.Expr]:
    """The games, the options that override their rules, and the rows to show."""
    check_keywords(keywords, LeagueKeywords)
    options, name = overriding({**keywords, **more}), keywords.pop("conference", None)
    rest: Any = {key: value for key, value in keywords.items() if key not in KEYS}
    games = ruled(source, rest, history=history)
    if name is None:
        return games, options, pl.lit(True)
    for pool in pools_of(games, selected=True):  # the rules place a conference on all the games
        for conference in listed_conferences(games, *pool[:2]):
            if conference.casefold() == name.strip().casefold():
                return games, options, pl.col("conference") == conference
    return ruled(games, {"conference": name}, history=history), options, pl.lit(True)

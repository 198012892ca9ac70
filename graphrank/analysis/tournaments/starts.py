"""When a tournament began, so that its own games are hidden from forecasts of it."""

import calendar
import datetime
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from graphrank.analysis.forecast.events import event_starts, is_event
from graphrank.analysis.seasons.guesses import POSTSEASON, is_basketball
from graphrank.analysis.seasons.league import split
from graphrank.core.errors import InputError
from graphrank.core.games import SIDES, Games
from graphrank.core.graph import Ints
from graphrank.core.narrowing import until
from graphrank.core.notes import inform
from graphrank.rules.keys import Rules

FEWEST_UNNAMED_OPENERS = 8  # fewer could well have met in the same week by chance
HALF_A_WEEK = datetime.timedelta(4)


def postseason_start(games: Games, *, by_calendar: bool = True) -> datetime.date | None:
    """The day after Selection Sunday, for a season of basketball that began in the autumn.

    Since 2003 that is the Sunday from 11 to 17 March; a labelled postseason may be earlier.
    """
    season = games.table.filter(games.selected)
    days = season.filter(POSTSEASON)["date"].drop_nulls().to_list()
    # Not the very first day, which one mistyped date would move.
    dates = season["date"].drop_nulls().sort()
    by_calendar = by_calendar and is_basketball(games)
    if by_calendar and dates.len() and (early := dates[dates.len() // 20]).month >= 10:
        earliest = datetime.date(early.year + 1, 3, 12)
        days.append(earliest + datetime.timedelta((calendar.MONDAY - earliest.weekday()) % 7))
    return min(days, default=None)


def regular_season(games: Games, *, by_calendar: bool = True) -> Games:
    """The one selected season, without what was played or published after Selection Sunday."""
    start = postseason_start(games, by_calendar=by_calendar)
    before = games if start is None else until(games, start)
    before = replace(before, table=before.table.filter(~(POSTSEASON & before.selected)))
    if hidden := len(games) - len(before):
        since = f", from {start} on" if start else ""
        inform("Leaving out %s postseason games%s.", f"{hidden:,}", since)
    return before


class Start(NamedTuple):
    """What tells a tournament's games from those before it. Either may be unknown."""

    event: str | None
    day: datetime.date | None
    of_event: pl.Expr

    def __str__(self) -> str:
        return self.event or f"the opening games, on {self.day}"

    def before(self, games: Games) -> Games:
        datable = ~self.of_event | pl.col("date").is_not_null()
        games = replace(games, table=games.table.filter(datable))
        games = games if self.day is None else until(games, self.day)
        if games.table.is_empty():
            what = f"of '{self.event}'" if self.event else f"from {self.day} on"
            raise InputError(f"Every game is {what}. Add the games played before it.")
        return games

    @property
    def since(self) -> pl.Expr:
        """True for the tournament's own games, among those of its entrants."""
        later = pl.col("date") >= pl.lit(self.day, pl.Date)
        return self.of_event & later.fill_null(True) if self.event else later.fill_null(False)


def found_start(
    games: Games, entrants: pl.Series, openers: Ints, rounds: int, rules: Rules
) -> Start | None:
    """Where the `openers` met, each side in so many rounds.

    Failing that, it is where two entrants first met after the games that count in their table.
    """
    pair = pl.min_horizontal(SIDES).cast(pl.Int64) * 2**31 + pl.max_horizontal(SIDES)
    wanted = (openers.min(axis=1).astype(int) * 2**31 + openers.max(axis=1)).tolist()
    season = games.table.with_columns(opener=pl.when(pair.is_in(wanted)).then(pair))
    season = season.filter(games.selected)
    if event := _named(season, entrants, len(openers)):
        return given_start(games, event, None)
    day = _unnamed(season, len(openers), rounds) or _after_the_table(games, entrants, rules)
    return given_start(games, None, day)


def given_start(games: Games, event: str | None, day: datetime.date | None) -> Start | None:
    if not event:
        return Start(None, day, pl.lit(False)) if day else None
    chosen = is_event(games, event)
    first = event_starts(games, chosen).filter(games.selected).max()
    return Start(event, day or (first if isinstance(first, datetime.date) else None), chosen)


def _after_the_table(games: Games, entrants: pl.Series, rules: Rules) -> datetime.date | None:
    regular, others = (part.among(entrants.to_numpy()).table for part in split(games, rules))
    later = others.filter(pl.col("date") > pl.lit(regular["date"].max(), pl.Date))["date"].min()
    return later if isinstance(later, datetime.date) else None


def _named(season: pl.DataFrame, entrants: pl.Series, openers: int) -> str | None:
    """The event that holds most of the opening games, and ends the entrants' season."""
    theirs = season.filter(pl.any_horizontal(pl.col(SIDES).is_in(entrants.to_list())))
    met = pl.col("opener").drop_nulls().n_unique()
    events = theirs.drop_nulls("event").group_by("event").agg(pl.min("date"), pl.len(), met=met)
    for event, start, size, _ in events.filter(2 * pl.col("met") > openers).sort("event").rows():
        since = theirs.filter(pl.col("date") >= start).height if start else size
        if since <= 1.1 * size and 2 * size < theirs.height:
            return str(event)
    return None


def _unnamed(season: pl.DataFrame, openers: int, rounds: int) -> datetime.date | None:
    """The first day on which the opening pairs last met, if nearly all did so in a week a round."""
    met = season.drop_nulls(["opener", "date"]).group_by("opener").agg(pl.max("date"))["date"]
    if openers < FEWEST_UNNAMED_OPENERS or met.is_empty():
        return None
    middle = met.sort()[met.len() // 2]
    reach = HALF_A_WEEK * rounds
    week = met.filter(met.is_between(middle - reach, middle + reach))
    first: datetime.date = week.sort()[0]
    return first if 4 * week.len() > 3 * openers else None

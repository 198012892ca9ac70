"""Who wins next."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Literal, Unpack

import polars as pl

from graphrank.analysis.circumstances import stated, tell_of_debuts
from graphrank.analysis.forecast.chances import seasons_needed
from graphrank.analysis.forecast.entering import placed
from graphrank.analysis.forecast.fixtures import (
    foresee,
    listed_fixtures,
    pairing,
    tell_of_guesses,
    unplayed,
)
from graphrank.analysis.forecast.scores import Wagers
from graphrank.analysis.players import asked_of_players
from graphrank.analysis.tournaments.kaggle import every_pair, submission
from graphrank.api.sources import Keywords, Source, gather, read
from graphrank.core.choosing import one_season
from graphrank.core.errors import InputError, UsageError
from graphrank.core.games import SITES
from graphrank.core.interface import option
from graphrank.core.options import MethodName, Option, Side, pairs
from graphrank.ratings.spec import parse_method
from graphrank.ratings.table import DEFAULT_METHOD
from graphrank.reading.formats import Tables
from graphrank.reading.lists import Listing, read_list, read_sample


def predict(
    source: Source = None,
    first: Side = None,
    second: Side = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    site: Literal["home", "away", "neutral"] = "neutral",
    fixtures: Tables | None = None,
    players: bool = False,
    starter: Annotated[Mapping[str, str] | None, Option(metavar="TEAM=NAME", parse=pairs)] = None,
    condition: str | None = None,
    best_of: Annotated[int | None, Option(least=1)] = None,
    scores: bool = False,
    total: Annotated[float | None, Option(least=0)] = None,
    handicap: float | None = None,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Forecast one pairing, a list of fixtures, or else the games not yet played.

    A pair is forecast in the latest season in which either has played, and in their busiest pool
    of it. A fixture's own division, season or date comes before that rule, and a fixture may
    name a newcomer.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        first: The name or id of one side.
        second: That of its opponent.
        method: The rating method; `methods()` lists them.
        site: Where the first side plays.
        fixtures: A table of games to come. A dated one is forecast from earlier days only.
        players: Rate players one by one, so that a side may be any line-up, such as "Ann/Bea".
        starter: Who starts for a team, in place of the one that a fixture names or the usual one.
        condition: The condition of the games, such as a surface or a map.
        best_of: The length of the matches.
        scores: List each scoreline with its `chance` and fair `odds`, the likeliest first.
        total: Add the chances that the two scores together end `over` and `under` this line.
        handicap: Add the chance that the first side `covers`: wins with this added to its score.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        A row for each game, with `win`, `draw`, `loss` and `margin` seen from the first side,
        and the expected `first_score` and `second_score` where the games have scores. A line
        also brings `both_score` and fair decimal odds.
        Where no chain of games joins the sides, `connected` is false and the forecast is a guess.

    Commands:
        graphrank predict Iowa "Penn State"
        graphrank predict Iowa "Penn State" results.csv --site home --method elo
        graphrank predict Arsenal Chelsea results.csv --site home --total 2.5 --handicap -1.5
        graphrank predict results.csv --fixtures next-week.csv
        graphrank predict --competition ncaab --kaggle --seeds seeds.csv > submission.csv

    Example:
        >>> forecast = graphrank.predict("examples/league.csv", "Brinewick", "Saltby", site="home")
        >>> forecast["win"][0] > 0.5
        True
    """
    spec = parse_method(method)
    sites = {name: number for number, name in SITES.items()}
    if site not in sites:
        raise InputError(f"There is no site '{site}'. Use {', '.join(sites)}.")
    if (first is None) != (second is None) or (first is not None and fixtures is not None):
        raise InputError("Give two names, or fixtures, or neither for the games not yet played.")
    if first is None and sites[site]:
        raise UsageError(f"{option('site')} says where A plays B. Fixtures give their own sites.")
    spec.asking(starter=starter or None, condition=condition, best_of=best_of)
    spec.asking(scores=scores, total=total, handicap=handicap)
    wagers = Wagers(scores, total, handicap)
    games = gather(source, keywords, history=seasons_needed(spec))
    pair = None if first is None or second is None else (first, second, sites[site])
    schedule = None if fixtures is None else read(fixtures, columns={"result": ""})
    if players:
        games, asked = asked_of_players(games, spec, pair, schedule)
    elif pair is not None:
        games, asked = pairing(games, *pair)
    elif schedule is not None:
        games, asked = placed(games, listed_fixtures(games, schedule))
    else:
        asked = unplayed(games)
    asked = stated(games, asked, dict(starter or {}), condition, best_of)
    if spec.method.name == DEFAULT_METHOD:
        tell_of_debuts(games, asked, is_typed=fixtures is not None)
    forecasts = foresee(games, spec, asked, wagers, overdue=fixtures is None)
    tell_of_guesses(forecasts)
    return wagers.table(forecasts)


def kaggle_submission(
    source: Source = None,
    method: MethodName = DEFAULT_METHOD,
    *,
    sample: Annotated[Listing | None, Option(flag="--fixtures")] = None,
    seeds: Listing | None = None,
    **keywords: Unpack[Keywords],
) -> pl.DataFrame:
    """Forecast for Kaggle's March Madness competitions, each season as of its Selection Sunday.

    Args:
        source: Files, a DataFrame, a networkx graph or `Games`; None reads Neo4j.
        method: The rating method; `methods()` lists them.
        sample: A sample submission, whose pairs are the ones to forecast.
        seeds: The teams whose pairs to forecast. Without either, all those of the latest season.
        **keywords: competition, season, division, conference, before, and those of `read`.

    Returns:
        Rows of `ID` (season_team_team) and `Pred`, the first team's chance on neutral ground.

    Example:
        >>> rows = graphrank.kaggle_submission("examples/league.csv", seeds=["Saltby", "Ironpeak"])
        >>> rows["ID"].to_list()
        ['2025_ironpeak_saltby']
    """
    if sample is not None and seeds is not None:
        raise InputError(
            f"Give either a sample submission ({option('sample')}) or {option('seeds')}."
        )
    spec = parse_method(method)
    history = seasons_needed(spec)
    games = gather(source, keywords, history=history)
    if sample is None:
        listed = None if seeds is None else read_list(seeds)
        games = one_season(games, history, () if listed is None else listed["season"].drop_nulls())
        asked = every_pair(games, listed)
    else:
        asked = read_sample(sample)
    return submission(games, spec, asked, by_calendar=keywords.get("before") is None)

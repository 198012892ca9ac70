"""Judging methods on games that they had not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from graphrank.analysis.forecast.chances import IF_DECIDED, described
from graphrank.analysis.forecast.events import event_starts, is_event
from graphrank.analysis.forecast.from_odds import from_odds, has_all_odds, only_with_odds
from graphrank.analysis.forecast.scores import EXPECTED, forecast_and_scores
from graphrank.core.errors import InputError
from graphrank.core.games import CIRCUMSTANCES, COUNTS, ENDS, POOL, Games, turned, winner_first
from graphrank.core.graph import Floats, Ints
from graphrank.core.interface import option
from graphrank.core.narrowing import as_date, pools_of, select_pools
from graphrank.core.notes import warn
from graphrank.core.options import Day
from graphrank.core.parallel import run_all
from graphrank.ratings.market import MARKET
from graphrank.ratings.matchups import Matchups
from graphrank.ratings.outside import lists_of
from graphrank.ratings.spec import Spec, parse_method
from graphrank.ratings.strength.scoring import Scoring


def backtest_games(
    games: Games,
    specs: Sequence[Spec],
    start: Day,
    until: Day,
    event: str | None,
    *,
    offer_market: bool = False,
    judges_scores: bool = True,
) -> pl.DataFrame:
    """Each method's forecast of each selected game, from earlier days or from before `event`.

    With `offer_market`, the market joins the methods if that costs none of the games.
    """
    games = dated_rankings(games, specs)
    games = mark_cutoffs(games, start, until, None if event is None else is_event(games, event))
    if offer_market and has_all_odds(games):
        specs = [*specs, parse_method(MARKET)]
    if any(spec.method.name == MARKET for spec in specs):
        games = only_with_odds(games)
        if event is not None:
            warn("%s is not frozen before the event: its odds may know the earlier rounds.", MARKET)
    asked = games.table.drop_nulls("cutoff")["winner"]
    competitions = games.competitors["competition"].gather(asked).unique(maintain_order=True)
    games = replace(games, table=games.table.with_row_index("row"))
    parts = [games.where(pl.col("competition") == name) for name in competitions]
    tasks = [(each, spec) for spec in specs for part in parts for each in _stretches(part, spec)]
    found = pl.concat(run_all(partial(_predict, judges_scores), tasks, "Backtesting"))
    return found.sort(pl.col("method").rle_id(), "row").drop("row")


def _stretches(games: Games, spec: Spec) -> Iterator[Games]:
    """The games to predict, in parts that other cores can take: for `strength`, a season each."""
    if spec.method.name != "strength":
        yield games
        return
    season = games.competitors["season"].gather(games.table["winner"])
    cutoff = games.table["cutoff"]
    stretch = season.zip_with(season != "", cutoff.dt.year().cast(pl.String))
    for name in stretch.filter(cutoff.is_not_null()).unique(maintain_order=True):
        table = games.table.with_columns(cutoff=pl.when(stretch == name).then(cutoff))
        asked = games.among(table.drop_nulls("cutoff")["winner"].unique().sort().to_numpy())
        yield select_pools(replace(games, table=table), pools_of(asked), spec.history)


def dated_rankings(games: Games, specs: Sequence[Spec]) -> Games:
    """Only the outside ranks whose day is known, after checking that the methods have some."""
    for system in dict.fromkeys(system for spec in specs for system in spec.systems):
        if lists_of(games, system)["date"].is_null().all():
            raise InputError(
                f"The ranking '{system}' has no date, so it may have been made after the games "
                "to predict. Give it a date column, or say when it was known with "
                f"{option('ranked_on')}."
            )
    return replace(games, rankings=games.rankings.drop_nulls("date"))


def mark_cutoffs(games: Games, start: Day, until: Day, event: pl.Expr | None) -> Games:
    """Add to the table `cutoff`: the first day hidden from each game to predict, else null."""
    table = games.table
    wanted = COUNTS & games.selected
    cutoff = table["date"]
    if event is not None:
        wanted &= event
        cutoff = event_starts(games, event)
    undated = table.filter(wanted)["date"].is_null()
    if undated.len() and undated.all():
        raise InputError(
            "These games have no dates, so none can be predicted from earlier days. "
            "Add a `date` column."
        )
    if undated.any():
        warn("%s games have no date and are left out.", f"{undated.sum():,}")
    days = table.filter(wanted)["date"].drop_nulls()
    if start is not None:
        wanted &= pl.col("date") >= as_date(start)
    if until is not None:
        wanted &= pl.col("date") <= as_date(until)
    table = table.with_columns(cutoff=pl.when(wanted).then(cutoff))
    if days.is_empty():
        raise InputError("No game can be predicted: all are forfeits or have weight 0.")
    if table["cutoff"].is_null().all():
        raise InputError(
            f"No game falls between {option('start')} and {option('until')}. "
            f"They run from {days.min()!s} to {days.max()!s}."
        )
    return replace(games, table=table)


def _predict(judges_scores: bool, task: tuple[Games, Spec]) -> pl.DataFrame:
    games, spec = task
    # The sides' order must not give the result away.
    won = pl.when(pl.col("site") == 0).then(pl.col("winner") < pl.col("loser"))
    sign = pl.when(won.otherwise(pl.col("site") > 0)).then(1).otherwise(-1)
    played = games.table.filter(pl.col("cutoff").is_not_null()).with_columns(sign=sign)
    asked = turned(played.rename(winner_first), played["sign"] < 0).with_columns(played["sign"])
    days = [asked[name].to_physical().to_numpy().astype(np.float64) for name in ("date", "cutoff")]
    told = asked if CIRCUMSTANCES.keys() & asked.columns else None
    first, second, site = (asked[name].to_numpy() for name in (*ENDS, "site"))
    matchups = Matchups(first, second, site, days[0], days[1], told)
    scores = asked.select(EXPECTED).to_numpy().T
    lead = pl.when("drawn").then(0).otherwise("sign")
    is_shown = np.sign(scores[0] - scores[1]) == asked.select(lead).to_series().to_numpy()

    def judged(scoring: Scoring, own: Matchups, rows: Ints) -> dict[str, Floats | pl.Series]:
        is_known = is_shown[rows] & scoring.is_exact
        chance = scoring.chance_of(own, np.where(is_known, scores[:, rows].clip(0), 0))
        return {"score_chance": np.where(is_known, chance, np.nan)}

    if spec.method.name == MARKET:
        result, further = from_odds(games, asked["sign"].to_numpy() > 0), pl.DataFrame()
    else:
        unmarked = replace(games, table=games.table.drop("cutoff", "row"))
        ask = judged if judges_scores else None
        result, further = forecast_and_scores(unmarked, spec, matchups, ask)
    unscored = pl.Series("score_chance", dtype=pl.Float64).clear(len(asked))
    return described(games, matchups, result, pl.DataFrame()).select(
        pl.lit(spec.text).alias("method"),
        *POOL,
        asked["date"],
        asked["event"],
        pl.exclude(*POOL, "first_id", "second_id"),
        IF_DECIDED.alias("probability"),
        *asked.select(outcome=(lead + 1) / 2, actual_margin=pl.col("margin") * pl.col("sign")),
        "first_id",
        "second_id",
        further.get_column("score_chance", default=unscored),
        asked["row"],
    )

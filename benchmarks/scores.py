"""Exact scores and totals in the Bundesliga, a day at a time, beside penaltyblog's Dixon-Coles."""

import datetime
from collections.abc import Iterator

import numpy as np
import polars as pl

import graphrank
from benchmarks.harness import Comparison, Options, best_of

START, MEMORY, FEWEST_GAMES = datetime.date(2010, 7, 1), datetime.timedelta(1461), 8
DECAY = 0.0018  # of a game's weight in a day, as penaltyblog's manual suggests
KEY = ["date", "first", "second"]


def run(options: Options) -> Iterator[Comparison | pl.DataFrame]:
    if options.data is None:
        raise SystemExit("This suite needs the real data sets. Give --data.")
    games = graphrank.read(options.data / "other-shapes/bundesliga.csv.gz")
    at_home = pl.col("site") == "home"

    def by_site(home: str, away: str) -> pl.Expr:
        return pl.when(at_home).then(home).otherwise(away)

    played = games.to_frame().select(
        "date",
        "season",
        first=by_site("winner", "loser"),
        second=by_site("loser", "winner"),
        home=by_site("winner_score", "loser_score").cast(int),
        away=by_site("loser_score", "winner_score").cast(int),
    )
    seconds, walked = best_of(lambda: graphrank.backtest_games(games, "strength", start=START), 1)
    peer_seconds, peer = best_of(lambda: pl.DataFrame(_dixon_coles(played)), 1)
    yield Comparison("the walk", f"{peer.height:,}", seconds, "penaltyblog", peer_seconds, 2)

    fixtures = peer.join(played, KEY).select("date", "season", home="first", away="second")
    over = graphrank.predict(games, fixtures=fixtures, total=2.5).select(*KEY, "over")
    ours = walked.rename({"score_chance": "exact"}).join(over, KEY)
    home, away = pl.col("home"), pl.col("away")
    chances = {
        "exact score": pl.col("exact"),
        "over 2.5": pl.when(home + away > 2).then("over").otherwise(1 - pl.col("over")),
        "win, draw or loss": pl.when(home > away)
        .then("win")
        .when(home < away)
        .then("loss")
        .otherwise("draw"),
    }
    losses = {name: -chance.log().mean() for name, chance in chances.items()}
    yield pl.concat(
        found.join(played, KEY).select(model=pl.lit(name), games=pl.len(), **losses)
        for name, found in (("strength", ours), ("penaltyblog", peer))
    ).with_columns(pl.col(pl.Float64).round(4).cast(pl.String))


def _dixon_coles(played: pl.DataFrame) -> Iterator[dict[str, object]]:
    """Refitted for each week on four years, for the games whose sides are both known there."""
    from penaltyblog.models import DixonColesGoalModel

    weeks = played.filter(pl.col("date") >= START).sort("date")
    for _, week in weeks.group_by(pl.col("date").dt.truncate("1w"), maintain_order=True):
        day = week["date"][0]
        past = played.filter(pl.col("date").is_between(day - MEMORY, day, "left"))
        weights = np.exp(-DECAY * (day - past["date"]).dt.total_days().to_numpy())
        columns = (past[name].to_numpy(writable=True) for name in ("home", "away", *KEY[1:]))
        (model := DixonColesGoalModel(*columns, weights=weights)).fit()
        counts = dict(pl.concat(past["first", "second"]).value_counts().rows())
        for game in week.iter_rows(named=True):
            if min(counts.get(game[side], 0) for side in KEY[1:]) >= FEWEST_GAMES:
                grid = model.predict(game["first"], game["second"])
                yield {name: game[name] for name in KEY} | {
                    "exact": grid.exact_score(game["home"], game["away"]),
                    "over": grid.total_goals("over", 2.5),
                    **dict(zip(("win", "draw", "loss"), grid.home_draw_away, strict=True)),
                }

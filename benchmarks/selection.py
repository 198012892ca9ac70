"""At-large selection and seeding against the real NCAA men's fields of 2012 to 2016."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click
import numpy as np
import polars as pl

import graphrank
from benchmarks.harness import Options
from graphrank.analysis.tournaments.committee import COMMITTEE, Selector
from graphrank.core.games import Games

SCORED = range(2012, 2017)
INELIGIBLE = pl.DataFrame(
    [
        (2003, "Fresno St"),
        (2003, "Georgia"),
        (2003, "Michigan"),
        (2005, "Ohio St"),
        (2010, "USC"),
        (2013, "Connecticut"),
        (2015, "Syracuse"),
        (2016, "Louisville"),
        (2016, "SMU"),
    ],
    ["season", "team"],
    orient="row",
)


def run(options: Options) -> Iterator[pl.DataFrame]:
    if options.data is None:
        raise click.UsageError("selection needs --data.")
    logging.getLogger("graphrank").setLevel(logging.ERROR)
    kaggle = options.data / "ncaab-kaggle"
    games = _seasons(options.data, options.scratch)
    seeds = kaggle / "MNCAATourneySeeds.csv"
    fitted = graphrank.fit_selector(games, seeds, without=SCORED, ineligible=INELIGIBLE)
    yield pl.DataFrame(
        {
            "weights": name,
            "fitted": " ".join(map(str, getattr(fitted, name))),
            "shipped": np.array_equal(getattr(fitted, name), getattr(COMMITTEE, name)),
        }
        for name in ("selecting", "seeding", "seasons")
    )
    unaided = replace(games, rankings=games.rankings.clear())
    yield _totalled([_score(games, unaided, kaggle, season) for season in SCORED])
    # The tree was made to fit 2012 to 2016, so other seasons are its fair test.
    rows = []
    for season in map(int, fitted.seasons):
        blind = graphrank.fit_selector(
            games, seeds, without=[*SCORED, season], ineligible=INELIGIBLE
        )
        field = _real_field(kaggle, season)
        found = {
            name: _found(field, _selected(games, selector, field, season).filter(bid="at-large"))
            for name, selector in {"tree": "tree", "fitted_on_the_rest": blind}.items()
        }
        rows.append({"season": season, "at_large": _found(field, field), **found})
    yield _totalled(rows)


def _totalled(rows: list[dict[str, int]]) -> pl.DataFrame:
    table = pl.DataFrame(rows).with_columns(pl.col("season").cast(pl.String))
    return table.vstack(table.select(pl.lit("all").alias("season"), pl.exclude("season").sum()))


def _found(field: pl.DataFrame, teams: pl.DataFrame) -> int:
    """How many of these teams really had at-large bids."""
    return field.filter(~pl.col("automatic")).join(teams, "id", "semi").height


def _selected(
    games: Games, selector: Literal["tree", "fitted"] | Selector, field: pl.DataFrame, season: int
) -> pl.DataFrame:
    return graphrank.select(
        games,
        selector,
        places=_found(field, field),
        automatic=field.filter("automatic")["id"].to_list(),
        ineligible=INELIGIBLE,
        season=season,
    ).teams


def _seasons(data: Path, scratch: Path) -> Games:
    """2003 to 2019 from both editions of the results, with Pomeroy's ranks on Selection Sunday."""
    kaggle = data / "ncaab-kaggle"
    for lookup in ("MTeams.csv", "MSeasons.csv", "MTeamConferences.csv"):
        (scratch / lookup).write_bytes((kaggle / lookup).read_bytes())
    recent = pl.read_csv(kaggle / "MRegularSeasonCompactResults.csv")
    early = pl.read_csv(
        data / "ncaab-kaggle-old/RegularSeasonCompactResults.csv", new_columns=recent.columns
    )
    results = pl.concat([early.filter(pl.col("Season") < 2010), recent])
    path = scratch / "MRegularSeasonCompactResults.csv"
    results.filter(pl.col("Season").is_between(2003, 2019)).write_csv(path)
    return graphrank.read(path, rankings=data / "ncaab-published-ranks/M_massey_features.csv")


def _score(games: Games, unaided: Games, kaggle: Path, season: int) -> dict[str, int]:
    field = _real_field(kaggle, season)
    places, automatic = _found(field, field), field.filter("automatic")["id"]
    chosen = {
        selector + suffix: _selected(source, selector, field, season)
        for suffix, source in {"": games, "_no_pom": unaided}.items()
        for selector in ("tree", "fitted")
    }
    row = {"season": season, "at_large": places}
    row |= {name: _found(field, teams.filter(bid="at-large")) for name, teams in chosen.items()}
    waiting = chosen["tree"].drop_nulls("order")
    row |= {name: _found(field, waiting.sort(name).head(places)) for name in ("rpi", "power")}
    inferred = graphrank.select(games, season=season).teams.filter(bid="automatic")
    miss = chosen["fitted"].drop_nulls("seed").join(field, "id")
    miss = (miss["seed"] - miss["real_seed"]).abs()
    return row | {
        "automatic": len(automatic),
        "inferred": len(set(automatic) & set(inferred["id"])),
        "seeded": miss.len(),
        "exact": int((miss == 0).sum()),
        "within_1": int((miss <= 1).sum()),
    }


def _real_field(kaggle: Path, season: int) -> pl.DataFrame:
    """A conference without a tournament, the Ivy League, had one team: its champion."""
    seeds, members, finals = (
        pl.read_csv(kaggle / f"M{name}.csv").filter(Season=season).drop("Season")
        for name in ("NCAATourneySeeds", "TeamConferences", "ConferenceTourneyGames")
    )
    finals = finals.sort("DayNum").unique("ConfAbbrev", keep="last")
    return (
        seeds.join(members, "TeamID")
        .join(finals, "ConfAbbrev", "left")
        .select(
            id=pl.col("TeamID").cast(pl.String),
            real_seed=pl.col("Seed").str.slice(1, 2).cast(pl.Int64),
            automatic=(pl.col("TeamID") == pl.col("WTeamID")).fill_null(True),
        )
    )

"""The official standings."""

import polars as pl

from graphrank.analysis.seasons.guesses import BOTH_LOST
from graphrank.analysis.seasons.league import League
from graphrank.core.games import POOL, Games
from graphrank.ratings.figures import appearances

GAMES_OF_FORM = 5
RESULTS = {"wins": "W", "draws": "D", "losses": "L"}
COLUMNS = ["rank", "name", "played", *RESULTS, "scored", "conceded", "difference", "points"]
COLUMNS += ["deducted", "form", "home", "away", "tiebreak", "zone", "seed", *POOL, "conference"]
COLUMNS += ["group", "group_rank", "id"]


def standings(league: League) -> pl.DataFrame:
    """A row for each competitor, in order of place."""
    table, rules, conference = league.table, league.rules, league.groups.conference
    place, seeds = pl.col("rank"), len(rules.playoffs.seeds) if rules.playoffs else 0
    from_last = place - pl.len().over("together").cast(pl.Int64) - 1
    zones = [
        pl.when(place.is_in(own) | from_last.is_in(own)).then(pl.lit(name))
        for name, own in rules.zones.items()
    ]
    has_scores = pl.col("has_scores").any().over("season")
    scored, conceded = (
        pl.when(has_scores).then(table.tally.total(name)[:, 0]) for name in ("scored", "conceded")
    )
    seed, in_division = pl.Series(table.seed[:, 0]), table.in_division[:, 0]
    teams = _records(league.games).with_columns(rank=table.place[:, 0], together=conference)
    teams = teams.with_columns(
        scored=scored,
        conceded=conceded,
        difference=scored - conceded,
        points=table.points[:, 0],
        deducted=pl.col("deducted").replace(0, None),
        tiebreak=pl.Series(table.settled_by.tolist(), dtype=pl.String),
        zone=pl.coalesce(*zones, pl.lit(None, pl.String)),
        seed=pl.when(seed.is_between(1, seeds)).then(seed),
        group_rank=pl.when(pl.col("group").is_not_null()).then(in_division),
    )
    return teams.sort("together", "rank", "name", "id").select(COLUMNS)


def _records(games: Games) -> pl.DataFrame:
    """The `competitors`, each with its results in all, of late, at home and away."""
    is_draw = pl.col("drawn") & ~BOTH_LOST
    letter = pl.when("won").then(pl.lit("W")).when(is_draw).then(pl.lit("D")).otherwise(pl.lit("L"))
    counts = {name: letter == own for name, own in RESULTS.items()}
    sites = {"": pl.lit(True), "home_": pl.col("site") == 1, "away_": pl.col("site") == -1}
    tallies = {at + name: counts[name] & there for at, there in sites.items() for name in counts}
    records = (
        appearances(games.table)
        .with_columns(**tallies, result=letter)
        .group_by("node")
        .agg(
            pl.col(*tallies).sum().cast(pl.Int64),
            form=pl.col("result").tail(GAMES_OF_FORM).str.join(),
            has_scores=pl.col("winner_score").count() > 0,
        )
    )

    def record_at(at: str) -> pl.Expr:
        wins, draws, losses = own = [pl.col(at + name) for name in RESULTS]
        draws = pl.when(pl.col("draws").sum().over("season") > 0).then(draws)
        record = pl.concat_str(wins, draws, losses, separator="-", ignore_nulls=True)
        return pl.when(pl.sum_horizontal(own) > 0).then(record)

    return (
        games.competitors.with_columns(node=pl.int_range(pl.len(), dtype=pl.Int32))
        .join(records, "node", "left", maintain_order="left")
        .with_columns(pl.col(*RESULTS).fill_null(0))
        .with_columns(
            played=pl.sum_horizontal(*RESULTS), home=record_at("home_"), away=record_at("away_")
        )
    )

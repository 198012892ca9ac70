"""Made-up seasons of known sizes and shapes."""

import datetime

import numpy as np
import polars as pl

SIZES = {"S": (360, 5_500), "M": (20_000, 300_000), "L": (200_000, 3_000_000)}
SHAPES = ("conferences", "busy", "chain", "pools")
CONFERENCE = 12
INSIDE = 0.85


def season(size: str, shape: str = "conferences", seed: int = 0) -> pl.DataFrame:
    """Games in order of date, with teams as integers.

    conferences: groups of 12 that play 85% of their games among themselves.
    busy: the same, but the games outside go mostly to a few very busy teams.
    chain: each conference meets only the next one.
    pools: each conference is a division of its own.
    """
    teams, count = SIZES[size]
    teams -= teams % CONFERENCE
    random = np.random.default_rng(seed)
    first = random.integers(teams, size=count)
    start = first - first % CONFERENCE
    inside = start + (first + random.integers(1, CONFERENCE, size=count)) % CONFERENCE
    outside = {
        "conferences": random.integers(teams, size=count),
        "busy": (random.zipf(1.5, size=count) * 7919) % teams,
        "chain": np.minimum(inside + CONFERENCE, teams - 1),
        "pools": inside,
    }[shape]
    second = np.where((random.random(count) < INSIDE) | (outside == first), inside, outside)
    ability = random.normal(0, 6, teams) + random.normal(0, 5, teams // CONFERENCE).repeat(12)
    lead = ability[first] - ability[second] + 3 + random.normal(0, 11, count)
    low = random.integers(50, 75, count)
    day = np.sort(random.integers(120, size=count))
    games = pl.DataFrame(
        {
            "date": np.datetime64(datetime.date(2025, 1, 1)) + day.astype("timedelta64[D]"),
            "winner": np.where(lead > 0, first, second),
            "loser": np.where(lead > 0, second, first),
            "winner_score": low + np.ceil(np.abs(lead)).astype(int),
            "loser_score": low,
            "site": np.where(lead > 0, "home", "away"),
        }
    )
    return games.with_columns(division=first // CONFERENCE) if shape == "pools" else games


def named(games: pl.DataFrame) -> pl.DataFrame:
    """The same games as a user's table has them, with names for teams."""
    return games.with_columns(
        pl.format("Team {}", side).alias(side) for side in ("winner", "loser")
    )

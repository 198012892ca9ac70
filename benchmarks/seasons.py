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
    games = _played(random, first, second, ability)
    return games.with_columns(division=first // CONFERENCE) if shape == "pools" else games


def _played(
    random: np.random.Generator,
    first: np.ndarray,
    second: np.ndarray,
    ability: np.ndarray,
    day: np.ndarray | None = None,
) -> pl.DataFrame:
    """Results of these pairings, by default within 120 days. Day 0 is the first of 2025."""
    count = len(first)
    lead = ability[first] - ability[second] + 3 + random.normal(0, 11, count)
    low = random.integers(50, 75, count)
    day = np.sort(random.integers(120, size=count)) if day is None else day
    return pl.DataFrame(
        {
            "date": np.datetime64(datetime.date(2025, 1, 1)) + day.astype("timedelta64[D]"),
            "winner": np.where(lead > 0, first, second),
            "loser": np.where(lead > 0, second, first),
            "winner_score": low + np.ceil(np.abs(lead)).astype(int),
            "loser_score": low,
            "site": np.where(lead > 0, "home", "away"),
        }
    )


def with_conferences(games: pl.DataFrame) -> pl.DataFrame:
    return games.with_columns(
        (pl.col(side) // CONFERENCE).alias(f"{side}_conference") for side in ("winner", "loser")
    )


def named(games: pl.DataFrame) -> pl.DataFrame:
    """The same games as a user's table has them, with names for teams."""
    return games.with_columns(
        pl.format("Team {}", side).alias(side) for side in ("winner", "loser")
    )


def ladder() -> pl.DataFrame:
    """Eight players with 100,000 games, ten a day."""
    return _among(8, np.arange(100_000) // 10)


def daily() -> pl.DataFrame:
    """One game a day for 150 years, among 200 teams and without named seasons."""
    return _among(200, np.arange(150 * 365))


def tiny_pools() -> pl.DataFrame:
    """5,000 divisions, each of four teams that play twelve games."""
    division = np.arange(60_000) % 5_000
    games = _among(4, np.arange(60_000) // 5_000 * 7).with_columns(division=division)
    return games.with_columns(pl.col("winner", "loser") + 4 * pl.col("division"))


def races() -> pl.DataFrame:
    """Fifty weekly races of 200 runners, out of 1,000."""
    random = np.random.default_rng(0)
    ability = random.normal(size=1_000)
    fields = [random.choice(len(ability), 200, replace=False) for _ in range(50)]
    return pl.concat(
        pl.DataFrame({"name": field[np.argsort(-random.normal(ability[field]))]}).select(
            race=pl.lit(f"Race {week}"),
            date=pl.lit(datetime.date(2025, 1, 1) + datetime.timedelta(weeks=week)),
            place=pl.int_range(1, pl.len() + 1),
            name=pl.format("Team {}", "name"),
        )
        for week, field in enumerate(fields)
    )


def _among(teams: int, day: np.ndarray) -> pl.DataFrame:
    """A game between two of so many teams on each of these days, of which the last is in 2025."""
    random = np.random.default_rng(0)
    first = random.integers(teams, size=len(day))
    second = (first + random.integers(1, teams, size=len(day))) % teams
    return _played(random, first, second, random.normal(0, 6, teams), day - day.max() + 120)


# Each gives a table as its user has it.
ODD_SHAPES = {
    "ladder": lambda: named(ladder()),
    "daily": lambda: named(daily()),
    "tiny-pools": lambda: named(tiny_pools()),
    "races": races,
}

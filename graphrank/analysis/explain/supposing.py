"""The moves in a ranking that further results would cause."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from graphrank.core.choosing import Place, locate
from graphrank.core.errors import InputError
from graphrank.core.games import POOL, SIDES, Games
from graphrank.core.naming import find
from graphrank.core.narrowing import in_pools
from graphrank.core.notes import inform
from graphrank.ratings.pools import RatedPool, rate_pools, standings, tell
from graphrank.ratings.shortlist import KEY, Shortlist
from graphrank.ratings.spec import Spec

SCORE = re.compile(r"(.*\S)\s+(\d{1,9}(?:\.\d+)?)-(\d{1,9}(?:\.\d+)?)\s*", re.DOTALL)
FORMS = 'Write "A>B" for a win, "A=B" for a draw, or "A>@B 71-64" with the host and the score.'
MOST_SIGNS = 8


@dataclass(frozen=True)
class Result:
    winner: str
    loser: str
    drawn: bool
    site: int
    score: tuple[float, float] | None


def what_if(games: Games, spec: Spec, results: Sequence[str], shortlist: Shortlist) -> pl.DataFrame:
    """Rank again with `results` added: the sides, then all others whose rank changes."""
    if not results:
        raise InputError(f"Give at least one result. {FORMS}")
    asked = [_understood(games, text) for text in results]
    places = [locate(games, [result.winner, result.loser]) for result in asked]
    for choice in dict.fromkeys(place.choice for place in places if place.choice):
        inform("%s", choice)
    added = pl.concat(_imagined(games, *both) for both in zip(asked, places, strict=True))
    sides = games.competitors[pl.concat(added[side] for side in SIDES).unique()]
    pools = [place.pool for place in places]
    competitors = games.competitors.with_columns(selected=in_pools(pools))
    actual = rate_pools(replace(games, competitors=competitors), [spec])
    if not actual:
        raise InputError(f"No game of {pools[0]} can be rated yet, so no rank can move.")
    longer = Games.of(competitors, pl.concat([games.table, added]), rankings=games.rankings)
    imagined = rate_pools(longer, [spec])
    tell(imagined, [spec])
    return _moves(_ranked(actual, shortlist), _ranked(imagined, shortlist), sides)


def _ranked(rated: Sequence[RatedPool], shortlist: Shortlist) -> pl.DataFrame:
    """Those off the list stay without a rank, as they may be a side or have just lost a place."""
    everyone = standings(rated)
    return everyone.drop("rank").join(shortlist.of(everyone).select(*KEY, "rank"), KEY, "left")


def _moves(before: pl.DataFrame, after: pl.DataFrame, sides: pl.DataFrame) -> pl.DataFrame:
    return (
        after.join(before.select(*KEY, was="rank", old="score"), KEY, "left")
        .join(sides.select(*KEY, played=True), KEY, "left")
        .filter(pl.col("played") | pl.col("rank").ne_missing(pl.col("was")))
        .sort(*POOL, "played", "rank", "name", "id", nulls_last=True)
        .select(
            "rank",
            "name",
            "was",
            (pl.col("was") - pl.col("rank")).alias("moved"),
            "score",
            (pl.col("score") - pl.col("old")).alias("change"),
            *("wins", "losses", "draws", *KEY),
        )
    )


def _understood(games: Games, text: str) -> Result:
    """Names may hold >, =, @ or digits, so take the first reading whose names both exist."""
    complaints = []
    for result in _readings(text):
        try:
            find(games, result.winner)
            find(games, result.loser)
        except InputError as complaint:
            complaints.append(complaint)
        else:
            return result
    raise complaints[-1] if complaints else InputError(f"'{text}' is not a result. {FORMS}")


def _readings(text: str) -> list[Result]:
    """Every way to read `text`, from the most literal to the least."""
    endings: list[tuple[str, tuple[float, float] | None]] = [(text, None)]
    if scored := SCORE.fullmatch(text):
        endings.append((scored[1], (float(scored[2]), float(scored[3]))))
    readings = []
    for names, score in endings:
        for sign in list(re.finditer("[>=]", names))[:MOST_SIGNS]:
            first, second = names[: sign.start()].strip(), names[sign.end() :].strip()
            if first and second:
                plain = Result(first, second, sign[0] == "=", 0, score)
                readings.append(plain)
                if first.startswith("@"):
                    readings.append(replace(plain, winner=first[1:], site=1))
                if second.startswith("@"):
                    readings.append(replace(plain, loser=second[1:], site=-1))
    return readings


def _imagined(games: Games, result: Result, place: Place) -> pl.DataFrame:
    """The result as one row of `games.table`."""
    pool, (winner, loser), _ = place
    inside = games.competitors.select(in_pools([pool])).to_series()
    played = games.table.filter(inside.gather(games.table["winner"]), "rated")
    last = played["date"].max()
    row = {
        **_usual_figures(played, result.drawn),
        "winner": winner,
        "loser": loser,
        "drawn": result.drawn,
        "rated": True,
        "weight": 1.0,
        "site": result.site,
        "date": last + datetime.timedelta(1) if isinstance(last, datetime.date) else None,
    }
    if result.score:
        high, low = result.score
        if high < low or (result.drawn and high != low):
            raise InputError(
                f"The score {high:g}-{low:g} does not fit that result. "
                "Put the winner's score first, and make a draw's level."
            )
        row |= {"winner_score": high, "loser_score": low, "margin": high - low}
    inform("%s", _supposition(games, row, chosen=result.score is not None))
    return pl.DataFrame([row], schema=games.table.schema)


def _usual_figures(played: pl.DataFrame, drawn: bool) -> dict[str, Any]:
    """A median game's scores and box score, since many methods read nothing else."""
    figures = pl.col("^(winner|loser)_.*$", "margin").exclude("^.*_(starter|age)$")
    usual = played.filter(~pl.col("drawn")).select(figures.quantile(0.5, "lower"))
    row = usual.row(0, named=True)
    if row["margin"] is not None and row["loser_score"] is not None:
        row["winner_score"] = row["loser_score"] + row["margin"]
    if drawn:
        row = {name: row.get(name.replace("winner_", "loser_")) for name in row}
        row["margin"] = None if row["margin"] is None else 0.0
    return row


def _supposition(games: Games, row: dict[str, Any], *, chosen: bool) -> str:
    winner, loser = (games.competitors["name"][row[side]] for side in SIDES)
    text = f"Supposing that {winner} {'draws with' if row['drawn'] else 'beats'} {loser} "
    text += {1: "at home", -1: "away", 0: "on neutral ground"}[row["site"]]
    if row["margin"]:
        text += f" by {row['margin']:g}" + ("" if chosen else ", the usual margin")
    return f"{text}."

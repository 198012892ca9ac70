"""The moves in a ranking that further results would cause."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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


class Result(NamedTuple):
    winner: str
    loser: str
    drawn: bool
    site: int
    score: tuple[float, ...]  # both sides', if given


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
    complaint = InputError(f"'{text}' is not a result. {FORMS}")
    for result in _readings(text):
        try:
            find(games, result.winner)
            find(games, result.loser)
            return result
        except InputError as error:
            complaint = error
    raise complaint


def _readings(text: str) -> Iterator[Result]:
    """Every way to read `text`, from the most literal to the least."""
    scored = SCORE.fullmatch(text)
    for names, *score in [(text,), scored.groups()] if scored else [(text,)]:
        for sign in list(re.finditer("[>=]", names))[:MOST_SIGNS]:
            first, second = names[: sign.start()].strip(), names[sign.end() :].strip()
            if first and second:
                yield (plain := Result(first, second, sign[0] == "=", 0, tuple(map(float, score))))
                if first.startswith("@"):
                    yield plain._replace(winner=first[1:], site=1)
                if second.startswith("@"):
                    yield plain._replace(loser=second[1:], site=-1)


def _imagined(games: Games, result: Result, place: Place) -> pl.DataFrame:
    """The result as one row of `games.table`."""
    pool, (winner, loser), _ = place
    inside = games.competitors.select(in_pools([pool])).to_series()
    played = games.table.filter(inside.gather(games.table["winner"]), "rated")
    last = played["date"].max()
    row = _usual_figures(played, result.drawn) | {"rated": True, "weight": 1.0}
    row |= {"winner": winner, "loser": loser, "drawn": result.drawn, "site": result.site}
    row["date"] = last + datetime.timedelta(1) if isinstance(last, datetime.date) else None
    if result.score:
        high, low = result.score
        if high < low or (result.drawn and high != low):
            raise InputError(
                f"The score {high:g}-{low:g} does not fit that result. "
                "Put the winner's score first, and make a draw's level."
            )
        row |= {"winner_score": high, "loser_score": low, "margin": high - low}
    inform("%s", _supposition(games, row, chosen=bool(result.score)))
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

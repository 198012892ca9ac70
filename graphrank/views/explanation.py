"""An `Explanation` as sentences and tables for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from graphrank.analysis.explain.connections import CHAIN, CHAIN_BACK, COMMON_OPPONENT, MEETING
from graphrank.analysis.explain.reasons import Explanation
from graphrank.core.interface import worded
from graphrank.core.safe_text import printable
from graphrank.core.words import counted, listed, ordinal, per_cent
from graphrank.views.scorelines import opposition, record, scoreline, tally
from graphrank.views.tables import render

Row = Mapping[str, Any]
MOST_ROWS = 60
NEIGHBOURS = 2
COSTLY_WIN = "A win can cost when the opponent is weak or, if margins count, the margin is thin."
TIERS = (10, 25, 50, 100, 500, 1000)


def describe_explanation(explanation: Explanation) -> str:
    sides = [explanation.ranking.filter(id=id_).row(0, named=True) for id_ in explanation.ids]
    blocks = ["\n".join(_summary(explanation, side)) for side in sides]
    if explanation.versus is None:
        if sides[0]["rank"] is not None:
            blocks.append(_neighbours(explanation.ranking, sides[0]))
        blocks.append(_games(explanation.games))
    else:
        for rival in sides[1:]:
            evidence = explanation.versus
            if sides[2:]:
                evidence = evidence.filter(rival_id=rival["id"])
                blocks.append(f"== {sides[0]['name']} and {rival['name']} ==")
            blocks += _comparison(evidence, sides[0], rival)
    return printable("\n\n".join(block.rstrip("\n") for block in blocks))


def _summary(explanation: Explanation, side: Row) -> Iterator[str]:
    ranking, games = explanation.ranking, explanation.games.filter(id=side["id"])
    size = ranking["rank"].count()
    where = f"in {explanation.pool} by {explanation.method}"
    if side["rank"] is None:
        yield f"{side['name']} ({record(side)}) is not ranked {where}."
    else:
        place = "joint " * ((ranking["rank"] == side["rank"]).sum() > 1) + ordinal(side["rank"])
        yield (
            f"{side['name']} ({record(side)}) is {place} of {size:,} {where}, "
            f"with a score of {side['score']:.4g}."
        )
    if explanation.beside and side["rank"] is not None:
        yield from _best_and_earned(explanation.beside, side)
    if side["schedule"] is not None:
        scores = "strength" if explanation.beside == "strength" else "score"
        like = ranking.filter(pl.col(scores) > side["schedule"])["rank"].count() + 1
        text = f"the average opponent would be {ordinal(like)}"
        if place := side["schedule_rank"]:
            text = f"the {f'{ordinal(place)} ' * (place > 1)}hardest; {text}"
        yield f"  Schedule:    {text}"
    if tiers := list(_against_the_top(games, size)):
        yield f"  Record:      {', '.join(tiers)}"
    for label, sign in (("Helped most:", 1), ("Cost most:", -1)):
        telling = games.filter(pl.col("effect") * sign > 0).sort(pl.col("effect") * -sign, "date")
        for game in telling.head(2).iter_rows(named=True):
            yield f"  {label:<12} {_game(game)}; {_without(game, side)}"
            label = ""
    if games["effect"].count() and not games["effect"].abs().sum():
        yield "  No single game changes this score."


def _best_and_earned(beside: str, side: Row) -> Iterator[str]:
    if beside == "strength":
        rank, score = ordinal(side["strength_rank"]), side["strength"]
        yield f"  Strength:    {rank} as a forecast, with a score of {score:.4g}"
    rank, chance = side.get("resume_rank", side["rank"]), side.get("resume", side["score"])
    yield (
        f"  Resume:      {ordinal(rank)} by what was earned; "
        f"a good side would do worse on this schedule {per_cent(chance)} of the time"
    )


def _against_the_top(games: pl.DataFrame, size: int) -> Iterator[str]:
    """Records against the three widest round numbers that are within the pool's upper half."""
    for tier in [tier for tier in TIERS if tier <= size / 2][-3:]:
        results = games.filter(pl.col("opponent_rank") <= tier)["result"]
        if len(results):
            yield f"{_tally(results)} against the top {tier:,}"


def _tally(results: pl.Series) -> str:
    return record(tally("".join(results)))


def _game(game: Row) -> str:
    verb = {"W": "beat", "L": "lost to", "D": "drew with"}[game["result"]]
    return f"{verb} {opposition(game)}" + (f" on {game['date']}" if game["date"] else "")


def _without(game: Row, side: Row) -> str:
    if game["rank_without"] is None or side["rank"] is None:
        return f"worth {game['effect']:+.4g}"
    still = "still " * (game["rank_without"] == side["rank"])
    return f"{still}{ordinal(game['rank_without'])} without it"


def _neighbours(ranking: pl.DataFrame, side: Row) -> str:
    place = (ranking["id"] == side["id"]).arg_true()[0]
    near = ranking[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1]
    records = pl.Series("record", [record(row) for row in near.iter_rows(named=True)])
    table = near.select("rank", "name", "score", "^sd$", records, "schedule_rank")
    return "Just above and below\n" + _table(table)


def _games(games: pl.DataFrame) -> str:
    shown = games.sort("effect", descending=True, nulls_last=True, maintain_order=True)
    if games.height > MOST_ROWS:
        size = pl.col("effect").abs().fill_null(-1)
        shown = shown.filter(size.rank("ordinal", descending=True) <= MOST_ROWS)
    scores = pl.Series("score", [scoreline(game) or None for game in shown.iter_rows(named=True)])
    site = pl.when((pl.col("site") != "neutral").any()).then("site")
    table = shown.select(
        "effect", "rank_without", "result", scores, "opponent", "opponent_rank", site, "date"
    )
    return (
        "What each game added or cost (effect: the score with it, less the score without it)\n"
        + _table(table)
        + _more(games.height - shown.height)
        + COSTLY_WIN * (games.filter(pl.col("effect") < 0, result="W").height > 0)
    )


def _comparison(versus: pl.DataFrame, first: Row, second: Row) -> Iterator[str]:
    if first["component"] != second["component"]:
        yield "No games connect these two, even through others, so their ranks cannot be compared."
        return
    meetings = versus.filter(evidence=MEETING)
    if meetings.is_empty():
        yield "They have not met."
    else:
        yield f"Meetings: {first['name']} is {_tally(meetings['result'])}\n" + _lines(meetings)
    yield _common(versus.filter(evidence=COMMON_OPPONENT), first, second)
    for kind, start, end in ((CHAIN, first, second), (CHAIN_BACK, second, first)):
        chain, way = versus.filter(evidence=kind), f"from {start['name']} to {end['name']}"
        if chain.is_empty():
            yield f"No chain of wins leads {way}."
        else:
            yield f"A shortest chain of wins {way}\n" + _lines(chain)


def _common(games: pl.DataFrame, first: Row, second: Row) -> str:
    if games.is_empty():
        return "They have no common opponents."
    opponents = games.partition_by("opponent_id")
    rows = [
        (
            met["opponent"][0],
            met["opponent_rank"][0],
            *(_results(met.filter(id=side["id"])) for side in (first, second)),
        )
        for met in opponents[:MOST_ROWS]
    ]
    # Names head the columns, and may equal each other or a heading; trailing spaces part them.
    headings = ["opponent", "rank", f"{first['name']} ", f"{second['name']}  "]
    records = listed(
        [f"{s['name']} is {_tally(games.filter(id=s['id'])['result'])}" for s in (first, second)]
    )
    return (
        f"Against {counted(len(opponents), 'common opponent')}, {records}\n"
        + _table(pl.DataFrame(rows, schema=headings, orient="row"))
        + _more(len(opponents) - len(rows))
    )


def _results(games: pl.DataFrame) -> str:
    if games.height > 3:
        return _tally(games["result"])
    return ", ".join(f"{g['result']} {scoreline(g)}".strip() for g in games.iter_rows(named=True))


def _lines(games: pl.DataFrame) -> str:
    shown = games.head(MOST_ROWS).iter_rows(named=True)
    lines = "".join(f"  {game['name']} {_game(game)}\n" for game in shown)
    return lines + _more(games.height - MOST_ROWS)


def _table(frame: pl.DataFrame) -> str:
    return render(frame.select(column for column in frame if column.count()), "table")


def _more(count: int) -> str:
    where = worded(cli="--format csv gives all", python="`.games` and `.versus` hold all")
    return f"... and {count:,} more ({where})\n" if count > 0 else ""

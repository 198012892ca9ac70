"""The JSON of openfootball: `matches` with a score for each stage, or in older files `rounds`."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from graphrank.reading.layout import SCORES, Layout, Listing, Seasons
from graphrank.reading.sheet import Sheet, numbered

Match = dict[str, Any]
OF_A_FIXTURE = {"num", "stage", "round", "group", "date", "time", "team1", "team2", "ground"}
FIELDS = {"first": "team1", "second": "team2", "date": "date", "status": "status"}
ROLES = [*FIELDS, *SCORES, "round", "win_type", "skip", "problem"]
IN_ONE_COUNTRY = r"(?i)world cup|\beuro\b|copa am|(gold|asian?|africa|confederations) cup"
# A side that earlier rounds have yet to decide: W49, 1A, 3A/B/C, Winner Match 7.
UNDECIDED = r"[WL]\d+|[123][A-L](/?[A-L])*|N\.N\.|(Winner|Loser|Runner)s?\b.*|.* [Ww]inner"


def recognises(sheet: Sheet) -> bool:
    start = sheet.content[:5000]
    if not (start.lstrip().startswith(b"{") and b'"matches"' in start and b'"team1"' in start):
        return False
    document = _document(sheet)
    # Matches whose results are plain fields make an ordinary table.
    return any(
        "matches" not in document
        or isinstance(match.get("score"), dict | list)
        or "score1et" in match
        for match in _matches(document)
    ) or ("name" in document and all(match.keys() <= OF_A_FIXTURE for match in _matches(document)))


def read(sheet: Sheet) -> Listing:
    document = _document(sheet)
    name = _text(document.get("name")) or ""
    table = pl.DataFrame(map(_game, _matches(document)), dict.fromkeys(ROLES, pl.String))
    final = pl.col("round").str.to_lowercase() == "final"
    hosted = re.search(IN_ONE_COUNTRY, name) and "quali" not in name.lower()
    # In a league, the rounds after the matchdays are its play-offs.
    matchday = pl.col("round").str.contains("(?i)matchday")
    knockout = pl.col("round").str.contains("(?i)final|play-?(o|in)|round of") & ~matchday
    playoff = knockout & (matchday.mean() > 0.5) & (not hosted)
    rows = numbered(table.lazy(), next(iter(sheet.origins)), 2).with_columns(
        event=pl.when(playoff).then(pl.lit("Playoffs")).otherwise(pl.lit(name)),
        neutral=(final & (final.sum() == 1)).fill_null(False) | bool(hosted),
    )
    years = re.search(r"\b(\d{4})(?:[/-](?:\d\d)?(\d\d))?\b", name)
    season = "-".join(filter(None, years.groups())) if years else None
    seasons = Seasons(1, lambda began: pl.repeat(season, began.len())) if season else None
    return Listing(rows, "home", seasons=seasons)


def _document(sheet: Sheet) -> dict[str, Any]:
    try:
        return dict(json.loads(sheet.content))
    except ValueError:  # JSON Lines
        return {}


def _matches(document: dict[str, Any]) -> Iterator[Match]:
    def objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
        items = holder.get(key)
        return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    yield from objects(document, "matches")
    for part in [*objects(document, "stages"), *objects(document, "rounds")]:
        yield from ({"round": part.get("name"), **match} for match in _matches(part))


def _game(match: Match) -> dict[str, str | None]:
    game = {role: _text(match.get(field)) for role, field in FIELDS.items()}
    game["round"] = _text(match.get("round") or match.get("stage"))
    if game["status"] == "awarded":
        game |= {"status": None, "win_type": "forfeit"}
    score = _final_score(match)
    if isinstance(score, list) and len(score) == 2:
        game["first_score"], game["second_score"] = map(_text, score)
    elif score is not None:
        game["problem"] = f"the score {json.dumps(score)} gives no two numbers for the whole match"
    elif any(re.fullmatch(UNDECIDED, game[side] or "") for side in ("first", "second")):
        game["skip"] = "open slot"
    return game


def _final_score(match: Match) -> object:
    """The score after extra time includes the earlier goals. A shoot-out follows a draw."""
    score = match.get("score")
    stages = score if isinstance(score, dict) else {"ft": score}
    told = [
        *(stages.get(stage) for stage in ("et", "ft")),
        *([match.get(f"score{side}{stage}") for side in "12"] for stage in ("et", "")),
    ]
    unread = {key: stage for key, stage in stages.items() if stage and key not in ("ht", "ft")}
    return next((pair for pair in told if pair and pair != [None, None]), unread or None)


def _text(value: object) -> str | None:
    value = value.get("name") if isinstance(value, dict) else value
    return None if value is None else str(value).encode(errors="replace").decode()


LAYOUT = Layout("openfootball's JSON", recognises, read, headed=False)

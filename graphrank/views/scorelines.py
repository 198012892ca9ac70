"""Records and results as they are written in sentences."""

from collections.abc import Mapping
from typing import Any

from graphrank.core.words import ordinal

RESULTS = {"wins": "W", "draws": "D", "losses": "L"}


def tally(results: str) -> dict[str, int]:
    return {name: results.count(letter) for name, letter in RESULTS.items()}


def record(row: Mapping[str, Any]) -> str:
    """Wins and losses, and draws if there are any: '12-3-1'."""
    return f"{row['wins']}-{row['losses']}" + (f"-{row['draws']}" if row["draws"] else "")


def scoreline(game: Mapping[str, Any]) -> str:
    """'71-64', '6-4 DEC' or 'FALL', as far as a row of `connections.from_each_side` tells."""
    known = game["scored"] is not None and game["conceded"] is not None
    points = f"{game['scored']:g}-{game['conceded']:g}" if known else None
    return " ".join(filter(None, [points, game["how"]]))


def opposition(game: Mapping[str, Any]) -> str:
    """'Saltby (3rd) 71-64 at home', from a row of `connections.from_each_side`."""
    rank = game["opponent_rank"] and f"({ordinal(game['opponent_rank'])})"
    site = {"home": "at home", "away": "away"}.get(game["site"])
    return " ".join(filter(None, [game["opponent"], rank, scoreline(game), site]))

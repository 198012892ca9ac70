"""Numbers and lists as they are written in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any


def ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{'th' if 10 < number % 100 < 14 else suffix}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    """'a, b and c', or the first few 'and 12 more'."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def record(row: Mapping[str, Any]) -> str:
    """Wins and losses, and draws if there are any: '12-3-1'."""
    return f"{row['wins']}-{row['losses']}" + (f"-{row['draws']}" if row["draws"] else "")


def scoreline(game: Mapping[str, Any]) -> str:
    """'71-64', '6-4 DEC' or 'FALL', as far as a row of `evidence.from_each_side` tells."""
    known = game["scored"] is not None and game["conceded"] is not None
    points = f"{game['scored']:g}-{game['conceded']:g}" if known else None
    return " ".join(filter(None, [points, game["how"]]))


def opposition(game: Mapping[str, Any]) -> str:
    """'Saltby (3rd) 71-64 at home', from a row of `evidence.from_each_side`."""
    rank = game["opponent_rank"] and f"({ordinal(game['opponent_rank'])})"
    site = {"home": "at home", "away": "away"}.get(game["site"])
    return " ".join(filter(None, [game["opponent"], rank, scoreline(game), site]))

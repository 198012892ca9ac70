"""What edits have left unfit to rank, and its mend: damaged games, and competitors in no pool."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from graphrank.core.errors import StoreError
from graphrank.core.games import POOL, SITES, Games, Pool, folded
from graphrank.core.query_library import literal
from graphrank.core.words import counted
from graphrank.store.catalogue import NODE_KEY, Catalogue, keys_of
from graphrank.store.database import Database, Records
from graphrank.store.statements import quoted, statement

Faults = Mapping[Pool, str]  # a message for each damaged pool

FROM_ZERO = "a number from 0 up to a trillion"
EXPECTED = {
    "rated": "true or false",
    "weight": FROM_ZERO,
    "margin": FROM_ZERO,
    "site": "'home', 'away' or 'neutral'",
    "result": "text",
    "date": "a date",
}
TURN_ROUND = (
    "CREATE (b)-[turned:{type}]->(a) SET turned = properties(game), "
    "turned.winner_score = game.loser_score, turned.loser_score = game.winner_score, "
    "turned.site = CASE game.site WHEN 'home' THEN 'away' WHEN 'away' THEN 'home' "
    "ELSE game.site END DELETE game"
)


class Damage(StoreError):
    """Some pools cannot be ranked until they are mended."""

    def __init__(self, faults: Faults, games: Games) -> None:
        """In `games`, a damaged game has no details and a weight of 0.

        A pool whose load was cut short is not there at all.
        """
        super().__init__("\n".join(faults.values()))
        self.faults, self.games = faults, games


def described(database: Database, slices: Sequence[Mapping[str, Any]]) -> Faults:
    """One message for each pool, from the `faults` and the `example` of its slices of games."""
    messages = {}
    for key in dict.fromkeys(part["key"] for part in slices):
        parts = [part for part in slices if part["key"] == key]
        edge, fault = min(part["example"] for part in parts)
        others = sum(part["faults"] for part in parts) - 1
        for game in database.read("describe-game", edge=edge):
            pool = Pool(*(game[part] for part in POOL))
            wrong, remedy, change = _diagnosis(fault, game)
            more = f" The pool has {counted(others, 'more damaged game')}." if others else ""
            messages[pool] = (
                f"{pool} cannot be ranked: {_named(game)} {wrong}.{more} {remedy}\n"
                f"  {_matched(game, edge)} {change}"
            )
    return messages


def _named(game: Mapping[str, Any]) -> str:
    day = game["properties"].get("date")
    when = f" on {day.iso_format()[:10]}" if hasattr(day, "year") else ""
    return f"the game of {game['first']} against {game['second']}{when}"


def _matched(game: Mapping[str, Any], edge: str) -> str:
    key = game["properties"].get("key")
    which = f"game.key = {literal(key)}" if game["keyed"] else f"elementId(game) = {literal(edge)}"
    start = f"(a:Competitor {{pool_key: {literal(game['pool_key'])}}})"
    return f"MATCH {start}-[game:{game['type']}]->(b) WHERE {which}"


def _diagnosis(fault: str, game: Mapping[str, Any]) -> tuple[str, str, str]:
    """What is wrong, what the Cypher does about it, and its last clauses."""
    if fault == "ends":
        return "has one competitor on both sides", "This Cypher deletes it:", "DELETE game"
    if fault == "lead":
        remedy = "Correct the scores, or give the win to the other side with this Cypher:"
        return "has a winner with the lower score", remedy, TURN_ROUND.format(type=game["type"])
    value = game["properties"].get(fault)
    shown = f"the text {literal(value)}" if isinstance(value, str) else value
    expected = EXPECTED.get(fault, "a number below a trillion")
    wrong = f"has {shown} as its {fault}, which must be {expected}"
    name = fault if re.fullmatch(r"[a-z_]+", fault) else quoted(fault)
    if meant := _meant(fault, str(value).strip().lower()):
        return wrong, "This Cypher mends it:", f"SET game.{name} = {meant}"
    remedy = "This Cypher mends it, with the right value in place of null if you know it:"
    return wrong, remedy, f"SET game.{name} = null"


def _meant(fault: str, typed: str) -> str | None:
    """The value as Cypher, where only its type or its case was wrong."""
    if fault == "site":
        return literal(typed) if typed in SITES.values() else None
    if fault == "rated":
        return {"true": "true", "1": "true", "false": "false", "0": "false"}.get(typed)
    number = fault not in ("date", "result") and re.fullmatch(r"(0|[1-9]\d{0,11})(\.\d+)?", typed)
    return typed if number else None


def find_strays(database: Database, pools: Iterable[Pool]) -> Records:
    """The named nodes that share a game with a competitor of these pools, and are in no pool."""
    return database.read("strays", keys=keys_of(pools))


def adopt_strays(database: Database, pools: Catalogue) -> Faults:
    """Put them in their opponents' pool, unless it has their id already. Needs the lock."""
    by_key = {kept.key: pool for pool, kept in pools.items()}
    while found := find_strays(database, pools):  # one may lead to another
        strays = pl.DataFrame(found, dict.fromkeys(found[0], pl.String))
        ids = pl.coalesce("id", folded(pl.col("name")))
        strays = strays.with_columns(ids).with_columns(NODE_KEY)
        rows = strays.unique("key", keep="first", maintain_order=True).to_dicts()
        outcomes = database.write("adopt-strays", strays=rows)
        if all(outcome["twin"] for outcome in outcomes):
            return {
                (pool := by_key[outcome["stray"]["pool_key"]]): _doubled(pool, outcome)
                for outcome in outcomes
            }
    return {}


def _doubled(pool: Pool, outcome: dict[str, Any]) -> str:
    stray = outcome["stray"]
    ends = {"node": literal(stray["node"]), "twin": literal(outcome["twin"])}
    return (
        f"{pool} cannot be ranked: a second node for {stray['name']} was created in Cypher. If it "
        "is another competitor, give it an `id` of its own. If not, this Cypher moves its games "
        f"to the first:\n  {' '.join(statement('merge-stray', **ends).split())}"
    )

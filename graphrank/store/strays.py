"""Competitors that were created in Cypher, and so lack the properties that put them in a pool."""

from typing import Any

import polars as pl

from graphrank.core.games import Pool, folded
from graphrank.core.query_library import literal
from graphrank.store.catalogue import NODE_KEY, Catalogue
from graphrank.store.database import Database
from graphrank.store.faults import Faults
from graphrank.store.statements import statement

FOUND = dict.fromkeys(["node", "pool_key", "id", "name"], pl.String)


def find_strays(database: Database, pools: Catalogue) -> list[dict[str, Any]]:
    """The named nodes that share a game with a competitor of these pools, and are in no pool."""
    return database.read(statement("strays"), keys=[pool.key for pool in pools.values()])


def adopt_strays(database: Database, pools: Catalogue) -> Faults:
    """Put them in their opponents' pool, unless it has their id already. Needs the lock."""
    by_key = {kept.key: pool for pool, kept in pools.items()}
    while found := find_strays(database, pools):  # one may lead to another
        strays = pl.DataFrame(found, FOUND).with_columns(pl.coalesce("id", folded(pl.col("name"))))
        strays = strays.with_columns(NODE_KEY)
        rows = strays.unique("key", keep="first", maintain_order=True).to_dicts()
        outcomes = database.write(statement("adopt-strays"), strays=rows)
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

"""Turning what a user typed into the values of a query's parameters."""

import re
from collections.abc import Mapping
from typing import Any, cast

import polars as pl

from graphrank.core.choosing import latest_of
from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.games import POOL, Pool
from graphrank.core.interface import worded
from graphrank.core.naming import matches
from graphrank.core.narrowing import Narrowing
from graphrank.core.notes import inform, warn
from graphrank.core.query_library import Query
from graphrank.store.catalogue import Catalogue, catalogue, keys_of, pool_key
from graphrank.store.database import Database
from graphrank.store.statements import statement


def checked(query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter of a library query, typed, with defaults for those not given."""
    declared = query.parameters
    if unknown := sorted(given.keys() - declared.keys()):
        raise InputError(
            f"'{query.name}' has no parameter '{unknown[0]}'.{did_you_mean(unknown[0], declared)} "
            f"It takes: {', '.join(declared) or 'none'}."
        )
    values: dict[str, Any] = {}
    for name, parameter in declared.items():
        value = given.get(name)
        if value is None and parameter.required:
            usage = worded(
                cli=f"For example: {query.remark('Example')}", python="Give it as a keyword."
            )
            raise InputError(f"'{query.name}' needs the parameter '{name}'. {usage}")
        if value is None:
            values[name] = parameter.default
        elif parameter.kind != "integer":
            values[name] = str(value)
        elif re.fullmatch("[0-9]{1,9}", str(value)):
            values[name] = int(value)
        else:
            raise InputError(f"'{name}' must be a whole number below a billion, not '{value}'.")
    return values


def resolved(database: Database, query: Query, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as the graph spells them. What it lacks is an error, not an empty answer."""
    values = dict(values)
    kinds = {name: parameter.kind for name, parameter in query.parameters.items()}
    stored = catalogue(database)
    pools = stored.chosen(cast(Narrowing, {part: values.get(part) for part in POOL}))
    for name, kind in kinds.items():
        if kind in ("competitor", "conference") and values[name] is not None:
            values[name], holding = _found(database, pools, kind, values[name])
            if kinds.get("season") == "pool":
                pools = holding
    if kinds.get("season") == "pool":
        pools = [_latest(stored, pools)]
        values |= pools[0]._asdict()
    for part in POOL:
        if values.get(part) is not None:
            values[part] = getattr(pools[0], part)
    methods = [name for name, kind in kinds.items() if kind == "method"]
    return values | {name: _computed(database, pools, values[name]) for name in methods}


def _found(database: Database, pools: list[Pool], kind: str, text: str) -> tuple[str, list[Pool]]:
    """The stored spelling of a name or an id, and the pools that hold it."""
    keys, field = keys_of(pools), "name" if kind == "competitor" else "conference"
    holders = database.read(statement("query-holders", field=field), keys=keys, text=text)
    if not holders:
        (lists,) = database.read(statement("query-spellings", field=field), keys=keys)
        known, wanted = pl.DataFrame(lists, {"name": pl.String, "id": pl.String}), pl.Series([text])
        found = matches(known, wanted)
        if found.is_empty() and kind == "competitor":
            field, found = "id", matches(known, wanted, "id")
        if found.is_empty():
            among = f" in {pools[0]}" if len(pools) == 1 else ""
            hint = did_you_mean(text, known["name"])
            raise InputError(f"No {kind}{among} is named '{text}'.{hint}")
        text = min(known["id" if field == "id" else "name"].gather(found["row"]))
        holders = database.read(statement("query-holders", field=field), keys=keys, text=text)
    namesakes = {one for row in holders if len(row["holders"]) > 1 for one in row["holders"]}
    if kind == "competitor" and namesakes:
        ids = ", ".join(sorted(namesakes))
        warn(f"Several competitors are named '{text}'. To see only one, give its id: {ids}.")
    holding = {key for row in holders for own in row["keys"] for key in own}
    return text, [pool for pool in pools if pool_key(pool) in holding]


def _latest(stored: Catalogue, pools: list[Pool]) -> Pool:
    """Of the competition that was loaded last, the largest pool of the latest season."""
    competition = max(pools, key=lambda pool: stored[pool].version).competition
    sizes = {pool: stored[pool].games for pool in pools if pool.competition == competition}
    latest = latest_of(sizes)[0]
    if len(pools) > 1:
        inform(f"Showing {latest}. Name a competition, season or division for another pool.")
    return latest


def _computed(database: Database, pools: list[Pool], method: str) -> str:
    """The property that holds a method's scores."""
    records = database.read("query-properties", keys=keys_of(pools))
    counts = {row["property"]: row["pools"] for row in records}
    name = method if method in counts else method.lower().replace("-", "_")
    if name not in counts:
        call = worded(cli="graphrank recompute --method NAME", python="graphrank.recompute(NAME)")
        raise InputError(
            f"No scores are stored as '{name}'. Stored: {', '.join(sorted(counts)) or 'none'}. "
            f"`{call}` stores another method's, and `graphrank.write_scores` your own."
        )
    if lacking := len(pools) - counts[name]:
        warn(f"{lacking} of {len(pools)} pools have no '{name}' scores; recompute adds them.")
    return name

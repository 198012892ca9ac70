"""The games that a user's Cypher returns. It only picks them, and the usual pull reads them."""

import datetime
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import neo4j
import polars as pl
from neo4j.exceptions import ClientError

from graphrank.core.errors import GraphrankError, InputError, UsageError
from graphrank.core.interface import option
from graphrank.store.columns import GAME_NUMBER, EdgeReader, Edges
from graphrank.store.database import Database
from graphrank.store.statements import quoted, statement

NO_GAMES = (
    "The query returns no game of the chosen pools. Return relationships or paths, as in "
    "MATCH ()-[game:BEAT]->() WHERE game.margin < 5 RETURN game. A season is text, such as '2025'."
)


class QueryError(GraphrankError):
    """The query cannot be run. It is no `InputError`, which a watch takes for games to come."""


class Subgraph(NamedTuple):
    cypher: str
    parameters: str  # as JSON, so that a run can store them

    def select(self, database: Database) -> tuple[pl.Expr, pl.Expr]:
        """Filters for the relationships that it returns, and for the nodes that they leave."""
        query, values = self.cypher, json.loads(self.parameters, object_hook=_decoded)
        with database.session(default_access_mode=neo4j.READ_ACCESS) as session:
            try:
                plan = session.run(f"EXPLAIN {query}", values)
                names = plan.keys()
                if plan.consume().query_type != "r" or not names:
                    raise QueryError(f"The query of {option('cypher')} must only read and RETURN.")
                *version, body = re.split(r"(?i)^(CYPHER \d+)", query)
                parts = {"version": "".join(version), "columns": ", ".join(map(quoted, names))}
                text = statement("select-games", query=body, **parts)
                found = _run_aliased(session, text, names, values)
            except (ClientError, OverflowError) as error:
                cause = getattr(error, "message", error)
                raise QueryError(f"The query of {option('cypher')} failed: {cause}") from None
        games, starts = (pl.Series(numbers, dtype=pl.Int64).implode() for numbers in found)
        return pl.col(GAME_NUMBER).is_in(games), pl.col("_number").is_in(starts)

    def read(self, reader: EdgeReader, nodes: pl.DataFrame) -> Edges:
        """As `reader` would, of only its games."""
        games, starts = self.select(reader.database)
        edges = replace(reader, names=[*reader.names, GAME_NUMBER]).read(nodes.filter(starts))
        if (frame := edges.frame.filter(games).drop(GAME_NUMBER)).is_empty():
            raise InputError(NO_GAMES)
        return Edges(frame, edges.sums, edges.faults)


def subgraph_of(keywords: Mapping[str, Any]) -> Subgraph | None:
    """That of the keywords `cypher` and `parameters`."""
    cypher, parameters = keywords.get("cypher"), dict(keywords.get("parameters") or {})
    if cypher is None:
        if parameters:
            raise UsageError(f"{option('parameters')} needs {option('cypher')}.")
        return None
    text = json.dumps(parameters, sort_keys=True, default=_encoded)
    return Subgraph(cypher.strip().removesuffix(";"), text)


def _run_aliased(
    session: neo4j.Session, text: str, names: Sequence[str], values: dict[str, Any]
) -> neo4j.Record:
    """A subquery must name each expression that it returns, and Neo4j says where one is not."""
    try:
        return session.run(text, values).single(strict=True)
    except ClientError as error:
        place = re.search(r"must be aliased.*?offset: (\d+)", str(error.message))
        found = [name for name in names if place and text.startswith(name, int(place[1]))]
        if not (place and found):
            raise
        end = int(place[1]) + len(name := max(found, key=len))
        return _run_aliased(session, f"{text[:end]} AS {quoted(name)}{text[end:]}", names, values)


def _encoded(value: Any) -> Any:
    if isinstance(value, datetime.date):
        return {"$date": value.isoformat()}
    if hasattr(value, "tolist"):  # of numpy or pandas
        return value.tolist()
    if isinstance(value, pl.Series):
        return value.to_list()
    raise InputError(f"A parameter cannot be {value!r:.60}. Give numbers, text, dates or lists.")


def _decoded(fields: dict[str, Any]) -> Any:
    if (day := fields.get("$date")) is None:
        return fields
    return (datetime.datetime if "T" in day else datetime.date).fromisoformat(day)

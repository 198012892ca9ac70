"""Whatever a Cypher query returns, as a DataFrame."""

import datetime
import math
from collections.abc import Sequence
from typing import Any

import polars as pl
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

SCALARS = {bool: pl.Boolean, int: pl.Int64, float: pl.Float64, str: pl.String}


def as_frame(names: Sequence[str], rows: Sequence[Sequence[Any]], brief: bool) -> pl.DataFrame:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame(
        [_series(name, values, brief) for name, values in zip(names, columns, strict=True)]
    )


def _series(name: str, values: Sequence[Any], brief: bool) -> pl.Series:
    """A typed column where the values agree on a type, and Python objects where they do not."""
    if not _types(values) <= SCALARS.keys():
        values = [_plain(value, brief) for value in values]
    dtype: pl.List | type[pl.DataType] | None
    if _types(values) == {list}:
        inner = _dtype([item for value in values if value for item in value])
        dtype = None if inner is None else pl.List(inner)
    else:
        dtype = _dtype(values)
    if dtype is None:
        return pl.Series(name, [_finite(value) for value in values], pl.Object)
    return pl.Series(name, values, dtype, strict=False)


def _types(values: Sequence[Any]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def _dtype(values: Sequence[Any]) -> type[pl.DataType] | None:
    types = _types(values) or {str}
    if types == {int, float} and all(value is None or abs(value) < 2**53 for value in values):
        return pl.Float64
    return (SCALARS | {datetime.date: pl.Date}).get(types.pop()) if len(types) == 1 else None


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, list):
        return [_finite(item) for item in value]
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain(value: Any, brief: bool) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case Date():
            return value.to_native()
        case DateTime() | Time() | Duration():
            return value.iso_format()
        case Node() | Relationship() | Path():
            return _sketch(value) if brief else _plain(_parts(value), brief)
        case dict():
            return {key: _plain(item, brief) for key, item in value.items()}
        case list() | Point():
            return [_plain(item, brief) for item in value]
        case bytes() | bytearray():
            return value.hex()
    return str(value)


def _parts(value: Node | Relationship | Path) -> dict[str, Any]:
    if isinstance(value, Path):
        return {"nodes": list(value.nodes), "relationships": list(value.relationships)}
    properties = dict(sorted(value.items()))
    return properties if isinstance(value, Node) else {"type": value.type, **properties}


def _sketch(value: Node | Relationship | Path) -> str:
    if isinstance(value, Node):
        return f"({value.get('name', ''.join(f':{label}' for label in sorted(value.labels)))})"
    if isinstance(value, Relationship):
        start, end = (_sketch(node) if node else "()" for node in value.nodes)
        return f"{start}-[:{value.type}]->{end}"
    text = _sketch(value.start_node)
    for step, node in zip(value.relationships, value.nodes[1:], strict=True):
        arrow = f"-[:{step.type}]->" if step.end_node == node else f"<-[:{step.type}]-"
        text += arrow + _sketch(node)
    return text

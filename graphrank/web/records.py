"""The addresses under /api and /embed, made from the commands' own definitions."""

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import polars as pl

import graphrank
from graphrank.api.commands import COMMANDS
from graphrank.api.living import pools_in
from graphrank.api.site import Edition, present
from graphrank.core.errors import InputError
from graphrank.core.games import POOL
from graphrank.core.interface import naming
from graphrank.core.narrowing import Narrowing
from graphrank.core.options import Option
from graphrank.core.query_library import library
from graphrank.views.pages.rendering import embedded
from graphrank.views.prospects import in_words
from graphrank.views.tables import render, tidied
from graphrank.web.questions import Question, Reply

MEDIA = {
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "markdown": "text/plain; charset=utf-8",
    "html": "text/html; charset=utf-8",
}
TOP = Option("top", "Rows per pool in markdown and html, 0 for all.", int, 25, least=0)
FORMATS = (Option("format", "How to write the table.", default="json", choices=list(MEDIA)), TOP)
MOST_LIMIT = 10_000
MOST_ROWS = 250_000


def questions(*, stored: bool) -> Iterator[Question]:
    for name, command in COMMANDS.items():
        if command.served:
            summary, own = command.summary, command.options.values()
            yield Question(f"/api/{name}", summary, [*own, *FORMATS], partial(_command, name))
            yield Question(f"/embed/{name}", summary, [*own, TOP], partial(_embed, name), True)
    listing, pools = partial(_list, stored), COMMANDS["list"].options.values()
    yield Question("/api/list", "The pools", [*pools, *FORMATS], listing, of_graph=stored)
    yield Question("/api/query", "The library's queries", FORMATS, _library)
    for name, query in library().items():
        options = [
            Option(
                key,
                kind=int if each.kind == "integer" else str,
                required=each.required,
                most_served=MOST_LIMIT if key == "limit" else Option.most_served,
            )
            for key, each in query.parameters.items()
        ]
        work = partial(_query, name, stored)
        yield Question(f"/api/query/{name}", query.title, [*options, *FORMATS], work, of_graph=True)


def _records(name: str, edition: Edition, keywords: dict[str, Any]) -> pl.DataFrame:
    with naming(COMMANDS[name].names):
        call = COMMANDS[name].call(keywords)
        table: pl.DataFrame = call.records(call(source=present(edition.games)))
    return table


def _command(name: str, edition: Edition, keywords: dict[str, Any]) -> Reply:
    form = _form(keywords)
    return _written(_records(name, edition, keywords), *form)


def _embed(name: str, edition: Edition, keywords: dict[str, Any]) -> Reply:
    top = keywords.pop("top", TOP.default)
    table = _records(name, edition, keywords)
    table = in_words(table) if "clinched" in table else table
    return Reply(MEDIA["html"], embedded(f"graphrank {name}", _bounded(_tidied(table, top))))


def _list(stored: bool, edition: Edition, keywords: dict[str, Any]) -> Reply:
    form = _form(keywords)
    if not stored:
        return _written(pools_in(present(edition.games), cast(Narrowing, keywords)), *form)
    return _written(graphrank.pools(**keywords), *form)


def _library(_: Edition, keywords: dict[str, Any]) -> Reply:
    return _written(graphrank.query(), *_form(keywords))


def _query(name: str, stored: bool, _: Edition, keywords: dict[str, Any]) -> Reply:
    if not stored:
        raise InputError("Queries need Neo4j. Load the files, and start the service without them.")
    form = _form(keywords)
    values = {key.replace("-", "_"): value for key, value in keywords.items()}
    return _written(graphrank.query(name, values), *form)


def _form(keywords: dict[str, Any]) -> tuple[str, int]:
    return keywords.pop("format", "json"), keywords.pop("top", TOP.default)


def _written(table: pl.DataFrame, output_format: str, top: int) -> Reply:
    table = _tidied(table, top) if output_format in ("markdown", "html") else table
    return Reply(MEDIA[output_format], render(_bounded(table), output_format))


def _tidied(table: pl.DataFrame, top: int) -> pl.DataFrame:
    return tidied(table, top) if set(POOL) <= set(table.columns) else table


def _bounded(table: pl.DataFrame) -> pl.DataFrame:
    if table.height > MOST_ROWS:
        raise InputError(
            f"The answer has {table.height:,} rows, and the most is {MOST_ROWS:,}. "
            "Ask for one `season` or `division`."
        )
    return table

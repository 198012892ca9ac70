"""The addresses under /api and /embed, made from the commands' own definitions."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import polars as pl

import graphrank
from graphrank.api.commands import COMMANDS
from graphrank.api.declarations import summary
from graphrank.api.site import Edition, pools_in, present
from graphrank.core.errors import InputError
from graphrank.core.games import POOL
from graphrank.core.interface import naming
from graphrank.core.options import Option
from graphrank.core.query_library import library
from graphrank.views.pages.rendering import embedded
from graphrank.views.prospects import in_words
from graphrank.views.tables import render, tidied
from graphrank.web.questions import MEDIA, Answer, Question

TOP = Option("top", "Rows per pool in markdown and html, 0 for all.", int, 25, least=0)
FORMATS = (Option("format", "How to write the table.", default="json", choices=list(MEDIA)), TOP)
MOST_LIMIT = 10_000
MOST_ROWS = 250_000
Finder = Callable[[Edition, dict[str, Any]], pl.DataFrame]


def questions(*, stored: bool) -> Iterator[Question]:
    for name, command in COMMANDS.items():
        if command.served:
            about, own = summary(command.function), command.options.values()
            yield _api(name, about, own, partial(_records, name))
            yield Question(f"/embed/{name}", about, [*own, TOP], partial(_embed, name), True)
    narrowing = COMMANDS["list"].options.values()
    yield _api("list", "The pools", narrowing, partial(_list, stored), stored)
    yield _api("query", "The library's queries", (), partial(_query, None, True))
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
        yield _api(f"query/{name}", query.title, options, partial(_query, name, stored), True)


def _api(
    name: str, about: str, options: Iterable[Option], find: Finder, of_graph: bool = False
) -> Question:
    work = partial(_written, find)
    return Question(f"/api/{name}", about, [*options, *FORMATS], work, of_graph=of_graph)


def _records(name: str, edition: Edition, keywords: dict[str, Any]) -> pl.DataFrame:
    with naming(COMMANDS[name].names):
        call = COMMANDS[name].call(keywords)
        table: pl.DataFrame = call.records(call(source=present(edition.games)))
    return table


def _list(stored: bool, edition: Edition, keywords: Any) -> pl.DataFrame:
    return graphrank.pools(**keywords) if stored else pools_in(present(edition.games), keywords)


def _query(name: str | None, stored: bool, _: Edition, keywords: dict[str, Any]) -> pl.DataFrame:
    if not stored:
        raise InputError("Queries need Neo4j. Load the files, and start the service without them.")
    return graphrank.query(name, {key.replace("-", "_"): each for key, each in keywords.items()})


def _written(find: Finder, edition: Edition, keywords: dict[str, Any]) -> Answer:
    form, top = keywords.pop("format", "json"), keywords.pop("top", TOP.default)
    table = _bounded(find(edition, keywords), top if form in ("markdown", "html") else None)
    return Answer(MEDIA[form], render(table, form))


def _embed(name: str, edition: Edition, keywords: dict[str, Any]) -> Answer:
    top, table = keywords.pop("top", TOP.default), _records(name, edition, keywords)
    table = _bounded(in_words(table) if "clinched" in table else table, top)
    return Answer(MEDIA["html"], embedded(f"graphrank {name}", table))


def _bounded(table: pl.DataFrame, top: int | None) -> pl.DataFrame:
    """With a `top`, it is tidied for people to read."""
    if top is not None and set(POOL) <= set(table.columns):
        table = tidied(table, top)
    if table.height > MOST_ROWS:
        raise InputError(
            f"The answer has {table.height:,} rows, and the most is {MOST_ROWS:,}. "
            "Ask for one `season` or `division`."
        )
    return table

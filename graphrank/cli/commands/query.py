from __future__ import annotations

import datetime
import json
import re
from contextlib import suppress
from typing import Any, TextIO

import click

import graphrank
from graphrank.api.options import Option
from graphrank.cli.building import takes
from graphrank.cli.printing import FORMAT, echo, show, show_pools
from graphrank.core.query_library import is_name, library_query

# Properties that are text in our graph even when they look like numbers.
TEXT_PROPERTIES = "competition|season|division|name|id|key|conference|school|event|round|game_id"


@click.command("query")
@click.argument("text", metavar="[NAME|CYPHER]", required=False)
@click.option(
    "--param",
    "-p",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="A parameter; repeat it for several. KEY:=JSON gives its type exactly.",
)
@click.option(
    "--file",
    "-f",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="Read the Cypher from this file, or - for standard input.",
)
@click.option("--show", "as_text", is_flag=True, help="Print the library query, and do not run it.")
@takes(Option("write", "Allow the query to change the graph.", kind=bool), FORMAT)
def command(
    text: str | None,
    assignments: tuple[str, ...],
    file: TextIO | None,
    write: bool,
    as_text: bool,
    output_format: str,
) -> None:
    """Run a library query or your own Cypher. Alone, list the library.

    \b
      graphrank query
      graphrank query top -p season=2016 -p method=colley -p limit=5
      graphrank query chain-of-wins --show
      graphrank query 'MATCH (t:Team {season: $season}) RETURN t.name, t.wins' -p season=2016
    """
    from graphrank.core.games import POOL

    if file and text is not None:
        raise click.UsageError("Give either a query or --file.")
    text = file.read() if file else text
    as_table = output_format == "table"
    if text is None:
        if assignments or write or as_text:
            raise click.UsageError("Name a query. `graphrank query` alone lists them.")
        listing = graphrank.query()
        show(listing.drop("parameters", "example") if as_table else listing, output_format)
        if as_table:
            echo("\n`graphrank query NAME --show` gives its parameters and an example.")
        return
    if as_text:
        echo(library_query(text).text, nl=False)
        return
    own_cypher = None if is_name(text) else text
    parameters = dict(_parameter(assignment, own_cypher) for assignment in assignments)
    answer = graphrank.query(text, parameters, write=write, brief=as_table)
    if not own_cypher and set(POOL) <= set(answer.columns):
        show_pools(answer, output_format)
    elif answer.width or output_format == "json":
        show(answer, output_format)


def _parameter(assignment: str, own_cypher: str | None) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not (name and equals):
        raise click.BadParameter(f"write {assignment!r} as KEY=VALUE.", param_hint="-p")
    if not name.endswith(":"):
        return name, typed(name, text, own_cypher) if own_cypher else text
    try:
        return name[:-1], json.loads(text)
    except (ValueError, RecursionError):
        raise click.BadParameter(f"{text!r} is not JSON.", param_hint="-p") from None


def typed(name: str, text: str, cypher: str) -> Any:
    """The value of `-p name=text` in the user's own Cypher."""
    parameter = rf"\${re.escape(name)}\b"
    compared = rf"\b(?:{TEXT_PROPERTIES})\s*(?::|[<>=!]+|IN\b)\s*{parameter}"
    mirrored = rf"{parameter}\s*[<>=!]+\s*\w+\.(?:{TEXT_PROPERTIES})\b"
    value: Any = text
    with suppress(ValueError, RecursionError):
        is_date = re.fullmatch(r"\d{4}-\d\d-\d\d", text)
        value = datetime.date.fromisoformat(text) if is_date else _json(text)
    if not re.fullmatch(TEXT_PROPERTIES, name) and not re.search(
        f"{compared}|{mirrored}", cypher, re.I
    ):
        return value
    if isinstance(value, list):
        return [str(item) for item in value]
    return value if isinstance(value, str) else text


def _json(text: str) -> Any:
    return json.loads(text, parse_constant=str)  # "NaN" and "Infinity" may be names

"""Running Cypher from a shell, and opening Neo4j Browser."""

import datetime
import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import click

import graphrank
from graphrank.api.commands import Call
from graphrank.cli.printing import Format, echo, show, show_pools
from graphrank.core.atomic import note_input
from graphrank.core.errors import UsageError
from graphrank.core.options import Option

# Properties that are text in our graph even when they look like numbers.
TEXT_PROPERTIES = "competition|season|division|name|id|key|conference|school|event|round|game_id"


def query(
    call: Call,
    *,
    param: Annotated[Sequence[str], Option(short="-p", metavar="KEY=VALUE")] = (),
    file: Annotated[str | None, Option(short="-f", metavar="FILE")] = None,
    as_text: Annotated[bool, Option(flag="--show")] = False,
    form: Format = "table",
) -> None:
    """Print a query's answer, its text, or the list of the library.

    Args:
        param: A parameter. KEY:=JSON gives its type exactly.
        file: Read the Cypher from this file, or - for standard input.
        as_text: Print the library query, and do not run it.
    """
    from graphrank.core.games import POOL
    from graphrank.core.query_library import is_name, library_query

    text, write = call.keywords.get("text"), "write" in call.keywords
    if file and text is not None:
        raise UsageError("Give either a query or --file.")
    if file:
        with click.File(encoding="utf-8-sig", errors="replace")(file) as stream:
            note_input(stream)
            text = stream.read()
    as_table = form == "table"
    if text is None:
        if param or write or as_text:
            raise UsageError("Name a query. `graphrank query` alone lists them.")
        listing = graphrank.query()
        show(listing.drop("parameters", "example") if as_table else listing, form)
        if as_table:
            echo("\n`graphrank query NAME --show` gives its parameters and an example.")
        return
    if as_text:
        return echo(library_query(text).text, nl=False)
    own_cypher = None if is_name(text) else text
    parameters = dict(parameter(assignment, own_cypher) for assignment in param)
    answer = graphrank.query(text, parameters, write=write, brief=as_table)
    if not own_cypher and set(POOL) <= set(answer.columns):
        show_pools(answer, form)
    elif answer.width or form == "json":
        show(answer, form)


def browse(
    call: Call,
    *,
    launch: Annotated[bool | None, Option(flag="--open", default=True)] = None,
    files: Annotated[str | None, Option(metavar="FOLDER")] = None,
) -> None:
    """Print the link, and open it.

    Args:
        launch: Open the link as well as printing it. By default that is done at a terminal.
        files: Only save the style and favourites in this folder, for another server's Browser.
    """
    from graphrank.api.querying import save_browser_files, sign_in_advice

    if files:
        echo("\n".join(map(str, save_browser_files(Path(files)))))
        return echo("Drop both files on Browser's window.", err=True)
    keywords = dict(call.keywords)
    words = [keywords.pop("view"), *keywords.pop("names", ())] if "view" in keywords else []
    link = graphrank.browse(*words, **keywords)
    echo(link)
    echo(sign_in_advice(), err=True)
    if sys.stdout.isatty() if launch is None else launch:
        click.launch(link)


def parameter(assignment: str, own_cypher: str | None) -> tuple[str, Any]:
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
    used = rf"\${re.escape(name)}\b"
    compared = rf"\b(?:{TEXT_PROPERTIES})\s*(?::|[<>=!]+|IN\b)\s*{used}"
    mirrored = rf"{used}\s*[<>=!]+\s*\w+\.(?:{TEXT_PROPERTIES})\b"
    value: Any = text
    with suppress(ValueError, RecursionError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            value = datetime.date.fromisoformat(text)
        else:
            value = json.loads(text, parse_constant=str)  # "NaN" and "Infinity" may be names
    is_compared = re.search(f"{compared}|{mirrored}", cypher, re.I)
    if not (is_compared or re.fullmatch(TEXT_PROPERTIES, name)):
        return value
    if isinstance(value, list):
        return [str(item) for item in value]
    return value if isinstance(value, str) else text

"""Turning templates into HTML, with the one script and the one style that all pages share."""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment
from markupsafe import Markup

from graphrank.analysis.explain.reasons import FEW_GAMES
from graphrank.core.safe_text import printable
from graphrank.core.words import counted, ordinal, per_cent
from graphrank.views.pages import conferences, rows, titles, trust
from graphrank.views.pages.engine import Engine, escaped
from graphrank.views.scorelines import tally
from graphrank.views.tables import as_text

FOLDER = Path(__file__).parent
GZIP = 31  # as zlib names that format
STATUS = "<!--status-->"
HELPERS = (
    *(as_text, conferences.conferences, counted, math.ceil, ordinal, per_cent),
    *(rows.against_the_top, rows.record, tally),
    *(titles.day, titles.for_people, titles.plain, trust.doubts, trust.method_notes),
)


def render(template: str, **values: Any) -> str:
    return printable(_environment().get_template(f"{template}.html").render(values))


def written(page: Any, part: str, games: pl.DataFrame) -> pl.Series:
    """Each game's text: that of the macros which results.html lists under this name, in turn.

    Their arguments after the page name columns, and each is called once for each distinct row.
    """
    texts = []
    for macro in getattr(_environment().get_template("results.html").module, part):
        own = games.select(macro.arguments[1:])
        distinct = own.unique(maintain_order=True)
        pieces = [page.site.piece(printable(macro(page, *row))) for row in distinct.rows()]
        distinct = distinct.with_columns(text=pl.Series(pieces, dtype=pl.String))
        joined = own.join(distinct, own.columns, nulls_equal=True, maintain_order="left")
        texts.append(joined["text"])
    return pl.select(pl.concat_str(texts)).to_series()


def embedded(title: str, table: pl.DataFrame) -> str:
    """A command's table for another site, in a fan's words and with records in the pages' order."""
    names = [name for name in table.columns if name not in ("sd", "component", "component_rank")]
    if {"losses", "draws"} <= set(names):
        names.remove("draws")
        names.insert(names.index("losses"), "draws")
    return render("embedded", title=title, columns=table.select(names).get_columns())


def anchor(text: str, address: str | None) -> Markup:
    return Markup(f'<a href="{escaped(address)}">{escaped(text)}</a>' if address else escaped(text))


def with_status(page: str, version: str, notice: str) -> str:
    """A kept page with what is true only now: which games it shows, and whether they are old."""
    status = Markup('<p id="status" role="status" data-version="{}">{}</p>').format(version, notice)
    return page.replace(STATUS, status, 1)


def packed(pages: Mapping[str, object]) -> Markup:
    """Some pages of a report, by address, for the script to unpack when one is asked for."""
    content = base64.b64encode(zlib.compress(json.dumps(pages).encode(), wbits=GZIP)).decode()
    script = Markup('<script type="text/plain" data-pages="{}">{}</script>')
    return script.format(" ".join(pages), content)


@cache
def policy(*, live: bool) -> str:
    """A content security policy that allows our script and style, and no request.

    A `live` page may also ask the service that it came from.
    """
    script, style = (
        base64.b64encode(hashlib.sha256(_joined(ending).encode()).digest()).decode()
        for ending in ("js", "css")
    )
    own = "'self'" if live else "'none'"
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        f"img-src data:; base-uri 'none'; form-action {own}; connect-src {own}"
    )


@cache
def _environment() -> Environment:
    made = Engine(FOLDER / "templates")
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    made.globals.update({helper.__name__: helper for helper in (*HELPERS, anchor, policy)})
    made.globals.update(script=_joined("js"), style=_joined("css"))
    made.globals.update(FEW_GAMES=FEW_GAMES, MOST_ROWS=rows.MOST_ROWS)
    return made


@cache
def _joined(ending: str) -> Markup:
    files = sorted(FOLDER.glob(f"assets/*.{ending}"))
    return Markup("\n".join(file.read_text(encoding="utf-8") for file in files))

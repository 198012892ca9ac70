"""The style and the favourites that make Neo4j Browser show our graph well."""

import json
import zipfile
from pathlib import Path

from graphrank.store.library import Query, library, literal

STYLE = Path(__file__).with_name("browser.grass")
FAVOURITES_SCRIPT = Path(__file__).with_name("browser.js")


def style() -> str:
    return STYLE.read_text(encoding="utf-8")


def favourite(query: Query) -> str:
    """The query, with the line that sets its parameters in Browser ready to copy."""
    if not query.parameters:
        return query.text
    values = {
        name: "" if parameter.required or parameter.kind == "pool" else parameter.default
        for name, parameter in query.parameters.items()
    }
    settings = ", ".join(f"{name}: {literal(value)}" for name, value in values.items())
    title, rest = query.text.split("\n", 1)
    return f"{title}\n// First fill in and run  :param {{{settings}}}\n{rest}"


def favourites_script() -> str:
    """JavaScript that files the library among Browser's favourites."""
    texts = {name: favourite(query) for name, query in library().items()}
    return f"const GRAPHRANK_LIBRARY = {json.dumps(texts)};\n{FAVOURITES_SCRIPT.read_text()}"


def save_browser_files(folder: Path) -> list[Path]:
    """Write the style and the favourites as files, for a Browser that we do not serve."""
    folder.mkdir(parents=True, exist_ok=True)
    grass, favourites = folder / "graphrank.grass", folder / "graphrank-favourites.zip"
    grass.write_text(style(), encoding="utf-8")
    with zipfile.ZipFile(favourites, "w") as archive:
        for name, query in library().items():
            archive.writestr(f"graphrank/{name}.cypher", favourite(query))
    return [grass, favourites]

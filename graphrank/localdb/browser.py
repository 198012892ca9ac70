"""The style and the favourites that make Neo4j Browser show our graph well."""

import hashlib
import json
import re
import zipfile
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from graphrank.core.atomic import replacing
from graphrank.core.query_library import Query, library, literal

STYLE = Path(__file__).with_name("browser.grass")
SCRIPT = Path(__file__).with_name("browser.js")
MOUNT = '<div id="mount"></div>'


def dressed(libraries: Path) -> list[Path]:
    """A folder to go before `libraries` on the class path: their Browser, with our files in it.

    The server serves only the first `browser/` that it finds there.
    """
    jar = next(libraries.glob("*-neo4j-browser-*.jar"), None)
    if jar is None:
        return []
    given = {
        "favourites": {name: favourite(query) for name, query in library().items()},
        "style": _style_rules(),
        "views": {
            name.removeprefix("draw-"): {
                "cypher": _with_notes(query).body,
                "defaults": {key: each.default for key, each in query.parameters.items()},
            }
            for name, query in library().items()
            if name.startswith("draw-")
        },
    }
    script = f"const GRAPHRANK = {json.dumps(given)};\n{SCRIPT.read_text(encoding='utf-8')}"
    version = hashlib.sha256(script.encode()).hexdigest()[:8]
    folder = libraries / f"browser-{version}"
    with FileLock(libraries / "lock"):
        if not (folder / "browser").exists():
            folder.mkdir(exist_ok=True)
            with replacing(folder / "browser") as draft:
                _unpack(jar, script, draft.parent)
    return [folder]


def save_browser_files(folder: Path) -> list[Path]:
    """Write the style and the favourites as files, for a Browser that we do not serve."""
    folder.mkdir(parents=True, exist_ok=True)
    grass, favourites = folder / "graphrank.grass", folder / "graphrank-favourites.zip"
    with replacing(grass) as draft:
        draft.write_bytes(STYLE.read_bytes())
    with replacing(favourites) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, query in library().items():
            archive.writestr(f"graphrank/{name}.cypher", favourite(query))
    return [grass, favourites]


def favourite(query: Query) -> str:
    """The query under its name, with its example's values in a first clause, ready to run.

    Browser's own parameters would need a command of their own, and last for all later queries.
    """
    values = {
        name: query.example[name] if parameter.required else parameter.default
        for name, parameter in query.parameters.items()
    }
    comments = [line.replace("$", "") for line in query.comments if "// Example:" not in line]
    comments += ["// Change the values in the line below, where null matches any."] * bool(values)
    return "\n".join([f"// {query.name}", *comments, _with_notes(query).filled(values)])


def _with_notes(query: Query) -> Query:
    """The query, matching its values as the command line does, and with a first column `note`."""
    # LIMIT takes no variable.
    kinds = {name: each.kind for name, each in query.parameters.items() if name != "limit"}
    body = re.sub(r"\$(?!limit)", "given.", query.body)
    check = library()["stale-pools"].body.replace(
        "\n", " WHERE pool.competition IN [one IN asked | one.competition]\n", 1
    )
    cypher = _template(
        "favourite",
        typed=", ".join(f"{name}: ${name}" for name in kinds),
        kinds=str([[*item] for item in kinds.items()]),
        given=", ".join(f"{name}: found[{place}][0]" for place, name in enumerate(kinds)),
        stale=_template("stale", check=check) if "method" in kinds.values() else "",
        body=re.sub(r"(?m)^CALL \(", "CALL (given, ", body),
        none=literal(query.remark("If none") or "All that you named was found, but nothing fits."),
        columns=", ".join(query.columns),
    )
    return Query(query.name, cypher)


def _template(name: str, /, **parts: str) -> str:
    text = (files("graphrank.cypher") / "browser" / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"@(\w+)", lambda found: parts[found[1]], text.rstrip())


def _style_rules() -> dict[str, dict[str, str]]:
    """The style as Browser stores it."""
    return {
        selector: dict(re.findall(r'([\w-]+): "?(.*?)"?;', settings))
        for selector, settings in re.findall(r"(\S+) \{ (.*) \}", STYLE.read_text(encoding="utf-8"))
    }


def _unpack(jar: Path, script: str, folder: Path) -> None:
    with zipfile.ZipFile(jar) as archive:
        # The preview is a second Browser, to which nothing links.
        archive.extractall(folder, [name for name in archive.namelist() if "/preview/" not in name])
        page = archive.read("browser/index.html").decode()
    page = page.replace(MOUNT, MOUNT + '<script src="graphrank.js"></script>')
    for name, text in {"graphrank.js": script, "index.html": page}.items():
        (folder / "browser" / name).write_text(text, encoding="utf-8")

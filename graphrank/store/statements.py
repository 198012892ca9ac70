"""The store's Cypher, kept in cypher/store/. Users' values only ever travel as parameters."""

from functools import lru_cache
from importlib.resources import files
from string import Template


class _Statement(Template):
    delimiter = "@"  # `$` marks Cypher's own parameters


@lru_cache
def statement(name: str, /, **parts: str) -> str:
    """The named statement, with each `@part` replaced by a piece of our own Cypher."""
    text = (files("graphrank.cypher") / "store" / f"{name}.cypher").read_text(encoding="utf-8")
    return _Statement(text).substitute(parts)


def quoted(name: str) -> str:
    """A property name as Cypher text. Backslashes go too: Cypher 5 unescapes them first."""
    return "`" + name.replace("\\", "_").replace("`", "``") + "`"

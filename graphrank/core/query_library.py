"""The users' query library in cypher/, as its files' opening comments describe it."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.interface import worded

PARAMETER = re.compile(
    r"^// (?P<names>\$[$\w, ]+) \((?P<kind>\w+)(?:, (?P<optional>optional)|, default "
    r"(?P<default>[^)]+))?\)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Parameter:
    kind: str  # text, integer, pool, method, competitor or conference
    required: bool
    default: str | int | None


class Query:
    """A file of the library: its opening `comments`, which begin with a `title`, and its `body`."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.comments = list(takewhile(lambda line: line.startswith("//"), text.splitlines()))
        self.title = text.partition("\n")[0].removeprefix("// ")
        self.body = re.sub(r"(?m)^//.*\n", "", text).strip()

    @property
    def example(self) -> dict[str, str]:
        """The values that the example gives to parameters."""
        words = shlex.split(self.remark("Example") or "")
        return dict(word.split("=", 1) for word in words if "=" in word)

    @property
    def parameters(self) -> dict[str, Parameter]:
        declared: dict[str, Parameter] = {}
        for line in PARAMETER.finditer(self.text):
            kind, default = line["kind"], line["default"]
            required = not (line["optional"] or default or kind == "pool")
            typed = int(default) if default and kind == "integer" else default
            names = re.findall(r"\w+", line["names"])
            declared |= dict.fromkeys(names, Parameter(kind, required, typed))
        return declared

    @property
    def columns(self) -> list[str]:
        """The names of what it returns."""
        returned, inner = self.body.rpartition("\nRETURN ")[2], 1
        while inner:
            returned, inner = re.subn(r"'[^']*'|[({[][^(){}[\]]*[)}\]]", " ", returned)
        return re.findall(r"(\w+)\s*(?:,|$)", returned.partition("ORDER BY")[0])

    def remark(self, heading: str) -> str | None:
        """What follows `// Example:`, `// Needs:` or `// If none:`."""
        found = re.search(rf"(?m)^// {heading}: (.+)", self.text)
        return found[1] if found else None

    def filled(self, values: Mapping[str, str | int | None]) -> str:
        """The query with its values written in, for a link, which cannot carry parameters."""
        return re.sub(r"\$(\w+)", lambda found: literal(values[found[1]]), self.body)


def literal(value: str | int | None) -> str:
    """A value as Cypher text, without the characters at which Browser would cut a link."""
    if not isinstance(value, str):
        return "null" if value is None else str(value)
    # Not as \u escapes: Cypher 5 would turn those back into quotes before it reads the string.
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    unsafe = "[&#%\x00-\x1f\x7f-\x9f\u2028\u2029]"
    return "'" + re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04X}", escaped) + "'"


@cache
def library() -> Mapping[str, Query]:
    texts = {
        file.name.removesuffix(".cypher"): file.read_text(encoding="utf-8")
        for file in files("graphrank.cypher").iterdir()
        if file.name.endswith(".cypher")
    }
    return {name: Query(name, texts[name]) for name in sorted(texts)}


def is_name(text: str) -> bool:
    """No useful Cypher is a single word."""
    return re.fullmatch(r"[\w./-]*", text) is not None


def library_query(name: str) -> Query:
    if name not in library():
        remedy = worded(
            cli="`graphrank query` lists them, and --file reads Cypher from a file.",
            python="`graphrank.query()` lists them.",
        )
        raise InputError(
            f"The library has no query '{name}'.{did_you_mean(name, library())} {remedy}"
        )
    return library()[name]

"""A function's options and help, from its signature and its docstring.

They are read from its source, as importing it would bring polars and scipy, and delay `--help`.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

from graphrank.core.options import Option

ROOT = Path(__file__).parents[2]
KINDS = {"str": str, "float": float, "int": int, "bool": bool}  # a union has its first of these
# In a docstring: a section's heading, and an entry of `Args`, which may be a point of a list.
HEADING = re.compile(r"^(\w+):\n", re.MULTILINE)
ENTRY = re.compile(r"^(?:    |        - )\**(\w+): ", re.MULTILINE)


@dataclass(frozen=True)
class Declaration:
    description: str
    examples: str  # the docstring's section `Commands`
    options: Mapping[str, Option]  # by `Option.name`
    takes_any: bool  # it passes on whatever other keywords it is given


def summary(name: str, module: str = "graphrank") -> str:
    return _sections(_find(module, name)[1])[""].partition("\n")[0]


@cache
def declaration(name: str, module: str = "graphrank") -> Declaration:
    """A public function's declaration, or that of a function of another module."""
    module, function = _find(module, name)
    parameters, helps, sections = function.args, _helps(function), _sections(function)
    ordered = [*parameters.posonlyargs, *parameters.args]
    padded = [None] * (len(ordered) - len(parameters.defaults)) + parameters.defaults
    declared = [*ordered, parameters.vararg, *parameters.kwonlyargs]
    defaults = [*padded, ast.Tuple([]), *parameters.kw_defaults]
    options = [
        _option(module, each.arg, each.annotation, default, helps)
        for each, default in zip(declared, defaults, strict=True)
        if each
    ]
    rest = parameters.kwarg and parameters.kwarg.annotation
    if isinstance(rest, ast.Subscript):  # Unpack[Keywords]
        options += _keys(module, ast.unparse(rest.slice), helps)
    return Declaration(
        sections[""],
        dedent(sections.get("Commands", "")).strip(),
        {each.name: each for each in options if not each.python_only},
        isinstance(rest, ast.Name),
    )


def _option(
    module: str, keyword: str, annotation: Any, default: ast.expr | None, helps: Mapping[str, str]
) -> Option:
    parts = list(_parts(module, annotation))
    kinds = [kind for name, kind in KINDS.items() if name in parts]
    settings: dict[str, Any] = {
        "help": helps.get(keyword, ""),
        "kind": kinds[0] if kinds else str,
        "python_only": not kinds,
        "default": default and _value(module, default),
        "required": default is None,
        "repeated": "Sequence" in parts,
    }
    if "PathLike" in parts:
        settings |= {"local": True, "metavar": "FILE", "repeated": False}
    for part in parts:
        settings |= part if isinstance(part, dict) else {}
    if "parse" in settings:
        settings["kind"] = str  # a parser is given the text as it was typed
    return Option(keyword, **settings)


def _parts(module: str, annotation: ast.AST | None) -> Iterator[str | dict[str, Any]]:
    """The names of the types in a union, through its aliases, and the settings that it carries."""
    match annotation:
        case ast.BinOp(left, _, right):
            yield from _parts(module, left)
            yield from _parts(module, right)
        case ast.Constant(str(quoted)):
            yield from _parts(module, ast.parse(quoted, mode="eval").body)
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([inner, ast.Call(keywords=settings)])):
            yield from _parts(module, inner)
            yield {str(each.arg): _value(module, each.value) for each in settings}
        case ast.Subscript(ast.Name("Literal"), choices):
            yield from ("str", {"choices": ast.literal_eval(choices)})
        case ast.Subscript(ast.Name("Sequence"), inner):
            yield from ("Sequence", *_parts(module, inner))
        case ast.Subscript(ast.Name("Mapping")):
            yield from ("Sequence", "str")  # of NAME=VALUE
        case ast.Subscript(ast.Attribute(attr=name)):
            yield name
        case ast.Name(name):
            yield from (name, *_parts(*_find(module, name)))


def _value(module: str, node: ast.AST | None) -> Any:
    """The value of a constant or of its name. A function is imported only when it is called."""
    match node:
        case ast.Name(name):
            return _value(*_find(module, name))
        case ast.FunctionDef(name):
            return lambda given: getattr(import_module(module), name)(given)
        case ast.Tuple(items) if not any(isinstance(each, ast.Starred) for each in items):
            return tuple(_value(module, each) for each in items)
        case ast.Constant(value):
            return value
    return None


def _helps(function: ast.FunctionDef) -> dict[str, str]:
    """The entries of `Args`, with those of the function that `**keywords` refers to."""
    own = _entries(_sections(function).get("Args", ""))
    if referred := re.search(r"[Tt]hose of `(\w+)`", own.get("keywords", "")):
        return _helps(_find("graphrank", referred[1])[1]) | own
    return own


def _entries(section: str) -> dict[str, str]:
    return {name: " ".join(text.split()) for name, text in _parted(section, ENTRY).items()}


def _sections(definition: ast.FunctionDef | ast.ClassDef) -> dict[str, str]:
    return _parted(ast.get_docstring(definition) or "", HEADING)


def _parted(text: str, heading: re.Pattern[str]) -> dict[str, str]:
    """A text's parts by heading; what stands before the first has the heading ""."""
    opening, *parts = heading.split(text)
    return {"": opening.strip(), **dict(zip(parts[::2], parts[1::2], strict=True))}


def _keys(module: str, name: str, helps: Mapping[str, str]) -> Iterator[Option]:
    """The options that a TypedDict declares, after those of its bases."""
    module, record = _find(module, name)
    if record is not None:
        for base in record.bases:
            yield from _keys(module, ast.unparse(base), helps)
        helps = {**helps, **_entries(_sections(record).get("Attributes", ""))}
        for key in (each for each in record.body if isinstance(each, ast.AnnAssign)):
            keyword = ast.unparse(key.target)
            yield _option(module, keyword, key.annotation, ast.Constant(None), helps)


def _find(module: str, name: str) -> tuple[str, Any]:
    """The module that defines a name, and its definition: None if it is not the package's own."""
    found = _definitions(module).get(name)
    return _find(found, name) if isinstance(found, str) else (module, found)


@cache
def _definitions(module: str) -> dict[str, ast.AST | str | None]:
    """Each name's definition, or the module of ours from which it is imported."""
    file = "graphrank/__init__.pyi" if module == "graphrank" else f"{module.replace('.', '/')}.py"
    found: dict[str, ast.AST | str | None] = {}
    for outer in ast.parse((ROOT / file).read_bytes()).body:
        for node in outer.body if isinstance(outer, ast.If) else [outer]:
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    found[name] = node
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    found[name] = value
                case ast.ImportFrom(str(home), names, level) if level or "graphrank." in home:
                    home = f"graphrank.{home}" if level else home
                    found |= {each.name: home for each in names}
    return found

"""Click's commands, built from the declarations of the public function and of its printer."""

import gc
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import click

import graphrank
from graphrank.api.commands import COMMANDS
from graphrank.api.declarations import declaration
from graphrank.cli.failures import worded_errors
from graphrank.cli.printers import printer_of
from graphrank.cli.printers.queries import parameter
from graphrank.cli.printing import OUTPUT, saving
from graphrank.core.errors import UsageError
from graphrank.core.file_names import Likeness, is_file_name, likeness
from graphrank.core.interface import naming
from graphrank.core.options import Option, several


def build(name: str) -> click.Command:
    """The command of this name, such as "rank" or "db stop"."""
    command, own = COMMANDS.get(name), declaration(*printer_of(name))
    declared = declaration(command.function) if command else own
    options = {**(command.options if command else {}), **own.options}
    options |= {"output": OUTPUT} if "format" in options else {}
    among_files = _among_files(options)
    arguments = [each for each in options.values() if each.positional and each not in among_files]
    arguments.sort(key=lambda each: each.repeated)
    flags = [each for each in options.values() if not each.positional]
    names = {each.keyword: each.name for each in options.values()}
    names |= command.names if command else {}
    paragraphs = [declared.description, *(each.help for each in arguments if each.name == "source")]
    examples = "".join(f"\n  {line}" for line in declared.examples.splitlines())
    usage = "[NAME]..." if len(among_files) == 1 else "[A B]"
    return click.Command(
        name.split()[-1],
        callback=partial(_run, name, options, names),
        params=[*map(_argument, arguments), *(_flag(each, names) for each in flags)],
        help=_for_shell("\n\n".join(paragraphs), names) + f"\n\n\b{examples}" * bool(examples),
        options_metavar=f"[OPTIONS] {usage}" if among_files else "[OPTIONS]",
    )


def _run(
    name: str, options: Mapping[str, Option], names: Mapping[str, str], /, **typed: Any
) -> None:
    command, (function, module) = COMMANDS.get(name), printer_of(name)
    own = declaration(function, module).options
    given = {
        key.replace("_", "-"): value for key, value in typed.items() if value not in (None, ())
    }
    with ExitStack() as stack:
        stack.enter_context(naming(names))
        stack.enter_context(worded_errors())
        given = _names_apart(_among_files(options), given)
        if "source" in options:
            _defer_numpy_tools()
        printer = getattr(import_module(module), function)
        if not gc.isenabled():  # as `main` leaves it
            if command:
                getattr(graphrank, command.function)  # which imports it
            gc.freeze()
            gc.enable()
        if "format" in options:
            stack.enter_context(saving(given))
        if address := given.pop("scheduler", None):
            stack.enter_context(graphrank.cluster(address))
        if "cypher" in options and "param" in given:
            given["param"] = dict(parameter(each, given.get("cypher")) for each in given["param"])
        for file in given.pop("plugin", ()):
            graphrank.register(file)
        keywords = {each.keyword: given.pop(key) for key, each in own.items() if key in given}
        printer(*([command.call(given)] if command else []), **keywords)


def _defer_numpy_tools() -> None:
    """scipy copies all of numpy's names, and so would import its Fortran and testing tools."""
    import numpy

    def attribute(module: str, name: str) -> Any:
        return getattr(import_module(module), name)

    for name in ("f2py", "testing", "polynomial"):
        stand_in = ModuleType(f"numpy.{name}")
        vars(stand_in)["__getattr__"] = partial(attribute, stand_in.__name__)
        vars(numpy).setdefault(name, stand_in)


def _among_files(options: Mapping[str, Option]) -> list[Option]:
    """The optional names that stand among the files, as click allows one list of arguments."""
    others = (each for name, each in options.items() if each.positional and name != "source")
    return [each for each in others if not each.required] if "source" in options else []


def _names_apart(wanted: Sequence[Option], given: dict[str, Any]) -> dict[str, Any]:
    """Take the names out of the files: any number for one option, or none or two for a pair."""
    if not wanted:
        return given
    words = given.pop("source", ())
    if len(wanted) == 1:
        places = [at for at, word in enumerate(words) if not is_file_name(word)]
        names = {wanted[0].name: [words[at] for at in places]}
    else:
        places = [] if given.keys() & {"fixtures", "kaggle"} else _pair_in(words)
        names = {each.name: words[at] for each, at in zip(wanted, places, strict=False)}
    files = [word for at, word in enumerate(words) if at not in places]
    return given | {name: value for name, value in {**names, "source": files}.items() if value}


def _pair_in(words: Sequence[str]) -> list[int]:
    """The places of the two words that are least like files, if any word is a name."""
    likely = sorted((likeness(word), at) for at, word in enumerate(words))
    missing = [kind for kind, _ in likely if kind < Likeness.FOLDER]
    if missing in ([], [Likeness.MISSING_FILE]):
        return []
    if len(likely) < 2 or likely[1][0] is Likeness.FILE:
        name = words[likely[0][1]]
        raise UsageError(f"'{name}' is not a file. If it is a name, give its opponent too.")
    return sorted(at for _, at in likely[:2])


def _argument(each: Option) -> click.Argument:
    count, metavar = -1 if each.repeated else 1, each.metavar or None
    return click.Argument([each.name], nargs=count, required=each.required, metavar=metavar)


def _flag(option: Option, names: Mapping[str, str]) -> click.Option:
    """It has no default of its own, so that the function's holds."""
    spelling, text = f"--{option.name}", _for_shell(option.help, names)
    settings: dict[str, Any] = {"required": option.required}
    if option.kind is bool:
        spelling += f"/--no-{option.name}" if option.default else ""
        settings |= {"is_flag": True, "default": None}
    else:
        settings |= {"type": _type(option), "nargs": option.words, "multiple": option.repeated}
        settings["metavar"] = option.metavar or None
        text += " Repeat it for several." * option.repeated
        if defaults := several(option.default):
            text += f"  [default: {', '.join(map(str, defaults))}]"
    return click.Option(list(filter(None, [spelling, option.short])), help=text, **settings)


def _type(option: Option) -> Any:
    if option.choices:
        return click.Choice(option.choices)
    if option.between:
        return click.FloatRange(*option.between, min_open=True, max_open=True)
    if option.least is None:
        return option.kind
    return (click.IntRange if option.kind is int else click.FloatRange)(option.least)  # type: ignore[arg-type]


def _for_shell(text: str, names: Mapping[str, str]) -> str:
    """A docstring's words with flags for keywords, and without a closing "In Python, ..."."""
    text = re.sub(r"\s*In Python,.*", "", text)
    text = re.sub(r"`(\w+)\(\)`", r"`graphrank \1`", text)
    spelt = {**dict(zip(names.values(), names.values(), strict=True)), **names}
    return re.sub(
        r"`([\w-]+)`", lambda word: f"--{spelt[word[1]]}" if word[1] in spelt else word[0], text
    )

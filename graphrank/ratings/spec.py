"""A method with its settings, as written `NAME` or `NAME:key=value,key=value`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import product
from math import prod
from typing import Any

import numpy as np

from graphrank.core.errors import InputError, MethodError, did_you_mean
from graphrank.core.games import Games
from graphrank.core.graph import Graph
from graphrank.core.interface import option
from graphrank.core.options import MethodName, Methods, several
from graphrank.ratings.functions import OwnMethod, unbound
from graphrank.ratings.outside import lists_of
from graphrank.ratings.plugins import dashed, method_named, method_of, register
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import guessed, typed
from graphrank.ratings.table import METHODS, Method, method_list

MOST_METHODS = 1_000


@dataclass(frozen=True)
class Spec:
    text: str
    method: Method
    settings: Mapping[str, Any] = field(default_factory=dict)
    members: tuple[Spec, ...] = ()  # of an ensemble or a consensus

    def __call__(self, graph: Graph) -> Rating:
        if not len(graph.winner) and not (self.systems or self.history):
            return Rating(np.full(graph.size, np.nan))
        return self.method.function(graph, *self.members, **self.settings)

    def __str__(self) -> str:
        return self.text

    @property
    def history(self) -> int:
        """How many earlier seasons its graph must span."""
        return max([self.method.history, *(member.history for member in self.members)])

    @property
    def version(self) -> int:
        """A number that grows whenever this method, or any that it is made of, changes."""
        return self.method.version + sum(member.version for member in self.members)

    @property
    def effort(self) -> int:
        return self.method.effort + sum(member.effort for member in self.members)

    @property
    def results_only(self) -> bool:
        """Whether it reads just who won and the weight, so that Neo4j can send less."""
        if self.members:
            return all(member.results_only for member in self.members)
        return (self.method.results_only or self.method.linear) and not self.settings.get("site")

    @property
    def systems(self) -> list[str]:
        """The outside rankings that it reads."""
        own = [self.settings["system"]] if self.method.name == "outside" else []
        return own + [system for member in self.members for system in member.systems]

    @property
    def functions(self) -> list[str]:
        """The user's own functions that it runs."""
        own = [self.method.name] if isinstance(self.method, OwnMethod) else []
        return own + [name for member in self.members for name in member.functions]

    @property
    def stored_as(self) -> str:
        """The node property that holds its scores."""
        name = self.method.name
        if name == "outside":
            name = f"outside_{self.settings['system']}_score"
        return re.sub(r"\W", "_", name.lower())

    def asking(self, **questions: Any) -> Spec:
        """With what only `strength` can be asked. Each keyword is the option that asks it."""
        asked = {
            name: value
            for name, value in questions.items()
            if value is not None and value is not False
        }
        if asked and self.method is not METHODS["strength"]:
            raise InputError(
                f"Only strength knows what {option(next(iter(asked)))} asks. Leave that out, or "
                f"{option('method')}."
            )
        return replace(self, settings={**self.settings, **asked})

    def check(self, games: Games) -> None:
        """Fail if it names an outside ranking that no pool of these games has on any day."""
        for system in self.systems:
            lists_of(games, system)


def parse_method(text: MethodName) -> Spec:
    """Check the name and each setting. A name that is nothing like ours is an outside ranking's."""
    if callable(text):
        own, bound = method_of(text), unbound(text)[1]
        written = ",".join(f"{key}={value!s:.40}" for key, value in bound.items())
        return Spec(f"{own.name}:{written}" if written else own.name, own)
    if not isinstance(text, str):
        raise MethodError(f"A method is a name or a function, not {text!r:.60}.")
    name, _, written = (part.strip() for part in text.partition(":"))
    if (method := method_named(name)) is None:
        if name and not written and not _is_misspelt(name):
            return Spec(text, METHODS["outside"], {"system": name})
        raise MethodError(
            f"There is no method '{name}'.{did_you_mean(name, METHODS)} {method_list()} lists them."
        )
    known, settings, is_own = method.settings, {}, isinstance(method, OwnMethod)
    for pair in filter(None, written.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        key = key if key in known else key.lower().replace("-", "_")
        if key not in known or not equals:
            offer = ", ".join(f"{setting}=..." for setting in known) or "no settings"
            raise MethodError(f"{method.name} does not understand '{pair}'. It takes {offer}.")
        if key in settings:
            raise MethodError(f"{method.name}:{key} is given twice. Give it once.")
        label, annotation = f"{method.name}:{key}", known[key].annotation
        settings[key] = guessed(value) if is_own else typed(label, value, annotation)
    for key, setting in known.items():
        if setting.default is setting.empty and settings.get(key, "") == "":
            raise MethodError(f"{method.name} needs a setting. Write {method.name}:{key}=NAME.")
    if is_own or "of" not in known:
        return Spec(text, method, settings)
    # A blend's members are joined by `+`, and their own settings by `;`.
    members = settings.get("of", known["of"].default).replace(";", ",").split("+")
    return Spec(text, method, settings, tuple(map(parse_method, members)))


def named(method: MethodName) -> str:
    """Text that `parse_method` turns into this method for as long as the process lasts."""
    if not callable(method):
        return method
    own = method_of(method)
    known = getattr(method_named(own.name), "code", None)
    # A stored ranking must find its own function. Only one that is defined again replaces it.
    is_inner = "<" in getattr(method, "__qualname__", "<")  # as lambdas and partials are
    if known is not method and (is_inner or (known or method).__module__ != method.__module__):
        own = replace(own, name=f"{own.name}_{own.version:x}")
    register(own)
    return own.name


def _is_misspelt(name: str) -> bool:
    """Whether it is nearly a method's name. One that adds to it, as `my_pagerank` does, is not."""
    near = get_close_matches(name, METHODS, cutoff=0.75)
    return bool(near) and not re.search(f"(?<![a-z])({'|'.join(near)})(?![a-z])", dashed(name))


def parse_methods(methods: Methods) -> list[Spec]:
    """Each method once, and once for each combination of alternatives such as `elo:k=20|40`."""
    given = [each for method in several(methods) for each in _combinations(method)]
    specs: dict[str, Spec] = {}
    for at, method in enumerate(given):
        if method not in given[:at]:
            spec = parse_method(method)
            if spec.text in specs:  # two functions of one name, as lambdas are
                numbered = replace(spec.method, name=f"{spec.method.name}_{at + 1}")
                text = numbered.name + spec.text.removeprefix(spec.method.name)
                spec = replace(spec, text=text, method=numbered)
            specs[spec.text] = spec
    return list(specs.values())


def _combinations(method: Any) -> list[Any]:
    if not isinstance(method, str):
        return [method]
    name, colon, settings = method.partition(":")
    choices = [
        [key + equals + value.strip() for value in values.split("|")]
        for key, equals, values in (pair.partition("=") for pair in settings.split(","))
    ]
    if (count := prod(map(len, choices))) > MOST_METHODS:
        raise MethodError(
            f"The grid for {name} has {count:,} combinations, and the limit is {MOST_METHODS:,}. "
            "Give fewer values."
        )
    return [name + colon + ",".join(pairs) for pairs in product(*choices)]

"""A method with its settings, as written `NAME` or `NAME:key=value,key=value`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from graphrank.errors import MethodError, did_you_mean
from graphrank.graph import Graph
from graphrank.ratings.rating import Rating
from graphrank.ratings.table import METHODS, Method

BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Spec:
    text: str
    method: Method
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, graph: Graph) -> Rating:
        return self.method.function(graph, **self.settings)

    def __str__(self) -> str:
        return self.text

    @property
    def history(self) -> int:
        """How many earlier seasons its graph must span."""
        return self.method.history

    @property
    def stored_as(self) -> str:
        """The node property that holds its scores."""
        return re.sub(r"\W", "_", self.text.partition(":")[0].strip().lower())


def parse_method(text: str) -> Spec:
    """Check the name and each setting, and give the settings their types."""
    name, _, written = (part.strip() for part in text.partition(":"))
    method = METHODS.get(name.lower().replace("_", "-"))
    if method is None:
        raise MethodError(
            f"There is no method '{name}'.{did_you_mean(name, METHODS)} "
            "`graphrank methods` lists them."
        )
    settings = {}
    for pair in filter(None, written.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        key = key.lower().replace("-", "_")
        if key not in method.settings or not equals:
            offer = ", ".join(f"{known}=..." for known in method.settings) or "no settings"
            raise MethodError(f"{method.name} does not understand '{pair}'. It takes {offer}.")
        settings[key] = _typed(f"{method.name}:{key}", value, method.settings[key].annotation)
    return Spec(text, method, settings)


def _typed(setting: str, value: str, annotation: Any) -> Any:
    options = get_args(annotation)
    if type(None) in options:
        return None if value == "auto" else _typed(setting, value, options[0])
    if get_origin(annotation) is Literal or annotation is bool:
        choices = {option: option for option in options} or BOOLEANS
        if value.lower() not in choices:
            raise MethodError(f"{setting} cannot be '{value}'. Use one of {', '.join(choices)}.")
        return choices[value.lower()]
    if annotation is str:
        return value
    try:
        if math.isfinite(number := annotation(value)):
            return number
    except (ValueError, OverflowError):
        pass
    kind = "a whole number" if annotation is int else "a number"
    raise MethodError(f"{setting} must be {kind}, not '{value}'.")

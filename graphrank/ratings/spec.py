"""A method with its settings, as written `NAME` or `NAME:key=value,key=value`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graphrank.errors import MethodError, did_you_mean
from graphrank.graph import Graph
from graphrank.ratings.rating import Rating
from graphrank.ratings.settings import typed
from graphrank.ratings.table import METHODS, Method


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
        settings[key] = typed(f"{method.name}:{key}", value, method.settings[key].annotation)
    return Spec(text, method, settings)

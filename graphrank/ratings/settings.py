"""The types of methods' settings: their ranges, and reading them from text."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from graphrank.core.errors import MethodError

BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Between:
    """The least and the greatest value allowed, as in `Annotated[float, Between(0, 1)]`."""

    least: float
    most: float = 1e6


Positive = Annotated[float, Between(1e-6)]
NotNegative = Annotated[float, Between(0)]
Signed = Annotated[float, Between(-1e6)]
Tolerance = Annotated[float, Between(1e-13, 0.1)]
Count = Annotated[int, Between(0)]


def guessed(value: str) -> Any:
    """A setting of a user's function: a number, true, false or none if it looks so, else text."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value)
    return {"true": True, "false": False, "none": None, "auto": None}.get(value.lower(), value)


def typed(setting: str, value: str, annotation: Any) -> Any:
    """The value as its annotation wants it. `auto` stands for None."""
    options = get_args(annotation)
    if type(None) in options:
        return None if value.lower() == "auto" else typed(setting, value, options[0])
    if get_origin(annotation) is Annotated:
        number, limits = typed(setting, value, options[0]), options[1]
        if not limits.least <= number <= limits.most:
            least, most = (f"{limit:,.10g}" for limit in (limits.least, limits.most))
            raise MethodError(f"{setting} must be from {least} to {most}, not {value}.")
        return number
    if get_origin(annotation) is Literal or annotation is bool:
        choices = {option: option for option in options} or BOOLEANS
        if value.lower() not in choices:
            raise MethodError(f"{setting} cannot be '{value}'. Use one of {', '.join(choices)}.")
        return choices[value.lower()]
    if annotation is str:
        return value
    with suppress(ValueError, OverflowError):
        if math.isfinite(number := annotation(value)):
            return number
    kind = "a whole number" if annotation is int else "a number"
    raise MethodError(f"{setting} must be {kind}, not '{value}'.")

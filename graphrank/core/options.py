"""What a function's signature cannot say of a keyword, for the command line and for HTTP."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar, overload

from graphrank.core.errors import UsageError

Item = TypeVar("Item")


@dataclass(frozen=True)
class Option:
    """A keyword as a user gives it. Write `Annotated[int, Option(least=1)]` in a signature.

    Most keywords need none, as `api/declarations.py` fills in all that the function says.
    """

    keyword: str = ""
    help: str = ""
    kind: type = str  # or int, float or bool
    default: Any = None
    choices: Sequence[str] = ()
    repeated: bool = False
    required: bool = False
    flag: str = ""  # where it is not the keyword with dashes
    short: str = ""
    metavar: str = ""
    positional: bool = False
    words: int = 1  # how many values follow the flag
    least: float | None = None
    between: tuple[float, float] | None = None  # both ends excluded
    parse: Callable[[Any], Any] | None = None  # from what was typed to what the function takes
    python_only: bool = False
    local: bool = False  # HTTP refuses it, as it does whatever can name a file
    most_served: int = 2**31 - 1  # the most that a request may ask for

    @property
    def name(self) -> str:
        """The flag without its dashes, which is also the parameter of an address."""
        return self.flag.removeprefix("--") or self.keyword.replace("_", "-")


MethodName: TypeAlias = Annotated[
    str | Callable[..., Any], Option(short="-m", metavar="NAME[:key=value,...]")
]
Methods: TypeAlias = Annotated[MethodName | Sequence[MethodName], Option(flag="--method")]
Day: TypeAlias = Annotated[str | datetime.date | None, Option(metavar="DATE")]
Count: TypeAlias = Annotated[int, Option(least=0)]
Positive: TypeAlias = Annotated[int, Option(least=1)]
Side: TypeAlias = Annotated[str | None, Option(positional=True)]


def pairs(texts: Sequence[str]) -> list[tuple[str, str]]:
    """The two halves of each value of a flag that takes NAME=VALUE."""
    halves = [text.rpartition("=") for text in texts]
    for text, (name, _, value) in zip(texts, halves, strict=True):
        if not (name.strip() and value.strip()):
            raise UsageError(f"Write '{text}' as a name and a value, with = between them.")
    return [(name.strip(), value.strip()) for name, _, value in halves]


@overload
def several(given: Iterable[Item] | None) -> list[Item]: ...
@overload
def several(given: Item | Iterable[Item]) -> list[Item]: ...
def several(given: object) -> list[Any]:
    """A keyword that takes one value or many, as a list. None gives an empty one."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]

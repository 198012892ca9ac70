"""What may be asked at an address, and checking a request's parameters against that."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from graphrank.api.site import Edition
from graphrank.core.errors import UsageError, did_you_mean
from graphrank.core.options import Option

MEDIA = {
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "markdown": "text/plain; charset=utf-8",
    "html": "text/html; charset=utf-8",
}
MOST_REPEATS = 50
LONGEST_TEXT = 500


class Answer(NamedTuple):
    media_type: str
    text: str
    status: int = 200
    lasting: bool = True  # the same question would get it again
    notes: str = "[]"


def refusal(status: int, message: str, *, lasting: bool = False) -> Answer:
    return Answer(MEDIA["json"], json.dumps({"error": message}), status, lasting)


Work = Callable[[Edition, dict[str, Any]], Answer]


@dataclass(frozen=True, eq=False)
class Question:
    path: str
    summary: str
    declared: Sequence[Option]
    work: Work  # of the games and the parameters given
    is_page: bool = False
    of_graph: bool = False  # it reads Neo4j itself, and not just the games

    @cached_property
    def options(self) -> Mapping[str, Option]:
        return {each.name: each for each in self.declared if not each.local}

    @cached_property
    def _checks(self) -> Mapping[str, TypeAdapter[Any]]:
        return {name: TypeAdapter(_type(each)) for name, each in self.options.items()}

    def heeded(self, pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """A page passes over the parameters that other sites add to a shared link."""
        known = {each.name for each in self.declared}
        return [pair for pair in pairs if not self.is_page or pair[0].replace("_", "-") in known]

    def keywords(self, pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
        """The checked values for `work`, by name. A form's blank field is no value."""
        texts: dict[str, list[str]] = {}
        for written, text in pairs:
            name = written.replace("_", "-")
            if name not in self.options:
                raise UsageError(self._unknown(name))
            if text or self.options[name].kind is bool:
                texts.setdefault(name, []).append(text or "true")
        given = {}
        for name, option in self.options.items():
            if name in texts:
                given[name] = self._checked(name, texts[name])
            elif option.required:
                raise UsageError(f"Add the parameter `{name}`.")
        return given

    def parameters(self) -> list[dict[str, Any]]:
        """As OpenAPI describes them."""
        return [
            {
                "name": name,
                "in": "query",
                "required": option.required,
                "description": option.help.partition(" In Python,")[0],
                "schema": self._checks[name].json_schema()
                | ({} if option.default in (None, ()) else {"default": option.default}),
            }
            for name, option in self.options.items()
        ]

    def _checked(self, name: str, texts: list[str]) -> Any:
        repeated = self.options[name].repeated
        if texts[1:] and not repeated:
            raise UsageError(f"Give `{name}` only once.")
        try:
            return self._checks[name].validate_python(texts if repeated else texts[0])
        except ValidationError as error:
            raise UsageError(f"Mend `{name}`: {error.errors()[0]['msg']}.") from None

    def _unknown(self, name: str) -> str:
        if any(each.name == name for each in self.declared):
            return f"`{name}` is only for the command line. Leave it out."
        return (
            f"There is no parameter '{name[:LONGEST_TEXT]}'.{did_you_mean(name, self.options)} "
            f"Choose from: {', '.join(self.options) or 'none'}."
        )


def _type(option: Option) -> Any:
    one: Any = option.kind
    if option.choices:
        one = Literal[tuple(option.choices)]
    elif option.kind is str:
        one = Annotated[str, Field(max_length=LONGEST_TEXT)]
    elif option.kind is not bool:
        one = Annotated[one, Field(ge=option.least, le=option.most_served)]
    return Annotated[list[one], Field(max_length=MOST_REPEATS)] if option.repeated else one

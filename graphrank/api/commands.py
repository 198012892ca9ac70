"""The commands. Each is a public function, whose declaration gives its options and its help."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import graphrank
from graphrank.api.declarations import declaration, summary
from graphrank.core.errors import UsageError
from graphrank.core.interface import option, worded
from graphrank.core.options import Option
from graphrank.reading.keywords import Reading


@dataclass(frozen=True)
class Call:
    """A public function, with the keywords that a user gave for it."""

    function: str
    keywords: Mapping[str, Any]
    tables: Mapping[str, str]  # the titles of the result's tables, by attribute
    show: str | None  # the one that was asked for

    def __call__(self, **more: Any) -> Any:
        return getattr(graphrank, self.function)(**{**self.keywords, **more})

    def titles(self, result: Any) -> dict[str, str]:
        """Those of the tables asked for that this result has: none if it is itself a table."""
        held = {n: title for n, title in self.tables.items() if n in getattr(result, "tables", ())}
        if self.show and self.show not in held:
            remedy = f"Choose from: {', '.join(held)}" if held else f"Leave out {option('show')}"
            raise UsageError(f"This answer has no table '{self.show}'. {remedy}.")
        return {self.show: held[self.show]} if self.show else held

    def records(self, result: Any) -> Any:
        """The table that `--format json` prints: the one asked for, or else the first."""
        return next((getattr(result, name) for name in self.titles(result)), result)


@dataclass(frozen=True)
class Command:
    """A public function, and the others that an option calls in its place.

    Attributes:
        variants: Those others, by that option's name. If the function has no such keyword, the
            option is a plain flag.
        tables: The titles of the result's tables, by attribute, for `--show`.
        unused: Options that may be given to a function that has no use for them.
        served: Whether it is offered over HTTP.
        clustered: Whether it has independent tasks, which `--scheduler` sends to a cluster.
    """

    function: str
    variants: Mapping[str, str] = field(default_factory=dict)
    tables: Mapping[str, str] = field(default_factory=dict)
    unused: Sequence[str] = ()
    served: bool = False
    clustered: bool = False

    @cached_property
    def options(self) -> dict[str, Option]:
        """Those of all its functions, by name, with the keywords of `read` last."""
        options = dict(declaration(self.function).options)
        for name, function in self.variants.items():
            own = declaration(function).options
            plain = Option(name, summary(function), bool)
            options[name] = replace(own.get(name, plain), required=False, default=None)
            for each in own.values():
                text = f"With `{name}`: {each.help[:1].lower()}{each.help[1:]}"
                options.setdefault(each.name, replace(each, help=text, required=False))
        if self.tables and "show" not in options:
            text = "Only this table. Formats that hold one table give the first unless told."
            options["show"] = Option("show", text, choices=list(self.tables))
        if self.clustered:
            text = "Run independent tasks on this Dask cluster."
            options["scheduler"] = Option("scheduler", text, metavar="ADDRESS", local=True)
        if options.keys() & {"method", "power"} or self.function in ("methods", "pools", "serve"):
            text = "Run this .py file, and take its functions as methods."
            options["plugin"] = Option("plugin", text, repeated=True, metavar="FILE", local=True)
        reading = [n for n, each in options.items() if each.keyword in Reading.__annotations__]
        last = {name: replace(options.pop(name), local=True) for name in reading}
        return options | last

    @property
    def names(self) -> dict[str, str]:
        """What messages call each keyword."""
        functions = [*self.variants.values(), self.function]
        options = (each for name in functions for each in declaration(name).options.values())
        return {each.keyword: each.name for each in options}

    def call(self, given: Mapping[str, Any]) -> Call:
        """The call for these options, which are by name. Defaults are left to the function."""
        given = {
            name: value
            for name, value in given.items()
            if value is not False or self.options[name].default
        }
        variant = next((name for name in self.variants if name in given), None)
        function = self.variants[variant] if variant else self.function
        declared = declaration(function)
        taken = {**self.options, **declared.options} if declared.takes_any else declared.options
        keywords = {"source": None} if "source" in taken else {}
        for name, value in given.items():
            if name == variant and name not in declared.options:
                continue
            if each := taken.get(name):
                keywords[each.keyword] = each.parse(value) if each.parse else value
            elif name not in self.unused and (variant or name != "show"):
                self._refuse(name, value, variant)
        return Call(function, keywords, self.tables, given.get("show"))

    def _refuse(self, name: str, value: object, variant: str | None) -> None:
        """Refuse an option that the chosen function lacks, unless its value is the default."""
        if value == (each := self.options[name]).default:
            return
        named = worded(cli="names", python=option(name)) if each.positional else option(name)
        if variant:
            raise UsageError(f"Give either {option(variant)} or {named}.")
        needed = (flag for flag, own in self.variants.items() if name in declaration(own).options)
        raise UsageError(f"{named} needs {option(next(needed))}.")


COMMANDS = {
    "rank": Command(
        "rank",
        {"intervals": "rank_intervals", "what-if": "what_if"},
        unused=["seed"],
        served=True,
        clustered=True,
    ),
    "explain": Command("explain", tables={"versus": "", "games": ""}, served=True),
    "history": Command("history", served=True, clustered=True),
    "news": Command(
        "news", tables={"upsets": "Biggest upsets", "movers": "Biggest moves"}, served=True
    ),
    "methods": Command("methods"),
    "components": Command(
        "components",
        tables=dict.fromkeys(["competitors", "pools", "strong", "order", "bridges"], ""),
        served=True,
    ),
    "links": Command(
        "links",
        {"suggest": "suggest_games"},
        dict.fromkeys(["pairs", "conferences", "members", "pools"], ""),
        unused=["method", "write"],
        served=True,
        clustered=True,
    ),
    "backtest": Command("backtest", clustered=True),
    "compare": Command(
        "compare",
        tables={
            "ranks": "Ranks",
            "agreement": "Agreement",
            "disagreements": "Largest disagreements",
        },
        clustered=True,
    ),
    "criteria": Command("criteria", clustered=True),
    "study dominance": Command("fewest_links", {"links": "study_dominance"}, clustered=True),
    "study leagues": Command("study_leagues", clustered=True),
    "study schedule": Command("study_schedule", clustered=True),
    "predict": Command("predict", {"kaggle": "kaggle_submission"}, served=True),
    "table": Command("table", served=True),
    "simulate": Command("simulate", {"stakes": "stakes"}, served=True),
    "bracket": Command(
        "bracket",
        tables={
            "chances": "Chance to reach each round",
            "picks": "Most likely bracket",
            "teams": "Team points",
        },
    ),
    "select": Command("select"),
    "duals": Command(
        "duals",
        tables={"result": "The dual", "bouts": "The bouts", "scores": "Likeliest team scores"},
        served=True,
    ),
    "seeding": Command(
        "seeding",
        tables={
            "head_to_head": "Head to head: the row's wins and losses, and the latest of a split",
            "common_opponents": "Against common opponents: the row's record / the column's",
            "pairs": "",
        },
    ),
    "report": Command("report", clustered=True),
    "serve": Command("serve"),
    "export": Command("export"),
    "load": Command("load", {"follow": "follow"}, clustered=True),
    "recompute": Command("recompute", {"watch": "watch"}, unused=["interval"], clustered=True),
    "list": Command("pools"),
    "drop": Command("drop"),
    "query": Command("query"),
    "browse": Command("browse"),
    "db backup": Command("backup"),
    "db restore": Command("restore"),
}

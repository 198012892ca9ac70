"""Every command by each way in, to find any that is out of line or grows faster than its input."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import click
import polars as pl

import graphrank
from benchmarks.harness import GRAPHRANK, Options, best_of, watched
from benchmarks.seasons import ODD_SHAPES, named, season, with_conferences
from benchmarks.service import Refused, get, serving
from benchmarks.store import private
from graphrank.core.notes import held_back
from graphrank.core.query_library import library

A, B = "Team 1", "Team 2"
FOUR = [f"Team {number}" for number in range(4)]
THREE = ["strength", "elo", "colley"]
MIDWAY = "2025-04-01"
PATIENCE = 60  # seconds


class Command(NamedTuple):
    words: list[object]
    python: Callable[..., Any]  # of the games
    address: str | None = None


def commands(scratch: Path) -> dict[str, Command]:
    seeds, page, table = (scratch / name for name in ("seeds.csv", "page.html", "games.parquet"))
    pl.DataFrame({"seed": range(1, 5), "name": FOUR}).write_csv(seeds)
    win = f"{A}>{B}"

    def command(words: list[object], function: str, served: bool = True, **given: Any) -> Command:
        query = urlencode(given | {"intervals": "true"} if "--intervals" in words else given)
        address = f"/api/{words[0]}?{query}" if served else None
        return Command(words, partial(getattr(graphrank, function), **given), address)

    return {
        "rank": command(["rank"], "rank"),
        "rank --intervals": command(["rank", "--intervals"], "rank_intervals"),
        "rank --what-if": command(["rank", "--what-if", win], "what_if", False, results=win),
        "explain": command(["explain", A], "explain", name=A),
        "predict": command(["predict", A, B], "predict", first=A, second=B),
        "bracket": command(["bracket", "--seeds", seeds], "bracket", False, seeds=seeds),
        "backtest": command(
            ["backtest", *(f"--method={each}" for each in THREE)], "backtest", False, methods=THREE
        ),
        "compare": command(["compare"], "compare", False),
        "components": command(["components"], "components"),
        "links": command(["links"], "links"),
        "history": command(["history", A], "history", names=A),
        "news --show upsets": command(["news", "--show", "upsets"], "upsets"),
        "table": command(["table"], "table"),
        "simulate": command(["simulate", "--before", MIDWAY], "simulate", before=MIDWAY),
        "report": command(["report", "--output", page], "report", False, output=page),
        "export": command(["export", "--output", table], "export", False, to=table),
    }


def run(options: Options) -> Iterator[pl.DataFrame]:
    """Seconds for each. A blank is a refusal, such as `simulate` gives to 20,000 teams."""
    file, rows = options.scratch / "bench.csv", []
    for shape in options.shapes:
        for size in [""] if shape in ODD_SHAPES else options.sizes:
            games = named(with_conferences(season(size, shape))) if size else ODD_SHAPES[shape]()
            games.write_csv(file)
            label, asked = f"{size} {shape}".strip(), commands(options.scratch)
            patience = PATIENCE * (10 if size == "L" else 1)
            figures = {name: _in_a_shell(name, asked[name], file, patience) for name in asked}
            if size in ("S", "M"):  # beyond these, the start of a process no longer matters
                for way, seconds in {"python": _in_python, "http": _over_http}.items():
                    for name, taken in seconds(asked, file):
                        figures[name][way] = taken
                yield _in_cypher(file, options.scratch / label.replace(" ", "-"), label)
            rows += [{"command": name, "input": label} | each for name, each in figures.items()]
    table = pl.DataFrame(rows, infer_schema_length=None)
    at_m = pl.col("shell").filter(pl.col("input").str.starts_with("M ")).first()
    growth = pl.when(pl.col("input").str.starts_with("L ")).then(pl.col("shell") / at_m)
    yield table.with_columns(times_m=growth.over("command", pl.col("input").str.slice(2)).round(1))


def _in_a_shell(name: str, command: Command, file: Path, patience: float) -> dict[str, float]:
    with suppress(subprocess.CalledProcessError):
        seconds, megabytes = watched([GRAPHRANK, *command.words, file], patience)
        click.echo(f"  {name}: {seconds:.1f} s", err=True)
        return {"shell": round(seconds, 2), "megabytes": round(megabytes)}
    return {"shell": None}


def _in_python(asked: dict[str, Command], file: Path) -> Iterator[tuple[str, float]]:
    """From games that have been read."""
    with held_back():
        games = graphrank.read(file)
        for name, command in asked.items():
            with suppress(graphrank.GraphrankError):
                yield name, round(best_of(partial(command.python, games), 1)[0], 2)


def _over_http(asked: dict[str, Command], file: Path) -> Iterator[tuple[str, float]]:
    """The first time that each is asked of one service."""
    with serving(file) as (host, _):
        for name, command in asked.items():
            if command.address:
                with suppress(Refused):
                    yield name, round(best_of(partial(get, host, command.address), 1)[0], 2)


def _in_cypher(file: Path, home: Path, label: str) -> pl.DataFrame:
    """Each query of the library, once it is planned."""
    values = {"name": A, "first": A, "second": B, "conference": "0", "against": "1"}
    rows = []
    with private(home), held_back():
        graphrank.load(file)
        for name, query in library().items():
            given = {key: values[key] for key, each in query.parameters.items() if each.required}
            seconds, _ = best_of(partial(graphrank.query, name, given), 2)
            rows.append({"query": name, "input": label, "seconds": round(seconds, 2)})
    return pl.DataFrame(rows).sort("seconds", descending=True)

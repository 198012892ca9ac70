"""Reading a CSV file into `Games`, against polars' bare parse of the same file."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import product

import polars as pl

import graphrank
from benchmarks.harness import Comparison, Options, best_of, watched
from benchmarks.seasons import named, season

# Checked games may take six times as long as bare columns. Small files are all fixed costs.
TARGETS = {"L": 1 / 6}
WHOLE_PROCESS = "import sys, {0}; {0}.{1}(sys.argv[1])"


def run(options: Options) -> Iterator[Comparison]:
    path = options.scratch / "games.csv"
    for size, shape in product(options.sizes, options.shapes):
        named(season(size, shape)).write_csv(path)
        seconds, games = best_of(partial(graphrank.read, path))
        peer_seconds, table = best_of(partial(pl.read_csv, path))
        margin = (table["winner_score"] - table["loser_score"]).sum()
        megabytes, peer_megabytes = (
            watched([sys.executable, "-c", WHOLE_PROCESS.format(*call), path])[1]
            for call in (("graphrank", "read"), ("polars", "read_csv"))
        )
        yield Comparison(
            f"read CSV, {shape}",
            size,
            seconds,
            "polars.read_csv",
            peer_seconds,
            TARGETS.get(size),
            (len(games), games.table["margin"].sum()) == (table.height, margin),
            megabytes,
            peer_megabytes,
        )

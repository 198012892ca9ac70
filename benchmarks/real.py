"""Whole processes on five real data sets, beside peers that rank the same games."""

import sys
from collections.abc import Iterator
from functools import partial

import polars as pl

import graphrank
from benchmarks.harness import GRAPHRANK, Options, best_of, process
from benchmarks.processes import EVALICA, SCRIPT
from benchmarks.service import get, serving

SETS = {
    "Premier League 2022-23": (["soccer-football-data/epl*22*23*.csv"], None),
    "Kaggle men 2016": (
        ["ncaab-kaggle/MRegularSeasonCompact*.csv", "ncaab-kaggle/MNCAATourneyCompact*.csv"],
        "2016",
    ),
    "WrestleStat 2025": (["wrestling-wrestlestat-2025"], "2025"),
    "international football": (["soccer-international/results.csv"], None),
    "ATP 2015-2024": (["tennis-atp/atp_matches_*.csv"], None),
}
REPEATS = 1


def run(options: Options) -> Iterator[pl.DataFrame]:
    """The peers read only winners and losers, so they get the games in a clean file."""
    if options.data is None:
        raise SystemExit("This suite needs the real data sets. Give --data.")
    sink, results, pairs = (options.scratch / name for name in ("output", "won.csv", "pairs.csv"))
    rows = []
    for title, (patterns, season) in SETS.items():
        files = [path for pattern in patterns for path in sorted(options.data.glob(pattern))]
        source = [*files, *(["--season", season] if season else [])]
        games = (
            graphrank.read(files).to_frame().filter(pl.col("season") == season if season else True)
        )
        games.select(winner="winner_id", loser="loser_id").write_csv(results)
        games.select(left="winner_id", right="loser_id", winner=pl.lit("left")).write_csv(pairs)
        commands = {
            **{name: [GRAPHRANK, name, *source] for name in ("rank", "links", "history")},
            "report": [GRAPHRANK, "report", *source, "--output", options.scratch / "report.html"],
            "networkx": [sys.executable, SCRIPT, results],
            "evalica": [EVALICA, "-i", pairs, "-o", "/dev/stdout", "pairwise", "elo"],
        }
        seconds = {name: process(words, sink, REPEATS)[0] for name, words in commands.items()}
        with serving(*source) as (host, _):
            seconds["first page"], _ = best_of(partial(get, host, "/"), 1)
        rows.append({"data": title} | {name: round(time, 1) for name, time in seconds.items()})
    yield pl.DataFrame(rows)

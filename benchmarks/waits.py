"""What users wait for most, each beside its peer or its yardstick, in one table."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import graphrank
from benchmarks import processes, solvers, store
from benchmarks.forecasts.peers import PEERS
from benchmarks.forecasts.walking import listed
from benchmarks.harness import GRAPHRANK, Comparison, Options, best_of, process
from benchmarks.seasons import ladder, named, season, with_conferences

BAYESIAN = ("openskill", "trueskillthroughtime", "whole-history-rating", "kickscore")
GAMES_OF_A_HEAT = 10_000  # on which the peers are compared, as the slower would take hours
SOLVER_TARGETS = {"colley": 2, "massey": 3, "bradley-terry": 5}
MOST_TIMES_RANK = 4


def run(options: Options) -> Iterator[Comparison]:
    for size in options.sizes:
        yield from processes.rankings(options.scratch, size, "conferences")
        yield _fit(size)
        yield from _solvers(size, season(size), SOLVER_TARGETS)
        if size == "M":
            yield from _beside_rank(options.scratch, size)
    yield from _solvers("M busy", season("M", "busy"), {"elo": 2})
    yield from _solvers("ladder", ladder(), {"elo": 2})
    for name, games in solvers.real(options.data):
        yield solvers.at_default("elo", games, name, 2)
    logging.getLogger("graphrank").setLevel(logging.ERROR)
    for size in options.sizes:
        yield from store.fresh_scores(options.scratch, size)
    yield from store.one_new_game_in_many_seasons(options.scratch)


def _fit(size: str) -> Comparison:
    """From games in memory to ratings. Each peer has its usual settings."""
    games = graphrank.read(named(season(size)))
    rows = listed(games)

    def fit(name: str, count: int) -> float:
        kind = PEERS[name]
        peer = kind(**{setting: values[0] for setting, values in kind.choices.items()})
        return best_of(partial(peer.fit, rows[:count]), 1)[0]

    fit("kickscore", 100)  # it compiles its loops
    fastest = min(BAYESIAN, key=lambda name: fit(name, GAMES_OF_A_HEAT))
    seconds, _ = best_of(lambda: graphrank.rank(games), 2)
    return Comparison("strength, in process", size, seconds, fastest, fit(fastest, len(rows)), 10)


def _solvers(label: str, games, targets: dict[str, float]) -> Iterator[Comparison]:
    for name, target in targets.items():
        row = solvers.at_default(name, solvers.made_up(games), label, target)
        yield replace(row, target=None) if label in ("S", "M") else row


def _beside_rank(scratch: Path, size: str) -> Iterator[Comparison]:
    file, sink = scratch / "bench.csv", scratch / "output"
    named(with_conferences(season(size))).write_csv(file)
    rank, _ = process([GRAPHRANK, "rank", file], sink)
    for words in (["explain", "Team 1"], ["report", "--output", scratch / "report.html"]):
        seconds, megabytes = process([GRAPHRANK, *words, file], sink)
        yield Comparison(
            words[0], size, seconds, "rank", rank, 1 / MOST_TIMES_RANK, None, megabytes
        )

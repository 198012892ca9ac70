"""Whole processes, start-up included: a results file to a ranking, and `--help`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from benchmarks.harness import GRAPHRANK, Comparison, Options, process
from benchmarks.seasons import named, season

EVALICA = Path(sys.executable).with_name("evalica")
SCRIPT = Path(__file__).with_name("networkx_script.py")
REPEATS = {"S": 7, "M": 3, "L": 1}


def run(options: Options) -> Iterator[Comparison]:
    sink = options.scratch / "output"
    seconds, _ = process([GRAPHRANK, "--help"], sink, 15)
    bare, _ = process([sys.executable, "-c", "pass"], sink, 15)
    yield Comparison("graphrank --help", "", seconds, "python -c pass", bare, target=0.1)
    for size in options.sizes:
        for shape in options.shapes:
            yield from rankings(options.scratch, size, shape)


def rankings(scratch: Path, size: str, shape: str) -> Iterator[Comparison]:
    """Every program gets three columns or fewer, and ranks everyone as one pool."""
    games = named(season(size, shape))
    results, pairs = scratch / "results.csv", scratch / "pairs.csv"
    games.select("winner", "loser").write_csv(results)
    games.select(left="winner", right="loser", winner=pl.lit("left")).write_csv(pairs)

    def measured(*command: object) -> tuple[float, float, pl.DataFrame]:
        output = scratch / "ranking.csv"
        figures = process(command, output, REPEATS[size])
        return *figures, pl.read_csv(output).rename({"item": "name"}, strict=False)

    def rank(*words: str) -> Sequence[object]:
        return GRAPHRANK, "rank", results, "--format", "csv", *words

    # evalica's other methods build a dense matrix, which M and L do not leave room for.
    evalica = EVALICA, "-i", pairs, "-o", "/dev/stdout", "pairwise", "elo"
    peers = []
    for method, peer, command in (
        ("pagerank", "pandas and networkx", (sys.executable, SCRIPT, results)),
        ("elo:k=4", "evalica", evalica),
    ):
        seconds, megabytes, ours = measured(*rank("--method", method))
        peer_seconds, peer_megabytes, theirs = measured(*command)
        peers.append((peer_seconds, peer))
        both = ours.join(theirs, on="name", how="full")
        gap = (both["score"] / both["score_right"] - 1).abs()
        agrees = not gap.has_nulls() and gap.max() < 1e-4
        work = f"rank FILE --method {method}"
        yield Comparison(
            work,
            f"{size} {shape}",
            seconds,
            peer,
            peer_seconds,
            2,
            agrees,
            megabytes,
            peer_megabytes,
        )
    seconds, megabytes, _ = measured(*rank())
    peer_seconds, peer = min(peers)
    yield Comparison(
        "rank FILE", f"{size} {shape}", seconds, peer, peer_seconds, 2, None, megabytes
    )

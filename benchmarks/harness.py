"""Timing us and a peer side by side."""

import math
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

GRAPHRANK = str(Path(sys.executable).with_name("graphrank"))


@dataclass(frozen=True)
class Options:
    """What the command line passes to each suite's `run(options)`."""

    sizes: Sequence[str]
    shapes: Sequence[str]
    data: Path | None
    scratch: Path


@dataclass(frozen=True)
class Comparison:
    """One row of results. Suites yield these, or DataFrames for tables of other kinds."""

    work: str
    size: str
    seconds: float
    peer: str | None = None
    peer_seconds: float | None = None
    target: float | None = None  # the least ratio wanted
    agrees: bool | None = None
    megabytes: float | None = None
    peer_megabytes: float | None = None


def best_of(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The least wall time of `work`, and its answer."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), answer


def allocated_megabytes(work: Callable[[], Any]) -> float:
    """The peak of what Python and numpy allocate during one more, untimed, run."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def process(command: Sequence[object], output: Path, repeats: int = 3) -> tuple[float, float]:
    """A whole process's least wall time, and its peak resident megabytes in one more run."""
    words = [str(word) for word in command]

    def timed() -> None:
        with output.open("w") as sink:
            subprocess.run(words, stdout=sink, stderr=subprocess.DEVNULL, check=True)

    seconds, _ = best_of(timed, repeats)
    return seconds, watched(words)[1]


def watched(command: Sequence[object], patience: float = math.inf) -> tuple[float, float]:
    """Wall time and peak resident megabytes of one run, sampled every 5 ms.

    A run that outlasts so many seconds is interrupted, and its time is infinite.
    """
    words = [str(word) for word in command]
    started, peak = time.perf_counter(), 0
    child = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.005)
        if time.perf_counter() - started > patience:
            for process in (*child.children(recursive=True), child):
                process.kill()
            child.wait()
            return math.inf, peak / 1e6
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words)
    return time.perf_counter() - started, peak / 1e6

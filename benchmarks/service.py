"""`serve` on loopback: against the commands, under many clients, and over many requests."""

import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

import polars as pl
import psutil

from benchmarks.harness import GRAPHRANK, Comparison, Options, best_of, watched
from benchmarks.seasons import named, season

CLIENTS, REQUESTS = 50, 100_000


class Refused(RuntimeError):
    pass


def run(options: Options) -> Iterator[Comparison | pl.DataFrame]:
    file = options.scratch / "bench.csv"
    for size in options.sizes:
        games = named(season(size))
        games.head(-1).write_csv(file)
        with serving(file) as (host, process):
            yield from _against_commands(host, file, size)
            figures = _under_load(host, process)
            before, started = get(host, "/api/rank"), time.perf_counter()
            games.write_csv(file)
            while get(host, "/api/rank") == before:
                time.sleep(0.02)
            yield pl.DataFrame({"size": size, **figures, "change_s": time.perf_counter() - started})


@contextmanager
def serving(*words: object) -> Iterator[tuple[str, psutil.Process]]:
    """The host and port of a service of our own, and its process."""
    command = [GRAPHRANK, "serve", *map(str, words), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = next(line for line in process.stderr if line.startswith("Serving at"))
            yield said.split()[2].rstrip(",").removeprefix("http://"), psutil.Process(process.pid)
        finally:
            process.terminate()


def _against_commands(host: str, file: object, size: str) -> Iterator[Comparison]:
    pairings = (_pairing(number) for number in range(1, 100))
    asked = {
        "ranking page": (lambda: "/", ["rank"]),
        "ranking as JSON": (lambda: "/api/rank", ["rank", "--format", "json"]),
        "the same prediction": (lambda: _pairing(0), ["predict", "Team 0", "Team 200"]),
        "a new prediction": (lambda: next(pairings), ["predict", "Team 1", "Team 201"]),
    }
    for work, (address, words) in asked.items():
        get(host, address())
        seconds, _ = best_of(lambda address=address: get(host, address()))
        theirs = min(watched([GRAPHRANK, *words, file])[0] for _ in range(2))
        yield Comparison(work, size, seconds, "the command", theirs, target=20)


def _under_load(host: str, process: psutil.Process) -> dict[str, float]:
    def megabytes() -> float:
        return sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6

    def client(requests: int) -> None:
        connection = HTTPConnection(host)
        for number in range(requests):
            _answer(connection, _pairing(number % 10))

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client, [20] * CLIENTS))
        before, started = megabytes(), time.perf_counter()
        list(clients.map(client, [REQUESTS // CLIENTS] * CLIENTS))
        rate, after = REQUESTS / (time.perf_counter() - started), megabytes()
        slow = clients.submit(get, host, "/api/rank?intervals&method=massey")
        time.sleep(0.05)
        beside, _ = best_of(lambda: get(host, _pairing(0)), 1)
        slow.result()
    return {"per_second": rate, "mb_before": before, "mb_after": after, "beside_slow_s": beside}


def _pairing(number: int) -> str:
    return "/api/predict?" + urlencode(
        {"first": f"Team {number}", "second": f"Team {200 + number}"}
    )


def get(host: str, address: str) -> bytes:
    return _answer(HTTPConnection(host), address)


def _answer(connection: HTTPConnection, address: str) -> bytes:
    connection.request("GET", address)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise Refused(f"{address} gave {response.status}: {body[:200]!r}")
    return body

"""Processes that work out answers, so that a slow one holds up no others and can be stopped."""

import asyncio
import hashlib
import json
import logging
import os
import pickle
import signal
import tempfile
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from graphrank.api.site import Edition
from graphrank.core.errors import GraphrankError, StoreError
from graphrank.core.fits import fitting_once
from graphrank.core.interface import Interface, speaking
from graphrank.core.notes import held_back, warn
from graphrank.core.parallel import end_with
from graphrank.web.questions import Answer, Work, refusal

WORKERS = 4
MOST_SECONDS = 30.0
MOST_WAITING = 200
IDLE_SECONDS = 3_600  # after which a worker ends, and frees its memory
MOST_LETTERS_OF_NOTES = 3_000

_fits: dict[Any, Any] = {}  # a question reuses what an earlier one fitted to the same games


class Snapshot:
    """One state of the games, in a private file that the workers read once."""

    def __init__(self, edition: Edition) -> None:
        content = pickle.dumps(edition)
        self.version = hashlib.sha256(content).hexdigest()[:16]
        with tempfile.NamedTemporaryFile(prefix="graphrank-", delete=False) as file:
            self.path = Path(file.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            file.write(content)


class Workers:
    def __init__(self) -> None:
        # The latest used is the likeliest to be running and to hold the games.
        self._free: asyncio.LifoQueue[int] = asyncio.LifoQueue()
        self._processes = [_process() for _ in range(WORKERS)]
        self._waiting, self._closed = 0, False
        for number in reversed(range(WORKERS)):
            self._free.put_nowait(number)
        self.first_start, *_ = [process.submit(int) for process in self._processes[:2]]

    async def answer(self, work: Work, snapshot: Snapshot, keywords: dict[str, Any]) -> Answer:
        if self._waiting >= MOST_WAITING:
            return refusal(429, "Too many new questions are waiting. Ask again in a moment.")
        self._waiting += 1
        try:
            number = await asyncio.wait_for(self._free.get(), MOST_SECONDS)
        except TimeoutError:
            return refusal(429, "Other questions keep the service busy. Ask again in a moment.")
        finally:
            self._waiting -= 1
        try:
            return await self._run(number, work, snapshot.path, keywords)
        finally:
            self._free.put_nowait(number)

    def close(self) -> None:
        self._closed = True
        for process in self._processes:
            process.shutdown(kill_workers=True)

    async def _run(self, number: int, *task: Any) -> Answer:
        try:
            # A worker's start is no part of the time that a request may take.
            await asyncio.wrap_future(self._processes[number].submit(int))
            working = self._processes[number].submit(_answer, *task)
            future: asyncio.Future[Answer] = asyncio.wrap_future(working)
            future.add_done_callback(lambda done: done.cancelled() or done.exception())
            return await asyncio.wait_for(asyncio.shield(future), MOST_SECONDS)
        except TimeoutError:
            failure = refusal(
                422,
                f"The answer would take over {MOST_SECONDS:g} seconds. Ask for one `season` or "
                "`division`, or use the command line.",
            )
        except Exception as error:
            if self._closed:
                return refusal(503, "The service is stopping.")
            warn("A request failed: %r", error)
            failure = refusal(500, "graphrank failed on this request; its log says why.")
            if not isinstance(error, BrokenProcessPool):
                return failure
        stuck, self._processes[number] = self._processes[number], _process()
        await asyncio.to_thread(stuck.shutdown, kill_workers=True)
        return failure


def _process() -> Any:
    settings = {"GRAPHRANK_WORKERS": "1", "OPENBLAS_NUM_THREADS": "1"}
    settings["LOKY_MAX_MEMORY_LEAK_SIZE"] = "2e9"  # the fits that a worker keeps are no leak
    return ProcessPoolExecutor(
        1, initializer=_begin, initargs=(os.getpid(),), timeout=IDLE_SECONDS, env=settings
    )


def _begin(service: int) -> None:
    end_with(service)
    import graphrank.web.pages  # noqa: F401

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, and the service ends us


def _answer(work: Work, path: Path, keywords: dict[str, Any]) -> Answer:
    with speaking(Interface("http")), held_back() as notes, fitting_once(_fits):
        try:
            answer = work(_edition(path), keywords)
        except StoreError:
            return refusal(503, "The database cannot answer. /health says how it is.")
        except GraphrankError as error:
            return refusal(400, str(error), lasting=True)
    caveats = list(dict.fromkeys(note for level, note in notes if level == logging.WARNING))
    while len(json.dumps(caveats)) > MOST_LETTERS_OF_NOTES:
        caveats.pop()
    return answer._replace(notes=json.dumps(caveats))


@lru_cache(1)
def _edition(path: Path) -> Any:
    return pickle.loads(path.read_bytes())

"""The latest good games, and the answers already given about them."""

import asyncio
import datetime
import sys
import time
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from cachetools import LRUCache

from graphrank.api.living import LiveFiles, LiveGraph
from graphrank.api.site import Edition
from graphrank.core.errors import GraphrankError
from graphrank.core.notes import inform, warn
from graphrank.core.words import counted
from graphrank.web.questions import Answer, Question, refusal
from graphrank.web.workers import Snapshot, Workers

MOST_BYTES_KEPT = 128_000_000
SECONDS_FRESH = 10  # since the last good look
BYTES_FOR_AN_ENTRY = 50_000  # at least, which also bounds the number of entries


class Service:
    """`look` runs in one thread, and `answer` in the event loop of another."""

    def __init__(self, source: LiveFiles | LiveGraph, said: Mapping[str, Any] = {}) -> None:
        """`said` are the keywords of `serve`."""
        self.source, self._said = source, said
        while (change := source.look()) is None:  # a file is being written
            time.sleep(0.1)
        self._state = Snapshot(Edition.of(change.games, change.notes, self._said)), change.graph
        self._confirmed = time.time()
        self._trouble: str | None = None
        # Why each such pool is old, and when it last was whole.
        self._damaged = {pool: (why, self._confirmed) for pool, why in change.damaged.items()}
        self.workers = Workers()
        self._kept: LRUCache[Hashable, Answer] = LRUCache(MOST_BYTES_KEPT, _size)
        self._under_way: dict[Hashable, asyncio.Task[Answer]] = {}

    def look(self) -> None:
        """Take up a change. If it cannot be read, keep what we have, and say so once."""
        try:
            if change := self.source.look():
                snapshot = Snapshot(Edition.of(change.games, change.notes, self._said))
                is_new = snapshot.version != self.version
                self._state = snapshot if is_new else self._state[0], change.graph
                self._damaged = {
                    pool: self._damaged.get(pool, (why, self._confirmed))
                    for pool, why in change.damaged.items()
                }
                if self._trouble:
                    inform("Answers are up to date again.")
                self._trouble = None
        except (GraphrankError, OSError) as error:
            if str(error) != self._trouble:
                warn("%s\nStill serving the last good answers.", error)
            self._trouble = str(error)
        if not self._trouble:
            self._confirmed = time.time()
            self.source.tend()

    @property
    def version(self) -> str:
        return self._state[0].version

    def staleness(self, asked: Mapping[str, str]) -> tuple[str, int] | None:
        """Why an answer about the pools `asked` for is old, and by how many seconds; else None."""
        age = time.time() - self._confirmed
        if self._trouble or age > SECONDS_FRESH:
            return self.source.trouble if self._trouble else "checking them takes long", int(age)
        for pool, (why, since) in self._damaged.items():
            if all(asked.get(k, v).casefold() == v.casefold() for k, v in pool._asdict().items()):
                return why, int(time.time() - since)
        return None

    def notice(self, asked: Mapping[str, str]) -> str:
        """What a page says of its `staleness`."""
        if not (stale := self.staleness(asked)):
            return ""
        trouble, age = stale
        ago = counted(age, "second") if age < 120 else counted(age // 60, "minute")
        return f"These are the results as they stood {ago} ago, because {trouble}."

    def health(self) -> dict[str, Any]:
        """The cause in full is only in the log, as it may quote a file or name a server."""
        stale = self.staleness({"competition": ""})  # of no pool in particular
        moment = datetime.datetime.fromtimestamp(self._confirmed, datetime.UTC)
        return {
            "status": "stale" if stale else "ok",
            "source": self.source.name,
            "trouble": stale and stale[0],
            "as_of": moment.isoformat(timespec="seconds"),
            "age_seconds": int(time.time() - self._confirmed),
            "version": self.version,
            "damaged": list(map(str, self._damaged)),
            "stores_scores": self.source.stores,
        }

    async def answer(self, question: Question, pairs: Sequence[tuple[str, str]]) -> Answer:
        """Those who ask the same at once share one piece of work."""
        snapshot, graph = self._state
        pairs = question.heeded(pairs)
        key = question.path, snapshot.version, graph * question.of_graph, *pairs
        if (kept := self._kept.get(key)) is not None:
            return kept
        if key not in self._under_way:
            try:
                keywords = question.keywords(pairs)
            except GraphrankError as error:
                return refusal(400, str(error))
            working = self.workers.answer(question.work, snapshot, keywords)
            self._under_way[key] = asyncio.create_task(working)
            self._under_way[key].add_done_callback(lambda _: self._keep(key))
        return await asyncio.shield(self._under_way[key])

    def _keep(self, key: Hashable) -> None:
        task = self._under_way.pop(key)
        answer = None if task.cancelled() else task.result()
        if answer and answer.lasting and _size(answer) <= MOST_BYTES_KEPT:
            self._kept[key] = answer


def _size(answer: Answer) -> int:
    return max(BYTES_FOR_AN_ENTRY, sys.getsizeof(answer.text))

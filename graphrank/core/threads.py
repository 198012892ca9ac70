"""Array work on several cores at once, as numpy and scipy compute without Python's lock.

How work is cut up never depends on the cores, so every machine gets the same digits.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")

FEWEST_ENTRIES = 100_000  # less work is done before another thread has woken
BATCH = 32_768  # entries, whose temporary arrays stay in the processor's cache
MOST_THREADS = 8  # beyond these, memory is the limit


def together(entries: float, *jobs: Callable[[], Result]) -> list[Result]:
    """The results of independent jobs, which go through about so many array entries in all."""
    if entries < FEWEST_ENTRIES or len(jobs) < 2 or (helpers := _helpers()) is None:
        return [job() for job in jobs]
    offers = [helpers.submit(job) for job in jobs[1:]]
    try:
        # Taking back what nobody has begun lets jobs share out work of their own without deadlock.
        own = {0: jobs[0]()}
        own |= {at: jobs[at]() for at, offer in enumerate(offers, 1) if offer.cancel()}
        return [own[at] if at in own else offers[at - 1].result() for at in range(len(jobs))]
    finally:
        for offer in offers:
            offer.cancel()


def in_batches(work: Callable[[slice], Result], count: int, size: int = BATCH) -> list[Result]:
    """`work` of each batch of so many entries, in order."""
    batches = (slice(start, start + size) for start in range(0, count, size))
    return together(count, *(partial(work, batch) for batch in batches))


def batchwise(work: Callable[[slice], Sequence[np.ndarray]], count: int) -> Sequence[np.ndarray]:
    """The arrays that `work` gives for a slice of so many entries, for all of them."""
    first = work(slice(0, BATCH))
    if count <= BATCH:
        return first
    whole = [np.empty((count, *each.shape[1:]), each.dtype) for each in first]

    def fill(batch: slice) -> None:
        for column, values in zip(whole, work(batch) if batch.start else first, strict=True):
            column[batch] = values

    in_batches(fill, count)
    return whole


@cache
def _helpers() -> ThreadPoolExecutor | None:
    threads = min(int(os.environ.get("GRAPHRANK_WORKERS") or os.cpu_count() or 1), MOST_THREADS)
    return ThreadPoolExecutor(threads - 1) if threads > 1 else None

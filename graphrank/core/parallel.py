"""The one seam for independent tasks: this process, the local cores, or a Dask cluster."""

import operator
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from graphrank.core.interface import Interface, in_use, speaking
from graphrank.core.notes import Note, give, held_back
from graphrank.core.progress import progress
from graphrank.core.threads import workers

Task = TypeVar("Task")
Result = TypeVar("Result")
Job = Callable[[], Any]
Offer = Callable[[Job], Job]

# Starting workers and importing the libraries in each takes about a second.
SECONDS_WORTH_SHARING = 4.0
SECONDS_TO_SAMPLE = 0.5
SECONDS_BETWEEN_LOOKS = 0.25
MOST_BATCHES = 64

_cluster: ContextVar[Executor | None] = ContextVar("cluster", default=None)
_in_task: ContextVar[bool] = ContextVar("in_task", default=False)


@contextmanager
def running_on(executor: Executor) -> Iterator[None]:
    """Within this block, independent tasks go to `executor`."""
    token = _cluster.set(executor)
    try:
        yield
    finally:
        _cluster.reset(token)


def run_all(
    function: Callable[[Task], Result], tasks: Sequence[Task], label: str = "Working"
) -> list[Result]:
    """`function` of each task, in order. Tasks carry their seeds, so any process gives the same."""
    if _in_task.get() or len(tasks) < 2:
        return [function(task) for task in tasks]
    results: list[Result] = []
    notes: list[Note] = []
    try:
        with progress(label, len(tasks)) as advance:
            for batch, said in _batches(partial(_run, in_use(), function), tasks):
                results += batch
                notes += said
                advance(len(batch))
    finally:
        give(notes)
    return results


def _batches(run: Callable[[Sequence[Task]], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """`run` of one task at a time, here, and then of the rest in batches, elsewhere."""
    executor, started, done = _cluster.get(), time.perf_counter(), 0
    while executor is None and done < len(tasks):
        yield run([tasks[done]])
        done += 1
        executor = _local_cores(time.perf_counter() - started, done, len(tasks))
    if executor is not None:
        size = -(-(len(tasks) - done) // MOST_BATCHES)
        yield from executor.map(
            run, [tasks[at : at + size] for at in range(done, len(tasks), size)]
        )


def _run(
    interface: Interface, function: Callable[[Task], Result], tasks: Sequence[Task]
) -> tuple[list[Result], list[Note]]:
    token = _in_task.set(True)
    try:
        with speaking(interface), held_back() as notes:  # a worker speaks to the same user
            return [function(task) for task in tasks], notes
    finally:
        _in_task.reset(token)


def _local_cores(elapsed: float, done: int, total: int) -> Executor | None:
    """Worker processes, once the tasks so far show that the rest would repay starting them."""
    left = total - done
    if elapsed < SECONDS_TO_SAMPLE or left < 2 or elapsed / done * left < SECONDS_WORTH_SHARING:
        return None
    import loky

    if (count := workers(loky.cpu_count())) < 2:
        return None
    executor: Executor = loky.get_reusable_executor(min(count, left), **_of_workers())
    return executor


def _of_workers() -> dict[str, Any]:
    one_thread = ["OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "GRAPHRANK_WORKERS"]
    return {
        "env": dict.fromkeys(one_thread, "1"),
        "initializer": end_with,
        "initargs": [os.getpid()],
    }


def kept_here(job: Job) -> Job:
    return job


@contextmanager
def spare_core(module: str, is_wanted: bool) -> Iterator[Offer]:
    """Start a worker, which imports `module` meanwhile. Yield a function that offers it a job.

    The offer returns a function for the result, which does the job itself if the worker has not
    begun it or has failed at it, as it does with a plug-in that it lacks.
    """
    from multiprocessing import parent_process

    if not is_wanted or _cluster.get() or parent_process() or workers(os.cpu_count() or 1) < 2:
        yield kept_here
        return
    import loky

    def offer(job: Job) -> Job:
        task = partial(_run, in_use(), operator.call, [job])
        sent = feeder.submit(lambda: worker.submit(task).result())  # singly, so that the rest wait

        def result() -> Any:
            if sent.cancel() or sent.exception():
                return job()
            (value,), notes = sent.result()
            give(notes)
            return value

        return result

    worker, feeder = loky.ProcessPoolExecutor(1, **_of_workers()), ThreadPoolExecutor(1)
    try:
        worker.submit(exec, f"import {module}")
        yield offer
    finally:
        feeder.shutdown(wait=False, cancel_futures=True)
        worker.shutdown(kill_workers=True)


def end_with(pid: int) -> None:
    """End this worker process as soon as that one ends, even if it was killed outright."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            command = psutil.Process(pid)
            while command.is_running() and command.status() != psutil.STATUS_ZOMBIE:
                time.sleep(SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

"""Cutting graphrank short: as a process of its own, or before one of its transactions."""

import subprocess
import sys
import time

import psutil
import pytest

from graphrank.store.database import Database

# Tiny transactions let a small file be caught part-way.
IN_SMALL_STEPS = """
from graphrank.cli.main import main
from graphrank.store import writeback, writing
writing.ROWS_PER_BATCH = writeback.NODES_PER_TRANSACTION = 10
main()
"""


def start(*arguments, **keywords):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | keywords
    command = [sys.executable, "-c", IN_SMALL_STEPS, *map(str, arguments)]
    return subprocess.Popen(command, text=True, **pipes)


def finish(process):
    """Its exit code and standard error, which never holds a traceback."""
    _, errors = process.communicate(timeout=180)
    assert "Traceback" not in errors, errors
    return process.returncode, errors


def wait_until(condition, pause=0.02):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)


def servers_of(home):
    return [
        process.pid
        for process in psutil.process_iter(["cmdline"])
        if f"--home-dir={home.folder}" in (process.info["cmdline"] or [])
    ]


class KilledError(Exception):
    pass


def dies(after, work):
    """Whether `work` got as far as the transaction that it was not allowed."""
    write, left = Database.write_together, iter(range(after))

    def mortal(database, statements):
        if next(left, None) is None:
            raise KilledError
        return write(database, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "write_together", mortal)
        try:
            work()
        except KilledError:
            return True
    return False

"""Copying the private server's graph to one file, and back. The file is a Neo4j dump."""

import datetime
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphrank.core.atomic import replacing
from graphrank.core.errors import ServerError
from graphrank.core.notes import inform
from graphrank.localdb import java
from graphrank.localdb.home import Home
from graphrank.localdb.lifecycle import Address, ensure_running, stop
from graphrank.localdb.settings import ANY_PORTS

DATABASE = "neo4j"


def holds_graph(home: Home) -> bool:
    return (home.data / "databases" / DATABASE).exists() or home.restored_data.exists()


def dated(stem: str) -> str:
    return f"{stem}-{datetime.datetime.now():%Y%m%d-%H%M%S}.dump"


def swap_in(home: Home, data: Path) -> Path | None:
    """Give a stopped server this data folder; return the backup made of the graph it had."""
    replaced = None
    if holds_graph(home):
        replaced = home.folder / dated("before-restore")
        try:
            dump(home, replaced)
        except ServerError as error:
            raise ServerError(
                f"{error} Nothing was restored. If the present graph is beyond saving, "
                f"move {home.data} away and restore again."
            ) from None
    home.settle_restore()
    data.rename(home.restored_data)
    home.settle_restore()
    return replaced


def dump(home: Home, target: Path) -> None:
    """Copy a stopped server's graph to this file."""
    home.settle_restore()
    with replacing(target) as draft:
        written = draft.with_name(f"{DATABASE}.dump").absolute()
        command = ("database", "dump", DATABASE, f"--to-path={written.parent}", "--verbose")
        try:
            java.admin(home, "back up the graph", *command)
        except ServerError:
            # After a crash, only a start replays the transaction log.
            ensure_running(home)
            stop(home)
            written.unlink(missing_ok=True)
            java.admin(home, "back up the graph", *command)
        written.replace(draft)


@contextmanager
def tried(home: Home, file: Path, check: Callable[[Address], object]) -> Iterator[Path]:
    """The data folder of a server that opened this backup and passed `check`, with our password."""
    trial = home.trial
    inform(f"Checking {file}.")
    with home.lock("restore"):
        stop(trial)  # a restore that was killed may have left one
        shutil.rmtree(trial.folder, ignore_errors=True)
        try:
            trial.folder.mkdir(mode=0o700)
            java.configure(trial, ANY_PORTS)
            shutil.copyfile(file, trial.folder / f"{DATABASE}.dump")
            command = ("database", "load", DATABASE, f"--from-path={trial.folder}", "--verbose")
            java.admin(trial, f"read {file} as a backup; nothing was changed", *command)
            if home.password_file.exists():
                shutil.copy(home.password_file, trial.password_file)
            check(ensure_running(trial))
            stop(trial)
            yield trial.data
        finally:
            stop(trial)
            shutil.rmtree(trial.folder, ignore_errors=True)

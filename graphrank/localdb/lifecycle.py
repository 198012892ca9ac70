"""Starting, finding and stopping the private server."""

import json
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil

from graphrank.core.errors import ServerError, StoreError
from graphrank.core.interface import worded
from graphrank.core.notes import inform
from graphrank.localdb import java
from graphrank.localdb.home import Home, write_private
from graphrank.localdb.settings import LOOPBACK, USUAL_PORTS, Ports, free_ports

START_SECONDS = 600  # recovering a large graph after a crash can take minutes
STOP_SECONDS = 120
LAUNCHES = 3
STARTED = " Started."


@dataclass(frozen=True)
class Address:
    bolt_uri: str
    http_url: str
    password: str = field(repr=False)
    username: str = "neo4j"


@dataclass(frozen=True)
class Status:
    running: bool
    pid: int | None
    bolt_uri: str | None
    http_url: str | None
    folder: Path


class Record(NamedTuple):
    """The last launch. It outlives the server, so that a restart keeps the same ports."""

    pid: int
    bolt: int
    http: int
    ready: bool = False

    def urls(self) -> tuple[str, str]:
        return f"bolt://{LOOPBACK}:{self.bolt}", f"http://{LOOPBACK}:{self.http}"


def ensure_running(home: Home | None = None) -> Address:
    """The address of the private server, which is fetched and started if need be."""
    home = home or Home.at()
    with home.lock():
        record = _running(home)
        if not (record and home.password_file.exists() and _await_ready(home, record)):
            record = _start(home)
        return Address(*record.urls(), _password(home))


def address() -> Address:
    """The private server's address, without starting it."""
    home = Home.at()
    if (record := _running(home)) and record.ready and home.password_file.exists():
        return Address(*record.urls(), _password(home))
    raise StoreError(f"The private Neo4j is stopped. {_command('start')} starts it.")


def stop(home: Home | None = None) -> bool:
    """Stop the private server, and say whether it was running."""
    home = home or Home.at()
    if not home.folder.exists():
        return _end_servers(home, psutil.Process.kill)
    with home.lock():
        if home.trial.folder.exists():
            stop(home.trial)  # a restore that was killed may have left it running
        return _end_servers(home, psutil.Process.terminate)


def restart(failed: int | None) -> Address:
    """Replace the server with this pid, unless another command has done so already.

    After a failed write, as on a full disk, Neo4j runs on but refuses all work.
    """
    home = Home.at()
    with home.lock():
        if status(home).pid == failed:
            stop(home)
        return ensure_running(home)


def status(home: Home | None = None) -> Status:
    home = home or Home.at()
    if record := _running(home):
        return Status(True, record.pid, *record.urls(), home.folder)
    return Status(False, None, None, None, home.folder)


def _start(home: Home) -> Record:
    # A server that we have no record of, as when its folder was deleted, must write no more.
    _end_servers(home, psutil.Process.kill)
    home.require_room()
    last = _record(home)
    ports = free_ports(*([Ports(last.bolt, last.http)] if last else []), USUAL_PORTS)
    java.configure(home, ports)
    home.settle_restore()
    _prepare_data(home)
    _set_password(home)
    inform("Starting Neo4j. It stays up until %s.", _command("stop"))
    for _ in range(LAUNCHES):
        record = Record(java.launch(home), *ports)
        write_private(home.record_file, json.dumps(record._asdict()))
        if _await_ready(home, record):
            return record
        if "already in use" not in _output(home):
            break
        ports = free_ports()  # another program took ours while Java was starting
        java.configure(home, ports)
    raise ServerError(f"Neo4j did not start. {java.cause(_output(home))} Its log is {home.log}")


def _command(verb: str) -> str:
    return worded(cli=f"`graphrank db {verb}`", python=f"`graphrank db {verb}` in a shell")


def _prepare_data(home: Home) -> None:
    """Neo4j cannot recover from a first start that was cut short, so that one begins afresh."""
    if home.unused_mark.exists() and STARTED not in _output(home):
        shutil.rmtree(home.data)
    home.unused_mark.unlink(missing_ok=True)
    if not home.data.exists():
        home.log.write_text("")
        home.data.mkdir()
        home.unused_mark.touch()


def _set_password(home: Home) -> None:
    if not home.password_file.exists():
        # Nobody can sign in without the file. Users live in the system database, which holds
        # nothing else of ours and is made anew; the graph is another database.
        for part in ("databases/system", "transactions/system"):
            shutil.rmtree(home.data / part, ignore_errors=True)
        write_private(home.password_file, secrets.token_hex(16) + "\n")
    if not (home.data / "databases" / "system").exists():
        (home.data / "dbms" / "auth.ini").unlink(missing_ok=True)
        java.admin(home, "set Neo4j's password", "dbms", "set-initial-password", _password(home))


def _password(home: Home) -> str:
    return home.password_file.read_text(encoding="utf-8").strip()


def _await_ready(home: Home, record: Record) -> bool:
    """Wait for a launch, ours or an interrupted command's. False if the server ended."""
    if record.ready:
        return True
    deadline = time.monotonic() + START_SECONDS
    while STARTED not in _output(home):
        if not _is_server(home, record.pid):
            return False
        try:
            home.require_room()
        except ServerError:
            _end_servers(home, psutil.Process.kill)  # it could not even log that it has failed
            raise
        if time.monotonic() > deadline:
            raise ServerError(
                f"Neo4j is not ready after {START_SECONDS} s. Its log is {home.log}. "
                f"Try again, or end it with {_command('stop')}."
            )
        time.sleep(0.05)
    home.unused_mark.unlink(missing_ok=True)
    write_private(home.record_file, json.dumps(record._replace(ready=True)._asdict()))
    return True


def _output(home: Home) -> str:
    return home.log.read_text(encoding="utf-8", errors="replace") if home.log.exists() else ""


def _record(home: Home) -> Record | None:
    try:
        written = json.loads(home.record_file.read_text())
        pid, bolt, http, ready = (int(written[name]) for name in Record._fields)
        return Record(pid, bolt, http, bool(ready))
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return None


def _running(home: Home) -> Record | None:
    record = _record(home)
    return record if record and _is_server(home, record.pid) else None


def _is_server(home: Home, pid: int) -> bool:
    """Pids are reused, so we trust only our own user's process with this home's command line."""
    signature = java.signature(home)
    try:
        process = psutil.Process(pid)
        return (
            process.cmdline()[-len(signature) :] == signature
            and process.username() == psutil.Process().username()
        )
    except (psutil.Error, ValueError):
        return False


def _end_servers(home: Home, signal: Callable[[psutil.Process], None]) -> bool:
    servers = [process for process in psutil.process_iter() if _is_server(home, process.pid)]
    for server in servers:
        with suppress(psutil.NoSuchProcess):
            signal(server)
            deadline = time.monotonic() + STOP_SECONDS
            # Where nothing reaps it, an ended server stays listed, with one thread.
            while server.status() != psutil.STATUS_ZOMBIE or server.num_threads() > 1:
                if time.monotonic() > deadline:
                    server.kill()  # safe: the transaction log holds all that was committed
                time.sleep(0.02)
    return bool(servers)

"""The spare server. A start takes seconds, so each one serves several checks.

Every test can run alone, but in the order of the files each finds the server as it needs it.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from graphrank.localdb import browser, java, lifecycle, settings
from graphrank.localdb.home import Home
from graphrank.store.database import connect
from tests.helpers import JAVA_OPTIONS


@pytest.fixture(scope="session")
def spare_folder(tmp_path_factory):
    """A home that these tests may break, with a name that needs quoting."""
    folder = tmp_path_factory.mktemp("server") / "Zoë's home #1"
    # Ports of its own: while it restarts, another test's new server could take the usual ones.
    home = Home.at(folder)
    with home.lock():
        record = lifecycle.Record(-1, *settings.free_ports())
        home.record_file.write_text(json.dumps(record._asdict()))
    yield folder
    lifecycle.stop(home)


@pytest.fixture(scope="session")
def class_archives(tmp_path_factory):
    """Java's own classes, and Neo4j's once they are saved. They take a third off each start."""
    folder = tmp_path_factory.mktemp("classes")
    base, top = folder / "java.jsa", folder / "neo4j.jsa"
    command = [java.runtime(), "-Xshare:dump", f"-XX:SharedArchiveFile={base}"]
    subprocess.run(command, check=True, capture_output=True)
    return base, top


@pytest.fixture
def home(spare_folder, class_archives, monkeypatch):
    base, top = class_archives
    archives = f"{base}{os.pathsep}{top}" if top.exists() else base
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"{JAVA_OPTIONS} -XX:SharedArchiveFile={archives}")
    if not top.exists():
        recording = [*settings.java_options(), "-XX:+RecordDynamicDumpInfo"]
        monkeypatch.setattr(java, "java_options", lambda: recording)
    monkeypatch.setenv("GRAPHRANK_HOME", str(spare_folder))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    # Java saves no classes from a class path that begins with a folder, as with our Browser.
    monkeypatch.setattr(browser, "dressed", lambda _: [])
    yield Home.at()
    pid = None if top.exists() else lifecycle.status().pid
    if pid and "-XX:+RecordDynamicDumpInfo" in psutil.Process(pid).cmdline():
        monkeypatch.delenv("JAVA_TOOL_OPTIONS")
        jcmd = Path(java.runtime()).with_name("jcmd")
        subprocess.run([jcmd, str(pid), "VM.cds", "dynamic_dump", top], capture_output=True)


@pytest.fixture
def private(home, monkeypatch):
    """An empty graph on the spare server, which restarts without its web server to save time."""
    monkeypatch.setitem(settings.SETTINGS, "server.http.enabled", "false")
    connect().write("MATCH (n) DETACH DELETE n")
    return connect()


@pytest.fixture
def spawn():
    """Start Python in a process of its own, where no file can grow past `room` bytes."""
    children = []

    def spawn(*arguments, room=None):
        def fill_disk():
            import resource

            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        # With little room, Python would leave cut bytecode for every later process to trip over.
        child = subprocess.Popen(
            [sys.executable, *["-B"] * (room is not None), *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,  # as a terminal's job, which Ctrl-C reaches as a whole
            preexec_fn=None if room is None else fill_disk,
        )
        children.append(child)
        return child

    yield spawn
    for child in children:
        with child:
            child.kill()

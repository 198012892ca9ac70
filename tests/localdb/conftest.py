"""The spare server. A start takes seconds, so each one serves several checks.

Every test can run alone, but in the order of the files each finds the server as it needs it.
"""

import json
import subprocess
import sys

import pytest

from graphrank.localdb import lifecycle
from graphrank.localdb.home import Home
from graphrank.localdb.settings import free_ports
from graphrank.store.database import connect


@pytest.fixture(scope="session")
def spare_folder(tmp_path_factory):
    """A home that these tests may break, with a name that needs quoting."""
    folder = tmp_path_factory.mktemp("server") / "Zoë's home #1"
    # Ports of its own: while it restarts, another test's new server could take the usual ones.
    home = Home.at(folder)
    with home.lock():
        home.record_file.write_text(json.dumps(lifecycle.Record(-1, *free_ports())._asdict()))
    yield folder
    lifecycle.stop(home)


@pytest.fixture
def home(spare_folder, monkeypatch):
    monkeypatch.setenv("GRAPHRANK_HOME", str(spare_folder))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    return Home.at()


@pytest.fixture
def private(home):
    """An empty graph on the spare server."""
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

        child = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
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

"""Fetching, from a made-up Maven repository on loopback."""

import hashlib
import os
import random
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from graphrank.core.errors import ServerError
from graphrank.localdb import jars
from graphrank.localdb.java import JAR_LIST

CONTENTS = {
    "/org/example/core/1.0/core-1.0.jar": b"core",
    "/org/example/native/2.0/native-2.0-linux.jar": random.Random(0).randbytes(200_000),
}
CORE, NATIVE = CONTENTS
FETCH = "import sys, pathlib, graphrank.localdb.jars as j; j.fetch(pathlib.Path(sys.argv[1]))"


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        server, body = self.server, CONTENTS.get(self.path)
        fault = server.faults.pop(0) if self.path == NATIVE and server.faults else None
        if body is None or fault == "missing":
            self.send_error(404)
            return
        server.served.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        half = body[: len(body) // 2]
        self.wfile.write({None: body, "corrupt": body[::-1]}.get(fault, half))
        if fault == "stall":
            server.stalled.set()
            server.released.wait(60)

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Repository)
    server.faults, server.served = [], []
    server.stalled, server.released = threading.Event(), threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    mirror = f"http://someone:made-up-secret@127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("GRAPHRANK_MAVEN_MIRROR", mirror)
    monkeypatch.setenv("GRAPHRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def jar_list(tmp_path):
    sums = [hashlib.sha256(body).hexdigest() for body in CONTENTS.values()]
    path = tmp_path / "example.txt"
    path.write_text(f"{sums[0]} org.example:core:1.0\n{sums[1]} org.example:native:2.0:linux\n")
    return path


def cached():
    return [path.read_bytes() for path in sorted(jars.cache().glob("*/*.jar"))]


def assert_next_run_works(jar_list):
    assert CONTENTS[NATIVE] not in cached()
    assert set(cached()) <= {CONTENTS[CORE]}
    folder = jars.fetch(jar_list)
    assert cached() == list(CONTENTS.values())
    assert not [path for path in folder.iterdir() if path.is_dir()]


def test_jars_are_fetched_from_the_mirror_once(repository, jar_list):
    assert jars.fetch(jar_list) == jars.fetch(jar_list)
    assert cached() == list(CONTENTS.values())
    assert sorted(repository.served) == [CORE, NATIVE]


def test_a_passing_fault_is_retried(repository, jar_list):
    repository.faults = ["cut", "corrupt"]
    jars.fetch(jar_list)
    assert cached() == list(CONTENTS.values())


@pytest.mark.parametrize(
    ("fault", "words"),
    [("cut", "transfer failed"), ("corrupt", "wrong checksum"), ("missing", "lacks it")],
)
def test_a_bad_download_never_enters_the_cache(repository, jar_list, fault, words):
    repository.faults = [fault] * jars.ATTEMPTS
    with pytest.raises(ServerError, match=f"native-2.0-linux.jar.*{words}") as raised:
        jars.fetch(jar_list)
    assert "made-up-secret" not in str(raised.value)
    assert raised.value.__context__ is None
    assert_next_run_works(jar_list)


def test_a_jar_damaged_in_the_cache_is_fetched_again(repository, jar_list):
    next(jars.fetch(jar_list).glob("*core*")).write_bytes(b"cor")
    jars.fetch(jar_list)
    assert cached() == list(CONTENTS.values())
    assert repository.served.count(NATIVE) == 1


def test_a_full_disk_leaves_no_cut_jar(repository, jar_list, spawn):
    child = spawn("-c", FETCH, jar_list, room=100_000)
    assert "File too large" in child.communicate()[0]
    assert_next_run_works(jar_list)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_ends_at_once(repository, jar_list, spawn, ending):
    repository.faults = ["stall"]
    child = spawn("-c", FETCH, jar_list)
    assert repository.stalled.wait(60)
    os.killpg(child.pid, ending)
    assert child.wait(15) != 0
    assert_next_run_works(jar_list)


def test_two_fetches_at_once_download_once(repository, jar_list, spawn):
    children = [spawn("-c", FETCH, jar_list) for _ in range(2)]
    assert [child.wait() for child in children] == [0, 0]
    assert sorted(repository.served) == [CORE, NATIVE]


@pytest.mark.parametrize(
    "path", [JAR_LIST, *Path(__file__).parents[2].glob("[bt]*/*-[0-9]*.txt")], ids=lambda p: p.name
)
def test_each_list_pins_one_version_of_each_jar(path):
    listed = jars.read_list(path)
    assert len({(jar.group, jar.artifact, jar.classifier) for jar in listed}) == len(listed) > 100
    assert all(len(bytes.fromhex(jar.sha256)) == 32 for jar in listed)

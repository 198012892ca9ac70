"""Commands whose server is killed, stopped or replaced under them."""

import json
import os
import signal
import socket
import time
from functools import partial

import pytest

import graphrank
from graphrank.localdb import backups, java, lifecycle, settings
from graphrank.store import clock
from graphrank.store.database import connect
from tests.store.processes import finish, servers_of, start, wait_until
from tests.store.snapshots import stale, value, whole_graph
from tests.store.test_faults import cut_short, season  # noqa: F401
from tests.web.conftest import running

eventually = partial(wait_until, pause=0.3)  # on a cold server, each look is dear
ONE_LESS = "MATCH (:Team {division: 'D0'})-[r:BEAT]->() WITH r LIMIT 1 DELETE r"


def test_a_crash_during_a_load_loses_nothing_in_the_graph_or_its_backup(
    private,
    season,  # noqa: F811
    home,
    spawn,
    run,
    tmp_path,
):
    def crash(loader):
        os.kill(lifecycle.status().pid, signal.SIGKILL)
        loader.wait()
        wait_until(lambda: not servers_of(home))

        bystander = spawn("-c", "import time; time.sleep(600)")  # which has been given its pid
        record = json.loads(home.record_file.read_text())
        home.record_file.write_text(json.dumps(record | {"pid": bystander.pid}))
        assert "stopped" in run("db", "status").stdout
        assert "was not running" in run("db", "stop").stdout

        # The backup needs a start, whose port is taken after we have found it free.
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            pytest.MonkeyPatch.context() as patch,
        ):
            taken = settings.Ports(listener.getsockname()[1], settings.free_ports().http)
            offers = iter([taken, settings.Ports(record["bolt"], record["http"])])
            patch.setattr(lifecycle, "free_ports", lambda *_: next(offers))
            run("db", "backup", tmp_path / "neo4j.dump")
        assert next(offers, None) is None
        assert json.loads(home.record_file.read_text())["bolt"] != taken.bolt
        assert bystander.poll() is None

        command = ("database", "load", backups.DATABASE, f"--from-path={tmp_path}")
        java.admin(home, "load", *command, "--overwrite-destination")

    errors = cut_short(private, season(1000, 2), crash)
    assert "does not answer" in errors or "cut off from Neo4j" in errors  # by when it fell


def test_a_service_and_a_watch_outlast_a_stop_and_a_restore_cut_short(
    private,
    season,  # noqa: F811
    home,
    tmp_path,
):
    def games():
        return sum(pool["wins"] + pool["draws"] / 2 for pool in service.get("/api/rank").json())

    graphrank.load(season(60, 2))
    untouched = "MATCH (r:GraphrankRun {division: 'D1', property: 'colley'}) RETURN r.at"
    ran_at = value(private, untouched)
    watcher = start("recompute", "--watch", "--interval", "0.1")
    try:
        with running() as service:
            private.write(ONE_LESS)
            eventually(lambda: not stale(private) and games() == 59)
            before = whole_graph(private)
            assert lifecycle.stop()
            assert servers_of(home) == []
            eventually(lambda: service.get("/health").json()["status"] == "stale")
            assert service.get("/api/query/top").status_code == 503
            graphrank.restore(graphrank.backup(tmp_path))
            assert games() == 59
            assert not lifecycle.status().running

            # As if the restore had been cut short, with the old graph half deleted.
            home.data.rename(home.restored_data)
            (home.data / "databases").mkdir(parents=True)
            assert whole_graph(connect()) == before

            connect().write(ONE_LESS)
            eventually(lambda: not stale(connect()) and games() == 58)
            eventually(lambda: service.get("/health").json()["status"] == "ok")

            def is_at_rest():
                position = clock.position(connect())
                time.sleep(1.5)
                return clock.position(connect()) == position

            eventually(is_at_rest)
            assert clock.outlasts_our_writes(clock.edit_clock(connect()))
    finally:
        watcher.terminate()
    assert finish(watcher)[0] == 0
    assert value(connect(), untouched) == ran_at

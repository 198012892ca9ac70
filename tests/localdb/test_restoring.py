"""Backup and restore, on the real private server. Tests that need it running come first."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphrank
from graphrank.api import living
from graphrank.localdb import backups, java, lifecycle
from graphrank.localdb.settings import SETTINGS
from graphrank.store.database import FORMAT, Database, connect
from graphrank.web.service import SECONDS_FRESH, Service
from tests.store.test_migration import FOLDER, rebuild

NODES = "MATCH (n) RETURN [id(n), labels(n), properties(n)] AS part ORDER BY id(n)"
EDGES = "MATCH (a)-[r]->(b) RETURN [id(a), r, id(b)] AS part ORDER BY id(r)"
SCHEMA = "SHOW INDEXES YIELD name, state, owningConstraint RETURN * ORDER BY name"


def whole_graph():
    return [graphrank.query(cypher).rows() for cypher in (NODES, EDGES, SCHEMA)]


def store_files(home):
    return {path: path.read_bytes() for path in home.data.rglob("*") if path.is_file()}


def test_format_1_is_backed_up_first_and_restored_whole_and_a_newer_one_is_refused(
    private, home, run
):
    rebuild(private)
    with private.exclusive():  # makes the lock's nodes, as the load would before its backup
        before, password = whole_graph(), lifecycle.ensure_running().password
    summary = graphrank.load(FOLDER / "league.csv", recompute=False)
    assert summary.select("new", "corrected", "withdrawn").sum().row(0) == (0, 0, 0)
    (saved,) = home.folder.glob("before-format-2-*.dump")

    newer = "MATCH (s:GraphrankStore), (t:Team) SET s.format = $format DETACH DELETE t"
    graphrank.query(newer, write=True, format=FORMAT + 1)
    said = run("db", "restore", saved).stdout
    assert lifecycle.status().running
    assert lifecycle.ensure_running().password == password
    assert (connect().format(), whole_graph()) == (1, before)

    replaced = max(home.folder.glob("before-restore-*.dump"))
    assert str(replaced) in said
    assert "Upgrade graphrank" in run("db", "restore", replaced, code=1).stderr
    assert whole_graph() == before


def back_up_behind_a_writer(database, file):
    """The backup must wait for the writer, and then start the server again."""
    before = lifecycle.status().pid
    waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
    with ThreadPoolExecutor() as pool:
        with database.exclusive():
            copying = pool.submit(graphrank.backup, file)
            while not database.read(waiting):
                assert not copying.done()
                time.sleep(0.02)
            assert lifecycle.status().pid == before
        assert copying.result().stat().st_size > 0
    assert lifecycle.status().pid not in (None, before)


def test_a_service_follows_its_database_back_to_a_backup_and_needs_no_right_to_write(
    private, home, write, tmp_path, monkeypatch
):
    def look():
        service.look()
        service.look()  # the first, on a cold server, may take so long that it is stale already
        return service.health()

    graphrank.load(write("winner,loser a,b b,c a,c"), recompute=False)
    back_up_behind_a_writer(private, tmp_path / "neo4j.dump")
    connect().write("MATCH (:Team {name: 'b'})-[game:BEAT]->() DELETE game")
    address = lifecycle.ensure_running()
    monkeypatch.setenv("NEO4J_URI", address.bolt_uri.replace("bolt", "neo4j"))  # uses bookmarks
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    monkeypatch.setattr(living, "REST_PER_LOOK", 0)
    service = Service(living.LiveGraph({}))
    before = look()
    assert (before["status"], before["stores_scores"]) == ("ok", True)
    assert len(service.source._last.games) == 2
    later = time.time() + 2 * SECONDS_FRESH
    with monkeypatch.context() as patch:  # as when a look hangs
        patch.setattr(time, "time", lambda: later)
        assert service.health()["status"] == "stale"

    lifecycle.stop()
    command = ("database", "load", backups.DATABASE, f"--from-path={tmp_path}")
    java.admin(home, "load", *command, "--overwrite-destination")
    monkeypatch.setitem(SETTINGS, "server.databases.read_only", backups.DATABASE)
    try:
        lifecycle.ensure_running()
        with pytest.warns(graphrank.GraphrankWarning, match="No scores are stored"):
            after = look()
        assert (after["status"], after["stores_scores"]) == ("ok", False)
        assert len(service.source._last.games) == 3
        monkeypatch.setattr(Database, "exclusive", None)  # the lock is not tried again
        assert look()["status"] == "ok"
    finally:
        lifecycle.stop()
    service.workers.close()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backups") / 'Zoë\'s "best" #1'
    folder.mkdir()
    return folder


@pytest.fixture
def backup(home, folder, run):
    if not any(folder.iterdir()):
        if not backups.holds_graph(home):
            lifecycle.ensure_running()
        lifecycle.stop()
        run("db", "backup", folder)
    (file,) = folder.iterdir()
    return file


def test_a_backup_never_replaces_a_file_unasked(backup, run):
    before = backup.read_bytes()
    assert "--force" in run("db", "backup", backup, code=1).stderr
    assert backup.read_bytes() == before


def flipped(dump):
    middle = len(dump) // 2
    return dump[:middle] + bytes([dump[middle] ^ 1]) + dump[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"winner,loser\n", lambda dump: dump[: len(dump) // 2], flipped],
    ids=["another file", "cut", "one bit"],
)
def test_a_bad_backup_changes_nothing(backup, home, tmp_path, run, damage):
    lifecycle.stop()
    before = store_files(home)
    (tmp_path / "bad.dump").write_bytes(damage(backup.read_bytes()))
    assert "nothing was changed" in run("db", "restore", tmp_path / "bad.dump", code=1).stderr
    assert store_files(home) == before
    assert not home.trial.folder.exists()


def test_a_full_disk_leaves_no_backup_that_looks_whole(backup, tmp_path, monkeypatch, run):
    def no_room(_):
        raise OSError(28, "No space left on device")

    lifecycle.stop()
    (tmp_path / "old.dump").write_text("an older backup")
    monkeypatch.setattr(os, "fsync", no_room)
    assert "Free some space" in run("db", "backup", tmp_path / "old.dump", "--force", code=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["an older backup"]


def test_there_must_be_something_to_copy(tmp_path, monkeypatch, run):
    monkeypatch.setenv("GRAPHRANK_HOME", str(tmp_path))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    assert "no graph" in run("db", "backup", tmp_path, code=1).stderr
    assert "no file" in run("db", "restore", tmp_path / "absent.dump", code=1).stderr


def test_another_server_is_not_mistaken_for_the_private_one(backup, monkeypatch, run):
    monkeypatch.setenv("NEO4J_URI", "bolt://db.invalid")
    for command in ("backup", "restore"):
        assert "private server only" in run("db", command, backup, code=1).stderr

import gc
import os
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import settings

from graphrank.cli.main import cli
from graphrank.localdb import lifecycle
from graphrank.localdb.settings import SETTINGS
from tests.helpers import JAVA_OPTIONS

gc.set_threshold(50_000)  # importing and collecting would otherwise look for garbage all the time
if hasattr(os, "SCHED_BATCH"):  # or each small task of polars' thread interrupts the one that asks
    with suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=15, database=None)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=8)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=200)
settings.load_profile("seeded")

SERVER_FOLDERS = {"cypher", "localdb", "store"}
LONGEST_FIRST = ["shared", "spare", "views", "web"]  # the servers, then the folders with browsers
# Planning is most of their work, so they plan a statement once, however the graph grows or shrinks.
NEO4J_SETTINGS = {
    "dbms.cypher.min_replan_interval": "1h",
    "internal.cypher.use_parameter_size": "false",
    "internal.dbms.dump_diagnostics": "false",
}


def server_of(item):
    """Which server a test needs: the one that most share, the spare that may be broken, or none."""
    if "spare_folder" in item.fixturenames:
        return "spare"
    uses_one = "database" in item.fixturenames or item.path.parent.name in SERVER_FOLDERS
    return "shared" if uses_one or item.get_closest_marker("server") else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each server's tests in one process, and begin with the longest, to end together."""
    for item in items:
        if server := server_of(item):
            item.add_marker(pytest.mark.server)
        item.add_marker(pytest.mark.xdist_group(server or item.nodeid.partition("::")[0]))
    turns = {name: turn for turn, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: turns.get(server_of(item) or item.path.parent.name, len(turns)))
    gc.freeze()  # or each full collection would go through all that has been imported


def pytest_runtest_setup(item):
    """A server's tests run one after another, so the others make way and fill their pauses."""
    if hasattr(os, "nice") and not server_of(item):
        os.nice(max(0, 5 - os.nice(0)))


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep every test away from the user's own database, and stop the server they share."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        if uri := os.environ.get("GRAPHRANK_TEST_URI"):  # a scratch server: tests empty it
            patch.setenv("NEO4J_URI", uri)
            patch.setenv("NEO4J_PASSWORD", os.environ["GRAPHRANK_TEST_PASSWORD"])
        patch.setenv("JAVA_TOOL_OPTIONS", JAVA_OPTIONS)
        for name, value in NEO4J_SETTINGS.items():
            patch.setitem(SETTINGS, name, value)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("GRAPHRANK_HOME", str(home))
        yield home
        lifecycle.stop()


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """The methods that this test has registered. Clear it to act as a new process."""
    monkeypatch.setattr("graphrank.ratings.plugins._registered", methods := {})
    return methods


@pytest.fixture
def database():
    """An empty graph on the real server."""
    from graphrank.store.database import connect

    database = connect()
    with database.session() as session:
        session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    return database


@pytest.fixture
def run():
    """Run a command as a user would, expecting this exit code and never a traceback."""

    def run(*arguments, code=0, **keywords):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(cli, words, catch_exceptions=False, **keywords)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Save a CSV whose rows are separated by spaces, and return its path."""

    def write(rows, name="games.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(rows.split()) + "\n", encoding="utf-8")
        return path

    return write

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from graphrank.web.workers import WORKERS

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE = 120
ODD_NAME = '</script><img src=x onerror="window.hacked=1"> & #1'
START = """
from graphrank.web import workers
vars(workers).update({})
from graphrank.cli.main import main
main()
"""


@contextmanager
def running(*words, **limits):
    """`graphrank serve` in a process of its own, and a client. SIGTERM must end it cleanly.

    `limits` are those of its workers. Each takes a second to start, so by default it has one.
    """
    start = START.format({"WORKERS": 1} | limits)
    command = [sys.executable, "-c", start, "serve", "--port", "0", *map(str, words)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = next(line for line in process.stderr if line.startswith("Serving at"))
            address = said.split()[2].rstrip(",")
            with httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 0


@pytest.fixture(scope="session")
def serving():
    return running


@pytest.fixture(scope="session")
def odd_name():
    return ODD_NAME


@pytest.fixture(scope="module")
def football(tmp_path_factory):
    path = Path(shutil.copy(EXAMPLES / "football.csv", tmp_path_factory.mktemp("served")))
    quoted = '"' + ODD_NAME.replace('"', '""') + '"'
    path.write_text(path.read_text().replace("Eskmouth", quoted))
    return path


@pytest.fixture(scope="module")
def service(football):
    with running(football, "--allow-host", "Rankings.example", WORKERS=WORKERS) as client:
        yield client


@pytest.fixture(scope="session")
def eventually():
    def eventually(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    return eventually

"""A private Neo4j with OpenGDS, Neo4j's own graph algorithms, to measure against."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from graphrank.localdb import browser, jars, lifecycle, settings

JAR_LIST = Path(__file__).with_name("opengds-2.13.9.txt")


@contextmanager
def opengds_server(home: Path) -> Iterator[lifecycle.Address]:
    """Run the server in `home`. Inside the block it is graphrank's, and its child processes'."""
    plugins = jars.fetch(JAR_LIST)
    # Procedures are found only in the plugins folder, and their classes only on the class path.
    chosen = {
        "server.directories.plugins": str(plugins),
        "dbms.security.procedures.unrestricted": "gds.*",
    }
    with (
        patch.dict(os.environ, GRAPHRANK_HOME=str(home), NEO4J_URI=""),
        patch.dict(settings.SETTINGS, chosen),
        patch.object(browser, "dressed", lambda libraries: [libraries / "*", plugins / "*"]),
    ):
        try:
            lifecycle.stop()  # it may be running without them
            yield lifecycle.ensure_running()
        finally:
            lifecycle.stop()

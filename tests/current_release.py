"""Run a command beside the current Neo4j release, whose default language is Cypher 25.

    python -m tests.current_release pytest tests/store tests/cypher

The command finds the server in GRAPHRANK_TEST_URI and GRAPHRANK_TEST_PASSWORD.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from graphrank.localdb import java, lifecycle, settings
from graphrank.localdb.home import Home

SETTINGS = {
    "db.query.default_language": "CYPHER_25",
    # Or it would announce itself on the local network.
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
}


def main(command):
    java.JAR_LIST = Path(__file__).with_name("neo4j-2026.08.1.txt")
    java.MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
    settings.SETTINGS.update(SETTINGS)
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        try:
            address = lifecycle.ensure_running(home)
            found = {
                "GRAPHRANK_TEST_URI": address.bolt_uri,
                "GRAPHRANK_TEST_PASSWORD": address.password,
            }
            return subprocess.run(command, env=os.environ | found).returncode
        finally:
            lifecycle.stop(home)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)

"""The only code that talks to Neo4j."""

import sys

from graphrank.core.interface import in_use

if in_use().kind != "python":
    # The driver imports these if it finds them, to accept their values. A command has none, and
    # with pandas installed, loading a season is an eighth quicker without it.
    unwanted = {"pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in unwanted:
            del sys.modules[name]

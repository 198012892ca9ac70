"""Running a query whose answer goes to the user."""

import logging
from typing import Any

import neo4j
import polars as pl
from neo4j.exceptions import BrokenRecordError, ClientError

from graphrank.core.errors import InputError
from graphrank.core.interface import option, worded
from graphrank.core.notes import inform, warn
from graphrank.store.answers import as_frame
from graphrank.store.database import Database

# We pass the server's warnings on ourselves, in short.
logging.getLogger("neo4j.notifications").addHandler(logging.NullHandler())


def run_query(
    database: Database,
    cypher: str,
    values: dict[str, Any],
    *,
    write: bool = False,
    brief: bool,
    notices: bool = False,
) -> pl.DataFrame:
    """The answer as a table. `notices` passes on the server's warnings about the query."""
    access, severity = "WRITE" if write else "READ", "WARNING" if notices else "OFF"
    with database.session(
        default_access_mode=access, notifications_min_severity=severity, fetch_size=-1
    ) as session:
        try:
            # Auto-commit: a user's write is never repeated, and may use IN TRANSACTIONS.
            result = session.run(cypher, values)
            names, rows, summary = result.keys(), list(map(tuple, result)), result.consume()
        except ClientError as error:
            if str(error.code).endswith(".AccessMode"):
                allow = option("write", True)
                raise InputError(f"This query would write. Allow that with {allow}.") from None
            if str(error.code).endswith(".ParameterMissing"):
                form = worded(cli="-p NAME=VALUE", python="a keyword")
                raise InputError(f"{error.message}. Give each as {form}.") from None
            raise
        except (BrokenRecordError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"A value cannot pass to or from Neo4j: {error}") from None
    _report(summary)
    return as_frame(names, rows, brief)


def _report(summary: neo4j.ResultSummary) -> None:
    for status in summary.gql_status_objects:
        if status.raw_classification == "UNRECOGNIZED":
            warn(status.status_description.removeprefix("warn: "))
    changes = [
        f"{name.replace('-', ' ')}: {count:,}"
        for name, count in summary.metadata.get("stats", {}).items()
        if count and not name.startswith("contains")
    ]
    if changes:
        inform("; ".join(changes).capitalize() + ".")
    if plan := summary.profile or summary.plan:
        inform(plan["args"].get("string-representation", ""))

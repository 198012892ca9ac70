"""The private server: starting and stopping it, and copying its graph to a file and back."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

from graphrank.core.atomic import File, check_folder
from graphrank.core.errors import InputError, StoreError
from graphrank.core.interface import option, worded
from graphrank.core.options import Option
from graphrank.localdb import backups
from graphrank.localdb.home import Home
from graphrank.localdb.lifecycle import ensure_running as ensure_running
from graphrank.localdb.lifecycle import status as status
from graphrank.localdb.lifecycle import stop as stop


def backup(
    path: Annotated[File, Option(positional=True, metavar="[PATH]")] = ".",
    *,
    overwrite: Annotated[bool, Option(flag="--force")] = False,
) -> Path:
    """Save the private server's whole graph as one file.

    A folder gets a dated file. A running server pauses meanwhile.

    Args:
        path: The file to write, or a folder in which to write a dated one.
        overwrite: Replace the file if it exists.

    Returns:
        The file's path.

    Commands:
        graphrank db backup
        graphrank db backup season.dump

    Example:
        >>> graphrank.backup("season.dump").name  # doctest: +SKIP
        'season.dump'
    """
    home = _private_home()
    target = Path(path) / backups.dated("graphrank") if Path(path).is_dir() else Path(path)
    if not backups.holds_graph(home):
        load = worded(cli="graphrank load FILE", python="graphrank.load(FILE)")
        raise InputError(f"There is no graph to back up. `{load}` makes one.")
    check_folder(target)
    if target.exists() and not overwrite:
        raise InputError(
            f"{target} exists. Choose another name, or replace it with {option('overwrite', True)}."
        )
    with _paused(home):
        backups.dump(home, target)
    return target


def restore(path: Annotated[File, Option(positional=True)]) -> Path | None:
    """Replace the private server's whole graph by a backup.

    The backup is first opened on a server of its own: nothing changes unless that works. The
    present graph is backed up.

    Args:
        path: A file made by `backup`.

    Returns:
        The backup made of the graph that was replaced, or None if there was no graph.

    Commands:
        graphrank db restore season.dump

    Example:
        >>> graphrank.restore("season.dump").name  # doctest: +SKIP
        'before-restore-20250301-120000.dump'
    """
    from graphrank.store.database import connect_private  # which refuses a newer format

    home = _private_home()
    if not Path(path).is_file():
        maker = worded(cli="graphrank db backup", python="graphrank.backup()")
        raise InputError(f"There is no file {path}. Give one made by `{maker}`.")
    with backups.tried(home, Path(path), connect_private) as data, _paused(home):
        return backups.swap_in(home, data)


def _private_home() -> Home:
    if os.environ.get("NEO4J_URI", "").strip():
        export = worded(cli="graphrank export", python="graphrank.export()")
        raise InputError(
            "NEO4J_URI is set, and backups are of the private server only. "
            f"Use that server's own backups or `{export}`, or unset NEO4J_URI."
        )
    return Home.at()


@contextmanager
def _paused(home: Home) -> Iterator[None]:
    """Keep the server stopped, from between two writers, and leave it as it was found."""
    from graphrank.store.database import connect  # starting and stopping need no driver

    was_running = status(home).running
    with ExitStack() as stack:
        if was_running:
            # Before the home's lock, which a writer may need to finish. A graph that cannot be
            # opened has no writer to wait for.
            with suppress(StoreError):
                stack.enter_context(connect().exclusive())
        stack.enter_context(home.lock())
        stop(home)
        yield
    if was_running:
        ensure_running(home)

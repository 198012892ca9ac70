"""Where a private server keeps its files."""

import os
import shutil
from pathlib import Path
from typing import Self

from filelock import FileLock
from platformdirs import user_data_path

from graphrank.core.atomic import replacing
from graphrank.core.errors import ServerError

LEAST_FREE_BYTES = 20_000_000


class Home:
    """`folder` is Neo4j's own home, inside graphrank's, and closed to other users."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        # A checked backup that is about to take the place of `data`.
        self.restored_data = folder / "data.restored"
        # Present until the first start has ended, so while nobody can have stored anything.
        self.unused_mark = self.data / "unused"
        self.password_file = folder / "password"
        self.record_file = folder / "server.json"
        self.log = folder / "logs" / "console.log"

    @classmethod
    def at(cls, chosen: Path | None = None) -> Self:
        default = os.environ.get("GRAPHRANK_HOME") or user_data_path("graphrank", appauthor=False)
        return cls(Path(chosen or default).expanduser().resolve() / "neo4j")

    @property
    def trial(self) -> "Home":
        """Where a backup is tried out before it replaces anything."""
        return Home(self.folder / "trial")

    def require_room(self) -> None:
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            raise ServerError(
                f"The disk is full, so Neo4j cannot start in {self.folder}. "
                "Free some space and try again."
            )

    def settle_restore(self) -> None:
        """Finish a restore. If this is cut short, the next start does it again."""
        if self.restored_data.exists():
            if self.data.exists():
                shutil.rmtree(self.data)
            self.restored_data.rename(self.data)

    def lock(self, purpose: str = "server") -> FileLock:
        """Held to start, stop or copy the server. One thread may take it again."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / f"{purpose}.lock", is_singleton=True)


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read."""
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")

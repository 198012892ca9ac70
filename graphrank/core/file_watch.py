"""Noticing that files have changed, and that whoever was writing them has finished."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from graphrank.core.atomic import File
from graphrank.core.errors import InputError

SIDE_FILES = ("aliases", "roster", "rankings", "rules")
State = tuple[int, int, int]  # a file's size, and when its content and its entry last changed


def paths_in(given: object) -> list[File]:
    each = given if isinstance(given, list | tuple) else [given]
    return [path for path in each if isinstance(path, str | os.PathLike)]


class FileWatch:
    """Files, and folders of files, that may appear, change or go."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._paths = [Path(path) for path in paths]
        self._seen = self._states()
        self._taken: dict[Path, State] | None = None

    def changed(self) -> bool:
        """True once for the files as they first were, and once after each change.

        A change counts when the files have not moved since the previous call.
        """
        before, self._seen = self._seen, self._states()
        if self._seen != before or self._seen == self._taken:
            return False
        self._taken = self._seen
        return True

    def forget(self) -> None:
        """Have the last change reported again, as it could not be dealt with."""
        self._taken = None

    def _states(self) -> dict[Path, State]:
        states = {}
        for path in self._paths:
            # Editors keep their drafts and locks under such names.
            for file in filter(Path.is_file, path.rglob("[!.~]*") if path.is_dir() else [path]):
                with suppress(OSError):  # whoever reads it will say why not
                    found = file.stat()
                    states[file] = found.st_size, found.st_mtime_ns, found.st_ctime_ns
        return states


def watching(files: Sequence[File], keywords: Mapping[str, object]) -> FileWatch:
    """A watch on these files, and on those that the keywords of `read` name."""
    if not files:
        raise InputError("Name the files or folders to follow.")
    for file in files:
        if not (Path(file).is_file() or Path(file).is_dir()):
            raise InputError(f"'{file}' is no file or folder, so it cannot be followed.")
    sides = (path for name in SIDE_FILES for path in paths_in(keywords.get(name)))
    return FileWatch([*files, *sides])

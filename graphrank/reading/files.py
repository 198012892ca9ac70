"""Getting a file's bytes and text, within limits far above real use."""

import codecs
import gzip
import hashlib
import io
import re
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graphrank.core.atomic import note_input
from graphrank.core.errors import InputError
from graphrank.core.interface import option
from graphrank.core.notes import warn
from graphrank.core.progress import hushed

MOST_BYTES = 2_000_000_000  # of a file, and of what it unpacks to
LONGEST_LINE = 1_000_000
STANDARD_INPUT = "-"
SAMPLE = rb"(?s)[\x80-\xff].{0,1000000}[^\n]*"  # enough whole lines to tell an encoding by
# What a folder is read for; not hidden files, nor the lock files of open workbooks.
READABLE = r"(?i)[^.~].*\.(csv|tsv|txt|dat|xls[xm]?|ods|parquet|jsonl?|ndjson|pgn)(\.gz)?"


@dataclass(frozen=True)
class Origin:
    """Where rows came from."""

    name: str  # as messages show it
    source: Callable[[], str]  # tells its undated games from those of other files
    path: Path | None = None
    unit: str = "line"
    tab: str = ""  # the name of the sheet, in a workbook of several

    @property
    def stem(self) -> str:
        return Path(self.path.name.removesuffix(".gz")).stem if self.path else "games"

    def beside(self, *names: str) -> Path | None:
        """The first of these files in the same folder, whatever its case, gzipped or not."""
        if self.path is None:
            return None
        present = {path.name.lower(): path for path in self.path.parent.iterdir()}
        wanted = (name.lower() + packed for name in names for packed in ("", ".gz"))
        return next((present[name] for name in wanted if name in present), None)


Origins = Mapping[int, Origin]  # by the number of each file


def files_in(folder: Path) -> list[Path]:
    """The files that stand for a folder as a source, in order of name."""
    try:
        named = (path for path in folder.iterdir() if re.fullmatch(READABLE, path.name))
        return sorted(path for path in named if path.is_file())
    except OSError as error:
        raise InputError(f"{folder} cannot be opened: {error.strerror}.") from None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def fetch(file: str) -> tuple[Origin, bytes]:
    """The unpacked content of a file, or of standard input for "-"."""
    if file == STANDARD_INPUT:
        name = "standard input"
        note_input(sys.stdin.buffer)
        with hushed():  # it may be typed
            content = _unpacked(sys.stdin.buffer.read(MOST_BYTES + 1), name)
        return Origin(name, lambda: f"input#{digest(content)}"), content
    path = Path(file)
    try:
        check_size(path.stat().st_size, file)
        with path.open("rb") as stream:
            note_input(stream)
            # A pipe or device has no size to check beforehand.
            content = stream.read() if path.is_file() else stream.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{file} cannot be opened: {cause}. Check its name.") from None
    content = _unpacked(content, file)
    if not path.is_file():
        return Origin(file, lambda: f"input#{digest(content)}"), content
    source = f"{path.name}#{digest(bytes(path.parent.resolve()))}"
    return Origin(file, lambda: source, path), content


def check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds more than the limit of {MOST_BYTES:,} bytes. Split it into several."
        )


def _unpacked(content: bytes, name: str) -> bytes:
    check_size(len(content), name)
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            # Measured before it is kept, so that refusing a huge one takes no memory.
            check_size(stream.seek(MOST_BYTES + 1), name)
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: {error}. Fetch it again.") from None


def as_utf8(content: bytes, name: str, encoding: str | None = None) -> bytes:
    with suppress(UnicodeDecodeError):
        if encoding is None and content.decode():
            return content.removeprefix(codecs.BOM_UTF8)
    import chardetng_py
    import webencodings

    used = encoding
    try:
        if used is None:
            # As a browser reads a European page: by its byte-order mark, or else by its letters.
            sample = content[: match.end()] if (match := re.search(SAMPLE, content)) else content
            used = chardetng_py.detect(sample, allow_utf8=True, tld=b"eu")
            decoded, found = webencodings.decode(content, used, "strict")
            used = found.name
        else:
            decoded = content.decode(used)
        text: bytes = decoded.removeprefix("\ufeff").encode()
    except (LookupError, ValueError):
        raise InputError(
            f"{name} is no known table, and no text in the encoding {used}. Save it as UTF-8 CSV, "
            f"or name its encoding, as in {option('encoding', 'windows-1252')}."
        ) from None
    if encoding is None and not used.lower().startswith("utf"):
        note = "%s is not UTF-8, and was taken for %s. If names look wrong, give %s."
        warn(note, name, used, option("encoding"))
    return text


def with_plain_lines(text: bytes, name: str) -> bytes:
    """`text` with LF for every line end; an error if a line is past the limit."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    start = 0
    while len(text) - start > LONGEST_LINE:
        end = text.rfind(b"\n", start, start + LONGEST_LINE + 1)
        if end < 0:
            line = text.count(b"\n", 0, start) + 1
            raise InputError(
                f"{name}, line {line}: longer than the limit of {LONGEST_LINE:,} bytes. "
                "Put each game on a line of its own."
            )
        start = end + 1
    return text

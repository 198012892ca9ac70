"""One line of progress on standard error, shown only at a terminal and only after a silence."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BEFORE_SHOWING = 1.0
SECONDS_PER_FRAME = 0.1
SHORTEST_NAMED = 0.3  # seconds; briefer work would only make the label flicker


@dataclass(eq=False)
class _Work:
    label: str
    total: float | None
    done: float = 0.0
    started: float = field(default_factory=time.monotonic)


class _Line:
    """All the work under way in this process, and how a thread draws it."""

    def __init__(self) -> None:
        self.turn = threading.RLock()
        self.work: list[_Work] = []  # the outermost first
        self.hushes = 0
        self._silent_since = 0.0
        self._live: Live | None = None

    def clear(self) -> None:
        if self._live is not None:
            self._live.stop()
        self._live, self._silent_since = None, time.monotonic()

    def tick(self) -> None:
        while True:
            time.sleep(SECONDS_PER_FRAME)
            with self.turn:
                silence = time.monotonic() - self._silent_since
                if self.work and not self.hushes and silence > SECONDS_BEFORE_SHOWING:
                    self._draw(silence)

    def _draw(self, silence: float) -> None:
        from multiprocessing import parent_process

        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if parent_process():  # a worker leaves the terminal to whoever started it
            return
        now, row = time.monotonic(), Table.grid(padding=(0, 1))
        named = [each for each in self.work if now - each.started > SHORTEST_NAMED] or self.work
        shown = next((each for each in named if each.total), named[-1])
        row.add_row(Text(shown.label), ProgressBar(shown.total, shown.done, 40), f"{silence:.0f} s")
        if self._live is None:
            console = Console(stderr=True)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
        self._live.update(row, refresh=True)


_line = _Line()
_drawing = threading.Thread(target=_line.tick, daemon=True)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each amount of work done. Without a total, time is shown."""
    if not sys.stderr or not sys.stderr.isatty():
        yield lambda _: None
        return
    work = _Work(label, total)

    def advance(amount: float) -> None:
        with _line.turn:
            work.done += amount

    with _line.turn:
        if not _line.work:
            _line.clear()
        _line.work.append(work)
        if _drawing.ident is None:
            _drawing.start()
    try:
        yield advance
    finally:
        with _line.turn:
            _line.work.remove(work)
            if not _line.work:
                _line.clear()


@contextmanager
def hushed() -> Iterator[None]:
    """Show no progress within this block: while printing, asking, or waiting for a change."""
    with _line.turn:
        _line.hushes += 1
        _line.clear()
    try:
        yield
    finally:
        with _line.turn:
            _line.hushes -= 1
            _line.clear()

"""Sharing a slow fit among the parts of one answer, or the questions put to one service."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any, TypeVar

Fit = TypeVar("Fit")
Kept = dict[Hashable, Any]

_fits: ContextVar[tuple[Kept, int] | None] = ContextVar("fits", default=None)
_sorting = Lock()


@contextmanager
def fitting_once(kept: Kept | None = None, most: int = 3) -> Iterator[None]:
    """Within this block the latest fits are shared: in `kept`, or with an enclosing block."""
    token = _fits.set((_fits.get() or ({}, most)) if kept is None else (kept, most))
    try:
        yield
    finally:
        _fits.reset(token)


def are_shared() -> bool:
    return _fits.get() is not None


def shared(key: Hashable, fit: Callable[[], Fit]) -> Fit:
    """The fit with this key, which nobody may change afterwards. Ask only if fits `are_shared`."""
    kept, most = _fits.get() or ({}, 0)
    with _sorting:
        turn, once = kept[key] = kept.pop(key, None) or (Lock(), cache(fit))
        if len(kept) > most:
            del kept[next(iter(kept))]
    with turn:  # a thread that wants a fit under way waits for it
        found: Fit = once()
    return found

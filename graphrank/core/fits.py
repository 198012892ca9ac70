"""Sharing a slow fit among the parts of one answer, or the questions put to one service."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import Any, TypeVar

Fit = TypeVar("Fit")
MOST_KEPT = 3

_fits: ContextVar[dict[bytes, Any] | None] = ContextVar("fits", default=None)


@contextmanager
def fitting_once(kept: dict[bytes, Any] | None = None) -> Iterator[None]:
    """Within this block the latest fits are shared: in `kept`, or with an enclosing block."""
    kept = _fits.get() if kept is None else kept
    token = _fits.set({} if kept is None else kept)
    try:
        yield
    finally:
        _fits.reset(token)


def are_shared() -> bool:
    return _fits.get() is not None


def shared(fit: Callable[..., Fit], *inputs: object) -> Fit:
    """`fit` of these inputs, which nobody may change afterwards."""
    if (kept := _fits.get()) is None:
        return fit(*inputs)
    key = sha256(pickle.dumps((fit, inputs), protocol=4)).digest()
    found: Fit = kept.pop(key) if key in kept else fit(*inputs)
    kept[key] = found
    if len(kept) > MOST_KEPT:
        del kept[next(iter(kept))]
    return found

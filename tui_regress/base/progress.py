"""How long work reports its progress, and learns that it has been cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]

_ROWS_PER_SPAN = 65_536  # few enough to stay in the processor's cache

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher, through `tick`, to abandon the work."""


def tick(fraction: float) -> None:
    """Call between pieces of long work, with the share that is done."""
    watcher = _watcher.get()
    if watcher:
        watcher(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def spans(count: int, size: int = _ROWS_PER_SPAN) -> Iterator[slice]:
    """Walks `count` rows in runs of `size`, and ticks before each."""
    for start in range(0, count, size):
        tick(start / count)
        yield slice(start, min(start + size, count))

"""How long work reports its progress, and learns that it is not wanted any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher, through `tick`, to abandon the work."""


def tick(fraction: float) -> None:
    """Call between pieces of long work, with the share that is done."""
    if watcher := _watcher.get():
        watcher(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def spans(count: int, size: int = 1 << 16) -> Iterator[slice]:
    """Walk `count` rows in pieces that fit the processor's cache, ticking on the way."""
    for start in range(0, count, size):
        tick(start / count)
        yield slice(start, min(start + size, count))

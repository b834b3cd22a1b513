"""Results remembered by the arguments that they were computed from.

A `Cache` belongs to one owner, such as the running app or one `Result`, and is freed with it. Functions marked
`@cached` use the cache that is in use on their thread. With none in use they compute afresh and give the same answer.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from tui_regress.base.background import current_background

P = ParamSpec("P")
T = TypeVar("T")

LARGE_CELL_COUNT = 100_000  # a pass over this many cells takes a millisecond or two

_ABSENT = object()
_current_cache: ContextVar["Cache | None"] = ContextVar("cache", default=None)


class Cache:
    """The latest results of each cached function. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # For each function, its results by their arguments, the least recently used first.
        self._results: dict[Hashable, dict[Hashable, object]] = {}
        self._latest: dict[Hashable, tuple[Hashable, object]] = {}  # the last of those, with its arguments

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        """A lock cannot be copied or pickled, so a copy of a cache is an empty one."""
        return Cache, ()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _current_cache.set(self)
        try:
            yield
        finally:
            _current_cache.reset(token)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
            self._latest.clear()

    def find(self, function: Hashable, arguments: Hashable) -> Any:
        latest = self._latest.get(function)
        if latest and latest[0] == arguments:  # as most are, and it needs neither a hash nor the lock
            return latest[1]
        with self._lock:
            results = self._results.get(function, {})
            result = results.pop(arguments, _ABSENT)
            if result is not _ABSENT:
                results[arguments] = result
                self._latest[function] = (arguments, result)
            return result

    def make_room(self, function: Hashable, keep: int) -> None:
        with self._lock:
            self._latest.pop(function, None)
            results = self._results.get(function, {})
            while len(results) >= keep:
                del results[next(iter(results))]

    def store(self, function: Hashable, arguments: Hashable, result: T) -> T:
        """Returns the stored result, which is another thread's if that thread finished first."""
        with self._lock:
            results = self._results.setdefault(function, {})
            result = cast(T, results.setdefault(arguments, result))
            self._latest[function] = (arguments, result)
            return result


def forget_results() -> None:
    """Empties the cache in use, and so frees the tables that its results refer to."""
    cache = _current_cache.get()
    if cache is not None:
        cache.clear()


def cached(keep: int, cells: Callable[[Any], int] | None = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Remembers a function's last `keep` results. Its arguments must be hashable, and passed by position.

    `cells` marks a function that passes over a whole table: given the first argument, it says how many cells that is.
    While a frame is being made, a large pass runs in the background, and the call raises `Pending` until it is done.
    A result that made do without something pending is not remembered.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        compute = cast(Callable[..., T], function)

        @wraps(function)
        def look_up_or_compute(*arguments: Hashable) -> T:
            cache = _current_cache.get()
            if cache is None:
                return compute(*arguments)
            known: T = cache.find(compute, arguments)
            if known is not _ABSENT:
                return known
            background = current_background()
            if background and cells and cells(arguments[0]) > LARGE_CELL_COUNT:
                return background.result_of(look_up_or_compute, arguments)
            # Before computing, so that an old large result and its successor are not in memory together.
            cache.make_room(compute, keep)
            pending_before = background.pending_count if background else 0
            # The lock is not held meanwhile, so a key never waits for another thread's slow work.
            result = compute(*arguments)
            if background and background.pending_count > pending_before:
                return result
            return cache.store(compute, arguments, result)

        return cast(Callable[P, T], look_up_or_compute)

    return decorate

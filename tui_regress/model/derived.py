"""Results cached by what they depend on, and computed in the background when they touch every row of a large table.

Inside `Background.frame()`, asking for such a result starts it on a worker thread and raises `Pending`.
Anywhere else it is simply computed.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from tui_regress.base.progress import Cancelled, watched_by

P = ParamSpec("P")
T = TypeVar("T")

LARGE = 100_000  # cells that a pass covers in a millisecond or two
_PATIENCE = 0.012  # seconds that a frame waits before it shows progress in place of a result

_background: ContextVar["Background | None"] = ContextVar("background", default=None)
_caches: list[dict[Any, Any]] = []


class Pending(Exception):
    """The result is being computed."""


def derived(keep: int, heavy: bool = False) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Caches the last `keep` results. A `heavy` function's first argument has a `size`, in cells."""

    def decorate(compute: Callable[P, T]) -> Callable[P, T]:
        cache: dict[Hashable, T] = {}
        _caches.append(cache)

        @wraps(compute)
        def cached(*args: Any) -> T:
            try:
                value = cache[args] = cache.pop(args)
                return value
            except KeyError:
                pass
            background = _background.get()
            if heavy and background and args[0].size > LARGE:
                return background.result(cached, args)
            for oldest in list(cache)[: max(0, len(cache) + 1 - keep)]:  # first, so that two are never held at once
                cache.pop(oldest, None)
            value = cache[args] = compute(*args)  # type: ignore[call-arg]
            return value

        return cached  # type: ignore[return-value]

    return decorate


def forget() -> None:
    """Frees what was derived, and so the tables that it was derived from."""
    for cache in _caches:
        cache.clear()


def if_ready(compute: Callable[[], T]) -> T | None:
    with suppress(Pending):
        return compute()
    return None


class Job:
    """A piece of work for another thread, which reports its progress and can be abandoned."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._work = work
        self._outcome: Any = None
        self._error: Exception | None = None
        self.progress = 0.0
        self.cancelled = False
        self.finished = threading.Event()

    def run(self) -> None:
        try:
            with watched_by(self._watch), np.errstate(all="ignore"):
                self._watch(0.0)
                self._outcome = self._work()
        except Cancelled:
            return
        except Exception as error:  # raised again by `result`, on the thread that asked
            self._error = error
        self.finished.set()

    def _watch(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = fraction

    def result(self) -> Any:
        if self._error:
            raise self._error
        return self._outcome


class Background:
    """Runs the jobs that the latest frame asked for, in order, and abandons the rest."""

    def __init__(self, on_finished: Callable[[], None]) -> None:
        self._on_finished = on_finished
        self._jobs: dict[Hashable, Job] = {}
        self._wanted: set[Hashable] = set()
        self._turn = threading.Lock()
        self._deadline = 0.0

    @property
    def progress(self) -> float | None:
        """Of the work in hand; None when there is none."""
        return max((job.progress for job in self._jobs.values() if not job.finished.is_set()), default=None)

    @contextmanager
    def frame(self, whole: bool = True) -> Iterator[None]:
        """Unless the frame is `whole`, what it does not ask for may still be wanted."""
        self._wanted, self._deadline = set(), time.monotonic() + _PATIENCE
        token = _background.set(self)
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            _background.reset(token)
            for key in self._jobs.keys() - self._wanted if whole else ():
                self._jobs.pop(key).cancelled = True

    def result(self, compute: Callable[..., T], args: tuple[Any, ...]) -> T:
        key = compute, args
        self._wanted.add(key)
        if key not in self._jobs:
            self._jobs[key] = Job(lambda: compute(*args))
            threading.Thread(target=self._run, args=[self._jobs[key]], daemon=True).start()
        elif not self._jobs[key].finished.is_set():
            raise Pending  # it was too slow for an earlier frame, so this one does not wait
        if not self._jobs[key].finished.wait(self._deadline - time.monotonic()):
            raise Pending
        value: T = self._jobs[key].result()
        return value

    def _run(self, job: Job) -> None:
        with self._turn:  # one at a time, which leaves a core for the keys
            job.run()
        self._on_finished()

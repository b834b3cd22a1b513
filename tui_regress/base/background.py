"""Slow work on other threads, so that keys are answered while it runs."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, Generic, TypeVar, cast

import numpy as np

from tui_regress.base.parallel import at_most_threads, core_count
from tui_regress.base.progress import Cancelled, watched_by

T = TypeVar("T")

_FRAME_PATIENCE = 0.012  # seconds that a frame waits for a result before it shows progress in its place
_DISPOSABLE_THREAD = "disposable work"

_current_background: ContextVar["Background | None"] = ContextVar("background", default=None)


class Pending(Exception):
    """The result is being computed in the background. Ask again in a later frame."""


def current_background() -> "Background | None":
    return _current_background.get()


def if_ready(compute: Callable[[], T]) -> T | None:
    """None while the result is pending."""
    try:
        return compute()
    except Pending:
        return None


def start_thread(work: Callable[[], None], must_finish: bool = False) -> None:
    """Never a daemon: one that is inside LAPACK while Python shuts down crashes the process."""
    try:
        threading.Thread(target=work, name=None if must_finish else _DISPOSABLE_THREAD, daemon=False).start()
    except RuntimeError as error:  # there is no room for its stack
        raise MemoryError from error


def exit_if_work_is_running(status: int) -> None:
    """Ends the process, since an orderly exit would wait until cancelled work next reports its progress."""
    others = [thread for thread in threading.enumerate() if thread is not threading.current_thread()]
    if not any(thread.name == _DISPOSABLE_THREAD for thread in others):
        return
    for thread in others:
        if thread.name != _DISPOSABLE_THREAD and not thread.daemon:
            thread.join()
    os._exit(status)


class Job(Generic[T]):
    """Work for another thread, which reports its progress and can be cancelled. It uses its creator's cache."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._context = copy_context()
        self._result: T | None = None
        self._error: Exception | None = None
        self.progress = 0.0
        self.cancelled = False
        self.finished = threading.Event()

    def run(self) -> None:
        self._context.run(self._run_in_context)

    def result(self) -> T:
        """Of a finished job. An error in the work is raised here, on the thread that asked for it."""
        if self._error:
            raise self._error
        return cast(T, self._result)

    def _run_in_context(self) -> None:
        _current_background.set(None)  # a job computes all that it needs itself
        try:
            # One core is left for the keys.
            with watched_by(self._note_progress), np.errstate(all="ignore"), at_most_threads(core_count() - 1):
                self._note_progress(0.0)
                self._result = self._work()
        except Cancelled:
            return
        except Exception as error:
            self._error = error
        self.finished.set()

    def _note_progress(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = fraction


class Background:
    """Runs the jobs that the latest frame asked for, and cancels those that it did not."""

    def __init__(self, on_finished: Callable[[], None]) -> None:
        self._on_finished = on_finished
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._wanted: set[Hashable] = set()
        self._one_at_a_time = threading.Lock()  # which leaves a core for the keys
        self._deadline = 0.0
        self.pending_count = 0  # how often `Pending` has been raised since `begin_frame`

    @property
    def progress(self) -> float | None:
        """The share that is done of the running job; None when there is none."""
        unfinished = [job for job in self._jobs.values() if not job.finished.is_set()]
        return max((job.progress for job in unfinished), default=None)

    @property
    def is_settled(self) -> bool:
        """Whether all that has been asked for since `begin_frame` was ready."""
        return not self.pending_count

    def begin_frame(self) -> None:
        self.pending_count = 0
        self._wanted = set()
        self._deadline = time.monotonic() + _FRAME_PATIENCE

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Inside this, large cached work is sent here. Commands run and frames are drawn inside it."""
        token = _current_background.set(self)
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            _current_background.reset(token)

    def cancel_unwanted(self) -> None:
        """Cancels the jobs that nothing has asked for since `begin_frame`."""
        for key in self._jobs.keys() - self._wanted:
            self._jobs.pop(key).cancelled = True

    def result_of(self, compute: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        key = (compute, arguments)
        self._wanted.add(key)
        job: Job[T] | None = self._jobs.get(key)
        if job is None:
            job = Job(lambda: compute(*arguments))
            start_thread(partial(self._run, job))
            self._jobs[key] = job
            job.finished.wait(self._deadline - time.monotonic())
        if not job.finished.is_set():
            self.pending_count += 1
            raise Pending
        return job.result()

    def _run(self, job: Job[Any]) -> None:
        with self._one_at_a_time:
            job.run()
        self._on_finished()

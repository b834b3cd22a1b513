"""Sharing a list of tasks among the cores. numpy lets other threads run while it works on a large array.

Results are used in the order of the tasks, so they do not depend on the number of threads.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Generic, TypeVar

from tui_regress.base.progress import Cancelled, tick, watched_by

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_THREADS = 4  # more would mostly wait for the interpreter, and each takes memory
_SECONDS_BETWEEN_TICKS = 0.05

_thread_limit: ContextVar[int] = ContextVar("thread limit", default=_MOST_THREADS)


def core_count() -> int:
    """Of the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def at_most_threads(count: int) -> Iterator[None]:
    token = _thread_limit.set(min(count, _thread_limit.get()))
    try:
        yield
    finally:
        _thread_limit.reset(token)


def map_in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    results: list[Result] = []
    run_in_parallel(work, tasks, results.append)
    return results


def run_in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], use: Callable[[Result], object] = lambda _: None
) -> None:
    """Gives each task's result to `use`, one at a time and in order. Reports progress, and can be cancelled."""
    thread_count = _thread_count(len(tasks))
    if thread_count > 1:
        with at_most_threads(1):  # a task that has tasks of its own finds no core free
            _SharedTasks(work, tasks, use).run(helper_count=thread_count - 1)
        return
    for place, task in enumerate(tasks):
        tick(place / len(tasks))
        use(work(task))


def _thread_count(task_count: int) -> int:
    limit = _thread_limit.get()
    cores = core_count()
    if cores > 1 and task_count <= limit:  # a thread each, so that no core idles during the last of a few tasks
        return task_count
    return min(task_count, limit, cores)


class _SharedTasks(Generic[Task, Result]):
    """The calling thread works beside its helpers, and is the only one to report progress."""

    def __init__(self, work: Callable[[Task], Result], tasks: Sequence[Task], use: Callable[[Result], object]) -> None:
        self._work = work
        self._tasks = tasks
        self._use = use
        self._lock = threading.Lock()
        self._taken_count = 0
        self._used_count = 0
        self._waiting: dict[int, Result] = {}  # by its task's place, a result that came before its turn
        self._errors: list[BaseException] = []

    def run(self, helper_count: int) -> None:
        helpers = self._start_helpers(helper_count)
        try:
            self._take_tasks()
            for helper in helpers:
                while helper.is_alive():
                    tick(self._used_count / len(self._tasks))
                    helper.join(_SECONDS_BETWEEN_TICKS)
        except BaseException as error:
            self._errors.append(error)
        for helper in helpers:
            helper.join()
        if self._errors:
            raise self._errors[0]

    def _start_helpers(self, count: int) -> list[threading.Thread]:
        name = threading.current_thread().name  # by which `exit_if_work_is_running` knows whether to wait
        helpers = []
        for _ in range(count):
            helper = threading.Thread(target=copy_context().run, args=[self._help], name=name)
            try:
                helper.start()
            except RuntimeError:  # there is no room for its stack, so the others do its share
                break
            helpers.append(helper)
        return helpers

    def _help(self) -> None:
        try:
            with watched_by(self._stop_after_error):
                self._take_tasks()
        except BaseException as error:
            self._errors.append(error)

    def _stop_after_error(self, _: float) -> None:
        if self._errors:
            raise Cancelled

    def _take_tasks(self) -> None:
        while (place := self._next_place()) < len(self._tasks) and not self._errors:
            tick(place / len(self._tasks))
            self._hand_in(place, self._work(self._tasks[place]))

    def _next_place(self) -> int:
        with self._lock:
            self._taken_count += 1
            return self._taken_count - 1

    def _hand_in(self, place: int, result: Result) -> None:
        with self._lock:
            self._waiting[place] = result
            while self._used_count in self._waiting:
                self._use(self._waiting.pop(self._used_count))
                self._used_count += 1

"""Working on the next few pieces of a file on other threads, while the present one is used."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD = 2  # the same on every machine, so that a file is always cut in the same way


class _Started(Generic[Result]):
    """Its thread ends with its work, so nothing is left to stop when a load is abandoned."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._results: list[Result] = []
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=[work], daemon=False)
        try:
            self._thread.start()
        except RuntimeError:  # there is no room for its stack
            self._run(work)

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            self._results.append(work())
        except BaseException as error:
            self._error = error

    def result(self) -> Result:
        if self._thread.is_alive():
            self._thread.join()
        if self._error:
            raise self._error
        return self._results.pop()


def map_ahead(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """As `map`. An error in getting a task comes after the earlier results, since the caller may stop before it."""
    started: deque[_Started[Result]] = deque()
    remaining = iter(tasks)
    late_error = None
    while True:
        try:
            started.append(_Started(partial(work, next(remaining))))
        except StopIteration:
            break
        except Exception as error:
            late_error = error
            break
        if len(started) > _TASKS_AHEAD:
            yield started.popleft().result()
    while started:
        yield started.popleft().result()
    if late_error:
        raise late_error

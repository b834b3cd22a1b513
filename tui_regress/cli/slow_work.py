"""Work that may be slow: showing its progress on standard error, and letting Ctrl+C end it."""

import contextvars
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tui_regress.base.progress import watched_by

T = TypeVar("T")

_SECONDS_BEFORE_PROGRESS = 0.7
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1  # not every system interrupts a wait that has no time limit
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def showing_progress(label: str) -> Iterator[None]:
    can_show = os.isatty(2) and os.environ.get("TERM") != "dumb"
    started = time.monotonic()
    shown = ""

    def show(fraction: float) -> None:
        nonlocal shown
        percentage = f"{fraction:.0%}" if fraction else ""
        line = f"{label}... {percentage}  (Ctrl+C cancels)"
        if can_show and line != shown and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            shown = line
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)

    try:
        with watched_by(show):
            yield
    finally:
        can_show = False  # interrupted work may still be running
        if shown:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def run_interruptibly(work: Callable[[], T]) -> T:
    """Python acts on Ctrl+C only between calls, and one call into LAPACK can take long. So another thread works."""
    results: list[T] = []
    errors: list[BaseException] = []

    def record_outcome() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    worker = threading.Thread(target=contextvars.copy_context().run, args=[record_outcome], daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(_SECONDS_BETWEEN_SIGNAL_CHECKS)
    if errors:
        raise errors[0]
    return results[0]

"""What an app needs of the process while it runs. All of it is put back, since a Python program may go on after."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tui_regress.base.errors import InputError

SWITCH_INTERVAL = 0.0005  # seconds; so that a key takes the interpreter from background work at once

_STANDARD_INPUT = 0
_STANDARD_ERROR = 2
_ENDING_SIGNALS = ("SIGHUP", "SIGTERM", "SIGINT")
_STATUS_BASE_FOR_SIGNALS = 128


@contextmanager
def terminal_taken_over() -> Iterator[None]:
    """Make the app inside this, since Textual reads the environment then."""
    with _keys_from_terminal(), _errors_off_screen(), _size_from_terminal(), _quick_thread_switches():
        yield


@contextmanager
def signal_handlers_restored() -> Iterator[None]:
    """Textual leaves its handlers behind, and they would wake an app that has ended."""
    before = {number: signal.getsignal(number) for number in signal.valid_signals()}
    try:
        yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) is not handler:
                # None stands for a handler that was not set from Python, and cannot be set again.
                signal.signal(number, signal.SIG_DFL if handler is None else handler)


@contextmanager
def ending_on_signals(end: Callable[[int], None]) -> Iterator[None]:
    """`end` is given the exit status."""
    with signal_handlers_restored():
        for name in _ENDING_SIGNALS:
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: end(_STATUS_BASE_FOR_SIGNALS + number))
        yield


@contextmanager
def _redirected(descriptor: int, replacement: int) -> Iterator[None]:
    """Closes `replacement`."""
    original = os.dup(descriptor)
    os.dup2(replacement, descriptor)
    os.close(replacement)
    try:
        yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)


@contextmanager
def _keys_from_terminal() -> Iterator[None]:
    """Standard input may have been the data."""
    if os.isatty(_STANDARD_INPUT):
        yield
        return
    try:
        terminal = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
    except OSError:
        raise InputError("there is no terminal to take keys from; --report text prints the result") from None
    with _redirected(_STANDARD_INPUT, terminal):
        yield


@contextmanager
def _errors_off_screen() -> Iterator[None]:
    """A library that prints to standard error, as polars does on a damaged file, would write over the picture."""
    with _redirected(_STANDARD_ERROR, os.open(os.devnull, os.O_WRONLY)):
        yield


@contextmanager
def _size_from_terminal() -> Iterator[None]:
    """Textual would believe these variables rather than the terminal, even after a resize."""
    hidden = {name: os.environ.pop(name) for name in ("COLUMNS", "LINES") if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)


@contextmanager
def _quick_thread_switches() -> Iterator[None]:
    before = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(before)

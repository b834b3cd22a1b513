"""Runs the app, and sees to what comes before and after it."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.base.look import Look
from tui_regress.model.state import State
from tui_regress.ui.app import Explorer

SWITCH_INTERVAL = 0.0005  # seconds; so that a key takes the interpreter from background work at once


class Ending(NamedTuple):
    state: State
    status: int
    words: str  # for the terminal to keep


def _take_keys_from_terminal() -> None:
    """Standard input may have been the data."""
    if not os.isatty(0):
        try:
            terminal = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
        except OSError:
            raise InputError("there is no terminal to take keys from; --report text prints the result") from None
        os.dup2(terminal, 0)


@contextmanager
def _ending_on_signals(app: Explorer) -> Iterator[None]:
    """Covers the saving too: a hang-up often comes twice, from the terminal and from the shell."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM", "SIGINT") if hasattr(signal, name)]
    before = [signal.signal(number, lambda received, _: app.end(128 + received)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


@contextmanager
def _errors_off_screen() -> Iterator[None]:
    """A library that prints to standard error, as polars does on a damaged file, would write over the picture."""
    before = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(before, 2)
        os.close(before)


def _crash_report(error: BaseException) -> str:
    """Where it happened, without the exception's message, which may quote the data."""
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    places = [f"  {os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}" for frame in frames]
    return "\n".join([f"tui-regress stopped on a fault of its own: {type(error).__name__}", *places])


def run(state: State, look: Look, keep_untouched: bool = True) -> Ending:
    _take_keys_from_terminal()
    app, interval = Explorer(state, look, keep_untouched), sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    with _ending_on_signals(app), _errors_off_screen():
        try:
            app.run(mouse=False)  # the terminal keeps its own text selection
        finally:
            sys.setswitchinterval(interval)
            kept_at = app.keeper.close()
    from tui_regress.report import farewell

    work = app.state.own_work
    parts = [f"Your work was not kept: {app.keeper.failure}"] if app.keeper.failure else []
    if app.crash:
        parts += [_crash_report(app.crash), *["Your work is kept: tui-regress --resume"] * bool(kept_at)]
    elif app.state.lesson:
        parts.append(f"tui-regress --lesson goes on from step {app.state.lesson.step + 1}.")
    elif not app.return_code:
        parts += [farewell.short_result(work.doc), farewell.command_line(work.doc, kept_at)]
    elif kept_at:
        parts.append("Your work is kept: tui-regress --resume")
    return Ending(work, app.return_code or 0, "\n".join(parts))

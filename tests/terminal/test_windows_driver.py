"""Our driver and Textual's own code for Windows, run against an imitation of the console's system calls."""

import asyncio
import ctypes
import importlib
import io
import queue
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import textual.drivers

from tests.states import from_sample
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.ui.app import Explorer

KEY_EVENT = 1
MODULES = ("textual.drivers.win32", "textual.drivers.windows_driver", "tui_regress.ui.windows_driver")


class Console(io.StringIO):
    def __init__(self):
        super().__init__()
        self.typed = queue.SimpleQueue()
        self.longest_write = 0

    def write(self, text):
        self.longest_write = max(self.longest_write, len(text))
        for _ in range(text.count("\x1b[6n")):
            self.typed.put("\x1b[1;1R")
        return super().write(text)

    def wait(self, handles, milliseconds):
        try:
            self.next_text = self.typed.get(timeout=milliseconds / 1000)
        except queue.Empty:
            return None
        return handles[0]

    def read(self, _handle, records, _most, count):
        for record, character in zip(records._obj, self.next_text, strict=False):
            record.EventType = KEY_EVENT
            record.Event.KeyEvent.bKeyDown = True
            record.Event.KeyEvent.uChar.UnicodeChar = character
        count._obj.value = len(self.next_text)


@pytest.fixture
def console(monkeypatch):
    console = Console()
    monkeypatch.setattr(ctypes, "WinDLL", MagicMock(), raising=False)
    with monkeypatch.context() as importing:
        importing.setitem(sys.modules, "msvcrt", SimpleNamespace())
        win32, _, ours = map(importlib.import_module, MODULES)
    win32.KERNEL32.ReadConsoleInputW = console.read
    monkeypatch.setattr(win32, "wait_for_handles", console.wait)
    monkeypatch.setattr(win32, "enable_application_mode", lambda: None)
    monkeypatch.setattr(sys, "__stdout__", console)
    monkeypatch.setattr(Explorer, "get_driver_class", lambda _: ours.ConsoleDriver)
    yield console
    for name in MODULES:
        del sys.modules[name]
    del textual.drivers.win32


def test_keys_arrive_through_our_parser_and_frames_go_to_standard_output(console):
    app = Explorer(from_sample("cars"), TerminalStyle())
    # Shift sends a NUL. Esc and Enter come together, and must close the prompt rather than accept it.
    for text in ("x", "\0F", "\x15dist ~ 1", "\x1b\r", "e\x1b[27u", "e\t"):
        console.typed.put(text)

    async def journey():
        running = asyncio.create_task(app.run_async(mouse=False, size=(200, 60)))
        while not all(part in console.getvalue() for part in ("\x1b]52;", "Algebra")) and not running.done():
            await asyncio.sleep(0.02)
        console.typed.put("q")
        await running

    asyncio.run(asyncio.wait_for(journey(), 20))
    app.autosaver.close(None)
    output = console.getvalue()
    assert app.crash is None and app.return_code == 0
    assert app.state.request.formula.text == "dist ~ speed" and len(app.state.request.edits.excluded) == 1
    assert output.index("\x1b[>1u") < output.index("\x1b[<u") < output.index("Algebra")
    assert console.longest_write == 8192

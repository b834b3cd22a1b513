"""Textual's Windows driver, with our own parser of keys. Imported only on Windows."""

from contextlib import ExitStack
from typing import Any

from textual.drivers import win32
from textual.drivers.windows_driver import WindowsDriver

from tui_regress.ui.driver import PacedDriver
from tui_regress.ui.textual_private import parser_replaced

_KITTY_KEYS_OFF = "\x1b[<u"  # Textual turns them on here whatever it is told
_LONGEST_WRITE = 8192  # characters; Python can garble a longer write to the console


class ConsoleDriver(PacedDriver, WindowsDriver):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._undo_on_stopping = ExitStack()

    def start_application_mode(self) -> None:
        self._undo_on_stopping.enter_context(parser_replaced(win32, self.new_input_reader()))
        super().start_application_mode()
        self.write(_KITTY_KEYS_OFF)
        self.after_starting()

    def stop_application_mode(self) -> None:
        self.link.wait_for_answers()
        super().stop_application_mode()
        self._undo_on_stopping.close()

    def write(self, data: str) -> None:
        for start in range(0, len(data), _LONGEST_WRITE):
            super().write(data[start : start + _LONGEST_WRITE])

"""Textual's POSIX driver, with our own reading and writing. Not imported on Windows."""

import codecs
import os
import select
import sys
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tui_regress.ui.driver import PacedDriver, TerminalLost

_READ_SIZE = 65_536
_POLL_SECONDS = 0.05
_POLL_SECONDS_AFTER_ESCAPE = 0.01


class PosixDriver(PacedDriver, LinuxDriver):
    def __init__(self, app: App[Any], **keywords: Any) -> None:
        super().__init__(app, **keywords)
        self._post_to_app = app.post_message  # safe on any thread
        self._output = sys.__stdout__.fileno() if sys.__stdout__ else 1

    def write(self, data: str) -> None:
        """To standard output, where Textual would wake a thread to write to standard error.

        A terminal that is gone is no error here: the input thread reports it.
        """
        unwritten = data.encode(errors="replace")
        with suppress(OSError):
            while unwritten:
                try:
                    unwritten = unwritten[os.write(self._output, unwritten) :]
                except BlockingIOError:
                    select.select([], [self._output], [])

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self.after_starting()

    def stop_application_mode(self) -> None:
        self.link.wait_for_answers()
        super().stop_application_mode()

    def run_input_thread(self) -> None:
        reader = self.new_input_reader()
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            data = self._read_within(_POLL_SECONDS_AFTER_ESCAPE if reader.parser.is_waiting else _POLL_SECONDS)
            if data is None:
                self.link.expect_no_answers()
                self._post_to_app(TerminalLost())
                return
            for message in reader.feed(decoder.decode(data)):
                self._post_to_app(message)

    def _read_within(self, seconds: float) -> bytes | None:
        """None if the terminal is gone."""
        readable, _, _ = select.select([self.fileno], [], [], seconds)
        if not readable:
            return b""
        try:
            return os.read(self.fileno, _READ_SIZE) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None

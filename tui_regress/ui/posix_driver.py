"""Textual's POSIX driver, made to survive a stray byte and to notice a lost terminal. Not imported on Windows."""

import codecs
import os
import re
import select
import sys
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

_TORN = re.compile(r"\x1b\[[0-9;?$]{0,20}\Z")


class TerminalLost(Message):
    pass


class _Output:
    """If a write raised, Textual's writer thread would die, and the app would block on its full queue."""

    def write(self, text: str) -> None:
        data = text.encode(errors="replace")
        with suppress(OSError):
            while data:
                select.select([], [self.fileno()], [])
                with suppress(BlockingIOError):
                    data = data[os.write(self.fileno(), data) :]

    def flush(self) -> None:
        pass

    def fileno(self) -> int:
        return sys.__stdout__.fileno() if sys.__stdout__ else 1


class PosixDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._file = _Output()  # type: ignore[assignment]

    def run_input_thread(self) -> None:
        parser, decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace")
        unfinished = ""
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except BlockingIOError:
                    continue
                except OSError:
                    data = b""
                if not data:
                    self.send_message(TerminalLost())
                    return
                text = unfinished + decoder.decode(data)
                # The parser would give up on a sequence that a slow link has torn, and read its end as a key.
                text, unfinished = (text[: torn.start()], torn[0]) if (torn := _TORN.search(text)) else (text, "")
                for event in parser.feed(text) if text else ():
                    self.process_message(event)
            for event in parser.tick():
                self.process_message(event)

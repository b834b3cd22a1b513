"""What our drivers for POSIX and for Windows add to Textual's: our own parser of keys, and the pacing of frames."""

import time
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from textual.app import App
from textual.driver import Driver
from textual.message import Message

from tui_regress.base.terminal_style import Rgb, may_be_asked_for_background
from tui_regress.ui import background
from tui_regress.ui.input_parser import BACKGROUND_ANSWER, CURSOR_ANSWER, InputParser
from tui_regress.ui.link import Link

_FOCUS_REPORTS_OFF = "\x1b[?1004l"


@runtime_checkable
class TakesKeys(Protocol):
    def type_keys(self, keys: list[str]) -> None:
        """All that came together, by the names that the table of commands uses. Safe on any thread."""


class FrameArrived(Message):
    """The terminal has answered, so the link may have room for another frame."""


@dataclass
class BackgroundTold(Message):
    colour: Rgb


class TerminalLost(Message):
    pass


class InputReader:
    """From the terminal's text to keys and messages for the app. It has the two methods of Textual's own parser.

    Keys go straight to the app: Textual's queue of messages would add a tenth to the time that each takes.
    """

    def __init__(self, link: Link, app: TakesKeys) -> None:
        self.parser = InputParser()
        self._link = link
        self._key_taker = app

    def feed(self, text: str) -> list[Message]:
        messages: list[Message] = []
        keys = []
        # Windows sends a NUL for each press of Shift or Ctrl.
        for name in self.parser.feed(text.replace("\0", ""), time.monotonic()):
            if name == CURSOR_ANSWER:
                self._link.answered()
                messages.append(FrameArrived())
            elif name == BACKGROUND_ANSWER and self.parser.background:
                messages.append(BackgroundTold(self.parser.background))
            else:
                keys.append(name)
        if keys:
            self._key_taker.type_keys(keys)
        return messages

    def tick(self) -> list[Message]:
        return self.feed("")


class PacedDriver(Driver):
    """Goes before one of Textual's drivers among a class's bases."""

    def __init__(self, app: App[Any], **keywords: Any) -> None:
        super().__init__(app, **keywords)
        assert isinstance(app, TakesKeys)
        self.link = Link()
        self._key_taker = app

    def new_input_reader(self) -> InputReader:
        return InputReader(self.link, self._key_taker)

    def send_frame(self, text: str) -> None:
        self.write(text + self.link.sending(len(text.encode(errors="replace"))))

    def after_starting(self) -> None:
        """A terminal nearby tells its background before Textual has laid out the first frame."""
        question = background.QUESTION if may_be_asked_for_background() else ""
        # Answers come in order, so the answer to this probe also shows that all earlier questions are answered.
        self.write(_FOCUS_REPORTS_OFF + question + self.link.probe())

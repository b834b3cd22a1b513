"""A Textual app that shows frames and takes keys. The explorer and the menu of remedies are built on it."""

import asyncio
import os
import signal
import sys
from collections import deque
from contextlib import suppress
from contextvars import Context, copy_context

from textual import events
from textual.app import ComposeResult
from textual.driver import Driver

from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.ui.driver import BackgroundTold, PacedDriver
from tui_regress.ui.frame_widget import FrameWidget
from tui_regress.ui.textual_private import AppWithHooks

_HUNG_UP = 129  # the status for SIGHUP


class FrameApp(AppWithHooks, inherit_bindings=False):
    """Whatever has happened since the last turn is dealt with in one call of `take_turn`."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self, style: TerminalStyle) -> None:
        super().__init__(ansi_color=True)
        self.terminal_style = style
        self.frame_widget = FrameWidget(style, self._send_frame)
        self.terminal_size = Size(0, 0)
        self._has_size = False
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._turn_context: Context | None = None  # Textual finds the running app there
        self._turn_is_wanted = False
        self._turn_timer: asyncio.TimerHandle | None = None
        self._typed_keys: deque[str] = deque()
        self._ending_status: int | None = None

    def take_turn(self, keys: list[str]) -> None:
        raise NotImplementedError

    def type_keys(self, keys: list[str]) -> None:
        self._typed_keys.extend(keys)
        self.wake()

    def wake(self) -> None:
        """Asks for a turn. Safe on any thread, and in a signal handler."""
        self._turn_is_wanted = True
        with suppress(RuntimeError):  # the app has ended
            if self._event_loop:
                self._event_loop.call_soon_threadsafe(self._run_wanted_turn, context=self._turn_context)

    def wake_after(self, seconds: float) -> None:
        """Unless a turn comes sooner."""
        self._turn_timer = asyncio.get_running_loop().call_later(seconds, self.wake)

    def end(self, status: int) -> None:
        """After one more turn. Safe in a signal handler."""
        self._ending_status = self._ending_status or status
        self.wake()

    def frame_delay(self) -> float:
        """Seconds until the link to the terminal has room for another frame."""
        driver = self.terminal_driver
        return driver.link.delay() if isinstance(driver, PacedDriver) else 0.0

    def send_to_terminal(self, text: str) -> None:
        if self.terminal_driver:
            self.terminal_driver.write(text)

    def suspend_job(self) -> bool:
        """Returns once the job is resumed; False if there is no shell that could resume it."""
        if sys.platform == "win32":
            return False
        is_sole_command_of_ssh = "SSH_TTY" in os.environ and os.getsid(0) == os.getpgrp()
        if self.is_headless or is_sole_command_of_ssh:
            return False
        with self.suspend():
            # Textual's handler could run late, after this has resumed, and start a second reader of keys.
            handler = signal.signal(signal.SIGCONT, signal.SIG_DFL)
            # The whole job, or a wrapper such as a shell script would go on holding the terminal.
            os.killpg(0, signal.SIGSTOP)
            signal.signal(signal.SIGCONT, handler)
        return True

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            from tui_regress.ui.windows_driver import ConsoleDriver

            return ConsoleDriver
        from tui_regress.ui.posix_driver import PosixDriver

        return PosixDriver

    def compose(self) -> ComposeResult:
        yield self.frame_widget

    def should_paint(self) -> bool:
        """Textual would paint the whole screen three times as it starts, which a slow link would feel."""
        is_new = self.frame_widget.has_unsent_rendering
        self.frame_widget.has_unsent_rendering = False
        return is_new

    def on_mount(self) -> None:
        self._turn_context = copy_context()
        self._event_loop = asyncio.get_running_loop()
        self.app_resume_signal.subscribe(self, lambda _: self.frame_widget.repaint())
        self._run_turn()

    async def on_event(self, event: events.Event) -> None:
        """Textual's own key events come from its pilot. There is no tree of widgets for them to pass through."""
        if isinstance(event, events.Key):
            is_named_by_character = event.is_printable and event.key != "space"
            self.type_keys([str(event.character) if is_named_by_character else event.key])
        else:
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        self.terminal_size = Size(event.size.width, event.size.height)
        self._has_size = True
        self.frame_widget.repaint()
        self.wake()

    def on_background_told(self, message: BackgroundTold) -> None:
        self.terminal_style = self.terminal_style.on_background(message.colour)
        self.frame_widget.restyle(self.terminal_style)

    def on_frame_arrived(self) -> None:
        if self._turn_timer:
            self.wake()

    def on_terminal_lost(self) -> None:
        self.end(_HUNG_UP)

    def _run_wanted_turn(self) -> None:
        try:
            if self._turn_is_wanted:
                self._run_turn()
        except Exception as error:
            self.end_with_crash(error)

    def _run_turn(self) -> None:
        if self._turn_timer:
            self._turn_timer.cancel()
        self._turn_timer = None
        self._turn_is_wanted = False
        if self.return_code is not None:
            return
        self.take_turn(self._keys_to_answer())
        if self._ending_status:
            self.exit(return_code=self._ending_status)

    def _keys_to_answer(self) -> list[str]:
        """Keys typed ahead wait until the screen's size is known, since a drag moves by one of its cells."""
        if not self._has_size:
            return []
        return [self._typed_keys.popleft() for _ in range(len(self._typed_keys))]

    def _send_frame(self, text: str) -> None:
        driver = self.terminal_driver
        if isinstance(driver, PacedDriver):
            driver.send_frame(text)

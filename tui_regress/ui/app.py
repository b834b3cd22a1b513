"""Wires the terminal to the session. The state is its one reactive value."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.reactive import var
from textual.screen import Screen

from tui_regress.base.look import Look
from tui_regress.commands.dialog_keys import PASTE
from tui_regress.model.effects import Copy, Effect
from tui_regress.model.state import State
from tui_regress.ui.keeper import Keeper
from tui_regress.ui.keys import KeyNames
from tui_regress.ui.link import Link
from tui_regress.ui.session import Session
from tui_regress.ui.surface import Surface

_HUNG_UP = 129
_PROGRESS_EVERY = 0.1  # seconds
_LAST_ANSWER = 1.0  # seconds that quitting waits for the terminal, whose answer would otherwise reach the shell


def warm_up() -> None:
    """Loads, after the first frame, what would otherwise stall the first key that needs it."""
    from tui_regress import exports  # noqa: F401
    from tui_regress.draw import algebra_page, check_page, dialogs, rows_page, space_page  # noqa: F401
    from tui_regress.model import kept  # noqa: F401
    from tui_regress.stats.distributions import special

    special()


class Explorer(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    state: var[State] = var(None, init=False)  # type: ignore[arg-type]

    def __init__(self, state: State, look: Look, keep_untouched: bool = True) -> None:
        super().__init__(ansi_color=True)
        self.set_reactive(Explorer.state, state)
        self.crash: BaseException | None = None
        self.keeper = Keeper(state, keep_untouched, lambda why: self._from_any_thread(self._say, why))
        self.session = Session(look, lambda: self._from_any_thread(self._advance))
        self.surface = Surface(look, self._send)
        self._key_names, self._link = KeyNames(), Link()
        self._events: asyncio.AbstractEventLoop | None = None
        self._next_turn: asyncio.TimerHandle | None = None
        self._behind = False
        self._quit_by: float | None = None
        self._ending = 0
        self._warming = threading.Timer(0.05, warm_up)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from tui_regress.ui.posix_driver import PosixDriver

        return PosixDriver

    def compose(self) -> ComposeResult:
        yield self.surface

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        self.app_resume_signal.subscribe(self, lambda _: self.surface.repaint())
        self.state = replace(self.state, size=(self.size.width, self.size.height))
        self._advance()

    def on_ready(self) -> None:
        self._send("", probe=True)
        self._warming.start()

    def on_unmount(self) -> None:
        self._warming.cancel()
        if self._warming.is_alive():  # an import must not still be running when Python shuts down
            self._warming.join()

    def watch_state(self, state: State) -> None:
        self.keeper.notice(state)

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the session: there is no tree of widgets for them to pass through."""
        if isinstance(event, events.Key):
            for key in self._key_names.of(event):
                self.session.press(key)
        elif isinstance(event, events.Paste):
            self.session.press(PASTE + event.text)
        elif isinstance(event, events.CursorPosition):
            self._link.answered()
            if self._next_turn is None:
                return
        elif isinstance(event, events.AppFocus | events.AppBlur):
            return
        else:
            await super().on_event(event)
            if not isinstance(event, events.Resize):
                return
            self.state = replace(self.state, size=(event.size.width, event.size.height))
            self.surface.repaint()
        self._behind = True

    def on_idle(self) -> None:
        """One frame for all the keys that have come."""
        if self._behind and self._events:
            self._advance()

    def on_terminal_lost(self) -> None:
        self.end(_HUNG_UP)

    def end(self, status: int) -> None:
        """Safe in a signal handler."""
        self._ending = self._ending or status
        self._from_any_thread(self._advance)

    def _from_any_thread(self, call: Callable[..., None], *args: Any) -> None:
        with suppress(RuntimeError):  # the app has ended
            if self._events:
                self._events.call_soon_threadsafe(call, *args)

    def _say(self, message: str) -> None:
        self.state = self.state.saying(message)
        self._advance()

    def _send(self, text: str, probe: bool = False) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(text + self._link.sending(len(text.encode()), probe))

    def _advance(self) -> None:
        if self._next_turn:
            self._next_turn.cancel()
        self._next_turn, self._behind = None, False
        if self.return_code is not None or self._events is None:
            return
        delay = self._link.delay()
        try:
            with self._context():
                if self._quit_by is None:
                    self.state, frame, effects = self.session.advance(self.state, draw=not delay)
                    if frame:
                        self.surface.show(frame)
                    for effect in effects:
                        self._carry_out(effect)
                may_quit = self._quit_by and (not self._link.awaits_answer or time.monotonic() > self._quit_by)
                if self._ending or may_quit:
                    self.exit(return_code=self._ending)
        except Exception as error:
            # The newest edits, in the view that could still be drawn: so resuming does not fail in the same way.
            latest = self.session.latest or self.state
            self.state = replace(latest, view=self.state.view)
            self._handle_exception(error)
        if delay or self.session.is_busy or self._quit_by:
            self._next_turn = self._events.call_later(min(delay or 1, _PROGRESS_EVERY), self._advance)

    def _carry_out(self, effect: Effect) -> None:
        if isinstance(effect, Copy):
            self.copy_to_clipboard(effect.text)
        elif effect == "suspend":
            self._stop_job()
        elif effect == "repaint":
            self.surface.repaint()
        elif effect == "quit":
            self._quit_by = time.monotonic() + _LAST_ANSWER

    def _stop_job(self) -> None:
        """The whole job, or a wrapper such as a shell script would go on holding the terminal."""
        if sys.platform == "win32" or self.is_headless or ("SSH_TTY" in os.environ and os.getsid(0) == os.getpgrp()):
            self._from_any_thread(self._say, "There is no shell to suspend to.")
        else:
            with self.suspend():
                # Textual's handler could run late, after this has resumed, and start a second reader of keys.
                handler = signal.signal(signal.SIGCONT, signal.SIG_DFL)
                os.killpg(0, signal.SIGSTOP)
                signal.signal(signal.SIGCONT, handler)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Textual paints the whole screen three times as it starts, which a slow link would feel."""
        if self.surface.has_news and renderable is not None and not self._batch_count:
            self.surface.has_news = False
            super()._display(screen, renderable)

    def _handle_exception(self, error: Exception) -> None:
        """In place of Textual's, which prints local variables and so the user's data."""
        self.crash = self.crash or error
        self.exit(return_code=1)

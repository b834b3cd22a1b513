"""Wires the terminal to the session. The state is the app's one reactive value, and its watcher draws."""

import sys
import threading
from collections.abc import Callable
from importlib import import_module

from textual.reactive import var

from tui_regress.base.records import replace
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.screen import load_all_pages
from tui_regress.state.effects import Copy
from tui_regress.state.state import Effect, State
from tui_regress.ui.autosaver import Autosaver
from tui_regress.ui.clipboard import clipboard_request
from tui_regress.ui.frame_app import FrameApp
from tui_regress.ui.session import Session

# In seconds.
_PROGRESS_EVERY = 0.1
_WARM_UP_DELAY = 0.05

_COMMANDS_MODULE = "tui_regress.commands.table"


def _commands_are_loaded() -> bool:
    return _COMMANDS_MODULE in sys.modules


def warm_up(redraw: Callable[[], None]) -> None:
    """Loads, after the first frame, what that frame did without, and what would stall the first key that needs it."""
    if not _commands_are_loaded():
        import_module(_COMMANDS_MODULE)
        redraw()
    import_module("tui_regress.commands.dispatch")
    import_module("tui_regress.exports")
    import_module("tui_regress.regression.findings.table")
    load_all_pages()
    import_module("tui_regress.storage.autosave")
    import_module("scipy.special")


class Explorer(FrameApp, inherit_bindings=False):
    # Set once in each turn. The watcher runs even if it is the same, since a result may have come in the background.
    state: var[State] = var(None, init=False, always_update=True)  # type: ignore[arg-type]

    def __init__(self, state: State, style: TerminalStyle, autosave_untouched: bool = True) -> None:
        super().__init__(style)
        self.set_reactive(Explorer.state, state)
        self.session = Session(state, style, self.wake)
        self.autosaver = Autosaver(state, self.session.cache, self.wake, autosave_untouched)
        self._warming_up = threading.Timer(_WARM_UP_DELAY, warm_up, [self.wake])

    def on_ready(self) -> None:
        self._warming_up.start()

    def on_unmount(self) -> None:
        self._warming_up.cancel()
        if self._warming_up.is_alive():  # an import must not still be running when Python shuts down
            self._warming_up.join()

    def take_turn(self, keys: list[str]) -> None:
        self.session.style = self.terminal_style
        for key in keys:
            self.session.press(key)
        state = self.state
        if state.size != self.terminal_size:
            state = replace(state, size=self.terminal_size)
        turn = self.session.advance(state)
        if "quit" in turn.effects:
            self.exit()
        self.state = turn.state
        for effect in turn.effects:
            self._carry_out(effect)

    def watch_state(self, state: State) -> None:
        if self.return_code is None:
            self._draw_or_postpone(state)
        self.autosaver.notice_lesson(state)
        work = self.session.work_to_save(state)
        if work:
            self.autosaver.notice_work(work)

    def _draw_or_postpone(self, state: State) -> None:
        delay = self.frame_delay()
        if delay:
            self.wake_after(min(delay, _PROGRESS_EVERY))
            return
        frame = self.session.draw(state, self.autosaver.warning, with_hints=_commands_are_loaded())
        if frame:
            self.frame_widget.show(frame)
        if self.session.is_busy:
            self.wake_after(_PROGRESS_EVERY)

    def _carry_out(self, effect: Effect) -> None:
        if isinstance(effect, Copy):
            request = clipboard_request(effect.text)
            self.send_to_terminal(request.sequence)
            if request.may_leave_marks:
                self.frame_widget.repaint()
        elif effect == "repaint":
            self.frame_widget.repaint()
        elif effect == "suspend" and not self.suspend_job():
            self.state = self.state.saying("There is no shell to suspend to.")

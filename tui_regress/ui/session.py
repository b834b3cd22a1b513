"""Keys in, frames out, with slow work kept out of the way of both. It needs no terminal.

The commands are imported late, so that the first frame does not wait for them.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

from tui_regress.base.background import Background, Pending
from tui_regress.base.cache import Cache
from tui_regress.base.errors import InputError
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.frame import Frame
from tui_regress.draw.pane import PaneMemory
from tui_regress.draw.screen import compose
from tui_regress.state.effects import Copy, Export, Task
from tui_regress.state.state import Action, Effect, State
from tui_regress.ui.recovery import Recovery
from tui_regress.ui.tasks import RunningTask
from tui_regress.views.pages import PAGES

T = TypeVar("T")

# In seconds.
_KEYS_WAIT_FOR_TASK = 0.5  # so that they reach what a quick task brings
_CTRL_C_WAITS_FOR_EXPORT = 1.0

# These only change what is shown, and so may overtake a waiting command.
_PAGE_KEYS = frozenset(str(number) for number in range(1, len(PAGES) + 1))
_VIEW_KEYS = _PAGE_KEYS | frozenset("?rmocz")

_OUT_OF_MEMORY = "There is not enough memory for that, so nothing has changed."


class _Press(NamedTuple):
    key: str
    time: float


class Turn(NamedTuple):
    state: State
    effects: list[Effect]  # for the terminal to carry out


class Session:
    def __init__(self, first: State, style: TerminalStyle, wake: Callable[[], None]) -> None:
        """`wake` is called, from any thread, when another turn would show something new."""
        self.cache = Cache()
        self.latest_state = first  # after the last command, even if a later one or the drawing has crashed
        self.last_drawn_view = first.view
        self.export_was_cut_short = False
        self.style = style
        self._wake = wake
        self._job_finished = threading.Event()
        self._background = Background(self._note_job_finished)
        self._recovery = Recovery()
        self._pane_memory = PaneMemory()
        self._presses: deque[_Press] = deque()
        self._ctrl_c_time: float | None = None
        self._stalled: Action | None = None  # a command that needs a result that is still being computed
        self._running_task: RunningTask | None = None
        self._frame_ran_out_of_memory = False

    @property
    def is_busy(self) -> bool:
        has_work = bool(self._running_task or self._stalled or self._presses) or self._background.progress is not None
        return has_work or not self._background.is_settled  # a job may have ended since the frame that lacked it

    def press(self, key: str) -> None:
        now = time.monotonic()
        self._presses.append(_Press(key, now))
        if key == "ctrl+c" and self._ctrl_c_time is None:
            self._ctrl_c_time = now

    def advance(self, state: State) -> Turn:
        """Runs the keys that have been pressed, as far as the results that they need are ready."""
        effects: list[Effect] = []
        self.latest_state = state
        self._background.begin_frame()
        with self._computing():
            if self._frame_ran_out_of_memory:
                self._frame_ran_out_of_memory = False
                state = self._recovery.after_failed_frame(state)
            state = self._run_commands(self._with_fittable_model(state), effects)
            self.latest_state = self._with_fittable_model(state)
        return Turn(self.latest_state, effects)

    def draw(self, state: State, warning: str = "", with_hints: bool = True) -> Frame | None:
        """None if the frame cannot be made. Then another turn follows, which goes back to a state that can be."""
        try:
            with self._computing():
                frame = compose(state, self._pane_memory, self._status, self.style, warning, with_hints)
        except (MemoryError, InputError) as error:
            with self._computing():
                fit_error = self._fit_error(state)
            if fit_error is None:
                if isinstance(error, InputError):
                    raise
                self._frame_ran_out_of_memory = True
            self._wake()
            return None
        self._background.cancel_unwanted()
        self.last_drawn_view = state.view
        if self._background.is_settled:
            self._recovery.note_drawn_in_full(state)
        return frame

    def work_to_save(self, state: State) -> State | None:
        with self.cache.in_use():
            return self._recovery.work_to_save(state)

    def finish_fit(self, seconds: float) -> bool:
        """On quitting, gives the latest model so long to be fitted. Returns whether it was."""
        work = self.latest_state.own_work
        if self.result_within(seconds, lambda: work.model) is None:
            return False
        self._recovery.note_fitted(work)
        return True

    def result_within(self, seconds: float, compute: Callable[[], T]) -> T | None:
        """None if it takes longer, or fails. Other work in the background is cancelled."""
        deadline = time.monotonic() + seconds
        while True:
            self._job_finished.clear()
            self._background.begin_frame()
            try:
                with self._computing():
                    return compute()
            except (MemoryError, InputError):
                return None
            except Pending:
                self._background.cancel_unwanted()
            if not self._job_finished.wait(deadline - time.monotonic()):
                return None

    def close(self) -> None:
        """Stops all work but an export, and frees the results."""
        if self._running_task and not self._running_task.is_export:
            self._running_task.cancel()
        self._background.begin_frame()
        self._background.cancel_unwanted()
        self.cache.clear()

    @contextmanager
    def _computing(self) -> Iterator[None]:
        with self.cache.in_use(), self._background.in_use():
            yield

    def _note_job_finished(self) -> None:
        self._job_finished.set()
        self._wake()

    def _fit_error(self, state: State) -> MemoryError | InputError | None:
        """None if the model is fitted, or is still being fitted. Call it while `_computing`."""
        try:
            _ = state.model
        except Pending:
            return None
        except (MemoryError, InputError) as error:
            return error.with_traceback(None)  # whose frames would keep the failed fit's arrays alive
        self._recovery.note_fitted(state)
        return None

    def _with_fittable_model(self, state: State) -> State:
        error = self._fit_error(state)
        if error is None:
            return state
        self._stalled = None  # it was meant for the model that failed
        return self._recovery.after_failed_fit(state, error)

    def _run_commands(self, state: State, effects: list[Effect]) -> State:
        if self._running_task and self._running_task.is_finished:
            result = partial(_apply_result, self._running_task.apply_result)
            self._running_task = None
            state = self._run(result, state, effects)
        if self._insists_on_quitting(state):
            self.export_was_cut_short = self._is_exporting
            self._stop_waiting()
            effects.append("quit")
            return state
        state = self._answer_keys_that_do_not_wait(state, effects)
        if self._stalled:
            stalled = self._stalled
            self._stalled = None
            state = self._run(stalled, state, effects)
        while self._may_run_next_key and "quit" not in effects:
            press = self._presses.popleft()
            state = self._run(partial(_run_key, press), state, effects)
        return state

    @property
    def _is_exporting(self) -> bool:
        return self._running_task is not None and self._running_task.is_export

    @property
    def _may_run_next_key(self) -> bool:
        if self._stalled or not self._presses:
            return False
        return self._running_task is None or self._running_task.seconds_running >= _KEYS_WAIT_FOR_TASK

    def _run(self, action: Action, state: State, effects: list[Effect]) -> State:
        """If the action cannot be completed yet, it becomes the stalled one and the state stays as it is."""
        try:
            after = action(state)
            effect = after.effect
            if effect is not None:
                if self._is_exporting and not isinstance(effect, Copy):
                    raise Pending  # until the file is written
                after = after.with_effect(None)
                self._start(effect, after, effects)
        except Pending:
            self._stalled = action
            return state
        except MemoryError:
            return state.with_dialog(None).saying(_OUT_OF_MEMORY)
        self.latest_state = after
        return after

    def _start(self, effect: Effect, state: State, effects: list[Effect]) -> None:
        if isinstance(effect, Export):
            from tui_regress.exports import perform

            self._start_task(Task("Writing", partial(perform, effect, state, self.style)), is_export=True)
        elif isinstance(effect, Task):
            self._start_task(effect, is_export=False)
        else:
            effects.append(effect)

    def _start_task(self, task: Task[State], is_export: bool) -> None:
        if self._running_task:
            self._running_task.cancel()
        self._running_task = RunningTask(task, self._wake, is_export)

    def _insists_on_quitting(self, state: State) -> bool:
        """While something is waited for. One q waits its turn, so that edits typed ahead of it are kept."""
        if not (self._stalled or self._running_task):
            return False
        if self._ctrl_c_time is not None:
            return not self._is_exporting or time.monotonic() - self._ctrl_c_time > _CTRL_C_WAITS_FOR_EXPORT
        last_keys = [press.key for press in self._presses][-2:]
        return last_keys == ["q", "q"] and not state.dialog and not self._is_exporting

    def _answer_keys_that_do_not_wait(self, state: State, effects: list[Effect]) -> State:
        """Esc gives up on what is being waited for, and a change of view goes ahead of it."""
        keys = [press.key for press in self._presses]
        if "escape" in keys and (self._stalled or (self._running_task and not state.dialog)):
            for _ in range(keys.index("escape") + 1):
                self._presses.popleft()
            self._stop_waiting()
            return state.saying("Cancelled.")
        if self._stalled and len(keys) == 1 and keys[0] in _VIEW_KEYS and not state.dialog:
            stalled = self._stalled
            self._stalled = None
            press = self._presses.popleft()
            state = self._run(partial(_run_key, press), state, effects)
            if self._stalled:  # it has to wait too, and so keeps its place
                self._presses.appendleft(press)
            self._stalled = stalled
        return state

    def _stop_waiting(self) -> None:
        if self._running_task:
            self._running_task.cancel()
        self._running_task = None
        self._stalled = None

    def _status(self) -> str:
        if self._running_task:
            return self._running_task.status
        progress = self._background.progress
        if progress is None:
            return ""
        if self._stalled:
            return f"Working… {progress:.0%}  (esc cancels)"
        return f"Working… {progress:.0%}"


def _apply_result(action: Action, state: State) -> State:
    from tui_regress.commands.dispatch import apply

    return apply(state, action)


def _run_key(press: _Press, state: State) -> State:
    from tui_regress.commands.dispatch import action_for

    return action_for(state, press.key, press.time)(state)

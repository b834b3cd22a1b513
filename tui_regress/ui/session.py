"""Keys in, frames out, with slow work kept out of the way of both. It needs no terminal."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.base.look import Look
from tui_regress.commands.dispatch import action_for, apply
from tui_regress.draw.frame import Frame
from tui_regress.draw.screen import compose
from tui_regress.model.derived import Background, Job, Pending
from tui_regress.model.dialogs import Action
from tui_regress.model.effects import Effect, Export, Task
from tui_regress.model.state import State

_QUICK = 0.5  # seconds for which keys wait for a task, so that they reach what it brings
_MAY_OVERTAKE = set("123456?rmocz")  # keys that only change what is shown


class _Running(NamedTuple):
    label: str
    job: Job
    started: float
    must_finish: bool


class Turn(NamedTuple):
    state: State
    frame: Frame | None
    effects: list[Effect]  # for the terminal to carry out


class Session:
    def __init__(self, look: Look, wake: Callable[[], None]) -> None:
        """`wake` is called, from another thread, when `advance` has something new to show."""
        self._look, self._wake = look, wake
        self._background = Background(wake)
        self._keys: deque[tuple[str, float]] = deque()
        self._stalled: Action | None = None  # a command that needs a result still being computed
        self._running: _Running | None = None
        self._memory: dict[str, Any] = {}
        self.latest: State | None = None  # after the last command, even if a later one or the drawing fails

    @property
    def is_busy(self) -> bool:
        return bool(self._running or self._stalled or self._keys) or self._background.progress is not None

    def press(self, key: str) -> None:
        self._keys.append((key, time.monotonic()))

    def advance(self, state: State, draw: bool = True) -> Turn:
        effects: list[Effect] = []
        self.latest = state
        with self._background.frame(whole=draw):
            state = self._interrupted(self._collected(state, effects))
            while action := self._next_action(state):
                try:
                    after = action(state)
                except Pending:
                    self._stalled = action
                    break
                if self._running and self._running.must_finish and isinstance(after.effect, Task | Export | str):
                    self._stalled = action
                    break
                state = self.latest = self._started(after, effects)
                self._stalled = None
                if "quit" in effects:
                    return Turn(state, None, effects)
            return Turn(state, compose(state, self._memory, self._status, self._look.glyphs) if draw else None, effects)

    def _next_action(self, state: State) -> Action | None:
        if self._stalled:
            return self._stalled
        if not self._keys or (self._running and time.monotonic() - self._running.started < _QUICK):
            return None
        return action_for(state, *self._keys.popleft())

    def _interrupted(self, state: State) -> State:
        """While something is being waited for, Esc gives up on it, Ctrl+C quits, and changes of view go ahead."""
        if not self._keys or not (self._stalled or self._running):
            return state
        last, writing = self._keys[-1][0], bool(self._running and self._running.must_finish)
        if last == "escape" and (self._stalled or not state.dialog):
            self._abandon()
            return state.saying("Cancelled.")
        # One q waits its turn, so that edits typed ahead of it are kept.
        insists = last == "ctrl+c" or (not state.dialog and [key for key, _ in self._keys][-2:] == ["q", "q"])
        if insists and not writing:
            self._abandon()
            self.press(last)
        elif self._stalled and len(self._keys) == 1 and last in _MAY_OVERTAKE and not state.dialog:
            return action_for(state, *self._keys.popleft())(state)
        return state

    def _abandon(self) -> None:
        self._keys.clear()
        if self._running:
            self._running.job.cancelled = True
        self._stalled = self._running = None

    def _started(self, state: State, effects: list[Effect]) -> State:
        effect = state.effect
        if effect is None:
            return state
        state = replace(state, effect=None)
        if isinstance(effect, Export):
            from tui_regress.exports import perform

            self._run(Task("Writing", partial(perform, effect, state, self._look)), must_finish=True)
        elif isinstance(effect, Task):
            self._run(effect, must_finish=False)
        else:
            effects.append(effect)
        return state

    def _run(self, task: Task, must_finish: bool) -> None:
        if self._running:
            self._running.job.cancelled = True
        job = Job(task.work)
        self._running = _Running(task.label, job, time.monotonic(), must_finish)

        def run() -> None:
            job.run()
            self._wake()

        # A file being written is finished, or its draft removed, even if the program is told to end.
        threading.Thread(target=run, daemon=not must_finish).start()

    def _collected(self, state: State, effects: list[Effect]) -> State:
        if not (self._running and self._running.job.finished.is_set()):
            return state
        job, self._running = self._running.job, None

        def outcome(now: State) -> State:
            try:
                action: Action = job.result()
            except InputError as error:
                return now.saying(str(error))
            return action(now)

        try:
            return self._started(apply(state, outcome), effects)
        except Pending:
            self._stalled = partial(apply, action=outcome)
            return state

    def _status(self) -> str:
        if self._running:
            return f"{self._running.label}… {self._running.job.progress:.0%}  (esc cancels)"
        progress = self._background.progress
        return "" if progress is None else f"Working… {progress:.0%}" + "  (esc cancels)" * bool(self._stalled)

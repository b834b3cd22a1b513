"""Slow work that a command has asked for, such as opening a file or writing an export."""

import time
from collections.abc import Callable

from tui_regress.base.background import Job, start_thread
from tui_regress.base.errors import InputError
from tui_regress.state.effects import Task
from tui_regress.state.state import State


class RunningTask:
    def __init__(self, task: Task[State], on_finished: Callable[[], None], is_export: bool) -> None:
        self.is_export = is_export
        self._label = task.label
        self._job = Job(task.work)
        self._started = time.monotonic()
        self._on_finished = on_finished
        # A file being written is finished, or its draft removed, even if the program is told to end.
        start_thread(self._run, must_finish=is_export)

    @property
    def seconds_running(self) -> float:
        return time.monotonic() - self._started

    @property
    def is_finished(self) -> bool:
        return self._job.finished.is_set()

    @property
    def status(self) -> str:
        return f"{self._label}… {self._job.progress:.0%}  (esc cancels)"

    def cancel(self) -> None:
        self._job.cancelled = True

    def apply_result(self, state: State) -> State:
        try:
            action = self._job.result()
        except InputError as error:
            return state.saying(str(error))
        return action(state)

    def _run(self) -> None:
        self._job.run()
        self._on_finished()

"""Keeps the user's work, shortly after each edit and at the end, without holding up a key."""

import threading
from collections.abc import Callable
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.model.state import State

_DELAY = 0.7  # seconds


class Keeper:
    def __init__(self, first: State, keep_untouched: bool, on_failure: Callable[[str], None]) -> None:
        """Work that is not `keep_untouched` leaves no copy until it changes, and so hides no earlier copy."""
        self._first, self._keep_untouched, self._on_failure = first.own_work, keep_untouched, on_failure
        self._last = first
        self._unsaved: dict[object, State] = {}  # by what was opened: each has its own file
        self._paths: dict[object, Path] = {}
        self._lesson_step: int | None = None
        self._timer: threading.Timer | None = None
        self._writing = threading.Lock()
        self.failure = ""

    def notice(self, state: State) -> None:
        before, work, self._last = self._last.own_work, state.own_work, state
        if work.doc.data.opening is not before.doc.data.opening and before.doc.data.opening in self._paths:
            self._unsaved[before.doc.data.opening] = before
        if work.doc is not before.doc:
            self._unsaved[work.doc.data.opening] = work
        if (self._unsaved or (state.lesson and state.lesson.step != self._lesson_step)) and self._timer is None:
            self._timer = threading.Timer(_DELAY, self._write)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> Path | None:
        """Returns where the work now is, if it was kept."""
        from tui_regress.model import kept

        if timer := self._timer:
            timer.cancel()
        work = self._last.own_work
        opening = work.doc.data.opening
        looked = self._keep_untouched or work.view.page != self._first.view.page
        if opening in self._paths or (looked and not kept.would_hide_work(work)):
            self._unsaved[opening] = work
        self._on_failure = lambda _: None
        self._write()
        kept.tidy()
        return None if self.failure else self._paths.get(opening)

    def _write(self) -> None:
        from tui_regress.model import kept

        with self._writing:
            self._timer, state = None, self._last
            step = state.lesson.step if state.lesson else state.lesson_bookmark
            try:
                for opening in list(self._unsaved):
                    kept.keep(self._unsaved.pop(opening), self._paths.setdefault(opening, kept.new_path()))
                if step != self._lesson_step and (state.lesson or self._lesson_step is not None):
                    self._lesson_step = step
                    kept.keep_lesson_step(step)
                self.failure = ""
            except InputError as error:
                if not self.failure:
                    self._on_failure(
                        f"Work is not being kept ({str(error).rpartition(': ')[2]}); s saves it elsewhere."
                    )
                self.failure = str(error)

"""Saves the user's work shortly after each change and at the end, without holding up a key.

`storage.autosave` is imported late throughout, so that the first frame does not wait for the saved format.
"""

import threading
from collections.abc import Callable
from pathlib import Path

from tui_regress.base.cache import Cache
from tui_regress.base.errors import InputError
from tui_regress.state.changes import changes_in, is_work
from tui_regress.state.lesson import Progress
from tui_regress.state.state import State

# In seconds.
_DELAY = 0.7
_RETRY_DELAY = 2.0


def _exploration_of(work: State) -> object:
    return work.request.data.exploration_id


class Autosaver:
    def __init__(
        self, first: State, cache: Cache, on_warning_changed: Callable[[], None], autosave_untouched: bool = True
    ) -> None:
        """Without `autosave_untouched`, a mere glance at the first state leaves no copy."""
        self.failure = ""  # why the last attempt failed
        self._cache = cache
        self._on_warning_changed = on_warning_changed
        self._autosave_untouched = autosave_untouched
        self._as_opened = first.own_work  # of the current exploration
        self._latest = first.own_work
        self._worked_on: set[object] = set()  # explorations
        self._unsaved: dict[object, State] = {}  # by exploration, the most recent last
        self._paths: dict[object, Path] = {}
        self._lessons: tuple[Progress, ...] = ()
        self._saved_lessons: tuple[Progress, ...] = ()
        self._timer: threading.Timer | None = None
        self._is_closed = False
        self._lock = threading.Lock()  # of `_unsaved` and `_timer`; never held while writing
        self._write_lock = threading.Lock()

    @property
    def warning(self) -> str:
        if not self.failure:
            return ""
        reason = self.failure.rpartition(": ")[2]
        return f"Work is not being kept ({reason}); s saves it elsewhere."

    @property
    def unsaved(self) -> list[State]:
        with self._lock:
            return list(self._unsaved.values())

    def notice_work(self, work: State) -> None:
        previous = self._latest
        self._latest = work
        if work.doc is previous.doc:
            return
        exploration = _exploration_of(work)
        if exploration is not _exploration_of(previous):
            if _exploration_of(previous) in self._worked_on:
                self._save_soon(previous)  # with the view that it was left in
            self._as_opened = work
            self._autosave_untouched = not work.request.data.has_changed
        if exploration in self._worked_on or self._has_been_worked_on(work):
            self._worked_on.add(exploration)
            self._save_soon(work)

    def notice_lesson(self, state: State) -> None:
        if state.lessons_played != self._lessons:
            self._lessons = state.lessons_played
            self._start_timer(_DELAY)

    def close(self, work: State | None) -> Path | None:
        """Saves the final work, if there is any that may be saved, and returns where it is."""
        from tui_regress.storage import autosave

        self._is_closed = True
        if work:
            self.notice_work(work)
            with self._cache.in_use():
                if _exploration_of(work) in self._worked_on or self._deserves_copy_without_work(work):
                    self._save_soon(work)
        with self._lock:
            if self._timer:
                self._timer.cancel()
        self._write()
        autosave.tidy()
        if work is None or _exploration_of(work) in self._unsaved:
            return None
        return self._paths.get(_exploration_of(work))

    def _has_been_worked_on(self, work: State) -> bool:
        """Taking back the changes that it was opened with is work too."""
        opened = self._as_opened.doc
        return work.doc != opened and is_work(changes_in(work.doc) | changes_in(opened))

    def _deserves_copy_without_work(self, work: State) -> bool:
        from tui_regress.storage import autosave

        was_only_glanced_at = work.doc == self._as_opened.doc and work.view.page == self._as_opened.view.page
        if was_only_glanced_at and not self._autosave_untouched:
            return False
        return not autosave.would_hide_work(work.doc)

    def _save_soon(self, work: State) -> None:
        with self._lock:
            self._unsaved.pop(_exploration_of(work), None)
            self._unsaved[_exploration_of(work)] = work
        self._start_timer(_DELAY)

    def _start_timer(self, delay: float) -> None:
        with self._lock:
            if self._timer is None and not self._is_closed:
                self._timer = threading.Timer(delay, self._write)
                self._timer.daemon = True
                self._timer.start()

    def _write(self) -> None:
        with self._write_lock, self._cache.in_use():
            with self._lock:
                self._timer = None
            failure = ""
            try:
                self._write_copies()
                self._write_bookmarks()
            except InputError as error:
                failure = str(error)
            except MemoryError:
                failure = "not enough memory"
            if failure:
                self._start_timer(_RETRY_DELAY)
            if failure != self.failure:
                self.failure = failure
                self._on_warning_changed()

    def _write_copies(self) -> None:
        from tui_regress.storage import autosave

        for work in self.unsaved:
            exploration = _exploration_of(work)
            path = self._paths.setdefault(exploration, autosave.new_path())
            # The latest state of the same document has the latest view.
            latest = self._latest
            autosave.write_copy(latest if latest.doc is work.doc else work, path)
            with self._lock:
                if self._unsaved.get(exploration) is work:
                    del self._unsaved[exploration]

    def _write_bookmarks(self) -> None:
        from tui_regress.storage.bookmarks import write_bookmarks

        lessons = self._lessons
        if lessons != self._saved_lessons:
            write_bookmarks(lessons)
            self._saved_lessons = lessons

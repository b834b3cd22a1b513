"""The student's place and answers in each lesson, kept in the private state folder."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from tui_regress.state.lesson import Lesson, Progress, StepResult
from tui_regress.storage import autosave

FIRST_LESSON = "least-squares"

_FILE_NAME = "lesson"
_MOST_BOOKMARKS = 100


class Bookmark(NamedTuple):
    key: str
    number: int
    results: dict[int, StepResult]
    is_finished: bool


def read_bookmarks() -> list[Bookmark]:
    """The latest last. A file that holds a bare number gives the step of the first lesson."""
    try:
        content = (autosave.folder() / _FILE_NAME).read_bytes()
        saved: list[Bookmark] | int = msgspec.json.decode(content, type=list[Bookmark] | int)
    except (OSError, ValueError, msgspec.MsgspecError):
        return []
    if isinstance(saved, int):
        return [Bookmark(key=FIRST_LESSON, number=saved, results={}, is_finished=False)]
    return saved


def saved_progress(lesson: Lesson) -> Progress:
    for mark in read_bookmarks():
        if mark.key == lesson.key and 0 <= mark.number < len(lesson.steps):
            return Progress(lesson=lesson, number=mark.number, results=mark.results, is_finished=mark.is_finished)
    return Progress(lesson=lesson)


def write_bookmarks(played: Iterable[Progress]) -> None:
    """Those of other lessons stay."""
    marks = {mark.key: mark for mark in read_bookmarks()}
    for progress in played:
        key = progress.lesson.key
        marks.pop(key, None)
        marks[key] = Bookmark(
            key=key, number=progress.number, results=dict(progress.results), is_finished=progress.is_finished
        )
    latest = list(marks.values())[-_MOST_BOOKMARKS:]
    autosave.write_privately(autosave.folder() / _FILE_NAME, json.dumps(latest).encode())

"""The lessons that ship with the program."""

from functools import cache
from pathlib import Path

from tui_regress.lessons.reading import read_lesson
from tui_regress.state.lesson import Lesson

BUILT_IN = ("least-squares", "inference", "uneven-spread", "correlation", "other-losses", "symbols")

_FOLDER = Path(__file__).with_name("built_in")


@cache
def built_in_lesson(name: str) -> Lesson:
    return read_lesson(_FOLDER / f"{name}.toml", key=name)


def template() -> bytes:
    return (_FOLDER / "template.toml").read_bytes()

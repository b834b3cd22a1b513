"""What a command asks of the world outside the state."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tui_regress.model.dialogs import Action


class Task(NamedTuple):
    """Slow work, such as loading a file. Keys go on working, and Esc abandons it."""

    label: str
    work: Callable[[], Action]  # its result is applied to the state as it is by then


class Export(NamedTuple):
    kind: str
    path: str | None  # None for the clipboard


class Copy(NamedTuple):
    text: str


Effect = Task | Export | Copy | Literal["quit", "suspend", "repaint"]

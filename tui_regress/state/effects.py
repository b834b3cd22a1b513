"""What a command asks of the world outside the state."""

from collections.abc import Callable
from typing import Generic, Literal

from msgspec import Struct

from tui_regress.state.dialogs import StateT

TerminalEffect = Literal["quit", "suspend", "repaint"]


class Task(Struct, Generic[StateT], frozen=True):
    """Slow work, such as loading a file. Keys go on working, and Esc cancels it."""

    label: str
    work: Callable[[], Callable[[StateT], StateT]]  # its result is applied to the state as it is by then


class Export(Struct, frozen=True):
    kind: str
    path: str | None  # None for the clipboard


class Copy(Struct, frozen=True):
    """Puts text on the terminal's clipboard."""

    text: str

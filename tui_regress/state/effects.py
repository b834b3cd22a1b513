"""What a command asks of the world outside the state."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple

from tui_regress.state.dialogs import StateT

TerminalEffect = Literal["quit", "suspend", "repaint"]


@dataclass(frozen=True)
class Task(Generic[StateT]):
    """Slow work, such as loading a file. Keys go on working, and Esc cancels it."""

    label: str
    work: Callable[[], Callable[[StateT], StateT]]  # its result is applied to the state as it is by then


class Export(NamedTuple):
    kind: str
    path: str | None  # None for the clipboard


class Copy(NamedTuple):
    """Puts text on the terminal's clipboard."""

    text: str

"""Where a command's keys work: in a mode, in a kind of pane, or on a page."""

from enum import Enum, auto
from typing import TypeAlias

from tui_regress.state.state import State
from tui_regress.views.layout import focused_pane
from tui_regress.views.pages import Page, page_of
from tui_regress.views.panes import PaneKind


class Mode(Enum):
    LESSON = auto()
    GRABBING = auto()
    PANNING = auto()
    ALWAYS = auto()


Scope: TypeAlias = Mode | PaneKind | Page


def active_scopes(state: State) -> tuple[Scope, ...]:
    """A key that is bound in several of these does what the first one says."""
    modes = []
    if state.grabbed:
        modes.append(Mode.GRABBING)
    if state.panning:
        modes.append(Mode.PANNING)
    if state.lesson and state.lesson.done:
        modes.insert(0, Mode.LESSON)  # so Enter goes to the next step, even with a point grabbed
    elif state.lesson:
        modes.append(Mode.LESSON)
    return (*modes, focused_pane(state).kind, page_of(state), Mode.ALWAYS)

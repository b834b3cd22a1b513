"""What a painter is given."""

from typing import Any, NamedTuple

from tui_regress.base.glyphs import Glyphs
from tui_regress.base.rect import Rect
from tui_regress.draw.frame import Frame
from tui_regress.model.state import State


class Pane(NamedTuple):
    state: State
    name: str
    rect: Rect
    frame: Frame
    focused: bool
    memory: dict[str, Any]  # what was last drawn, to show faded while its successor is computed
    glyphs: Glyphs = "unicode"

    def open(self, title: str) -> Frame:
        """Draws the border, and returns the inside."""
        return self.frame.border(title, self.focused)

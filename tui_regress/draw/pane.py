"""What a painter is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tui_regress.base.glyphs import Glyphs
from tui_regress.base.rect import Rect
from tui_regress.draw.frame import Frame
from tui_regress.state.state import State
from tui_regress.views.canvas import Canvas
from tui_regress.views.pages import Page
from tui_regress.views.panes import PaneId
from tui_regress.views.points import Cloud


@dataclass
class PaneMemory:
    """What was last drawn, to show faded while its successor is computed."""

    frames: dict[tuple[Page, PaneId], Frame] = field(default_factory=dict)
    # The Fit page's points, and the canvas that they were counted on.
    cloud: Cloud | None = None
    cloud_canvas: Canvas | None = None


@dataclass(kw_only=True)
class Pane:
    state: State
    id: PaneId
    rect: Rect  # on the screen
    frame: Frame
    focused: bool = False
    memory: PaneMemory = field(default_factory=PaneMemory)
    glyphs: Glyphs = "unicode"

    def border(self, title: str) -> Frame:
        """Draws it, and returns the inside."""
        return self.frame.border(title, self.focused)


Painter = Callable[[Pane], None]

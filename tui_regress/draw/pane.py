"""What a painter is given."""

from collections.abc import Callable

from msgspec import Struct, field

from tui_regress.base.arrays import Mask
from tui_regress.base.glyphs import Glyphs
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.draw.frame import Frame
from tui_regress.state.state import State
from tui_regress.views.canvas import Canvas
from tui_regress.views.pages import Page
from tui_regress.views.panes import PaneId


class DrawnRows(Struct, kw_only=True):
    """A plot's points, as cells."""

    canvas: Canvas
    under_lines: Frame
    over_lines: Frame
    cells: Mask  # that hold a row
    has_points_under_lines: bool = False
    key: list[Frame] = field(default_factory=list)
    group_symbols: str = ""  # one for each group, where they differ in shape and not only in colour


class PaneMemory(Struct):
    """What was last drawn, to show faded while its successor is computed."""

    frames: dict[tuple[Page, PaneId], Frame] = field(default_factory=dict)
    rows: dict[PaneId, DrawnRows] = field(default_factory=dict)


class Pane(Struct, kw_only=True):
    state: State
    id: PaneId
    rect: Rect  # on the screen
    frame: Frame
    focused: bool = False
    memory: PaneMemory = field(default_factory=PaneMemory)
    glyphs: Glyphs = "unicode"
    has_tints: bool = True  # the terminal has 256 colours or more
    has_free_bottom_border: bool = True  # the list of changes is not written there

    def part(self, rect: Rect) -> "Pane":
        """As a pane of its own. `rect` is within the frame."""
        on_screen = rect._replace(left=self.rect.left + rect.left, top=self.rect.top + rect.top)
        return replace(self, rect=on_screen, frame=self.frame.part(rect))

    def border(self, title: str) -> Frame:
        """Draws it, and returns the inside."""
        return self.frame.border(title, self.focused)


Painter = Callable[[Pane], None]

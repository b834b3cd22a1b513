"""The one widget: it holds the frame that is on screen."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw import encode
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.frame import Frame


class FrameWidget(Widget):
    """Textual paints it whole, at the start and after a resize. Otherwise only changed cells are sent.

    Textual's own partial refresh resends each changed line from its left edge, with a colour code for every run.
    """

    DEFAULT_CSS = "FrameWidget { width: 100%; height: 100%; }"

    def __init__(self, style: TerminalStyle, send: Callable[[str], None]) -> None:
        super().__init__()
        self.frame = Frame.blank(0, 0)
        self.has_unsent_rendering = False
        self._terminal_style = style
        self._send_changes = send
        self._painted_region: Region | None = None  # None while a whole painting is due

    def render_line(self, y: int) -> Strip:
        if y >= self.frame.height:
            return Strip([])
        return Strip(encode.segments(self.frame, y, self._terminal_style), self.frame.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Without the cache of lines, which does not see the changes that `show` sends."""
        if crop != self._painted_region:
            self.has_unsent_rendering = True
            self._painted_region = crop
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def show(self, frame: Frame) -> None:
        shown = self.frame
        self.frame = frame
        if self._painted_region is None:
            return
        if (shown.width, shown.height) != (frame.width, frame.height):
            self.repaint()
            return
        changes = difference(shown, frame, self._terminal_style)
        if changes:
            self._send_changes(changes)

    def restyle(self, style: TerminalStyle) -> None:
        if style != self._terminal_style:
            self._terminal_style = style
            self.repaint()

    def repaint(self) -> None:
        if self._painted_region is not None:
            self._painted_region = None
            self.refresh()

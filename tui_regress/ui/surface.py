"""The one widget: it holds the frame that is on screen."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_regress.base.look import Look
from tui_regress.draw import encode
from tui_regress.draw.frame import Frame


class Surface(Widget):
    """Textual paints it whole, at the start and after a resize. Otherwise only changed cells are sent.

    Textual's own partial refresh resends each changed line from its left edge, with a colour code for every run.
    """

    DEFAULT_CSS = "Surface { width: 100%; height: 100%; }"

    def __init__(self, look: Look, send: Callable[[str], None]) -> None:
        super().__init__()
        self.frame = Frame.blank(0, 0)
        self._look, self._send = look, send
        self._painted: Region | None = None
        self.has_news = False  # whether Textual's latest rendering is not on screen already

    def render_line(self, y: int) -> Strip:
        if y >= self.frame.height:
            return Strip([])
        return Strip(encode.segments(self.frame, y, self._look), self.frame.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Without the cache of lines, which does not see the changes that `show` sends."""
        self.has_news, self._painted = self.has_news or crop != self._painted, crop
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def show(self, frame: Frame) -> None:
        before, self.frame = self.frame, frame
        if self._painted is None:
            return
        if before.chars.shape != frame.chars.shape:
            self.repaint()
        elif changes := encode.difference(before, frame, self._look):
            self._send(changes)

    def repaint(self) -> None:
        if self._painted is not None:
            self._painted = None
            self.refresh()

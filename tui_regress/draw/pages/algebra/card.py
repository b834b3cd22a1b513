"""One card, written from the top down."""

from collections.abc import Callable

from tui_regress.base.glyphs import Glyphs
from tui_regress.base.text import width
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.ink import Ink
from tui_regress.draw.pages.algebra.typesetting import Lines
from tui_regress.draw.pages.signs import spelled_out

INDENT = 3  # of formulas

_ROWS_FOR_BLANK_LINES = 17
_ROWS_BESIDE_MATRIX = 11
_MOST_ENTRIES = 8
_ENTRIES_ON_SHORT_CARD = 3


class Card:
    def __init__(self, frame: Frame, glyphs: Glyphs) -> None:
        self.frame = frame
        self.row = 0  # the next to be written
        self.rows_for_blank_lines = _ROWS_FOR_BLANK_LINES  # a card with less to say may lower it
        self._glyphs = glyphs

    def spelled(self, text: str) -> str:
        """With words for the signs that the terminal lacks."""
        return spelled_out(text, self._glyphs)

    def paragraph(self, text: str) -> None:
        self.row = self.frame.paragraph(self.row, self.spelled(text))

    def blank_line(self) -> None:
        """Only on a card with room for them."""
        if self.frame.height >= self.rows_for_blank_lines:
            self.row += 1

    def indented(self, lines: Lines, style: Ink = ink.FOCUS) -> None:
        for line in lines:
            self.frame.write_all(INDENT, self.row, [(self.spelled(line), style)])
            self.row += 1

    def formula(self, *lines: str, style: Ink = ink.FOCUS) -> None:
        """Set off from the text around it."""
        self.blank_line()
        self.indented(list(lines), style)
        self.blank_line()

    def matrices(self, typeset: Callable[[int], Lines]) -> None:
        """The largest version that fits. `typeset` is given the most entries to show along a side."""
        most = min(_MOST_ENTRIES, max(self.frame.height - _ROWS_BESIDE_MATRIX, _ENTRIES_ON_SHORT_CARD))
        lines = typeset(most)
        while most > 1 and INDENT + width(lines[0]) >= self.frame.width:
            most -= 1
            lines = typeset(most)
        self.formula(*lines, style=ink.STRONG)

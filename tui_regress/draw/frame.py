"""A rectangle of character cells. Text put into one is made printable, so nothing in it can command a terminal."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tui_regress.base.arrays import Ints
from tui_regress.base.rect import Rect
from tui_regress.base.text import ELLIPSIS, shorten, width, wrap
from tui_regress.draw import ground, ink
from tui_regress.draw.cell_codes import CONTINUED, FIRST_WIDE_CODE, SPACE, Codes, any_cluster_codes, codes_of
from tui_regress.draw.ink import Ink

Inked = tuple[str, Ink]

_CAPTION_INDENT = 2  # the corner, and one cell of the border
_CAPTION_MARGIN = _CAPTION_INDENT + 1  # and a space
_SHORTEST_TITLE = 2
_WIDEST_CENTRED_TEXT = 60


def total_width(parts: Iterable[Inked]) -> int:
    return sum(width(text) for text, _ in parts)


class Frame:
    """Each cell has a character, its ink, and a ground. Writing leaves the ground as it is."""

    def __init__(self, chars: Codes, inks: NDArray[np.uint8], grounds: NDArray[np.uint8]) -> None:
        self.chars = chars
        self.inks = inks
        self.grounds = grounds
        self.height: int = chars.shape[0]
        self.width: int = chars.shape[1]

    @staticmethod
    def blank(width: int, height: int) -> "Frame":
        shape = (height, width)
        return Frame(np.full(shape, SPACE, np.uint32), np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    @property
    def text_width(self) -> int:
        """What is left between margins of one cell."""
        return max(self.width - 2, 1)

    def part(self, rect: Rect) -> "Frame":
        """It shares this frame's cells: drawing on it draws here, and is clipped to it."""
        rows = slice(rect.top, rect.top + max(rect.height, 0))
        columns = slice(rect.left, rect.left + max(rect.width, 0))
        return Frame(self.chars[rows, columns], self.inks[rows, columns], self.grounds[rows, columns])

    def copy(self) -> "Frame":
        return Frame(self.chars.copy(), self.inks.copy(), self.grounds.copy())

    def clear(self) -> None:
        self.chars[:] = SPACE
        self.inks[:] = ink.PLAIN
        self.grounds[:] = ground.NONE

    def paste(self, other: "Frame") -> None:
        rows = min(self.height, other.height)
        columns = min(self.width, other.width)
        self.chars[:rows, :columns] = other.chars[:rows, :columns]
        self.inks[:rows, :columns] = other.inks[:rows, :columns]
        self.grounds[:rows, :columns] = other.grounds[:rows, :columns]

    def write(self, column: int, row: int, text: str, style: Ink = ink.PLAIN) -> int:
        """Returns the column after the text."""
        return self._put(column, row, codes_of(text), style)

    def write_all(self, column: int, row: int, parts: Iterable[Inked], margin: int = 0) -> int:
        """Ends with an ellipsis where the parts would come within `margin` of the right edge."""
        for text, style in parts:
            room = self.width - margin - column
            codes = codes_of(text)
            if len(codes) > room:
                codes = codes_of(shorten(text, room))
            column = self._put(column, row, codes, style)
        return column

    def write_right(self, end: int, row: int, text: str, style: Ink = ink.PLAIN) -> int:
        """Returns the column at which the text starts."""
        codes = codes_of(text)
        start = end - len(codes)
        self._put(start, row, codes, style)
        return start

    def paragraph(self, row: int, text: str, style: Ink = ink.PLAIN) -> int:
        """Ends with an ellipsis if the frame is too short for it. Returns the row after it."""
        lines = wrap(text, self.text_width)
        shown = lines[: max(self.height - row, 0)]
        if 0 < len(shown) < len(lines):
            shown[-1] = shorten(shown[-1] + ELLIPSIS, self.text_width)
        for line_row, line in enumerate(shown, row):
            self.write(1, line_row, line, style)
        return row + len(lines)

    def centred(self, text: str, style: Ink = ink.QUIET) -> None:
        lines = wrap(text, min(self.text_width, _WIDEST_CENTRED_TEXT))
        top = max((self.height - len(lines)) // 2, 0)
        for row, line in enumerate(lines, top):
            self.write((self.width - width(line)) // 2, row, line, style)

    def overlay(self, layer: Codes, style: Ink) -> None:
        """Draws the cells of `layer` that are not 0."""
        layer = layer[: self.height, : self.width]
        is_drawn = layer != 0
        self.chars[is_drawn] = layer[is_drawn]
        self.inks[is_drawn] = style

    def fill(self, cells: Ints, codes: Codes | int, styles: Ints | Ink) -> None:
        """`cells` are counted row by row, from the top left."""
        rows, columns = divmod(cells, self.width)
        self.chars[rows, columns] = codes
        self.inks[rows, columns] = styles

    def border(self, title: str, focused: bool) -> "Frame":
        """Returns the inside."""
        if self.width >= 2 and self.height >= 2:
            style = ink.FOCUS if focused else ink.FAINT
            both_sides = slice(None, None, self.width - 1)
            self.chars[:, both_sides] = ord("│")
            self.inks[:, both_sides] = style
            edge = "─" * (self.width - 2)
            self.write(0, 0, f"╭{edge}╮", style)
            self.write(0, self.height - 1, f"╰{edge}╯", style)
            if title and self.caption_room >= _SHORTEST_TITLE:
                title_style = ink.STRONG if focused else ink.PLAIN
                self.write(_CAPTION_INDENT, 0, f" {shorten(title, self.caption_room)} ", title_style)
        return self.part(self.rect.inside)

    @property
    def caption_room(self) -> int:
        return self.width - 2 * _CAPTION_MARGIN

    def room_beside_caption(self, caption_end: int) -> int:
        """For a second caption, at the right of one that ends before this column."""
        return self.caption_room - max(caption_end, _CAPTION_INDENT) - 1

    def caption(self, parts: Sequence[Inked], *, top: bool = False, right: bool = False) -> int:
        """Sets text into the border, at the bottom left by default. Returns the column after it; 0 if none shows."""
        cells = min(total_width(parts), self.caption_room)
        if cells <= 0:
            return 0
        row = 0 if top else self.height - 1
        start = self.width - _CAPTION_MARGIN - cells if right else _CAPTION_MARGIN
        self.write(start - 1, row, " ")
        end = self.write_all(start, row, parts, _CAPTION_MARGIN)
        self.write(end, row, " ")
        return start + cells + 1

    def blank_cut_characters(self) -> None:
        """Removes what is left of any wide character that was half overwritten or clipped."""
        if not any_cluster_codes() or not self.width:
            return
        is_left_half = self.chars >= FIRST_WIDE_CODE
        is_right_half = self.chars == CONTINUED
        is_whole = is_left_half[:, :-1] & is_right_half[:, 1:]
        is_left_half[:, :-1] &= ~is_whole
        is_right_half[:, 1:] &= ~is_whole
        self.chars[is_left_half | is_right_half] = SPACE

    def _put(self, column: int, row: int, codes: Codes, style: Ink) -> int:
        end = column + len(codes)
        if not 0 <= row < self.height:
            return end
        if column < 0:
            codes = codes[-column:]
            column = 0
        if end > self.width:
            codes = codes[: max(self.width - column, 0)]
        cells = slice(column, column + len(codes))
        self.chars[row, cells] = codes
        self.inks[row, cells] = style
        return end

"""A picture's cells while they are being drawn, and what has still to be named."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct, field

from tui_regress.base.arrays import Mask
from tui_regress.base.cache import cached
from tui_regress.base.glyphs import is_braille
from tui_regress.draw import ground, ink
from tui_regress.draw.cell_codes import SPACE, Codes
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.draw.pane import Pane
from tui_regress.views.canvas import Canvas


@cached(keep=32)
def key_entry(*parts: Inked) -> Frame:
    """An entry is a frame of one row, so that it can hold tints."""
    entry = Frame.blank(total_width(parts), 1)
    entry.write_all(0, 0, parts)
    return entry


def named_symbol(symbol: str, style: ink.Ink, name: str) -> Frame:
    return key_entry((symbol, style), (f" {name}", ink.QUIET))


def named_grounds(before: str, grounds: Sequence[ground.Ground], after: str) -> Frame:
    entry = key_entry((before + " " * len(grounds) + after, ink.QUIET)).copy()
    start = total_width([(before, ink.QUIET)])
    entry.grounds[0, start : start + len(grounds)] = grounds
    return entry


def _may_be_covered(char: int, style: ink.Ink) -> bool:
    return char == SPACE or (style in (ink.BAND, ink.QUIET, ink.FAINT) and is_braille(char))


class Outline(NamedTuple):
    """A line's highest and lowest row in each column. Where it does not cross one, the top is below the bottom."""

    columns: list[int]  # that it crosses
    tops: list[int]
    bottoms: list[int]

    @staticmethod
    def of(layer: Codes) -> "Outline":
        height, width = layer.shape
        tops = [height] * width
        bottoms = [-1] * width
        rows, columns = layer.nonzero()
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):  # from the top down
            if bottoms[column] < 0:
                tops[column] = row
            bottoms[column] = row
        return Outline([column for column in range(width) if bottoms[column] >= 0], tops, bottoms)

    def rows_over(self, columns: range) -> range:
        span = slice(columns.start, columns.stop)
        return range(min(self.tops[span]), max(self.bottoms[span]) + 1)


class LineToName(NamedTuple):
    name: str
    style: ink.Ink
    outline: Outline
    entry: Frame | None  # for the key, if there is no room at its end


class Plot(Struct, kw_only=True):
    pane: Pane
    canvas: Canvas
    frame: Frame  # the canvas's cells
    is_shaded: bool  # by a field, all over
    key: list[Frame] = field(default_factory=list)
    lines_to_name: list[LineToName] = field(default_factory=list)
    group_entries: dict[ink.Ink, Frame] = field(default_factory=dict)  # those of `key` that name a group
    crossed_points: Frame | None = None  # those that share their cells with lines; None if all are lifted
    lifted_points: list[Frame] = field(default_factory=list)  # drawn over all lines
    point_cells: Mask | None = None  # which text should not cover
    points_are_tints: bool = False  # in the cells that have no character, so text there hides nothing

    @property
    def has_braille(self) -> bool:
        return self.pane.glyphs == "unicode"

    def cell_of(self, x: float, y: float) -> tuple[int, int] | None:
        """The column and the row; None outside the plot."""
        column, row = self.canvas.place(x, y)
        if 0 <= column < self.canvas.columns and 0 <= row < self.canvas.rows:
            return int(column), int(row)
        return None

    def is_blank(self, column: int, row: int, cells: int) -> bool:
        """Whether these cells are in the plot, and hold at most a tint of density, a band or a quiet line."""
        if not (0 <= row < self.frame.height and 0 <= column <= self.frame.width - cells):
            return False
        stretch = row, slice(column, column + cells)
        chars = self.frame.chars[stretch].tolist()
        if self.points_are_tints and chars.count(SPACE) == cells:
            return True
        if not all(map(_may_be_covered, chars, self.frame.inks[stretch].tolist())):
            return False
        return self.point_cells is None or not self.point_cells[stretch].any()

    def write_text(self, column: int, row: int, text: str, style: ink.Ink) -> None:
        """Where a ground shows as a shade character, it would fill the spaces between the words."""
        end = self.frame.write(column, row, text, style)
        if not self.pane.has_tints and 0 <= row < self.frame.height:
            self.frame.grounds[row, max(column, 0) : end] = ground.NONE

    def lay(self, layer: Frame) -> None:
        """Draws the cells of `layer` that hold a character."""
        is_drawn = layer.chars != SPACE
        self.frame.chars[is_drawn] = layer.chars[is_drawn]
        self.frame.inks[is_drawn] = layer.inks[is_drawn]

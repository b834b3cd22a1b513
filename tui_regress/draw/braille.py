"""Points that are placed already, as braille dots."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.glyphs import BLANK_BRAILLE, DOT_BITS
from tui_regress.draw.cell_codes import Codes
from tui_regress.views.canvas import Canvas

DOTS = np.array(DOT_BITS, np.uint32) | np.uint32(BLANK_BRAILLE)  # the characters of one dot, by its row and column
DOT_ROWS, DOT_COLUMNS = DOTS.shape


def places_in_cells(canvas: Canvas, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The row and the column of each one's dot, within its cell."""
    columns, rows = canvas.place(x, y)
    return (rows * DOT_ROWS).astype(np.intp) % DOT_ROWS, (columns * DOT_COLUMNS).astype(np.intp) % DOT_COLUMNS


def joined_dots(cells: Ints, dots: Codes) -> Codes:
    """For each, all the dots that share its cell."""
    by_cell = np.zeros(cells.max(initial=0) + 1, np.uint32)
    np.bitwise_or.at(by_cell, cells, dots)
    return by_cell[cells]

"""Points that are placed already, as braille dots."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.glyphs import BLANK_BRAILLE, DOT_BITS
from tui_regress.draw.cell_codes import Codes
from tui_regress.draw.ink import Ink
from tui_regress.draw.painter.plot import Plot
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Path

DOTS = np.array(DOT_BITS, np.uint32) | np.uint32(BLANK_BRAILLE)  # the characters of one dot, by its row and column

_DOT_ROWS, _DOT_COLUMNS = DOTS.shape
_DOT_SPACING = 1 / _DOT_COLUMNS
_LONGEST_STEP = 2000  # in the picture's units; zooming in makes a path long


def places_in_cells(canvas: Canvas, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The row and the column of each one's dot, within its cell."""
    columns, rows = canvas.place(x, y)
    return (rows * _DOT_ROWS).astype(np.intp) % _DOT_ROWS, (columns * _DOT_COLUMNS).astype(np.intp) % _DOT_COLUMNS


def joined_dots(cells: Ints, dots: Codes) -> Codes:
    """For each, all the dots that share its cell."""
    by_cell = np.zeros(cells.max(initial=0) + 1, np.uint32)
    np.bitwise_or.at(by_cell, cells, dots)
    return by_cell[cells]


def draw_dotted(plot: Plot, path: Path, style: Ink) -> None:
    """As evenly spaced points along it."""
    x, y = path
    if not len(x):
        return
    steps = np.maximum(np.abs(x[1:] - x[:-1]), np.abs(y[1:] - y[:-1])).clip(max=_LONGEST_STEP)
    steps[np.isnan(steps)] = _DOT_SPACING
    distances = np.concatenate([[0], steps.cumsum()])
    stops = np.arange(0, distances[-1], _DOT_SPACING)
    x = np.interp(stops, distances, x)
    y = np.interp(stops, distances, y)
    cells, in_view = plot.canvas.cells(x, y)
    dots = DOTS[places_in_cells(plot.canvas, x[in_view], y[in_view])]
    plot.frame.fill(cells, joined_dots(cells, dots), style)

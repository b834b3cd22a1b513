"""Axes and straight lines, drawn by plotext as colourless layers.

Its figure is a global, and its kernel aborts the process on a segment that ends far outside the limits.
So this is its only importer, one thread draws at a time, and all that it is given has been clipped to the canvas.
"""

import threading
from typing import NamedTuple

import numpy as np
import plotext

from tui_regress.base.cache import cached
from tui_regress.base.glyphs import BLANK_BRAILLE
from tui_regress.base.rect import Size
from tui_regress.draw.cell_codes import SPACE, Codes, code_points
from tui_regress.draw.clipping import segments_inside
from tui_regress.views.canvas import Canvas

_X_TICK = ord("┬")
_Y_TICK = ord("┤")

plotext.terminal.limit(False, False)


class _Figure:
    """plotext's one figure, with no ticks and with cells for its units."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._figure = plotext.figure
        self._figure.clear()
        for name in ("x", "y"):
            self._figure.ruler(name).alignment(lim="edge").frequency(0)

    def axes(self, inside: Size) -> Codes:
        size = Size(inside.width + 1, inside.height + 1)
        with self._lock:
            self._start(size)
            self._figure.axes(True, side=0)
            return self._built(size)

    def segment(self, size: Size, xs: list[float], ys: list[float]) -> Codes:
        """In braille. Here y runs upwards."""
        with self._lock:
            self._start(size)
            signal = self._figure.signal(xs, ys, marker="braille")
            signal.line(1)
            self._figure.draw(signal)
            return self._built(size)

    def _start(self, size: Size) -> None:
        self._figure.clear.data()
        self._figure.plot_size(*size)
        self._figure.axes(False)
        self._figure.ruler("x").lim(0, size.width)
        self._figure.ruler("y").lim(0, size.height)

    def _built(self, size: Size) -> Codes:
        text = self._figure.build().string(True).replace("\n", "")
        return code_points(text).reshape(size.height, size.width)


_FIGURE = _Figure()


class TickCells(NamedTuple):
    columns: list[int]  # of the x ticks
    rows: list[int]  # of the y ticks


def tick_cells(canvas: Canvas) -> TickCells:
    """Where points with the ticks' values would be drawn."""
    x = np.array([value for value, _ in canvas.x_ticks])
    y = np.array([value for value, _ in canvas.y_ticks])
    columns, rows = canvas.place(x, y)
    return TickCells(
        columns=columns.clip(0, canvas.columns - 1).astype(int).tolist(),
        rows=rows.clip(0, canvas.rows - 1).astype(int).tolist(),
    )


def axes(inside: Size, ticks: TickCells) -> Codes:
    """The left and bottom axes with their tick marks: one cell wider and taller than what is inside them."""
    layer = _bare_axes(inside).copy()
    layer[ticks.rows, 0] = _Y_TICK
    layer[-1, 1:][ticks.columns] = _X_TICK
    return layer


@cached(keep=16)
def _bare_axes(inside: Size) -> Codes:
    """A plot's size outlasts its ticks."""
    return _FIGURE.axes(inside)


def line(size: Size, left_row: float, right_row: float) -> Codes:
    """Braille dots from edge to edge; 0 where there are none."""
    starts, ends = segments_inside(np.array([[0, size.width], [left_row, right_row]]), *size)
    if not starts.size:
        return np.zeros((size.height, size.width), np.uint32)
    columns, rows = np.concatenate([starts, ends], axis=1)
    layer = _FIGURE.segment(size, columns.tolist(), (size.height - rows).tolist())
    return np.where((layer == SPACE) | (layer == BLANK_BRAILLE), np.uint32(0), layer)

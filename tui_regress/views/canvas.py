"""The cells inside a plot's axes, and where values fall among them."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask, Number
from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT, Rect
from tui_regress.base.text import width
from tui_regress.base.window import Window
from tui_regress.views.rulers import Ruler, ruler, ruler_with_cell_size
from tui_regress.views.ticks import Axis, Ticks

AXIS_AND_LABEL_ROWS = 2

_NARROWEST_LABELS = 2


class Canvas(NamedTuple):
    window: Window
    columns: int
    rows: int
    gutter: int = 0  # columns taken by the y axis and its labels
    x_ticks: Ticks = ()
    y_ticks: Ticks = ()

    @property
    def cell_width(self) -> float:
        """In the units of x."""
        return self.window.x.length / self.columns

    @property
    def cell_height(self) -> float:
        """In the units of y."""
        return self.window.y.length / self.rows

    @property
    def stretch(self) -> float:
        """How many times longer a unit of y looks than a unit of x."""
        return self.cell_width * CELL_ASPECT * self.rows / self.window.y.length

    def place(self, x: Number, y: Number) -> tuple[Number, Number]:
        """The column and the row, from the top left corner and not rounded."""
        return self.window.x.share(x) * self.columns, self.row_of(y)

    def row_of(self, y: Number) -> Number:
        return (1 - self.window.y.share(y)) * self.rows

    def cells(self, x: Floats, y: Floats) -> tuple[Ints, Mask]:
        """The flat index of the cell of each point in view, and which points those are."""
        column, row = self.place(x, y)
        in_view = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
        return row[in_view].astype(np.intp) * self.columns + column[in_view].astype(np.intp), in_view


@cached(keep=16)
def canvas_in(area: Rect, window: Window, x_axis: Axis, y_axis: Axis, rows_below: int = AXIS_AND_LABEL_ROWS) -> Canvas:
    """Its window holds the one given, widened so that the ticks are evenly spaced."""
    rows = max(area.height - rows_below, 1)
    y = _with_labels_that_fit(ruler(y_axis, window.y, rows, horizontal=False), area)
    x = ruler(x_axis, window.x, _columns_beside(y, area), horizontal=True)
    return _canvas_of(x, y, area, rows)


@cached(keep=4)
def canvas_with_equal_scales(area: Rect, window: Window, x_axis: Axis, y_axis: Axis) -> Canvas:
    """As `canvas_in`, with a unit of y as long on screen as a unit of x."""
    plain = canvas_in(area, window, x_axis, y_axis)
    rows = plain.rows
    columns = plain.columns
    while True:  # again if the labels of the new range take more columns
        least_length = window.x.length / max(columns - 1, 1) * CELL_ASPECT * rows
        y_span = window.y.scaled(max(least_length / window.y.length, 1))
        y = _with_labels_that_fit(ruler(y_axis, y_span, rows, horizontal=False), area)
        if _columns_beside(y, area) >= columns:
            break
        columns = _columns_beside(y, area)
    cell_width = y.span.length / rows / CELL_ASPECT
    return _canvas_of(
        ruler_with_cell_size(x_axis, window.x.middle, cell_width, _columns_beside(y, area)), y, area, rows
    )


def _canvas_of(x: Ruler, y: Ruler, area: Rect, rows: int) -> Canvas:
    return Canvas(
        window=Window(x.span, y.span),
        columns=_columns_beside(y, area),
        rows=rows,
        gutter=_gutter(y.ticks),
        x_ticks=x.ticks,
        y_ticks=y.ticks,
    )


def _gutter(y_ticks: Ticks) -> int:
    if not y_ticks:
        return 1
    return max(_NARROWEST_LABELS, *(width(label) for _, label in y_ticks)) + 1


def _columns_beside(y: Ruler, area: Rect) -> int:
    return max(area.width - _gutter(y.ticks), 1)


def _with_labels_that_fit(y: Ruler, area: Rect) -> Ruler:
    return y if _gutter(y.ticks) <= area.width / 2 else Ruler(y.span, ())

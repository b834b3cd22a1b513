"""The cells inside a plot's axes, and where values fall among them."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask, Number
from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT, Rect
from tui_regress.base.text import width
from tui_regress.base.window import Window
from tui_regress.views.ticks import Axis, Ticks, ticks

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
        return self.window.x.share(x) * self.columns, (1 - self.window.y.share(y)) * self.rows

    def cells(self, x: Floats, y: Floats) -> tuple[Ints, Mask]:
        """The flat index of the cell of each point in view, and which points those are."""
        column, row = self.place(x, y)
        in_view = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
        return row[in_view].astype(np.intp) * self.columns + column[in_view].astype(np.intp), in_view


@cached(keep=16)
def canvas_in(area: Rect, window: Window, x_axis: Axis, y_axis: Axis, rows_below: int = AXIS_AND_LABEL_ROWS) -> Canvas:
    rows = max(area.height - rows_below, 1)
    y_ticks = ticks(y_axis, window.y, rows, horizontal=False)
    label_width = max([_NARROWEST_LABELS, *(width(label) for _, label in y_ticks)])
    gutter = label_width + 1
    if gutter > area.width / 2:
        y_ticks = ()
        gutter = 1
    columns = max(area.width - gutter, 1)
    x_ticks = ticks(x_axis, window.x, columns, horizontal=True)
    return Canvas(window, columns, rows, gutter, x_ticks, y_ticks)

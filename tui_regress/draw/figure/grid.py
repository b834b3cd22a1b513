"""Panels in rows and columns, with their axes in line and room for the text around each. Lengths are in inches."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from tui_regress.draw.figure.plot import Plot

_GAP = 0.22


class _Reach(NamedTuple):
    """How far a panel's text reaches on each side of the top left corner of its axes, in one direction."""

    before: float
    after: float


class Grid:
    def __init__(self, rows: Sequence[Sequence[Plot]]) -> None:
        self._rows = rows
        reaches = [[_reaches(plot) for plot in row] for row in rows]
        self._across = [
            _furthest([row[column][0] for row in reaches if column < len(row)]) for column in range(len(rows[0]))
        ]
        self._down = [_furthest([down for _, down in row]) for row in reaches]
        self.width = _length(self._across)
        self.height = _length(self._down)

    def place(self, figure: Figure, margin: float) -> None:
        """At the top of the figure, once that has its final size."""
        width, height = figure.get_size_inches()
        for row, plots in enumerate(self._rows):
            top = height - margin - _corner(self._down, row)
            for column, plot in enumerate(plots):
                left = margin + _corner(self._across, column)
                box = (left / width, (top - plot.height) / height, plot.width / width, plot.height / height)
                plot.axes.set_position(box)


def _reaches(plot: Plot) -> tuple[_Reach, _Reach]:
    """Across, and down."""
    dots_per_inch = plot.axes.figure.dpi
    inner = plot.axes.get_window_extent()
    outer = plot.axes.get_tightbbox() or inner
    across = _Reach(before=(inner.x0 - outer.x0) / dots_per_inch, after=(outer.x1 - inner.x0) / dots_per_inch)
    down = _Reach(before=(outer.y1 - inner.y1) / dots_per_inch, after=(inner.y1 - outer.y0) / dots_per_inch)
    return across, down


def _furthest(reaches: Sequence[_Reach]) -> _Reach:
    return _Reach(before=max(reach.before for reach in reaches), after=max(reach.after for reach in reaches))


def _length(reaches: Sequence[_Reach]) -> float:
    return sum(reach.before + reach.after + _GAP for reach in reaches) - _GAP


def _corner(reaches: Sequence[_Reach], number: int) -> float:
    return _length(reaches[: number + 1]) - reaches[number].after

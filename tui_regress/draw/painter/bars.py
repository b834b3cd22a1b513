"""A histogram's bars, and the upright lines that mark values among them."""

import numpy as np

from tui_regress.draw import ink
from tui_regress.draw.painter.plot import Plot, named_symbol
from tui_regress.views.marks import Bars, Upright

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_FULL = len(_EIGHTHS) - 1
_EIGHTH_CODES = np.array([0, *map(ord, _EIGHTHS[1:])], np.uint32)
_HALF_CODES = np.array([0, *map(ord, "▄▄▄▄████")], np.uint32)  # for fonts that lack the eighths
_UPRIGHT = "│"
_POINTER = "▲"


def draw_bars(plot: Plot, mark: Bars) -> None:
    canvas = plot.canvas
    column_middles = canvas.window.x.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    bars = (np.searchsorted(mark.edges, column_middles, side="right") - 1).clip(0, len(mark.heights) - 1)
    # Rounded up, so that a lone value shows.
    heights = np.ceil(np.round(canvas.window.y.share(mark.heights[bars]) * canvas.rows * _FULL, 6))
    rows_below = np.arange(canvas.rows)[::-1, None]
    eighths = (heights - rows_below * _FULL).clip(0, _FULL).astype(np.intp)
    style = ink.of_role(mark.role)
    plot.frame.overlay((_EIGHTH_CODES if plot.has_braille else _HALF_CODES)[eighths], style)
    if mark.name:
        plot.key.append(named_symbol(_EIGHTHS[_FULL], style, mark.name))


def draw_upright(plot: Plot, mark: Upright) -> None:
    """It passes behind the bars, so that their heights can be read, and ends in a pointer on the axis."""
    cell = plot.cell_of(mark.x, plot.canvas.window.y.middle)
    if cell is None:
        return
    column, _ = cell
    style = ink.of_role(mark.role)
    for row in range(plot.canvas.rows):
        if plot.is_blank(column, row, 1):
            plot.frame.write(column, row, _UPRIGHT, style)
    if mark.name:
        inside = plot.pane.frame.part(plot.pane.frame.rect.inside)
        inside.write(plot.canvas.gutter + column, plot.canvas.rows, _POINTER, style)
        plot.key.append(named_symbol(_POINTER, style, mark.name))

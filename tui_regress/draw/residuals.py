"""Residuals in the data pane, as each loss counts them."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.draw import ink
from tui_regress.draw.plot import Plot
from tui_regress.model.scenes import CELL_ASPECT
from tui_regress.stats.line import Line

_MOST_RESIDUALS = 120
_MOST_PERPENDICULARS = 50
_MOST_SQUARES = 60
_MOST_COVER = 0.33  # of the picture, past which squares would bury it


def _few(size: Floats, selected: Mask) -> Ints:
    """The selected and the largest."""
    return np.flatnonzero(selected | (np.arange(len(size)) == size.argmax()))


def verticals(plot: Plot, x: Floats, y: Floats, fitted: Floats, selected: Mask) -> None:
    canvas = plot.canvas
    (column, row), end = canvas.place(x, y), canvas.place(x, fitted)[1]
    chosen = np.arange(len(x)) if len(x) <= _MOST_RESIDUALS else _few(np.abs(row - end), selected)
    chosen = chosen[(column[chosen] >= 0) & (column[chosen] < canvas.columns)]
    middles = np.arange(canvas.rows)[:, None] + 0.5
    rows, which = np.nonzero((middles > np.minimum(row, end)[chosen]) & (middles < np.maximum(row, end)[chosen]))
    plot.fill(rows * canvas.columns + column[chosen[which]].astype(np.intp), ord("╎"), ink.RESIDUAL)


def squares(plot: Plot, x: Floats, y: Floats, line: Line, selected: Mask, corner: float) -> None:
    """Square on screen, with the residual as one side. Under Huber's loss, only those within its `corner`."""
    canvas = plot.canvas
    (column, row), end = canvas.place(x, y), canvas.place(x, line.at(x))[1]
    side = np.abs(row - end) * (np.abs(y - line.at(x)) <= corner if corner else 1)
    cover = CELL_ASPECT * float(side @ side) / (canvas.rows * canvas.columns)
    chosen = np.arange(len(x)) if cover <= _MOST_COVER and len(x) <= _MOST_SQUARES else _few(side, selected)
    # Each lies away from the line, so as not to cover it, unless only the other side has room.
    start, across = np.floor(column), np.round(side * CELL_ASPECT)
    fits_left, fits_right = start + 1 - across >= 0, start + across <= canvas.columns
    leftward = np.where(fits_left == fits_right, (row < end) == (line.slope > 0), fits_left)
    left, top = np.where(leftward, start + 1 - across, start), np.round((row + end - np.round(side)) / 2)
    limits = [[canvas.columns], [canvas.columns], [canvas.rows], [canvas.rows]]
    edges = np.nan_to_num(np.array([left, left + across, top, top + np.round(side)])[:, chosen]).clip(0, limits)
    depth = np.zeros((canvas.rows, canvas.columns), np.intp)
    for first, last, upper, lower in edges.astype(int).T.tolist():
        depth[upper:lower, first:last] += 1
    cells = np.flatnonzero(depth)
    plot.fill(cells, np.where(depth.ravel()[cells] > 1, ord("▒"), ord("░")), ink.SQUARE)


def perpendiculars(plot: Plot, x: Floats, y: Floats, line: Line, selected: Mask) -> None:
    residual = y - line.at(x)
    feet = x + residual * line.slope / (1 + line.slope * line.slope)
    chosen = np.arange(len(x)) if len(x) <= _MOST_PERPENDICULARS else _few(np.abs(residual), selected)
    gaps = np.full(len(x), np.nan)
    path = np.array([x, feet, gaps]).T[chosen].ravel(), np.array([y, line.at(feet), gaps]).T[chosen].ravel()
    plot.curves([path], ink.RESIDUAL)

"""Residuals in the data pane, as each loss counts them."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.draw import ink
from tui_regress.draw.frame import codes_of
from tui_regress.draw.plot import Plot
from tui_regress.model.scenes import CELL_ASPECT
from tui_regress.stats.line import Line

_MOST_RESIDUALS = 120
_MOST_PERPENDICULARS = 50
_MOST_SQUARES = 30
_MOST_COVER = 0.42  # of the picture, past which squares would bury it
_MOST_COVER_WHEN_SMALL = 0.3  # their outlines take up more of a small one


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


def squares(plot: Plot, x: Floats, y: Floats, line: Line, selected: Mask, corner: float) -> bool:
    """Square on screen, with the residual as one side. Under Huber's loss, only those within its `corner`.

    Returns whether some were left out, so as not to bury the picture.
    """
    canvas = plot.canvas
    (column, row), end = canvas.place(x, y), canvas.place(x, line.at(x))[1]
    side = np.abs(row - end) * (np.abs(y - line.at(x)) <= corner if corner else 1)
    cover = CELL_ASPECT * float(side @ side) / (canvas.rows * canvas.columns)
    limit = _MOST_COVER if canvas.rows >= 20 else _MOST_COVER_WHEN_SMALL
    chosen = np.arange(len(x)) if cover <= limit and len(x) <= _MOST_SQUARES else _few(side, selected)
    chosen = chosen[np.argsort(-side[chosen])]  # so that small ones lie on top
    start, top, rows = np.floor(column), np.floor(row), np.round(side)
    across = np.maximum(np.round(side * CELL_ASPECT), 1)
    # Each lies away from the line, so as not to cover it, unless only the other side has room.
    fits_left, fits_right = start - across >= 0, start + across < canvas.columns
    left = start - across * np.where(fits_left == fits_right, (row < end) == (line.slope > 0), fits_left)
    top -= rows * (row > end)
    limits = [[canvas.columns + 1], [canvas.columns + 1], [canvas.rows + 1], [canvas.rows + 1]]
    edges = np.array([left, left + across, top, top + rows])[:, chosen[rows[chosen] >= 1]] + 1
    edges = np.nan_to_num(edges).clip(0, limits).astype(int).T.tolist()
    layer = np.zeros((canvas.rows + 2, canvas.columns + 2), np.uint32)  # with a margin that takes what is outside
    for first, last, upper, lower in edges:
        layer[upper:lower, first:last] = ord("░")
    for first, last, upper, lower in edges:
        layer[upper:lower, first] = layer[upper:lower, last] = ord("│")
        layer[upper, first:last] = layer[lower, first:last] = ord("─")
        layer[[upper, upper, lower, lower], [first, last, first, last]] = codes_of("┌┐└┘")
    plot.frame.lay(layer[1:-1, 1:-1], ink.SQUARE)
    return len(chosen) < len(x)


def perpendiculars(plot: Plot, x: Floats, y: Floats, line: Line, selected: Mask) -> None:
    residual = y - line.at(x)
    feet = x + residual * line.slope / (1 + line.slope * line.slope)
    chosen = np.arange(len(x)) if len(x) <= _MOST_PERPENDICULARS else _few(np.abs(residual), selected)
    gaps = np.full(len(x), np.nan)
    path = np.array([x, feet, gaps]).T[chosen].ravel(), np.array([y, line.at(feet), gaps]).T[chosen].ravel()
    plot.curves([path], ink.RESIDUAL)

"""Residuals in the Fit page's plot, as each loss counts them."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.background import if_ready
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.draw import ink
from tui_regress.draw.cell_codes import Codes
from tui_regress.draw.plot import Plot, ScatterPlot
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.model_slice import ModelSlice
from tui_regress.views.residual_rows import ResidualRows, heights_on_model, residual_rows

# Past these numbers of rows, only the selected and the largest are drawn.
_MOST_VERTICALS = 120
_MOST_PERPENDICULARS = 50
_MOST_SQUARES = 30

_MOST_COVER = 0.42  # of the plot, past which squares would bury it
_MOST_COVER_WHEN_SHORT = 0.3  # their outlines take up more of a short one
_SHORT_PLOT_ROWS = 20


def draw_residuals(plot: ScatterPlot, state: State, model_slice: ModelSlice, hand: HandFit | None) -> bool:
    """Returns whether squares are drawn for only some of the rows."""
    if state.view.residuals == "off":
        return False
    shown = if_ready(lambda: residual_rows(plot.scatter, state.view.selected))
    if shown is None or not len(shown.rows):
        return False
    if hand is None:
        if model_slice.is_adjusted or not model_slice.held:  # raw heights are not measured from the curve
            _draw_verticals(plot, shown, heights_on_model(model_slice.model, shown))
        return False
    if state.doc.loss == "perpendicular":
        _draw_perpendiculars(plot, shown, hand.yours)
        return False

    omits_squares = False
    corner = if_ready(lambda: hand.surface.corner) or 0.0
    if state.view.residuals == "squares" and (state.doc.loss == "squared" or corner):
        omits_squares = _draw_squares(plot, shown, hand.yours, corner)
    _draw_verticals(plot, shown, hand.yours.at(shown.x))
    return omits_squares


def _chosen(shown: ResidualRows, sizes: Floats, most: int) -> Ints:
    """Places among the shown rows: all of them, or past `most` only the selected and the largest."""
    places = np.arange(len(sizes))
    if len(sizes) <= most:
        return places
    return np.flatnonzero(shown.is_selected | (places == sizes.argmax()))


def _draw_verticals(plot: Plot, shown: ResidualRows, fitted: Floats) -> None:
    canvas = plot.canvas
    columns, point_rows = canvas.place(shown.x, shown.y)
    _, line_rows = canvas.place(shown.x, fitted)
    chosen = _chosen(shown, np.abs(point_rows - line_rows), _MOST_VERTICALS)
    chosen = chosen[(columns[chosen] >= 0) & (columns[chosen] < canvas.columns)]
    tops = np.minimum(point_rows, line_rows)[chosen]
    bottoms = np.maximum(point_rows, line_rows)[chosen]
    row_middles = np.arange(canvas.rows)[:, None] + 0.5
    rows, which = np.nonzero((row_middles > tops) & (row_middles < bottoms))
    plot.fill(rows * canvas.columns + columns[chosen[which]].astype(np.intp), ord("╎"), ink.RESIDUAL)


def _draw_perpendiculars(plot: Plot, shown: ResidualRows, line: Line) -> None:
    residuals = shown.y - line.at(shown.x)
    feet = shown.x + residuals * line.slope / (1 + line.slope * line.slope)
    chosen = _chosen(shown, np.abs(residuals), _MOST_PERPENDICULARS)
    gaps = np.full(len(feet), np.nan)
    x = np.column_stack([shown.x, feet, gaps])[chosen].ravel()
    y = np.column_stack([shown.y, line.at(feet), gaps])[chosen].ravel()
    plot.curves([(x, y)], ink.RESIDUAL)


def _draw_squares(plot: Plot, shown: ResidualRows, line: Line, corner: float) -> bool:
    """Square on screen, with the residual as one side. Under Huber's loss, only those within its `corner`.

    Returns whether some were left out, so as not to bury the picture.
    """
    canvas = plot.canvas
    fitted = line.at(shown.x)
    columns, point_rows = canvas.place(shown.x, shown.y)
    _, line_rows = canvas.place(shown.x, fitted)
    sides = np.abs(point_rows - line_rows)
    if corner:
        sides = np.where(np.abs(shown.y - fitted) <= corner, sides, 0.0)
    chosen = _chosen(shown, sides, _MOST_SQUARES if _have_room(canvas, sides) else 0)
    chosen = chosen[np.argsort(-sides[chosen])]  # so that small ones lie on top

    heights = np.round(sides)
    widths = np.maximum(np.round(sides * CELL_ASPECT), 1)
    columns = np.floor(columns)
    # Each lies away from the line, so as not to cover it, unless only the other side has room.
    left_is_away = (point_rows < line_rows) == (line.slope > 0)
    fits_left = columns - widths >= 0
    fits_right = columns + widths < canvas.columns
    goes_left = np.where(fits_left == fits_right, left_is_away, fits_left)
    lefts = np.where(goes_left, columns - widths, columns)
    tops = np.floor(point_rows) - np.where(point_rows > line_rows, heights, 0.0)

    edges = np.column_stack([lefts, lefts + widths, tops, tops + heights])
    visible = chosen[heights[chosen] >= 1]
    plot.frame.overlay(_boxes_layer(canvas, edges[visible]), ink.SQUARE)
    return len(chosen) < len(sides)


def _have_room(canvas: Canvas, sides: Floats) -> bool:
    cover = CELL_ASPECT * float(sides @ sides) / (canvas.rows * canvas.columns)
    return cover <= (_MOST_COVER_WHEN_SHORT if canvas.rows < _SHORT_PLOT_ROWS else _MOST_COVER)


def _boxes_layer(canvas: Canvas, edges: Floats) -> Codes:
    """Shaded boxes with outlines. Each row of `edges` is a left and a right column, then a top and a bottom row."""
    # A margin of one cell all round takes the edges that lie outside the canvas.
    layer = np.zeros((canvas.rows + 2, canvas.columns + 2), np.uint32)
    limits = [canvas.columns + 1, canvas.columns + 1, canvas.rows + 1, canvas.rows + 1]
    boxes = np.nan_to_num(edges + 1).clip(0, limits).astype(int).tolist()
    for left, right, top, bottom in boxes:
        layer[top:bottom, left:right] = ord("░")
    for left, right, top, bottom in boxes:
        layer[top:bottom, left] = ord("│")
        layer[top:bottom, right] = ord("│")
        layer[top, left:right] = ord("─")
        layer[bottom, left:right] = ord("─")
        layer[top, left] = ord("┌")
        layer[top, right] = ord("┐")
        layer[bottom, left] = ord("└")
        layer[bottom, right] = ord("┘")
    return layer[1:-1, 1:-1]

"""Residuals in the Fit page's plot, as each loss counts them."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.background import if_ready
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.marks import Mark, Role, Segments, Squares
from tui_regress.views.model_slice import ModelSlice
from tui_regress.views.points import MOST_MARKED_ROWS
from tui_regress.views.residual_rows import ResidualRows, heights_on_model, residual_rows
from tui_regress.views.scatter import Scatter

# Past these numbers of rows, only the selected and the largest are drawn.
_MOST_PERPENDICULARS = 50
_MOST_SQUARES = 120


def residual_marks(state: State, scatter: Scatter, model_slice: ModelSlice, hand: HandFit | None) -> list[Mark]:
    if state.view.residuals == "off":
        return []
    # Among many rows, the others matter where the largest is marked, or where a zoom has left few in view.
    needs_others = state.view.residuals == "squares" or state.doc.loss == "perpendicular" or state.view.zoomed
    shown = if_ready(lambda: residual_rows(scatter, state.view.selected, needs_others))
    if shown is None or not len(shown.rows):
        return []
    if hand is None:
        if model_slice.held and not model_slice.is_adjusted:  # raw heights are not measured from the curve
            return []
        return [_verticals(shown, heights_on_model(model_slice.model, shown), "the model")]
    if state.doc.loss == "perpendicular":
        return [_perpendiculars(shown, hand.yours)]

    verticals = _verticals(shown, hand.yours.at(shown.x), "yours")
    corner = if_ready(lambda: hand.surface.corner) or 0.0
    if state.view.residuals == "squares" and (state.doc.loss == "squared" or corner):
        return [_squares(shown, hand, corner), _verticals(shown, hand.yours.at(shown.x), "")]
    return [verticals]


def _chosen(shown: ResidualRows, sizes: Floats, most: int) -> Ints:
    """Places among the shown rows: all of them, or past `most` only the selected and the largest."""
    places = np.arange(len(sizes))
    if len(sizes) <= most:
        return places
    return np.flatnonzero(shown.is_selected | (places == sizes.argmax()))


def _verticals(shown: ResidualRows, fitted: Floats, line_name: str) -> Mark:
    """With no line's name they are left out of the key. Among many rows, only the selected one has its residual."""
    is_many = len(fitted) > MOST_MARKED_ROWS
    chosen = np.flatnonzero(shown.is_selected) if is_many else np.arange(len(fitted))
    noun = "residual" if len(chosen) <= 1 else "residuals"
    name = f"{noun} to {line_name}" if line_name else ""
    x = shown.drawn_x[chosen]
    return Segments(role=Role.RESIDUAL, name=name, x=x, y=shown.y[chosen], end_x=x, end_y=fitted[chosen])


def _perpendiculars(shown: ResidualRows, line: Line) -> Mark:
    residuals = shown.y - line.at(shown.x)
    chosen = _chosen(shown, np.abs(residuals), _MOST_PERPENDICULARS)
    feet = (shown.x + residuals * line.slope / (1 + line.slope * line.slope))[chosen]
    return Segments(
        role=Role.RESIDUAL,
        name="distances to yours",
        x=shown.x[chosen],
        y=shown.y[chosen],
        end_x=feet,
        end_y=line.at(feet),
    )


def _squares(shown: ResidualRows, hand: HandFit, corner: float) -> Mark:
    """Their areas are the rows' parts of the loss. Under Huber's loss, only residuals within its `corner` have one."""
    line = hand.yours
    fitted = line.at(shown.x)
    sides = shown.y - fitted
    if corner:
        sides = np.where(np.abs(sides) <= corner, sides, 0.0)
    name = "squared residuals to yours"
    if shown.weights is not None:
        sides = sides * np.sqrt(shown.weights * hand.bowl.n / hand.bowl.total_weight)
        name = "weight × residual²"
    chosen = _chosen(shown, np.abs(sides), _MOST_SQUARES)
    if len(chosen) < len(sides):
        name = "largest, selected square"
    # Each lies away from the line, so as not to cover it.
    lies_left = (sides > 0) == (line.slope > 0)
    return Squares(
        role=Role.RESIDUAL,
        name=name,
        x=shown.x[chosen],
        foot=fitted[chosen],
        side=sides[chosen],
        lies_left=lies_left[chosen],
    )

"""The scatter plots: which points each shows, over what ranges, in which cells."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tui_regress.base.background import Pending
from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect
from tui_regress.base.window import Span, Window
from tui_regress.data.table import TextColumn
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.model import Model
from tui_regress.state.state import State
from tui_regress.views import layout
from tui_regress.views.canvas import Canvas, canvas_in, canvas_with_equal_scales
from tui_regress.views.check_plots import diagnostic_in
from tui_regress.views.model_slice import slice_of
from tui_regress.views.panes import PaneKind
from tui_regress.views.points import Cloud, Extent, Points, cloud, extent, window_around
from tui_regress.views.ticks import Axis

_DATA_MARGIN = 0.01
_DIAGNOSTIC_MARGIN = 0.04
_MOST_LEVELS_NAMED = 30
_MOST_CODES_NAMED = 12
_ROWS_GLANCED_AT = 2000
_MOST_STRETCH = 6  # past this, equal scales would squeeze the points into a strip


class Scatter(NamedTuple):
    model: Model
    points: Points
    canvas: Canvas

    @property
    def fitted_row_count(self) -> int:
        return self.model.fit.n

    @property
    def cloud(self) -> Cloud:
        return cloud(self.model, self.points, self.canvas)


def data_window(state: State) -> Window:
    """The ranges that the Fit page's plot shows."""
    return data_scatter(state).canvas.window


def wanted_window(state: State, pane: Rect | None = None) -> Window:
    """What the Fit page's plot must show: its canvas adds a little, for even ticks.

    It is as it was, unless a point has passed the canvas's edge and the user has not zoomed.
    """
    model_slice = slice_of(state)
    before = state.view.window
    if before and state.view.zoomed:
        return before
    if before and state.grabbed and model_slice.is_adjusted:  # the others hardly move, and finding them all is slow
        x, y = model_slice.points.position(state.view.selected)
        bounds = Extent(x, x, y, y)
    else:
        bounds = extent(model_slice.model, model_slice.points, True)
    if before is None:
        return _first_window(state, bounds, model_slice.points.x_axis)
    grown = Window(before.x.grown(bounds.left, bounds.right), before.y.grown(bounds.bottom, bounds.top))
    if grown == before or _is_inside(bounds, _data_canvas(state, before, pane).window):
        return before
    return grown


def _first_window(state: State, bounds: Extent, x_axis: Axis) -> Window:
    """Points that are there to be dragged need room above and below, and so do the counts under levels."""
    window = window_around(bounds, x_axis)
    if bounds.is_empty or x_axis.levels or state.request.data.source.is_classroom or state.lesson:
        return window
    return Window(window.x, Span.covering(bounds.bottom, bounds.top, _DATA_MARGIN))


def data_scatter(state: State, pane: Rect | None = None) -> Scatter:
    """The Fit page's plot, in its own pane unless another is given."""
    model_slice = slice_of(state)
    return Scatter(model_slice.model, model_slice.points, _data_canvas(state, wanted_window(state, pane), pane))


def _data_canvas(state: State, window: Window, pane: Rect | None) -> Canvas:
    model_slice = slice_of(state)
    points = model_slice.points
    area = (pane or layout.data_pane_area(state)).inside
    canvas = canvas_in(area, window, points.x_axis, points.y_axis)
    wants_equal_scales = state.doc.loss == "perpendicular" and model_slice.bowl
    if wants_equal_scales and 1 / _MOST_STRETCH < canvas.stretch < _MOST_STRETCH:
        return canvas_with_equal_scales(area, window, points.x_axis, points.y_axis)
    return canvas


def _is_inside(bounds: Extent, window: Window) -> bool:
    is_inside_x = window.x.low < bounds.left and bounds.right < window.x.high
    return is_inside_x and window.y.low < bounds.bottom and bounds.top < window.y.high


def drag_canvas(state: State) -> Canvas:
    """The Fit page's cells. While a refit is under way they are as they were, so that a drag need not wait."""
    try:
        return data_scatter(state).canvas
    except Pending:
        if state.view.window is None:
            raise
        return canvas_in(layout.data_pane_area(state).inside, state.view.window, Axis(""), Axis(""))


@cached(keep=12)
def diagnostic_points(model: Model, diagnostic: Diagnostic) -> Points:
    x_name, y_name = diagnostics.axis_names(model, diagnostic)
    x_axis = Axis(x_name) if diagnostic.column is None else _column_axis(model, diagnostic, diagnostic.column)
    return Points(partial(diagnostics.coordinates, model, diagnostic), x_axis, Axis(y_name))


def _column_axis(model: Model, diagnostic: Diagnostic, name: str) -> Axis:
    chosen = diagnostics.chosen_groups(model, diagnostic)
    if chosen:
        return Axis(f"{name}: {len(chosen.values)} of its {chosen.total:,} levels")
    column = model.data.table.column(name)
    if diagnostic.kind is diagnostics.BY_GROUP and column.kind == "number":
        glimpse = column.values[:: max(1, len(column) // _ROWS_GLANCED_AT)]
        codes = np.unique(glimpse[np.isfinite(glimpse)]).tolist()
        if len(codes) <= _MOST_CODES_NAMED:
            return Axis(name, levels=tuple((code, f"{code:.10g}") for code in codes))
    if not isinstance(column, TextColumn):
        return Axis(name, is_date=column.kind == "date")
    if column.level_count > _MOST_LEVELS_NAMED:
        return Axis(f"{name}, numbered in order")
    return Axis(name, levels=tuple((float(code), level) for code, level in enumerate(column.levels)))


def diagnostic_scatter(model: Model, diagnostic: Diagnostic, pane: Rect) -> Scatter:
    points = diagnostic_points(model, diagnostic)
    bounds = extent(model, points, False)
    if not bounds.is_empty and diagnostic.kind is diagnostics.LEVERAGE:
        bounds = bounds._replace(left=0.0)
    if not bounds.is_empty and diagnostic.kind is diagnostics.SCALE_LOCATION:
        bounds = bounds._replace(bottom=0.0)
    window = window_around(bounds, points.x_axis)
    if not bounds.is_empty:  # no point is dragged here, so it needs little room above and below
        window = Window(window.x, Span.covering(bounds.bottom, bounds.top, _DIAGNOSTIC_MARGIN))
    if diagnostic.kind is diagnostics.RESIDUALS and bounds.bottom == bounds.top:
        window = Window(window.x, Span(-1.0, 1.0))
    return Scatter(model, points, canvas_in(pane.inside, window, points.x_axis, points.y_axis))


def focused_scatter(state: State) -> Scatter:
    """The plot in which the arrows select."""
    pane = layout.focused_pane(state)
    if pane.kind is not PaneKind.DIAGNOSTIC:
        return data_scatter(state)
    return diagnostic_scatter(state.model, diagnostic_in(state, pane), layout.pane_areas(state)[pane])

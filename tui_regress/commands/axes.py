"""The ranges of the Fit page's plot and map: holding them still, zooming and panning."""

import math

from tui_regress.base.background import if_ready
from tui_regress.base.records import replace
from tui_regress.base.window import Span, Window
from tui_regress.commands.direction import Direction
from tui_regress.state.state import State
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.model_slice import slice_of
from tui_regress.views.pages import page_of
from tui_regress.views.points import extent, window_around
from tui_regress.views.scatter import data_scatter, wanted_window

_ZOOM_PER_PRESS = 1.4
_PANS_PER_SCREEN = 10
_EDGE_MARGIN = 0.02  # a point this near the edge, as a share of the range, counts as out of view


def with_ranges_held(state: State) -> State:
    """Stores the ranges that are on screen, so that after a command they change only if they must."""
    page = page_of(state)
    view = state.view
    if not (page.moves_points or page.shows_your_line):
        return state
    window = if_ready(lambda: wanted_window(state)) if page.moves_points else None
    hand = if_ready(lambda: hand_fit(state)) if page.shows_your_line else None
    map_window = if_ready(lambda: hand.map_window) if hand else None
    pivot_at_mean = hand.pivots_at_mean if hand else view.pivot_at_mean
    window = window or view.window
    map_window = map_window or view.map_window
    if (window, map_window, pivot_at_mean) == (view.window, view.map_window, view.pivot_at_mean):
        return state  # itself, since the last frame's layout is cached under it
    return state.with_view(window=window, map_window=map_window, pivot_at_mean=pivot_at_mean)


def with_ranges_released(state: State) -> State:
    """The plot and the map choose their ranges afresh."""
    return state.with_view(window=None, zoomed=False, map_window=None)


def with_new_axes(state: State) -> State:
    """For another x or y: the pivot is chosen afresh too."""
    return with_ranges_released(state).with_view(pivot_at_mean=None)


def with_selection_in_view(state: State) -> State:
    """Pans a zoomed picture to the selected point."""
    window = state.view.window
    if window is None or not state.view.zoomed:
        return state
    x, y = _selected_position(state)
    shown = data_scatter(state).canvas.window
    return state.with_view(window=Window(_showing(window.x, shown.x, x), _showing(window.y, shown.y, y)))


def zoom(state: State, notches: int) -> State:
    """About the selected point, which stays about where it is on screen."""
    window = wanted_window(state)
    factor = _ZOOM_PER_PRESS**-notches
    x, y = _selected_position(state)
    zoomed = Window(_scaled_about(window.x, x, factor), _scaled_about(window.y, y, factor))
    return state.with_view(window=zoomed, zoomed=True)


def zoom_to_fit(state: State) -> State:
    """To all the points; from there, to those that are included."""
    everything = _window_of_points(state, with_excluded=True)
    included = _window_of_points(state, with_excluded=False)
    showing_everything = state.with_view(window=everything, zoomed=False, map_window=None)
    if everything == included:
        return showing_everything
    if state.view.window == everything:
        return state.with_view(window=included, zoomed=True, map_window=None).saying("Showing the included points.")
    return showing_everything.saying("Showing every point; 0 again leaves out the excluded.")


def toggle_panning(state: State) -> State:
    if state.panning:
        return replace(state, panning=False, grabbed=None)
    return replace(state.with_view(focus=0), panning=True, grabbed=None)


def pan(state: State, direction: Direction) -> State:
    canvas = data_scatter(state).canvas
    window = wanted_window(state)
    x = _panned(window.x, canvas.columns, canvas.cell_width * direction.right)
    y = _panned(window.y, canvas.rows, canvas.cell_height * direction.up)
    return state.with_view(window=Window(x, y), zoomed=True)


def _selected_position(state: State) -> tuple[float, float]:
    return slice_of(state).points.position(state.view.selected)


def _window_of_points(state: State, with_excluded: bool) -> Window:
    points = slice_of(state).points
    return window_around(extent(state.model, points, with_excluded), points.x_axis)


def _showing(span: Span, shown: Span, value: float) -> Span:
    if shown.holds(value, _EDGE_MARGIN) or not math.isfinite(value):
        return span
    return span.moved_to(value)


def _scaled_about(span: Span, value: float, factor: float) -> Span:
    fixed = value if span.holds(value) else span.middle
    return Span.centred(fixed + (span.middle - fixed) * factor, span.length / 2 * factor)


def _panned(span: Span, cell_count: int, one_cell: float) -> Span:
    """By whole cells, so that the picture shifts without changing shape."""
    return span.moved_to(span.middle + one_cell * max(cell_count // _PANS_PER_SCREEN, 1))

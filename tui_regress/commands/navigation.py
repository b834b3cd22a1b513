"""Commands that change only what is shown."""

import math
from dataclasses import replace

from tui_regress.base.errors import InputError
from tui_regress.commands.line import Direction
from tui_regress.model import layout, scenes
from tui_regress.model.derived import if_ready
from tui_regress.model.hand_fit import hand_fit
from tui_regress.model.points import extent, position, window_around
from tui_regress.model.slice import group_choices, predictor_of, slice_of
from tui_regress.model.state import Page, State
from tui_regress.model.window import Span, Window

_ZOOM = 1.4
_TURN = 5  # degrees


def holding_axes(state: State) -> State:
    """Notes the ranges on screen before a command, so that they change only when they must."""
    if state.view.page not in ("Fit", "3D", "Algebra"):
        return state
    view = state.view
    window = if_ready(lambda: scenes.data_window(state)) if view.page != "3D" else None
    hand = if_ready(lambda: hand_fit(state))
    map_window = hand and if_ready(lambda: hand.window)
    at_mean = hand.at_mean if hand else view.pivot_at_mean
    return state.with_view(
        window=window or view.window, map_window=map_window or view.map_window, pivot_at_mean=at_mean
    )


def with_new_axes(state: State) -> State:
    return state.with_view(window=None, zoomed=False, map_window=None, pivot_at_mean=None)


def _selected_place(state: State) -> tuple[float, float]:
    return position(slice_of(state).points, state.view.selected)


def keep_in_view(state: State) -> State:
    """Pans a zoomed picture to the selected point."""
    window = state.view.window
    if not (window and state.view.zoomed):
        return state
    spans = (
        span if span.holds(value, 0.02) or not math.isfinite(value) else span.scaled(1, value)
        for span, value in zip((window.x, window.y), _selected_place(state), strict=True)
    )
    return state.with_view(window=Window(*spans))


def show_page(state: State, page: Page) -> State:
    return replace(state.with_view(page=page, focus=0), panning=False) if page != state.view.page else state


def next_pane(state: State, step: int) -> State:
    return replace(state.with_view(focus=(state.view.focus + step) % len(layout.pane_names(state))), panning=False)


def turn_card(state: State, direction: Direction) -> State:
    return next_pane(state, direction[0] - direction[1])


def maximise(state: State) -> State:
    return state.with_view(maximised=not state.view.maximised)


def back_out(state: State) -> State:
    return replace(state.with_view(maximised=False), panning=False)


def zoom(state: State, direction: int) -> State:
    """About the selected point, which stays where it is on screen."""
    window, factor = scenes.data_scene(state).canvas.window, _ZOOM**-direction

    def about(span: Span, value: float) -> Span:
        fixed = value if span.holds(value) else span.middle
        return span.scaled(factor, fixed + (span.middle - fixed) * factor)

    return state.with_view(window=Window(*map(about, (window.x, window.y), _selected_place(state))), zoomed=True)


def zoom_to_fit(state: State) -> State:
    """To all the points; from there, to those that are included."""
    view = slice_of(state)
    everything, included = (
        window_around(extent(view.model, view.points, e), view.points.x_axis) for e in (True, False)
    )
    if state.view.window == everything != included:
        return state.with_view(window=included, zoomed=True, map_window=None).saying("Showing the included points.")
    said = "Showing every point; 0 again leaves out the excluded." * (everything != included)
    return state.with_view(window=everything, zoomed=False, map_window=None).saying(said)


def toggle_panning(state: State) -> State:
    return replace(state if state.panning else state.with_view(focus=0), panning=not state.panning, grabbed=None)


def pan(state: State, direction: Direction) -> State:
    canvas = scenes.data_scene(state).canvas
    spans = (
        span.scaled(1, span.middle + way * max(cells // 10, 1) * span.length / cells)
        for span, way, cells in zip((canvas.window.x, canvas.window.y), direction, canvas[1:3], strict=True)
    )
    return state.with_view(window=Window(*spans), zoomed=True)


def cycle_residuals(state: State) -> State:
    residuals, said = {
        "squares": ("lines", "Residuals, without their squares."),
        "lines": ("off", "No residuals."),
        "off": ("squares", "Residuals and their squares."),
    }[state.view.residuals]
    return state.with_view(residuals=residuals).saying(said)


def toggle_map(state: State) -> State:
    return state.with_view(show_map=not state.view.show_map, focus=0)


def toggle_best(state: State) -> State:
    shown = not state.view.show_best
    return state.with_view(show_best=shown).saying("" if shown else "The best line is hidden; o shows it.")


def toggle_bands(state: State) -> State:
    state = state.with_view(bands=not state.view.bands)
    if state.view.bands and state.doc.loss != "squared":
        return state.saying("Bands belong to least squares, so they show with squared loss only.")
    return state.saying("95% bands: for the mean (inner) and for a new point (outer)." * state.view.bands)


def next_predictor(state: State, step: int) -> State:
    names = state.doc.formula.predictors
    if len(names) < 2:
        raise InputError("The model has no other predictor. v adds one.")
    name = names[(names.index(predictor_of(state.doc)) + step) % len(names)]
    return with_new_axes(state.with_doc(predictor=name, line=None, trail=(), draws=()))


def toggle_raw(state: State) -> State:
    if not slice_of(state).held:
        raise InputError("There is no other predictor to adjust y for. v adds one.")
    state = state.with_view(raw_y=not state.view.raw_y, window=None, zoomed=False)
    return state.saying("y as it was measured." if state.view.raw_y else "y adjusted for the other predictors.")


def next_grouping(state: State) -> State:
    choices = group_choices(state.doc.model, predictor_of(state.doc))
    if len(choices) < 2:
        raise InputError("The model has no category with a line for each level. v adds one.")
    group = (state.view.group + 1) % len(choices)
    said = f"A line for each level of {choices[group]}." if choices[group] else "One line, at the commonest level."
    return with_new_axes(state.with_view(group=group)).saying(said)


def turn(state: State, direction: Direction) -> State:
    view = state.view
    pitch = min(max(view.pitch + _TURN * direction[1], -85), 85)
    return state.with_view(yaw=(view.yaw + _TURN * direction[0]) % 360, pitch=pitch)


def approach(state: State, notches: int) -> State:
    return state.with_view(nearness=min(max(state.view.nearness + notches, -4), 12))


def reset_camera(state: State) -> State:
    start = type(state.view)()
    return state.with_view(yaw=start.yaw, pitch=start.pitch, nearness=0)


def next_pair(state: State) -> State:
    if len(state.doc.formula.predictors) < 3:
        raise InputError("The model has no third predictor. v adds one.")
    return state.with_view(pair=(state.view.pair + 1) % (len(state.doc.formula.predictors) - 1))

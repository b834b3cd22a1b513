"""Commands that choose what the Fit page's plot shows."""

from tui_regress.base.errors import InputError
from tui_regress.commands.axes import with_new_axes
from tui_regress.state.state import State
from tui_regress.views.model_slice import group_choices, slice_of


def cycle_residuals(state: State) -> State:
    if state.view.residuals == "squares":
        return state.with_view(residuals="lines").saying("Residuals, without their squares.")
    if state.view.residuals == "lines":
        return state.with_view(residuals="off").saying("No residuals.")
    return state.with_view(residuals="squares").saying("Residuals and their squares.")


def toggle_map(state: State) -> State:
    return state.with_view(show_map=not state.view.show_map, focus=0)


def toggle_best(state: State) -> State:
    if state.view.show_best:
        return state.with_view(show_best=False).saying("The best line is hidden; o shows it.")
    return state.with_view(show_best=True)


def toggle_bands(state: State) -> State:
    if state.view.show_bands:
        return state.with_view(show_bands=False)
    state = state.with_view(show_bands=True)
    if state.doc.loss != "squared":
        return state.saying("Bands belong to least squares, so they show with squared loss only.")
    return state.saying("95% bands: for the mean (inner) and for a new point (outer).")


def step_predictor(state: State, count: int) -> State:
    names = state.request.formula.predictors
    if len(names) < 2:
        raise InputError("The model has no other predictor. v adds one.")
    name = names[(names.index(state.doc.predictor) + count) % len(names)]
    return with_new_axes(state.with_doc(state.doc.with_predictor(name)))


def toggle_raw_y(state: State) -> State:
    if not slice_of(state).held:
        raise InputError("There is no other predictor to adjust y for. v adds one.")
    state = state.with_view(raw_y=not state.view.raw_y, window=None, zoomed=False)
    return state.saying("y as it was measured." if state.view.raw_y else "y adjusted for the other predictors.")


def next_grouping(state: State) -> State:
    choices = group_choices(state.model, state.doc.predictor)
    if len(choices) < 2:
        raise InputError("The model has no category with a line for each level. v adds one.")
    cursor = (state.view.group_cursor + 1) % len(choices)
    category = choices[cursor]
    message = f"A line for each level of {category}." if category else "One line, at the commonest level."
    return with_new_axes(state.with_view(group_cursor=cursor)).saying(message)

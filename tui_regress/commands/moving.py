"""Commands that grab, move and add points."""

import math
from dataclasses import replace

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, digits_to_resolve
from tui_regress.base.window import Span
from tui_regress.commands import history
from tui_regress.commands.axes import with_selection_in_view
from tui_regress.commands.direction import Direction
from tui_regress.commands.editing import with_edits
from tui_regress.commands.numbers import parse_pair
from tui_regress.commands.row_cells import Cells, cell_giving_response, model_is_defined_at, response_at, selected_cells
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.predictors import held_value
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State
from tui_regress.views.model_slice import slice_of
from tui_regress.views.pages import FIT, page_of
from tui_regress.views.scatter import data_scatter, drag_canvas

_ROUNDING_PER_STEP = 1e-6  # a drag that ends this near the file's value, as a share of a step, has come back to it
_TYPED_PARTS_PER_AXIS = 1e4  # the prompt shows enough digits for this fraction of an axis


def grab(state: State) -> State:
    if state.view.selected >= state.request.row_count or not model_is_defined_at(state, selected_cells(state)):
        raise InputError("This row has no point to grab: a value is missing. The arrows select another.")
    if page_of(state) is FIT:
        state = state.with_view(focus=0)
    state = with_selection_in_view(state)
    return replace(state, grabbed=history.step_of(state), panning=False)


def drop(state: State) -> State:
    return replace(state, grabbed=None)


def put_back(state: State) -> State:
    if not history.drag_is_recorded(state):
        return drop(state)
    return history.without_last_step(state).saying("Put back.")


def drag(state: State, direction: Direction) -> State:
    canvas = drag_canvas(state)
    cells = selected_cells(state)
    if direction.up:
        name = state.request.formula.response.columns[0]
        value = cell_giving_response(state, cells, response_at(state, cells) + direction.up * canvas.cell_height)
    elif state.request.formula.is_category(state.doc.predictor):
        name = state.doc.predictor
        value = _next_level(state, cells[name], direction.right)
    else:
        name = state.doc.predictor
        value = cells[name] + direction.right * canvas.cell_width
    return _with_point_moved(state, {name: value}, tolerance=abs(value - cells[name]) * _ROUNDING_PER_STEP)


def type_point(state: State) -> State:
    x_name = state.doc.predictor
    y_name = state.request.formula.columns[0]
    cells = selected_cells(state)

    def submit(now: State, text: str) -> State:
        x, y = parse_pair(text, {"x": cells[x_name], "y": cells[y_name]})
        if x != cells[x_name] and now.request.formula.is_category(x_name):
            raise InputError(f"{x_name} is a category: give y alone, such as y=1.5")
        return _with_point_moved(now, {x_name: x, y_name: y}, tolerance=0.0)

    window = drag_canvas(state).window
    text = f"{_editable(cells[x_name], window.x)} {_editable(cells[y_name], window.y)}"
    about = f"{x_name}, then {y_name}; or one: y=1.5"
    prompt = Prompt("Place the point", about, submit, text=text, cursor=len(text), text_is_suggestion=True)
    return state.with_dialog(prompt)


def add_point(state: State) -> State:
    """The new point is already grabbed, so adding and placing it are one step of undo."""
    row = state.request.row_count
    cells = _cells_in_middle_of_plot(state)
    if not model_is_defined_at(state, cells):
        raise InputError("The model is undefined in the middle of the picture; pan to where it is defined.")
    added = with_edits(state, state.request.edits.with_added_row(row, cells)).with_view(selected=row, focus=0)
    return replace(added, grabbed=history.step_of(state), panning=False).saying(f"Added row {row + 1}.")


def _with_point_moved(state: State, changes: Cells, tolerance: float) -> State:
    """A value within `tolerance` of the table's own is not an edit any more."""
    if not model_is_defined_at(state, {**selected_cells(state), **changes}):
        raise InputError("The point cannot go there: the model is undefined at that value.")
    row = state.view.selected
    table = edited_data(state.request).table
    edits = state.request.edits.with_cells(row, changes)
    for name, value in changes.items():
        if row < len(table) and abs(value - table.column(name).values[row]) <= tolerance:
            edits = edits.without_cells(row, [name])
    return with_selection_in_view(with_edits(state, edits))


def _next_level(state: State, level: float, sign: int) -> float:
    """The same one, if there is none further that way."""
    further = [value for value, _ in slice_of(state).points.x_axis.levels if (value - level) * sign > 0]
    return min(further, key=lambda value: abs(value - level), default=level)


def _editable(value: float, axis: Span) -> str:
    return brief(value, digits_to_resolve(value, axis.length / _TYPED_PARTS_PER_AXIS))


def _cells_in_middle_of_plot(state: State) -> dict[str, float]:
    """With the other predictors where they are held."""
    formula = state.request.formula
    window = data_scatter(state).canvas.window
    # The response's columns start from the selected row's values, from which a logarithm can be inverted.
    cells = selected_cells(state)
    for name in formula.predictors:
        cells[name] = held_value(state.model, name, state.view.held)
    for name, value in cells.items():
        if not math.isfinite(value):
            cells[name] = 0.0 if formula.is_category(name) else 1.0
    if not formula.is_category(state.doc.predictor):
        cells[state.doc.predictor] = window.x.middle

    y_name = formula.response.columns[0]
    if cells[y_name] == 0:
        cells[y_name] = 1.0  # where a logarithm is defined
    cells[y_name] = cell_giving_response(state, cells, window.y.middle)
    return cells

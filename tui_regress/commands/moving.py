"""Commands that grab, move and add points."""

import math
from collections.abc import Collection

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, digits_to_resolve, power_of_ten
from tui_regress.base.records import replace
from tui_regress.base.window import Span
from tui_regress.commands import history
from tui_regress.commands.axes import with_selection_in_view
from tui_regress.commands.direction import Direction
from tui_regress.commands.editing import with_edits
from tui_regress.commands.new_point import new_point
from tui_regress.commands.numbers import is_lone_number, parse_pair
from tui_regress.commands.row_cells import Cells, cell_giving, cells_for_0_and_1, selected_cells, value_of, why_unfit
from tui_regress.formula.terms import Variable
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.notes import row_name
from tui_regress.regression.transforms import transform_of
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State
from tui_regress.views.model_slice import slice_of
from tui_regress.views.pages import FIT, page_of
from tui_regress.views.scatter import drag_canvas

_ROUNDING_PER_STEP = 1e-6  # a drag that ends this near the file's value, as a share of a step, has come back to it
_DIGITS_OF_STEP = 10
_TYPED_PARTS_PER_AXIS = 1e4  # the prompt shows enough digits for this fraction of an axis
_TYPED_DIGITS_IF_TRANSFORMED = 6


def grab(state: State) -> State:
    reason = why_not_movable(state)
    if reason:
        raise InputError(f"This row has no point to grab: {reason}. The arrows select another.")
    if page_of(state) is FIT:
        state = state.with_view(focus=0)
    state = with_selection_in_view(state)
    return replace(state, grabbed=history.step_of(state), panning=False)


def why_not_movable(state: State) -> str:
    """Of the selected row; empty if it can be moved."""
    row = state.view.selected
    if row >= state.request.row_count:
        return "there are no rows"
    cells = selected_cells(state)
    if math.isnan(cells[state.doc.predictor]):  # an added point has no row number for the x axis
        return f"{state.doc.predictor} is missing"
    reason = why_unfit(state, cells)
    if reason or not state.request.formula.absorbed or state.model.is_used(row):
        return reason
    return "it is excluded" if row in state.request.edits.excluded else "no other row is in its group"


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
        value = _dragged_y(state, cells, direction.up * canvas.cell_height)
    else:
        name = state.doc.predictor
        value = _dragged_x(state, cells, direction.right * canvas.cell_width)
    return _with_point_moved(state, {name: value}, tolerance=abs(value - cells[name]) * _ROUNDING_PER_STEP)


def type_point(state: State) -> State:
    """In the columns' own units, whatever the axes are."""
    formula = state.request.formula
    x_name = state.doc.predictor
    y_name = formula.response.columns[0]
    cells = selected_cells(state)
    zero_and_one = cells_for_0_and_1(state) if formula.response_event else {}
    if formula.is_category(y_name) and not zero_and_one:
        raise InputError(f"{y_name} is a category: = in the Rows view retypes it.")
    window = drag_canvas(state).window
    x_text = _editable(cells[x_name], None if transform_of(formula, x_name) else window.x)
    y_text = _editable(cells[y_name], window.y if formula.response.is_bare else None)
    if zero_and_one:
        y_text = brief(value_of(state, formula.response, cells))
    is_x_fixed = bool(_why_x_cannot_be_typed(state))

    def submit(now: State, text: str) -> State:
        if is_x_fixed and is_lone_number(text):
            text = f"y={text}"
        x, y = parse_pair(text, {"x": float(x_text), "y": float(y_text)})
        # A number that is left as it was shown keeps the digits that were not shown.
        changes = {}
        if x != float(x_text):
            if is_x_fixed:
                raise InputError(f"{_why_x_cannot_be_typed(now)}: give y alone, such as y=1.5")
            changes[x_name] = x
        if zero_and_one and y not in zero_and_one:
            raise InputError(f"y is 1 where {formula.response_event}, and otherwise 0.")
        if y != float(y_text):
            changes[y_name] = zero_and_one.get(y, y)
        return _with_point_moved(now, changes, tolerance=0.0)

    text = y_text if is_x_fixed else f"{x_text} {y_text}"
    about = f"Its {y_name}" if is_x_fixed else f"{x_name}, then {y_name}; or one: y=1.5"
    title = f"Place the point: {row_name(state.request.table, state.view.selected)}"
    return state.with_dialog(Prompt(title, about, submit, text=text, text_is_suggestion=True))


def add_point(state: State) -> State:
    """The new point is already grabbed, so adding and placing it are one step of undo."""
    row = state.request.row_count
    point = new_point(state)
    added = with_edits(state, state.request.edits.with_added_row(row, point.cells)).with_view(selected=row, focus=0)
    message = f"Added row {row + 1}, {point.origin}." if point.origin else f"Added row {row + 1}."
    return replace(added, grabbed=history.step_of(state), panning=False).saying(message)


def _dragged_y(state: State, cells: Cells, distance: float) -> float:
    formula = state.request.formula
    zero_and_one = cells_for_0_and_1(state)
    if zero_and_one:
        return zero_and_one[1.0 if distance > 0 else 0.0]
    if formula.response_event:
        raise InputError(f"{formula.response.label} is only ever 0 or 1. = types the value that it comes from.")
    return _cell_after_shift(state, formula.response, cells, distance)


def _dragged_x(state: State, cells: Cells, distance: float) -> float:
    formula = state.request.formula
    name = state.doc.predictor
    _refuse_lags(state, [name])
    if formula.is_category(name):
        return _next_level(state, cells[name], distance)
    variable = transform_of(formula, name)
    return _cell_after_shift(state, variable, cells, distance) if variable else _shifted(cells[name], distance)


def _cell_after_shift(state: State, variable: Variable, cells: Cells, distance: float) -> float:
    target = _shifted(value_of(state, variable, cells), distance)
    cell = cell_giving(state, variable, cells, target)
    if math.isnan(cell):
        name = variable.columns[0]
        raise InputError(f"The point cannot go there: no nearby {name} makes {variable.label} {brief(target, 3)}.")
    return cell


def _shifted(value: float, step: float) -> float:
    """Rounded far below the step, so that a step and a step back end at the very same number."""
    decimals = _DIGITS_OF_STEP - 1 - power_of_ten(step)
    return round(value + round(step, decimals), decimals)


def _why_x_cannot_be_typed(state: State) -> str:
    name = state.doc.predictor
    if any(lag.name == name for lag in state.request.formula.lags):
        return f"{name} belongs to an earlier row"
    return f"{name} is a category" if state.request.formula.is_category(name) else ""


def _refuse_lags(state: State, names: Collection[str]) -> None:
    for lag in state.request.formula.lags:
        if lag.name in names:
            earlier_row = state.view.selected + 1 - lag.steps
            raise InputError(f"{lag.name} belongs to an earlier row: change {lag.tree.text} in row {earlier_row}.")


def _with_point_moved(state: State, changes: Cells, tolerance: float) -> State:
    """A value within `tolerance` of the table's own is not an edit any more."""
    _refuse_lags(state, changes)
    reason = why_unfit(state, {**selected_cells(state), **changes})
    if reason:
        raise InputError(f"The point cannot go where {reason}.")
    row = state.view.selected
    table = edited_data(state.request).table
    edits = state.request.edits.with_cells(row, changes)
    for name, value in changes.items():
        if row < len(table) and abs(value - table.column(name).values[row]) <= tolerance:
            edits = edits.without_cells(row, [name])
    return with_selection_in_view(with_edits(state, edits))


def _next_level(state: State, level: float, sign: float) -> float:
    """The same one, if there is none further that way."""
    further = [value for value, _ in slice_of(state).points.x_axis.levels if (value - level) * sign > 0]
    return min(further, key=lambda value: abs(value - level), default=level)


def _editable(value: float, axis: Span | None) -> str:
    """`axis` is None if the plot's is in other units."""
    if axis is None:
        return brief(value, max(_TYPED_DIGITS_IF_TRANSFORMED, digits_to_resolve(value, 1.0)))
    return brief(value, digits_to_resolve(value, axis.length / _TYPED_PARTS_PER_AXIS))

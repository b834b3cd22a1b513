"""The cells of a point that is being added."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.text import listed
from tui_regress.commands.row_cells import Cells, cell_giving, cells_for_0_and_1, cells_of_row, value_of, why_unfit
from tui_regress.regression.predictors import held_value
from tui_regress.state.state import State
from tui_regress.views.model_slice import slice_of
from tui_regress.views.scatter import data_window


class NewPoint(NamedTuple):
    cells: Cells
    origin: str  # what it took from another row, as in "with the firm of row 3"; empty if nothing


def new_point(state: State) -> NewPoint:
    """In the middle of the plot if it can be. Its group, its weight and what the filter reads come from another row."""
    request = state.request
    if request.recipe.lags:
        lag = request.recipe.lags[0].name
        raise InputError(f"A new point has no earlier row to take {lag} from. Move a point that is there instead.")
    source_row = _row_to_copy(state)
    source = cells_of_row(state, source_row)
    if request.formula.response_event and not cells_for_0_and_1(state):
        raise InputError(f"A point cannot be added: {request.formula.response.label} is worked out from other values.")

    # A new row in a group that it is unlike would shift the whole group, so it keeps the other row's predictors.
    if not request.formula.absorbed:
        cells = _in_middle_of_plot(state, _at_held_values(state, source), source_row)
        if not why_unfit(state, cells):
            return NewPoint(cells, _origin(source_row, _names_outside_formula(state)))
    cells = _in_middle_of_plot(state, source, source_row)
    if not why_unfit(state, cells):
        plotted = (request.formula.response.columns[0], state.doc.predictor)
        return NewPoint(cells, _origin(source_row, [name for name in cells if name not in plotted]))
    if not why_unfit(state, source):
        return NewPoint(source, f"as a copy of row {source_row + 1}")
    raise InputError(f"A point cannot be added in the middle of the picture: {why_unfit(state, cells)}.")


def _row_to_copy(state: State) -> int:
    """The selected row, or failing that the first in the fit."""
    model = state.model
    if model.used is None or not model.fit.n or model.is_used(state.view.selected):
        return state.view.selected
    return int(np.argmax(model.used))


def _names_outside_formula(state: State) -> list[str]:
    request = state.request
    return [name for name in request.recipe.columns if name not in request.formula.columns]


def _origin(row: int, copied: list[str]) -> str:
    return f"with the {listed(copied)} of row {row + 1}" if copied else ""


def _at_held_values(state: State, source: Cells) -> Cells:
    """Every value is filled in, even if no row of the data is complete."""
    formula = state.request.formula
    cells = dict(source)
    for name in formula.predictors:
        cells[name] = held_value(state.model, name, state.view.held)
    for name in (*formula.columns, state.doc.predictor):
        if not math.isfinite(cells[name]):
            cells[name] = 0.0 if formula.is_category(name) else 1.0
    return cells


def _in_middle_of_plot(state: State, start: Cells, source_row: int) -> Cells:
    formula = state.request.formula
    model_slice = slice_of(state)
    window = data_window(state)
    x_name = state.doc.predictor
    x_variable = model_slice.x_transform
    x = window.x.middle
    y = window.y.middle
    if formula.absorbed:  # the picture shows the group's rows away from their own values
        source_x, source_y = model_slice.points.position(source_row)
        x += (value_of(state, x_variable, start) if x_variable else start[x_name]) - source_x
        y += value_of(state, formula.response, start) - source_y

    cells = dict(start)
    if not formula.is_category(x_name):
        cells[x_name] = cell_giving(state, x_variable, cells, x) if x_variable else x
    y_name = formula.response.columns[0]
    zero_and_one = cells_for_0_and_1(state)
    if zero_and_one:
        cells[y_name] = zero_and_one[0.0]
        return cells
    if not math.isfinite(value_of(state, formula.response, cells)):
        cells[y_name] = 1.0  # where a logarithm is defined, and so can be inverted from
    cells[y_name] = cell_giving(state, formula.response, cells, y)
    return cells

"""One row's cells, and the values that the formula's variables take from them."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.window import LARGEST_VALUE
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Variable
from tui_regress.regression.fitting import edited_data, unedited_spec
from tui_regress.state.state import State

Cells = Mapping[str, float]  # by column

_MOST_NEWTON_STEPS = 100
_RELATIVE_NUDGE = 1e-7  # for a numerical derivative
_NUDGE_AT_ZERO = 1e-9
_RELATIVE_TOLERANCE = 1e-12


def selected_cells(state: State) -> dict[str, float]:
    """In the columns of the formula and of the x axis."""
    data = edited_data(state.request)
    names = (*state.request.formula.columns, state.doc.predictor)
    return {name: data.cell(name, state.view.selected) for name in names}


def model_is_defined_at(state: State, cells: Cells) -> bool:
    spec = _spec_at_hand(state)
    formula = state.request.formula
    return all(
        abs(_value(spec, variable, cells)) < LARGEST_VALUE for variable in (formula.response, *formula.variables)
    )


def response_at(state: State, cells: Cells) -> float:
    """As it is plotted: log(y), say."""
    return _value(_spec_at_hand(state), state.request.formula.response, cells)


def cell_giving_response(state: State, cells: Cells, target: float) -> float:
    """The value of the response's column at which, say, log(y) is `target`; NaN if there is none."""
    response = state.request.formula.response
    if response.is_bare:
        return target
    spec = _spec_at_hand(state)
    name = response.columns[0]
    return _solve(lambda cell: _value(spec, response, {**cells, name: cell}), target, start=cells[name])


def _spec_at_hand(state: State) -> DesignSpec:
    """A drag on large data must not wait for the refit that its last step began."""
    model = if_ready(lambda: state.model)
    return model.spec if model else unedited_spec(state.request)


def _value(spec: DesignSpec, variable: Variable, cells: Cells) -> float:
    values = {name: np.array([cells[name]]) for name in variable.columns}
    return float(spec.evaluate(variable, values)[0])


def _solve(function: Callable[[float], float], target: float, start: float) -> float:
    """By Newton's method, with a step halved while it leaves the function's domain."""
    x = start
    for _ in range(_MOST_NEWTON_STEPS):
        value = function(x)
        nudge = abs(x) * _RELATIVE_NUDGE or _NUDGE_AT_ZERO
        slope = (function(x + nudge) - value) / nudge
        step = (target - value) / slope if slope else math.nan
        if not math.isfinite(step):
            return math.nan
        if abs(step) <= _RELATIVE_TOLERANCE * abs(x):
            return x
        while math.isnan(function(x + step)) and abs(step) > nudge:
            step /= 2
        x += step
    return math.nan

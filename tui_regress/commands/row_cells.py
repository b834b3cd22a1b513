"""One row's cells, the values that the formula's variables take from them, and whether the fit can use them."""

from collections.abc import Mapping

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.scale import Scale
from tui_regress.base.window import LARGEST_VALUE
from tui_regress.data.table import Column
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Variable
from tui_regress.regression.fitting import edited_data, unedited_spec
from tui_regress.regression.row_selection import Reason, RowRules
from tui_regress.state.state import State

Cells = Mapping[str, float]  # by column

_FIRST_ROWS = 1000  # a look at these shows that most columns have more than two values


def cells_of_row(state: State, row: int) -> dict[str, float]:
    """In the columns that the fit reads, and that of the x axis."""
    recipe = state.request.recipe
    data = state.model.data if recipe.lags else edited_data(state.request)  # only a model's table has its lags
    return {name: data.cell(name, row) for name in (*recipe.columns, state.doc.predictor)}


def selected_cells(state: State) -> dict[str, float]:
    return cells_of_row(state, state.view.selected)


def why_unfit(state: State, cells: Cells) -> str:
    """Why the fit could not use a row with these cells; empty if it could."""
    request = state.request
    rules = _rules_at_hand(state)
    reason = Reason.NONE
    if rules.can_leave_out_rows:
        reason = rules.reasons({name: np.array([value]) for name, value in cells.items()})[0]
    if reason == Reason.FILTERED and request.where:
        return f"it is outside the filter, {request.where.text}"
    if reason == Reason.MISSING_CLUSTER:
        return "it has no cluster"
    if reason != Reason.NONE and request.weights:
        return f"its weight, {request.weights.text}, is not above zero"
    for variable in request.formula.evaluated:
        if not abs(value_of(state, variable, cells)) < LARGEST_VALUE:
            return f"{variable.label} is {'missing' if variable.is_bare else 'undefined'}"
    return ""


def value_of(state: State, variable: Variable, cells: Cells) -> float:
    """As it is plotted: log(y), say."""
    values = {name: np.array([cells[name]]) for name in variable.columns}
    return float(_spec_at_hand(state).evaluate(variable, values)[0])


def cell_giving(state: State, variable: Variable, cells: Cells, target: float) -> float:
    """The value of the variable's first column at which, say, log(y) is `target`; NaN if there is none.

    Where there are several, as for a square, it is the one on the same side as the present cell.
    """
    if variable.is_bare:
        return target
    spec = _spec_at_hand(state)
    name, *others = variable.columns

    def transform(candidates: Floats) -> Floats:
        values = {other: np.full(len(candidates), cells[other]) for other in others}
        return spec.evaluate(variable, {name: candidates, **values})

    scale = Scale.around(transform, cells[name])
    return scale.original(target) if scale else np.nan


def cells_for_0_and_1(state: State) -> dict[float, float]:
    """For a response of 0 and 1, the value of its column that gives each. Empty for any other."""
    formula = state.request.formula
    name, *others = formula.response.columns
    if others or any(lag.name == name for lag in formula.lags):
        return {}
    if not formula.response.is_bare and not formula.response_event:
        return {}
    pair = _only_two_values(state.request.table.column(name))
    by_response = {value_of(state, formula.response, {name: cell}): cell for cell in pair}
    return by_response if set(by_response) == {0.0, 1.0} else {}


@cached(keep=1)
def _only_two_values(column: Column) -> tuple[float, ...]:
    """Empty if the column has more, or fewer."""
    if len(_distinct(column.values[:_FIRST_ROWS])) > 2:
        return ()
    values = _distinct_in_column(column)
    return values if len(values) == 2 else ()


@cached(keep=1, cells=len)
def _distinct_in_column(column: Column) -> tuple[float, ...]:
    return _distinct(column.values)


def _distinct(values: Floats) -> tuple[float, ...]:
    return tuple(np.unique(values[np.isfinite(values)]).tolist())


def _spec_at_hand(state: State) -> DesignSpec:
    """A drag on large data must not wait for the refit that its last step began."""
    model = if_ready(lambda: state.model)
    return model.spec if model else unedited_spec(state.request)


def _rules_at_hand(state: State) -> RowRules:
    recipe = state.request.recipe
    if any(expression.learns_from_rows for expression in recipe.expressions):
        return state.model.rows.rules
    return RowRules.learn(recipe, state.request.table)

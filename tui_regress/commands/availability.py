"""Whether commands can do anything as things stand. The bottom line offers only those that can."""

from tui_regress.base.background import Pending, if_ready
from tui_regress.commands.retyping import why_not_retypable
from tui_regress.report.side_by_side import side_by_side
from tui_regress.state.state import State
from tui_regress.views.model_slice import slice_of


def has_line(state: State) -> bool:
    try:
        return not slice_of(state).why_no_line
    except Pending:  # the formula mostly settles it, so the hints hold still during a refit
        formula = state.request.formula
        return formula.intercept and formula.is_straight_in(state.doc.predictor)


def has_predictor(state: State) -> bool:
    return bool(state.request.formula.predictors)


def has_other_predictor(state: State) -> bool:
    return len(state.request.formula.predictors) > 1


def has_third_predictor(state: State) -> bool:
    return len(state.request.formula.predictors) > 2


def has_other_model(state: State) -> bool:
    return len(state.tried) > 1


def has_models_with_other_rows(state: State) -> bool:
    if not has_other_model(state):
        return False
    table = if_ready(lambda: side_by_side(state.comparison))
    return state.view.on_shared_rows or (table is not None and table.shared_count is not None)


def can_undo(state: State) -> bool:
    return bool(state.past)


def can_retype(state: State) -> bool:
    return not why_not_retypable(state)

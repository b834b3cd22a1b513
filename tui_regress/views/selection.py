"""The selected coefficient, and what the selected row does to it."""

from typing import NamedTuple

from tui_regress.base.cache import cached
from tui_regress.base.numbers import digits_to_resolve, figure
from tui_regress.regression.model import Model
from tui_regress.regression.results import Estimate, estimate_without_row, estimates, row_results_are_approximate
from tui_regress.state.state import State
from tui_regress.views.pages import MODEL, page_of
from tui_regress.views.term_lines import selected_line

_MOST_PREVIEW_DIGITS = 7


class RemovalPreview(NamedTuple):
    coefficient: str
    change: str  # such as "0.5987 → 0.7316"


def coefficient_in_focus(state: State) -> Estimate:
    """The one selected on the Model page; elsewhere that of the predictor on the x axis."""
    model = state.model
    coefficients = estimates(model)
    if page_of(state) is MODEL:
        return coefficients[selected_line(state).column - coefficients[0].column]
    predictor = state.doc.predictor
    for coefficient in coefficients:
        term = model.term_at(coefficient.column)
        if term and predictor in term.columns:
            return coefficient
    return coefficients[0]


def removal_preview(state: State) -> RemovalPreview:
    """What leaving out the selected row, which is in the fit, would do."""
    return _removal_preview(state.model, coefficient_in_focus(state), state.view.selected)


@cached(keep=4)
def _removal_preview(model: Model, coefficient: Estimate, row: int) -> RemovalPreview:
    before = coefficient.value
    after = estimate_without_row(model, coefficient.column, row)
    digits = min(digits_to_resolve(before, after - before), _MOST_PREVIEW_DIGITS)
    about = "≈" if row_results_are_approximate(model) else ""
    return RemovalPreview(coefficient.name, f"{figure(before, digits)} → {about}{figure(after, digits)}")

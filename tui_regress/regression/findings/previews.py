"""What a remedy would do to the results, worked out only when it is asked for."""

import math

from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, probability
from tui_regress.regression.findings.finding import Remedy
from tui_regress.regression.findings.remedies import cache_for
from tui_regress.regression.fitting import model_of
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import CoefficientResult, coefficient_table, model_result

_PREVIEWS_REMEMBERED = 32
_DIGITS = 3
_ERROR_DIGITS = 2
_SMALLEST_P = 0.001


@cached(keep=_PREVIEWS_REMEMBERED, cells=lambda request: request.cell_count)
def preview(request: ModelRequest, remedy: Remedy, coefficient: str) -> str:
    """Such as "x: error 0.023 → 0.049, p 0.001 → 0.12". The coefficient is left out if it would not compare."""
    model = model_of(request)
    before = _coefficient(model, coefficient)
    with cache_for(model, remedy.request):
        changed = model_of(remedy.request)
        after = _coefficient(changed, coefficient)
    r_squared = _change(model_result(model).r_squared, model_result(changed).r_squared, _DIGITS)
    if changed.formula.response != model.formula.response:
        return f"R² {r_squared}, on the log scale"

    parts = []
    if before and after and math.isfinite(after.estimate) and _means_the_same(model, changed, before):
        parts.append(_coefficient_change(before, after, errors_changed=remedy.request.errors != request.errors))
    if changed.formula != model.formula:
        parts.append(f"R² {r_squared}")
    text = "; ".join(parts) or f"{coefficient} has no estimate"
    return text if remedy.row is None else f"without it, {text}"


def _means_the_same(model: Model, changed: Model, coefficient: CoefficientResult) -> bool:
    """Not if a term comes or goes that shares a column with its own, as a square does."""
    term = model.term_at(coefficient.column)
    if term is None:
        return changed.formula == model.formula
    others = set(model.formula.terms) ^ set(changed.formula.terms)
    return not any(column in other.columns for other in others for column in term.columns)


def _coefficient_change(before: CoefficientResult, after: CoefficientResult, errors_changed: bool) -> str:
    if errors_changed:
        text = f"{before.name}: error {_change(before.std_error, after.std_error, _ERROR_DIGITS)}"
    else:
        text = f"{before.name} {_change(before.estimate, after.estimate, _DIGITS)}"
    p_before = _p_text(before.p_value)
    p_after = _p_text(after.p_value)
    return text if p_before == p_after else f"{text}, p {p_before} → {p_after}"


def _change(before: float, after: float, digits: int) -> str:
    return f"{brief(before, digits)} → {brief(after, digits)}"


def _p_text(p_value: float) -> str:
    return f"<{_SMALLEST_P}" if p_value < _SMALLEST_P else probability(p_value)


def _coefficient(model: Model, name: str) -> CoefficientResult | None:
    return next((result for result in coefficient_table(model) if result.name == name), None)

"""Absorbed effects written out as categories, since a prediction needs each group's own effect."""

from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.formula.choose import with_effects_as_terms
from tui_regress.formula.errors import FormulaError
from tui_regress.formula.limits import MAX_COLUMNS, MAX_LEVELS
from tui_regress.regression.fitting import model_for_report
from tui_regress.regression.model import Model
from tui_regress.regression.request import CLASSICAL_ERRORS


@cached(keep=1)
def model_for_scoring(model: Model) -> Model:
    """The model itself, if it absorbs nothing. Otherwise one with the same slopes and a coefficient for each group."""
    request = model.request
    if not request.formula.absorbed:
        return model
    try:
        formula = with_effects_as_terms(request.formula, request.table)
    except FormulaError:
        names = listed(term.label for term in request.formula.absorbed)
        raise InputError(
            f"a prediction needs a coefficient for each group of {names}, "
            f"and the limits are {MAX_LEVELS} for a column and {MAX_COLUMNS:,} in all"
        ) from None
    errors = CLASSICAL_ERRORS if request.errors.clusters else request.errors
    return model_for_report(replace(request, formula=formula, errors=errors))


def scoring_notes(model: Model) -> list[str]:
    if model.formula.absorbed and model.request.errors.clusters:
        return ["the intervals are classical, since clustered errors cannot measure a group's own effect"]
    return []

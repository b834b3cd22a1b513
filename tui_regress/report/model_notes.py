"""Notes on how a model was fitted, for outputs that have no table of results to say it."""

from tui_regress.base.numbers import figure
from tui_regress.base.text import counted
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.notes import data_notes, fit_notes
from tui_regress.regression.results import absorbed_effects, model_result

_R_SQUARED_DIGITS = 4


def model_notes(model: Model) -> list[str]:
    """On the rows, the absorbed effects and the fit."""
    return [*data_notes(model), *_absorbed_notes(model), *fit_notes(model)]


def notes_naming_errors(model: Model) -> list[str]:
    """`model_notes`, and the kind of errors, with none of the work of computing them."""
    notes = model_notes(model)
    tag = error_tag(model.request)
    if tag:
        notes.append(f"standard errors: {tag}")
    return notes


def _absorbed_notes(model: Model) -> list[str]:
    effects = absorbed_effects(model)
    within = model_result(model).within_r_squared
    if not effects or within is None:
        return []
    named = ", ".join(f"{effect.name} ({counted(effect.group_count, 'group')})" for effect in effects)
    return [f"absorbed effects: {named}; within R² {figure(within, _R_SQUARED_DIGITS)}"]

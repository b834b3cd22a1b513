"""A coefficient in words and in the data's units. The words compare rows; they never say what causes what."""

import math

from tui_regress.base.numbers import brief
from tui_regress.formula.terms import Term, Variable
from tui_regress.regression.model import Model

_DAYS_IN = {"day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400}
_LARGEST_LOG_CHANGE = 20  # past this a percentage would be unreadable


def coefficient_sentence(model: Model, column: int) -> str:
    name = model.spec.names[column]
    value = float(model.fit.coefficients[column])
    if math.isnan(value):
        return f"{name} has no coefficient: these rows do not tell it apart from the terms before it."
    term = model.term_at(column)
    if term is None:
        return _intercept_sentence(model, value)

    variable, *others = term.variables
    if others:
        response = _response_name(model)
        rest = " and ".join(other.label for other in others)
        return f"How {response} goes with {variable.label} depends on {rest}: {name} adds {brief(value)} to that."
    related = [other for other in model.formula.terms if other != term and set(other.columns) & set(term.columns)]
    if variable.is_curve or any(len(other.variables) == 1 for other in related):
        return f"{name} is one part of a curve in {variable.columns[0]}: read it from the Fit view, not alone."

    proviso = _proviso(model, variable, related)
    if variable.is_category:
        return _level_sentence(model, column, variable, proviso)
    comparison, units = _comparison(model, column, variable)
    return f"Where {comparison}, {_difference(model, value * units)}{proviso}."


def _response_name(model: Model) -> str:
    event = model.spec.response_event
    return f"the probability that {event}" if event else model.formula.response.label


def _intercept_sentence(model: Model, value: float) -> str:
    sentence = f"The model puts {_response_name(model)} at {brief(value)}"
    if model.formula.terms:
        sentence += " where every number in the model is 0"
        if model.spec.levels:
            sentence += " and each category is at its first level"
    return f"{sentence}."


def _proviso(model: Model, variable: Variable, interactions: list[Term]) -> str:
    """What must hold of the other predictors for the comparison to be true."""
    partners = dict.fromkeys(other.label for term in interactions for other in term.variables if other != variable)
    within = ""
    if model.formula.absorbed:
        within = f", within the same {' and '.join(model.formula.absorbed_columns)}"
    if partners:
        conditions = [f"{label} is {_baseline(model, label)}" for label in partners]
        return f"{within}, so long as {' and '.join(conditions)}"
    if len(model.formula.terms) > 1:
        return f"{within}, the other predictors being equal"
    return within


def _baseline(model: Model, label: str) -> str:
    levels = model.spec.level_names.get(label)
    return levels[0] if levels else "0"


def _level_sentence(model: Model, column: int, variable: Variable, proviso: str) -> str:
    value = float(model.fit.coefficients[column])
    levels = model.spec.level_names[variable.label]
    term_of = model.spec.term_of
    columns = [other for other, term in enumerate(term_of) if term == term_of[column]]
    # The term's columns are the last levels: all of them, or all but the baseline.
    level = levels[len(levels) - len(columns) + columns.index(column)]
    is_own_levels = len(variable.columns) == 1 and model.formula.is_category(variable.columns[0])
    where = f"Where {variable.columns[0] if is_own_levels else variable.label} is {level}"
    if len(columns) == len(levels):
        return f"{where} and all else is 0, {_response_name(model)} is put at {brief(value)}."
    return f"{where}, {_difference(model, value)} than for {levels[0]}{proviso}."


def _comparison(model: Model, column: int, variable: Variable) -> tuple[str, float]:
    """A natural step in a numeric predictor: in words, and in the units of its design column."""
    name = variable.columns[0]
    if variable.log_base:
        return f"{name} is 10% higher", math.log(1.1, variable.log_base)
    if not variable.is_bare:
        return f"{variable.label} is 1 higher", 1.0
    if model.data.table.column(name).kind != "date":
        return f"{name} is 1 higher", 1.0
    sd = model.fit.design_spreads[column] / math.sqrt(model.fit.total_weight)
    unit = next((unit for unit, days in _DAYS_IN.items() if days <= 2 * sd), "second")
    return f"{name} is one {unit} later", _DAYS_IN[unit]


def _difference(model: Model, change: float) -> str:
    response = model.formula.response
    direction = "higher" if change >= 0 else "lower"
    if model.spec.response_event:
        return f"{_response_name(model)} is {brief(abs(change) * 100, 3)} percentage points {direction}"
    base = response.log_base
    if base and abs(change * math.log(base)) < _LARGEST_LOG_CHANGE:
        percentage = abs(base**change - 1) * 100
        return f"{response.columns[0]} is typically {brief(percentage, 3)}% {direction}"
    name = response.columns[0] if response.is_bare else response.label
    return f"{name} averages {brief(abs(change))} {direction}"

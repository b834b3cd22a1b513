"""A coefficient in words and in the data's units. The words compare rows; they never say what causes what."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.numbers import brief
from tui_regress.formula.terms import Variable
from tui_regress.regression.combinations import combination_values
from tui_regress.regression.effects import (
    Part,
    category_name,
    effect_row,
    focus_first,
    held_partners,
    parts_of,
    shares_columns,
    value_text,
    zero_point,
)
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import ChosenValues, held_value, predictor_summary, values_at

_DAYS_IN = {"year": 365.25, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400}
_STEPS_PER_DATE_RANGE = 2  # at least
_LARGEST_LOG_CHANGE = 20  # past this a percentage would be unreadable


def coefficient_sentence(model: Model, column: int, chosen: ChosenValues = ()) -> str:
    """Whatever the coefficient interacts with is at its held value."""
    name = model.spec.names[column]
    coefficient = float(model.fit.coefficients[column])
    if math.isnan(coefficient):
        return f"{name} has no coefficient: these rows do not tell it apart from the terms before it."
    if model.term_at(column) is None:
        return _intercept_sentence(model, coefficient)

    parts = parts_of(model, column)
    for part in parts:
        if part.variable.is_curve or shares_columns(model, part.variable):
            return f"{name} is one part of a curve in {part.variable.columns[0]}: read it from the Fit view, not alone."
    value = _effect(model, parts, chosen)
    if math.isnan(value):
        return f"{name} cannot be read alone: a combination of levels has no rows, or a term is redundant."
    changes = focus_first([part for part in parts if part.is_change])
    if not changes:
        return _level_mean_sentence(model, parts, value, chosen)
    if len(changes) == 1:
        sentence = f"{_change_clause(model, changes[0], value)}{_proviso(model, parts, chosen)}."
    else:
        sentence = f"{_interaction_clause(model, parts, changes, chosen)}{_proviso(model, parts, chosen)}."
    if held_partners(model, parts) and brief(value) != brief(coefficient):
        sentence += f" The coefficient is for {zero_point(model, held_partners(model, parts))}."
    return sentence


def _effect(model: Model, parts: Sequence[Part], chosen: ChosenValues) -> float:
    return float(combination_values(model, effect_row(model, parts, chosen)[np.newaxis])[0])


def _response_name(model: Model) -> str:
    event = model.spec.response_event
    return f"the probability that {event}" if event else model.formula.response.label


def _intercept_sentence(model: Model, value: float) -> str:
    if math.isnan(combination_values(model, np.eye(1, model.coefficient_count))[0]):
        return "The intercept cannot be read alone: it depends on which redundant columns were left out."
    sentence = f"The model puts {_response_name(model)} at {brief(value)}"
    if model.formula.terms or model.formula.offsets:
        sentence += " where every number in the model is 0"
        if model.spec.levels:
            sentence += " and each category is at its first level"
    return f"{sentence}."


def _level_mean_sentence(model: Model, parts: Sequence[Part], value: float, chosen: ChosenValues) -> str:
    """For a column that stands for a level itself, with no baseline."""
    held = {name: held_value(model, name, chosen) for each in model.formula.offsets for name in each.columns}
    offset = model.spec.offset(values_at(held, {}))
    if offset is not None:
        value += float(offset[0])
    conditions = _conditions(model, parts, chosen, model.formula.offsets)
    return f"Where {' and '.join(conditions)}, {_response_name(model)} is put at {brief(value)}."


def _change_clause(model: Model, change: Part, value: float) -> str:
    variable = change.variable
    if variable.is_category:
        baseline = model.spec.level_names[variable.label][0]
        return f"Where {_at_level(model, change)}, {_difference(model, value)} than for {baseline}"
    comparison, units = _comparison(model, variable)
    return f"Where {comparison}, {_difference(model, value * units)}"


def _interaction_clause(model: Model, parts: Sequence[Part], changes: Sequence[Part], chosen: ChosenValues) -> str:
    """The effect of the first changes, and how it differs with the last."""
    *inner, moderator = changes
    subject = _effect_name(model, inner)
    others = [part for part in parts if part is not moderator]
    variable = moderator.variable
    change = _effect(model, parts, chosen)
    # Where the effect itself is absorbed, as in a difference in differences, only its change is known.
    if variable.is_category:
        at_baseline = _effect(model, [*others, moderator.at_level(0)], chosen)
        baseline = model.spec.level_names[variable.label][0]
        where = _at_level(model, moderator)
        if math.isnan(at_baseline):
            return f"{subject} is {brief(abs(change))} {_direction(change)} where {where} than for {baseline}"
        return f"{subject} is {brief(at_baseline + change)} where {where}, against {brief(at_baseline)} for {baseline}"
    comparison, units = _comparison(model, variable)
    difference = f"{brief(abs(change * units))} {_direction(change)} where {comparison}"
    at_held = _effect(model, others, chosen)
    if math.isnan(at_held):
        return f"{subject} is {difference}"
    where = " and ".join(_held_conditions(model, [variable], chosen))
    return f"{subject} is {brief(at_held)} where {where}, and {difference}"


def _effect_name(model: Model, changes: Sequence[Part]) -> str:
    if len(changes) > 1:
        return f"The interaction of {' and '.join(_change_name(model, change) for change in changes)}"
    if changes[0].variable.is_category:
        return f"The difference {_change_name(model, changes[0])}"
    return f"The slope of {_change_name(model, changes[0])}"


def _change_name(model: Model, change: Part) -> str:
    if not change.variable.is_category:
        return change.variable.label
    levels = model.spec.level_names[change.variable.label]
    return f"{levels[change.position]} - {levels[0]}"


def _at_level(model: Model, part: Part) -> str:
    return f"{category_name(part.variable)} is {model.spec.level_names[part.variable.label][part.position]}"


def _proviso(model: Model, parts: Sequence[Part], chosen: ChosenValues) -> str:
    """What must hold of the other predictors for the comparison to be true."""
    within = ""
    if model.formula.absorbed:
        within = f", within the same {' and '.join(model.formula.absorbed_columns)}"
    conditions = _conditions(model, parts, chosen)
    if conditions:
        return f"{within}, so long as {' and '.join(conditions)}"
    if len(model.formula.variables) + len(model.formula.offsets) > len(parts):
        return f"{within}, the other predictors being equal"
    return within


def _conditions(
    model: Model, parts: Sequence[Part], chosen: ChosenValues, also_held: Sequence[Variable] = ()
) -> list[str]:
    levels = [_at_level(model, part) for part in parts if not part.is_change]
    return levels + _held_conditions(model, [*held_partners(model, parts), *also_held], chosen)


def _held_conditions(model: Model, variables: Sequence[Variable], chosen: ChosenValues) -> list[str]:
    names = dict.fromkeys(name for variable in variables for name in variable.columns)
    return [f"{name} is {value_text(model, name, held_value(model, name, chosen))}" for name in names]


def _direction(change: float) -> str:
    return "higher" if change >= 0 else "lower"


def _comparison(model: Model, variable: Variable) -> tuple[str, float]:
    """A natural step in a numeric predictor: in words, and in the units of its design column."""
    name = variable.columns[0]
    if variable.log_base:
        return f"{name} is 10% higher", math.log(1.1, variable.log_base)
    if not variable.is_bare:
        return f"{variable.label} is 1 higher", 1.0
    if model.data.table.column(name).kind != "date":
        return f"{name} is 1 higher", 1.0
    summary = predictor_summary(model, name)
    longest_step = (summary.high - summary.low) / _STEPS_PER_DATE_RANGE
    unit = next((unit for unit, days in _DAYS_IN.items() if days <= longest_step), "second")
    return f"{name} is one {unit} later", _DAYS_IN[unit]


def _difference(model: Model, change: float) -> str:
    response = model.formula.response
    direction = _direction(change)
    if model.spec.response_event:
        return f"{_response_name(model)} is {brief(abs(change) * 100, 3)} percentage points {direction}"
    base = response.log_base
    if base and abs(change * math.log(base)) < _LARGEST_LOG_CHANGE:
        percentage = abs(base**change - 1) * 100
        return f"{response.columns[0]} is typically {brief(percentage, 3)}% {direction}"
    name = response.columns[0] if response.is_bare else response.label
    return f"{name} averages {brief(abs(change))} {direction}"

"""A coefficient and a prediction, in words and in the data's units."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.numbers import UNDEFINED, brief, date_text, digits_to_resolve, figure
from tui_regress.data.table import Table, TextColumn
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.results import errors_of, every_row, typical
from tui_regress.model.slice import Held, held_value, predictor_of, rows_at
from tui_regress.model.state import State
from tui_regress.stats.inference import margins
from tui_regress.stats.influence import coefficients_without, leverages
from tui_regress.stats.line import Line

_TIME_UNITS = {"day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400}
_LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}


def cell_text(table: Table, name: str, value: float, resolution: float = 0.0) -> str:
    """A value as its column shows it, with enough digits to see a change of `resolution`."""
    column = table.column(name)
    if not math.isfinite(value):
        return UNDEFINED
    if isinstance(column, TextColumn):
        return column.levels[int(value)]
    return date_text(value) if column.kind == "date" else brief(value, digits_to_resolve(value, resolution))


def _difference(model: Model, change: float) -> str:
    response = model.formula.response
    direction = "higher" if change >= 0 else "lower"
    base = _LOG_BASES.get(response.function or "")
    if base and response.expression.parts[0].kind == "name" and abs(change * math.log(base)) < 20:
        return f"{response.columns[0]} is typically {brief(abs(base**change - 1) * 100, 3)}% {direction}"
    name = response.columns[0] if response.function is None else response.label
    return f"{name} averages {brief(abs(change))} {direction}"


def coefficient_sentence(model: Model, column: int) -> str:
    """Compares rows; it never says that one thing causes another."""
    spec, formula, value = model.spec, model.formula, float(model.fit.coefficients[column])
    name, response = spec.names[column], formula.response.label
    if math.isnan(value):
        return f"{name} has no coefficient: these rows do not tell it apart from the terms before it."
    if spec.term_of[column] < 0:
        where = "every number in the model is 0" + " and each category is at its first level" * bool(spec.levels)
        return f"The model puts {response} at {brief(value)}" + (f" where {where}." if formula.terms else ".")
    term = formula.terms[spec.term_of[column]]
    variable = term.variables[0]
    if len(term.variables) > 1:
        rest = " and ".join(other.label for other in term.variables[1:])
        return f"How {response} goes with {variable.label} depends on {rest}: {name} adds {brief(value)} to that."
    sharing = [t for t in formula.terms if t != term and set(t.columns) & set(term.columns)]
    if variable.function == "poly" or any(len(t.variables) == 1 for t in sharing):
        return f"{name} is one part of a curve in {variable.columns[0]}: read it from the Fit view, not alone."
    partners = [v.label for t in sharing for v in t.variables if v != variable]
    alike = ", the other predictors being equal" if len(formula.terms) > 1 else ""
    if partners:
        bases = (f"{p} is {spec.level_names[p][0] if spec.level_names.get(p) else 0}" for p in dict.fromkeys(partners))
        alike = f", so long as {' and '.join(bases)}"
    if variable.is_category:
        level, levels = name.removeprefix(variable.label), spec.level_names[variable.label]
        if spec.term_of.count(spec.term_of[column]) == len(levels):
            return f"Where {variable.columns[0]} is {level} and all else is 0, {response} is put at {brief(value)}."
        return f"Where {variable.columns[0]} is {level}, {_difference(model, value)} than for {levels[0]}{alike}."
    if variable.function in _LOG_BASES and variable.expression.parts[0].kind == "name":
        change = value * math.log(1.1, _LOG_BASES[variable.function])
        return f"Where {variable.columns[0]} is 10% higher, {_difference(model, change)}{alike}."
    if variable.function is None and model.data.table.column(variable.columns[0]).kind == "date":
        spread = model.fit.spreads[column] / math.sqrt(model.fit.n)
        unit = next((unit for unit, days in _TIME_UNITS.items() if days <= 2 * spread), "second")
        return (
            f"Where {variable.columns[0]} is one {unit} later, {_difference(model, value * _TIME_UNITS[unit])}{alike}."
        )
    label = variable.columns[0] if variable.function is None else variable.label
    return f"Where {label} is 1 higher, {_difference(model, value)}{alike}."


def coefficient_in_focus(state: State) -> int:
    """The one selected in the Model view; elsewhere that of the predictor on the x axis."""
    spec = state.doc.model.spec
    if state.view.page == "Model":
        return state.view.term % len(spec.names)
    predictor, terms = predictor_of(state.doc), spec.formula.terms
    return next((j for j, term in enumerate(spec.term_of) if term >= 0 and predictor in terms[term].columns), 0)


def removal_preview(state: State) -> tuple[str, str]:
    """What leaving out the selected row, which is in the fit, would do: the term in focus, and its change."""
    model, column, row = state.doc.model, coefficient_in_focus(state), state.view.selected
    before = model.fit.coefficients[column]
    after = coefficients_without(model.fit, model.read(slice(row, row + 1)))[column]
    digits = min(digits_to_resolve(before, after - before), 7)
    return model.spec.names[column], f"{figure(before, digits)} → {figure(after, digits)}"


class Prediction(NamedTuple):
    at: dict[str, float]
    value: float
    mean_margin: float
    new_margin: float
    warning: str


@derived(keep=2, heavy=True)
def _greatest_leverage(model: Model) -> float:
    return float(np.fmax.reduce(every_row(model).leverage, initial=0.0))


def prediction(model: Model, chosen: Held, robust: bool) -> Prediction:
    at = {name: held_value(model, name, chosen) for name in model.formula.predictors}
    row = rows_at(model, at, {})
    of_mean, of_new = margins(model.fit, errors_of(model, robust), row)
    outside = [name for name in at if not typical(model, name).low <= at[name] <= typical(model, name).high]
    warning = f"Extrapolation: {outside[0]} is outside the data." if outside else ""
    if not warning and leverages(model.fit.basis(row))[0] > _greatest_leverage(model) * (1 + 1e-9):
        warning = "Extrapolation: no rows are like this one."
    return Prediction(at, float(model.fit.predict(row)[0]), float(of_mean[0]), float(of_new[0]), warning)


def equation(line: Line, pivot: float, middle: float, sizes: tuple[float, float]) -> str:
    """With the digits to reproduce the line near x = `middle`, to a ten-thousandth of the data's `sizes`."""
    x_step, y_step = sizes[0] / 1000, sizes[1] / 1000
    pivot = float(f"{pivot:.{digits_to_resolve(pivot, x_step, 5)}g}")
    height = line.at(pivot) if abs(line.at(pivot)) > 1e-14 * abs(line.slope * (line.x - pivot)) else 0.0
    slope = brief(line.slope, digits_to_resolve(line.slope, y_step / (abs(middle - pivot) + sizes[0]), 5))
    x = f"(x {'-' if pivot > 0 else '+'} {brief(abs(pivot), digits_to_resolve(pivot, x_step, 5))})" if pivot else " x"
    return f"y = {slope}{x} {'-' if height < 0 else '+'} {brief(abs(height), digits_to_resolve(height, y_step, 5))}"

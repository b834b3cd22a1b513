"""Predictions for a table of new rows, with the levels, knots and scales that the model learned from its own."""

import numpy as np
from msgspec import Struct
from msgspec.structs import fields

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.records import replace
from tui_regress.base.text import counted, listed
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn, loosely
from tui_regress.formula.columns import Values, rows_of
from tui_regress.formula.spelling import rounded_number
from tui_regress.regression.combinations import are_estimable
from tui_regress.regression.effects_as_terms import model_for_scoring, scoring_notes
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model
from tui_regress.regression.own_units import Forecast, response_units, units_note
from tui_regress.regression.predictors import Predictions, predict_with_intervals, predictor_summary
from tui_regress.stats.block import batch_spans
from tui_regress.stats.distributions import t_critical

FORECAST_NAMES = tuple(field.name for field in fields(Forecast))

_MOST_NAMED = 5
_CELLS_PER_FORECAST = 40  # about, while a transform is undone
_KIND_NAMES = {"number": "numbers", "date": "dates", "text": "text"}


class Scores(Struct, frozen=True):
    columns: dict[str, Floats]  # by `FORECAST_NAMES`; NaN for a row that has no prediction
    notes: list[str]


def check_can_score(model: Model) -> None:
    if not model.fit.n:
        raise InputError("no rows are left to fit, so there is nothing to predict from")


@cached(keep=1)
def score_rows(model: Model, table: Table) -> Scores:
    check_can_score(model)
    notes = scoring_notes(model)
    model = model_for_scoring(model)
    values = _predictor_values(model, table)
    weights = _weights(model, table)
    units = response_units(model)
    columns = {name: np.empty(len(table)) for name in FORECAST_NAMES}
    is_undetermined = np.zeros(len(table), bool)
    covariance_of(model)  # or each thread would work it out

    def score(span: slice) -> None:
        block = rows_of(values, span)
        predicted = predict_with_intervals(model, block)
        if model.fit.rank < model.coefficient_count:
            is_undetermined[span] = np.isfinite(predicted.value) & ~are_estimable(model, model.spec.design(block))
            predicted.value[is_undetermined[span]] = np.nan
        if weights is not None:
            predicted = _with_own_weights(model, predicted, weights[span])
        forecast = units.forecast(predicted)
        for name in FORECAST_NAMES:
            columns[name][span] = getattr(forecast, name)

    run_in_parallel(score, batch_spans(len(table), model.coefficient_count + _CELLS_PER_FORECAST))
    if units.gives_median:
        notes.append(units_note(model))
    if model.request.weights and weights is None:
        notes.append(
            f"the new rows lack {model.request.weights.text}, so pred_low and pred_high are for the average weight"
        )
    is_missing = np.isnan(columns["fit"]) & ~is_undetermined
    notes += _rows_note(is_missing, "no prediction", "a value is missing, or the formula is undefined there")
    notes += _rows_note(is_undetermined, "no prediction", "the fitted rows do not determine it")
    return Scores(columns, notes + _extrapolation_notes(model, values))


def _rows_note(applies: Mask, what: str, why: str) -> list[str]:
    rows = np.flatnonzero(applies)
    if not len(rows):
        return []
    numbers = listed((rows[:_MOST_NAMED] + 1).tolist(), len(rows))
    return [f"{what} for {counted(len(rows), 'new row')} ({numbers}): {why}"]


def _extrapolation_notes(model: Model, values: Values) -> list[str]:
    notes = []
    for name in model.formula.predictors:
        if not model.formula.is_category(name):
            summary = predictor_summary(model, name)
            is_outside = (values[name] < summary.low) | (values[name] > summary.high)
            notes += _rows_note(is_outside, "extrapolation", f"{name} is outside the fitted rows' range")
    return notes


def _with_own_weights(model: Model, predicted: Predictions, weights: Floats) -> Predictions:
    multiple = t_critical(covariance_of(model).df)
    noise_margin = multiple * model.fit.sigma / np.sqrt(np.where(weights > 0, weights, np.nan))
    return replace(predicted, new_margin=np.hypot(predicted.mean_margin, noise_margin))


def _weights(model: Model, table: Table) -> Floats | None:
    """None unless the model is weighted and the new rows have the columns for it."""
    expression = model.request.weights
    learned = model.rows.rules.weights
    if expression is None or learned is None or not all(_has_column(table, name) for name in expression.columns):
        return None
    return learned.evaluate({name: _matched_values(model, table, name) for name in expression.columns})


def _has_column(table: Table, name: str) -> bool:
    """`Table.column` alone would offer the new rows' own numbers as `row`."""
    return any(loosely(column.name) == loosely(name) for column in table.columns)


def _predictor_values(model: Model, table: Table) -> dict[str, Floats]:
    missing = [name for name in model.formula.predictors if not _has_column(table, name)]
    lags = [lag.name for lag in model.formula.lags if lag.name in missing]
    if lags:
        raise InputError(
            f"new rows have no rows before them to take {lags[0]} from; give it as a column named {lags[0]!r}"
        )
    if missing:
        present = listed(repr(column.name) for column in table.columns)
        raise InputError(f"the new rows lack {listed(map(repr, missing))}, which the model needs; they have {present}")
    values = {name: _matched_values(model, table, name) for name in model.formula.predictors}
    for category in model.formula.variables:
        if category.is_category:
            found = model.spec.evaluate(category, values)
            unseen = np.isfinite(found) & ~np.isin(found, model.spec.levels[category.label])
            if unseen.any():
                row = int(unseen.argmax())
                level = category.tree.levels.names([float(found[row])], model.spec.knowledge)[0]
                known = model.spec.level_names[category.label]
                raise _unseen_level(category.category_column or category.label, level, row, known)
    return values or {"": np.zeros(len(table))}


def _matched_values(model: Model, table: Table, name: str) -> Floats:
    """The new column's values as the model's own column would hold them."""
    fitted = model.data.table.column(name)
    new = table.column(name)
    if new.fault:
        raise new.fault
    if isinstance(fitted, TextColumn) and new.kind != "date":
        return _matched_levels(model, fitted, new)
    if new.kind != fitted.kind and not np.isnan(new.values).all():
        raise InputError(
            f"{name} holds {_KIND_NAMES[new.kind]} in the new rows, and {_KIND_NAMES[fitted.kind]} in the model's"
        )
    return new.values


def _matched_levels(model: Model, fitted: TextColumn, new: Column) -> Floats:
    is_present = np.isfinite(new.values)
    present = new.values[is_present]
    distinct = np.unique(present)
    positions = {level: position for position, level in enumerate(fitted.levels)}
    codes = []
    for value in distinct.tolist():
        level = rounded_number(value) if isinstance(new, NumberColumn) else new.levels[int(value)]
        if level not in positions:
            known = tuple(name for _, name in model.spec.column_levels(fitted.name)) or fitted.levels
            raise _unseen_level(fitted.name, level, int((new.values == value).argmax()), known)
        codes.append(positions[level])
    matched = np.full(len(new), np.nan)
    matched[is_present] = np.array(codes, np.float64)[np.searchsorted(distinct, present)]
    return matched


def _unseen_level(name: str, level: str, row: int, known: tuple[str, ...]) -> InputError:
    return InputError(
        f"{name} is {level!r} in new row {row + 1}, a level that the fit has not seen; it knows {listed(known)}"
    )

"""The prediction and its band along one predictor, with the others held."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.regression.combinations import are_estimable
from tui_regress.regression.derived_columns import derived_column_warning
from tui_regress.regression.model import Model
from tui_regress.regression.own_units import Forecast, forecast
from tui_regress.regression.predictors import (
    ChosenValues,
    category_levels,
    extrapolation_warning,
    held_value,
    predictor_summary,
    values_at,
)

_POINT_COUNT = 65


class Profile(NamedTuple):
    x: Floats  # of a category, the values of its levels in order
    forecast: Forecast


def held_values(model: Model, chosen: ChosenValues) -> dict[str, float]:
    return {name: held_value(model, name, chosen) for name in model.formula.predictors}


def profile_along(model: Model, predictor: str, held: Mapping[str, float]) -> Profile:
    """Over the data's range, and on to the held value if that lies outside."""
    levels = category_levels(model, predictor)
    if levels or model.formula.is_category(predictor):
        x = np.array([value for value, _ in levels] or [held[predictor]])
    else:
        summary = predictor_summary(model, predictor)
        x = np.linspace(min(summary.low, held[predictor]), max(summary.high, held[predictor]), _POINT_COUNT)
    return Profile(x, forecast(model, values_at(held, {predictor: x})))


def prediction_warning(model: Model, held: Mapping[str, float]) -> str:
    """The weightiest reason to doubt a prediction at these values; empty if there is none."""
    derived = derived_column_warning(model, held)
    if derived:
        return derived
    design = model.spec.design(values_at(held, {}))
    if not np.isfinite(design).all():
        return "The formula is undefined at these values."
    if not are_estimable(model, design)[0]:
        return "Arbitrary: the rows do not determine this prediction."
    return extrapolation_warning(model, held)

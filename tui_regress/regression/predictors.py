"""The values at which predictors are held, and what the model says at chosen values."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.progress import tick
from tui_regress.data.row_set import RowSet
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.reduced_table import ReducedTable, TouchedRows
from tui_regress.stats.block import used_blocks
from tui_regress.stats.inference import prediction_margins
from tui_regress.stats.medians import median
from tui_regress.stats.triangle import norm

Levels = tuple[tuple[float, str], ...]  # each level's value in its column, and its name
ChosenValues = tuple[tuple[str, float], ...]  # by predictor

_DISTANCE_TOLERANCE = 1 + 1e-9


class PredictorSummary(Struct, frozen=True):
    typical: float  # the median, or a category's commonest level
    low: float
    high: float


class Predictions(Struct, frozen=True):
    value: Floats
    mean_margin: Floats  # half the width of the 95% interval for the mean
    new_margin: Floats  # and for one new row


def category_levels(model: Model, predictor: str) -> Levels:
    """Those in use; none if the predictor is a number."""
    return model.spec.column_levels(predictor)


def predictor_summary(model: Model, predictor: str) -> PredictorSummary:
    """Over the included rows as they were before any was moved, so that a picture holds still during a drag."""
    return _predictor_summaries(model.untouched.table, model.request.edits.excluded)[predictor]


@cached(keep=2, cells=lambda reduced: reduced.cell_count)
def _predictor_summaries(reduced: ReducedTable, excluded: RowSet) -> dict[str, PredictorSummary]:
    keep = reduced.untouched_in(slice(0, reduced.row_count), TouchedRows(excluded=excluded))
    predictors = reduced.rows.spec.formula.predictors
    summaries = {}
    for done, predictor in enumerate(predictors):
        tick(done / len(predictors))
        summaries[predictor] = _summarise(reduced, keep, predictor)
    return summaries


def _summarise(reduced: ReducedTable, keep: Mask, predictor: str) -> PredictorSummary:
    values = reduced.rows.data.column(predictor, slice(None))
    values = values[keep & np.isfinite(values)]  # a formula can use a row that lacks it, as is.na(x) does
    if not len(values):
        return PredictorSummary(math.nan, math.nan, math.nan)
    if reduced.rows.spec.formula.is_category(predictor):
        levels, counts = np.unique(values, return_counts=True)
        typical = levels[counts.argmax()]
    else:
        typical = median(values)
    return PredictorSummary(float(typical), float(values.min()), float(values.max()))


def held_value(model: Model, predictor: str, chosen: ChosenValues) -> float:
    """What the user chose, if it is still possible; else the median or the commonest level."""
    levels = [value for value, _ in category_levels(model, predictor)]
    value = dict(chosen).get(predictor)
    if value is None or (levels and value not in levels):
        value = predictor_summary(model, predictor).typical
    if levels and value not in levels:
        return levels[0]
    return value


def values_at(held: Mapping[str, float], varying: Mapping[str, Floats]) -> dict[str, Floats]:
    """Made-up rows in which some predictors vary and the rest are held. With none varying, there is one row."""
    count = max(map(len, varying.values()), default=1)
    values = {name: np.full(count, value) for name, value in held.items()}
    values.update(varying)
    return values or {"": np.zeros(count)}  # a model with no predictor still needs to know the number of rows


def predict(model: Model, values: Mapping[str, Floats], spec: DesignSpec | None = None) -> Floats:
    """`spec` is for values that are not in the units that the model's own takes."""
    spec = spec or model.spec
    predicted = model.fit.predict(spec.design(values))
    offset = spec.offset(values)
    return predicted if offset is None else predicted + offset


def predict_with_intervals(model: Model, values: Mapping[str, Floats], spec: DesignSpec | None = None) -> Predictions:
    spec = spec or model.spec
    margins = prediction_margins(model.fit, covariance_of(model), spec.design(values))
    return Predictions(predict(model, values, spec), margins.of_mean, margins.of_new_row)


def partial_correlation(model: Model, column: int) -> float:
    """Of a design column and the response, with the other columns and any absorbed effects taken out of both."""
    fit = model.fit
    slope = float(fit.coefficients[column])
    size = math.hypot(slope, fit.residual_norm * norm(fit.shifted_root[column]))
    return slope / size if size else math.nan


def is_plotted_within(model: Model, predictor: str) -> bool:
    """Whether pictures show the predictor with the absorbed effects taken out, as the fit sees it."""
    return model.absorbed is not None and model.formula.is_straight_in(predictor)


def plotted_values(model: Model, predictor: str, rows: RowChoice) -> Floats:
    """The predictor's values that go with `adjusted_response`."""
    if is_plotted_within(model, predictor):
        return model.read(rows).design[:, model.column_of(predictor)]
    return model.data.column(predictor, rows)


def adjusted_response(model: Model, held: Mapping[str, float], rows: RowChoice) -> Floats:
    """The response with the `held` predictors and any absorbed effects evened out: a prediction plus the residual."""
    if not held and not model.absorbed:
        return model.spec.response(model.rows.values(rows))
    varying = {name: plotted_values(model, name, rows) for name in model.formula.predictors if name not in held}
    residuals = model.fit.residuals(model.read(rows))
    return predict(model, values_at(held, varying or {"": residuals})) + residuals


def extrapolation_warning(model: Model, at: Mapping[str, float]) -> str:
    """Empty if the data has rows like this one."""
    for predictor, value in at.items():
        summary = predictor_summary(model, predictor)
        if not summary.low <= value <= summary.high:
            return f"Extrapolation: {predictor} is outside the data."
    if model.absorbed:  # the fit knows only how rows differ within their groups
        return ""
    distance = _squared_distances(model, model.spec.design(values_at(at, {})))[0]
    if distance > _greatest_squared_distance(model) * _DISTANCE_TOLERANCE:
        return "Extrapolation: no rows are like this one."
    return ""


def _squared_distances(model: Model, design: Floats) -> Floats:
    """From the middle of the data. This is a row's leverage, but for its weight."""
    basis = model.fit.basis(design)
    return np.asarray(np.einsum("ij,ij->i", basis, basis))


@cached(keep=2, cells=cells_of_model)
def _greatest_squared_distance(model: Model) -> float:
    return max(float(_squared_distances(model, block.design).max(initial=0.0)) for block in used_blocks(model))

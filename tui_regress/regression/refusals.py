"""Requests that cannot give a right answer. Fitting never fails, so whatever makes a request checks it here."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.data.edited_table import EditedTable
from tui_regress.regression.coverage import Coverage, coverage_after_adding
from tui_regress.regression.errors.clustered import cluster_counts
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.fitting import edited_data, model_of
from tui_regress.regression.in_fit import weights_in_fit
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.row_selection import Reason
from tui_regress.regression.time_order import why_not_one_series

_MOST_ROWS_NAMED = 5
_MOST_ABSORBED_WEIGHT_RATIO = 1e9  # beyond this, absorbing loses digits that are printed


def check_request(request: ModelRequest) -> None:
    """Raises `InputError`, naming the cause. It fits the model only if the request has something to check."""
    _check_lags(request)
    if request.weights:
        _check_weights(model_of(request))
    if error_kind(request).refusal:
        _check_errors(_coverage_of(model_of(request)))


def check_added_terms(model: Model, request: ModelRequest) -> None:
    """As `check_request`, with no fit, for an accepted model's request with lags or absorbed effects added."""
    _check_lags(request)
    weights = model.rows.weights(slice(None)) if request.formula.absorbed else None
    if weights is None and not error_kind(request).refusal:
        return
    coverage = coverage_after_adding(model, request)
    if weights is not None and coverage.used_count:
        _check_weight_ratio(_ratio(weights[coverage.used]))
    _check_errors(coverage)


def check_other_errors(model: Model, request: ModelRequest) -> None:
    """As `check_request`, for an accepted model's request with other errors. It fits only if that changes the rows."""
    if request.errors.clusters or model.left_out.count(Reason.MISSING_CLUSTER):
        check_request(request)
    else:
        _check_errors(replace(_coverage_of(model), request=request, cluster_counts={}))


def _coverage_of(model: Model) -> Coverage:
    return Coverage(
        request=model.request,
        used=model.used,
        used_count=model.fit.n,
        cluster_counts=cluster_counts(model),
        leverages_are_exact=model.absorbed is None or model.absorbed.absorber.leverages_are_exact,
    )


def _check_errors(coverage: Coverage) -> None:
    refusal = error_kind(coverage.request).refusal
    reason = refusal(coverage) if refusal else ""
    if reason:
        raise InputError(reason)


def _check_lags(request: ModelRequest) -> None:
    fault = _why_lags_are_wrong(edited_data(request)) if request.recipe.lags else ""
    if fault:
        raise InputError(f"lag() takes the row before, but {fault}. Give it one series, earliest first")


@cached(keep=2, cells=lambda data: data.table.size)
def _why_lags_are_wrong(data: EditedTable) -> str:
    return why_not_one_series(data, None, may_run_backwards=False)


def _check_weights(model: Model) -> None:
    negative = model.left_out.rows(Reason.NEGATIVE_WEIGHT)
    negative = negative[~model.request.edits.excluded.contains_each(negative)]
    if len(negative):
        assert model.request.weights is not None
        rows = listed((negative[:_MOST_ROWS_NAMED] + 1).tolist(), len(negative))
        place = f"row {rows}" if len(negative) == 1 else f"rows {rows}"
        raise InputError(f"a weight cannot be negative, and {model.request.weights.text} is negative in {place}")
    if model.absorbed:
        _check_weight_ratio(_weight_ratio(model))


def _check_weight_ratio(ratio: float) -> None:
    if ratio > _MOST_ABSORBED_WEIGHT_RATIO:
        raise InputError("effects cannot be absorbed accurately when one weight is over a billion times another")


@cached(keep=2, cells=cells_of_model)
def _weight_ratio(model: Model) -> float:
    weights = weights_in_fit(model)
    assert weights is not None
    return _ratio(weights)


def _ratio(weights: Floats) -> float:
    return float(np.max(weights) / np.min(weights))

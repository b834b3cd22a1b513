"""Requests that cannot give a right answer. Fitting never fails, so whatever makes a request checks it here."""

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.text import listed
from tui_regress.data.edited_table import EditedTable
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
    if request.recipe.lags:
        fault = _why_lags_are_wrong(edited_data(request))
        if fault:
            raise InputError(f"lag() takes the row before, but {fault}. Give it one series, earliest first")
    if request.weights:
        _check_weights(model_of(request))
    refusal = error_kind(request).refusal
    reason = refusal(model_of(request)) if refusal else ""
    if reason:
        raise InputError(reason)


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
    if model.absorbed and _weight_ratio(model) > _MOST_ABSORBED_WEIGHT_RATIO:
        raise InputError("effects cannot be absorbed accurately when one weight is over a billion times another")


@cached(keep=2, cells=cells_of_model)
def _weight_ratio(model: Model) -> float:
    weights = weights_in_fit(model)
    assert weights is not None
    return float(np.max(weights) / np.min(weights))

"""Only the rows that are in a model's fit."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.regression.model import Model


def rows_in_fit(model: Model) -> Ints:
    return np.arange(model.row_count) if model.used is None else np.flatnonzero(model.used)


def only_in_fit(model: Model, values: Floats) -> Floats:
    """The last axis has a value for every row of the table."""
    return values if model.used is None else values[..., model.used]


def column_in_fit(model: Model, name: str) -> Floats:
    return only_in_fit(model, model.data.column(name, slice(None)))


def weights_in_fit(model: Model) -> Floats | None:
    weights = model.rows.weights(slice(None))
    return None if weights is None else only_in_fit(model, weights)

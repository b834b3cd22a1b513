"""The rows whose residuals the Fit page shows."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.cache import cached
from tui_regress.regression.model import Model
from tui_regress.regression.results import residual_of_row
from tui_regress.views.points import MOST_MARKED_ROWS, NO_ROW
from tui_regress.views.scatter import Scatter

_MOST_LISTED_ROWS = 500  # past this, one row stands for each cell


class ResidualRows(NamedTuple):
    rows: Ints
    x: Floats
    y: Floats
    drawn_x: Floats  # with any jitter
    is_selected: Mask
    weights: Floats | None


@cached(keep=4)
def residual_rows(scatter: Scatter, selected: int, needs_others: bool) -> ResidualRows:
    """All are in the fit. Without `needs_others`, the selected row may be the only one."""
    model = scatter.model
    if model.fit.n > MOST_MARKED_ROWS and not needs_others:
        rows = np.array([selected])
    elif model.row_count <= _MOST_LISTED_ROWS:
        rows = np.arange(model.row_count)
    else:
        row_of_cell = scatter.cloud.rows
        rows = np.append(row_of_cell[(row_of_cell != NO_ROW) & (row_of_cell != selected)], selected)
    if model.fit.n < model.row_count:
        rows = rows[model.uses(rows)]
    x, y = scatter.points.at(rows)
    return ResidualRows(
        rows=rows,
        x=x,
        y=y,
        drawn_x=scatter.points.drawn_at(rows)[0] if scatter.points.jitter else x,
        is_selected=rows == selected,
        weights=model.rows.weights(rows),
    )


def heights_on_model(model: Model, shown: ResidualRows) -> Floats:
    """Where each row's residual meets the model's curve."""
    return shown.y - model.fit.residuals(model.read(shown.rows))


def selected_residual(model: Model, row: int, from_your_line: float | None) -> float:
    """From your line if there is one, and otherwise from the model. What rounding alone made is 0."""
    residual = residual_of_row(model, row) if from_your_line is None else from_your_line
    return 0.0 if abs(residual) <= model.fit.rounding_noise else residual

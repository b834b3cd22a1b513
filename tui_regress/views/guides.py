"""The reference lines and curves of the diagnostic plots."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Coordinates, Diagnostic
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.results import estimates, model_result
from tui_regress.stats.line import Line
from tui_regress.stats.smooth import lowess

COOK_DISTANCES = (0.5, 1.0)

_UPPER_NORMAL_QUARTILE = 0.6744897501960817


@cached(keep=4, cells=cells_of_model)
def smoother(model: Model, diagnostic: Diagnostic) -> Coordinates:
    return lowess(*_points_in_fit(model, diagnostic))


@cached(keep=2, cells=cells_of_model)
def quartile_line(model: Model) -> Line:
    """For the Q-Q plot, as R's `qqline`."""
    _, residuals = _points_in_fit(model, Diagnostic(diagnostics.NORMAL_QQ))
    if not len(residuals):
        return Line(slope=1.0, x=0.0, y=0.0)
    lower, upper = np.quantile(residuals, [0.25, 0.75]).tolist()
    return Line(slope=(upper - lower) / (2 * _UPPER_NORMAL_QUARTILE), x=0.0, y=(lower + upper) / 2)


def cook_contours(model: Model, leverages: Floats) -> list[Coordinates]:
    """The standardised residuals, above and below zero, that give each of `COOK_DISTANCES` at these leverages."""
    leverages = np.where((leverages > 0) & (leverages < 1), leverages, np.nan)
    rank = model_result(model).rank
    contours = []
    for distance in COOK_DISTANCES:
        heights = np.sqrt(distance * rank * (1 - leverages) / leverages)
        contours += [(leverages, heights), (leverages, -heights)]
    return contours


def added_variable_line(model: Model, diagnostic: Diagnostic) -> Line | None:
    """Its slope is the coefficient. None for a term that is redundant."""
    column = diagnostics.added_variable_column(model, diagnostic)
    if column is None:
        return None
    return Line(slope=estimates(model)[column].value, x=0.0, y=0.0)


def _points_in_fit(model: Model, diagnostic: Diagnostic) -> Coordinates:
    x, y = diagnostics.coordinates(model, diagnostic, slice(None))
    keep = np.isfinite(x + y)
    if model.used is not None:
        keep &= model.used
    if keep.all():
        return x, y
    return x[keep], y[keep]

"""The reference lines and curves of the diagnostic plots."""

from collections.abc import Callable

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, figure
from tui_regress.base.records import replace
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Coordinates, Diagnostic, DiagnosticKind
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.results import estimates, model_result
from tui_regress.stats.absorb.groups import groups_of
from tui_regress.stats.line import Line
from tui_regress.stats.smooth import lowess
from tui_regress.views.marks import Curves, Lines, Mark, Role
from tui_regress.views.scatter import Scatter

_NOTABLE_COOK_DISTANCE = 0.5
_LARGE_COOK_DISTANCE = 1.0
_CONTOUR_POINTS = 200
_MEAN_REACH = 0.3  # to each side, as a share of the gap between groups
_UPPER_NORMAL_QUARTILE = 0.6744897501960817

ZERO = Lines(role=Role.REFERENCE, name="zero", dashed=True, lines=(Line(slope=0.0, x=0.0, y=0.0),))


def guide_marks(diagnostic: Diagnostic, scatter: Scatter) -> list[Mark]:
    """A kind with no guides of its own is taken to show residuals, which should lie level about zero."""
    return _GUIDES.get(diagnostic.kind, _zero_and_smoother)(diagnostic, scatter)


def _zero_and_smoother(diagnostic: Diagnostic, scatter: Scatter) -> list[Mark]:
    return [ZERO, *_smoother(diagnostic, scatter)]


def _smoother(diagnostic: Diagnostic, scatter: Scatter) -> list[Mark]:
    """None across a category's levels, whose order means nothing, or while it is being computed."""
    if scatter.points.x_axis.levels:
        return []
    path = if_ready(lambda: _smoothed(scatter.model, diagnostic))
    return [Curves(role=Role.GUIDE, name="smoother", paths=[path])] if path else []


def _group_means(diagnostic: Diagnostic, scatter: Scatter) -> list[Mark]:
    paths = if_ready(lambda: _mean_levels(scatter.model, diagnostic))
    return [ZERO, Curves(role=Role.GUIDE, name="mean", paths=paths)] if paths else [ZERO]


def _normal_line(_: Diagnostic, scatter: Scatter) -> list[Mark]:
    line = if_ready(lambda: _quartile_line(scatter.model))
    return [Lines(role=Role.GUIDE, name="normal line", lines=(line,))] if line else []


def _cook_contours(_: Diagnostic, scatter: Scatter) -> list[Mark]:
    """The outer one only if it is in view."""
    zero = replace(ZERO, name="")  # the contours fill the key
    marks: list[Mark] = [zero, _cook_contour(scatter, _NOTABLE_COOK_DISTANCE, dashed=True)]
    outer = _cook_contour(scatter, _LARGE_COOK_DISTANCE, dashed=False)
    if any(scatter.canvas.cells(x, y)[1].any() for x, y in outer.paths):
        marks.append(outer)
    return marks


def _cook_contour(scatter: Scatter, distance: float, dashed: bool) -> Curves:
    """The standardised residuals, above and below zero, that give this distance at each leverage."""
    leverages = scatter.canvas.window.x.value(np.linspace(0, 1, _CONTOUR_POINTS))
    leverages = leverages[(leverages > 0) & (leverages < 1)]
    heights = np.sqrt(distance * model_result(scatter.model).parameter_count * (1 - leverages) / leverages)
    paths = [(leverages, heights), (leverages, -heights)]
    return Curves(role=Role.GUIDE, name=f"Cook's D {brief(distance)}", dashed=dashed, paths=paths)


def _added_variable_line(diagnostic: Diagnostic, scatter: Scatter) -> list[Mark]:
    """Its slope is the coefficient. None for a term that is redundant."""
    column = diagnostics.added_variable_column(scatter.model, diagnostic)
    if column is None:
        return []
    slope = next(each.value for each in estimates(scatter.model) if each.column == column)
    return [Lines(role=Role.GUIDE, name=f"slope {figure(slope, 4)}", lines=(Line(slope=slope, x=0.0, y=0.0),))]


_GUIDES: dict[DiagnosticKind, Callable[[Diagnostic, Scatter], list[Mark]]] = {
    diagnostics.NORMAL_QQ: _normal_line,
    diagnostics.SCALE_LOCATION: _smoother,
    diagnostics.BY_GROUP: _group_means,
    diagnostics.LEVERAGE: _cook_contours,
    diagnostics.ADDED_VARIABLE: _added_variable_line,
}


@cached(keep=6, cells=cells_of_model)
def _smoothed(model: Model, diagnostic: Diagnostic) -> Coordinates:
    return lowess(*_points_in_fit(model, diagnostic))


@cached(keep=2, cells=cells_of_model)
def _quartile_line(model: Model) -> Line:
    """As R's `qqline`."""
    _, residuals = _points_in_fit(model, Diagnostic(diagnostics.NORMAL_QQ))
    lower, upper = np.quantile(residuals, [0.25, 0.75]).tolist()
    return Line(slope=(upper - lower) / (2 * _UPPER_NORMAL_QUARTILE), x=0.0, y=(lower + upper) / 2)


@cached(keep=2, cells=cells_of_model)
def _mean_levels(model: Model, diagnostic: Diagnostic) -> list[Coordinates]:
    """A short level line at each group's mean."""
    x, y = _points_in_fit(model, diagnostic)
    groups = groups_of(x)
    if groups.count < 2:
        return []
    sizes = groups.sums(None)
    places = groups.sums(x) / sizes
    means = groups.sums(y) / sizes
    reach = _MEAN_REACH * float(np.diff(places).min()) * np.array([-1.0, 1.0])
    return [(place + reach, np.full(2, mean)) for place, mean in zip(places, means, strict=True)]


def _points_in_fit(model: Model, diagnostic: Diagnostic) -> Coordinates:
    x, y = diagnostics.coordinates(model, diagnostic, slice(None))
    keep = np.isfinite(x + y)
    if model.used is not None:
        keep &= model.used
    if keep.all():
        return x, y
    return x[keep], y[keep]

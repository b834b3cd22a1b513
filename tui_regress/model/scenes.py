"""The scatter plots: which points each shows, over what ranges, in which cells."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.rect import Rect
from tui_regress.model import layout
from tui_regress.model.derived import Pending, derived
from tui_regress.model.fitted import Model
from tui_regress.model.points import Canvas, Cloud, Points, canvas_in, cloud, extent, window_around
from tui_regress.model.results import every_row
from tui_regress.model.slice import slice_of
from tui_regress.model.state import State
from tui_regress.model.ticks import Axis
from tui_regress.model.window import Span, Window
from tui_regress.stats.distributions import normal_quantiles

CELL_ASPECT = 2  # a terminal's cell is about twice as tall as it is wide
_MOST_STRETCH = 6


class Scene(NamedTuple):
    model: Model
    points: Points
    canvas: Canvas

    @property
    def cloud(self) -> Cloud:
        return cloud(*self)


def data_window(state: State) -> Window:
    """The ranges as they were, widened where a point has passed an edge; unless the user has zoomed."""
    view, before = slice_of(state), state.view.window
    if before and state.view.zoomed:
        return before
    if before and state.grabbed and view.is_adjusted:  # the others hardly move, and finding them all is slow
        x, y = view.points.at(slice(state.view.selected, state.view.selected + 1))
        left, right, bottom, top = x[0], x[0], y[0], y[0]
    else:
        left, right, bottom, top = extent(view.model, view.points)
    if before is None:
        return window_around((left, right, bottom, top), view.points.x_axis)
    return Window(before.x.grown(float(left), float(right)), before.y.grown(float(bottom), float(top)))


def stretch(canvas: Canvas) -> float:
    """How many times longer a unit of y looks than a unit of x."""
    return canvas.window.x.length / canvas.columns * CELL_ASPECT * canvas.rows / canvas.window.y.length


def data_scene(state: State, pane: Rect | None = None) -> Scene:
    view, area = slice_of(state), (pane or layout.data_pane(state)).inside
    axes = view.points.x_axis, view.points.y_axis
    canvas = canvas_in(area, data_window(state), *axes)
    if state.doc.loss == "perpendicular" and view.bowl and 1 / _MOST_STRETCH < stretch(canvas) < _MOST_STRETCH:
        for _ in range(2):  # again, since the labels of the new range may take another column
            ratio, (x, y) = stretch(canvas), (canvas.window.x, canvas.window.y)
            canvas = canvas_in(area, Window(x.scaled(max(1 / ratio, 1)), y.scaled(max(ratio, 1))), *axes)
    return Scene(view.model, view.points, canvas)


def drag_canvas(state: State) -> Canvas:
    """The Fit view's cells. While a refit is under way they are as they were, so that a drag need not wait."""
    try:
        return data_scene(state).canvas
    except Pending:
        if state.view.window is None:
            raise
        return canvas_in(layout.data_pane(state).inside, state.view.window, Axis(""), Axis(""))


@derived(keep=1, heavy=True)
def _normal_scores(model: Model) -> Floats:
    """Where each row's residual would lie if the errors were normal: R's `qqnorm`."""
    values = every_row(model).std_residual
    count = int(np.isfinite(values).sum())
    a, scores = 3 / 8 if count <= 10 else 0.5, np.full(len(values), np.nan)
    order = np.argsort(np.nan_to_num(values, nan=np.inf))[:count]
    scores[order] = normal_quantiles((np.arange(1, count + 1) - a) / (count + 1 - 2 * a))
    return scores


def added_column(model: Model, term: int) -> int | None:
    """The design column for a term's added-variable plot: its first that was kept."""
    return next((int(j) for j in model.fit.kept if model.spec.term_of[j] == term), None)


def _added_variable(model: Model, term: int) -> Points:
    column, fit = added_column(model, term), model.fit
    name = model.formula.terms[term].label if column is None else model.spec.names[column]

    def at(rows: slice | Ints) -> tuple[Floats, Floats]:
        matrix = model.read(rows)
        if column is None:
            return matrix[:, 0] * np.nan, matrix[:, 0]
        # The part of a column that the others do not explain is X(XᵀX)⁻¹eⱼ, over (XᵀX)⁻¹ⱼⱼ.
        length = np.hypot.reduce(fit.given_root[column])
        own = fit.basis(matrix) @ (fit.given_root[column] / length) / length
        return own, fit.residuals(matrix) + fit.coefficients[column] * own

    return Points(at, Axis(f"{name} | others"), Axis(f"{model.formula.response.label} | others"))


@derived(keep=12)
def check_points(model: Model, plot: str) -> Points:
    if plot.startswith("added"):
        return _added_variable(model, int(plot.split()[1]))

    def at(rows: slice | Ints) -> tuple[Floats, Floats]:
        stats = every_row(model)
        match plot:
            case "residuals":
                return stats.fitted[rows], stats.residual[rows]
            case "qq":
                return _normal_scores(model)[rows], stats.std_residual[rows]
            case "scale":
                return stats.fitted[rows], np.sqrt(np.abs(stats.std_residual[rows]))
        return stats.leverage[rows], stats.std_residual[rows]

    x = {"qq": "normal quantile", "leverage": "leverage"}.get(plot, "fitted")
    y = {"residuals": "residual", "scale": "√|std. residual|"}.get(plot, "std. residual")
    return Points(at, Axis(x), Axis(y))


def check_scene(model: Model, plot: str, pane: Rect) -> Scene:
    points = check_points(model, plot)
    left, right, bottom, top = extent(model, points, False)
    if plot in ("scale", "leverage") and math.isfinite(left):
        left, bottom = (0.0, bottom) if plot == "leverage" else (left, 0.0)
    window = window_around((left, right, bottom, top), points.x_axis)
    if plot == "residuals" and bottom == top:
        window = Window(window.x, Span.about(0.0, 1.0))
    return Scene(model, points, canvas_in(pane.inside, window, points.x_axis, points.y_axis))


def focused_scene(state: State) -> Scene:
    """The plot in which the arrows select."""
    if state.view.page != "Check":
        return data_scene(state)
    plot = layout.focused(state)
    return check_scene(state.doc.model, plot, layout.panes(state)[plot])

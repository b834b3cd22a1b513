"""The Data page's plot: the response, or the residuals once there is a model, against the highlighted column."""

import numpy as np

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import width
from tui_regress.base.window import Span, Window
from tui_regress.data.table import TextColumn
from tui_regress.regression.columns.gains import MOST_LEVELS_TRIED
from tui_regress.regression.columns.relations import column_trend, explains_something, plotted_heights
from tui_regress.regression.columns.sample import data_holding
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.views.canvas import canvas_in
from tui_regress.views.column_list import highlighted_column
from tui_regress.views.column_words import trend_in_words
from tui_regress.views.fit_picture import selection_marker
from tui_regress.views.guides import ZERO
from tui_regress.views.marks import Intervals, Lines, Mark, Picture, Role, RowPoints
from tui_regress.views.points import MOST_DOTTED_ROWS, Points, extent, window_around
from tui_regress.views.scatter import Scatter
from tui_regress.views.ticks import Axis

_MOST_LEVELS_NAMED = 40
_LEVEL_BAR_HALF_WIDTH = 0.35  # as a share of the gap between levels
_BORDER_COLUMNS_FOR_KEY = 19  # one entry, with the corners and the arrow after the x axis's title
_BORDER_COLUMNS_FOR_USUAL_KEY = 44
_BORDER_COLUMNS_FOR_LONG_KEY = 76
_Y_MARGIN = 0.04
_WORD_ROWS = 1
_WORD_ROWS_WHEN_NARROW = 2
_NARROW_PANE = 50
_NO_CORRELATION = 1e-6


def word_rows(pane: Rect) -> int:
    """Under the plot."""
    return _WORD_ROWS_WHEN_NARROW if pane.width < _NARROW_PANE else _WORD_ROWS


def _key_rows(pane: Rect, model: Model, x_axis: Axis) -> int:
    """The key starts in the bottom border. Where a long title fills that, it would spill in among the points."""
    room = pane.width - width(x_axis.name)
    has_long_key = model.fit.n > MOST_DOTTED_ROWS or model.request.weights or model.request.edits.excluded
    if room >= (_BORDER_COLUMNS_FOR_LONG_KEY if has_long_key else _BORDER_COLUMNS_FOR_USUAL_KEY):
        return 0
    return 1 if room >= _BORDER_COLUMNS_FOR_KEY else 2


def check_comparable(model: Model, name: str) -> None:
    """Raises `InputError` if the column can have no plot and no correlations."""
    reason = _why_not_comparable(model, name)
    if reason:
        raise InputError(reason)


@cached(keep=4, cells=cells_of_model)
def _why_not_comparable(model: Model, name: str) -> str:
    column = data_holding(model, name).table.column(name)
    if column.fault:
        return f"{name} was misread."
    if not model.fit.n:
        return "The model has no rows."
    if isinstance(column, TextColumn) and column.is_label:
        return f"{name} is different in every row."
    if isinstance(column, TextColumn) and column.level_count > MOST_LEVELS_TRIED:
        return f"{name} has {column.level_count:,} levels."
    return ""


def column_scatter(state: State, pane: Rect) -> Scatter:
    """Raises `InputError` if there is nothing to plot."""
    model = state.model
    name = highlighted_column(state)
    check_comparable(model, name)
    points = _response_points(model) if _is_response(model, name) else _column_points(model, name)
    bounds = extent(model, points, True)
    if bounds.is_empty:
        raise InputError(f"{name} has no value in the model's rows.")
    area = pane.inside.cut_bottom(_key_rows(pane, model, points.x_axis) + word_rows(pane))[0]
    window = Window(window_around(bounds, points.x_axis).x, Span.covering(bounds.bottom, bounds.top, _Y_MARGIN))
    return Scatter(model, points, canvas_in(area, window, points.x_axis, points.y_axis))


def column_picture(state: State, scatter: Scatter) -> Picture:
    model = scatter.model
    points = scatter.points
    name = highlighted_column(state)
    marks: list[Mark] = [RowPoints(model=model, points=points, weights_name="weight" if state.request.weights else "")]
    if not _is_response(model, name):
        marks += _trend_marks(model, name, points)
    elif explains_something(model.formula):
        marks.append(Lines(role=Role.GUIDE, name="perfect fit", dashed=True, lines=(Line(slope=1.0, x=0.0, y=0.0),)))
    selection = selection_marker(state, scatter, "")  # in a small plot, a name beside it would hide points
    marks.append(replace(selection, name=f"row {state.view.selected + 1}"))
    return Picture(
        title=f"{points.y_axis.name} against {points.x_axis.name}",
        x_axis=points.x_axis,
        y_axis=points.y_axis,
        window=scatter.canvas.window,
        marks=marks,
    )


def plot_in_words(state: State) -> str:
    model = state.model
    name = highlighted_column(state)
    if not _is_response(model, name):
        return trend_in_words(name, column_trend(model, name), is_predictor=name in model.formula.predictors)
    if explains_something(model.formula):
        return "the line is a perfect fit"
    return "the response, in the file's order"


def _is_response(model: Model, name: str) -> bool:
    return model.formula.response.columns == (name,)


def _trend_marks(model: Model, name: str, points: Points) -> list[Mark]:
    trend = column_trend(model, name)
    marks: list[Mark] = [ZERO] if explains_something(model.formula) else []
    if trend.line and not (marks and abs(trend.strength) < _NO_CORRELATION):  # it would lie on the zero
        marks.append(Lines(role=Role.MODEL, name="best line", lines=(trend.line,)))
    if trend.levels is not None and trend.level_means is not None and points.x_axis.levels:
        none = np.full(len(trend.levels), np.nan)
        gap = float(np.diff(trend.levels).min()) if len(trend.levels) > 1 else 1.0
        half_width = _LEVEL_BAR_HALF_WIDTH * gap
        marks.append(
            Intervals(
                role=Role.MODEL,
                name="mean",
                x=trend.levels,
                estimate=trend.level_means,
                low=none,
                high=none,
                half_width=half_width,
            )
        )
    return marks


@cached(keep=8)
def _column_points(model: Model, name: str) -> Points:
    data = data_holding(model, name)
    column = data.table.column(name)

    def at(rows: RowChoice) -> tuple[Floats, Floats]:
        return data.column(name, rows), plotted_heights(model, rows)

    levels = column_trend(model, name).levels
    x_axis = Axis(name, is_date=column.kind == "date")
    if levels is not None and len(levels) <= _MOST_LEVELS_NAMED and not x_axis.is_date:
        names = [
            column.levels[int(value)] if isinstance(column, TextColumn) else brief(value) for value in levels.tolist()
        ]
        x_axis = Axis(name, levels=tuple(zip(levels.tolist(), names, strict=True)))
    elif isinstance(column, TextColumn):
        x_axis = Axis(f"{name}, numbered")
    y_name = "residuals" if explains_something(model.formula) else model.formula.response.label
    return Points(at, x_axis, Axis(y_name))


@cached(keep=2)
def _response_points(model: Model) -> Points:
    """Against its fitted values, or with no model against the row number."""
    has_model = explains_something(model.formula)

    def at(rows: RowChoice) -> tuple[Floats, Floats]:
        block = model.read(rows)
        response = block.response if block.offset is None else block.response + block.offset
        if has_model:
            return response - model.fit.residuals(block), response
        numbers = np.arange(*rows.indices(model.row_count)) if isinstance(rows, slice) else rows
        return numbers.astype(float) + 1, response

    return Points(at, Axis("fitted" if has_model else "row"), Axis(model.formula.response.label))

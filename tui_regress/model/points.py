"""Any number of points, reduced to the cells of a plot."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.base.rect import Rect
from tui_regress.base.text import width
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model, Untouched
from tui_regress.model.ticks import Axis, Ticks, ticks
from tui_regress.model.window import Span, Window
from tui_regress.stats.line import Number
from tui_regress.stats.rows import block_rows

Extent = tuple[float, float, float, float]  # least and greatest x, then y


@dataclass(frozen=True, eq=False)
class Points:
    """Where rows lie in a plot. NaN for a row that has no place in it."""

    at: Callable[[slice | Ints], tuple[Floats, Floats]]
    x_axis: Axis
    y_axis: Axis
    level_at: Callable[[Ints], Ints] | None = None  # which level of a category each row has
    still: "Points | None" = None  # the same for untouched rows, and one object through a drag


class Canvas(NamedTuple):
    """The cells inside a plot's axes."""

    window: Window
    columns: int
    rows: int
    gutter: int = 0  # taken by the y axis and its labels
    x_ticks: Ticks = ()
    y_ticks: Ticks = ()

    def place(self, x: Number, y: Number) -> tuple[Number, Number]:
        """In cells from the top left corner."""
        return self.window.x.share(x) * self.columns, (1 - self.window.y.share(y)) * self.rows

    def cells(self, x: Floats, y: Floats) -> tuple[Ints, Mask]:
        """The flat index of the cell of each point in view, and which points those are."""
        column, row = self.place(x, y)
        inside = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
        return row[inside].astype(np.intp) * self.columns + column[inside].astype(np.intp), inside


@derived(keep=16)
def canvas_in(area: Rect, window: Window, x_axis: Axis, y_axis: Axis, axis_rows: int = 2) -> Canvas:
    rows = max(area.height - axis_rows, 1)
    y_ticks = ticks(y_axis, window.y, rows, False)
    gutter = max([2, *(width(label) for _, label in y_ticks)]) + 1
    if 2 * gutter > area.width:
        y_ticks, gutter = (), 1
    columns = max(area.width - gutter, 1)
    return Canvas(window, columns, rows, gutter, ticks(x_axis, window.x, columns, True), y_ticks)


def untouched_spans(rest: Untouched) -> Iterator[tuple[slice, Mask]]:
    for span in spans(len(rest.base.table), block_rows(rest.base.width)):
        yield span, rest.base.keeps(span, rest.touched)


def _extent(x: Floats, y: Floats, keep: Mask | bool = True) -> Extent:
    known = np.isfinite(x) & np.isfinite(y) & keep
    if not known.all():
        x, y = x[known], y[known]
    if not len(x):
        return math.inf, -math.inf, math.inf, -math.inf
    return float(x.min()), float(x.max()), float(y.min()), float(y.max())


def _union(extents: list[Extent]) -> Extent:
    left, right, bottom, top = zip(_extent(np.zeros(0), np.zeros(0)), *extents, strict=True)
    return min(left), max(right), min(bottom), max(top)


@derived(keep=8, heavy=True)
def _untouched_extent(rest: Untouched, points: Points) -> Extent:
    return _union([_extent(*points.at(span), keep) for span, keep in untouched_spans(rest)])


@derived(keep=8)
def extent(model: Model, points: Points, with_excluded: bool = True) -> Extent:
    rest = model.untouched
    bulk, others = _untouched_extent(rest, points.still or points), rest.touched if with_excluded else rest.changed
    return _union([bulk, _extent(*points.at(others))]) if len(others) else bulk


def window_around(bounds: Extent, x_axis: Axis) -> Window:
    left, right, bottom, top = bounds if bounds[0] <= bounds[1] else (0.0, 10.0, 0.0, 10.0)
    margin = 0.5 / max(len(x_axis.levels) - 1, 1) if x_axis.levels else 0.05
    return Window(Span.around(left, right, margin), Span.around(bottom, top, 0.1))


class Cloud(NamedTuple):
    """For each cell of a canvas, flat: how many included rows lie in it, and one of them (or -1)."""

    counts: Ints
    rows: Ints
    excluded: Ints  # an excluded row in the cell, or -1


def _add(counts: Ints, shown: Ints, canvas: Canvas, rows: Ints, x: Floats, y: Floats) -> None:
    cells, inside = canvas.cells(x, y)
    counts += np.bincount(cells, minlength=len(counts))
    shown[cells] = rows[inside]


@derived(keep=8, heavy=True)
def _untouched_cloud(rest: Untouched, points: Points, canvas: Canvas) -> Cloud:
    counts, shown = np.zeros(canvas.rows * canvas.columns, np.intp), np.full(canvas.rows * canvas.columns, -1)
    for span, keep in untouched_spans(rest):
        x, y = points.at(span)
        _add(counts, shown, canvas, np.arange(span.start, span.stop), x if keep.all() else np.where(keep, x, np.nan), y)
    return Cloud(counts, shown, np.full(len(counts), -1))


@derived(keep=8)
def cloud(model: Model, points: Points, canvas: Canvas) -> Cloud:
    rest = model.untouched
    counts, shown, excluded = (part.copy() for part in _untouched_cloud(rest, points.still or points, canvas))
    if len(rest.changed):
        _add(counts, shown, canvas, rest.changed, *points.at(rest.changed))
    if len(rest.excluded):
        _add(counts.copy(), excluded, canvas, rest.excluded, *points.at(rest.excluded))
    return Cloud(counts, shown, excluded)


def position(points: Points, row: int) -> tuple[float, float]:
    x, y = points.at(slice(row, row + 1))
    return (float(x[0]), float(y[0])) if len(x) else (math.nan, math.nan)

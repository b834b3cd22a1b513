"""Any number of points, reduced to their extent and to the cells of a plot.

Each reduction has two parts. The rows that no edit has changed are gone through once, in the background if they are
many. The few changed rows are added for each frame, so a drag costs the same at any size.
"""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.window import Span, Window
from tui_regress.regression.model import Model
from tui_regress.regression.reduced_table import UntouchedRows
from tui_regress.views.canvas import Canvas
from tui_regress.views.ticks import Axis

NO_ROW = -1
MOST_MARKED_ROWS = 72  # past this, a row is drawn as a small dot
MOST_DOTTED_ROWS = 3000  # past this, rows are drawn as their density

_X_MARGIN = 0.05
_Y_MARGIN = 0.1
_JITTER_SHARE = 0.5  # of the gap between a category's levels
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # its multiples' fractional parts spread evenly


class Points(Struct, frozen=True, eq=False, dict=True):
    """Where rows lie in a plot. NaN for a row that has no place in it."""

    at: Callable[[RowChoice], tuple[Floats, Floats]]
    x_axis: Axis
    y_axis: Axis
    group_at: Callable[[Ints], Ints] | None = None  # which of the plot's groups each row is in
    # Where the unchanged rows lie, if that does not depend on the fit. It is then one object all through a drag.
    unchanged: "Points | None" = None

    def position(self, row: int) -> tuple[float, float]:
        return _position(self, row)

    @cached_property
    def jitter(self) -> float:
        """The width over which the rows at one level of a category are spread."""
        levels = [value for value, _ in self.x_axis.levels]
        return _JITTER_SHARE * float(np.diff(levels).min()) if len(levels) > 1 else 0.0

    def drawn_at(self, rows: Ints) -> tuple[Floats, Floats]:
        """As `at`, with the jitter."""
        x, y = self.at(rows)
        return _jittered(x, rows, self.jitter), y

    def drawn_position(self, row: int) -> tuple[float, float]:
        x, y = self.position(row)
        if not self.jitter:
            return x, y
        return float(_jittered(np.array([x]), np.array([row]), self.jitter)[0]), y


@cached(keep=4)
def _position(points: Points, row: int) -> tuple[float, float]:
    x, y = points.at(slice(row, row + 1))
    if not len(x):
        return math.nan, math.nan
    return float(x[0]), float(y[0])


def _jittered(x: Floats, rows: Ints, jitter: float) -> Floats:
    """By the row's number, so that a point keeps its place."""
    return x + jitter * (rows * _GOLDEN_RATIO % 1 - 0.5) if jitter else x


class Extent(NamedTuple):
    """The defaults are the extent of no points."""

    left: float = math.inf
    right: float = -math.inf
    bottom: float = math.inf
    top: float = -math.inf

    @property
    def is_empty(self) -> bool:
        return not self.left <= self.right


class Cloud(Struct, frozen=True, eq=False):
    """For each cell of a canvas, flat."""

    counts: Ints  # of the rows in the fit
    rows: Ints  # one of those rows, or NO_ROW
    excluded: Ints  # an excluded row, or NO_ROW
    weights: Floats  # the total of the rows in the fit; the same as `counts` if there are no weights


@cached(keep=8)
def extent(model: Model, points: Points, with_excluded: bool) -> Extent:
    untouched = model.untouched
    parts = [_extent_of_untouched(untouched, points.unchanged or points)]
    if with_excluded and untouched.touched.excluded:
        parts.append(_extent_of_excluded(untouched, points.unchanged or points))
    changed = untouched.touched.changed.to_array() if with_excluded else untouched.changed_rows
    changed = model.left_out.without_filtered(changed)
    if len(changed):
        parts.append(_extent_of(*points.at(changed)))
    return _union(parts)


def window_around(bounds: Extent, x_axis: Axis) -> Window:
    if bounds.is_empty:
        bounds = Extent(0.0, 10.0, 0.0, 10.0)
    x_margin = _X_MARGIN
    if x_axis.levels:
        x_margin = 0.5 / max(len(x_axis.levels) - 1, 1)  # half the gap between levels
    return Window(
        Span.covering(bounds.left, bounds.right, x_margin), Span.covering(bounds.bottom, bounds.top, _Y_MARGIN)
    )


def cloud_of_unchanged(model: Model, points: Points, canvas: Canvas) -> Cloud:
    """Without the rows that were moved or added."""
    return _cloud_of_unchanged(model.untouched, points.unchanged or points, canvas, points.jitter)


@cached(keep=16)
def cloud(model: Model, points: Points, canvas: Canvas) -> Cloud:
    unchanged = cloud_of_unchanged(model, points, canvas)
    changed = model.untouched.touched.changed.to_array()
    if not len(changed):
        return unchanged
    whole = Cloud(unchanged.counts.copy(), unchanged.rows.copy(), unchanged.excluded.copy(), unchanged.weights.copy())
    x, y = points.drawn_at(changed)
    is_used = model.uses(changed)
    _count_into(whole, canvas, changed, np.where(is_used, x, np.nan), y, model.rows.weights(changed))
    is_excluded = model.request.edits.excluded.contains_each(changed)
    if is_excluded.any():
        _mark_excluded(whole, canvas, changed[is_excluded], x[is_excluded], y[is_excluded])
    return whole


def _extent_of(x: Floats, y: Floats, keep: Mask | None = None) -> Extent:
    is_known = np.isfinite(x) & np.isfinite(y)
    if keep is not None:
        is_known &= keep
    if not is_known.all():
        x = x[is_known]
        y = y[is_known]
    if not len(x):
        return Extent()
    return Extent(float(x.min()), float(x.max()), float(y.min()), float(y.max()))


def _union(extents: Iterable[Extent]) -> Extent:
    lefts, rights, bottoms, tops = zip(Extent(), *extents, strict=True)
    return Extent(min(lefts), max(rights), min(bottoms), max(tops))


def _excluded_unchanged(untouched: UntouchedRows) -> Ints:
    excluded = untouched.table.left_out.without_filtered(untouched.excluded_rows)
    return excluded[~untouched.touched.changed.contains_each(excluded)]


@cached(keep=8, cells=lambda untouched: untouched.cell_count)
def _extent_of_untouched(untouched: UntouchedRows, points: Points) -> Extent:
    return _union(_extent_of(*points.at(span), keep) for span, keep in untouched.spans())


@cached(keep=8)
def _extent_of_excluded(untouched: UntouchedRows, points: Points) -> Extent:
    return _extent_of(*points.at(_excluded_unchanged(untouched)))


@cached(keep=16, cells=lambda untouched: untouched.cell_count)
def _cloud_of_unchanged(untouched: UntouchedRows, points: Points, canvas: Canvas, jitter: float) -> Cloud:
    cell_count = canvas.rows * canvas.columns
    result = Cloud(
        counts=np.zeros(cell_count, np.intp),
        rows=np.full(cell_count, NO_ROW),
        excluded=np.full(cell_count, NO_ROW),
        weights=np.zeros(cell_count),
    )
    for span, keep in untouched.spans():
        x, y = points.at(span)
        if not keep.all():
            x = np.where(keep, x, np.nan)
        rows = np.arange(span.start, span.stop)
        _count_into(result, canvas, rows, _jittered(x, rows, jitter), y, untouched.table.rows.weights(span))
    if untouched.touched.excluded:
        excluded = _excluded_unchanged(untouched)
        x, y = points.at(excluded)
        _mark_excluded(result, canvas, excluded, _jittered(x, excluded, jitter), y)
    return result


def _count_into(target: Cloud, canvas: Canvas, rows: Ints, x: Floats, y: Floats, weights: Floats | None) -> None:
    cells, in_view = canvas.cells(x, y)
    counts = np.bincount(cells, minlength=len(target.counts))
    target.counts[:] += counts
    target.weights[:] += counts if weights is None else np.bincount(cells, weights[in_view], len(counts))
    target.rows[cells] = rows[in_view]


def _mark_excluded(target: Cloud, canvas: Canvas, rows: Ints, x: Floats, y: Floats) -> None:
    cells, in_view = canvas.cells(x, y)
    target.excluded[cells] = rows[in_view]

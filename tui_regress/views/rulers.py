"""An axis laid on a row or a column of cells, with a whole number of cells from each tick to the next.

The range is widened to make that so. The size of a cell depends only on the length of the range, so panning keeps it.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tui_regress.base.numbers import SECONDS_PER_DAY, power_of_ten
from tui_regress.base.scale import Scale
from tui_regress.base.text import width
from tui_regress.base.window import Span
from tui_regress.views import ticks
from tui_regress.views.ticks import Axis, Ticks

_ROUND_MULTIPLES = (1, 2, 5)
_STEPS_IN_DECADES = (1, 2, 3, 4, 5, 10, 20, 50, 100, 200)
_MOST_TICKS = 11
_USUAL_MOST_TICKS = 8
_LONGEST_GAP_SHARE = 0.4  # of the axis, so that it has two or three ticks at least
_COLUMNS_BETWEEN_LABELS = 2
_MOST_CELLS_FROM_ZERO = 1e12  # further out, floats cannot place a tick in the middle of a cell
_TOLERANCE = 1e-9

# A spacing is judged by how much it widens the range. These count as so much widening.
_COST_OF_UNUSUAL_GAP = 0.08  # for each factor of e
_COST_OF_QUARTERS = 0.08  # as in 0, 25, 50
_COST_OF_SKIPPED_DECADES = 0.1  # for each factor of e


class Ruler(NamedTuple):
    span: Span
    ticks: Ticks


class _Series(NamedTuple):
    """Ticks at a fixed distance."""

    step: float
    within: Callable[[Span], Ticks]
    cost: float = 0.0


class _Spacing(NamedTuple):
    series: _Series
    gap: int  # in cells

    @property
    def cell_size(self) -> float:
        return self.series.step / self.gap


def ruler(axis: Axis, span: Span, cells: int, horizontal: bool) -> Ruler:
    """Over `span`, and as little more as even ticks need."""
    # One cell is spare, for sliding the ticks to the middles of their cells.
    smallest_cell = span.length / max(cells - 1, 1)
    spacings = _spacings(axis, span, smallest_cell, cells, horizontal)
    return _first_that_fits(spacings, span, cells, horizontal) or Ruler(
        span, ticks.ticks(axis, span, cells, horizontal)
    )


def ruler_with_cell_size(axis: Axis, middle: float, cell_size: float, columns: int) -> Ruler:
    """A horizontal one. Its ticks are even if this size allows."""
    span = Span.centred(middle, cell_size * columns / 2)
    spacings = _spacings(axis, span, cell_size, columns, True)
    exact = [spacing for spacing in spacings if math.isclose(spacing.cell_size, cell_size, rel_tol=_TOLERANCE)]
    return _first_that_fits(exact, span, columns, True) or Ruler(span, ticks.ticks(axis, span, columns, True))


def _spacings(axis: Axis, span: Span, smallest_cell: float, cells: int, horizontal: bool) -> list[_Spacing]:
    """The best first."""
    if axis.levels or abs(span.middle) > _MOST_CELLS_FROM_ZERO * smallest_cell:
        return []
    least_gap = ticks.FEWEST_COLUMNS_PER_TICK if horizontal else ticks.FEWEST_ROWS_PER_TICK
    usual_cells = ticks.COLUMNS_PER_TICK if horizontal else ticks.ROWS_PER_TICK
    usual_gap = max(usual_cells, cells / _USUAL_MOST_TICKS)
    shortest_gap = max(least_gap, cells / _MOST_TICKS)
    longest_gap = max(int(cells * _LONGEST_GAP_SHARE), least_gap, min(usual_cells, cells // 2))

    spacings = []
    for series in _series_for(axis, smallest_cell, span.length, least_gap):
        cells_per_step = series.step / smallest_cell * (1 + _TOLERANCE)
        if cells_per_step <= cells:
            gap = min(int(cells_per_step), longest_gap)
            if gap >= shortest_gap:
                spacings.append(_Spacing(series, gap))

    def cost(spacing: _Spacing) -> float:
        widening = math.log(spacing.cell_size / smallest_cell)
        return widening + spacing.series.cost + _COST_OF_UNUSUAL_GAP * abs(math.log(spacing.gap / usual_gap))

    return sorted(spacings, key=cost)


def _series_for(axis: Axis, shortest: float, longest: float, least_gap: int) -> Iterator[_Series]:
    """Steps from about `shortest`, which is one cell, to about `longest`."""
    scale = axis.scale
    if axis.is_date and longest * SECONDS_PER_DAY > _MOST_TICKS:
        for seconds in ticks.STEPS_IN_SECONDS:
            yield _Series(seconds / SECONDS_PER_DAY, partial(ticks.clock_ticks, step_seconds=seconds))
        for months in ticks.STEPS_IN_MONTHS:
            yield _Series(months * ticks.DAYS_PER_MONTH, partial(ticks.month_ticks, step=months))
    elif scale is None:
        yield from _round_series(shortest, longest)
    elif scale.unit_length:
        for series in _round_series(shortest / scale.unit_length, longest / scale.unit_length):
            within = partial(ticks.stepped_original_ticks, scale, step=series.step)
            yield _Series(series.step * scale.unit_length, within, series.cost)
    elif scale.decade_length and not _has_room_within_decades(scale, shortest * least_gap):
        for decades in _STEPS_IN_DECADES:
            within = partial(ticks.decade_ticks, scale, step=decades)
            yield _Series(decades * scale.decade_length, within, _COST_OF_SKIPPED_DECADES * math.log(decades))


def _has_room_within_decades(scale: Scale, least_distance: float) -> bool:
    """For 1, 2, 5, 10, which cannot be even."""
    return scale.decade_length * math.log10(2) >= least_distance


def _round_series(shortest: float, longest: float) -> Iterator[_Series]:
    for power in range(power_of_ten(shortest), power_of_ten(longest) + 1):
        for multiple in _ROUND_MULTIPLES:
            step = float(f"{multiple}e{power}")
            yield _Series(step, partial(ticks.number_ticks, step=step))
        quarter = float(f"2.5e{power}")
        yield _Series(quarter, partial(ticks.number_ticks, step=quarter), _COST_OF_QUARTERS)


def _first_that_fits(spacings: list[_Spacing], span: Span, cells: int, horizontal: bool) -> Ruler | None:
    for spacing in spacings:
        found = _laid_out(spacing, span.middle, cells)
        if found and (not horizontal or _labels_fit(found.ticks, spacing.gap)):
            return found
    return None


def _laid_out(spacing: _Spacing, middle: float, cells: int) -> Ruler | None:
    """Within half a cell of being centred on `middle`, with each tick in the middle of a cell."""
    size = spacing.cell_size
    centred = Span.centred(middle, size * cells / 2)
    nearby = spacing.series.within(centred)
    if not nearby:
        return None
    # Months differ in length, so no one tick can stand for the rest.
    first = nearby[0][0]
    drifts = [value - first - index * spacing.series.step for index, (value, _) in enumerate(nearby)]
    first += (min(drifts) + max(drifts)) / 2
    low = first - (math.floor((first - centred.low) / size) + 0.5) * size
    span = Span(low, low + size * cells)
    return Ruler(span, spacing.series.within(span))


def _labels_fit(found: Ticks, gap: int) -> bool:
    widths = [width(label) for _, label in found]
    return all((left + right) / 2 + _COLUMNS_BETWEEN_LABELS <= gap for left, right in pairwise(widths))

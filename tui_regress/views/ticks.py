"""Round values for an axis, with their labels."""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_regress.base.numbers import (
    DAY_OF_BARE_TIMES,
    SECONDS_PER_DAY,
    brief,
    datetime_of,
    days_since_1970,
    digits_to_resolve,
    power_of_ten,
    round_step,
)
from tui_regress.base.scale import Scale
from tui_regress.base.text import shorten
from tui_regress.base.window import Span

Ticks = tuple[tuple[float, str], ...]

COLUMNS_PER_TICK = 8
ROWS_PER_TICK = 3
FEWEST_COLUMNS_PER_TICK = 6
FEWEST_ROWS_PER_TICK = 2

_COLUMNS_PER_LEVEL = 5
_COLUMNS_BETWEEN_LABELS = 3
_WIDEST_LEVEL_IN_GUTTER = 10
_SHORTEST_LEVEL = 3
_MOST_TICKS_WANTED = 10
_MOST_STEPS = 30
_ROUNDING_SLACK = 1e-9
_SMALLEST_PLAIN_STEP = 1e-4
_LARGEST_PLAIN_VALUE = 1e6
_LARGEST_WHOLE_FLOAT = 1e16
_MOST_SCIENTIFIC_DIGITS = 5
_ENOUGH_UNEVEN_TICKS = 4
_POWERS_TRIED = (*range(0, -16, -1), 1, 2, 3)  # of ten, counted from that of the largest value, in order of preference

_MINUTE = 60
_HOUR = 3600
STEPS_IN_SECONDS = (
    *(1, 2, 5, 15, 30),
    *(minutes * _MINUTE for minutes in (1, 2, 5, 15, 30)),
    *(hours * _HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * SECONDS_PER_DAY for days in (1, 2, 7, 14)),
)
STEPS_IN_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 12000, 60000)
DAYS_PER_MONTH = 365.2425 / 12
_MOST_DAYS_WITHOUT_MONTHS = 20
_SHORTEST_STEP_SHARE = 0.8  # a calendar step may be this much shorter than the gap that was asked for


class Axis(NamedTuple):
    name: str
    is_date: bool = False
    levels: Ticks = ()  # a category's values and their names
    scale: Scale | None = None  # if the values are transformed, and the ticks are in the original units


def ticks(axis: Axis, span: Span, cells: int, horizontal: bool) -> Ticks:
    """As many as leave room between their labels."""
    if axis.levels:
        return _level_ticks(axis.levels, span, cells, horizontal)
    if axis.scale:
        return _uneven_ticks(axis.scale, span, cells, horizontal)
    cells_per_tick = COLUMNS_PER_TICK if horizontal else ROWS_PER_TICK
    most_gaps = max(2, min(cells // cells_per_tick, _MOST_TICKS_WANTED))
    found: Ticks = ()
    for gap_count in range(most_gaps, 0, -1):
        gap = span.length / gap_count
        found = _date_ticks(span, gap) if axis.is_date else ()
        found = found or number_ticks(span, round_step(gap))
        columns_needed = sum(len(label) + _COLUMNS_BETWEEN_LABELS for _, label in found)
        if not horizontal or columns_needed <= cells:
            break
    return found


def _level_ticks(levels: Ticks, span: Span, cells: int, horizontal: bool) -> Ticks:
    in_view = [(value, name) for value, name in levels if span.holds(value)]
    cells_needed = len(in_view) * _COLUMNS_PER_LEVEL if horizontal else len(in_view)
    stride = 1 + cells_needed // max(cells, 1)
    shown = in_view[::stride]
    room = _WIDEST_LEVEL_IN_GUTTER
    if horizontal:
        gap = min((right - left for (left, _), (right, _) in pairwise(shown)), default=span.length)
        room = max(int(gap / span.length * cells) - 1, _SHORTEST_LEVEL)
    return tuple((value, shorten(name, room)) for value, name in shown)


def number_ticks(span: Span, step: float) -> Ticks:
    last_digit = _last_digit_of(step)
    first = math.ceil(span.low / step - _ROUNDING_SLACK)
    last = min(math.floor(span.high / step + _ROUNDING_SLACK), first + _MOST_STEPS)
    values = [multiple * step for multiple in range(first, last + 1)]
    digits = max((digits_to_resolve(value, last_digit, 1) for value in values), default=1)
    is_modest = max(map(abs, values), default=0) < _LARGEST_PLAIN_VALUE
    needs_all_digits = digits > _MOST_SCIENTIFIC_DIGITS and abs(span.middle) < _LARGEST_WHOLE_FLOAT
    if step >= _SMALLEST_PLAIN_STEP and (is_modest or needs_all_digits):
        decimals = max(0, -power_of_ten(last_digit))
        return tuple((value, f"{value:.{decimals}f}") for value in values)
    return tuple((value, _scientific(value, digits)) for value in values)


def _last_digit_of(step: float) -> float:
    """A number in the same decimal place: 0.05 for 0.25."""
    is_quarter = f"{step:.1e}".startswith("2.5")
    return step / 5 if is_quarter else step


def stepped_original_ticks(scale: Scale, span: Span, step: float) -> Ticks:
    """At the multiples of a step in the original units."""
    return _placed(scale, span, number_ticks(_original_span(scale, span), step))


def decade_ticks(scale: Scale, span: Span, step: int) -> Ticks:
    """At every `step`th power of ten, on a logarithmic scale."""
    at_one = float(scale.transform(np.ones(1))[0])
    ends = [(end - at_one) * scale.direction / scale.decade_length / step for end in (span.low, span.high)]
    values = [float(f"1e{count * step}") for count in range(math.ceil(min(ends)), math.floor(max(ends)) + 1)]
    places = scale.transform(np.array(values)).tolist()
    return tuple(
        sorted((place, brief(value)) for place, value in zip(places, values, strict=True) if span.holds(place))
    )


def _uneven_ticks(scale: Scale, span: Span, cells: int, horizontal: bool) -> Ticks:
    """At 1, 2, 5, 10 and so on; where the range is too short for those, at a round step."""
    top = power_of_ten(scale.typical_size)
    sizes = [float(f"{multiple}e{top + power}") for multiple in (1, 5, 2) for power in _POWERS_TRIED]
    values = [0.0, *sizes, *(-size for size in sizes)]
    in_view = _placed(scale, span, [(value, brief(value)) for value in values], in_order=False)
    best = _with_room(in_view, span, cells, horizontal)
    if len(best) >= _ENOUGH_UNEVEN_TICKS:
        return best
    original = _original_span(scale, span)
    for gap_count in range(_MOST_TICKS_WANTED, 1, -1):
        stepped = _placed(scale, span, number_ticks(original, round_step(original.length / gap_count)))
        if len(stepped) > len(best) and _with_room(stepped, span, cells, horizontal) == stepped:
            return stepped
    return best


def _original_span(scale: Scale, span: Span) -> Span:
    ends = [scale.nearest_original(end) for end in (span.low, span.high)]
    return Span.covering(min(ends), max(ends))


def _placed(scale: Scale, span: Span, originals: Sequence[tuple[float, str]], in_order: bool = True) -> Ticks:
    """Those that are in view, at their plotted values."""
    places = scale.plotted(np.array([value for value, _ in originals], float)).tolist()
    in_view = [(place, label) for place, (_, label) in zip(places, originals, strict=True) if span.holds(place)]
    return tuple(sorted(in_view) if in_order else in_view)


def _with_room(wanted: Ticks, span: Span, cells: int, horizontal: bool) -> Ticks:
    """Each is kept unless it would crowd an earlier one."""

    def are_apart(one: tuple[float, str], other: tuple[float, str]) -> bool:
        distance = abs(one[0] - other[0]) / span.length * cells
        if not horizontal:
            return distance >= FEWEST_ROWS_PER_TICK
        return distance >= max(FEWEST_COLUMNS_PER_TICK, (len(one[1]) + len(other[1])) / 2 + 1)

    kept: list[tuple[float, str]] = []
    for tick in wanted:
        if all(are_apart(tick, other) for other in kept):
            kept.append(tick)
    return tuple(sorted(kept))


def _scientific(value: float, digits: int) -> str:
    if not value:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    return f"{brief(float(mantissa), digits)}e{int(exponent)}"


def _date_ticks(span: Span, gap_days: float) -> Ticks:
    """None where the calendar does not reach, or ticks would be under a second apart."""
    if gap_days * SECONDS_PER_DAY < 0.5:
        return ()
    if gap_days > _MOST_DAYS_WITHOUT_MONTHS:
        return month_ticks(span, _first_at_least(STEPS_IN_MONTHS, gap_days / DAYS_PER_MONTH))
    return clock_ticks(span, _first_at_least(STEPS_IN_SECONDS, gap_days * SECONDS_PER_DAY))


def _first_at_least(steps: tuple[int, ...], gap: float) -> int:
    return next((step for step in steps if step >= gap * _SHORTEST_STEP_SHARE), steps[-1])


def month_ticks(span: Span, step: int) -> Ticks:
    first = datetime_of(span.low)
    last = datetime_of(span.high)
    if first is None or last is None:
        return ()
    # Months are counted from January of the year 0, so these are the months after `first` and after `last`.
    start = first.year * 12 + first.month
    stop = last.year * 12 + last.month
    label_length = len("2024") if step >= 12 else len("2024-01")
    found = []
    for months in range(math.ceil(start / step) * step, stop, step):
        year, month = divmod(months, 12)
        when = datetime(year, month + 1, 1)
        found.append((days_since_1970(when), when.isoformat()[:label_length]))
    return tuple(found)


def clock_ticks(span: Span, step_seconds: int) -> Ticks:
    """The day is given once, and again where it changes."""
    first = datetime_of(span.low)
    if first is None or datetime_of(span.high) is None:
        return ()
    step = step_seconds / SECONDS_PER_DAY
    found = []
    previous_day = ""
    for multiple in range(math.ceil(span.low / step), math.floor(span.high / step) + 1):
        when = datetime_of(multiple * step) or first
        day = when.date().isoformat()
        time = when.time().isoformat("minutes" if step_seconds >= _MINUTE else "seconds")
        if step_seconds >= SECONDS_PER_DAY:
            label = day
        elif day == previous_day:
            label = time
        else:
            label = f"{day} {time}".removeprefix(DAY_OF_BARE_TIMES)
        found.append((multiple * step, label))
        previous_day = day
    return tuple(found)

"""Round values for an axis, with their labels."""

import math
from datetime import datetime
from typing import NamedTuple

from tui_regress.base.numbers import (
    DAY_OF_BARE_TIMES,
    SECONDS_PER_DAY,
    brief,
    datetime_of,
    days_since_1970,
    digits_to_resolve,
    round_step,
)
from tui_regress.base.text import shorten
from tui_regress.base.window import Span

Ticks = tuple[tuple[float, str], ...]

_COLUMNS_PER_TICK = 8
_ROWS_PER_TICK = 3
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

_MINUTE = 60
_HOUR = 3600
_STEPS_IN_SECONDS = (
    *(1, 2, 5, 15, 30),
    *(minutes * _MINUTE for minutes in (1, 2, 5, 15, 30)),
    *(hours * _HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * SECONDS_PER_DAY for days in (1, 2, 7, 14)),
)
_STEPS_IN_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 12000, 60000)
_DAYS_PER_MONTH = 30.4
_MOST_DAYS_WITHOUT_MONTHS = 20
_SHORTEST_STEP_SHARE = 0.8  # a calendar step may be this much shorter than the gap that was asked for


class Axis(NamedTuple):
    name: str
    is_date: bool = False
    levels: Ticks = ()  # a category's values and their names


def ticks(axis: Axis, span: Span, cells: int, horizontal: bool) -> Ticks:
    """As many as leave room between their labels."""
    if axis.levels:
        return _level_ticks(axis.levels, span, cells, horizontal)
    cells_per_tick = _COLUMNS_PER_TICK if horizontal else _ROWS_PER_TICK
    most_gaps = max(2, min(cells // cells_per_tick, _MOST_TICKS_WANTED))
    found: Ticks = ()
    for gap_count in range(most_gaps, 0, -1):
        gap = span.length / gap_count
        found = _date_ticks(span, gap) if axis.is_date else ()
        found = found or _number_ticks(span, gap)
        columns_needed = sum(len(label) + _COLUMNS_BETWEEN_LABELS for _, label in found)
        if not horizontal or columns_needed <= cells:
            break
    return found


def _level_ticks(levels: Ticks, span: Span, cells: int, horizontal: bool) -> Ticks:
    in_view = [(value, name) for value, name in levels if span.holds(value)]
    cells_needed = len(in_view) * _COLUMNS_PER_LEVEL if horizontal else len(in_view)
    stride = 1 + cells_needed // max(cells, 1)
    room = _WIDEST_LEVEL_IN_GUTTER
    if horizontal:
        room = max(cells * stride // (len(in_view) + 1) - 1, _SHORTEST_LEVEL)
    return tuple((value, shorten(name, room)) for value, name in in_view[::stride])


def _number_ticks(span: Span, gap: float) -> Ticks:
    step = round_step(gap)
    first = math.ceil(span.low / step - _ROUNDING_SLACK)
    last = min(math.floor(span.high / step + _ROUNDING_SLACK), first + _MOST_STEPS)
    values = [multiple * step for multiple in range(first, last + 1)]
    digits = max((digits_to_resolve(value, step, 1) for value in values), default=1)
    is_modest = max(map(abs, values), default=0) < _LARGEST_PLAIN_VALUE
    needs_all_digits = digits > _MOST_SCIENTIFIC_DIGITS and abs(span.middle) < _LARGEST_WHOLE_FLOAT
    if step >= _SMALLEST_PLAIN_STEP and (is_modest or needs_all_digits):
        decimals = max(0, -math.floor(math.log10(step) + _ROUNDING_SLACK))
        return tuple((value, f"{value:.{decimals}f}") for value in values)
    return tuple((value, _scientific(value, digits)) for value in values)


def _scientific(value: float, digits: int) -> str:
    if not value:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    return f"{brief(float(mantissa), digits)}e{int(exponent)}"


def _date_ticks(span: Span, gap_days: float) -> Ticks:
    """None where the calendar does not reach, or ticks would be under a second apart."""
    first = datetime_of(span.low)
    last = datetime_of(span.high)
    if first is None or last is None or gap_days * SECONDS_PER_DAY < 0.5:
        return ()
    if gap_days > _MOST_DAYS_WITHOUT_MONTHS:
        return _month_ticks(first, last, _first_at_least(_STEPS_IN_MONTHS, gap_days / _DAYS_PER_MONTH))
    return _clock_ticks(span, first, _first_at_least(_STEPS_IN_SECONDS, gap_days * SECONDS_PER_DAY))


def _first_at_least(steps: tuple[int, ...], gap: float) -> int:
    return next((step for step in steps if step >= gap * _SHORTEST_STEP_SHARE), steps[-1])


def _month_ticks(first: datetime, last: datetime, step: int) -> Ticks:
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


def _clock_ticks(span: Span, first: datetime, step_seconds: int) -> Ticks:
    """The day is given once, and again where it changes."""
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

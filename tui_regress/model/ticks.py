"""Round values for an axis, with their labels."""

import math
from datetime import datetime
from typing import NamedTuple

from tui_regress.base.numbers import TIME_ALONE, brief, days_since_1970, digits_to_resolve, moment, round_step
from tui_regress.base.text import shorten
from tui_regress.model.window import Span

Ticks = tuple[tuple[float, str], ...]

_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800, 604800, 1209600)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 12000, 60000)


class Axis(NamedTuple):
    name: str
    is_date: bool = False
    levels: Ticks = ()  # a category's values and their names


def ticks(axis: Axis, span: Span, cells: int, across: bool) -> Ticks:
    """As many as leave room between their labels, along an axis that runs `across` or up."""
    if axis.levels:
        shown = [(value, name) for value, name in axis.levels if span.holds(value)]
        every = 1 + len(shown) * (5 if across else 1) // max(cells, 1)
        room = max(cells * every // max(len(shown) + 1, 1) - 1, 3) if across else 10
        return tuple((value, shorten(name, room)) for value, name in shown[::every])
    found: Ticks = ()
    for count in range(max(2, min(cells // (8 if across else 3), 10)), 0, -1):
        found = (_dates(span, span.length / count) if axis.is_date else None) or _numbers(span, span.length / count)
        if not across or sum(len(label) + 3 for _, label in found) <= cells:
            break
    return found


def _numbers(span: Span, gap: float) -> Ticks:
    step = round_step(gap)
    first, last = math.ceil(span.low / step - 1e-9), math.floor(span.high / step + 1e-9)
    values = [k * step for k in range(first, min(last, first + 30) + 1)]
    digits = max((digits_to_resolve(value, step, 1) for value in values), default=1)
    if step >= 1e-4 and (max(map(abs, values), default=0) < 1e6 or (digits > 5 and abs(span.middle) < 1e16)):
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        return tuple((value, f"{value:.{decimals}f}") for value in values)
    return tuple((value, _scientific(value, digits)) for value in values)


def _scientific(value: float, digits: int) -> str:
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    return f"{brief(float(mantissa), digits)}e{int(power)}" if value else "0"


def _dates(span: Span, gap: float) -> Ticks | None:
    first, last = moment(span.low), moment(span.high)
    if first is None or last is None or gap * 86400 < 0.5:
        return None
    if gap > 20:
        months = next((m for m in _MONTHS if m * 30.4 >= gap * 0.8), _MONTHS[-1])
        indices = range(-(-(first.year * 12 + first.month) // months) * months, last.year * 12 + last.month, months)
        times = [datetime(index // 12, index % 12 + 1, 1) for index in indices]
        return tuple((days_since_1970(t), t.isoformat()[: 4 if months >= 12 else 7]) for t in times)
    seconds = next((s for s in _SECONDS if s >= gap * 86400 * 0.8), _SECONDS[-1])
    step = seconds / 86400
    values = [k * step for k in range(math.ceil(span.low / step), math.floor(span.high / step) + 1)]
    end = 10 if seconds >= 86400 else 16 if seconds >= 60 else 19
    stamps = [(moment(value) or first).isoformat(" ")[:end] for value in values]
    # The day is given once, and again where it changes.
    labels = [
        s[11:] if i and s[:10] == stamps[i - 1][:10] else s.removeprefix(TIME_ALONE) for i, s in enumerate(stamps)
    ]
    return tuple(zip(values, labels, strict=True))

"""Dates and times that wrap around: two-digit years at the end of a century, and times of day at midnight."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions

_DEFAULT_CENTURY = 1970
_FIRST_DOUBTFUL_YEAR = 2040  # from here on, a two-digit year is at least as likely to be in the past
_HALF_A_DAY = 0.5
_SHORTEST_DAYTIME_GAP = 0.25  # of a day


class _Gap(NamedTuple):
    width: float
    end: float  # the first value above it


def _widest_gap(values: Floats) -> _Gap:
    distinct = np.unique(values)
    if len(distinct) < 2:
        return _Gap(0.0, float(distinct[0]))
    widest = int(np.argmax(np.diff(distinct)))
    return _Gap(float(distinct[widest + 1] - distinct[widest]), float(distinct[widest + 1]))


def check_century(builder: ColumnBuilder, lines: Ints, log: ReadLog) -> None:
    start = log.options.century or _DEFAULT_CENTURY
    rows = np.flatnonzero(~np.isnan(builder.values))
    if log.options.century is None and len(rows):
        dates = np.floor(builder.values[rows]).astype(np.int64).astype("datetime64[D]")
        years = dates.astype("datetime64[Y]").astype(np.float64) + 1970
        gap = _widest_gap(years)
        are_closer_across_the_wrap = gap.width > 100 - (years.max() - years.min())
        if years.max() >= _FIRST_DOUBTFUL_YEAR or (are_closer_across_the_wrap and years.min() >= _DEFAULT_CENTURY):
            line = int(lines[rows[np.argmax(years)]])
            starts = [int(gap.end) // 10 * 10 - 100] if are_closer_across_the_wrap else []
            advice = [_advise_century(each) for each in dict.fromkeys([*starts, 1900, _DEFAULT_CENTURY])]
            cause = (
                f"{log.file.unit} {line}: the year in column {quoted(builder.name)} has two digits, "
                f"and its century is unclear: it could be {years.max():.0f} or {years.max() - 100:.0f}"
            )
            builder.fault = refusal(cause, log.options, advice, [line], unchecked=ReadOptions(century=start))
            return
    log.note(f"the last two digits of a date are read as its year, from {start} to {start + 99}", builder.name)


def _advise_century(start: int) -> Advice:
    return Advice(f"Read years from {start} to {start + 99}", ReadOptions(century=start))


def check_midnight(builder: ColumnBuilder, lines: Ints, table_has_dates: bool, log: ReadLog) -> None:
    rows = np.flatnonzero(~np.isnan(builder.values))
    if log.options.times == "clock" or len(rows) < 2:
        return
    times = builder.values[rows]
    steps = np.diff(times)
    gap = _widest_gap(times)
    gap_at_midnight = 1 - (times.max() - times.min())
    # Bedtimes, say: they are in no order, but lie on both sides of midnight.
    straddle_midnight = gap.width > max(_SHORTEST_DAYTIME_GAP, 2 * gap_at_midnight)
    is_log = bool((steps < 0).any() and (steps % 1 < _HALF_A_DAY).all())
    if is_log:
        days_passed = np.concatenate([[0], np.cumsum(steps < 0)])
    elif straddle_midnight:
        days_passed = np.where(times < gap.end, 1, 0)
    else:
        return

    counted_on = times + days_passed
    is_one_night = is_log and counted_on[-1] - counted_on[0] < 1
    as_clock = Advice("Start again from zero at midnight", ReadOptions(times="clock"))
    if log.options.times == "running" or (is_one_night and (straddle_midnight or not table_has_dates)):
        builder.values[rows] = counted_on
        log.assume("times after midnight are counted on into the next day", as_clock, builder.name)
    elif straddle_midnight or not table_has_dates:
        line = int(lines[rows[np.argmax(days_passed > 0)]])
        cause = f"{log.file.unit} {line}: the time in column {quoted(builder.name)} may belong to the next day"
        advice = [Advice("Count on past midnight", ReadOptions(times="running")), as_clock]
        builder.fault = refusal(cause, log.options, advice, [line], unchecked=as_clock.flags)

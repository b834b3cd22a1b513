"""Dates and times that wrap around: two-digit years at the end of a century, and times of day at midnight."""

import datetime
import re
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.row_lines import RowLines

_DEFAULT_CENTURY = 1970
_FIRST_DOUBTFUL_YEAR = 2040  # from here on, a two-digit year is at least as likely to be in the past
_BIRTH = re.compile(r"(?i)birth|born|(?<![a-z])d\.?o\.?b(?![a-z])|geb(?:urt|oren)|naissance|nacimiento")
_HOUR = 1 / 24
_LONGEST_STEP_OVER_NOON = 3 * _HOUR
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


def check_wrapping(builder: ColumnBuilder, lines: RowLines, table_has_dates: bool, log: ReadLog) -> None:
    if builder.is_time_of_day:
        _check_midnight(builder, lines, table_has_dates, log)
    elif builder.has_short_years:
        _check_century(builder, lines, log)


def _check_century(builder: ColumnBuilder, lines: RowLines, log: ReadLog) -> None:
    start = log.options.century or _DEFAULT_CENTURY
    rows = np.flatnonzero(~np.isnan(builder.values))
    if log.options.century is None and len(rows):
        dates = np.floor(builder.values[rows]).astype(np.int64).astype("datetime64[D]")
        years = dates.astype("datetime64[Y]").astype(np.float64) + 1970
        gap = _widest_gap(years)
        are_closer_across_the_wrap = gap.width > 100 - (years.max() - years.min())
        this_year = datetime.date.today().year
        # Births, or dates that go back to the 1900s, seldom run on into the future.
        is_oddly_late = years.max() > this_year and (years.min() < 2000 or bool(_BIRTH.search(builder.name)))
        may_wrap = are_closer_across_the_wrap and years.min() >= _DEFAULT_CENTURY
        if years.max() >= _FIRST_DOUBTFUL_YEAR or may_wrap or is_oddly_late:
            line = lines[rows[np.argmax(years)]]
            starts = [int(gap.end) // 10 * 10 - 100] if are_closer_across_the_wrap else []
            if not starts and ((years >= 2000) & (years <= this_year)).any():
                starts = [this_year - 99]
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


def _check_midnight(builder: ColumnBuilder, lines: RowLines, table_has_dates: bool, log: ReadLog) -> None:
    rows = np.flatnonzero(~np.isnan(builder.values))
    if log.options.times == "clock" or len(rows) < 2:
        return
    times = builder.values[rows]
    steps = np.diff(times)
    if _is_twelve_hour_log(times):
        _settle_noon(builder, rows, lines, log)
        return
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
        line = lines[rows[np.argmax(days_passed > 0)]]
        cause = f"{log.file.unit} {line}: the time in column {quoted(builder.name)} may belong to the next day"
        advice = [Advice("Count on past midnight", ReadOptions(times="running")), as_clock]
        builder.fault = refusal(cause, log.options, advice, [line], unchecked=as_clock.flags)


def _is_twelve_hour_log(times: Floats) -> bool:
    """Whether the times go from 12:40 on to 1:00, as on a clock with no AM or PM."""
    if times.min() < _HOUR or times.max() >= 13 * _HOUR:
        return False
    steps = np.diff(times)
    return bool((steps < 0).any() and (steps % _HALF_A_DAY < _LONGEST_STEP_OVER_NOON).all())


def _settle_noon(builder: ColumnBuilder, rows: Ints, lines: RowLines, log: ReadLog) -> None:
    goes_back = np.diff(builder.values[rows], prepend=0) < 0
    as_written = Advice("Take the times as they are written", ReadOptions(times="clock"))
    if log.options.times == "running":
        builder.values[rows] += _HALF_A_DAY * np.cumsum(goes_back)
        log.assume("times are counted on past 12 o'clock", as_written, builder.name)
        return
    line = lines[rows[np.argmax(goes_back)]]
    cause = f"{log.file.unit} {line}: the time in column {quoted(builder.name)} may be on a 12-hour clock"
    advice = [Advice("Count on past 12 o'clock", ReadOptions(times="running")), as_written]
    builder.fault = refusal(cause, log.options, advice, [line], unchecked=as_written.flags)

"""Reading a column of dates, times of day or elapsed times."""

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.dates import (
    DAY_OR_MONTH,
    SECONDS_A_DAY,
    SHORT_YEAR,
    date_format,
    has_any_order,
    is_time_alone,
    parse_dates,
)
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ORDER_NAMES, ReadOptions

_ELAPSED = r"^(?P<first>\d{1,6}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d(?:\.\d+)?))?$"
_PAST_A_DAY = r"^0*(?:2[4-9]|[3-9]\d|[1-9]\d{2,5}):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?$"
_END_OF_DAY = ("24:00", "24:00:00")
_ROWS_FOR_ORDER = 1000
_FEWEST_DATES_FOR_ORDER = 4
_ENDS_OF_MONTHS = ("01", "30", "31")  # as the first part of every date, these are the day of a yearly series
_FAR_SHORTER = 0.1


def read_dates(builder: ColumnBuilder, sample: list[str], log: ReadLog) -> None:
    formats = [form for form in map(date_format, sample) if form]
    times_alone = 2 * sum(map(is_time_alone, formats)) > len(formats)
    if times_alone and _read_elapsed_times(builder, log):
        return
    if times_alone:
        builder.is_time_of_day = True
        log.note("times of day are read as fractions of a day", builder.name)

    options = log.options
    given_order = options.dates
    if given_order == "ymd" and not any(map(has_any_order, formats)):
        given_order = None  # it is meant for another column
    order = given_order or "dmy"
    days, formats_met = parse_dates(builder.cells, order, times_alone, options.century)
    builder.has_short_years = any(SHORT_YEAR in form for form in formats_met)
    if any(DAY_OR_MONTH in form for form in formats_met):
        if given_order is None:
            month_first = parse_dates(builder.cells, "mdy", times_alone, options.century).days
            more_read_month_first = int(np.isnan(days).sum() - np.isnan(month_first).sum())
            differs = (days != month_first) & ~(np.isnan(days) & np.isnan(month_first))
            if more_read_month_first > 0:
                order = "mdy"
                days = month_first
            is_undecided = more_read_month_first == 0 and bool(differs.any())
            if all(map(has_any_order, formats_met)) and _year_may_come_first(builder.cells, days):
                _ask_about_year_first(builder, ["dmy", "mdy"] if is_undecided else [order], log)
            elif is_undecided:
                builder.leave_in_doubt("date order", np.where(differs, np.nan, days), differs)
                return
        log.record_choice("date order", ORDER_NAMES[order])
    builder.accept(days)


def _year_may_come_first(cells: pl.Series, days_with_year_last: Floats) -> bool:
    """Whether the dates make a better series that way: in order, where they otherwise jump about or leap by years."""
    cells = cells.head(_ROWS_FOR_ORDER)
    year_last = days_with_year_last[:_ROWS_FOR_ORDER]
    year_first = parse_dates(cells, "ymd", times_alone=False, century=None).days
    if np.isnan(year_first).any() or len(np.unique(year_first)) < _FEWEST_DATES_FOR_ORDER or not _is_sorted(year_first):
        return False
    if not _is_sorted(year_last):
        return True
    is_yearly = cells.str.head(2).is_in(_ENDS_OF_MONTHS).all()
    return not is_yearly and bool(np.ptp(year_first) < _FAR_SHORTER * np.ptp(year_last))


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _ask_about_year_first(builder: ColumnBuilder, other_orders: list[str], log: ReadLog) -> None:
    advice = [Advice(f"Read the {ORDER_NAMES[order]}", ReadOptions(dates=order)) for order in ["ymd", *other_orders]]
    cause = f"{quoted(builder.cells[0])} in column {quoted(builder.name)} could have the year first or last"
    builder.fault = refusal(cause, log.options, advice, unchecked=ReadOptions(dates=other_orders[0]))


def _read_elapsed_times(builder: ColumnBuilder, log: ReadLog) -> bool:
    """False if the column holds times of day. Elapsed times are numbers of days, as they are in a spreadsheet."""
    reading = log.options.times
    cells = builder.cells
    if reading in ("clock", "running"):
        return False
    is_past_a_day = cells.str.contains(_PAST_A_DAY)
    if not is_past_a_day.any() and (reading is None or not cells.str.contains(_ELAPSED).all()):
        return False

    as_clock = ReadOptions(times="clock")
    past_a_day = cells.filter(is_past_a_day & ~cells.is_in(_END_OF_DAY))
    if reading is None and (past_a_day.str.count_matches(":") == 1).any():
        log.alternatives.append(as_clock)
        builder.leave_in_doubt("hours or minutes", np.full(len(cells), np.nan), is_past_a_day.to_numpy())
        return True
    log.assume("elapsed times are read as days", Advice("Read only times of day", as_clock), builder.name)
    builder.kind = "number"
    builder.accept(_elapsed_days(cells, two_parts_are_minutes=reading == "minutes"))
    return True


def _elapsed_days(cells: pl.Series, two_parts_are_minutes: bool) -> Floats:
    parts = cells.str.extract_groups(_ELAPSED).struct.unnest().cast(pl.Float64)
    in_smaller_unit = 60 * pl.col("first") + pl.col("second")
    seconds = 60 * in_smaller_unit + pl.col("third").fill_null(0)
    if two_parts_are_minutes:
        seconds = pl.when(pl.col("third").is_null()).then(in_smaller_unit).otherwise(seconds)
    return parts.select(seconds / SECONDS_A_DAY).to_series().to_numpy()

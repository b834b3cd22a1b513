"""Which column gives the time, and whether the rows, in the file's order, are one series in it.

`lag` and Newey-West errors take them to be.
"""

import re

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask, distinct
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, date_text
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import Column, Table, TextColumn
from tui_regress.stats.absorb.groups import groups_of

_YEAR_NAME = re.compile(r"year|yr", re.IGNORECASE)
# A column of such a name divides a date more finely. It does not tell one series from another.
_FINER_TIME_NAME = re.compile(r"quarter|qtr|month|week|day|hour|min|sec|time|period|season", re.IGNORECASE)
_FIRST_YEAR = 1000
_LAST_YEAR = 2999
_MOST_COLUMNS_TRIED = 50

_TIME_NAME = re.compile(
    r"(.*[ _.-])?(date|year|yr|quarter|qtr|month|week|day|hour|minute|second|time|timestamp|period|wave|step)|t",
    re.IGNORECASE,
)
_PERIOD_TEXT = re.compile(r"\d{4}[-/ .]?[QMW]\d|\d{4}([-/ .]?[MW]|[-/])\d\d", re.IGNORECASE)  # 2015Q1, 2015-01
_ROWS_GLANCED_AT = 2000
_MOST_TIME_COLUMNS = 8
_FEWEST_TIMES = 3
_LEAST_SHARE_OF_EVEN_STEPS = 0.8
_STEP_TOLERANCE = 0.05


@cached(keep=4)
def time_column(table: Table, response_columns: tuple[str, ...]) -> Column | None:
    """Dates and years are preferred, and then columns that are in order. It looks at a few rows only."""
    named = [
        column
        for column in table.columns
        if column.name not in response_columns and (column.kind == "date" or is_named_as_time(column.name))
    ]
    rows = np.arange(0, len(table), max(1, len(table) // _ROWS_GLANCED_AT))
    ranks = {}
    for column in named[:_MOST_TIME_COLUMNS]:
        times = _times_at(column, rows)
        if len(distinct(times)) < _FEWEST_TIMES:
            continue
        is_calendar = column.kind != "number" or _FIRST_YEAR <= times.min() <= times.max() <= _LAST_YEAR
        # Otherwise a column called `time` may well be a duration.
        if is_calendar or is_in_order(times) or _is_evenly_spaced(times):
            ranks[column] = (is_calendar, is_in_order(times), column.kind == "date")
    return max(ranks, key=ranks.__getitem__, default=None)


def is_named_as_time(name: str) -> bool:
    return _TIME_NAME.fullmatch(name) is not None


def is_in_order(times: Floats) -> bool:
    """Forwards or backwards, passing over missing times."""
    steps = np.diff(times[np.isfinite(times)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _times_at(column: Column, rows: Ints) -> Floats:
    """Those that are known. Text counts only if it sorts as the periods that it names do."""
    if column.fault:
        return np.zeros(0)
    if not isinstance(column, TextColumn):
        times: Floats = column.values[rows]
        return times[np.isfinite(times)]
    cells = column.cells.gather(rows).drop_nulls().to_list()
    if not all(_PERIOD_TEXT.fullmatch(cell) for cell in cells):
        return np.zeros(0)
    return np.unique(cells, return_inverse=True)[1].astype(float)


def _is_evenly_spaced(times: Floats) -> bool:
    steps = np.diff(distinct(times))
    usual = np.sort(steps)[len(steps) // 2]
    return bool(np.mean(np.abs(steps - usual) <= _STEP_TOLERANCE * usual) >= _LEAST_SHARE_OF_EVEN_STEPS)


def why_not_one_series(data: EditedTable, rows: Mask | None, may_run_backwards: bool) -> str:
    """What the table's dates show to be wrong with the order of these rows. Empty if they show nothing wrong."""
    faults = []
    for column in filter(_is_time, data.table.columns):
        times = data.column(column.name, slice(None))
        is_dated = np.isfinite(times) if rows is None else np.isfinite(times) & rows
        if np.count_nonzero(is_dated) < 2 or np.ptp(times[is_dated]) == 0:
            continue
        fault = _fault_in(data, column, times, is_dated, may_run_backwards)
        if not fault:  # other dates, such as those of birth, need not be in order
            return ""
        faults.append(fault)
    return faults[0] if faults else ""


def _is_time(column: Column) -> bool:
    if isinstance(column, TextColumn) or column.fault or not np.isfinite(column.values).any():
        return False
    low = float(np.nanmin(column.values))
    high = float(np.nanmax(column.values))
    if column.kind == "date":
        is_time_of_day = 0 <= low <= high < 1
        return not is_time_of_day
    return bool(_YEAR_NAME.fullmatch(column.name)) and _FIRST_YEAR <= low <= high <= _LAST_YEAR


def _fault_in(data: EditedTable, column: Column, times: Floats, is_dated: Mask, may_run_backwards: bool) -> str:
    steps = np.diff(times[is_dated])
    if (steps > 0).all():
        return ""
    series = _series_column(data, column, times, is_dated)
    if series:
        return f"the rows are several series, one for each {series}: {column.name} repeats"
    if (steps >= 0).all():
        return ""
    if (steps <= 0).all():
        return "" if may_run_backwards else f"the rows run from the latest {column.name} to the earliest"
    before, after = np.flatnonzero(is_dated)[int((steps < 0).argmax()) :][:2]
    as_text = date_text if column.kind == "date" else brief
    step = f"from {as_text(times[before])} to {as_text(times[after])} at row {after + 1}"
    return f"the rows are not in order of {column.name}, which goes back {step}"


def _series_column(data: EditedTable, time_column: Column, times: Floats, is_dated: Mask) -> str | None:
    """A column of few values that tells apart all the rows which share a time."""
    by_time = groups_of(times[is_dated])
    count = len(by_time.codes)
    if by_time.count == count:
        return None
    others = [column for column in data.table.columns if column is not time_column and _may_name_a_series(column)]
    for column in others[:_MOST_COLUMNS_TRIED]:
        values = data.column(column.name, slice(None))[is_dated]
        if np.isfinite(values).all() and (values == np.rint(values)).all():
            by_value = groups_of(values)
            fills_half_the_grid = by_value.count * by_time.count <= 2 * count
            if fills_half_the_grid and by_time.crossed_with(by_value).count == count:
                return column.name
    return None


def _may_name_a_series(column: Column) -> bool:
    if column.fault or column.kind == "date" or _FINER_TIME_NAME.search(column.name):
        return False
    return not (isinstance(column, TextColumn) and column.is_label)

"""The order in time of the rows that are checked."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.data.table import Column
from tui_regress.regression.findings.group_columns import GroupColumn
from tui_regress.regression.findings.sample import Sample, groups_with_missing
from tui_regress.regression.time_order import is_in_order, is_named_as_time, time_column
from tui_regress.stats.absorb.groups import Groups, groups_of
from tui_regress.stats.checks.serial import Steps

_FEWEST_ROWS_PER_SERIES = 3
_MOST_SUBDIVISIONS = 366
_LEAST_SHARE_OF_GRID = 0.3  # of all pairs of a series and a time, that a panel has


class Timeline(Struct, frozen=True):
    time_name: str
    series: GroupColumn | None  # in a panel, what tells one series from another
    steps: Steps


def timeline_of(sample: Sample, group_columns: list[GroupColumn]) -> Timeline | None:
    """Rows are put in order by their times, so it does not matter how the file is sorted."""
    request = sample.model.request
    column = time_column(request.table, request.formula.response.columns)
    if column is None:
        return None
    times = sample.sortable_values(column)
    if _numbers_sorted_rows(sample, column, times):
        return None
    moments = groups_with_missing(times)
    if moments.count == len(times):
        return Timeline(column.name, None, _steps_through(moments, times))

    others = [each for each in group_columns if each.name != column.name]
    subdivided = moments
    for other in others:
        if is_named_as_time(other.name) and other.levels.count <= _MOST_SUBDIVISIONS:
            subdivided = subdivided.crossed_with(other.levels)
    if subdivided.count == len(times) and is_in_order(times):  # as with a year and a quarter
        return Timeline(column.name, None, _steps_through(groups_of(np.arange(len(times), dtype=float)), times))
    for other in others:
        if _tells_series_apart(sample, other, subdivided):
            return Timeline(column.name, other, _steps_within(other, times))
    return Timeline(column.name, None, _steps_through(moments, times))


def _numbers_sorted_rows(sample: Sample, column: Column, times: Floats) -> bool:
    """Whether it may only count rows that were sorted by the response. Dates, years and predictors do not."""
    if column.kind != "number" or column.name in sample.model.formula.predictors:
        return False
    return bool(np.nanmin(times) <= 1) and is_in_order(times) and is_in_order(sample.response)


def _tells_series_apart(sample: Sample, column: GroupColumn, moments: Groups) -> bool:
    count = len(sample.rows)
    if is_named_as_time(column.name) or column.levels.count * _FEWEST_ROWS_PER_SERIES > count:
        return False
    is_full_enough = count >= _LEAST_SHARE_OF_GRID * column.levels.count * moments.count
    return is_full_enough and moments.crossed_with(column.levels).count == count


def _steps_through(moments: Groups, times: Floats) -> Steps:
    dated = np.flatnonzero(moments.sums(np.isfinite(times).astype(float)))
    return Steps(moments=moments, earlier=dated[:-1], later=dated[1:])


def _steps_within(series: GroupColumn, times: Floats) -> Steps:
    dated = np.flatnonzero(np.isfinite(times + series.values))
    in_order = dated[np.lexsort((times[dated], series.values[dated]))]
    is_step = np.diff(series.values[in_order]) == 0
    each_row = Groups.of(codes=np.arange(len(times)), count=len(times))
    return Steps(moments=each_row, earlier=in_order[:-1][is_step], later=in_order[1:][is_step])

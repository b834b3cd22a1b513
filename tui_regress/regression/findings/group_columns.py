"""The columns that may sort rows into groups."""

from functools import cached_property
from itertools import islice

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, distinct
from tui_regress.data.table import Column, TextColumn
from tui_regress.regression.findings.column_names import is_named_as_code
from tui_regress.regression.findings.sample import Sample, groups_with_missing
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.checks.grouping import Grouping

_MOST_COLUMNS = 30
_ROWS_GLANCED_AT = 32
_ROWS_SEARCHED_FOR_REPEATS = 2000
_FEWEST_REPEATS = 4
_MOST_ROWS_IN_NO_GROUP = 0.5  # as a share of a whole table's
_FEWEST_SAMPLED_GROUPS = 20


class GroupColumn(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    name: str
    is_text: bool
    values: Floats  # in the sample
    levels: Groups  # of every row in the sample; missing values are one level

    @cached_property
    def level_count(self) -> int:
        """Without the level of the missing values."""
        return self.levels.count - int(not np.isfinite(self.values).all())

    @property
    def holds_names(self) -> bool:
        """As against what may be a quantity."""
        return self.is_text or self.level_count == 2 or is_named_as_code(self.name)

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping.of(self.levels, np.isfinite(self.values))


def group_columns(sample: Sample) -> list[GroupColumn]:
    """Of a wide table, the likeliest: those that the model groups by, those named as codes, text, and then the rest."""
    request = sample.model.request
    formula = request.formula
    in_use = {*request.errors.clusters, *formula.absorbed_columns}
    others = [column for column in request.table.columns if column.name not in formula.response.columns]
    others.sort(key=lambda each: (each.name not in in_use, not is_named_as_code(each.name), each.kind != "text"))
    glanced_rows = sample.rows[:: max(1, len(sample.rows) // _ROWS_GLANCED_AT)]
    glanced_rows = glanced_rows[glanced_rows < len(request.table)]
    predictors = set(formula.predictors[:_MOST_COLUMNS])
    likely = (
        each
        for each in others
        if each.name in in_use
        or _may_hold_levels(each, glanced_rows)
        or (each.name in predictors and _has_repeats(sample, each))
    )
    found = []
    for column in islice(likely, _MOST_COLUMNS):
        values = sample.sortable_values(column)
        levels = groups_with_missing(values)
        candidate = GroupColumn(name=column.name, is_text=column.kind == "text", values=values, levels=levels)
        if _has_groups(sample, candidate):
            found.append(candidate)
    return found


def _may_hold_levels(column: Column, rows: Ints) -> bool:
    if column.fault or column.is_index:
        return False
    if isinstance(column, TextColumn) or column.kind == "date":
        return True
    return not (column.values[rows] % 1 > 0).any()


def _has_repeats(sample: Sample, column: Column) -> bool:
    """A predictor that is measured once for each group marks the groups, even if no column names them."""
    values = sample.model.data.column(column.name, sample.rows[:_ROWS_SEARCHED_FOR_REPEATS])
    return len(distinct(values)) * _FEWEST_REPEATS <= len(values)


def _has_groups(sample: Sample, column: GroupColumn) -> bool:
    grouping = column.grouping
    if grouping.groups.count < 2:
        return False
    if len(grouping.members) >= (1 - _MOST_ROWS_IN_NO_GROUP) * len(sample.rows):
        return True
    return not sample.is_whole and grouping.groups.count >= _FEWEST_SAMPLED_GROUPS  # a sample breaks groups up

"""Which rows a recipe can fit, and why the others are left out."""

from enum import IntEnum
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import Table
from tui_regress.formula.conditions import LearnedExpression
from tui_regress.regression.request import Recipe

Reasons = NDArray[np.uint8]


class Reason(IntEnum):
    """Why a row is not in the fit, other than by being excluded. The first that applies is given."""

    NONE = 0
    FILTERED = 1
    NEGATIVE_WEIGHT = 2  # which is refused, unless the row is excluded
    ZERO_WEIGHT = 3
    MISSING_WEIGHT = 4
    MISSING_CLUSTER = 5
    MISSING_VALUE = 6  # that the formula needs
    SINGLETON = 7  # alone in a group of an absorbed effect


MISSING_REASONS = (Reason.MISSING_WEIGHT, Reason.MISSING_CLUSTER, Reason.MISSING_VALUE)


class RowRules(Struct, frozen=True, eq=False):
    """A recipe's filter and weights, having learned what they need from a table."""

    recipe: Recipe
    where: LearnedExpression | None
    weights: LearnedExpression | None

    @staticmethod
    def learn(recipe: Recipe, table: Table) -> "RowRules":
        return RowRules(
            recipe=recipe,
            where=recipe.where.learn(table) if recipe.where else None,
            weights=recipe.weights.learn(table) if recipe.weights else None,
        )

    @property
    def can_leave_out_rows(self) -> bool:
        return bool(self.where or self.weights or self.recipe.clusters)

    def reasons(self, values: dict[str, Floats]) -> Reasons:
        """For some rows, given their values in `recipe.columns`. Missing values in the formula are not looked for."""
        count = len(next(iter(values.values())))
        reasons = np.zeros(count, np.uint8)
        # The reason that ranks first is written last.
        for name in self.recipe.clusters:
            reasons[~np.isfinite(values[name])] = Reason.MISSING_CLUSTER
        if self.weights:
            weight = self.weights.evaluate(values)
            reasons[~np.isfinite(weight)] = Reason.MISSING_WEIGHT
            reasons[weight == 0] = Reason.ZERO_WEIGHT
            reasons[weight < 0] = Reason.NEGATIVE_WEIGHT
        if self.where:
            reasons[self.where.evaluate(values) != 1] = Reason.FILTERED
        return reasons

    def reasons_for_all(self, data: EditedTable) -> "LeftOutRows":
        if not self.can_leave_out_rows:
            return LeftOutRows(None)
        reasons = np.empty(data.row_count, np.uint8)
        for span in spans(data.row_count):
            reasons[span] = self.reasons(data.values(self.recipe.columns, span))
        return LeftOutRows(reasons if reasons.any() else None)


class LeftOutRows(Struct, frozen=True, eq=False, dict=True):
    """The reason for each row of a table. numpy compares them with a reason's `value` without widening them."""

    reasons: Reasons | None  # None where no row is left out

    @property
    def remaining(self) -> Mask | None:
        return None if self.reasons is None else self.reasons == Reason.NONE.value

    def with_reason(self, reason: Reason, applies: Mask) -> "LeftOutRows":
        """For those rows that have no reason yet."""
        reasons = np.zeros(len(applies), np.uint8) if self.reasons is None else self.reasons.copy()
        reasons[applies & (reasons == Reason.NONE.value)] = reason
        return LeftOutRows(reasons)

    def reason_of(self, row: int) -> Reason:
        if self.reasons is None or row >= len(self.reasons):
            return Reason.NONE
        return Reason(self.reasons[row])

    def reasons_of(self, rows: Ints) -> Reasons:
        """A row that was added since they were found has none."""
        reasons = np.zeros(len(rows), np.uint8)
        if self.reasons is not None:
            is_known = rows < len(self.reasons)
            reasons[is_known] = self.reasons[rows[is_known]]
        return reasons

    def without_filtered(self, rows: Ints) -> Ints:
        """Those of these rows that meet the filter."""
        meets_filter: Mask = self.reasons_of(rows) != Reason.FILTERED
        return rows[meets_filter]

    def count(self, reason: Reason) -> int:
        return 0 if self.reasons is None else int(self._counts[reason])

    def rows(self, reason: Reason) -> Ints:
        if not self.count(reason):
            return np.zeros(0, np.intp)
        if reason not in self._rows_by_reason:
            self._rows_by_reason[reason] = np.flatnonzero(self.reasons == reason.value)
        return self._rows_by_reason[reason]

    @cached_property
    def _counts(self) -> list[int]:
        return [int(np.count_nonzero(self.reasons == reason.value)) for reason in Reason]

    @cached_property
    def _rows_by_reason(self) -> dict[Reason, Ints]:
        return {}

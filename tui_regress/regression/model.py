"""A fit, with the request that it answers and the rows behind it."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from tui_regress.base.arrays import Ints, Mask, RowChoice
from tui_regress.base.records import KeyedRecord
from tui_regress.data.edited_table import EditedTable
from tui_regress.formula.spec import INTERCEPT_TERM, DesignSpec
from tui_regress.formula.terms import Formula, Term
from tui_regress.regression.absorbed import AbsorbedEffects
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.reduced_table import UntouchedRows
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.row_selection import LeftOutRows
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.block import Block
from tui_regress.stats.fit import Fit


class Model(KeyedRecord, frozen=True, dict=True):
    """Models are equal when their requests are, so it does not matter whether one was cached or fitted again."""

    request: ModelRequest
    rows: DesignRows
    untouched: UntouchedRows
    fit: Fit
    is_refined: bool = False

    @property
    def key(self) -> Hashable:
        return self.request, self.is_refined

    @property
    def data(self) -> EditedTable:
        """With the noise and the edits in it. Each lag is a column of it."""
        return self.rows.data

    @property
    def spec(self) -> DesignSpec:
        return self.rows.spec

    @property
    def absorbed(self) -> AbsorbedEffects | None:
        return self.rows.absorbed

    @property
    def absorbed_by_columns(self) -> dict[tuple[str, ...], Groups]:
        """The groups of the rows in the fit, for each absorbed effect."""
        if self.absorbed is None:
            return {}
        return dict(zip((term.columns for term in self.formula.absorbed), self.absorbed.groups, strict=True))

    @property
    def left_out(self) -> LeftOutRows:
        return self.untouched.table.left_out

    @property
    def formula(self) -> Formula:
        return self.request.formula

    @property
    def row_count(self) -> int:
        """Of all rows. `fit.n` counts those in the fit."""
        return self.request.row_count

    @property
    def coefficient_count(self) -> int:
        return len(self.spec.names)

    @property
    def cell_count(self) -> int:
        return self.row_count * (self.coefficient_count + 1)

    @cached_property
    def used(self) -> Mask | None:
        """Which rows are in the fit; None if all are."""
        if self.fit.n == self.row_count:
            return None
        used = np.ones(self.row_count, bool)
        included = self.untouched.table.included
        if included is not None:
            used[: len(included)] = included
        used[self.untouched.excluded_rows] = False
        return used

    def uses(self, rows: Ints) -> Mask:
        """As `used`, for a few rows, with no pass over the rest."""
        is_used = ~self.request.edits.excluded.contains_each(rows)
        included = self.untouched.table.included
        if included is not None:
            is_stored = rows < len(included)  # the others were added since the table was reduced
            is_used[is_stored] &= included[rows[is_stored]]
        return is_used

    def is_used(self, row: int) -> bool:
        included = self.untouched.table.included
        if included is not None and row < len(included) and not included[row]:
            return False
        return row not in self.request.edits.excluded

    def read(self, rows: RowChoice, with_leverage: bool = False) -> Block:
        return self.rows.read(rows, with_leverage)

    def read_kept(self, span: slice, keep: Mask | None, with_leverage: bool = False) -> Block:
        return self.rows.read_kept(span, keep, with_leverage)

    def column_of(self, predictor: str) -> int | None:
        """The design column that is this predictor as it stands."""
        for column, name in self.spec.plain_columns.items():
            if name == predictor:
                return column
        return None

    def term_at(self, column: int) -> Term | None:
        """The term that a design column belongs to; None for the intercept."""
        index = self.spec.term_of[column]
        return None if index == INTERCEPT_TERM else self.formula.terms[index]


def cells_of_model(model: Model) -> int:
    """For `@cached` functions that pass over a model's rows."""
    return model.cell_count

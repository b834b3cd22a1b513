"""A table's rows as the fit sees them."""

from typing import NamedTuple

from msgspec import Struct

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import NumberColumn
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression.absorbed import AbsorbedEffects
from tui_regress.regression.row_selection import RowRules
from tui_regress.stats.block import Block
from tui_regress.stats.rank import Precision


class EchoedChanges(NamedTuple):
    """What changing a few rows adds to the absorbed columns. See `absorbed_edits.py`."""

    echoes: Floats  # (rows, changed rows)
    changes: Floats  # for each changed row, in the design and the response


class DesignRows(Struct, frozen=True, eq=False):
    data: EditedTable
    spec: DesignSpec
    rules: RowRules
    absorbed: AbsorbedEffects | None = None
    echoed: EchoedChanges | None = None

    @property
    def precision(self) -> Precision:
        stored = {}
        for design_column, name in self.spec.plain_columns.items():
            column = self.data.table.column(name)
            if isinstance(column, NumberColumn):
                stored[design_column] = column.relative_precision
        return Precision(stored, self.absorbed.noise if self.absorbed else None)

    def values(self, rows: RowChoice) -> dict[str, Floats]:
        """Of the columns that the formula uses."""
        return self.data.values(self.spec.formula.columns, rows)

    def weights(self, rows: RowChoice) -> Floats | None:
        expression = self.rules.recipe.weights
        if expression is None or self.rules.weights is None:
            return None
        return self.rules.weights.evaluate(self.data.values(expression.columns, rows))

    def read(self, rows: RowChoice, with_leverage: bool = False) -> Block:
        if self.absorbed is None:
            return self.read_as_given(rows)
        block = self.absorbed.read(rows, with_leverage)
        if self.echoed is None:
            return block
        added = self.echoed.changes.T @ self.echoed.echoes[rows].T
        response = block.response + added[-1]
        offset = self.spec.response(self.values(rows)) - response
        return replace(block, design=block.design + added[:-1].T, response=response, offset=offset)

    def read_as_given(self, rows: RowChoice) -> Block:
        """With no effects taken out."""
        values = self.values(rows)
        response = self.spec.response(values)
        offset = self.spec.offset(values)
        if offset is not None:
            response = response - offset
        return Block(design=self.spec.design(values), response=response, weight=self.weights(rows), offset=offset)

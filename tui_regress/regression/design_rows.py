"""A table's rows as the fit sees them."""

from collections.abc import Iterable

from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import NumberColumn
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression.absorbed import AbsorbedEffects
from tui_regress.regression.row_selection import RowRules
from tui_regress.stats.block import Block
from tui_regress.stats.rank import Precision


class EchoedChanges(Struct, frozen=True, eq=False):
    """What changing a few rows adds to the absorbed columns. See `absorbed_edits.py`."""

    echoes: Floats  # (included rows, changed rows)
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

    def weights(self, rows: RowChoice, keep: Mask | None = None) -> Floats | None:
        expression = self.rules.recipe.weights
        if expression is None or self.rules.weights is None:
            return None
        return self.rules.weights.evaluate(self._values(expression.columns, rows, keep))

    def read(self, rows: RowChoice, with_leverage: bool = False) -> Block:
        """Under absorbed effects, a row that is not in the fit is all NaN."""
        if self.absorbed is None:
            return self.read_as_given(rows)
        is_included = self.absorbed.includes(rows)
        block = self._read_absorbed(self.absorbed, rows, with_leverage)
        response_as_written = self.spec.response(self._values(self.spec.formula.response.columns, rows, is_included))
        block = replace(block, offset=response_as_written - block.response)
        return block if is_included is None else block.among(is_included)

    def read_kept(self, span: slice, keep: Mask | None, with_leverage: bool = False) -> Block:
        """As `Rows.read_kept`."""
        if self.absorbed is None:
            values = self._values(self.spec.formula.evaluated_columns, span, keep)
            return self._block_of(values, self.weights(span, keep))
        is_included = self.absorbed.includes(span)
        block = self._read_absorbed(self.absorbed, span, with_leverage)
        return block.only(keep if keep is None or is_included is None else keep[is_included])

    def read_as_given(self, rows: RowChoice) -> Block:
        """With no effects taken out."""
        return self._block_of(self.values(rows), self.weights(rows))

    def _block_of(self, values: dict[str, Floats], weight: Floats | None) -> Block:
        response = self.spec.response(values)
        offset = self.spec.offset(values)
        if offset is not None:
            response = response - offset
        return Block(design=self.spec.design(values), response=response, weight=weight, offset=offset)

    def _read_absorbed(self, absorbed: AbsorbedEffects, rows: RowChoice, with_leverage: bool) -> Block:
        """Those of the rows that are included, with no offset."""
        places = absorbed.places_of(rows)
        block = absorbed.read(places, with_leverage)
        if self.echoed is None:
            return block
        added = self.echoed.changes.T @ self.echoed.echoes[places].T
        return replace(block, design=block.design + added[:-1].T, response=block.response + added[-1])

    def _values(self, names: Iterable[str], rows: RowChoice, keep: Mask | None) -> dict[str, Floats]:
        values = self.data.values(names, rows)
        if keep is None or keep.all():
            return values
        return {name: column[keep] for name, column in values.items()}

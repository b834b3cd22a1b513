"""A table's rows as the fit sees them."""

from dataclasses import dataclass

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.data.edited_table import EditedTable
from tui_regress.formula.spec import DesignSpec
from tui_regress.stats.block import Block


@dataclass(frozen=True, eq=False)
class DesignRows:
    data: EditedTable
    spec: DesignSpec

    def values(self, rows: RowChoice) -> dict[str, Floats]:
        """Of the columns that the formula uses."""
        return self.data.values(self.spec.formula.columns, rows)

    def read(self, rows: RowChoice) -> Block:
        values = self.values(rows)
        response = self.spec.response(values)
        offset = self.spec.offset(values)
        if offset is not None:
            response = response - offset
        return Block(design=self.spec.design(values), response=response, offset=offset)

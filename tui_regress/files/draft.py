"""A column while it is being read."""

from dataclasses import dataclass, field
from typing import Literal, cast

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Ints, Mask

Kind = Literal["number", "date", "text"]


@dataclass
class Draft:
    """Values so far, and the cells that have not become values. In a text column, that is every cell."""

    name: str
    kind: Kind
    cells: pl.Series
    rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # where `cells` belong, unless in a text column
    values: Floats = field(default_factory=lambda: np.empty(0))
    doubt: Literal["decimal", "dates", "percent"] | None = None  # what is unclear about `cells`

    def accept(self, values: Floats) -> None:
        """Take the values read from `cells`. Those that gave NaN stay."""
        self.values[self.rows] = values
        self.retain(np.isnan(values))

    def retain(self, wanted: Mask) -> None:
        self.cells, self.rows = self.cells.filter(wanted), self.rows[wanted]

    def drop_rows(self, rows: list[int]) -> None:
        """`rows` ascend."""
        if self.kind == "text":
            self.cells = self.cells.filter(~np.isin(np.arange(len(self.cells)), rows))
        else:
            self.values = np.delete(self.values, rows)
            self.retain(~np.isin(self.rows, rows))
            self.rows = self.rows - np.searchsorted(rows, self.rows)

    def cell(self, row: int) -> str | None:
        """The text in that row, if it has not become a value."""
        if self.kind == "text":
            return cast(str | None, self.cells[row])
        at = int(np.searchsorted(self.rows, row))
        return self.cells[at] if at < len(self.rows) and self.rows[at] == row else None

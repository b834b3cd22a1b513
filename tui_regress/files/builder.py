"""A column while it is being read."""

from dataclasses import dataclass, field
from typing import Literal, cast

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.errors import InputError

Kind = Literal["number", "date", "text"]
Doubt = Literal["decimal mark", "date order", "percent", "dash", "hours or minutes"]


@dataclass
class ColumnBuilder:
    """Values so far, and the cells that have not become values. In a text column, that is every cell."""

    name: str
    kind: Kind
    cells: pl.Series
    rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # where `cells` belong, unless in a text column
    values: Floats = field(default_factory=lambda: np.empty(0))
    doubt: Doubt | None = None  # why `cells` could be read in two ways
    fault: InputError | None = None  # found by a check of the whole column

    is_index: bool = False
    relative_precision: float = 0.0
    order: tuple[str, ...] = ()
    na_rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # of a text column, where it said NA
    is_time_of_day: bool = False
    has_short_years: bool = False
    labelled_codes: tuple[float, ...] = ()  # values that the file labels "Refused" or the like

    def accept(self, values: Floats) -> None:
        """Take the values read from `cells`. Those that gave NaN stay."""
        self.values[self.rows] = values
        self.retain(np.isnan(values))

    def retain(self, wanted: Mask) -> None:
        self.cells = self.cells.filter(wanted)
        self.rows = self.rows[wanted]

    def leave_in_doubt(self, doubt: Doubt, values: Floats, is_doubtful: Mask) -> None:
        self.values[self.rows] = values
        self.retain(is_doubtful)
        self.doubt = doubt

    def drop_rows(self, rows: list[int]) -> None:
        """`rows` ascend."""
        if self.kind == "text":
            self.cells = self.cells.filter(~np.isin(np.arange(len(self.cells)), rows))
            self.na_rows = _renumbered(self.na_rows[~np.isin(self.na_rows, rows)], rows)
        else:
            self.values = np.delete(self.values, rows)
            self.retain(~np.isin(self.rows, rows))
            self.rows = _renumbered(self.rows, rows)

    def cell(self, row: int) -> str | None:
        """The text in that row, if it has not become a value."""
        if self.kind == "text":
            return cast(str | None, self.cells[row])
        index = int(np.searchsorted(self.rows, row))
        if index < len(self.rows) and self.rows[index] == row:
            return cast(str, self.cells[index])
        return None


def _renumbered(rows: Ints, dropped: list[int]) -> Ints:
    return rows - np.searchsorted(dropped, rows)

"""A column while it is being read."""

from typing import Literal, cast

import numpy as np
import polars as pl
from msgspec import Struct, field

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.errors import InputError

Kind = Literal["number", "date", "text"]
Doubt = Literal["decimal mark", "date order", "percent", "dash", "hours or minutes"]

_FIRST_ROWS = 1000
_REPEATS = 4


class ColumnBuilder(Struct):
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
            is_kept = np.ones(len(self.cells), bool)
            is_kept[rows] = False
            self.cells = self.cells.filter(is_kept)
            self.na_rows = _renumbered(self.na_rows[~np.isin(self.na_rows, rows)], rows)
        else:
            self.values = _without(self.values, rows)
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


def distinct_cells(cells: pl.Series) -> pl.Series:
    """Each cell at least once, for a quick look at a long column. Repeats go only if the first rows have many."""
    first = cells.head(_FIRST_ROWS)
    return cells.unique() if len(cells) > len(first) > _REPEATS * first.n_unique() else cells


def _without(values: Floats, rows: list[int]) -> Floats:
    """Moves the later values up in place, since totals are mostly last and a copy would double the memory."""
    first = rows[0]
    end = len(values) - len(rows)
    values[first:end] = np.delete(values[first:], np.subtract(rows, first))
    return values[:end]


def _renumbered(rows: Ints, dropped: list[int]) -> Ints:
    return rows - np.searchsorted(dropped, rows)

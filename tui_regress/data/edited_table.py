"""A table read through the user's edits."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits
from tui_regress.data.row_set import RowValues, find_sorted
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn

if TYPE_CHECKING:
    import polars as pl


class EditedTable(Struct, frozen=True):
    """Moved and added rows show their new values. Any noise is in `table` already, and excluded rows are still here."""

    table: Table
    edits: Edits

    @property
    def row_count(self) -> int:
        return len(self.table) + self.edits.added

    def values(self, names: Iterable[str], rows: RowChoice) -> dict[str, Floats]:
        return {name: self.column(name, rows) for name in names}

    def cell(self, name: str, row: int) -> float:
        return _read_cell(self.table.column(name).values, self.edits.cells_in(name), row)

    def column(self, name: str, rows: RowChoice) -> Floats:
        """May be a view of the table, and so must not be written to."""
        stored = self.table.column(name).values
        changes = self.edits.cells_in(name)
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self.row_count)
            if stop == start + 1:
                return np.array([_read_cell(stored, changes, start)])
            return _read_span(stored, changes, slice(start, stop))
        if len(rows) == 1:  # as a drag asks, many times for each key
            return np.array([_read_cell(stored, changes, int(rows[0]))])
        return _read_rows(stored, changes, rows)

    def text_cells(self, column: TextColumn, span: slice) -> "pl.Series":
        start, stop, _ = span.indices(self.row_count)
        cells = column.cells[start:stop]
        cells = cells.extend_constant(None, stop - start - len(cells))
        changes = self.edits.cells_in(column.name).near(slice(start, stop))
        levels = {row - start: _level(column, code) for row, code in changes.items() if start <= row < stop}
        if not levels:
            return cells
        return cells.scatter(list(levels), list(levels.values()))

    def to_table(self, names: Iterable[str]) -> Table:
        """These columns as a table of their own, with the edits written in."""
        return Table(tuple(self._whole_column(self.table.column(name)) for name in names))

    def _whole_column(self, column: Column) -> Column:
        if column.name not in self.edits.changed_columns and not self.edits.added:
            return column
        if isinstance(column, NumberColumn):
            return replace(column, values=self.column(column.name, slice(None)))
        # Fixing the order keeps each level's number, even if a level has lost its last row.
        return replace(column, cells=self.text_cells(column, slice(None)), order=column.levels)


def _level(column: TextColumn, code: float) -> str | None:
    return None if math.isnan(code) else column.levels[int(code)]


def _read_cell(stored: Floats, changes: RowValues, row: int) -> float:
    changed = changes.get(row)
    if changed is not None:
        return changed
    return float(stored[row]) if row < len(stored) else math.nan


def _read_span(stored: Floats, changes: RowValues, span: slice) -> Floats:
    nearby = changes.near(span) if changes.rows else changes
    if not nearby.rows and span.stop <= len(stored):
        return stored[span]
    values = np.full(span.stop - span.start, np.nan)
    values[: len(stored[span])] = stored[span]
    rows = nearby.rows.to_array()
    is_inside = (rows >= span.start) & (rows < span.stop)
    values[rows[is_inside] - span.start] = nearby.values()[is_inside]
    return values


def _read_rows(stored: Floats, changes: RowValues, rows: Ints) -> Floats:
    values = np.full(len(rows), np.nan)
    is_stored = rows < len(stored)
    values[is_stored] = stored[rows[is_stored]]
    if changes.rows:
        is_changed, places = find_sorted(changes.rows.to_array(), rows)
        values[is_changed] = changes.values()[places]
    return values

"""What the user has done to the rows of a table. The table itself is never copied or written."""

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import tick
from tui_regress.base.records import replace
from tui_regress.data.row_set import NO_ROWS, RowSet, RowValues
from tui_regress.data.table import NumberColumn, Table

_NO_VALUES = RowValues()


class Noise(Struct, frozen=True):
    """One dose of normal noise for a column."""

    column: str
    size: float  # the standard deviation
    relative: bool  # multiplies in place of adding, so that positive values keep their logarithms

    def added_to(self, values: Floats, normals: Floats) -> Floats:
        if self.relative:
            return values * np.exp(self.size * normals)
        return values + self.size * normals


class Edits(Struct, frozen=True):
    """A category's value is the number of its level. Added rows follow the table's own."""

    excluded: RowSet = NO_ROWS
    changed: RowSet = NO_ROWS  # moved and added rows: those that have a value in `cells`
    cells: tuple[tuple[str, RowValues], ...] = ()  # the new values, by column, in order of name
    added: int = 0
    noise: tuple[Noise, ...] = ()

    @staticmethod
    def of_cells(cells: Iterable[tuple[int, str, float]]) -> "Edits":
        """From (row, column, value), many at once."""
        by_column: dict[str, dict[int, float]] = {}
        for row, column, value in cells:
            by_column.setdefault(column, {})[row] = value
        columns = tuple(
            (column, RowValues.of(np.fromiter(values, np.intp), np.fromiter(values.values(), np.float64)))
            for column, values in sorted(by_column.items())
        )
        changed = RowSet.of(row for values in by_column.values() for row in values)
        return Edits(changed=changed, cells=columns)

    @property
    def moved_count(self) -> int:
        return len(self.changed) - self.added

    @property
    def changed_columns(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.cells)

    def cells_in(self, column: str) -> RowValues:
        for name, values in self.cells:
            if name == column:
                return values
        return _NO_VALUES

    def with_cells(self, row: int, values: Mapping[str, float]) -> "Edits":
        columns = dict(self.cells)
        for name, value in values.items():
            columns[name] = self.cells_in(name).with_value(row, value)
        return self._with_columns(row, columns)

    def without_cells(self, row: int, names: Iterable[str]) -> "Edits":
        """These cells have the table's own values again."""
        columns = dict(self.cells)
        for name in names:
            columns[name] = self.cells_in(name).without_row(row)
        return self._with_columns(row, columns)

    def with_added_row(self, row: int, values: Mapping[str, float]) -> "Edits":
        return replace(self.with_cells(row, values), added=self.added + 1)

    def with_exclusion_toggled(self, row: int) -> "Edits":
        if row in self.excluded:
            return replace(self, excluded=self.excluded.without_row(row))
        return replace(self, excluded=self.excluded.with_row(row))

    def with_noise(self, noise: Noise) -> "Edits":
        """Moved and added points get the noise too. Their values are edits, so it is added to them here."""
        moved = self.cells_in(noise.column)
        columns = dict(self.cells)
        if moved.rows:
            normals = np.random.default_rng(len(self.noise)).normal(size=len(moved.rows))
            columns[noise.column] = RowValues.of(moved.rows.to_array(), noise.added_to(moved.values(), normals))
        return replace(self, cells=tuple(columns.items()), noise=(*self.noise, noise))

    def _with_columns(self, row: int, columns: dict[str, RowValues]) -> "Edits":
        """`columns` differ from the present ones in this row alone."""
        cells = tuple((name, columns[name]) for name in sorted(columns) if columns[name].rows)
        is_changed = any(row in values.rows for _, values in cells)
        changed = self.changed.with_row(row) if is_changed else self.changed.without_row(row)
        return replace(self, cells=cells, changed=changed)


def noisy_table(table: Table, noise: Iterable[Noise], seed: int = 1) -> Table:
    # numpy has frozen this generator, so saved work gets the same noise in every release.
    random = np.random.RandomState(seed)
    columns = {column.name: column for column in table.columns}
    for dose in noise:
        tick(0.5)
        column = columns[dose.column] if dose.column in columns else table.column(dose.column)
        if isinstance(column, NumberColumn):
            values = dose.added_to(column.values, random.randn(len(table)))
            columns[column.name] = replace(column, values=values)
    return replace(table, columns=tuple(columns.values()))

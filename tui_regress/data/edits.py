"""Changes laid over a table, which itself is never copied or written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import tick
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Noise:
    column: str
    size: float  # the standard deviation
    relative: bool  # multiplies in place of adding, so that positive values keep their logarithms

    def added_to(self, values: Floats, normals: Floats) -> Floats:
        return values * np.exp(self.size * normals) if self.relative else values + self.size * normals


@dataclass(frozen=True)
class Edits:
    excluded: frozenset[int] = frozenset()
    cells: frozenset[tuple[int, str, float]] = frozenset()  # (row, column, value), for moved and added rows
    added: int = 0
    noise: tuple[Noise, ...] = ()

    @cached_property
    def changed(self) -> frozenset[int]:
        return frozenset(row for row, _, _ in self.cells)

    @cached_property
    def by_column(self) -> dict[str, dict[int, float]]:
        columns: dict[str, dict[int, float]] = {}
        for row, column, value in self.cells:
            columns.setdefault(column, {})[row] = value
        return columns

    def with_cells(self, row: int, values: Mapping[str, float]) -> "Edits":
        others = (cell for cell in self.cells if cell[0] != row or cell[1] not in values)
        return replace(self, cells=frozenset([*others, *((row, name, float(v)) for name, v in values.items())]))


def with_noise(table: Table, noise: Iterable[Noise], seed: int = 1) -> Table:
    # numpy has frozen this generator, so saved work gets the same noise in every release.
    random, columns = np.random.RandomState(seed), {column.name: column for column in table.columns}
    for layer in noise:
        tick(0.5)
        column = table.column(layer.column) if layer.column not in columns else columns[layer.column]
        if isinstance(column, NumberColumn):
            columns[column.name] = replace(column, values=layer.added_to(column.values, random.randn(len(table))))
    return replace(table, columns=tuple(columns.values()))


@dataclass(frozen=True)
class Edited:
    """A table, with its noise already in it, seen through the moves and additions of `edits`."""

    table: Table
    edits: Edits

    @property
    def count(self) -> int:
        return len(self.table) + self.edits.added

    def values(self, names: Iterable[str], rows: slice | Ints) -> dict[str, Floats]:
        return {name: self.column(name, rows) for name in names}

    def cell(self, name: str, row: int) -> float:
        return float(self.column(name, slice(row, row + 1))[0])

    def column(self, name: str, rows: slice | Ints) -> Floats:
        stored, changes = self.table.column(name).values, self.edits.by_column.get(name, {})
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self.count)
            here = {row - start: value for row, value in changes.items() if start <= row < stop}
            if not here and stop <= len(stored):
                return stored[rows]
            values = np.concatenate([stored[rows], np.full(stop - start - len(stored[rows]), np.nan)])
            values[list(here)] = list(here.values())
            return values
        values, within = np.full(len(rows), np.nan), rows < len(stored)
        values[within] = stored[rows[within]]
        for row, value in changes.items():
            values[rows == row] = value
        return values

    def materialised(self, names: Iterable[str]) -> Table:
        """These columns as a table of their own, with the edits written in."""
        return Table(tuple(self._written(self.table.column(name)) for name in names))

    def text_cells(self, column: TextColumn, span: slice) -> "pl.Series":
        start, stop, _ = span.indices(self.count)
        cells = column.cells[start:stop]
        cells = cells.extend_constant(None, stop - start - len(cells))
        changes = self.edits.by_column.get(column.name, {})
        rows = sorted(row for row in changes if start <= row < stop)
        if not rows:
            return cells
        return cells.scatter([row - start for row in rows], [column.levels[int(changes[row])] for row in rows])

    def _written(self, column: Column) -> Column:
        if column.name not in self.edits.by_column and not self.edits.added:
            return column
        if isinstance(column, NumberColumn):
            return replace(column, values=self.column(column.name, slice(None)))
        # The same codes as before, even for a level that has lost its last row.
        return replace(column, cells=self.text_cells(column, slice(None)), order=column.levels)

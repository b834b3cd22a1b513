"""Gathering a table's columns block by block. Bare numbers are converted as they arrive, and other cells are kept.

Each step takes many columns at once, so that a wide table costs little more than a long one.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Ints
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.grid import Block
from tui_regress.files.numbers import MarkVotes, plain_numbers
from tui_regress.files.row_lines import RowLines


@dataclass
class ColumnPlan:
    """How a column is to be read, going by its first rows."""

    name: str
    position: int
    as_text: bool
    is_numeric: bool = False  # whether its bare numbers are converted as they arrive
    mark: str | None = None
    votes: MarkVotes = field(default_factory=MarkVotes)


class _OtherCells(NamedTuple):
    """Cells of numeric columns that are not bare numbers."""

    cells: pl.Series
    positions: Ints
    rows: Ints


class ConvertedBlock(NamedTuple):
    lines: RowLines
    values: dict[int, Floats]  # by position
    other_cells: list[_OtherCells]
    texts: dict[int, pl.Series]


class ColumnPieces:
    def __init__(self, plans: Sequence[ColumnPlan], expected_rows: int) -> None:
        self.row_count = 0
        self._plans = plans
        self._numeric_by_mark: dict[str | None, list[int]] = defaultdict(list)
        for plan in plans:
            if plan.is_numeric:
                self._numeric_by_mark[plan.mark].append(plan.position)
        # Room that is never written takes no memory.
        self._values = {plan.position: np.empty(expected_rows) for plan in plans if plan.is_numeric}
        self._texts: dict[int, list[pl.Series]] = {plan.position: [] for plan in plans if not plan.is_numeric}
        self._other_cells = [_OtherCells(pl.Series(dtype=pl.String), np.empty(0, np.intp), np.empty(0, np.intp))]
        self._lines: list[RowLines] = []

    def convert(self, block: Block) -> ConvertedBlock:
        """Changes nothing, so any thread can do it."""
        columns = block.cells.get_columns()
        values = {}
        for position in self._values:
            if columns[position].dtype != pl.String:
                values[position] = columns[position].rechunk().to_numpy()
        other_cells = []
        for mark, numeric in self._numeric_by_mark.items():
            positions = [position for position in numeric if position not in values]
            if not positions:
                continue
            cells = pl.concat([columns[position] for position in positions], rechunk=False)
            numbers = plain_numbers(cells, mark)
            values.update(zip(positions, numbers.to_numpy().reshape(len(positions), -1), strict=True))
            if numbers.null_count() > cells.null_count():
                found = (numbers.is_null() & cells.is_not_null()).arg_true()
                which, rows = np.divmod(found.to_numpy().astype(np.intp), len(block))
                other_cells.append(_OtherCells(cells.gather(found).str.strip_chars(), np.take(positions, which), rows))
        texts = {position: columns[position].cast(pl.String).str.strip_chars() for position in self._texts}
        return ConvertedBlock(RowLines.of(block.lines), values, other_cells, texts)

    def add(self, block: ConvertedBlock) -> None:
        start = self.row_count
        end = start + len(block.lines)
        for position, values in block.values.items():
            if end > len(self._values[position]):
                larger = np.empty(2 * end)
                larger[:start] = self._values[position][:start]
                self._values[position] = larger
            self._values[position][start:end] = values
        for position, cells in block.texts.items():
            self._texts[position].append(cells)
        self._other_cells += [other._replace(rows=other.rows + start) for other in block.other_cells]
        self._lines.append(block.lines)
        self.row_count = end

    def lines(self) -> RowLines:
        return RowLines.joined(self._lines)

    def hand_over(self) -> list[ColumnBuilder]:
        """Lets go of the pieces, so that the builders can free them."""
        other = self._other_cells_by_position()
        builders = []
        for plan in self._plans:
            if plan.is_numeric:
                start, stop = np.searchsorted(other.positions, [plan.position, plan.position + 1]).tolist()
                values = self._values.pop(plan.position)[: self.row_count]
                builder = ColumnBuilder(plan.name, "number", other.cells[start:stop], other.rows[start:stop], values)
            else:
                builder = ColumnBuilder(plan.name, "text", pl.concat(self._texts.pop(plan.position), rechunk=False))
            builders.append(builder)
        return builders

    def _other_cells_by_position(self) -> _OtherCells:
        cells, positions, rows = zip(*self._other_cells, strict=True)
        self._other_cells = []
        all_positions = np.concatenate(positions)
        order = np.argsort(all_positions, kind="stable")
        return _OtherCells(pl.concat(cells).gather(order), all_positions[order], np.concatenate(rows)[order])

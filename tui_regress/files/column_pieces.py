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
from tui_regress.files import limits
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.grid import Block
from tui_regress.files.numbers import MarkVotes, copy_numbers, plain_numbers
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


class Placed(NamedTuple):
    """A block, and the room that is set aside for its numbers."""

    block: Block
    first_row: int
    room: dict[int, Floats]  # by position


class Converted(NamedTuple):
    """What is left of a block once its numbers are in place."""

    lines: RowLines
    other_cells: list[_OtherCells]
    texts: dict[int, pl.Series]


class ColumnPieces:
    """Each block goes through `place`, `convert` and `add`. Any thread can convert; the others go in order."""

    def __init__(self, plans: Sequence[ColumnPlan], expected_rows: int) -> None:
        self._plans = plans
        self._expected_rows = expected_rows
        self._row_count = 0
        self._numeric_by_mark: dict[str | None, list[int]] = defaultdict(list)
        for plan in plans:
            if plan.is_numeric:
                self._numeric_by_mark[plan.mark].append(plan.position)
        self._arrays: dict[int, list[Floats]] = {plan.position: [] for plan in plans if plan.is_numeric}
        self._used = 0  # rows of each column's last array
        self._size = 0
        self._texts: dict[int, list[pl.Series]] = {plan.position: [] for plan in plans if not plan.is_numeric}
        self._other_cells = [_OtherCells(pl.Series(dtype=pl.String), np.empty(0, np.intp), np.empty(0, np.intp))]
        self._lines: list[RowLines] = []

    def place(self, block: Block) -> Placed:
        first_row = self._row_count
        self._row_count += len(block)
        limits.check_shape(self._row_count, len(self._plans))
        if self._used + len(block) > self._size:
            self._start_arrays(max(self._expected_rows, self._row_count))
        span = slice(self._used, self._used + len(block))
        self._used = span.stop
        return Placed(block, first_row, {position: arrays[-1][span] for position, arrays in self._arrays.items()})

    def _start_arrays(self, size: int) -> None:
        for arrays in self._arrays.values():
            if arrays:
                arrays[-1] = arrays[-1][: self._used]
            arrays.append(np.empty(size))  # room that is never written takes no memory
        self._used = 0
        self._size = size

    def convert(self, placed: Placed) -> Converted:
        block = placed.block
        columns = block.cells.get_columns()
        other_cells = []
        for mark, numeric in self._numeric_by_mark.items():
            unparsed = {}
            for position in numeric:
                if columns[position].dtype == pl.String:
                    unparsed[position] = columns[position]
                else:
                    copy_numbers(columns[position], placed.room[position])
            if unparsed:
                other_cells += _convert_numbers(unparsed, mark, placed)
        texts = {position: columns[position].cast(pl.String).str.strip_chars() for position in self._texts}
        return Converted(RowLines.of(block.lines), other_cells, texts)

    def add(self, block: Converted) -> None:
        for position, cells in block.texts.items():
            self._texts[position].append(cells)
        self._other_cells += block.other_cells
        self._lines.append(block.lines)

    def lines(self) -> RowLines:
        return RowLines.joined(self._lines)

    def hand_over(self) -> list[ColumnBuilder]:
        """Lets go of the pieces, so that the builders can free them."""
        other = self._other_cells_by_position()
        builders = []
        for plan in self._plans:
            if plan.is_numeric:
                start, stop = np.searchsorted(other.positions, [plan.position, plan.position + 1]).tolist()
                values = self._take_values(plan.position)
                builder = ColumnBuilder(plan.name, "number", other.cells[start:stop], other.rows[start:stop], values)
            else:
                builder = ColumnBuilder(plan.name, "text", pl.concat(self._texts.pop(plan.position), rechunk=False))
            builders.append(builder)
        return builders

    def _take_values(self, position: int) -> Floats:
        *full, last = self._arrays.pop(position)
        return np.concatenate([*full, last[: self._used]]) if full else last[: self._used]

    def _other_cells_by_position(self) -> _OtherCells:
        cells, positions, rows = zip(*self._other_cells, strict=True)
        self._other_cells = []
        all_positions = np.concatenate(positions)
        order = np.argsort(all_positions, kind="stable")
        return _OtherCells(pl.concat(cells).gather(order), all_positions[order], np.concatenate(rows)[order])


def _convert_numbers(columns: dict[int, pl.Series], mark: str | None, placed: Placed) -> list[_OtherCells]:
    positions = list(columns)
    cells = pl.concat(columns.values(), rechunk=False)
    numbers = plain_numbers(cells, mark)
    for position, values in zip(positions, numbers.to_numpy().reshape(len(positions), -1), strict=True):
        placed.room[position][:] = values
    if numbers.null_count() == cells.null_count():
        return []
    found = (numbers.is_null() & cells.is_not_null()).arg_true()
    which, rows = np.divmod(found.to_numpy().astype(np.intp), len(placed.block))
    return [_OtherCells(cells.gather(found).str.strip_chars(), np.take(positions, which), rows + placed.first_row)]

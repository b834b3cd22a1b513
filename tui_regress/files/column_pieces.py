"""Gathering a table's columns block by block. Bare numbers are converted as they arrive, and other cells are kept.

Each step takes many columns at once, so that a wide table costs little more than a long one.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from msgspec import Struct, field

from tui_regress.base.arrays import Floats, Ints
from tui_regress.files import limits
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.grid import Block, no_lines, spell_for_reading
from tui_regress.files.numbers import MarkVotes, copy_numbers, plain_numbers
from tui_regress.files.row_lines import RowLines


class ColumnPlan(Struct):
    """How a column is to be read, going by its first rows."""

    name: str
    position: int
    as_text: bool
    is_numeric: bool = False  # whether its bare numbers are converted as they arrive
    keeps_empty_cells: bool = False  # as text, for --zero to find
    mark: str | None = None
    votes: MarkVotes = field(default_factory=MarkVotes)


class _Cells(Struct, frozen=True):
    """Those of one column in one block that have not become numbers."""

    texts: pl.Series
    rows: Ints  # where they belong, unless in a text column


class Placed(Struct, frozen=True):
    """A block, and the room that is set aside for its numbers."""

    block: Block
    first_row: int
    room: dict[int, Floats]  # by position


class Converted(Struct, frozen=True):
    """What is left of a block once its numbers are in place."""

    lines: RowLines
    cells: dict[int, _Cells]  # by position


class ColumnPieces:
    """Each block goes through `place`, `convert` and `add`. Any thread can convert; the others go in order."""

    def __init__(self, plans: Sequence[ColumnPlan], expected_rows: int) -> None:
        self._plans = plans
        self._expected_rows = expected_rows
        self._row_count = 0
        self._arrays: dict[int, list[Floats]] = {plan.position: [] for plan in plans if plan.is_numeric}
        self._used = 0  # rows of each column's last array
        self._size = 0
        self._cells = [[_Cells(pl.Series(dtype=pl.String), no_lines())] for _ in plans]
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
        columns = placed.block.cells.get_columns()
        cells = {}
        unparsed_by_mark: dict[str | None, dict[int, pl.Series]] = defaultdict(dict)
        for plan, column in zip(self._plans, columns, strict=True):
            if not plan.is_numeric:
                cells[plan.position] = _Cells(_as_text(column), no_lines())
            elif column.dtype == pl.String:
                unparsed_by_mark[plan.mark][plan.position] = column.fill_null("") if plan.keeps_empty_cells else column
            else:
                copy_numbers(column, placed.room[plan.position])
        for mark, unparsed in unparsed_by_mark.items():
            cells |= _convert_numbers(unparsed, mark, placed)
        return Converted(RowLines.of(placed.block.lines), cells)

    def add(self, block: Converted) -> None:
        for position, cells in block.cells.items():
            self._cells[position].append(cells)
        self._lines.append(block.lines)

    def lines(self) -> RowLines:
        return RowLines.joined(self._lines)

    def hand_over(self) -> list[ColumnBuilder]:
        """Lets go of the pieces, so that the builders can free them."""
        builders = []
        for plan, pieces in zip(self._plans, self._cells, strict=True):
            cells = pl.concat([piece.texts for piece in pieces], rechunk=False)
            if plan.is_numeric:
                rows = np.concatenate([piece.rows for piece in pieces])
                builders.append(ColumnBuilder(plan.name, "number", cells, rows, self._take_values(plan.position)))
            else:
                builders.append(ColumnBuilder(plan.name, "text", cells))
            pieces.clear()
        return builders

    def _take_values(self, position: int) -> Floats:
        *full, last = self._arrays.pop(position)
        return np.concatenate([*full, last[: self._used]]) if full else last[: self._used]


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column.str.strip_chars()
    return pl.Series([spell_for_reading(value, None) for value in column], dtype=pl.String)


def _convert_numbers(columns: dict[int, pl.Series], mark: str | None, placed: Placed) -> dict[int, _Cells]:
    """Returns the cells that are not bare numbers."""
    height = len(placed.block)
    cells = pl.concat(columns.values(), rechunk=False)
    numbers = plain_numbers(cells, mark)
    for position, values in zip(columns, numbers.to_numpy().reshape(-1, height), strict=True):
        placed.room[position][:] = values
    if numbers.null_count() == cells.null_count():
        return {}

    is_unread = numbers.is_null() & cells.is_not_null()
    texts = cells.filter(is_unread).str.strip_chars().rechunk()
    places = is_unread.arg_true().to_numpy().astype(np.intp)
    bounds = np.searchsorted(places, height * np.arange(len(columns) + 1)).tolist()
    rows = places % height + placed.first_row
    unread = {}
    for position, (start, stop) in zip(columns, pairwise(bounds), strict=True):
        if start < stop:
            unread[position] = _Cells(texts.slice(start, stop - start), rows[start:stop])
    return unread

"""The data as edited, as CSV. Cells that nobody touched come out as they went in."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.errors import InputError
from tui_regress.base.text import printable
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits
from tui_regress.data.table import ROW_NUMBER, Column, NumberColumn, TextColumn
from tui_regress.files.source import Dataset
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.model import Model
from tui_regress.report.cell_spelling import Spelling, plain_spelling, spelling_like, usual_decimal_mark
from tui_regress.report.csv_parts import (
    TERMINAL_CONTROLS,
    could_hold_formulas,
    csv_pieces,
    status_column,
    without_formulas,
)
from tui_regress.storage.loading import read_content

_ONLY_DASHES = r"^\s*-+\s*$"  # stands for missing or zero, and is no formula


def edited_data_csv(model: Model) -> Iterator[bytes]:
    """Every row and column, and a last column that says what became of the row."""
    cells = _EditedCells(model.request.data, edited_data(model.request))
    headings = _headings([*(column.name for column in cells.columns), "status"])

    def frame_of(span: slice) -> pl.DataFrame:
        columns = [*(cells.read(column, span) for column in cells.columns), status_column(model, span)]
        return pl.DataFrame(dict(zip(headings, columns, strict=True)))

    return csv_pieces(model.row_count, frame_of)


def extended_csv(data: Dataset, figures: Mapping[str, Floats]) -> Iterator[bytes]:
    """Data that has no edits, with further columns. Those keep their names, if the data has the same ones."""
    cells = _EditedCells(data, EditedTable(data.table, Edits()))
    own_headings = _headings([*figures, *(column.name for column in cells.columns)])[len(figures) :]

    def frame_of(span: slice) -> pl.DataFrame:
        columns = {
            heading: cells.read(column, span) for heading, column in zip(own_headings, cells.columns, strict=True)
        }
        columns |= {name: pl.Series(values[span], nan_to_null=True) for name, values in figures.items()}
        return pl.DataFrame(columns).with_columns(pl.col(pl.String).str.replace_all(TERMINAL_CONTROLS, " "))

    return csv_pieces(len(data.table), frame_of)


class _EditedCells:
    """The text of every cell: the source's own where it is untouched, and otherwise its new value."""

    def __init__(self, source: Dataset, edited: EditedTable) -> None:
        self._data = edited
        self._table = source.table
        self._edits = edited.edits
        self._originals = _original_cells(source)
        self._noisy_names = {noise.column for noise in self._edits.noise}
        self._edited_names = self._noisy_names | set(self._edits.changed_columns)
        self.columns = list(self._table.columns)
        if ROW_NUMBER in self._edited_names and all(column.name != ROW_NUMBER for column in self.columns):
            self.columns.insert(0, self._table.column(ROW_NUMBER))

    def read(self, column: Column, span: slice) -> pl.Series:
        if column.name not in self._originals:
            return _guarded(self._from_values(column, span), self._holds_number(column, span))
        cells = self._originals[column.name][span]
        added_count = span.stop - span.start - len(cells)
        cells = cells.extend_constant(None, added_count)
        if column.name in self._edited_names:
            cells = self._from_values(column, span).zip_with(pl.Series(self._is_edited(column, span)), cells)
        return _guarded(cells, self._holds_number(column, span))

    def _from_values(self, column: Column, span: slice) -> pl.Series:
        if isinstance(column, TextColumn):
            return self._data.text_cells(column, span)
        return self._spelling(column).cells(self._data.column(column.name, span))

    def _spelling(self, column: NumberColumn) -> Spelling:
        if column.name not in self._originals:
            return plain_spelling(column)
        return spelling_like(column, self._originals[column.name], self._usual_mark)

    @cached_property
    def _usual_mark(self) -> str:
        return usual_decimal_mark(self._table, self._originals)

    def _is_edited(self, column: Column, span: slice) -> Mask:
        is_retyped = self._edits.cells_in(column.name).rows.contains_each(np.arange(span.start, span.stop))
        if column.name in self._noisy_names:
            return is_retyped | self._holds_number(column, span)
        return is_retyped

    def _holds_number(self, column: Column, span: slice) -> Mask:
        if isinstance(column, TextColumn):
            return np.zeros(span.stop - span.start, bool)
        return np.isfinite(self._data.column(column.name, span))


def _original_cells(data: Dataset) -> dict[str, pl.Series]:
    """By column. Empty for built-in data, whose cells are written from their values."""
    if data.frame is not None:
        from tui_regress.files.original import original_cells_of_frame

        columns = original_cells_of_frame(data.frame)
    elif data.source.kind in ("file", "pipe"):
        columns = _cells_as_read(data)
    else:
        return {}
    return {column.name: cells for column, cells in zip(data.table.columns, columns, strict=True)}


def _cells_as_read(data: Dataset) -> list[pl.Series]:
    from tui_regress.files.original import original_cells

    if data.can_be_read_again:
        content = read_content(data.source.name) if data.piped is None else data.piped
        columns = original_cells(content, data.source.options)
        if data.can_be_read_again:  # it may have been written during the reading
            return columns
    raise InputError(f"{data.source.title} has changed since it was read, so its cells cannot be copied as they were.")


def _guarded(cells: pl.Series, holds_number: Mask) -> pl.Series:
    """Only text is kept from running as a formula: a negative number must stay a number."""
    if holds_number.all() or not could_hold_formulas(cells.filter(~holds_number)):
        return cells
    is_plain_number = cells.cast(pl.Float64, strict=False).is_not_null()
    is_harmless = pl.Series(holds_number) | is_plain_number | cells.str.contains(_ONLY_DASHES)
    return cells.zip_with(is_harmless.fill_null(True), without_formulas(cells))


def _headings(names: list[str]) -> list[str]:
    """All different, and safe for a terminal and a spreadsheet."""
    headings: dict[str, None] = {}
    for heading in without_formulas(pl.Series([printable(name) for name in names])):
        while heading in headings:
            heading += "_" if heading else "unnamed"
        headings[heading] = None
    return list(headings)

"""Each cell's own text, so that an export can write untouched cells as they went in."""

from typing import Any

import numpy as np
import polars as pl

from tui_regress.base.progress import tick
from tui_regress.files.content import Content
from tui_regress.files.log import ReadLog
from tui_regress.files.memory import is_missing_object, masked_cells, named_arrays
from tui_regress.files.names import named_by_flag
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_with_log
from tui_regress.files.typed import cells_of_rows, spell_object


def original_cells(data: Content, options: ReadOptions) -> list[pl.Series]:
    """A String series for each column of `read_table(data, options)`, with the same name and rows.

    Null is an empty cell. This reads the file twice: once to learn which lines are rows, and once for their text.
    """
    log = ReadLog(options)
    names = [column.name for column in read_with_log(data, log).columns]
    origin = log.origin
    assert origin.cells_of_lines is not None, "every format's reader sets it"
    columns = origin.cells_of_lines(origin.lines.to_array())
    named = [_named(columns[position], name) for position, name in zip(origin.positions, names, strict=True)]
    to_fill = named_by_flag("fill", options.fill, names)
    return [cells.forward_fill() if cells.name in to_fill else cells for cells in named]


def original_cells_of_frame(data: Any) -> list[pl.Series]:
    """The same for the columns of `table_from(data)`."""
    columns = []
    for name, values in named_arrays(data).items():
        tick(0)
        columns.append(_named(_as_text(values), name))
    return columns


def _as_text(values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return cells_of_rows(values.to_frame(), np.arange(1, len(values) + 1))[0]
    cells = []
    for cell, is_masked in zip(values, masked_cells(values), strict=True):
        cells.append(None if is_masked or is_missing_object(cell) else spell_object(cell))
    return pl.Series(cells, dtype=pl.String)


def _named(cells: pl.Series, name: str) -> pl.Series:
    cells = cells.alias("")
    return cells.set((cells == "").fill_null(False), None).alias(name)

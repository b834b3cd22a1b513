"""Values that are written once for a group of rows, as merged cells come out when a sheet is saved as text."""

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.names import named_by_flag
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.row_lines import RowLines

_LEADING_COLUMNS = 3  # groups are named at the left of a table
_FIRST_ROWS = 1000
_FEWEST_GROUPS = 2
_FEWEST_EMPTY_CELLS = 3


def fill_named_columns(builders: list[ColumnBuilder], log: ReadLog) -> None:
    to_fill = named_by_flag("fill", log.options.fill, [builder.name for builder in builders])
    for builder in builders:
        if builder.name in to_fill:
            _fill_down(builder)
            log.note("each missing cell takes the value above it (--fill)", builder.name)


def settle_group_values(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> None:
    """Fill the columns that --fill names, and put a fault on any other that looks as if it needs that."""
    fill_named_columns(builders, log)
    other_rows_hold_data = any(_filled_first_rows(builder)[:2].all() for builder in builders)
    if log.options.ignores("merges") or not other_rows_hold_data:
        return
    for builder in builders[:-1][:_LEADING_COLUMNS]:
        if builder.fault is None and _is_written_once_for_each_group(builder):
            _ask(builder, lines, log)
        elif builder.kind == "date":
            break  # beside dates, even gaps are a quarterly figure among monthly ones


def _fill_down(builder: ColumnBuilder) -> None:
    if builder.kind == "text":
        builder.cells = builder.cells.forward_fill()
        builder.na_rows = builder.na_rows[:0]
    else:
        builder.values = pl.Series(builder.values, nan_to_null=True).forward_fill().to_numpy(writable=True)


def _filled_first_rows(builder: ColumnBuilder) -> Mask:
    if builder.kind == "text":
        return builder.cells.head(_FIRST_ROWS).is_not_null().to_numpy()
    return ~np.isnan(builder.values[:_FIRST_ROWS])


def _is_written_once_for_each_group(builder: ColumnBuilder) -> bool:
    """Whether the first row has a value, empty cells follow each value, and the values could name groups."""
    is_filled = _filled_first_rows(builder)
    starts = np.flatnonzero(is_filled)
    sizes = np.diff(starts)
    if len(starts) < _FEWEST_GROUPS or not is_filled[0] or sizes.min() == 1:
        return False
    if len(is_filled) - len(starts) < _FEWEST_EMPTY_CELLS:
        return False
    are_even = len(set(sizes)) == 1 and len(is_filled) - starts[-1] <= sizes[0]
    if builder.kind == "text":
        return not len(builder.na_rows) and bool(are_even or builder.cells.gather(starts).is_unique().all())
    ascend = len(starts) > _FEWEST_GROUPS and (np.diff(builder.values[starts]) > 0).all()
    return not len(builder.rows) and bool(are_even or ascend)


def _ask(builder: ColumnBuilder, lines: RowLines, log: ReadLog) -> None:
    line = lines[1]
    cause = f"{log.file.unit} {line}: an empty cell in column {quoted(builder.name)} may stand for the value above it"
    as_missing = Advice("Treat empty cells as missing", ignoring("merges"))
    advice = [Advice("Repeat each value downwards", ReadOptions(fill=(builder.name,))), as_missing]
    builder.fault = refusal(cause, log.options, advice, lines.at(range(3)).tolist(), unchecked=as_missing.flags)

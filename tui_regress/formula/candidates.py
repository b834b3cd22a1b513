"""Which columns a model may take without being told to."""

import math
import re

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.formula.lags import is_lagged

_COUNTER_WORDS = {"", "id", "idx", "index", "no", "nr", "num", "number", "obs", "observation", "case", "unnamed"}
_COUNTER_WORDS |= {"row", "rowid", "rowname", "rownames", "rownum", "record", "serial", "seq"}
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+"  # CustomerID is two


def candidates(table: Table) -> list[Column]:
    """All but indexes, labels, row counters and empty columns.

    A column that was misread stays in, so that its fault is raised and not hidden.
    """
    own = (column for column in table.columns if not column.is_index and not is_lagged(column))
    return [column for column in own if column.fault or holds_data(column)]


def dot_columns(table: Table) -> list[str]:
    return [column.name for column in candidates(table)]


def holds_data(column: Column) -> bool:
    """Not a label, a row counter or an empty column."""
    if isinstance(column, TextColumn):
        return not column.is_label and column.cells.null_count() < len(column)
    values = column.values
    if not len(values) or (math.isnan(values[0]) and np.isnan(values).all()):
        return False
    return not _is_row_counter(column.name, values)


def _is_row_counter(name: str, values: Floats) -> bool:
    if values[0] not in (0, 1) or values[-1] - values[0] != len(values) - 1:
        return False
    words = re.findall(_WORD, name) or [""]
    return words[-1].lower() in _COUNTER_WORDS and bool((np.diff(values) == 1).all())


def is_named_as_identifier(column: NumberColumn) -> bool:
    """Whole numbers under a name such as customer_id."""
    words = re.findall(_WORD, column.name)
    if not words or words[-1].lower() != "id":
        return False
    return bool(np.array_equal(column.values, np.rint(column.values), equal_nan=True))

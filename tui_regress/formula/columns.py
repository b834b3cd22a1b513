"""What a table's columns hold, as far as a formula needs to know."""

import math
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.progress import spans
from tui_regress.data.table import Column, Table, TextColumn
from tui_regress.formula.terms import Values, Variable

_COUNTER_WORDS = {"", "id", "idx", "index", "no", "nr", "num", "number", "obs", "observation", "case", "unnamed"}
_COUNTER_WORDS |= {"row", "rowid", "rowname", "rownames", "rownum", "record", "serial", "seq"}


def candidates(table: Table) -> list[Column]:
    """The columns that a model may take without being told to: not labels, row counters or empty ones.

    A faulty column stays in, so that its fault is raised and not hidden.
    """
    return [column for column in table.columns if column.fault or _holds_data(column)]


def _holds_data(column: Column) -> bool:
    if isinstance(column, TextColumn):
        return not column.is_label and column.cells.null_count() < len(column)
    values = column.values
    if not len(values) or (math.isnan(values[0]) and np.isnan(values).all()):
        return False
    return not _is_row_counter(column.name, values)


def _is_row_counter(name: str, values: Floats) -> bool:
    if values[0] not in (0, 1) or values[-1] - values[0] != len(values) - 1:
        return False
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+", name) or [""]
    return words[-1].lower() in _COUNTER_WORDS and bool((np.diff(values) == 1).all())


def values_of(table: Table, columns: Iterable[str]) -> dict[str, Floats]:
    return {name: table.column(name).values for name in columns}


def rows_of(values: Values, rows: slice | Mask) -> dict[str, Floats]:
    return {name: column[rows] for name, column in values.items()}


def row_count(values: Values) -> int:
    return len(next(iter(values.values()), ()))


def tally(variable: Variable, values: Values, rows: Mask | None, most: int) -> Counter[float]:
    """How many of the rows hold each finite value. Stops early on finding more than `most` values."""
    counts: Counter[float] = Counter()
    for span in spans(row_count(values)):
        piece = variable.evaluate(rows_of(values, span))
        wanted = np.isfinite(piece) if rows is None else np.isfinite(piece) & rows[span]
        found, times = np.unique(piece[wanted], return_counts=True)
        counts.update(dict(zip(found[: most + 1].tolist(), times[: most + 1].tolist(), strict=True)))
        if len(counts) > most:
            break
    return counts

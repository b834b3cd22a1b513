"""The values of a table's columns, by name."""

from collections.abc import Iterable, Mapping

from tui_regress.base.arrays import Floats, Mask
from tui_regress.data.table import Table

Values = Mapping[str, Floats]  # arrays of one length


def values_of(table: Table, columns: Iterable[str]) -> dict[str, Floats]:
    return {name: table.column(name).values for name in columns}


def rows_of(values: Values, rows: slice | Mask) -> dict[str, Floats]:
    return {name: column[rows] for name, column in values.items()}


def row_count(values: Values) -> int:
    return len(next(iter(values.values()), ()))

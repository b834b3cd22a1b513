"""A table that the user types in. It has no file, so this value is the data itself."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn, loosely

MOST_ROWS = 10_000
MOST_COLUMNS = 20
LONGEST_NAME = 100  # of a column or a row

NAME_COLUMN = "name"


class TypedRow(NamedTuple):
    name: str  # empty if it has none
    values: tuple[float | None, ...]  # None is missing


class TypedRows(Struct, frozen=True):
    columns: tuple[str, ...]  # of numbers; the last is the first model's response
    rows: tuple[TypedRow, ...] = ()
    has_names: bool = False  # it stays once a row has had one, since a filter or a formula may use the column

    def __post_init__(self) -> None:
        if not 2 <= len(self.columns) <= MOST_COLUMNS:
            raise InputError(f"Name 2 to {MOST_COLUMNS} columns of numbers, with commas between, such as span,height")
        if not all(0 < len(name) <= LONGEST_NAME and name.isprintable() for name in self.columns):
            raise InputError(f"Each column needs a name of 1 to {LONGEST_NAME} printable characters.")
        if len({loosely(name) for name in (NAME_COLUMN, *self.columns)}) <= len(self.columns):
            raise InputError(f"The columns need different names, and {NAME_COLUMN!r} is kept for the rows' names.")
        if len(self.rows) > MOST_ROWS:
            raise InputError(f"A typed table holds up to {MOST_ROWS:,} rows. Save more as a file, and open that.")
        if any(len(row.values) != len(self.columns) for row in self.rows):
            raise InputError("Each row needs a value for each column.")

    def with_rows(self, rows: Iterable[TypedRow]) -> "TypedRows":
        """In place of those that it has."""
        rows = tuple(rows)
        return replace(self, rows=rows, has_names=self.has_names or any(row.name for row in rows))

    def to_table(self) -> Table:
        columns: list[Column] = []
        if self.has_names:
            import polars as pl

            names = pl.Series([row.name or None for row in self.rows], dtype=pl.String)
            columns.append(TextColumn(NAME_COLUMN, names, names_rows=True))
        for index, name in enumerate(self.columns):
            values = [math.nan if row.values[index] is None else row.values[index] for row in self.rows]
            columns.append(NumberColumn(name, np.array(values, np.float64)))
        return Table(tuple(columns), reading=(("kept", "in the saved exploration and its automatic copy: no file"),))


def empty_table(text: str) -> TypedRows:
    """From names such as `span,height`. Any row can have a name, so a column called `name` need not be asked for."""
    names = [name.strip() for name in text.split(",")] if "," in text else text.split()
    return TypedRows(tuple(name for name in names if loosely(name) != NAME_COLUMN))

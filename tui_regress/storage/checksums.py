"""Telling whether a table is the one that an exploration was saved with, and which of its rows are as they were.

Saved files hold these checksums, so how they are computed must not change.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.data.table import Column, Table, TextColumn
from tui_regress.regression.request import ModelRequest
from tui_regress.storage.schema import SavedChecksums

_MOST_ROW_CHECKSUMS = 2000
_LEADING_COLUMNS = 30  # a row's checksum covers these, and the model's
_FINGERPRINT_LENGTH = 32
_ROW_CHECKSUM_LENGTH = 6  # short, so that a row's values cannot be found by trying them all
_ROWS_PER_SPAN = 1 << 18


@cached(keep=2)
def fingerprint(table: Table) -> str:
    """Of the values as read, so that saving the file again in another layout does not count as a change."""
    digest = hashlib.sha256()
    for column in table.columns:
        level_order = column.order if isinstance(column, TextColumn) else ()
        digest.update("\0".join([column.name, *level_order, ""]).encode(errors="replace"))
        for span in spans(len(table), _ROWS_PER_SPAN):
            if isinstance(column, TextColumn):
                digest.update(column.cells[span].fill_null("\1").str.join("\0").item().encode())
            else:
                digest.update(column.values[span].astype("<f8").tobytes())
    return digest.hexdigest()[:_FINGERPRINT_LENGTH]


def _row_checksum(columns: Sequence[Column], row: int) -> str:
    cells = [column.cells[row] if isinstance(column, TextColumn) else float(column.values[row]) for column in columns]
    return hashlib.sha256(repr(cells).encode()).hexdigest()[:_ROW_CHECKSUM_LENGTH]


def column_named_exactly(table: Table, name: str) -> Column | None:
    """A saved name is not matched loosely, as a typed one is."""
    try:
        column = table.column(name)
    except InputError:
        return None
    return column if column.name == name else None


def _columns_named(table: Table, names: Iterable[str]) -> list[Column]:
    columns = [column_named_exactly(table, name) for name in names]
    return [column for column in columns if column is not None]


def checksums_of(request: ModelRequest) -> SavedChecksums:
    table = request.table
    names = tuple(column.name for column in table.columns)
    checked_names = tuple(dict.fromkeys([*names[:_LEADING_COLUMNS], *request.recipe.source_columns]))
    checked_columns = _columns_named(table, checked_names)
    edited = request.edits.excluded.with_rows(request.edits.changed.to_array()).to_array()
    rows = edited[edited < len(table)][:_MOST_ROW_CHECKSUMS].tolist()
    return SavedChecksums(
        fingerprint=fingerprint(table),
        row_count=len(table),
        column_names=names,
        row_checksum_columns=checked_names,
        row_checksums={row + 1: _row_checksum(checked_columns, row) for row in rows},
    )


class DataMatch(Struct, frozen=True, dict=True):
    """A table as it is now, against the checksums of a table as it was."""

    saved: SavedChecksums
    table: Table

    @cached_property
    def new_names(self) -> Mapping[str, str]:
        """By old name, where a column has gone and one with a new name stands in its place."""
        old_names = self.saved.column_names
        names = [column.name for column in self.table.columns]
        gone = set(old_names) - set(names)
        come = set(names) - set(old_names)
        return {old: new for old, new in zip(old_names, names, strict=False) if old in gone and new in come}

    @cached_property
    def saved_table(self) -> Table | None:
        """The table as it was, if all that has happened since is that columns were renamed or rows appended."""
        count = self.saved.row_count
        if count > len(self.table):
            return None
        table = self._under_old_names
        if count < len(table):
            table = Table(tuple(_first_rows(column, count) for column in table.columns))
        return table if fingerprint(table) == self.saved.fingerprint else None

    @property
    def is_same(self) -> bool:
        return self.saved_table is self.table

    @property
    def is_related(self) -> bool:
        """Whether there is any evidence that this is the same data, changed or not."""
        return self.saved_table is not None or any(self.row_now(number) is not None for number in self._checked_rows)

    def row_now(self, number: int) -> int | None:
        """The index that the row of this number has now; None if it is not known to be the same row."""
        if number > self.saved.row_count:  # an added row, which follows the table's own
            return len(self.table) + number - self.saved.row_count - 1
        if self.saved_table is not None:
            return number - 1
        if number <= len(self.table) and number in self.saved.row_checksums:
            is_unchanged = _row_checksum(self._checked_columns, number - 1) == self.saved.row_checksums[number]
            return number - 1 if is_unchanged else None
        return None

    @property
    def _checked_rows(self) -> list[int]:
        return [number for number in self.saved.row_checksums if 1 <= number <= self.saved.row_count]

    @cached_property
    def _checked_columns(self) -> list[Column]:
        return _columns_named(self._under_old_names, self.saved.row_checksum_columns)

    @cached_property
    def _under_old_names(self) -> Table:
        if not self.new_names:
            return self.table
        old_names = {new: old for old, new in self.new_names.items()}
        return Table(tuple(replace(each, name=old_names.get(each.name, each.name)) for each in self.table.columns))


def _first_rows(column: Column, count: int) -> Column:
    if isinstance(column, TextColumn):
        return replace(column, cells=column.cells[:count])
    return replace(column, values=column.values[:count])

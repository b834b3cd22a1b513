"""A table of named, read-only columns. Rows are indexed from 0 and shown to users from 1."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.text import listed

if TYPE_CHECKING:
    import polars as pl

ROW_NUMBER = "row"

_FIRST_ROWS = 1000
_LONGEST_COMPARED_NAME = 200
_LEAST_LIKENESS = 0.6  # of a name that is suggested for a mistyped one, from 0 to 1
_LIKENESS_OF_A_PART = 0.7
_MOST_SUGGESTIONS = 3
_MOST_LISTED_NAMES = 8


class NumberColumn(Struct, frozen=True, eq=False):
    """Numbers, or dates as days since 1970. NaN is missing."""

    name: str
    values: Floats
    kind: Literal["number", "date"] = "number"
    fault: InputError | None = None  # raised only if a model uses the column
    is_index: bool = False  # R's row names or a pandas index, which a model takes only by name
    relative_precision: float = 0.0  # the rounding of the type it was stored in, if that is coarser than a double

    def __len__(self) -> int:
        return len(self.values)


class TextColumn(Struct, frozen=True, eq=False, dict=True):
    """Categories or labels. Null is missing."""

    name: str
    cells: pl.Series
    kind: Literal["text"] = "text"
    fault: InputError | None = None
    order: tuple[str, ...] = ()  # of the levels, where the data comes with one
    is_index: bool = False
    names_rows: bool = False  # it is known to, even if names repeat or are missing

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def level_count(self) -> int:
        filled = self.cells.drop_nulls()
        if not self._repeats_early and _hashes_all_differ(filled):
            return len(filled)
        return filled.n_unique()

    @cached_property
    def _repeats_early(self) -> bool:
        first = self.cells.head(_FIRST_ROWS).drop_nulls()
        return first.n_unique() < len(first)

    @cached_property
    def levels(self) -> tuple[str, ...]:
        return self.order or tuple(self._level_cells.to_list())

    @cached_property
    def _level_cells(self) -> pl.Series:
        """`levels` without a Python string for each, which is slow where every row has its own."""
        import polars as pl

        if self.order:
            return pl.Series(self.order, dtype=pl.String)
        return _in_order(self.cells.drop_nulls().unique().cast(pl.String))

    def positions_of(self, names: Sequence[str]) -> dict[str, int]:
        """In `levels`, for those of the names that are there."""
        positions = self._level_cells.is_in(list(names)).arg_true()
        return dict(zip(self._level_cells.gather(positions), positions, strict=True))

    @cached_property
    def values(self) -> Floats:
        """Each cell's position in `levels`, so that a model can treat all columns alike."""
        import polars as pl

        return np.asarray(self.cells.cast(pl.Enum(self._level_cells)).to_physical().cast(pl.Float64).to_numpy())

    @cached_property
    def is_label(self) -> bool:
        """Whether the values all differ. A look at the first rows settles most columns."""
        if self.names_rows:
            return True
        if self._repeats_early:
            return False
        filled_count = len(self) - self.cells.null_count()
        return 2 * filled_count > len(self) and self.level_count == filled_count


Column = NumberColumn | TextColumn


def _hashes_all_differ(cells: pl.Series) -> bool:
    """If they do, so do the cells. For a column of identifiers, this is far quicker than counting them."""
    hashes = np.sort(cells.hash().to_numpy())
    return bool((hashes[1:] != hashes[:-1]).all())


def _in_order(names: pl.Series) -> pl.Series:
    """Sorted by `_sort_key`. Polars sorts by its first part, and only the ties are left to Python."""
    letters = names.str.to_lowercase()
    beyond_ascii = (names.str.len_bytes() != names.str.len_chars()).arg_true()
    if len(beyond_ascii):
        letters.scatter(beyond_ascii, [_sort_key(name)[0] for name in names.gather(beyond_ascii)])
    order = letters.arg_sort()
    names = names.gather(order)
    letters = letters.gather(order)
    tied = ((letters == letters.shift(1)) | (letters == letters.shift(-1))).arg_true()
    if len(tied):
        names.scatter(tied, sorted(names.gather(tied), key=_sort_key))
    return names


def _sort_key(text: str) -> tuple[str, str, str, str]:
    """R's order in an English locale: by letter, then by accent, then lower case first."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    without_accents = decomposed
    if not decomposed.isascii():
        without_accents = "".join(char for char in decomposed if not unicodedata.combining(char))
    return without_accents, decomposed, text.swapcase(), text


def loosely(name: str) -> str:
    """The name without its case, padding or typographic variants, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Table(Struct, frozen=True, eq=False, dict=True, weakref=True):
    """Columns of one length, with distinct names."""

    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what the reader skipped or assumed; every report repeats these
    reading: tuple[tuple[str, str], ...] = ()  # how the file was read, as (what, how) pairs

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def size(self) -> int:
        return len(self) * len(self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_loose_name(self) -> dict[str, list[Column]]:
        alike: dict[str, list[Column]] = {}
        for column in self.columns:
            alike.setdefault(loosely(column.name), []).append(column)
        return alike

    @cached_property
    def _row_numbers(self) -> NumberColumn:
        return NumberColumn(ROW_NUMBER, np.arange(1.0, len(self) + 1))

    @property
    def row_number_name(self) -> str:
        """That of `column(ROW_NUMBER)`, without making a column of every row's number."""
        return self.column(ROW_NUMBER).name if ROW_NUMBER in self._by_loose_name else ROW_NUMBER

    @cached_property
    def labels(self) -> TextColumn | None:
        """The first text column whose values all differ: it names the rows."""
        return next((column for column in self.columns if isinstance(column, TextColumn) and column.is_label), None)

    def label(self, row: int) -> str:
        if self.labels is None or row >= len(self):
            return ""
        return self.labels.cells[row] or ""

    def column(self, name: str) -> Column:
        """The column of that name, whatever its case and padding. Failing that, `row` is the row number."""
        if name in self._by_name:
            return self._by_name[name]
        alike = self._by_loose_name.get(loosely(name), [])
        if len(alike) == 1:
            return alike[0]
        if name == ROW_NUMBER and not alike:
            return self._row_numbers
        raise InputError(f"no column is named {name!r}; {self._suggestions(name)}")

    def _suggestions(self, name: str) -> str:
        likeness = {other: _likeness(name, other) for other in self._by_name}
        close = [other for other in likeness if likeness[other] >= _LEAST_LIKENESS]
        if not close:
            return f"the columns are {listed(map(repr, self._by_name), most=_MOST_LISTED_NAMES)}"
        closest = sorted(close, key=lambda other: likeness[other], reverse=True)[:_MOST_SUGGESTIONS]
        return f"did you mean {' or '.join(map(repr, closest))}?"


def _likeness(typed: str, real: str) -> float:
    from difflib import SequenceMatcher

    typed = loosely(typed[:_LONGEST_COMPARED_NAME])
    real = loosely(real[:_LONGEST_COMPARED_NAME])
    likeness = SequenceMatcher(None, typed, real).ratio()
    if len(typed) > 1 and typed in real:
        return max(likeness, _LIKENESS_OF_A_PART)
    return likeness

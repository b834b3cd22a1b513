"""A table of named, read-only columns. Rows are indexed from 0 and shown to users from 1."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.text import listed

if TYPE_CHECKING:
    import polars as pl

ROW_NUMBER = "row"


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """Numbers, or dates as days since 1970. NaN is missing."""

    name: str
    values: Floats
    kind: Literal["number", "date"] = "number"
    fault: InputError | None = None  # raised only if a model uses the column
    relative_precision: float = 0.0  # the rounding of the type that the values were stored in, if narrower than a float
    is_index: bool = False

    def __len__(self) -> int:
        return len(self.values)


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Categories or labels. Null is missing."""

    name: str
    cells: pl.Series
    kind: Literal["text"] = "text"
    fault: InputError | None = None
    order: tuple[str, ...] = ()  # of the levels, where the data comes with one
    is_index: bool = False

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def level_count(self) -> int:
        return self.cells.drop_nulls().n_unique()

    @cached_property
    def levels(self) -> tuple[str, ...]:
        return self.order or tuple(sorted(self.cells.drop_nulls().unique().to_list(), key=_collation))

    @cached_property
    def values(self) -> Floats:
        """Each cell's position in `levels`, so that a model can treat all columns alike."""
        import polars as pl

        return np.asarray(self.cells.cast(pl.Enum(self.levels)).to_physical().cast(pl.Float64).to_numpy())

    @cached_property
    def is_label(self) -> bool:
        """Whether the values all differ. A look at the first rows settles most columns."""
        first = self.cells.head(1000).drop_nulls()
        present = len(self) - self.cells.null_count()
        return first.n_unique() == len(first) and 2 * present > len(self) and self.level_count == present


Column = NumberColumn | TextColumn


def _collation(text: str) -> tuple[str, str, str]:
    """R's order in an English locale: by letter, then by accent, then lower case first."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    return "".join(c for c in decomposed if not unicodedata.combining(c)), decomposed, text.swapcase()


def loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True, eq=False)
class Table:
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

    @cached_property
    def labels(self) -> TextColumn | None:
        """The first text column whose values all differ: it names the rows."""
        return next((c for c in self.columns if isinstance(c, TextColumn) and c.is_label), None)

    def label(self, row: int) -> str:
        return (self.labels.cells[row] or "") if self.labels is not None and row < len(self) else ""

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
        from difflib import SequenceMatcher

        def likeness(other: str) -> float:
            typed, real = loosely(name[:200]), loosely(other[:200])
            return max(SequenceMatcher(None, typed, real).ratio(), 0.7 * (len(typed) > 1 and typed in real))

        close = sorted((other for other in self._by_name if likeness(other) >= 0.6), key=likeness, reverse=True)
        if close:
            return f"did you mean {' or '.join(map(repr, close[:3]))}?"
        return f"the columns are {listed(map(repr, self._by_name), most=8)}"

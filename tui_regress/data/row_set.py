"""Immutable collections of rows, in which a changed copy shares nearly all its memory with the original.

Undo keeps every version of the user's edits, so a version must cost only what it changed. The rows are therefore held
in chunks by their index, and a change replaces one chunk. A chunk is `bytes`, which Python hashes once and compares
quickly, and which numpy reads without a copy.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask

T = TypeVar("T")

_ROWS_PER_CHUNK = 512
_BYTES_PER_ROW = np.dtype(np.intp).itemsize
_BYTES_PER_VALUE = np.dtype(np.float64).itemsize


def _spliced(items: tuple[T, ...], where: slice, replacements: Iterable[T]) -> tuple[T, ...]:
    return (*items[: where.start], *replacements, *items[where.stop :])


def _chunk_starts(sorted_rows: Ints) -> Ints:
    """Where each chunk begins among the rows."""
    return np.flatnonzero(np.diff(sorted_rows // _ROWS_PER_CHUNK, prepend=-1))


def _split_to_bytes(array: Ints | Floats, starts: Ints) -> tuple[bytes, ...]:
    return tuple(part.tobytes() for part in np.split(array, starts)[1:])


def find_sorted(sorted_rows: Ints, wanted: Ints) -> tuple[Mask, Ints]:
    """Which of `wanted` are among `sorted_rows`, and the places there of those that are."""
    if not len(sorted_rows):
        return np.zeros(len(wanted), bool), sorted_rows
    places = np.searchsorted(sorted_rows, wanted)
    is_found = sorted_rows.take(places, mode="clip") == wanted
    return is_found, places[is_found]


class Place(Struct, frozen=True):
    chunk: int  # among those that a set has
    within_chunk: int


class RowSet(Struct, frozen=True):
    """A set of row indices."""

    chunk_numbers: tuple[int, ...] = ()  # in order; only chunks that hold a row are listed
    chunks: tuple[bytes, ...] = ()  # each holds its rows in order

    @staticmethod
    def of(rows: Iterable[int] | Ints) -> "RowSet":
        array = rows if isinstance(rows, np.ndarray) else np.fromiter(rows, np.intp)
        ordered = np.sort(array.astype(np.intp))
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        starts = _chunk_starts(distinct)
        numbers = distinct[starts] // _ROWS_PER_CHUNK
        return RowSet(tuple(numbers.tolist()), _split_to_bytes(distinct, starts))

    def __bool__(self) -> bool:
        return bool(self.chunks)

    def __len__(self) -> int:
        return sum(map(len, self.chunks)) // _BYTES_PER_ROW

    def __iter__(self) -> Iterator[int]:
        rows: list[int] = self.to_array().tolist()
        return iter(rows)

    def __contains__(self, row: int) -> bool:
        return self.place_of(row) is not None

    def place_of(self, row: int) -> Place | None:
        """None if the row is not in the set. It searches without numpy, since a key asks about one row many times."""
        number = row // _ROWS_PER_CHUNK
        chunk = bisect_left(self.chunk_numbers, number)
        if chunk == len(self.chunks) or self.chunk_numbers[chunk] != number:
            return None
        rows = memoryview(self.chunks[chunk]).cast("P")  # as wide as `np.intp`
        index = bisect_left(rows, row)
        return Place(chunk, index) if index < len(rows) and rows[index] == row else None

    def to_array(self) -> Ints:
        """In order."""
        return np.frombuffer(b"".join(self.chunks), np.intp)

    def contains_each(self, rows: Ints) -> Mask:
        is_found, _ = find_sorted(self.to_array(), rows)
        return is_found

    def chunks_over(self, span: slice) -> slice:
        """Which of `chunks` can hold rows of the span."""
        first = bisect_left(self.chunk_numbers, span.start // _ROWS_PER_CHUNK)
        after_last = bisect_left(self.chunk_numbers, (span.stop - 1) // _ROWS_PER_CHUNK + 1)
        return slice(first, after_last)

    def near(self, span: slice) -> "RowSet":
        """The rows in the span, and any that share a chunk with them."""
        where = self.chunks_over(span)
        return RowSet(self.chunk_numbers[where], self.chunks[where])

    def within(self, span: slice) -> Ints:
        rows = self.near(span).to_array()
        return rows[np.searchsorted(rows, span.start) : np.searchsorted(rows, span.stop)]

    def with_row(self, row: int) -> "RowSet":
        if row in self:
            return self
        neighbours = self.near(slice(row, row + 1)).to_array()
        return self._with_chunk_of(row, RowSet.of(np.append(neighbours, row)))

    def without_row(self, row: int) -> "RowSet":
        neighbours = self.near(slice(row, row + 1)).to_array()
        return self._with_chunk_of(row, RowSet.of(neighbours[neighbours != row]))

    def with_rows(self, rows: Ints) -> "RowSet":
        return RowSet.of(np.concatenate([self.to_array(), rows]))

    def _with_chunk_of(self, row: int, replacement: "RowSet") -> "RowSet":
        where = self.chunks_over(slice(row, row + 1))
        return RowSet(
            _spliced(self.chunk_numbers, where, replacement.chunk_numbers),
            _spliced(self.chunks, where, replacement.chunks),
        )


NO_ROWS = RowSet()


class RowValues(Struct, frozen=True):
    """A number for each of a set of rows."""

    rows: RowSet = NO_ROWS
    chunks: tuple[bytes, ...] = ()  # one for each chunk of `rows`

    @staticmethod
    def of(rows: Ints, values: Floats) -> "RowValues":
        """The rows must be distinct."""
        order = np.argsort(rows)
        return RowValues(RowSet.of(rows), _split_to_bytes(values[order], _chunk_starts(rows[order])))

    def values(self) -> Floats:
        """In the order of the rows."""
        return np.frombuffer(b"".join(self.chunks), np.float64)

    def items(self) -> Iterator[tuple[int, float]]:
        return zip(self.rows, self.values().tolist(), strict=True)

    def get(self, row: int) -> float | None:
        place = self.rows.place_of(row)
        return memoryview(self.chunks[place.chunk]).cast("d")[place.within_chunk] if place else None

    def near(self, span: slice) -> "RowValues":
        return RowValues(self.rows.near(span), self.chunks[self.rows.chunks_over(span)])

    def with_value(self, row: int, value: float) -> "RowValues":
        rows = self.rows.with_row(row)
        place = rows.place_of(row)
        assert place is not None
        where = self.rows.chunks_over(slice(row, row + 1))
        old = b"".join(self.chunks[where])
        start = place.within_chunk * _BYTES_PER_VALUE
        end = start + _BYTES_PER_VALUE if row in self.rows else start
        chunk = old[:start] + np.float64(value).tobytes() + old[end:]
        return RowValues(rows, _spliced(self.chunks, where, [chunk]))

    def without_row(self, row: int) -> "RowValues":
        neighbours = self.near(slice(row, row + 1))
        remaining = neighbours.values()[neighbours.rows.to_array() != row]
        chunks = [remaining.tobytes()] if len(remaining) else []
        where = self.rows.chunks_over(slice(row, row + 1))
        return RowValues(self.rows.without_row(row), _spliced(self.chunks, where, chunks))

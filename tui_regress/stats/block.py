"""Rows of a regression, a block at a time. The whole design matrix is never held."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans

T = TypeVar("T")

_CELLS_PER_BLOCK = 65_536  # few enough to stay in the processor's cache
_CELLS_PER_BATCH = 300_000  # so many that threads seldom wait for each other to leave the interpreter
_FEWEST_ROWS_PER_BLOCK = 4096


class Block(Struct, frozen=True, eq=False):
    """Some rows. Its arrays may be views of the table, and so must not be written to."""

    design: Floats  # (rows, coefficients)
    response: Floats  # with any offset taken off
    weight: Floats | None = None  # None where every row weighs 1
    offset: Floats | None = None  # the part of each fitted value that needs no coefficient
    absorbed_leverage: Floats | None = None  # what absorbed effects add to each row's leverage, if it was asked for

    def __len__(self) -> int:
        return len(self.response)

    def only(self, keep: Mask | None) -> "Block":
        if keep is None or keep.all():
            return self
        return Block(
            design=select_rows(self.design, keep),
            response=self.response[keep],
            weight=None if self.weight is None else self.weight[keep],
            offset=None if self.offset is None else self.offset[keep],
            absorbed_leverage=None if self.absorbed_leverage is None else self.absorbed_leverage[keep],
        )

    def among(self, kept: Mask) -> "Block":
        """The inverse of `only`, with NaN in the other rows."""
        if kept.all():
            return self
        return Block(
            design=_among(self.design, kept),
            response=_among(self.response, kept),
            weight=None if self.weight is None else _among(self.weight, kept),
            offset=None if self.offset is None else _among(self.offset, kept),
            absorbed_leverage=None if self.absorbed_leverage is None else _among(self.absorbed_leverage, kept),
        )

    def weighted(self, values: Floats) -> Floats:
        """Each row of a vector or matrix times the root of its weight, which makes a weighted fit a plain one."""
        if self.weight is None:
            return values
        scaled: Floats = (values.T * np.sqrt(self.weight)).T
        return scaled


class Rows(Protocol):
    """All the rows of a table, whether or not they are in the fit."""

    @property
    def row_count(self) -> int: ...

    @property
    def coefficient_count(self) -> int: ...

    @property
    def used(self) -> Mask | None:
        """The rows in the fit; None for all."""

    def read(self, rows: RowChoice, with_leverage: bool = False) -> Block: ...

    def read_kept(self, span: slice, keep: Mask | None, with_leverage: bool = False) -> Block:
        """As `read` and then `only`, for less work. It may keep only rows in the fit, and may lack the offset."""


def block_spans(row_count: int, coefficient_count: int) -> Iterator[slice]:
    rows_per_block = max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // (coefficient_count + 1))
    return spans(row_count, rows_per_block)


def used_blocks(rows: Rows, with_leverage: bool = False) -> Iterator[Block]:
    """Of the rows in the fit."""
    used = rows.used
    for span in block_spans(rows.row_count, rows.coefficient_count):
        yield rows.read_kept(span, None if used is None else used[span], with_leverage)


class Batch(Struct, frozen=True):
    """The run of rows that a thread takes at one time."""

    span: slice
    used: Mask | None  # which of them are in the fit; None for all
    places: slice  # of those, among all the rows in the fit

    def used_block(self, rows: Rows, with_leverage: bool = False) -> Block:
        return rows.read_kept(self.span, self.used, with_leverage)


def batch_spans(row_count: int, coefficient_count: int, fewest_rows: int = 0) -> list[slice]:
    """There is always one, even if it is empty."""
    size = max(fewest_rows, _FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BATCH // (coefficient_count + 1))
    return [slice(start, min(start + size, row_count)) for start in range(0, max(row_count, 1), size)]


def run_batches(
    work: Callable[[Batch], T], rows: Rows, use: Callable[[T], object] = lambda _: None, with_leverage: bool = False
) -> None:
    """Passes over all the rows on several threads, and gives each result to `use` in order."""
    if with_leverage:
        rows.read(slice(0, 0), with_leverage)  # or each thread would work out what absorbed effects add to it
    run_in_parallel(work, batches_of(rows.row_count, rows.coefficient_count, rows.used), use)


def map_batches(work: Callable[[Batch], T], rows: Rows, with_leverage: bool = False) -> list[T]:
    results: list[T] = []
    run_batches(work, rows, results.append, with_leverage)
    return results


def batches_of(row_count: int, coefficient_count: int, used: Mask | None) -> list[Batch]:
    batches = []
    place = 0
    for span in batch_spans(row_count, coefficient_count):
        used_here = None if used is None else used[span]
        used_count = span.stop - span.start if used_here is None else int(np.count_nonzero(used_here))
        batches.append(Batch(span, used_here, slice(place, place + used_count)))
        place += used_count
    return batches


def select_rows(matrix: Floats, keep: Mask) -> Floats:
    """Keeps the columns contiguous, which plain indexing does not."""
    if keep.all():
        return matrix
    return np.compress(keep, matrix.T, axis=1).T


def _among(values: Floats, kept: Mask) -> Floats:
    """Of a vector or a matrix."""
    whole = np.full((len(kept), *values.shape[1:]), np.nan, order="F")
    for whole_column, column in zip(np.atleast_2d(whole.T), np.atleast_2d(values.T), strict=True):
        whole_column[kept] = column
    return whole

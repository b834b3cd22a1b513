"""Rows of a regression, a block at a time. The whole design matrix is never held."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.progress import spans

_CELLS_PER_BLOCK = 65_536  # few enough to stay in the processor's cache
_FEWEST_ROWS_PER_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows. Its arrays may be views of the table, and so must not be written to."""

    design: Floats  # (rows, coefficients)
    response: Floats  # with any offset taken off
    weight: Floats | None = None  # None where every row weighs 1
    offset: Floats | None = None  # the part of each fitted value that needs no coefficient
    absorbed_leverage: Floats | None = None  # what absorbed effects add to each row's leverage, if it was asked for

    def __len__(self) -> int:
        return len(self.response)

    def only(self, keep: Mask) -> "Block":
        if keep.all():
            return self
        return Block(
            design=select_rows(self.design, keep),
            response=self.response[keep],
            weight=None if self.weight is None else self.weight[keep],
            offset=None if self.offset is None else self.offset[keep],
            absorbed_leverage=None if self.absorbed_leverage is None else self.absorbed_leverage[keep],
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


def block_spans(row_count: int, coefficient_count: int) -> Iterator[slice]:
    rows_per_block = max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // (coefficient_count + 1))
    return spans(row_count, rows_per_block)


def all_blocks(rows: Rows, with_leverage: bool = False) -> Iterator[tuple[slice, Block]]:
    for span in block_spans(rows.row_count, rows.coefficient_count):
        yield span, rows.read(span, with_leverage)


def used_blocks(rows: Rows, with_leverage: bool = False) -> Iterator[Block]:
    """Of the rows in the fit."""
    used = rows.used
    for span, block in all_blocks(rows, with_leverage):
        yield block if used is None else block.only(used[span])


def select_rows(matrix: Floats, keep: Mask) -> Floats:
    """Keeps the columns contiguous, which plain indexing does not."""
    if keep.all():
        return matrix
    return np.compress(keep, matrix.T, axis=1).T

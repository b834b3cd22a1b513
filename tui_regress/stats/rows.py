"""Passes over a design matrix that is never held whole."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans


class Rows(Protocol):
    @property
    def count(self) -> int: ...

    @property
    def width(self) -> int:
        """The design columns and, after them, the response."""

    @property
    def used(self) -> Mask | None:
        """The rows in the fit; None for all."""

    def read(self, rows: slice | Ints) -> Floats:
        """A new (rows, width) array."""


def block_rows(width: int) -> int:
    """As many rows as stay in the processor's cache."""
    return max(4096, (1 << 16) // width)


def blocks(rows: Rows) -> Iterator[tuple[slice, Floats]]:
    for span in spans(rows.count, block_rows(rows.width)):
        yield span, rows.read(span)


def used_blocks(rows: Rows) -> Iterator[Floats]:
    for span, matrix in blocks(rows):
        yield only_used(rows, span, matrix)


def only_used(rows: Rows, span: slice, matrix: Floats) -> Floats:
    return matrix if rows.used is None else kept_rows(matrix, rows.used[span])


def kept_rows(matrix: Floats, keep: Mask) -> Floats:
    """Selects rows and keeps the columns contiguous, which plain indexing does not."""
    return matrix if keep.all() else np.compress(keep, matrix.T, axis=1).T

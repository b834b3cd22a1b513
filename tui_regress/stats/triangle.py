"""The R of a QR factorisation, called a triangle here: all that least squares needs to know about any number of rows.

Triangles of separate rows merge into the triangle of them all. So an edit refits from the triangle of the
untouched rows and the few touched ones, with none of the cancellation that subtracting a row would bring.
"""

import math
from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Floats

_SMALLEST_SQUARED_SAFELY = 1e-140
_MOST_STACKED_ROWS = 8192
_FEWEST_COLUMNS_TO_FREE_THREADS = 501  # numpy lets other threads run only while it factorises this many in one call
_FEWEST_ROWS_PER_PIECE = 100
_FEWEST_ROWS_PER_COLUMN = 2


def triangle_of(*parts: Floats) -> Floats:
    """The square triangle of the stacked `parts`, which are rows or other triangles.

    Its diagonal is never negative. That makes it, and so a fit's basis, the same in whatever order the rows were
    merged: a covariance that was remembered from one fit of a request must serve any other.
    """
    stacked = parts[0] if len(parts) == 1 else np.concatenate(parts)
    stacked = _shortened(stacked)
    count, width = stacked.shape
    if count < width:
        stacked = np.concatenate([stacked, np.zeros((width - count, width))])
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    triangle *= np.copysign(1.0, triangle.diagonal())[:, None]
    return triangle


def _shortened(rows: Floats) -> Floats:
    """Fewer rows with the same triangle. Many are cut into pieces, which stay in the cache while each is factorised."""
    count, width = rows.shape
    piece_count = math.ceil(_FEWEST_COLUMNS_TO_FREE_THREADS / max(width, 1))
    piece_rows = count // piece_count
    if piece_count == 1 or piece_rows < max(_FEWEST_ROWS_PER_PIECE, _FEWEST_ROWS_PER_COLUMN * width):
        return rows
    end = piece_count * piece_rows
    triangles = np.linalg.qr(rows[:end].reshape(piece_count, piece_rows, width), mode="r")
    return np.concatenate([*triangles, rows[end:]])


def merge_triangles(triangles: Iterable[Floats], width: int) -> Floats:
    stack = [np.zeros((0, width))]
    for triangle in triangles:
        stack.append(triangle)
        if len(stack) * width > _MOST_STACKED_ROWS:
            stack = [triangle_of(*stack)]
    return triangle_of(*stack)


def norms(matrix: Floats, axis: int = 0) -> Floats:
    """Euclidean lengths that neither overflow nor underflow: of the columns, or with `axis=1` of the rows."""
    lengths: Floats = np.hypot.reduce(matrix, axis=axis, initial=0.0)
    return lengths


def row_norms(matrix: Floats) -> Floats:
    """As `norms` of the rows, and far quicker for many: only those whose squares are out of range need `hypot`."""
    with np.errstate(all="ignore"):
        lengths: Floats = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    is_safe = (lengths > _SMALLEST_SQUARED_SAFELY) & np.isfinite(lengths)
    lengths[~is_safe] = norms(matrix[~is_safe], axis=1)
    return lengths


def norm(vector: Floats) -> float:
    return float(norms(vector))

"""The R of a QR factorisation, called a triangle here: all that least squares needs to know about any number of rows.

Triangles of separate rows merge into the triangle of them all. So an edit refits from the triangle of the
untouched rows and the few touched ones, with none of the cancellation that subtracting a row would bring.
"""

from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Floats

_MOST_STACKED_ROWS = 8192


def triangle_of(*parts: Floats) -> Floats:
    """The square triangle of the stacked `parts`, which are rows or other triangles."""
    stacked = parts[0] if len(parts) == 1 else np.concatenate(parts)
    count, width = stacked.shape
    if count < width:
        stacked = np.concatenate([stacked, np.zeros((width - count, width))])
    return np.asarray(np.linalg.qr(stacked, mode="r"))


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


def norm(vector: Floats) -> float:
    return float(norms(vector))

"""The R of a QR factorisation of [X y]: all that least squares needs to know about any number of rows.

Triangles of separate rows merge into the triangle of them all. So an edit refits from the triangle of the
untouched rows and the few touched ones, with none of the cancellation that subtracting a row would bring.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats

SAMPLE_ROWS = 255


def triangle(*parts: Floats) -> Floats:
    """The square triangle of the stacked `parts`, which are rows or other triangles."""
    stacked = parts[0] if len(parts) == 1 else np.concatenate(parts)
    count, width = stacked.shape
    if count < width:
        stacked = np.concatenate([stacked, np.zeros((width - count, width))])
    return np.asarray(np.linalg.qr(stacked, mode="r"))


def merged(triangles: Iterable[Floats], width: int) -> Floats:
    pile = [np.zeros((0, width))]
    for part in triangles:
        pile.append(part)
        if len(pile) * width > 8192:
            pile = [triangle(*pile)]
    return triangle(*pile)


def norms(matrix: Floats, axis: int = 0) -> Floats:
    """Euclidean lengths that neither overflow nor underflow."""
    lengths: Floats = np.hypot.reduce(matrix, axis=axis, initial=0.0)
    return lengths


@dataclass(frozen=True, eq=False)
class Centring:
    """What is subtracted from each column first, so that years and timestamps keep their digits."""

    intercept: bool
    shift: Floats
    sample: Floats  # some rows as they were given, which show how precisely each column was saved

    @staticmethod
    def of(sample: Floats, intercept: bool) -> "Centring":
        shift = np.zeros(sample.shape[1])
        if intercept and len(sample):
            # A middle value, not the mean: an outlier cannot pull it, and a constant column becomes exactly zero.
            shift[1:] = np.sort(sample[:, 1:], axis=0)[len(sample) // 2]
        return Centring(intercept, shift, sample)

    def uncentred(self, centred: Floats) -> Floats:
        """The triangle of the columns as given, from that of the shifted ones."""
        return centred + np.outer(centred[:, 0], self.shift)

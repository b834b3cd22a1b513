"""Names for the array types that pass between layers, and their distinct values."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Which rows of a table to read: a run of them, or any by their indices.
RowChoice = slice | Ints

Number = TypeVar("Number", float, Floats)


def distinct(values: Floats) -> Floats:
    """In order. Asked for the values alone, `np.unique` imports `numpy.ma`, which a small report would feel."""
    found, _ = np.unique(values, return_counts=True)
    return found

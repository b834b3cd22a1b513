"""Names for the array types that pass between layers."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Which rows of a table to read: a run of them, or any by their indices.
RowChoice = slice | Ints

Number = TypeVar("Number", float, Floats)

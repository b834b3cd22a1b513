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

_GOLDEN_RATIO = (1 + 5**0.5) / 2


def rows_at(kept: Mask | None, places: Ints) -> Ints:
    """As `np.flatnonzero(kept)[places]`, but quick where nearly every row is kept. None keeps all."""
    if kept is None:
        return places
    left_out = np.flatnonzero(~kept)
    kept_before_each = left_out - np.arange(len(left_out))
    return places + kept_before_each.searchsorted(places, side="right")


def numbers_in_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """For all the numbers in all the ranges: which range each is in, and the number."""
    lengths = ends - starts
    which = np.repeat(np.arange(len(starts)), lengths)
    return which, np.arange(len(which)) + (ends - np.cumsum(lengths))[which]


def scattered(count: int) -> Floats:
    """Numbers from 0 to 1 to sample by. Multiples of the golden ratio spread evenly, and fall in with no period."""
    multiples = np.arange(count) * _GOLDEN_RATIO
    fractions: Floats = multiples - np.floor(multiples)
    return fractions


def distinct(values: Floats) -> Floats:
    """In order. Asked for the values alone, `np.unique` imports `numpy.ma`, which a small report would feel."""
    found, _ = np.unique(values, return_counts=True)
    return found

"""The parts of a path that lie on a canvas."""

import numpy as np

from tui_regress.base.arrays import Floats

# In cells.
_INSET = 0.01
_FARTHEST = 1e12


def segments_inside(path: Floats, columns: int, rows: int) -> tuple[Floats, Floats]:
    """Their starts and their ends, by Liang and Barsky's method. All are (2, count), in cells. NaN breaks the path."""
    places = path.clip(-_FARTHEST, _FARTHEST)
    starts = places[:, :-1]
    highest = np.array([[columns - _INSET], [rows - _INSET]])
    with np.errstate(all="ignore"):
        change = places[:, 1:] - starts
        # How far along each segment it crosses each edge, from 0 at its start to 1 at its end.
        at_low = (_INSET - starts) / change
        at_high = (highest - starts) / change
        enters = np.maximum(np.minimum(at_low, at_high).max(axis=0), 0)
        leaves = np.minimum(np.maximum(at_low, at_high).min(axis=0), 1)
        is_seen = enters <= leaves
        firsts = (starts + enters * change)[:, is_seen]
        lasts = (starts + leaves * change)[:, is_seen]
    return firsts.clip(_INSET, highest), lasts.clip(_INSET, highest)

"""Curves as braille dots. A curve has many vertices, and plotext's time for each would be most of a key's."""

from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats, Mask, numbers_in_ranges
from tui_regress.base.cache import cached
from tui_regress.draw.braille import DOT_COLUMNS, DOT_ROWS, DOTS
from tui_regress.draw.cell_codes import Codes
from tui_regress.draw.clipping import segments_inside

Path = tuple[Floats, Floats]  # columns and rows, in cells from the top left; NaN breaks it

_DOTS_PER_CELL = np.array([[DOT_COLUMNS], [DOT_ROWS]])
_SAME_PLACE = 1e-6  # in dots


def traced(columns: int, rows: int, paths: Sequence[Path]) -> Codes:
    """Braille dots along the paths; 0 where there are none."""
    return _traced(columns, rows, _as_one_path(paths).tobytes())


def _as_one_path(paths: Sequence[Path]) -> Floats:
    """As (2, count), with NaN after each."""
    gap = np.full((2, 1), np.nan)
    parts = []
    for path in paths:
        parts += [np.asarray(path), gap]
    return np.concatenate(parts or [gap], axis=1)


@cached(keep=16)
def _traced(columns: int, rows: int, path_bytes: bytes) -> Codes:
    """Most keys leave most curves as they were. The path comes as bytes, since an array cannot be a cache's key."""
    starts, ends = segments_inside(np.frombuffer(path_bytes).reshape(2, -1), columns, rows)
    dots = _dots_along(starts * _DOTS_PER_CELL, ends * _DOTS_PER_CELL).astype(np.intp)
    (column, row), (column_in_cell, row_in_cell) = divmod(dots, _DOTS_PER_CELL)
    layer = np.zeros(rows * columns, np.uint32)
    np.bitwise_or.at(layer, row * columns + column, DOTS[row_in_cell, column_in_cell])
    return layer.reshape(rows, columns)


def _dots_along(starts: Floats, ends: Floats) -> Floats:
    """One place in each column of dots that a segment crosses, or in each row if it is steep. All are (2, count).

    A vertex adds a dot only where the path ends or turns, so a smooth curve is one dot thick however many it has.
    """
    change = ends - starts
    is_steep = np.abs(change[1]) > np.abs(change[0])
    first = np.where(is_steep, starts[1], starts[0])
    last = np.where(is_steep, ends[1], ends[0])
    lowest = np.rint(np.minimum(first, last)).astype(np.intp)
    beyond_highest = np.rint(np.maximum(first, last)).astype(np.intp)
    segment, crossed = numbers_in_ranges(lowest, beyond_highest)
    along = (crossed + 0.5 - first[segment]) / (last - first)[segment]
    crossings = starts.take(segment, axis=1) + along * change.take(segment, axis=1)

    is_turn = _turns(starts, ends, is_steep, is_rising=last > first)
    return np.concatenate([crossings, starts[:, is_turn[:-1]], ends[:, is_turn[1:]]], axis=1)


def _turns(starts: Floats, ends: Floats, is_steep: Mask, is_rising: Mask) -> Mask:
    """Whether the path breaks or changes its heading before each segment, and after the last."""
    is_turn = np.ones(len(is_steep) + 1, bool)
    is_broken = np.abs(starts[:, 1:] - ends[:, :-1]).sum(axis=0) > _SAME_PLACE
    is_turn[1:-1] = is_broken | (is_steep[1:] != is_steep[:-1]) | (is_rising[1:] != is_rising[:-1])
    return is_turn

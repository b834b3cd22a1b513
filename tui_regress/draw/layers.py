"""Axes and curves, drawn by plotext as colourless layers.

Its figure is a global, and its kernel aborts the process on a segment that ends far outside the limits.
So this is its only importer, one thread draws at a time, and all that it is given has been clipped to the canvas.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotext

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.glyphs import BLANK_BRAILLE
from tui_regress.base.rect import Size
from tui_regress.draw.cell_codes import SPACE, Codes, code_points
from tui_regress.views.canvas import Canvas

Path = tuple[Floats, Floats]  # columns and rows, in cells from the top left; NaN breaks it

# In cells.
_INSET = 0.01
_FARTHEST = 1e12
_SAME_PLACE = 1e-6

plotext.terminal.limit(False, False)


class _Figure:
    """plotext's one figure, with no frame and with cells for its units."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._figure = plotext.figure
        self._bare_size: Size | None = None  # setting up is slow, so layers of one size share it

    def axes(self, inside: Size, tick_columns: list[int], tick_rows: list[int]) -> Codes:
        label_columns = 1 if tick_rows else 0
        label_rows = 1 if tick_columns else 0
        size = Size(inside.width + 1 + label_columns, inside.height + 1 + label_rows)
        with self._lock:
            self._set_up(inside)
            self._bare_size = None
            self._figure.plot_size(*size)
            self._figure.axes(True, side=0)
            # Stand-in labels: the frame writes the real ones, since plotext takes every character to be one cell wide.
            self._figure.ruler("x").ticks([column + 0.5 for column in tick_columns], ["."] * len(tick_columns))
            self._figure.ruler("y").ticks([inside.height - row - 0.5 for row in tick_rows], ["."] * len(tick_rows))
            return self._built(size)[: inside.height + 1, label_columns:]

    def braille(self, size: Size, xs: list[float], ys: list[float], joined: list[int]) -> Codes:
        """Each point whose index is in `joined` has a line to it from the one before. Here y runs upwards."""
        with self._lock:
            if size != self._bare_size:
                self._set_up(size)
            self._figure.clear.data()
            signal = self._figure.signal(xs, ys, marker="braille")
            for index in joined:
                signal.line(index)
            self._figure.draw(signal)
            return self._built(size)

    def _set_up(self, size: Size) -> None:
        self._figure.clear()
        self._figure.plot_size(*size)
        self._figure.axes(False)
        for name, cells in (("x", size.width), ("y", size.height)):
            self._figure.ruler(name).lim(0, cells).alignment(lim="edge").frequency(0)
        self._bare_size = size

    def _built(self, size: Size) -> Codes:
        text = self._figure.build().string(True).replace("\n", "")
        return code_points(text).reshape(size.height, size.width)


_FIGURE = _Figure()


class TickCells(NamedTuple):
    columns: list[int]  # of the x ticks
    rows: list[int]  # of the y ticks


def tick_cells(canvas: Canvas) -> TickCells:
    """Where points with the ticks' values would be drawn."""
    x = np.array([value for value, _ in canvas.x_ticks])
    y = np.array([value for value, _ in canvas.y_ticks])
    columns, rows = canvas.place(x, y)
    return TickCells(
        columns=columns.clip(0, canvas.columns - 1).astype(int).tolist(),
        rows=rows.clip(0, canvas.rows - 1).astype(int).tolist(),
    )


def axes(canvas: Canvas) -> Codes:
    """The left and bottom axes with their tick marks: one cell wider and taller than the canvas."""
    ticks = tick_cells(canvas)
    return _FIGURE.axes(Size(canvas.columns, canvas.rows), ticks.columns, ticks.rows)


def curves(columns: int, rows: int, paths: Sequence[Path]) -> Codes:
    """Braille dots along the paths; 0 where there are none."""
    return _path_layer(columns, rows, _as_one_path(paths).tobytes())


@cached(keep=16)
def _path_layer(columns: int, rows: int, path_bytes: bytes) -> Codes:
    """Most keys leave most curves as they were. The path comes as bytes, since an array cannot be a cache's key."""
    places = np.frombuffer(path_bytes).reshape(2, -1).clip(-_FARTHEST, _FARTHEST)
    starts, ends = _clipped(places[:, :-1], places[:, 1:], np.array([[columns], [rows]], float))
    if not starts.size:
        return np.zeros((rows, columns), np.uint32)
    points: list[list[float]] = []
    joined = []
    for start, end in zip(starts.T.tolist(), ends.T.tolist(), strict=True):
        if not points or not _is_same_place(start, points[-1]):
            points.append(start)
        points.append(end)
        joined.append(len(points) - 1)
    xs = [column for column, _ in points]
    ys = [rows - row for _, row in points]
    layer = _FIGURE.braille(Size(columns, rows), xs, ys, joined)
    return np.where((layer == SPACE) | (layer == BLANK_BRAILLE), np.uint32(0), layer)


def _as_one_path(paths: Sequence[Path]) -> Floats:
    """As (2, count), with NaN after each."""
    gap = np.full((2, 1), np.nan)
    parts = []
    for path in paths:
        parts += [np.asarray(path), gap]
    return np.concatenate(parts or [gap], axis=1)


def _is_same_place(one: list[float], other: list[float]) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) < _SAME_PLACE


def _clipped(starts: Floats, ends: Floats, size: Floats) -> tuple[Floats, Floats]:
    """The parts of the segments inside the canvas, by Liang and Barsky's method. Both arrays are (2, count)."""
    highest = size - _INSET
    with np.errstate(all="ignore"):
        change = ends - starts
        # How far along each segment it crosses each edge, from 0 at its start to 1 at its end.
        at_low = (_INSET - starts) / change
        at_high = (highest - starts) / change
        enters = np.maximum(np.minimum(at_low, at_high).max(axis=0), 0)
        leaves = np.minimum(np.maximum(at_low, at_high).min(axis=0), 1)
        is_seen = enters <= leaves
        firsts = (starts + enters * change)[:, is_seen]
        lasts = (starts + leaves * change)[:, is_seen]
    return firsts.clip(_INSET, highest), lasts.clip(_INSET, highest)

"""Axes and curves, drawn by plotext as colourless layers.

Its figure is a global, and its kernel aborts the process on a segment that ends far outside the limits.
So this is its only importer, one thread draws at a time, and all that it is given has been clipped to the canvas.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import plotext

from tui_regress.base.arrays import Floats
from tui_regress.draw.frame import BRAILLE, SPACE, Codes
from tui_regress.model.points import Canvas

Path = tuple[Floats, Floats]  # columns and rows, in cells from the top left; NaN breaks it

_INSET = 0.01
_figure, _drawing = plotext.figure, threading.Lock()
plotext.terminal.limit(False, False)


@lru_cache(maxsize=1)
def _prepare(columns: int, rows: int) -> None:
    """A bare figure whose units are cells. Cached, so that one layer after another of a size skips this."""
    _figure.clear()
    _figure.plot_size(columns, rows)
    _figure.axes(False)
    for name, cells in (("x", columns), ("y", rows)):
        _figure.ruler(name).lim(0, cells).alignment(lim="edge").frequency(0)


def _built(columns: int, rows: int) -> Codes:
    text = _figure.build().string(True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(rows, columns)


def tick_cells(canvas: Canvas) -> tuple[list[int], list[int]]:
    """The columns of the x ticks and the rows of the y ticks: where points with those values would be drawn."""
    columns, rows = canvas.place(*(np.array([v for v, _ in ticks]) for ticks in (canvas.x_ticks, canvas.y_ticks)))
    return (
        columns.clip(0, canvas.columns - 1).astype(int).tolist(),
        rows.clip(0, canvas.rows - 1).astype(int).tolist(),
    )


def axes(canvas: Canvas) -> Codes:
    """The left and bottom axes with their tick marks: one cell wider and taller than the canvas."""
    columns, rows = tick_cells(canvas)
    size = canvas.columns + 1 + bool(rows), canvas.rows + 1 + bool(columns)
    with _drawing:
        _prepare.__wrapped__(canvas.columns, canvas.rows)
        _prepare.cache_clear()
        _figure.plot_size(*size)
        _figure.axes(True, side=0)
        # Stand-in labels: the frame writes the real ones, since plotext takes every character to be one cell wide.
        _figure.ruler("x").ticks([column + 0.5 for column in columns], ["."] * len(columns))
        _figure.ruler("y").ticks([canvas.rows - row - 0.5 for row in rows], ["."] * len(rows))
        return _built(*size)[: canvas.rows + 1, int(bool(rows)) :]


def _clipped(starts: Floats, ends: Floats, size: Floats) -> tuple[Floats, Floats]:
    """The parts of the segments inside the canvas, by Liang and Barsky's method. Both arrays are (2, count)."""
    with np.errstate(all="ignore"):
        change = ends - starts
        at_low, at_high = (_INSET - starts) / change, (size - _INSET - starts) / change
        enter = np.maximum(np.minimum(at_low, at_high).max(axis=0), 0)
        leave = np.minimum(np.maximum(at_low, at_high).min(axis=0), 1)
        seen = enter <= leave
        first, last = ((starts + t * change)[:, seen].clip(_INSET, size - _INSET) for t in (enter, leave))
    return first, last


def curves(columns: int, rows: int, paths: Sequence[Path]) -> Codes:
    """Braille dots along the paths; 0 where there are none."""
    gap = np.full((2, 1), np.nan)
    places = np.concatenate([part for path in paths for part in (np.asarray(path), gap)] or [gap], axis=1)
    places = places.clip(-1e12, 1e12)
    starts, ends = _clipped(places[:, :-1], places[:, 1:], np.array([[columns], [rows]], float))
    if not starts.size:
        return np.zeros((rows, columns), np.uint32)
    xs, ys, joined, last = [], [], [], None
    for start, end in zip(starts.T.tolist(), ends.T.tolist(), strict=True):
        for x, y in [end] if last and abs(start[0] - last[0]) + abs(start[1] - last[1]) < 1e-6 else [start, end]:
            xs.append(x)
            ys.append(rows - y)
        joined.append(len(xs) - 1)
        last = end
    with _drawing:
        _prepare(columns, rows)
        _figure.clear.data()
        signal = _figure.signal(xs, ys, marker="braille")
        for index in joined:
            signal.line(index)
        _figure.draw(signal)
        layer = _built(columns, rows)
    return np.where((layer == SPACE) | (layer == BRAILLE), np.uint32(0), layer)

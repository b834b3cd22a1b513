"""Turns a `Picture` into one panel of a figure."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tui_regress.draw.figure import areas, bars, rows, strokes
from tui_regress.draw.figure.axes import draw_axes
from tui_regress.draw.figure.lettering import SMALL_SIZE, inches_wide
from tui_regress.draw.figure.plot import Plot
from tui_regress.views import marks
from tui_regress.views.marks import Mark, Picture, Role

_KEY_SYMBOL_INCHES = 0.45  # with the gaps on each side of it
_KEY_GAP_INCHES = 0.07
_MOST_RESHAPING = 3  # past this ratio of sides, equal scales would squeeze a plot into a strip


def draw_panel(figure: Figure, picture: Picture, width: float, height: float) -> Plot:
    """At the figure's corner, with axes of at most this size in inches, and with no title yet."""
    shape = picture.window.x.length / picture.window.y.length
    if picture.equal_scales and 1 / _MOST_RESHAPING < shape < _MOST_RESHAPING:
        height = min(width / shape, width)
        width = height * shape
    axes = figure.add_axes((0, 0, width / figure.get_figwidth(), height / figure.get_figheight()))
    is_shaded = any(isinstance(mark, marks.Field) for mark in picture.marks)
    plot = Plot(
        axes=axes,
        window=picture.window,
        width=width,
        height=height,
        is_shaded=is_shaded,
        is_scene=not picture.has_axes,
        dot_count=sum(len(mark.x) for mark in picture.marks if isinstance(mark, marks.Dots)),
    )
    for mark in picture.marks:
        if mark.role is not Role.SELECTED:
            PAINTERS[type(mark)](plot, mark)
    draw_axes(plot, picture)
    _draw_key(plot)
    return plot


PAINTERS: dict[type[Mark], Callable[[Plot, Any], None]] = {
    marks.Field: areas.draw_field,
    marks.Squares: areas.draw_squares,
    marks.Polygons: areas.draw_polygons,
    marks.Dots: rows.draw_dots,
    marks.Bars: bars.draw_bars,
    marks.Upright: bars.draw_upright,
    marks.Band: areas.draw_band,
    marks.RowPoints: rows.draw_rows,
    marks.Lines: strokes.draw_lines,
    marks.Curves: strokes.draw_curves,
    marks.Segments: strokes.draw_segments,
    marks.Intervals: strokes.draw_intervals,
    marks.Markers: strokes.draw_markers,
    marks.Label: strokes.draw_label,
}


def _draw_key(plot: Plot) -> None:
    """Above the axes, where it can hide no point."""
    if not plot.key:
        return
    widths = [inches_wide(name, SMALL_SIZE) + _KEY_SYMBOL_INCHES for name in plot.key]
    plot.axes.legend(
        plot.key.values(),
        plot.key.keys(),
        loc="lower left",
        bbox_to_anchor=(0, 1 + _KEY_GAP_INCHES / plot.height),
        ncols=_key_columns(widths, plot.width),
    )


def _key_columns(widths: list[float], room: float) -> int:
    """For the fewest rows that fit. matplotlib fills the columns one after another."""
    for row_count in range(1, len(widths)):
        count = math.ceil(len(widths) / row_count)
        if sum(column.max() for column in np.array_split(widths, count)) <= room:
            return count
    return 1

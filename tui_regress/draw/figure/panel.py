"""Turns a `Picture` into one panel of a figure."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from tui_regress.draw.figure import areas, bars, rows, strokes
from tui_regress.draw.figure.axes import draw_axes
from tui_regress.draw.figure.key import draw_key
from tui_regress.draw.figure.lettering import SMALL_SIZE, inches_wide, legible
from tui_regress.draw.figure.plot import Plot
from tui_regress.views import marks
from tui_regress.views.marks import Mark, Picture, Role

_MOST_RESHAPING = 3  # past this ratio of sides, equal scales would squeeze a plot into a strip


def draw_panel(figure: Figure, picture: Picture, width: float, height: float) -> Plot:
    """At the figure's corner, with axes of at most this size in inches, and with no title yet."""
    shape = picture.window.x.length / picture.window.y.length
    if picture.equal_scales and 1 / _MOST_RESHAPING < shape < _MOST_RESHAPING:
        height = min(width / shape, width)
        width = height * shape
    axes = figure.add_axes((0, 0, width / figure.get_figwidth(), height / figure.get_figheight()))
    is_shaded = any(isinstance(mark, marks.Field) for mark in picture.marks)
    labels = [mark.text for mark in picture.marks if isinstance(mark, marks.Label)]
    plot = Plot(
        axes=axes,
        window=picture.window,
        width=width,
        height=height,
        is_shaded=is_shaded,
        is_scene=not picture.has_axes,
        label_count=len(labels),
        widest_label=max((inches_wide(legible(label), SMALL_SIZE) for label in labels), default=0.0),
        row_count=sum(map(_row_count, picture.marks)),
    )
    for mark in picture.marks:
        if mark.role is not Role.SELECTED:
            PAINTERS[type(mark)](plot, mark)
    if plot.is_scene:  # whose points come both before and after its surface
        for name in sorted({mark.name for mark in picture.marks if isinstance(mark, marks.Dots)} & set(plot.key)):
            plot.key[name] = plot.key.pop(name)
    draw_axes(plot, picture)
    draw_key(plot)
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


def _row_count(mark: Mark) -> int:
    if isinstance(mark, marks.RowPoints):
        return mark.model.fit.n
    return len(mark.x) if isinstance(mark, marks.Dots) else 0

"""A panel's axes: their ticks, from the picture's own rules, and their titles."""

import math

from matplotlib.axis import Axis as DrawnAxis

from tui_regress.base.window import Span
from tui_regress.draw.figure.lettering import (
    LABEL_SIZE,
    LINE_HEIGHT,
    SMALL_SIZE,
    inches_wide,
    legible,
    with_minus_signs,
    wrapped,
)
from tui_regress.draw.figure.plot import Plot
from tui_regress.views.marks import Picture
from tui_regress.views.ticks import Axis, Ticks, decade_ticks, ticks

# Ticks are chosen for a number of cells. These give about the spacing that suits print.
_COLUMNS_PER_INCH = 13
_ROWS_PER_INCH = 6
_MOST_COLUMNS = 60
_FEWEST_ROWS = 15
_FEWEST_DECADES = 3  # for a tick at powers of ten only
_MOST_DECADE_TICKS = 7
_LEVELS_PER_INCH = 6
_WIDEST_LEVEL = 32
_WIDEST_TITLE = 120
_LEVEL_ROOM = 0.92  # of the distance from one level to the next
_LEAST_SLANT = 40  # in degrees


def draw_axes(plot: Plot, picture: Picture) -> None:
    axes = plot.axes
    axes.set_xlim(0, 1)
    axes.set_ylim(0, 1)
    if not picture.has_axes:
        axes.set_axis_off()
        return
    axes.spines[["top", "right"]].set_visible(plot.is_shaded)
    x_ticks = _draw_axis(axes.xaxis, picture.x_axis, plot.window.x, plot.width, horizontal=True)
    y_ticks = _draw_axis(axes.yaxis, picture.y_axis, plot.window.y, plot.height, horizontal=False)
    axes.spines["bottom"].set_visible(bool(x_ticks))
    axes.spines["left"].set_visible(bool(y_ticks))
    if picture.x_axis.levels and _are_crowded(x_ticks, plot.width):
        step = plot.width / len(x_ticks)
        slant = max(math.degrees(math.asin(min(LINE_HEIGHT / step, 1))), _LEAST_SLANT)
        for label in axes.get_xticklabels():
            label.set(rotation=slant, horizontalalignment="right", verticalalignment="center", rotation_mode="anchor")


def _draw_axis(drawn: DrawnAxis, axis: Axis, span: Span, inches: float, horizontal: bool) -> Ticks:
    """Returns its ticks. An axis with no name and no levels is not drawn."""
    found = _ticks(axis, span, inches, horizontal) if axis.name or axis.levels else ()
    drawn.set_ticks([span.share(value) for value, _ in found], labels=[label for _, label in found])
    drawn.set_label_text(wrapped(legible(axis.name, _WIDEST_TITLE), LABEL_SIZE, inches))
    return found


def _ticks(axis: Axis, span: Span, inches: float, horizontal: bool) -> Ticks:
    if axis.levels:  # the screen's rule would cut their names to a few cells
        in_view = [(value, name) for value, name in axis.levels if span.holds(value)]
        stride = max(math.ceil(len(in_view) / (inches * _LEVELS_PER_INCH)), 1)
        return tuple((value, legible(name, _WIDEST_LEVEL)) for value, name in in_view[::stride])
    scale = axis.scale
    if scale and scale.decade_length and span.length >= _FEWEST_DECADES * scale.decade_length:
        found = decade_ticks(scale, span, math.ceil(span.length / scale.decade_length / _MOST_DECADE_TICKS))
    elif horizontal:
        found = ticks(axis, span, min(round(inches * _COLUMNS_PER_INCH), _MOST_COLUMNS), horizontal)
    else:
        found = ticks(axis, span, max(round(inches * _ROWS_PER_INCH), _FEWEST_ROWS), horizontal)
    return tuple((value, with_minus_signs(label)) for value, label in found if span.holds(value))


def _are_crowded(found: Ticks, inches: float) -> bool:
    return any(inches_wide(label, SMALL_SIZE) > _LEVEL_ROOM * inches / len(found) for _, label in found)

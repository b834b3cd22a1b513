"""Rows as points."""

import math

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.numbers import brief
from tui_regress.draw.figure.density import draw_density
from tui_regress.draw.figure.plot import MARKER_LAYER, MOST_DISTINCT_POINTS, POINT_LAYER, Plot, colour_of, key_colour_of
from tui_regress.draw.palette import LIGHT
from tui_regress.regression.in_fit import rows_in_fit
from tui_regress.views.marks import Dots, RowPoints
from tui_regress.views.points import NO_ROW

_MOST_OUTLINED_ROWS = 600
_MOST_DRAWN_ROWS_PER_SQUARE_INCH = 515  # 10,000 in a lone plot
_GROUP_SHAPES = "o^sDv*hP"
_AREA_OF_SHAPE = {"^": 1.4, "v": 1.4, "s": 0.85, "D": 0.8, "*": 2.4, "P": 1.4}  # so that all look as large
_PLACES_PER_INCH = 100  # where one row stands for all that share its place

# A point's diameter, in points, is this over the fourth root of the rows in a square inch, between the limits.
_DIAMETER_OF_ONE = 7.5
_SMALLEST_DIAMETER = 1.8
_LARGEST_DIAMETER = 6.0
_KEY_DIAMETER = 5.5
_CURVE_DIAMETER = 2.6
_HEAVIEST_DIAMETER_RATIO = 2.4  # to the diameter without weights
_SMALLEST_WEIGHTED_DIAMETER = 1.2
_OUTLINE_WIDTH = 0.35
_OPACITY_WHEN_OUTLINED = 0.88
_OPACITY_WHEN_MANY = 0.55
_OPACITY_WHEN_DIMMED = 0.7
_HOLLOW_LINE_WIDTH = 0.8
_EXCLUDED_LINE_WIDTH = 0.9


def draw_rows(plot: Plot, mark: RowPoints) -> None:
    model = mark.model
    if model.fit.n <= _MOST_DRAWN_ROWS_PER_SQUARE_INCH * plot.width * plot.height:
        _draw_points(plot, mark, rows_in_fit(model))
    elif mark.forms_curve or mark.points.group_at:
        rows = mark.counted_on(plot.canvas(_PLACES_PER_INCH)).rows
        _draw_points(plot, mark, np.sort(rows[rows != NO_ROW]))
    else:
        draw_density(plot, mark)
    _draw_excluded(plot, mark)


def draw_dots(plot: Plot, mark: Dots) -> None:
    if not len(mark.x):
        return
    diameter = _usual_diameter(plot)
    areas = np.full(len(mark.x), diameter**2)
    if mark.weights is not None:
        areas *= np.minimum(mark.weights, _HEAVIEST_DIAMETER_RATIO**2)
    is_crowd = len(mark.x) > _MOST_OUTLINED_ROWS
    opacity = _OPACITY_WHEN_MANY if is_crowd else 1.0
    if mark.dimmed:
        opacity *= _OPACITY_WHEN_DIMMED
    colour = colour_of(mark)
    plot.axes.scatter(
        plot.across(mark.x),
        plot.up(mark.y),
        s=areas,
        facecolors="white" if mark.hollow else colour,
        edgecolors=colour,
        linewidths=_HOLLOW_LINE_WIDTH if mark.hollow else 0,
        alpha=opacity,
        rasterized=is_crowd,
        zorder=plot.layer(POINT_LAYER),
    )
    symbol = _key_point(key_colour_of(mark), "o", _KEY_DIAMETER)
    if mark.hollow:
        symbol.set(markerfacecolor="white", markeredgewidth=_HOLLOW_LINE_WIDTH)
    symbol.set_alpha(opacity)
    plot.name(mark.name, symbol)


def _draw_points(plot: Plot, mark: RowPoints, rows: Ints) -> None:
    if not len(rows):
        return
    is_image = len(rows) > MOST_DISTINCT_POINTS
    for group, name in enumerate(mark.group_names):
        plot.name(name, _key_point(LIGHT.groups[group].hex, "o" if is_image else _GROUP_SHAPES[group], _KEY_DIAMETER))
    x, y = mark.points.drawn_at(rows)
    diameters = _diameters(plot, mark, rows)
    groups = mark.points.group_at(rows) if mark.points.group_at else np.zeros(len(rows), np.intp)
    palette = LIGHT.groups if mark.points.group_at else (LIGHT.point,)
    colours = to_rgba_array([colour.hex for colour in palette])[groups]

    is_outlined = plot.row_count <= _MOST_OUTLINED_ROWS and not mark.forms_curve
    if is_image:  # shapes this small do not show, and group by group the last would hide the rest
        batches = [("o", np.random.default_rng(0).permutation(len(rows)))]
    else:
        batches = [(_GROUP_SHAPES[group], np.flatnonzero(groups == group)) for group in np.unique(groups)]
    for shape, chosen in batches:
        plot.axes.scatter(
            plot.across(x[chosen]),
            plot.up(y[chosen]),
            s=_one_if_all_alike(diameters[chosen]) ** 2 * _AREA_OF_SHAPE.get(shape, 1.0),
            c=_one_if_all_alike(colours[chosen]),
            marker=shape,
            edgecolors="white",
            linewidths=_OUTLINE_WIDTH if is_outlined else 0,
            alpha=_OPACITY_WHEN_OUTLINED if is_outlined or mark.forms_curve else _OPACITY_WHEN_MANY,
            rasterized=is_image,
            zorder=plot.layer(MARKER_LAYER if mark.forms_curve else POINT_LAYER),
        )


def _one_if_all_alike(values: Floats) -> Floats:
    """Given one size and one colour, matplotlib stores the shape once and not for every point."""
    return values[:1] if (values == values[0]).all() else values


def _diameters(plot: Plot, mark: RowPoints, rows: Ints) -> Floats:
    """With weights a point's area follows its weight, and the key shows the two extremes."""
    usual = _usual_diameter(plot)
    if mark.forms_curve:
        usual = max(usual, _CURVE_DIAMETER)
    weights = mark.model.rows.weights(rows) if mark.weights_name else None
    if weights is None or weights.min() == weights.max():
        return np.full(len(rows), usual)
    heaviest = usual * min(math.sqrt(weights.max() / weights.mean()), _HEAVIEST_DIAMETER_RATIO)
    diameters: Floats = np.maximum(heaviest * np.sqrt(weights / weights.max()), _SMALLEST_WEIGHTED_DIAMETER)
    colour = LIGHT.quiet.hex if mark.group_names else LIGHT.point.hex
    for extreme in (weights.argmin(), weights.argmax()):
        name = f"{mark.weights_name} {brief(float(weights[extreme]), 3)}"
        plot.name(name, _key_point(colour, "o", float(diameters[extreme])))
    return diameters


def _usual_diameter(plot: Plot) -> float:
    rows_per_square_inch = max(plot.row_count, 1) / (plot.width * plot.height)
    return float(np.clip(_DIAMETER_OF_ONE / rows_per_square_inch**0.25, _SMALLEST_DIAMETER, _LARGEST_DIAMETER))


def _key_point(colour: str, shape: str, diameter: float) -> Line2D:
    return Line2D([], [], linestyle="none", marker=shape, markersize=diameter, color=colour, markeredgewidth=0)


def _draw_excluded(plot: Plot, mark: RowPoints) -> None:
    rows = mark.counted_on(plot.canvas(_PLACES_PER_INCH)).excluded
    rows = rows[rows != NO_ROW]
    if not len(rows):
        return
    x, y = mark.points.drawn_at(rows)
    (crosses,) = plot.axes.plot(
        plot.across(x),
        plot.up(y),
        linestyle="none",
        marker="x",
        markersize=_KEY_DIAMETER,
        markeredgewidth=_EXCLUDED_LINE_WIDTH,
        color=LIGHT.quiet.hex,
        rasterized=len(rows) > MOST_DISTINCT_POINTS,
        zorder=plot.layer(POINT_LAYER),
    )
    plot.name("excluded", crosses)

"""Fields, polygons, squares and bands, and the colour bar of whatever is shaded."""

from collections.abc import Sequence

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from tui_regress.base.arrays import Floats
from tui_regress.draw.figure import strokes
from tui_regress.draw.figure.lettering import LABEL_SIZE, legible, wrapped
from tui_regress.draw.figure.plot import AREA_LAYER, Plot, colour_of, key_colour_of
from tui_regress.draw.palette import LIGHT, SQUARE_TINTS
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Band, Field, Polygons, Squares

WHOLE_WINDOW = (0, 1, 0, 1)

_RAMP = LinearSegmentedColormap.from_list("ramp", [colour.hex for colour in LIGHT.ramp])
_SHADOW_RAMP = LinearSegmentedColormap.from_list("shadow", [colour.hex for colour in LIGHT.shadow_ramp])
_MOST_VECTOR_POLYGONS = 600
_SEAM_WIDTH = 0.3
_FIELD_COLUMNS = 180
_FIELD_ROWS = 140
_CONTOUR_SHARES = np.linspace(0, 1, 13)
_CONTOUR_WIDTH = 0.3
_SQUARE_EDGE_WIDTH = 0.4
_SQUARE_EDGE_OPACITY = 0.5
_BAND_OPACITY = 0.22
_BAR_GAP = 0.1  # in inches
_BAR_WIDTH = 0.11
_BAR_HEIGHT_IN_SCENE = 0.5  # as a share of the panel's


def draw_field(plot: Plot, mark: Field) -> None:
    shading = mark.shading_on(Canvas(plot.window, columns=_FIELD_COLUMNS, rows=_FIELD_ROWS))
    across = np.linspace(0, 1, _FIELD_COLUMNS)
    up = np.linspace(1, 0, _FIELD_ROWS)
    layer = plot.layer(AREA_LAYER)
    bands = plot.axes.contourf(across, up, shading.shares, levels=_CONTOUR_SHARES, cmap=_RAMP, zorder=layer)
    contours = plot.axes.contour(across, up, shading.shares, levels=_CONTOUR_SHARES[1:-1], zorder=layer)
    contours.set(edgecolor=LIGHT.quiet.hex, linewidth=_CONTOUR_WIDTH)
    plot.name(f"equal {mark.name}", Line2D([], [], color=LIGHT.quiet.hex, linewidth=_CONTOUR_WIDTH))
    ticks = [(0.0, shading.low), (1.0, shading.high)]
    if shading.label_at:  # the scale is not even, so its ends alone would mislead
        ticks[1:1] = [(float(share), shading.label_at(share)) for share in _CONTOUR_SHARES[3:-1:3]]
    add_colour_bar(plot, bands, mark.name, ticks)


def draw_polygons(plot: Plot, mark: Polygons) -> None:
    corners = np.stack([plot.across(mark.x).T, plot.up(mark.y).T], axis=-1)
    if mark.groups is not None:
        for group in dict.fromkeys(mark.groups.tolist()):
            _tint(plot, corners[mark.groups == group], LIGHT.groups[group].hex)
    elif mark.shares is None:
        _tint(plot, corners, colour_of(mark))
        plot.name(mark.name, Patch(facecolor=to_rgba(colour_of(mark), _BAND_OPACITY), linewidth=0))
    else:
        faces = _RAMP(mark.shares)
        if mark.in_shadow is not None:
            faces[mark.in_shadow] = _SHADOW_RAMP(mark.shares[mark.in_shadow])
        polygons = PolyCollection(
            list(corners), facecolors=faces, edgecolors="face", linewidths=_SEAM_WIDTH, zorder=plot.layer(AREA_LAYER)
        )
        polygons.set_rasterized(len(corners) > _MOST_VECTOR_POLYGONS)
        plot.axes.add_collection(polygons)
        if mark.name:
            add_colour_bar(plot, ScalarMappable(Normalize(0, 1), _RAMP), mark.name, [(0, mark.low), (1, mark.high)])


def _tint(plot: Plot, corners: Floats, colour: str) -> None:
    """As one shape, since polygons drawn apart would show seams. All wind one way, or overlaps would be holes."""
    corners = corners[np.isfinite(corners).all(axis=(1, 2))]
    x, y = corners.T
    is_clockwise = (x * np.roll(y, 1, axis=0) - y * np.roll(x, 1, axis=0)).sum(axis=0) > 0
    corners[is_clockwise] = corners[is_clockwise, ::-1]
    shape = Path.make_compound_path_from_polys(corners)
    face = to_rgba(colour, _BAND_OPACITY)
    plot.axes.add_artist(PathPatch(shape, facecolor=face, linewidth=0, zorder=plot.layer(AREA_LAYER)))


def add_colour_bar(plot: Plot, shading: ScalarMappable, title: str, ticks: Sequence[tuple[float, str]]) -> None:
    height = _BAR_HEIGHT_IN_SCENE if plot.is_scene else 1
    place = plot.axes.inset_axes((1 + _BAR_GAP / plot.width, (1 - height) / 2, _BAR_WIDTH / plot.width, height))
    bar = plot.axes.figure.colorbar(shading, cax=place)
    bar.set_ticks([value for value, _ in ticks], labels=[legible(label) for _, label in ticks])
    bar.minorticks_off()
    bar.set_label(wrapped(title, LABEL_SIZE, height * plot.height))
    place.spines[:].set_visible(False)


def draw_squares(plot: Plot, mark: Squares) -> None:
    x = plot.across(mark.x)
    feet = plot.up(mark.foot)
    heights = plot.up(mark.foot + mark.side) - feet
    widths = np.abs(heights) * plot.height / plot.width
    fits_left = x - widths >= 0
    fits_right = x + widths <= 1
    goes_left = np.where(fits_left == fits_right, mark.lies_left, fits_left)
    lefts = np.where(goes_left, x - widths, x)

    face = to_rgba(LIGHT.yours.hex, SQUARE_TINTS[0])
    edge = to_rgba(LIGHT.yours.hex, _SQUARE_EDGE_OPACITY)
    boxes = np.column_stack([lefts, feet, widths, heights])
    for left, foot, width, height in boxes[np.isfinite(boxes).all(axis=1)].tolist():
        square = Rectangle(
            (left, foot),
            width,
            height,
            facecolor=face,
            edgecolor=edge,
            linewidth=_SQUARE_EDGE_WIDTH,
            zorder=plot.layer(AREA_LAYER),
        )
        plot.axes.add_patch(square)
    plot.name(mark.name, Patch(facecolor=face, edgecolor=edge, linewidth=_SQUARE_EDGE_WIDTH))


def draw_band(plot: Plot, mark: Band) -> None:
    if not mark.filled:
        strokes.draw_paths(plot, mark, [(mark.x, mark.low), (mark.x, mark.high)], dashed=True)
        return
    face = to_rgba(colour_of(mark), _BAND_OPACITY)
    plot.axes.fill_between(
        plot.across(mark.x),
        plot.up(mark.low),
        plot.up(mark.high),
        facecolor=face,
        linewidth=0,
        zorder=plot.layer(AREA_LAYER),
    )
    plot.name(mark.name, Patch(facecolor=to_rgba(key_colour_of(mark), _BAND_OPACITY), linewidth=0))

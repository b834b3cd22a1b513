"""Fields, polygons, squares and bands, and the colour bar of whatever is shaded."""

from collections.abc import Sequence

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.patches import Patch, Rectangle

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
_CONTOUR_SHARES = np.linspace(0, 1, 11)[1:-1]
_CONTOUR_WIDTH = 0.35
_CONTOUR_OPACITY = 0.25
_SQUARE_EDGE_WIDTH = 0.4
_SQUARE_EDGE_OPACITY = 0.5
_BAND_OPACITY = 0.22
_BAR_GAP = 0.1  # in inches
_BAR_WIDTH = 0.11


def draw_field(plot: Plot, mark: Field) -> None:
    shading = mark.shading_on(Canvas(plot.window, columns=_FIELD_COLUMNS, rows=_FIELD_ROWS))
    image = plot.axes.imshow(
        shading.shares, cmap=_RAMP, vmin=0, vmax=1, extent=WHOLE_WINDOW, aspect="auto", interpolation="bilinear"
    )
    plot.axes.contour(
        shading.shares,
        levels=_CONTOUR_SHARES,
        origin="upper",
        extent=WHOLE_WINDOW,
        colors=LIGHT.text.hex,
        linewidths=_CONTOUR_WIDTH,
        alpha=_CONTOUR_OPACITY,
        zorder=plot.layer(AREA_LAYER),
    )
    add_colour_bar(plot, image, mark.name, [(0.0, shading.low), (1.0, shading.high)])


def draw_polygons(plot: Plot, mark: Polygons) -> None:
    corners = np.stack([plot.across(mark.x).T, plot.up(mark.y).T], axis=-1)
    polygons = PolyCollection(
        list(corners), rasterized=len(corners) > _MOST_VECTOR_POLYGONS, zorder=plot.layer(AREA_LAYER)
    )
    plot.axes.add_collection(polygons)
    if mark.groups is not None:
        tints = [to_rgba(LIGHT.groups[group].hex, _BAND_OPACITY) for group in mark.groups.tolist()]
        polygons.set(facecolor=tints, linewidth=0, antialiased=False)
    elif mark.shares is None:
        face = to_rgba(colour_of(mark), _BAND_OPACITY)
        polygons.set(facecolor=face, linewidth=0, antialiased=False)  # smoothed edges would show as seams
        plot.name(mark.name, Patch(facecolor=face, linewidth=0))
    else:
        faces = _RAMP(mark.shares)
        if mark.in_shadow is not None:
            faces[mark.in_shadow] = _SHADOW_RAMP(mark.shares[mark.in_shadow])
        polygons.set(facecolor=faces, edgecolor="face", linewidth=_SEAM_WIDTH)
        if mark.name:
            add_colour_bar(plot, ScalarMappable(Normalize(0, 1), _RAMP), mark.name, [(0, mark.low), (1, mark.high)])


def add_colour_bar(plot: Plot, shading: ScalarMappable, title: str, ticks: Sequence[tuple[float, str]]) -> None:
    place = plot.axes.inset_axes((1 + _BAR_GAP / plot.width, 0, _BAR_WIDTH / plot.width, 1))
    bar = plot.axes.figure.colorbar(shading, cax=place)
    bar.set_ticks([value for value, _ in ticks], labels=[legible(label) for _, label in ticks])
    bar.minorticks_off()
    bar.set_label(wrapped(title, LABEL_SIZE, plot.height))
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

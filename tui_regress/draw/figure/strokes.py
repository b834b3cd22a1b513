"""Lines, curves, segments, intervals, markers and labels."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.draw.figure.lettering import LINE_HEIGHT, SMALL_SIZE, legible, with_minus_signs
from tui_regress.draw.figure.plot import LINE_LAYER, MARKER_LAYER, UNDER_POINTS_LAYER, Plot, colour_of, key_colour_of
from tui_regress.views.marks import Curves, Intervals, Label, Lines, Mark, Markers, Path, Role, Segments, Shape

DASHES = (4, 2.5)

# In points.
_LINE_WIDTHS = {
    Role.YOURS: 1.9,
    Role.MODEL: 1.9,
    Role.GUIDE: 1.3,
    Role.RESIDUAL: 0.7,
    Role.SAMPLE: 0.5,
    Role.REFERENCE: 0.7,
    Role.BAND: 0.7,
}
_USUAL_LINE_WIDTH = 1.2
_ROLES_UNDER_POINTS = (Role.RESIDUAL, Role.SAMPLE, Role.REFERENCE)
_MAIN_ROLES = (Role.YOURS, Role.MODEL, Role.BEST)  # which lead the key
_SAMPLE_OPACITY = 0.55
_MARKERS = {
    Shape.DOT: ("o", 7.0),
    Shape.SMALL_DOT: ("o", 3.6),
    Shape.HOLLOW: ("o", 6.0),
    Shape.RING: ("o", 7.0),
    Shape.PLUS: ("P", 9.0),
    Shape.CROSS: ("X", 7.0),
    Shape.STAR: ("*", 12.0),
    Shape.GRAB: ("D", 7.0),
}
_WIDEST_LABEL = 40
_LABEL_OFFSET = (7, 4)
_EDGE_SHARE = 0.03  # of the window: a label this near an edge is set inside it
_HALO_WIDTH = 1.2
_LABEL_GROUND = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.8}
_WHISKER_WIDTH = 1.1
_BOX_OPACITY = 0.55
_LONE_HALF_WIDTH = 0.18  # in inches, of an interval with no points around it


def draw_lines(plot: Plot, mark: Lines) -> None:
    ends = np.array([plot.window.x.low, plot.window.x.high])
    draw_paths(plot, mark, [(ends, line.at(ends)) for line in mark.lines], mark.dashed)


def draw_curves(plot: Plot, mark: Curves) -> None:
    draw_paths(plot, mark, mark.paths, mark.dashed)


def draw_segments(plot: Plot, mark: Segments) -> None:
    draw_paths(plot, mark, [mark.path])


def draw_paths(plot: Plot, mark: Mark, paths: Sequence[Path], dashed: bool = False) -> None:
    """A mark that lies wholly outside the window is said to, in the key."""
    x, y = _joined(plot, paths)
    line = _add_line(plot, mark, x, y, _LINE_WIDTHS.get(mark.role, _USUAL_LINE_WIDTH))
    if dashed:
        line.set_dashes(DASHES)
    if mark.name:
        symbol = Line2D([], [])
        symbol.update_from(line)
        symbol.set_path_effects([])
        symbol.set_color(colour_of(mark) if plot.is_scene else key_colour_of(mark))  # in 3D it names its group
        is_off_plot = mark.group is None and not _may_be_in_view(x, y)
        name = with_minus_signs(mark.name)
        plot.name(
            f"{name}: off the plot" if is_off_plot else name,
            symbol,
            first=mark.role in _MAIN_ROLES and mark.group is None,
        )


def draw_intervals(plot: Plot, mark: Intervals) -> None:
    """Among points an estimate is a level bar, which stands out from them. Alone it is a dot."""
    if not plot.row_count:
        mark = replace(mark, half_width=min(mark.half_width, _LONE_HALF_WIDTH * plot.window.x.length / plot.width))
    x, y = _joined(plot, mark.whiskers)
    _add_line(plot, mark, x, y, _WHISKER_WIDTH)
    if not plot.row_count:
        places = list(zip(mark.x.tolist(), mark.estimate.tolist(), strict=True))
        draw_markers(plot, Markers(role=mark.role, name=mark.name, group=mark.group, places=places, shape=Shape.DOT))
        return
    x, y = _joined(plot, [mark.bars])
    line = _add_line(plot, mark, x, y, _LINE_WIDTHS[Role.MODEL])
    plot.name(
        mark.name, Line2D([], [], color=key_colour_of(mark), linewidth=line.get_linewidth(), marker="|", markersize=8)
    )


def draw_markers(plot: Plot, mark: Markers) -> None:
    x = plot.across([x for x, _ in mark.places])
    y = plot.up([y for _, y in mark.places])
    shape, size = _MARKERS[mark.shape]
    (markers,) = plot.axes.plot(
        x,
        y,
        linestyle="none",
        marker=shape,
        markersize=size,
        color=colour_of(mark),
        markeredgecolor="white",
        markeredgewidth=size / 12,
        zorder=plot.layer(MARKER_LAYER),
    )
    if mark.shape is Shape.HOLLOW:
        markers.set(markerfacecolor="white", markeredgecolor=colour_of(mark), markeredgewidth=_WHISKER_WIDTH)
    plot.name(mark.name, markers)
    if not mark.label:
        return
    for place in zip(x.tolist(), y.tolist(), strict=True):
        plot.axes.annotate(
            legible(mark.label, _WIDEST_LABEL),
            place,
            xytext=_LABEL_OFFSET,
            textcoords="offset points",
            bbox=_LABEL_GROUND,
            fontsize=SMALL_SIZE,
            color=colour_of(mark),
            zorder=plot.layer(MARKER_LAYER),
        )


def draw_label(plot: Plot, mark: Label) -> None:
    """Outside a scene, labels stand in a row, one to a level: upright if they would touch, and not at all past that."""
    x = float(plot.across(mark.x))
    y = float(plot.up(mark.y))
    room = math.inf if plot.is_scene else plot.width / plot.label_count
    if not (0 <= x <= 1 and 0 <= y <= 1) or room < LINE_HEIGHT:
        return
    if not plot.is_scene:
        y = min(max(y, _EDGE_SHARE), 1 - _EDGE_SHARE)
    label = plot.axes.text(
        x,
        y,
        with_minus_signs(legible(mark.text, _WIDEST_LABEL)),
        horizontalalignment="center",
        verticalalignment="center",
        bbox=_LABEL_GROUND,
        fontsize=SMALL_SIZE,
        color=colour_of(mark),
        zorder=plot.layer(MARKER_LAYER),
    )
    if room < plot.widest_label + LINE_HEIGHT / 2:
        label.set(rotation="vertical", verticalalignment="bottom", y=y - _EDGE_SHARE / 2)


def _joined(plot: Plot, paths: Sequence[Path]) -> Path:
    """As one broken path, in shares of the window."""
    gap = np.array([np.nan])
    x = np.concatenate([gap, *(np.append(x, gap) for x, _ in paths)])
    y = np.concatenate([gap, *(np.append(y, gap) for _, y in paths)])
    return plot.across(x), plot.up(y)


def _add_line(plot: Plot, mark: Mark, x: Floats, y: Floats, line_width: float) -> Line2D:
    (line,) = plot.axes.plot(
        x,
        y,
        color=colour_of(mark),
        linewidth=line_width,
        alpha=_SAMPLE_OPACITY if mark.role is Role.SAMPLE else 1.0,
        solid_capstyle="butt",
        zorder=plot.layer(UNDER_POINTS_LAYER if mark.role in _ROLES_UNDER_POINTS else LINE_LAYER),
    )
    if plot.is_scene and mark.role is Role.REFERENCE:
        line.set_alpha(_BOX_OPACITY)
    elif plot.is_crowded and not plot.is_scene and mark.role not in _ROLES_UNDER_POINTS:
        line.set_path_effects([withStroke(linewidth=line_width + _HALO_WIDTH, foreground="white")])
    return line


def _may_be_in_view(x: Floats, y: Floats) -> bool:
    """Whether the box around some step of the path meets the window."""
    meets_x = (np.maximum(x[:-1], x[1:]) >= 0) & (np.minimum(x[:-1], x[1:]) <= 1)
    meets_y = (np.maximum(y[:-1], y[1:]) >= 0) & (np.minimum(y[:-1], y[1:]) <= 1)
    return bool((meets_x & meets_y).any())

"""Lines, curves, segments and intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.cache import cached
from tui_regress.base.glyphs import BLANK_BRAILLE
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.draw import ink, layers
from tui_regress.draw.cell_codes import SPACE, Codes
from tui_regress.draw.painter.plot import LineToName, Outline, Plot, named_symbol
from tui_regress.draw.tracing import traced
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Band, Curves, Intervals, Lines, Mark, Path, Role, Segments, Stroke

_THICK_ROLES = (Role.YOURS, Role.MODEL)
_QUIET_ROLES = (Role.REFERENCE, Role.SAMPLE)  # they pass behind points
# Without braille, these take one character throughout. Other lines take characters that follow their slant.
_PLAIN_CHARS = {Role.YOURS: "#", Role.MODEL: "#", Role.BAND: "~", Role.SAMPLE: "'", Role.TRUTH: "$", Role.TRAIL: "*"}
_UPRIGHT = "│"
_PLACES_PER_ROW = 8  # for a line's ends: two to each braille dot
_DASH_PERIOD = 3  # cells, of which the last is left out

# The dots of a braille character, as bits of its code.
_TOP_TWO_ROWS = 0b00011011
_LEFT_THIRD_ROW = 0b00000100
_RIGHT_THIRD_ROW = 0b00100000
_LEFT_BOTTOM = 0b01000000
_RIGHT_BOTTOM = 0b10000000
_LEFT_TOP_THREE = 0b00000111
_RIGHT_TOP_THREE = 0b00111000
_ALL_DOTS = 0xFF


class _Dots(NamedTuple):
    """Of a line or a curve."""

    layer: Codes
    outline: Outline


def draw_lines(plot: Plot, mark: Lines) -> None:
    canvas = plot.canvas
    edge_rows = tuple(_rows_at_edges(canvas, line) for line in mark.lines)
    _draw_stroke(plot, mark, _dots_of_lines(canvas.columns, canvas.rows, edge_rows, _is_thick(plot, mark)))


def draw_curves(plot: Plot, mark: Curves) -> None:
    _draw_stroke(plot, mark, _dots_of(paths_layer(plot.canvas, mark.paths), _is_thick(plot, mark)))


def draw_band(plot: Plot, mark: Band) -> None:
    """By its edges alone: a tint in whole cells is too coarse for it.

    They do not take a group's colour, in which they would pass for its points.
    """
    paths = [(mark.x, mark.low), (mark.x, mark.high)]
    draw_curves(plot, Curves(role=mark.role, name=mark.name, dashed=not mark.filled, paths=paths))


def draw_segments(plot: Plot, mark: Segments) -> None:
    if mark.x.tobytes() == mark.end_x.tobytes():  # which takes NaN to equal NaN
        is_seen = _draw_uprights(plot, mark.x, mark.y, mark.end_y, ink.of_role(mark.role, mark.group))
        symbol = _UPRIGHT
    else:
        layer = paths_layer(plot.canvas, [mark.path])
        lay_dots(plot, mark, layer)
        is_seen = bool(layer.any())
        symbol = "⠑"
    if mark.name and is_seen:
        plot.key.append(named_symbol(symbol, ink.of_role(mark.role, mark.group), mark.name))


def draw_intervals(plot: Plot, mark: Intervals) -> None:
    style = ink.of_role(mark.role, mark.group)
    if plot.has_braille:
        layer = paths_layer(plot.canvas, [mark.bars, *mark.whiskers])
        if mark.group is None:
            lay_dots(plot, mark, layer)
            # A whisker is often a few dots long, and could not be read among points.
            has_whisker = paths_layer(plot.canvas, mark.whiskers) != 0
            plot.frame.overlay(np.where(has_whisker, layer, 0), style)
        else:
            plot.frame.overlay(_thickened(layer), style)  # among points of its own colour
    else:
        _draw_uprights(plot, mark.x, mark.low, mark.high, style)
        lay_dots(plot, mark, paths_layer(plot.canvas, [mark.bars]))
    if mark.name:
        plot.key.append(named_symbol(_interval_symbol(plot, mark), style, mark.name))


def _interval_symbol(plot: Plot, mark: Intervals) -> str:
    if np.isnan(mark.low).all():
        return "⠤⠤" if plot.has_braille else "##"
    return "⠤⡧" if plot.has_braille else "#|"


def paths_layer(canvas: Canvas, paths: Sequence[Path]) -> Codes:
    return traced(canvas.columns, canvas.rows, [canvas.place(x, y) for x, y in paths])


def lay_dots(plot: Plot, mark: Mark, layer: Codes) -> None:
    """A cell has one ink, so a line takes over the dots of the best line, and of points in its own colour."""
    frame = plot.frame
    style = ink.of_role(mark.role, mark.group)
    if plot.has_braille:
        is_joined = _is_braille(frame.chars) & (layer != 0) & ((frame.inks == ink.BEST) | (frame.inks == style))
        layer = np.where(is_joined, layer | frame.chars, layer)
    elif mark.role in _PLAIN_CHARS and mark.group is None:  # a group's points may have that shape
        layer = np.where(layer != 0, np.uint32(ord(_PLAIN_CHARS[mark.role])), layer)
    frame.overlay(_keeping_points(plot, mark, layer), style)


def _keeping_points(plot: Plot, mark: Mark, layer: Codes) -> Codes:
    """A line's layer, changed where it crosses points so that they keep their places. They take its colour."""
    points = plot.crossed_points
    if points is None:
        return layer
    is_shared = (layer != 0) & (points.chars != SPACE)
    if mark.role in _QUIET_ROLES:  # in the points' colour, its dots would pass for rows
        return np.where(is_shared, 0, layer)
    can_merge = is_shared & _is_braille(points.chars)
    layer = np.where(can_merge, layer | points.chars, layer)
    if not plot.pane.has_tints and mark.role is not Role.GUIDE:  # with no colour, a guide shows by being bold
        return layer
    # A whole mark cannot merge, so it stays wherever colour alone can show the line.
    differs_in_colour = points.inks != ink.of_role(mark.role, mark.group)
    return np.where(is_shared & ~can_merge & differs_in_colour, points.chars, layer)


def _is_braille(chars: Codes) -> Mask:
    is_braille: Mask = chars & ~np.uint32(_ALL_DOTS) == BLANK_BRAILLE
    return is_braille


def stroke_symbol(plot: Plot, role: Role, is_dashed: bool) -> str:
    """What stands for a line in the key."""
    char = "⠶" if role in _THICK_ROLES else "⠒"
    if not plot.has_braille:
        char = _PLAIN_CHARS.get(role, "-")
    return f"{char} {char}" if is_dashed else char * 2


def dashed(layer: Codes) -> Codes:
    rows, columns = np.nonzero(layer)
    if not len(rows):
        return layer
    along = columns if np.ptp(columns) >= np.ptp(rows) else rows
    is_gap = along % _DASH_PERIOD == _DASH_PERIOD - 1
    layer = layer.copy()
    layer[rows[is_gap], columns[is_gap]] = 0
    return layer


def _is_thick(plot: Plot, mark: Stroke) -> bool:
    return mark.role in _THICK_ROLES and mark.group is None and plot.has_braille


def _draw_stroke(plot: Plot, mark: Stroke, dots: _Dots) -> None:
    lay_dots(plot, mark, dashed(dots.layer) if mark.dashed else dots.layer)
    if not mark.name:
        return
    style = ink.of_role(mark.role, mark.group)
    symbol = stroke_symbol(plot, mark.role, mark.dashed)
    if not dots.outline.columns:
        plot.key.append(named_symbol(symbol, style, f"{mark.name}: off the plot"))
    elif mark.named_at_end:
        entry = named_symbol(symbol, style, mark.name) if mark.group is None else None  # groups are in the key anyway
        plot.lines_to_name.append(LineToName(mark.name, style, dots.outline, entry))
    else:
        plot.key.append(named_symbol(symbol, style, mark.name))


def _thickened(layer: Codes) -> Codes:
    """Each dot gets a second: under it, or beside it if the line is steep."""
    dots = layer & _ALL_DOTS
    is_drawn = dots != 0
    is_steep = CELL_ASPECT * np.count_nonzero(is_drawn.any(axis=1)) > np.count_nonzero(is_drawn.any(axis=0))
    if is_steep:
        added = (dots & _LEFT_TOP_THREE) << 3 | (dots & _LEFT_BOTTOM) << 1
        added[:, 1:] |= ((dots & _RIGHT_TOP_THREE) >> 3 | (dots & _RIGHT_BOTTOM) >> 1)[:, :-1]
    else:
        added = (dots & _TOP_TWO_ROWS) << 1 | (dots & _LEFT_THIRD_ROW) << 4 | (dots & _RIGHT_THIRD_ROW) << 2
        added[1:] |= ((dots & _LEFT_BOTTOM) >> 6 | (dots & _RIGHT_BOTTOM) >> 4)[:-1]
    dots = dots | added
    return np.where(dots != 0, dots | BLANK_BRAILLE, 0).astype(np.uint32)


def _rows_at_edges(canvas: Canvas, line: Line) -> tuple[float, float]:
    """Rounded, so that a line which has hardly moved keeps its dots, and is neither drawn nor sent again."""
    left = canvas.row_of(line.at(canvas.window.x.low)) * _PLACES_PER_ROW
    right = canvas.row_of(line.at(canvas.window.x.high)) * _PLACES_PER_ROW
    return round(left, 0) / _PLACES_PER_ROW, round(right, 0) / _PLACES_PER_ROW


@cached(keep=16)
def _dots_of_lines(columns: int, rows: int, edge_rows: tuple[tuple[float, float], ...], is_thick: bool) -> _Dots:
    if len(edge_rows) == 1:
        return _dots_of(layers.line(Size(columns, rows), *edge_rows[0]), is_thick)
    edges = np.array([0.0, columns])
    return _dots_of(traced(columns, rows, [(edges, np.array(pair)) for pair in edge_rows]), is_thick)


def _dots_of(layer: Codes, is_thick: bool) -> _Dots:
    if is_thick:
        layer = _thickened(layer)
    return _Dots(layer, Outline.of(layer))


def _draw_uprights(plot: Plot, x: Floats, y: Floats, end_y: Floats, style: ink.Ink) -> bool:
    """In each cell whose middle they pass. Returns whether there was any."""
    canvas = plot.canvas
    columns, start_rows = canvas.place(x, y)
    end_rows = canvas.row_of(end_y)
    row_middles = np.arange(0.5, canvas.rows)[:, None]
    is_between = (row_middles - start_rows) * (row_middles - end_rows) < 0
    rows, which = (is_between & (columns >= 0) & (columns < canvas.columns)).nonzero()
    cells = rows, columns[which].astype(np.intp)
    plot.frame.chars[cells] = ord(_UPRIGHT)
    plot.frame.inks[cells] = style
    return len(rows) > 0

"""Turns a projected scene into cells. Each mark lies over those before it, and a surface hides the lines behind it."""

import numpy as np

from tui_regress.base.rect import CELL_ASPECT, Rect
from tui_regress.base.text import shorten, width
from tui_regress.draw import ground, ink
from tui_regress.draw.bars import changes_width
from tui_regress.draw.cell_codes import SPACE
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.three_d.dots import add_braille_dots, draw_dots
from tui_regress.draw.painter import key, labels, strokes
from tui_regress.draw.painter.plot import Plot, key_entry, named_grounds, named_symbol
from tui_regress.draw.pane import Pane
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Curves, Dots, Label, Markers, Picture, Polygons, Role, Segments
from tui_regress.views.three_d.facets import NO_POLYGON, half_cells, top_polygons

_UPPER_HALF = ord("▀")
_LOWER_HALF = ord("▄")
_MESH_SYMBOL = "⡠⠊"
_WIDEST_LEVEL_NAME = 16
_CAPTION_MARGIN = 5  # the corner, a cell of border, and the spaces
_CHANGES_MARGIN = 7  # and a stretch of bare border, without which `paint_changes` would remove the key


def paint_scene(pane: Pane, cells: Frame, picture: Picture) -> None:
    pane.border(picture.title)
    plot = Plot(pane=pane, canvas=Canvas(picture.window, cells.width, cells.height), frame=cells, is_shaded=False)
    dots = [mark for mark in picture.marks if isinstance(mark, Dots)]
    for mark in picture.marks:
        if isinstance(mark, Curves):
            _draw_curves(plot, mark)
        elif isinstance(mark, Polygons):
            _draw_polygons(plot, mark)
        elif isinstance(mark, Segments) and mark.role is Role.REFERENCE:
            _draw_tick_marks(plot, mark)
        elif isinstance(mark, Segments) and mark.role is not Role.SELECTED:
            strokes.draw_segments(plot, mark)
    if dots:
        draw_dots(plot, dots)
    for mark in picture.marks:
        if isinstance(mark, Segments) and mark.role is Role.SELECTED:
            strokes.draw_segments(plot, mark)
        elif isinstance(mark, Label):
            _write_label(plot, mark)
        elif isinstance(mark, Markers):
            _draw_markers(plot, mark)
    key.write_key(plot, picture, _key_places(pane, picture))


def _key_places(pane: Pane, picture: Picture) -> list[Frame]:
    frame = pane.frame
    title_end = width(picture.title) + _CAPTION_MARGIN
    top = frame.part(Rect(title_end, 0, frame.width - 2 - title_end, 1))
    changes = changes_width(pane.state)
    start = changes + _CHANGES_MARGIN if changes else 2
    bottom = frame.part(Rect(start, frame.height - 1, frame.width - 2 - start, 1))
    return [bottom, top]


def _draw_curves(plot: Plot, mark: Curves) -> None:
    style = ink.FAINT if mark.role is Role.REFERENCE else ink.of_role(mark.role, mark.group)
    plot.frame.overlay(strokes.paths_layer(plot.canvas, mark.paths), style)
    if mark.group is not None:
        entry = key_entry((f"{_MESH_SYMBOL} {shorten(mark.name, _WIDEST_LEVEL_NAME)}", style)).copy()
        entry.grounds[0, : len(_MESH_SYMBOL)] = ground.STRIPS[mark.group]
        plot.key.append(entry)


def _draw_tick_marks(plot: Plot, mark: Segments) -> None:
    """Each is two dots long, which is not worth a line of plotext's."""
    if plot.has_braille:
        x = np.append((mark.x + mark.end_x) / 2, mark.end_x)
        y = np.append((mark.y + mark.end_y) / 2, mark.end_y)
        add_braille_dots(plot, x, y, ink.FAINT, joins=plot.frame.inks == ink.FAINT)


def _draw_polygons(plot: Plot, mark: Polygons) -> None:
    frame = plot.frame
    top = top_polygons(mark, half_cells(plot.canvas))
    if mark.shares is None:
        is_covered = (top[0::2] != NO_POLYGON) & (top[1::2] != NO_POLYGON)
        frame.chars[is_covered] = SPACE
        if mark.groups is not None:
            nearest = np.maximum(top[0::2], top[1::2])[is_covered]
            frame.grounds[is_covered] = np.take(ground.STRIPS, mark.groups[nearest])
            return
        frame.grounds[is_covered] = ground.SURFACE
        entry = named_symbol(_MESH_SYMBOL, ink.RESIDUAL, mark.name)
        entry.grounds[0, : len(_MESH_SYMBOL)] = ground.SURFACE
        plot.key.append(entry)
        return

    bands = np.rint(mark.shares * (len(ground.BOWL) - 1)).astype(np.intp)
    if mark.in_shadow is not None:
        shadow_count = len(ground.BOWL_IN_SHADOW)
        bands[mark.in_shadow] = len(ground.BOWL) + np.minimum(
            mark.shares[mark.in_shadow] * shadow_count, shadow_count - 1
        )
    # Each table ends with the entry for NO_POLYGON, which is -1.
    band_of_polygon = np.append(bands, NO_POLYGON)
    ground_of_band = np.array([*ground.BOWL, *ground.BOWL_IN_SHADOW, ground.NONE], np.uint8)
    upper = band_of_polygon[top[0::2]]
    lower = band_of_polygon[top[1::2]]
    higher = np.maximum(upper, lower)
    frame.chars[higher != NO_POLYGON] = SPACE
    frame.grounds[:] = ground_of_band[higher]
    if plot.has_braille and plot.pane.has_tints:
        is_split = upper != lower
        frame.grounds[:] = ground_of_band[np.minimum(upper, lower)]
        frame.chars[is_split] = np.where(upper > lower, _UPPER_HALF, _LOWER_HALF)[is_split]
        frame.inks[is_split] = np.take(ink.RAMP + ink.SHADOW_RAMP, higher[is_split])
    plot.is_shaded = True
    plot.point_cells = higher != NO_POLYGON  # so that names keep off the bowl
    plot.key.append(named_grounds(f"{mark.name} {mark.low} ", np.repeat(ground.BOWL, 2).tolist(), f" {mark.high}"))


def _write_label(plot: Plot, mark: Label) -> None:
    column = round(mark.x - width(mark.text) / 2)
    plot.write_text(column, int(-mark.y / CELL_ASPECT), mark.text, ink.of_role(mark.role, mark.group))


def _draw_markers(plot: Plot, mark: Markers) -> None:
    """On the bowl, a marker and its name get the page's own ground, against which their colour reads."""
    before = plot.frame.chars.copy()
    labels.draw_markers(plot, mark)
    if plot.is_shaded:
        plot.frame.grounds[plot.frame.chars != before] = ground.NONE

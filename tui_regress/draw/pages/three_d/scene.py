"""Turns a projected scene into cells. Each mark lies over those before it, and a surface hides the lines behind it."""

import numpy as np

from tui_regress.base.rect import CELL_ASPECT, Rect
from tui_regress.base.text import shorten, width
from tui_regress.draw import ground, ink
from tui_regress.draw.bars import changes_width
from tui_regress.draw.cell_codes import SPACE
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.three_d.bowl import draw_bowl, mark_lines_on_bowl
from tui_regress.draw.pages.three_d.dots import draw_dots
from tui_regress.draw.painter import key, labels, strokes
from tui_regress.draw.painter.plot import Plot, key_entry, named_symbol
from tui_regress.draw.pane import Pane
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Curves, Dots, Label, Markers, Picture, Polygons, Role, Segments
from tui_regress.views.three_d.facets import NO_POLYGON, half_cells, top_polygons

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
        elif isinstance(mark, Polygons) and mark.shares is not None:
            draw_bowl(plot, mark)
        elif isinstance(mark, Polygons):
            _draw_polygons(plot, mark)
        elif isinstance(mark, Segments) and mark.role is not Role.SELECTED:
            strokes.draw_segments(plot, mark)
    if dots:
        draw_dots(plot, dots)
    for mark in picture.marks:
        if isinstance(mark, Segments) and mark.role is Role.SELECTED:
            strokes.draw_segments(plot, mark)
        elif isinstance(mark, Label):
            _write_label(plot, mark)
        elif isinstance(mark, Markers) and not plot.is_shaded:
            labels.draw_markers(plot, mark)
    if plot.is_shaded:
        mark_lines_on_bowl(plot, [mark for mark in picture.marks if isinstance(mark, Markers)])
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
    if mark.role is Role.REFERENCE and mark.name and not plot.has_braille:
        return  # in letters, contours are only clutter
    plot.frame.overlay(strokes.paths_layer(plot.canvas, mark.paths), style)
    if mark.group is not None:
        entry = key_entry((f"{_MESH_SYMBOL} {shorten(mark.name, _WIDEST_LEVEL_NAME)}", style)).copy()
        entry.grounds[0, : len(_MESH_SYMBOL)] = ground.STRIPS[mark.group]
        plot.key.append(entry)
    elif mark.name:
        plot.key.append(named_symbol(_MESH_SYMBOL, style, mark.name))


def _draw_polygons(plot: Plot, mark: Polygons) -> None:
    frame = plot.frame
    top = top_polygons(mark, half_cells(plot.canvas))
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


def _write_label(plot: Plot, mark: Label) -> None:
    column = round(mark.x - width(mark.text) / 2)
    plot.write_text(column, int(-mark.y / CELL_ASPECT), mark.text, ink.of_role(mark.role, mark.group))

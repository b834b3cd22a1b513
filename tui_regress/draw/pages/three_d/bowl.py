"""The loss bowl's wall, in bands whose edges are placed to an eighth of a cell."""

import numpy as np

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.cache import cached
from tui_regress.base.records import replace
from tui_regress.base.text import width
from tui_regress.draw import ground, ink
from tui_regress.draw.cell_codes import SPACE, code_points
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter import labels
from tui_regress.draw.painter.plot import Plot, named_grounds
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Markers, Polygons
from tui_regress.views.three_d.facets import NO_POLYGON, top_polygons

_SLICES = 8  # of a cell, from its top down
_FROM_BELOW = code_points(" ▁▂▃▄▅▆▇█")  # by how many slices the ink fills
_UPPER_HALF = ord("▀")
_ROWS_TRIED_FOR_NAME = 3

# By band: those of the inside, then those in shadow, and last the entry for NO_POLYGON, which is -1.
_GROUNDS = np.array([*ground.BOWL, *ground.BOWL_IN_SHADOW, ground.NONE], np.uint8)
_INKS = np.array([*ink.RAMP, *ink.SHADOW_RAMP, ink.PLAIN], np.uint8)
_KEY_GROUNDS = np.repeat(ground.BOWL, 2).tolist()


def draw_bowl(plot: Plot, wall: Polygons) -> None:
    cells, is_covered = _wall_cells(wall, plot.canvas, plot.has_braille and plot.pane.has_tints)
    np.copyto(plot.frame.chars, cells.chars, where=is_covered)
    np.copyto(plot.frame.inks, cells.inks, where=is_covered)
    np.copyto(plot.frame.grounds, cells.grounds, where=is_covered)
    plot.is_shaded = True
    plot.point_cells = is_covered  # so that names keep off the bowl
    plot.key.insert(0, named_grounds(f"{wall.name} {wall.low} ", _KEY_GROUNDS, f" {wall.high}"))


def mark_lines_on_bowl(plot: Plot, marks: list[Markers]) -> None:
    """Their names point away from each other."""
    for mark in marks:
        labels.draw_markers(plot, replace(mark, label=""))
    from_left = sorted(marks, key=lambda mark: mark.places[0])
    for mark in from_left:
        cell = plot.cell_of(*mark.places[0])
        if cell:
            _write_name(plot, mark, *cell, to_left=mark is not from_left[-1])


def _write_name(plot: Plot, mark: Markers, column: int, row: int, to_left: bool) -> None:
    """Beside the marker, or lower down its stem if that is clear of the wall. On the wall it has the page's ground."""
    assert plot.point_cells is not None
    cells = width(mark.label)
    start = column - 1 - cells if to_left else column + 2
    start = max(min(start, plot.frame.width - cells), 0)
    is_covered = plot.point_cells[row : row + _ROWS_TRIED_FOR_NAME, start : start + cells].any(axis=1)
    row += int(is_covered.argmin())
    plot.frame.write(start, row, mark.label, ink.of_role(mark.role))
    plot.frame.grounds[row, start : start + cells] = ground.NONE


@cached(keep=8)
def _wall_cells(wall: Polygons, canvas: Canvas, splits_cells: bool) -> tuple[Frame, Mask]:
    """And which of them it covers."""
    top = top_polygons(wall, canvas._replace(rows=canvas.rows * _SLICES))
    slices = _bands(wall).take(top).reshape(canvas.rows, _SLICES, canvas.columns)
    cells = Frame.blank(canvas.columns, canvas.rows)
    if splits_cells:
        _draw_in_slices(cells, slices)
    else:
        cells.grounds[:] = _GROUNDS.take(slices[:, (_SLICES - 1) // 2])
    return cells, (cells.chars != SPACE) | (cells.grounds != ground.NONE)


def _bands(wall: Polygons) -> Ints:
    """Of each polygon, and then of NO_POLYGON."""
    assert wall.shares is not None and wall.in_shadow is not None
    lit = np.rint(wall.shares * (len(ground.BOWL) - 1))
    shadow_count = len(ground.BOWL_IN_SHADOW)
    in_shadow = len(ground.BOWL) + np.minimum(wall.shares * shadow_count, shadow_count - 1)
    return np.append(np.where(wall.in_shadow, in_shadow, lit), NO_POLYGON).astype(np.int8)


def _draw_in_slices(frame: Frame, slices: Ints) -> None:
    """A cell has two colours, those at its top and its bottom. They share any slices of a third."""
    upper = slices[:, 0]
    lower = slices[:, -1]
    np.copyto(frame.grounds, _GROUNDS.take(upper), where=(upper != NO_POLYGON) & (lower != NO_POLYGON))

    rows, columns = np.nonzero(upper != lower)
    split = slices[rows, :, columns]
    upper_count = (split == split[:, :1]).sum(axis=1)
    lower_count = (split == split[:, -1:]).sum(axis=1)
    frame.chars[rows, columns] = _FROM_BELOW[(_SLICES + lower_count - upper_count) // 2]
    frame.inks[rows, columns] = _INKS.take(split[:, -1])

    # No ink has the page's colour, and of the blocks that hang from the top, fonts have only the half.
    is_lowest = split[:, -1] == NO_POLYGON
    rows = rows[is_lowest]
    columns = columns[is_lowest]
    bands = split[is_lowest, 0]
    halves = np.rint(2 * (1 - lower_count[is_lowest] / _SLICES))
    frame.chars[rows, columns] = np.where(halves == 1, _UPPER_HALF, SPACE)
    frame.inks[rows, columns] = _INKS.take(bands)
    frame.grounds[rows, columns] = np.where(halves == 2, _GROUNDS.take(bands), ground.NONE)

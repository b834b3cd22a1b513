"""Markers, and the text that is written in a plot."""

import numpy as np

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.text import shorten, width, wrap
from tui_regress.draw import ink, symbols
from tui_regress.draw.cell_codes import SPACE
from tui_regress.draw.painter.plot import LineToName, Plot, named_symbol
from tui_regress.views.marks import Label, Markers, Role, Shape

_CHARS = {
    Shape.DOT: symbols.POINT,
    Shape.SMALL_DOT: symbols.SAMPLE,
    Shape.HOLLOW: symbols.HOLLOW,
    Shape.RING: symbols.SELECTED,
    Shape.PLUS: symbols.BEST,
    Shape.CROSS: symbols.EXCLUDED,
    Shape.STAR: symbols.TRUTH,
    Shape.GRAB: symbols.GRABBED,
}
_INKS_ON_FIELD = {Role.YOURS: ink.MAP_YOURS, Role.BEST: ink.MAP_BEST, Role.SAMPLE: ink.PLAIN, Role.TRUTH: ink.ACCENT}
_WIDEST_LABEL = 16
_COST_OF_HIDING_A_POINT = 100  # against 1 for any other mark
_COLUMNS_BETWEEN_TRIES = 2
_ROWS_FROM_LINE = (1, 2)


def draw_markers(plot: Plot, mark: Markers) -> None:
    style = _marker_ink(plot, mark)
    cells = [cell for x, y in mark.places if (cell := plot.cell_of(x, y))]
    for column, row in cells:
        covers_best = plot.frame.inks[row, column] == ink.MAP_BEST
        plot.frame.write(column, row, _CHARS[mark.shape], ink.MAP_BOTH if covers_best else style)
        if mark.label:
            _write_beside(plot, column, row, shorten(mark.label, _WIDEST_LABEL), ink.of_role(mark.role))
    if mark.name and cells:
        plot.key.append(named_symbol(_CHARS[mark.shape], style, mark.name))


def _marker_ink(plot: Plot, mark: Markers) -> ink.Ink:
    if mark.role is Role.SELECTED:
        return ink.CHOSEN_POINT if mark.shape is Shape.RING else ink.SELECTED
    if plot.is_shaded and mark.role in _INKS_ON_FIELD:
        return _INKS_ON_FIELD[mark.role]
    return ink.of_role(mark.role, mark.group)


def _write_beside(plot: Plot, column: int, row: int, text: str, style: ink.Ink) -> None:
    """Where it hides the least."""
    cells = width(text)
    starts = [start for start in (column + 2, column - 1 - cells) if 0 <= start <= plot.frame.width - cells]
    rows = [near for near in (row, row - 1, row + 1) if 0 <= near < plot.frame.height]
    costs = hiding_costs(plot)
    places = [(start, near) for near in rows for start in starts]
    if places:
        start, near = min(places, key=lambda place: costs[place[1], place[0] : place[0] + cells].sum())
        plot.write_text(start, near, text, style)


def draw_label(plot: Plot, mark: Label) -> None:
    """Left out where it would hide something."""
    cell = plot.cell_of(mark.x, mark.y)
    if cell:
        column, row = cell
        start = column - (width(mark.text) - 1) // 2
        if plot.is_blank(start, row, width(mark.text)):
            plot.write_text(start, row, mark.text, ink.of_role(mark.role, mark.group))


def name_line_ends(plot: Plot) -> None:
    unnamed = []
    for line in reversed(plot.lines_to_name):
        if not _name_end(plot, line):
            unnamed.append(line.entry)
    plot.key[:0] = unnamed


def _name_end(plot: Plot, line: LineToName) -> bool:
    """In its right half, as near the end as there is room, and on the side away from the other lines."""
    cells = width(line.name)
    columns = np.flatnonzero(line.cells.any(axis=0)).tolist()
    for end in columns[len(columns) // 2 :][::-_COLUMNS_BETWEEN_TRIES]:
        start = max(end + 1 - cells, 0)
        stretch = slice(start, end + 1)
        own_rows = _rows_in(line.cells, stretch)
        sides = [(own_rows[0], -1), (own_rows[-1], 1)]
        for other in plot.lines_to_name:
            other_rows = _rows_in(other.cells, stretch)
            if other is not line and other_rows:
                sides = _sides_clear_of(sides, own_rows, other_rows, cells)
        for distance in _ROWS_FROM_LINE:
            for edge, direction in sides:
                if plot.is_blank(max(start - 1, 0), edge + direction * distance, cells + 1):
                    plot.write_text(start, edge + direction * distance, line.name, line.style)
                    return True
    return False


def _rows_in(cells: Mask, columns: slice) -> list[int]:
    rows: list[int] = np.flatnonzero(cells[:, columns].any(axis=1)).tolist()
    return rows


def _sides_clear_of(
    sides: list[tuple[int, int]], own_rows: list[int], other_rows: list[int], cells: int
) -> list[tuple[int, int]]:
    """A name between two lines that are close could be taken for either's."""
    rows_to_other = (other_rows[0] + other_rows[-1] - own_rows[0] - own_rows[-1]) / 2
    if abs(rows_to_other) > cells:
        return sides
    return [(edge, direction) for edge, direction in sides if direction * rows_to_other <= 0]


def hiding_costs(plot: Plot) -> Ints:
    """For each cell, how much would be lost by writing over it."""
    costs = (plot.frame.chars != SPACE).astype(np.intp)
    if plot.point_cells is not None:
        costs[plot.point_cells] = _COST_OF_HIDING_A_POINT
    return costs


def write_warning(plot: Plot, text: str) -> None:
    """In the rows where it hides the least."""
    lines = wrap(text, plot.frame.text_width)
    if len(lines) > plot.frame.height:
        return
    cost_from_row = np.convolve(hiding_costs(plot).sum(axis=1), np.ones(len(lines)), "valid")
    for row, line in enumerate(lines, int(cost_from_row.argmin())):
        plot.write_text(1, row, line, ink.WARNING)

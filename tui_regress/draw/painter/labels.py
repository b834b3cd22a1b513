"""Markers, and the text that is written in a plot."""

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.base.text import shorten, width, wrap
from tui_regress.draw import ink, symbols
from tui_regress.draw.cell_codes import SPACE, as_string
from tui_regress.draw.painter.plot import LineToName, Outline, Plot, named_symbol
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
_ROWS_TO_CLOSE_LINE = 5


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
        # With the cell on each side, since a mark that touches the text would read as part of it.
        start, near = min(places, key=lambda place: costs[place[1], max(place[0] - 1, 0) : place[0] + cells + 1].sum())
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
    """The topmost line chooses first. A group's entry in the key moves to the end of its line."""
    outlines = [line.outline for line in plot.lines_to_name]
    for line, outline in reversed(list(zip(plot.lines_to_name, outlines, strict=True))):
        others = [other for other in outlines if other is not outline]
        group_entry = plot.group_entries.get(line.style)
        if group_entry:
            with_symbol = line._replace(name=as_string(group_entry.chars[0]))
            if _name_end(plot, with_symbol, outline, others=[]):
                plot.key = [entry for entry in plot.key if entry is not group_entry]
        elif not _name_end(plot, line, outline, others) and line.entry:
            plot.key.insert(0, line.entry)


def _name_end(plot: Plot, line: LineToName, outline: Outline, others: list[Outline]) -> bool:
    """As near its right end as there is room. False if there is none."""
    cells = width(line.name)
    if cells > plot.frame.width:
        return False
    columns = outline.columns
    for end in columns[::-_COLUMNS_BETWEEN_TRIES]:
        start = max(end + 1 - cells, 0)
        # With a space on each side.
        left = max(start - 1, 0)
        right = min(start + cells + 1, plot.frame.width)
        for row in _rows_for_name(outline, others, range(start, end + 1)):
            if plot.is_blank(left, row, right - left):
                plot.write_text(start, row, line.name, line.style)
                return True
    return False


def _rows_for_name(outline: Outline, others: list[Outline], columns: range) -> list[int]:
    """The nearest first. None is towards another line that is close, whose name it could be taken for."""
    own = outline.rows_over(columns)
    is_clear_above = True
    is_clear_below = True
    for other in others:
        rows = other.rows_over(columns)
        offset = (rows.start + rows.stop - own.start - own.stop) / 2
        if rows and -_ROWS_TO_CLOSE_LINE < offset < 0:
            is_clear_above = False
        elif rows and 0 < offset < _ROWS_TO_CLOSE_LINE:
            is_clear_below = False
    found = []
    for distance in _ROWS_FROM_LINE:
        if is_clear_above:
            found.append(own[0] - distance)
        if is_clear_below:
            found.append(own[-1] + distance)
    return found


def hiding_costs(plot: Plot) -> Ints:
    """For each cell, how much would be lost by writing over it."""
    costs: Ints = (plot.frame.chars != SPACE).astype(np.intp)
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

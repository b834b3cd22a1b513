"""Rows as points: a mark each for a few dozen, a braille dot each for hundreds, and shades of density beyond."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.background import Pending
from tui_regress.base.cache import cached
from tui_regress.base.glyphs import BLANK_BRAILLE, DOT_BITS
from tui_regress.base.numbers import brief
from tui_regress.base.text import shorten
from tui_regress.draw import ground, ink, symbols
from tui_regress.draw.cell_codes import SPACE, code_points
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter.plot import Plot, key_entry, named_grounds, named_symbol
from tui_regress.draw.pane import DrawnRows
from tui_regress.regression.model import Model
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import RowPoints
from tui_regress.views.points import (
    MOST_DOTTED_ROWS,
    MOST_MARKED_ROWS,
    NO_ROW,
    Cloud,
    Points,
    cloud,
    cloud_of_unchanged,
)

_DOT_ROWS, _DOT_COLUMNS = np.shape(DOT_BITS)
_BITS_OF_DOTS = np.array(DOT_BITS, np.uint8).ravel()
_WEIGHT_MARKS = "◦•●"  # for under a third of the heaviest, under two thirds, and more
# The dots of one row, for each group in turn.
_SMALL_GROUP_SHAPES = "⠒⠆⠔⠢⠒⠆⠔⠢"
_LARGE_GROUP_SHAPES = "⠶⠗⠪⠇⠺⠕⠳⠞"
_HEAVY_RATIO = 2  # to the mean weight, past which a row among hundreds gets a large mark
_WIDEST_NAME = 16
_CELLS_PER_LARGE_DOT = 6  # with this much room for each row, it takes four dots and not one
_MOST_DOTS_IN_CELL = 8  # among thousands of rows, a cell with more is shaded
# A lone row has no other within this many cells.
_LONE_ROWS = 1
_LONE_COLUMNS = 2


_GroupFinder = Callable[[Ints], Ints]  # from rows to the numbers of their groups


class _Manner(NamedTuple):
    """All that decides how counted rows are drawn."""

    row_count: int
    weights_name: str
    forms_curve: bool
    group_at: _GroupFinder | None
    has_jitter: bool


def draw_rows(plot: Plot, mark: RowPoints) -> None:
    """While many rows are counted, those last drawn on this canvas show faded."""
    memory = plot.pane.memory.rows
    try:
        drawn = _counted_and_drawn(plot, mark)
    except Pending:
        plot.key.append(key_entry(("counting the points…", ink.ACCENT)))
        last = memory.get(plot.pane.id)
        if last and last.canvas == plot.canvas:
            _lay_faded(plot, last)
        return
    memory[plot.pane.id] = drawn
    plot.lay(drawn.under_lines)
    np.copyto(plot.frame.grounds, drawn.under_lines.grounds, where=drawn.under_lines.grounds != ground.NONE)
    if drawn.has_points_under_lines:
        plot.crossed_points = drawn.under_lines
    plot.lifted_points.append(drawn.over_lines)
    plot.point_cells = drawn.cells
    plot.points_are_tints = plot.pane.has_tints
    for group, name in enumerate(mark.group_names):
        symbol = drawn.group_symbols[group] if drawn.group_symbols else symbols.SAMPLE
        entry = key_entry((f"{symbol} {shorten(name, _WIDEST_NAME)}", ink.GROUPS[group]))
        plot.key.insert(group, entry)
        plot.group_entries[ink.GROUPS[group]] = entry
    plot.key += drawn.key
    if mark.model.fit.n > MOST_MARKED_ROWS and mark.model.request.edits.changed:
        _draw_changed(plot, mark.model, mark.points)


def lift_points(plot: Plot) -> None:
    for layer in plot.lifted_points:
        plot.lay(layer)


def _lay_faded(plot: Plot, drawn: DrawnRows) -> None:
    plot.lay(drawn.under_lines)
    plot.lay(drawn.over_lines)
    plot.frame.inks[drawn.cells] = ink.FAINT
    plot.frame.grounds[drawn.under_lines.grounds != ground.NONE] = ground.DENSITY[0]
    plot.point_cells = drawn.cells


def _counted_and_drawn(plot: Plot, mark: RowPoints) -> DrawnRows:
    """Among many rows, those that were moved or added are left out, so a drag does not draw the rest again."""
    model = mark.model
    points = mark.points
    canvas = plot.canvas
    is_few = model.fit.n <= MOST_MARKED_ROWS
    count_on = cloud if is_few else cloud_of_unchanged
    counted = count_on(model, points, canvas)
    counted_by_dot = None
    can_have_dots = plot.has_braille and (plot.pane.has_tints or not mark.group_names)  # dots differ only in colour
    if can_have_dots and (mark.forms_curve or not is_few):
        dots = Canvas(canvas.window, canvas.columns * _DOT_COLUMNS, canvas.rows * _DOT_ROWS)
        counted_by_dot = count_on(model, points, dots)
    manner = _Manner(model.fit.n, mark.weights_name, mark.forms_curve, points.group_at, bool(points.jitter))
    return _drawn(counted, counted_by_dot, canvas, manner)


def _draw_changed(plot: Plot, model: Model, points: Points) -> None:
    """With a mark of their own, since they would be lost among the dots."""
    rows = model.left_out.without_filtered(model.request.edits.changed.to_array())
    cells, in_view = plot.canvas.cells(*points.drawn_at(rows))
    if not len(cells):
        return
    rows = rows[in_view]
    layer = Frame.blank(plot.canvas.columns, plot.canvas.rows)
    layer.fill(cells, ord(symbols.CHANGED), _inks(points.group_at, rows))
    if model.request.edits.excluded:
        layer.fill(cells[model.request.edits.excluded.contains_each(rows)], ord(symbols.EXCLUDED), ink.QUIET)
    plot.lifted_points.append(layer)
    plot.key.append(named_symbol(symbols.CHANGED, ink.POINT, "edited"))


@cached(keep=8)
def _drawn(counted: Cloud, counted_by_dot: Cloud | None, canvas: Canvas, manner: _Manner) -> DrawnRows:
    drawn = DrawnRows(
        canvas=canvas,
        under_lines=Frame.blank(canvas.columns, canvas.rows),
        over_lines=Frame.blank(canvas.columns, canvas.rows),
        cells=((counted.counts > 0) | (counted.excluded != NO_ROW)).reshape(canvas.rows, canvas.columns),
    )
    excluded = np.flatnonzero(counted.excluded != NO_ROW)
    if len(excluded):
        drawn.over_lines.fill(excluded, ord(symbols.EXCLUDED), ink.QUIET)
        drawn.key.append(named_symbol(symbols.EXCLUDED, ink.QUIET, "excluded"))
    if not counted.counts.any():
        return drawn

    row_count = manner.row_count
    forms_curve = manner.forms_curve
    group_at = manner.group_at
    is_few = row_count <= MOST_MARKED_ROWS
    weights_name = shorten(manner.weights_name, _WIDEST_NAME)
    # For each braille dot, from the top left, a row that lies there or `NO_ROW`.
    dot_rows = counted_by_dot.rows.reshape(canvas.rows * _DOT_ROWS, -1) if counted_by_dot else None
    if row_count > MOST_DOTTED_ROWS and not forms_curve:
        _draw_density(drawn, group_at, counted, dot_rows, weights_name)
    elif dot_rows is not None:
        layer = drawn.over_lines if forms_curve else drawn.under_lines
        has_room = (is_few or not forms_curve) and row_count * _CELLS_PER_LARGE_DOT <= len(counted.counts)
        if group_at is None:
            if has_room:
                dot_rows = _enlarged(dot_rows)
        elif not manner.has_jitter and row_count <= len(
            counted.counts
        ):  # with jitter, larger dots would hide the means
            drawn.group_symbols = _LARGE_GROUP_SHAPES if has_room else _SMALL_GROUP_SHAPES
            dot_rows = _shaped_by_group(dot_rows, group_at, drawn.group_symbols)
        _draw_dots(layer, group_at, dot_rows)
        if weights_name:
            _mark_heavy(drawn, group_at, counted, weights_name)
    else:
        _draw_marks(drawn, drawn.over_lines if is_few or forms_curve else drawn.under_lines, group_at, counted)
        if weights_name:
            _size_by_weight(drawn, counted, weights_name)
    if not is_few:
        _lift_lone(drawn, counted)
        drawn.has_points_under_lines = True
    return drawn


def _inks(group_at: _GroupFinder | None, rows: Ints) -> Ints | ink.Ink:
    return np.take(ink.GROUPS, group_at(rows)) if group_at else ink.POINT


def _draw_marks(drawn: DrawnRows, layer: Frame, group_at: _GroupFinder | None, counted: Cloud) -> None:
    cells = np.flatnonzero(counted.counts)
    rows = counted.rows[cells]
    layer.fill(cells, ord(symbols.POINT), ink.POINT)
    if group_at:
        layer.fill(cells, code_points(symbols.GROUP_MARKS)[group_at(rows)], _inks(group_at, rows))
        drawn.group_symbols = symbols.GROUP_MARKS


def _size_by_weight(drawn: DrawnRows, counted: Cloud, weights_name: str) -> None:
    """With groups, the heaviest third keep their group's shape."""
    cells = np.flatnonzero(counted.counts)
    weights = counted.weights[cells] / counted.counts[cells]
    sizes = np.ceil(weights / weights.max() * len(_WEIGHT_MARKS)).astype(np.intp) - 1
    is_light = sizes < len(_WEIGHT_MARKS) - 1
    for layer in (drawn.under_lines, drawn.over_lines):
        is_resized = is_light & (layer.chars.take(cells) != SPACE)
        layer.chars.put(cells[is_resized], code_points(_WEIGHT_MARKS)[sizes[is_resized].clip(0)])
    span = f"{brief(float(weights.min()), 2)} to {brief(float(weights.max()), 2)}"
    drawn.key.append(named_symbol(_WEIGHT_MARKS, ink.POINT, f"{weights_name} {span}"))


def _enlarged(dot_rows: Ints) -> Ints:
    wider = dot_rows.copy()
    wider[:, 1:] = np.maximum(dot_rows[:, 1:], dot_rows[:, :-1])
    larger = wider.copy()
    larger[1:] = np.maximum(wider[1:], wider[:-1])
    return larger


def _shaped_by_group(dot_rows: Ints, group_at: _GroupFinder, shapes: str) -> Ints:
    """Each row's dot grows into its group's braille character, as the second dot down on that character's left."""
    downs, acrosses = np.nonzero(dot_rows != NO_ROW)
    rows = dot_rows[downs, acrosses]
    patterns = code_points(shapes)[group_at(rows)] - BLANK_BRAILLE
    height, width = dot_rows.shape
    padded = np.full((height + _DOT_ROWS, width + _DOT_COLUMNS), NO_ROW)
    for (down, across), bit in np.ndenumerate(DOT_BITS):
        has_dot = (patterns & int(bit)) > 0
        padded[downs[has_dot] + down, acrosses[has_dot] + across] = rows[has_dot]
    return padded[1 : height + 1, :width]


def _draw_dots(layer: Frame, group_at: _GroupFinder | None, dot_rows: Ints) -> None:
    by_cell = dot_rows.reshape(layer.height, _DOT_ROWS, layer.width, _DOT_COLUMNS).swapaxes(1, 2)
    rows_in_cells = by_cell.reshape(-1, _DOT_ROWS * _DOT_COLUMNS)
    dots = (rows_in_cells != NO_ROW) @ _BITS_OF_DOTS
    cells = dots.nonzero()[0]
    layer.fill(cells, dots[cells] + np.uint32(BLANK_BRAILLE), _inks(group_at, rows_in_cells[cells].max(axis=1)))


def _mark_heavy(drawn: DrawnRows, group_at: _GroupFinder | None, counted: Cloud, weights_name: str) -> None:
    """A large mark where the rows in a cell are heavy on average."""
    cells = np.flatnonzero(counted.counts)
    weights = counted.weights[cells] / counted.counts[cells]
    mean = counted.weights.sum() / counted.counts.sum()
    least = float(brief(min(_HEAVY_RATIO * mean, (mean + weights.max()) / 2), 2))
    heavy = cells[weights >= least]
    if len(heavy) < len(cells):
        drawn.over_lines.fill(heavy, ord(symbols.POINT), _inks(group_at, counted.rows[heavy]))
        drawn.key.append(named_symbol(symbols.POINT, ink.POINT, f"{weights_name} {brief(least)} or more"))


def _draw_density(
    drawn: DrawnRows, group_at: _GroupFinder | None, counted: Cloud, dot_rows: Ints | None, weights_name: str
) -> None:
    """The thin edge of the cloud keeps its dots. Groups cannot be shades, so they keep theirs throughout."""
    layer = drawn.under_lines
    is_thin = counted.counts <= (1 if dot_rows is None else _MOST_DOTS_IN_CELL)
    if group_at:
        is_thin[:] = True
    if dot_rows is not None:
        _draw_dots(layer, group_at, dot_rows)
        layer.chars.put(np.flatnonzero(~is_thin), SPACE)
    elif group_at:
        _draw_marks(drawn, layer, group_at, counted)
    else:
        layer.fill(np.flatnonzero(counted.counts == 1), ord(symbols.SAMPLE), ink.POINT)

    shaded = np.flatnonzero(~is_thin)
    if not len(shaded):
        return
    totals = counted.weights[shaded]
    # By the square root, which shows the thin edge of a cloud as well as its core.
    levels = np.ceil(np.sqrt(totals / totals.max()) * len(ground.DENSITY)).astype(np.intp) - 1
    layer.grounds.put(shaded, np.take(ground.DENSITY, levels, mode="clip"))
    unit = f"total {weights_name}" if weights_name else "rows"
    least = brief(float(totals.min()), 2)
    drawn.key.append(named_grounds(f"{least} ", ground.DENSITY, f" {brief(float(totals.max()), 2)} {unit}"))


def _lift_lone(drawn: DrawnRows, counted: Cloud) -> None:
    """No line hides a row that is far from all others. Among thousands, it gets a larger mark too."""
    under = drawn.under_lines
    is_lone = _is_lone(counted.counts.reshape(under.height, under.width)) & (under.chars != SPACE)
    is_lone &= drawn.over_lines.chars == SPACE
    is_dense = under.grounds.any()
    drawn.over_lines.chars[is_lone] = ord(symbols.SAMPLE) if is_dense else under.chars[is_lone]
    drawn.over_lines.inks[is_lone] = under.inks[is_lone]


def _is_lone(counts: Ints) -> Mask:
    height, width = counts.shape
    padded = np.zeros((height + 2 * _LONE_ROWS, width + 2 * _LONE_COLUMNS), np.intp)
    padded[_LONE_ROWS:-_LONE_ROWS, _LONE_COLUMNS:-_LONE_COLUMNS] = counts
    across = reduce(np.add, [padded[:, left : left + width] for left in range(2 * _LONE_COLUMNS + 1)])
    near = reduce(np.add, [across[top : top + height] for top in range(2 * _LONE_ROWS + 1)])
    is_lone: Mask = (counts == 1) & (near == 1)
    return is_lone

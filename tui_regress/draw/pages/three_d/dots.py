"""A scene's rows: a mark each for a few, braille dots for hundreds, and shades of density for a crowd."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.glyphs import BLANK_BRAILLE, DOT_BITS
from tui_regress.draw import ground, ink, symbols
from tui_regress.draw.painter.plot import Plot, key_entry, named_grounds, named_symbol
from tui_regress.views.marks import Dots


class _Shapes(NamedTuple):
    above: str
    below: str

    def of(self, mark: Dots) -> str:
        return self.below if mark.hollow else self.above


_LARGE = _Shapes(symbols.POINT, symbols.HOLLOW)
_SMALL = _Shapes("•", "◦")
_IN_BRAILLE = _Shapes("⠆", "⠂")
_LARGE_IN_ASCII = _Shapes("#", "O")
_SMALL_IN_ASCII = _Shapes("*", "o")

_MOST_LARGE_MARKS = 150
_HEAVY_AMONG_HUNDREDS = 2  # times the mean weight
_BITS = np.array(DOT_BITS)
_DOT_ROWS, _DOT_COLUMNS = _BITS.shape
# A row above the surface is two dots, one over the other, and a row below it is one.
_PAIRED_BITS = _BITS | _BITS[[1, 0, 3, 2]]

_CROWD_GROUNDS = ground.DENSITY[0::2]  # few, so that few cells change when the scene turns
_CROWD_LIMITS = (0.03, 0.2, 0.55)  # the least share of the densest cell's rows, for each ground
_SMOOTHING_ACROSS = np.array([1, 2, 3, 2, 1], float)
_SMOOTHING_DOWN = np.array([1, 3, 1], float)


def draw_dots(plot: Plot, marks: list[Dots]) -> None:
    singles = [mark for mark in marks if mark.rows_each == 1]
    is_fine = plot.has_braille and sum(len(mark.x) for mark in singles) > _MOST_LARGE_MARKS
    has_crowd = len(singles) < len(marks)
    shows_weights = marks[0].weights is not None and not has_crowd
    large = _LARGE if plot.has_braille else _LARGE_IN_ASCII
    usual = _SMALL if has_crowd or shows_weights else _LARGE
    if is_fine:
        usual = _IN_BRAILLE
    elif not plot.has_braille:
        usual = _SMALL_IN_ASCII

    taken = np.zeros((plot.canvas.rows, plot.canvas.columns), bool)
    plot.point_cells = taken
    heavy_weight = _HEAVY_AMONG_HUNDREDS if is_fine else 1
    # With groups, the usual blue in the key would stand for the first of them.
    has_groups = any(mark.group is not None for mark in marks)
    key_ink = ink.PLAIN if has_groups else ink.POINT
    heavy_count = 0
    for mark in marks:
        if mark.rows_each > 1:
            _draw_crowd(plot, mark)
            continue
        if len(mark.x):
            _draw_singles(plot, mark, usual, taken)
        if shows_weights:
            heavy_count += _mark_heavy(plot, mark, large, heavy_weight)
        if not mark.dimmed:
            plot.key.append(named_symbol(usual.of(mark), key_ink, mark.name))
    plot.key.append(key_entry(("dim: behind", ink.QUIET if has_groups else ink.BEHIND)))
    if heavy_count:
        least = "twice the mean" if is_fine else "the mean"
        plot.key.append(named_symbol(large.above + large.below, key_ink, f"weight over {least}"))


def _ink(mark: Dots) -> ink.Ink:
    if mark.group is not None:
        return (ink.GROUPS_BEHIND if mark.dimmed else ink.GROUPS)[mark.group]
    return ink.BEHIND if mark.dimmed else ink.POINT


def _draw_singles(plot: Plot, mark: Dots, shapes: _Shapes, taken: Mask) -> None:
    if shapes is _IN_BRAILLE:
        bits = _BITS if mark.hollow else _PAIRED_BITS
        cells = add_braille_dots(plot, mark.x, mark.y, _ink(mark), joins=taken, bits=bits)
    else:
        cells, _ = plot.canvas.cells(mark.x, mark.y)
        plot.frame.fill(cells, ord(shapes.of(mark)), _ink(mark))
    taken.put(cells, True)


def _mark_heavy(plot: Plot, mark: Dots, shapes: _Shapes, least_weight: float) -> int:
    """Returns how many there are."""
    assert mark.weights is not None
    is_heavy = mark.weights > least_weight
    cells, _ = plot.canvas.cells(mark.x[is_heavy], mark.y[is_heavy])
    plot.frame.fill(cells, ord(shapes.of(mark)), _ink(mark))
    return len(cells)


def add_braille_dots(plot: Plot, x: Floats, y: Floats, style: ink.Ink, joins: Mask, bits: Ints = _BITS) -> Ints:
    """The dots that a cell has already stay where `joins` says. Returns the cells."""
    canvas = plot.canvas
    cells, in_view = canvas.cells(x, y)
    columns, rows = canvas.place(x[in_view], y[in_view])
    dots = np.zeros(canvas.rows * canvas.columns, np.intp)
    np.bitwise_or.at(dots, cells, bits[_dot_in_cell(rows, _DOT_ROWS), _dot_in_cell(columns, _DOT_COLUMNS)])
    earlier = plot.frame.chars.take(cells)
    stays = joins.take(cells) & (earlier & BLANK_BRAILLE == BLANK_BRAILLE)
    plot.frame.fill(cells, (dots[cells] | np.where(stays, earlier, BLANK_BRAILLE)).astype(np.uint32), style)
    return cells


def _dot_in_cell(places: Floats, dots_per_cell: int) -> Ints:
    return (places * dots_per_cell).astype(np.intp) % dots_per_cell


def _draw_crowd(plot: Plot, mark: Dots) -> None:
    """The dots are a sample, so their counts are smoothed."""
    canvas = plot.canvas
    cells, in_view = canvas.cells(mark.x, mark.y)
    if not len(cells):
        return
    weights = None if mark.weights is None else mark.weights[in_view]
    counts = np.bincount(cells, weights, canvas.rows * canvas.columns).reshape(canvas.rows, canvas.columns)
    density = _smoothed(_smoothed(counts.astype(float), _SMOOTHING_ACROSS).T, _SMOOTHING_DOWN).T
    for crowd_ground, limit in zip(_CROWD_GROUNDS, _CROWD_LIMITS, strict=True):
        plot.frame.grounds[density > limit * density.max()] = crowd_ground
    unit = "" if weights is None else ", by weight"
    plot.key.append(named_grounds("", _CROWD_GROUNDS, f" {mark.name}{unit}"))


def _smoothed(counts: Floats, kernel: Floats) -> Floats:
    """Along each row."""
    reach = len(kernel) // 2
    padded = np.zeros((counts.shape[0], counts.shape[1] + 2 * reach))
    padded[:, reach:-reach] = counts
    return np.convolve(padded.ravel(), kernel, "same").reshape(padded.shape)[:, reach:-reach]

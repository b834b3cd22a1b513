"""A scene's rows: a mark each for a few, braille dots for hundreds, and shades of density for a crowd."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.draw import ground, ink, symbols
from tui_regress.draw.braille import DOTS, joined_dots, places_in_cells
from tui_regress.draw.painter.plot import Plot, key_entry, named_grounds, named_symbol
from tui_regress.views.marks import Dots


class _Shapes(NamedTuple):
    above: str
    below: str


class _Rows(NamedTuple):
    """Those of several marks, to be drawn at once. The later lie over the earlier."""

    x: Floats
    y: Floats
    is_below: Mask
    inks: Ints

    @staticmethod
    def of(marks: list[Dots]) -> "_Rows":
        counts = [len(mark.x) for mark in marks]
        return _Rows(
            x=np.concatenate([mark.x for mark in marks]),
            y=np.concatenate([mark.y for mark in marks]),
            is_below=np.array([mark.hollow for mark in marks]).repeat(counts),
            inks=np.array([_ink(mark) for mark in marks]).repeat(counts),
        )

    def taken(self, which: Mask) -> "_Rows":
        return _Rows(self.x[which], self.y[which], self.is_below[which], self.inks[which])


_LARGE = _Shapes(symbols.POINT, symbols.HOLLOW)
_SMALL = _Shapes("•", "◦")
_IN_BRAILLE = _Shapes("⠆", "⠂")
_LARGE_IN_ASCII = _Shapes("#", "O")
_SMALL_IN_ASCII = _Shapes("*", "o")

_MOST_LARGE_MARKS = 150
_CELLS_PER_LARGE_MARK = 12  # a large screen has room for more, and lone dots would be faint there
_HEAVY_AMONG_HUNDREDS = 2  # times the mean weight
# A row above the surface is two dots, one over the other, and a row below it is one.
_PAIRED_DOTS = DOTS | DOTS[[1, 0, 3, 2]]

_CROWD_GROUNDS = ground.DENSITY[0::2]  # few, so that few cells change when the scene turns
_CROWD_LIMITS = (0.04, 0.2, 0.55)  # the least share of the densest cell's rows, for each ground
_ROWS_PER_ROW_SMOOTHED = 16


def draw_dots(plot: Plot, marks: list[Dots]) -> None:
    singles = [mark for mark in marks if mark.rows_each == 1]
    most_large = max(_MOST_LARGE_MARKS, plot.canvas.rows * plot.canvas.columns // _CELLS_PER_LARGE_MARK)
    is_fine = plot.has_braille and sum(len(mark.x) for mark in singles) > most_large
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
    for mark in marks:
        if mark.rows_each > 1:
            _draw_crowd(plot, mark)
    rows = _Rows.of(singles)
    taken.put(_draw_rows(plot, rows, usual), True)
    plot.key += [named_symbol(usual.above, key_ink, "above"), named_symbol(usual.below, key_ink, "below")]
    plot.key.append(key_entry(("dim: behind", ink.QUIET if has_groups else ink.BEHIND)))
    if shows_weights:
        is_heavy = np.concatenate([mark.weights for mark in singles if mark.weights is not None]) > heavy_weight
        if len(_draw_rows(plot, rows.taken(is_heavy), large)):
            least = "twice the mean" if is_fine else "the mean"
            plot.key.append(named_symbol(large.above + large.below, key_ink, f"weight over {least}"))


def _ink(mark: Dots) -> ink.Ink:
    if mark.group is not None:
        return (ink.GROUPS_BEHIND if mark.dimmed else ink.GROUPS)[mark.group]
    return ink.BEHIND if mark.dimmed else ink.POINT


def _draw_rows(plot: Plot, rows: _Rows, shapes: _Shapes) -> Ints:
    """Returns their cells."""
    cells, in_view = plot.canvas.cells(rows.x, rows.y)
    rows = rows.taken(in_view)
    if shapes is _IN_BRAILLE:
        places = places_in_cells(plot.canvas, rows.x, rows.y)
        codes = joined_dots(cells, np.where(rows.is_below, DOTS[places], _PAIRED_DOTS[places]))
    else:
        codes = np.where(rows.is_below, ord(shapes.below), ord(shapes.above))
    plot.frame.fill(cells, codes, rows.inks)
    return cells


def _draw_crowd(plot: Plot, mark: Dots) -> None:
    """The dots are a sample, so their counts are smoothed."""
    canvas = plot.canvas
    cells, in_view = canvas.cells(mark.x, mark.y)
    if not len(cells):
        return
    weights = None if mark.weights is None else mark.weights[in_view]
    counts = np.bincount(cells, weights, canvas.rows * canvas.columns).reshape(canvas.rows, canvas.columns)
    reach = max(canvas.rows // _ROWS_PER_ROW_SMOOTHED, 1)
    density = _smoothed(_smoothed(counts.astype(float), CELL_ASPECT * reach).T, reach).T
    for crowd_ground, limit in zip(_CROWD_GROUNDS, _CROWD_LIMITS, strict=True):
        plot.frame.grounds[density > limit * density.max()] = crowd_ground
    unit = "" if weights is None else ", by weight"
    plot.key.append(named_grounds("", _CROWD_GROUNDS, f" {mark.name}{unit}"))


def _smoothed(counts: Floats, reach: int) -> Floats:
    """Along each row."""
    kernel = reach + 1 - np.abs(np.arange(-reach, reach + 1))
    padded = np.zeros((counts.shape[0], counts.shape[1] + 2 * reach))
    padded[:, reach:-reach] = counts
    return np.convolve(padded.ravel(), kernel, "same").reshape(padded.shape)[:, reach:-reach]

"""The loss map: every line is a place, shaded by its loss."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import figure
from tui_regress.base.text import shorten_middle
from tui_regress.draw import ink, symbols
from tui_regress.draw.cell_codes import code_points
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import Plot, write_tick_labels
from tui_regress.regression.results import estimates, model_result
from tui_regress.views.canvas import Canvas
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.loss_levels import loss_levels
from tui_regress.views.loss_surface import LossSurface
from tui_regress.views.model_slice import slice_of
from tui_regress.views.resampling import true_line

_SHADES = "██▓▓▒▒▒░░"  # from the lowest loss to the highest, as `ink.MAP` is
_CELLS_FOR_WHOLE_COLOUR_BAR = 24  # with the border and the highest loss
_SMALLEST_ROUNDED_LOSS = 1000


class _Shading(NamedTuple):
    frame: Frame  # with the tick labels
    levels: Ints  # of each cell, as places in `_SHADES`
    top_loss: float


def paint_loss_map(pane: Pane) -> None:
    hand = hand_fit(pane.state)
    if hand is None:
        _paint_in_place_of_map(pane)
        return
    canvas = hand.map_canvas(pane.rect)
    shading = _shading(hand.surface, canvas, hand.pivot)
    inside = pane.border(_title(hand))
    inside.paste(shading.frame)
    _draw_marks(Plot(inside, canvas), hand, shading.levels)
    pane.frame.caption(_key(hand, shading.top_loss, pane.rect.width))


@cached(keep=2)
def _shading(surface: LossSurface, canvas: Canvas, pivot: float) -> _Shading:
    levels, top_loss = loss_levels(surface, canvas, pivot, len(_SHADES))
    frame = Frame.blank(canvas.gutter + canvas.columns, canvas.rows + 1)
    cells = Plot(frame, canvas).frame
    cells.chars[:] = code_points(_SHADES)[levels]
    cells.inks[:] = np.array(ink.MAP)[levels]
    write_tick_labels(frame, canvas, canvas.rows)
    return _Shading(frame, levels, top_loss)


def _title(hand: HandFit) -> str:
    if hand.surface.is_approximate:
        name = "≈ Loss"
    elif hand.pivots_at_mean:
        name = "Loss"
    else:
        name = "Loss map"
    height = "b at mean" if hand.pivots_at_mean else "b"
    return f"{name}: ↑{height} →w"


def _draw_marks(plot: Plot, hand: HandFit, levels: Ints) -> None:
    doc = hand.state.doc
    best = hand.surface.best if hand.state.view.show_best else None
    if doc.sample_lines:
        if best and hand.bowl.residual_size:
            contour = if_ready(hand.confidence_contour)
            if contour:
                plot.curves([contour], ink.PLAIN)
                _colour_new_marks(plot.frame, levels, ink.MAP_CONTOUR)
        for line in doc.sample_lines:
            plot.mark(*hand.place_of(line), symbols.SAMPLE, ink.PLAIN)
        _colour_new_marks(plot.frame, levels, ink.MAP_SAMPLE)
        truth = true_line(doc.request)
        if best and truth:
            plot.mark(*hand.place_of(truth), symbols.TRUTH, ink.PLAIN)
    if doc.descent_trail:
        slopes, heights = np.array([hand.place_of(line) for line in (*doc.descent_trail, hand.yours)]).T
        plot.curves([(slopes, heights)], ink.PLAIN)
    _colour_new_marks(plot.frame, levels, ink.MAP_TRAIL)

    yours = hand.place_of(hand.yours)
    your_ink = ink.MAP_YOURS
    if best:
        plot.mark(*hand.place_of(best), symbols.BEST, ink.MAP_BEST)
        if plot.cell_of(*hand.place_of(best)) == plot.cell_of(*yours):
            your_ink = ink.MAP_BOTH
    plot.mark(*yours, symbols.YOURS, your_ink)


def _colour_new_marks(frame: Frame, levels: Ints, ink_by_level: tuple[ink.Ink, ...]) -> None:
    """Gives each cell that was just drawn in plain ink the ink for the level of loss under it."""
    rows, columns = np.nonzero(frame.inks == ink.PLAIN)
    frame.inks[rows, columns] = np.take(ink_by_level, levels[rows, columns])


def _key(hand: HandFit, top_loss: float, cells: int) -> list[Inked]:
    best = hand.surface.best or hand.bowl.best
    least = _rough(hand.surface.mean_loss(best)) if hand.state.view.show_best else "low"
    name = symbols.MEAN_LOSS_NAMES[hand.surface.loss]
    colour_bar = list(zip(_SHADES, ink.MAP, strict=True))
    if cells < len(name) + len(least) + _CELLS_FOR_WHOLE_COLOUR_BAR:
        colour_bar = colour_bar[::2]
    return [(f"{name} {least} ", ink.QUIET), *colour_bar, (f" {_rough(top_loss)}+", ink.QUIET)]


def _rough(loss: float) -> str:
    if loss >= _SMALLEST_ROUNDED_LOSS:
        loss = float(f"{loss:.2g}")
    return figure(loss, digits=2, cells=6)


def _paint_in_place_of_map(pane: Pane) -> None:
    """Says why there is none, and lists the coefficients in the room that is left."""
    model_slice = slice_of(pane.state)
    inside = pane.border("No loss map")
    top = inside.paragraph(0, model_slice.why_no_line, ink.QUIET) + 1
    if not model_result(model_slice.model).n:
        return
    coefficients = estimates(model_slice.model)
    for row, coefficient in zip(range(top, inside.height), coefficients, strict=False):
        if row == inside.height - 1 and coefficient is not coefficients[-1]:
            inside.write(1, row, "… 2 shows every term", ink.QUIET)
        else:
            value_start = inside.write_right(inside.width - 1, row, figure(coefficient.value))
            inside.write(1, row, shorten_middle(coefficient.name, value_start - 2), ink.QUIET)

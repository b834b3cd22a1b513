"""The Fit page's figures: the fit as an analysis or your line against it, and the selected row."""

from typing import NamedTuple

from tui_regress.base.numbers import brief
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.fit.analysis import write_analysis, write_best_slope
from tui_regress.draw.pages.fit.columns import DecimalColumns, decimal_columns
from tui_regress.draw.pages.fit.line_figures import best_figures, figures_of, full_labels, short_labels
from tui_regress.draw.pages.fit.model_figures import write_model_figures
from tui_regress.draw.pages.fit.selected_row import write_selected_row
from tui_regress.draw.pane import Pane
from tui_regress.views.arrangements import INFLUENCE_ROWS, shows_slope_summary
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.resampling import true_line

_SHORT_LABEL_WIDTH = 6
_WIDEST_FIGURE = 14
_NARROWEST_FIGURE = 5
_CELLS_BESIDE_TRUTH = 10
_ROWS_FOR_ROW = 2
_ROWS_TO_SPARE_FOR_BLANK_LINE = 4


class _Comparison(NamedTuple):
    labels: list[str]
    figures: list[tuple[str, str]]  # yours and the best's, for each label
    columns: DecimalColumns


def paint_figures(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    if hand is None:
        inside = pane.border("The model")
        row = write_model_figures(inside, state.model) + 1
    else:
        inside = pane.border("")
        row = _write_lines_figures(pane, inside, hand)
        if inside.height - row > _ROWS_TO_SPARE_FOR_BLANK_LINE:
            row += 1
    write_selected_row(inside, row, state, hand)

    truth = true_line(state.request)
    if truth and state.view.show_best:
        caption = f"true slope {brief(truth.slope)}, intercept {brief(truth.y)}"
        if len(caption) > pane.frame.caption_room - _CELLS_BESIDE_TRUTH:
            caption = f"true w {brief(truth.slope)}, b {brief(truth.y)}"
        pane.frame.caption([(caption, ink.QUIET)], right=True)


def _write_lines_figures(pane: Pane, inside: Frame, hand: HandFit) -> int:
    """One column while your line follows the fit, and two once it is moved. Returns the row after them."""
    state = pane.state
    if not shows_slope_summary(state):
        return _write_comparison(pane, inside, hand)
    rows = inside.height - _ROWS_FOR_ROW
    if state.view.show_influence:
        rows -= INFLUENCE_ROWS
    if state.doc.line is None:
        pane.frame.write(2, 0, f" {symbols.YOURS} yours = best ", ink.YOURS)
        return write_analysis(inside, hand, max(rows, 1))
    row = _write_comparison(pane, inside, hand)
    return write_best_slope(inside, row, hand, max(rows - row, 0))


def _write_comparison(pane: Pane, inside: Frame, hand: HandFit) -> int:
    """Returns the row after it."""
    labels, figures, columns = _comparison(hand, inside.width)
    for row, (label, (yours, best)) in enumerate(zip(labels, figures, strict=True)):
        inside.write(1, row, label, ink.QUIET)
        inside.write(columns.start(0, yours), row, yours)
        inside.write(columns.start(1, best), row, best)

    # The headings are in the border, one column further out, and each ends with a space.
    best_start = pane.frame.write_right(columns.end(1) + 2, 0, f" {symbols.BEST} best ", ink.BEST)
    pane.frame.write_right(min(columns.end(0) + 2, best_start + 1), 0, f" {symbols.YOURS} yours ", ink.YOURS)
    return len(labels)


def _comparison(hand: HandFit, pane_cells: int) -> _Comparison:
    """Where figures are long, the labels beside them are shortened first, and then the figures."""
    in_full = full_labels(hand).shown(hand)
    cells = min((pane_cells - _SHORT_LABEL_WIDTH) // 2, _WIDEST_FIGURE)
    while True:
        yours = figures_of(hand, hand.yours, cells).shown(hand)
        figures = list(zip(yours, best_figures(hand, cells).shown(hand), strict=True))
        columns = decimal_columns(in_full, figures, pane_cells)
        if columns.fits:
            return _Comparison(in_full, figures, columns)
        choices = zip(in_full, short_labels(hand).shown(hand), yours, strict=True)
        labels = [full if columns.has_room_for(full, text) else short for full, short, text in choices]
        if all(map(columns.has_room_for, labels, yours)) or cells <= _NARROWEST_FIGURE:
            return _Comparison(labels, figures, columns)
        cells -= 1

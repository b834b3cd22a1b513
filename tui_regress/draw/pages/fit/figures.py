"""The Fit page's figures: your line against the best one, and the selected row."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.background import Pending, if_ready
from tui_regress.base.numbers import UNDEFINED, brief, digits_to_resolve, figure
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.draw.pane import Pane
from tui_regress.regression.model import Model
from tui_regress.regression.notes import row_status
from tui_regress.regression.results import model_result, row_results
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.views.cell_text import cell_text
from tui_regress.views.hand_fit import HandFit, hand_fit, height_without_rounding_noise
from tui_regress.views.model_slice import slice_of
from tui_regress.views.resampling import true_line
from tui_regress.views.residual_rows import selected_residual
from tui_regress.views.selection import removal_preview

_TOTAL_LOSS_NAMES: dict[Loss, str] = {"squared": "SSE", "absolute": "Σ|e|", "Huber": "Σ loss", "perpendicular": "⊥ SSE"}

_DIGITS = 5
_LABEL_WIDTH = 6
_WIDEST_FIGURE = 14
_LARGEST_PLAIN_R_SQUARED = 1000
_ROWS_FOR_BLANK_LINE = 11
_STEPS_ACROSS_PLOT = 500  # a coordinate has the digits to show one
_WIDEST_ROW_NAME = 20
_CELLS_FOR_COOKS_FULL_NAME = 36


class _Column(NamedTuple):
    """The labels, or the figures of one line."""

    slope: str
    intercept: str
    height_at_mean: str
    total_loss: str
    mean_loss: str
    r_squared: str

    @staticmethod
    def filled_with(text: str) -> "_Column":
        return _Column._make([text] * len(_Column._fields))

    def shown(self, hand: HandFit) -> list[str]:
        heights = [self.intercept, self.height_at_mean] if hand.pivots_at_mean else [self.intercept]
        return [self.slope, *heights, self.total_loss, self.mean_loss, self.r_squared]


def paint_figures(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    inside = pane.border("" if hand else "The model")
    row = _write_comparison(pane, inside, hand) if hand else _write_model_figures(inside, state.model)
    if inside.height >= _ROWS_FOR_BLANK_LINE or not hand:
        row += 1
    if state.view.selected < state.request.row_count and row < inside.height:
        lines = _selected_row_lines(state, hand, inside.width - 2)
        room = inside.height - row - len(lines)
        if room > 0 and _shows_influence(state):
            lines += _influence_lines(state, inside.width - 2, room)
        for line_row, parts in enumerate(lines, row):
            inside.write_all(1, line_row, parts)

    truth = true_line(state.request)
    if truth and state.view.show_best:
        caption = f"true w {brief(truth.slope)}, b {brief(truth.y)}"
        if state.doc.sample_lines:
            caption = f"{symbols.TRUTH} {caption}"
        pane.frame.caption([(caption, ink.QUIET)], right=True)


def _write_comparison(pane: Pane, inside: Frame, hand: HandFit) -> int:
    """Returns the row after it."""
    cells = min((inside.width - _LABEL_WIDTH) // 2, _WIDEST_FIGURE)
    loss = hand.surface.loss
    labels = _Column(
        slope="w",
        intercept="b",
        height_at_mean="b mean",
        total_loss=_TOTAL_LOSS_NAMES[loss],
        mean_loss=symbols.MEAN_LOSS_NAMES[loss],
        r_squared="R²",
    ).shown(hand)
    yours = _figures_of(hand, hand.yours, cells).shown(hand)
    best = _best_figures(hand, cells).shown(hand)

    yours_end = inside.width - 1 - cells
    best_end = inside.width - 1
    if max(map(len, yours + best)) >= cells:
        best_end += 1  # into the margin, to keep the two columns apart
    for row, label in enumerate(labels):
        inside.write(1, row, label, ink.QUIET)
        inside.write_right(yours_end, row, yours[row], ink.STRONG)
        inside.write_right(best_end, row, best[row])

    # The headings are in the border, one column further out, and each ends with a space.
    pane.frame.write_right(yours_end + 2, 0, f" {symbols.YOURS} yours ", ink.YOURS)
    pane.frame.write_right(min(best_end + 2, pane.frame.width - 1), 0, f" {symbols.BEST} best ", ink.BEST)
    return len(labels)


def _best_figures(hand: HandFit, cells: int) -> _Column:
    if not hand.state.view.show_best:
        return _Column.filled_with("?")
    try:
        best = hand.surface.best
    except Pending:
        return _Column.filled_with(symbols.PENDING)
    return _figures_of(hand, best, cells) if best else _Column.filled_with(UNDEFINED)


def _figures_of(hand: HandFit, line: Line, cells: int) -> _Column:
    loss = if_ready(lambda: hand.surface.mean_loss(line))
    height = line.at(hand.bowl.best.x)
    height_digits = digits_to_resolve(height, hand.steps.height / 10, _DIGITS)
    return _Column(
        slope=figure(line.slope, _DIGITS, cells),
        intercept=figure(height_without_rounding_noise(line, 0.0), _DIGITS, cells),
        height_at_mean=figure(height, height_digits, cells),
        total_loss=symbols.PENDING if loss is None else figure(loss * hand.bowl.total_weight, _DIGITS, cells),
        mean_loss=symbols.PENDING if loss is None else figure(loss, _DIGITS, cells),
        r_squared=_r_squared_text(hand.bowl.r_squared(line), cells),
    )


def _r_squared_text(r_squared: float, cells: int) -> str:
    if abs(r_squared) < _LARGEST_PLAIN_R_SQUARED:
        return f"{r_squared:z.4f}"
    return figure(r_squared, 4, cells)


def _write_model_figures(inside: Frame, model: Model) -> int:
    """Returns the row after them."""
    result = model_result(model)
    figures = {
        "SSE": figure(result.sse),
        "MSE": figure(result.mse),
        "R²": figure(result.r_squared, 4),
        "residual sd": figure(result.sigma),
    }
    for row, (label, text) in enumerate(figures.items()):
        inside.write(1, row, label, ink.QUIET)
        inside.write_right(inside.width - 1, row, text)
    return len(figures)


def _selected_row_lines(state: State, hand: HandFit | None, cells: int) -> list[list[Inked]]:
    """Which row it is, where it lies, and its residual or why it has none."""
    row = state.view.selected
    x, y = slice_of(state).points.position(row)
    place = _place_text(state, x, y)
    if state.model.is_used(row):
        residual = selected_residual(state.model, row, y - hand.yours.at(x) if hand else None)
        outcome = [("residual ", ink.QUIET), (figure(residual, 4), ink.PLAIN)]
    else:
        outcome = [(row_status(state.model, row), ink.ACCENT)]

    label = state.request.table.label(row)
    if label and width(place) + total_width(outcome) < cells:
        outcome.insert(0, (f"{place} ", ink.PLAIN))
    heading = [(f"{symbols.SELECTED} row {row + 1}", ink.ACCENT), (f" {label or place}", ink.PLAIN)]
    return [heading, outcome]


def _place_text(state: State, x: float, y: float) -> str:
    """The selected row's own values. `y` is its height in the plot, which may be adjusted or transformed."""
    table = state.model.data.table
    response = state.request.formula.response.columns[0]
    raw_y = state.model.data.cell(response, state.view.selected)
    window = state.view.window
    x_step = window.x.length / _STEPS_ACROSS_PLOT if window else 0.0
    y_step = window.y.length / _STEPS_ACROSS_PLOT if window and raw_y == y else 0.0
    x_text = cell_text(table.column(state.doc.predictor), x, x_step)
    y_text = cell_text(table.column(response), raw_y, y_step)
    return f"({x_text}, {y_text})"


def _shows_influence(state: State) -> bool:
    shows_least_squares = state.view.show_best and state.doc.loss == "squared"
    model = state.model
    return shows_least_squares and model.is_used(state.view.selected) and model_result(model).df_residual >= 1


def _influence_lines(state: State, cells: int, room: int) -> list[list[Inked]]:
    """What the selected row does to the fit, in at most `room` lines."""
    row = state.view.selected
    name = shorten(state.request.table.label(row), _WIDEST_ROW_NAME) or f"row {row + 1}"
    without = f"without {name}: "
    coefficient, change = removal_preview(state)
    if width(f"{without}{coefficient} {change}") <= cells:
        lines = [[(without, ink.QUIET), (f"{coefficient} {change}", ink.PLAIN)]]
    else:
        coefficient = shorten(coefficient, max(cells - len(change) - 1, 1))
        lines = [[(without, ink.QUIET)], [(f"{coefficient} {change}", ink.PLAIN)]]
    if len(lines) > room:
        return []
    if len(lines) < room:
        lines.append(_leverage_line(state.model, row, cells))
    return lines


def _leverage_line(model: Model, row: int, cells: int) -> list[Inked]:
    results = row_results(model, np.array([row]))
    return [
        ("leverage ", ink.QUIET),
        (figure(float(results.leverage[0]), 3), ink.PLAIN),
        (" Cook " if cells < _CELLS_FOR_COOKS_FULL_NAME else "  Cook's D ", ink.QUIET),
        (figure(float(results.cooks_distance[0]), 3), ink.PLAIN),
    ]

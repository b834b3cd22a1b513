"""What the Fit page's sidebar says of the selected row."""

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.draw.pages.fit.columns import DIGITS
from tui_regress.regression.model import Model
from tui_regress.regression.notes import row_status
from tui_regress.regression.results import results_of_used_row, row_results_are_approximate
from tui_regress.state.state import State
from tui_regress.views.cell_text import cell_text
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.model_slice import slice_of
from tui_regress.views.residual_rows import selected_residual
from tui_regress.views.selection import removal_preview

_STEPS_ACROSS_PLOT = 500  # a coordinate has the digits to show one
_WIDEST_ROW_NAME = 20
_CELLS_FOR_COOKS_FULL_NAME = 36


def write_selected_row(inside: Frame, top: int, state: State, hand: HandFit | None) -> None:
    if state.view.selected >= state.request.row_count or top >= inside.height:
        return
    lines = _selected_row_lines(state, hand, inside.text_width)
    room = inside.height - top - len(lines)
    if room > 0 and _shows_influence(state):
        lines += if_ready(lambda: _influence_lines(state, inside.text_width, room)) or [[(symbols.PENDING, ink.QUIET)]]
    for row, parts in enumerate(lines, top):
        inside.write_all(1, row, parts)


def _selected_row_lines(state: State, hand: HandFit | None, cells: int) -> list[list[Inked]]:
    """Which row it is, where it lies, and its residual or why it has none."""
    row = state.view.selected
    x, y = slice_of(state).points.position(row)
    place = _place_text(state, y)
    label = state.request.table.label(row)
    heading = [(f"{symbols.SELECTED} row {row + 1}", ink.ACCENT), (f" {label or place}", ink.PLAIN)]
    if label and total_width(heading) + width(place) < cells:
        heading.append((f" {place}", ink.QUIET))
    if not state.model.is_used(row):
        return [heading, [(row_status(state.model, row), ink.ACCENT)]]

    residual = selected_residual(state.model, row, y - hand.yours.at(x) if hand else None)
    outcome = [(f"residual to {'yours' if hand else 'model'} ", ink.QUIET), (figure(residual, DIGITS), ink.PLAIN)]
    weights = state.model.rows.weights(np.array([row]))
    if weights is not None:
        weight = [("  weight ", ink.QUIET), (brief(float(weights[0]), 3), ink.PLAIN)]
        for line in (outcome, heading):
            if total_width(line + weight) <= cells:
                line += weight
                break
    return [heading, outcome]


def _place_text(state: State, y: float) -> str:
    """The selected row's own values. `y` is its height in the plot, which may be adjusted or transformed."""
    table = state.model.data.table  # which has the lags too
    row = state.view.selected
    response = state.request.formula.response.columns[0]
    raw_x = state.model.data.cell(state.doc.predictor, row)
    raw_y = state.model.data.cell(response, row)
    window = state.view.window
    x_step = window.x.length / _STEPS_ACROSS_PLOT if window and not slice_of(state).x_transform else 0.0
    y_step = window.y.length / _STEPS_ACROSS_PLOT if window and raw_y == y else 0.0
    x_text = cell_text(table.column(state.doc.predictor), raw_x, x_step)
    y_text = cell_text(table.column(response), raw_y, y_step)
    return f"({x_text}, {y_text})"


def _shows_influence(state: State) -> bool:
    shows_least_squares = state.view.show_best and state.doc.loss == "squared"
    model = state.model
    return shows_least_squares and model.is_used(state.view.selected) and model.fit.df >= 1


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
        return [[]]
    if len(lines) < room:
        lines.append(_leverage_line(state.model, row, cells))
    return lines


@cached(keep=4)
def _leverage_line(model: Model, row: int, cells: int) -> list[Inked]:
    results = results_of_used_row(model, row)
    is_approximate = row_results_are_approximate(model)
    sign = "≈" if is_approximate else ""
    cooks_name = " Cook " if cells < _CELLS_FOR_COOKS_FULL_NAME else "  Cook's D "
    cells_for_figures = cells - len(f"leverage {cooks_name}") - 2 * len(sign)
    digits = 2 if is_approximate else 3
    leverage = figure(float(results.leverage[0]), digits, cells_for_figures // 2)
    cooks_distance = figure(float(results.cooks_distance[0]), digits, cells_for_figures - len(leverage))
    return [
        ("leverage ", ink.QUIET),
        (sign + leverage, ink.PLAIN),
        (cooks_name, ink.QUIET),
        (sign + cooks_distance, ink.PLAIN),
    ]

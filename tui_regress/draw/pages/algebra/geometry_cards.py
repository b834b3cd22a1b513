"""The cards on the right angle between the residuals and the fit, and on what follows from it."""

import math

import numpy as np

from tui_regress.base.numbers import figure
from tui_regress.base.rect import CELL_ASPECT, Rect, Size
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pages.algebra.card import INDENT, Card
from tui_regress.draw.pages.algebra.notation import notation_for
from tui_regress.draw.pages.algebra.typesetting import matrix, side_by_side
from tui_regress.draw.tracing import traced
from tui_regress.regression.results import model_result
from tui_regress.views.algebra import Algebra, excerpt

_RIGHT_ANGLE = 90.0
_NEARLY_RIGHT_ANGLE = 89.9  # the most that is shown for a line that is not the best
_MOST_ENTRIES = 4

_PICTURE_LEFT = 24
_PICTURE_RIGHT_MARGIN = 2
_SMALLEST_PICTURE = Size(24, 5)
_LARGEST_PICTURE = Size(50, 12)
_BEST_COLUMN_SHARE = 0.6
_LEFTMOST_YOURS_COLUMN = 4
_ROWS_FOR_RESIDUAL_LABEL = 2
# In cells.
_EDGE_INSET = 0.2
_INTO_CELL = 0.3

_SUM_WIDTH = 11
_SUM_END = 29
_BAR_LEFT = 31
_BAR_RIGHT_MARGIN = 5
_SHORTEST_BAR = 4


def write_right_angle(card: Card, algebra: Algebra) -> None:
    xte = f"{notation_for(algebra.model).xt}e"
    proviso = ", once each row is multiplied by √w" if algebra.model.request.weights else ""
    card.paragraph(
        f"{xte} is minus half the slope of S. It is zero at the best line, "
        f"where the residuals stand square to every column of X{proviso}."
    )
    top = card.row + 1
    shown = excerpt(len(algebra.your_xte), _MOST_ENTRIES)
    vector = side_by_side(matrix(xte, algebra.your_xte[shown.indices], gap_row=shown.gap))
    is_best = not algebra.your_xte.any()
    lines = ["For your line:", *vector, "", f"angle {_angle_text(algebra.angle, is_best)}"]
    for row, line in enumerate(lines, top):
        card.frame.write(INDENT, row, card.spelled(line), ink.BEST if is_best else ink.YOURS)

    width = min(card.frame.width - _PICTURE_LEFT - _PICTURE_RIGHT_MARGIN, _LARGEST_PICTURE.width)
    height = min(card.frame.height - top - 1, _LARGEST_PICTURE.height)
    if width >= _SMALLEST_PICTURE.width and height >= _SMALLEST_PICTURE.height:
        angle = algebra.angle if math.isfinite(algebra.angle) else _RIGHT_ANGLE
        _draw_projection(card.frame.part(Rect(_PICTURE_LEFT, top, width, height)), angle, algebra.is_exact)
    conclusion = "The fit is the projection of y: its shadow on the column space."
    card.frame.write_all(1, top + max(height, len(lines)), [(conclusion, ink.PLAIN)])


def _angle_text(angle: float, is_best: bool) -> str:
    if not math.isfinite(angle):
        return "none: e is 0"
    largest = _RIGHT_ANGLE if is_best else _NEARLY_RIGHT_ANGLE
    return f"{min(angle, largest):.1f}°"


def _draw_projection(frame: Frame, angle: float, is_exact: bool) -> None:
    """y stands over the column space, which is seen edge on. Lines run to it from 0, the best Xβ and your Xβ."""
    ground_row = frame.height - 2
    best_column = frame.width * _BEST_COLUMN_SHARE
    room_for_yours = best_column - _LEFTMOST_YOURS_COLUMN
    tangent = math.tan(math.radians(angle))
    # The angle is drawn true: where your Xβ would lie off the picture, y comes down instead.
    y_height = 0.0 if is_exact else min(ground_row - _EDGE_INSET, room_for_yours * tangent / CELL_ASPECT)
    if y_height:
        your_column = best_column - y_height * CELL_ASPECT / tangent
    elif angle < _RIGHT_ANGLE:
        your_column = best_column - room_for_yours
    else:
        your_column = best_column

    frame.write(0, ground_row, "─" * frame.width, ink.QUIET)
    rows = np.array([0.0, -y_height]) + ground_row + _INTO_CELL
    for start, style in ((_EDGE_INSET, ink.POINT), (best_column, ink.BEST), (your_column, ink.YOURS)):
        columns = np.array([start, best_column]) + _INTO_CELL
        frame.overlay(traced(frame.width, frame.height, [(columns, rows)]), style)
    frame.write(0, ground_row, "0", ink.QUIET)
    frame.write(int(best_column), ground_row, symbols.BEST, ink.BEST)
    frame.write(int(best_column), int(ground_row + _INTO_CELL - y_height), f"{symbols.POINT} y", ink.POINT)
    frame.write(int(your_column), ground_row, symbols.YOURS, ink.YOURS)
    if y_height >= _ROWS_FOR_RESIDUAL_LABEL:
        frame.write(int(best_column) + 2, ground_row - 1, "e at best", ink.BEST)
    frame.write(0, ground_row + 1, "the column space: every Xβ", ink.QUIET)


def write_sums_of_squares(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    result = model_result(model)
    r_squared = result.r_squared if result.within_r_squared is None else result.within_r_squared
    name = "within R²" if model.formula.absorbed else "R²"
    centre = "its mean" if model.formula.intercept else "zero"
    spread = f"spread of y about {centre}"
    if model.formula.absorbed:
        spread = "spread that the effects leave in y"
    if model.request.weights:
        spread = f"weighted {spread}"
    card.paragraph(f"The right angle gives Pythagoras. The {spread} splits in two:")
    card.formula("SST = SSR + SSE,  where SSE = Σ w·e²" if model.request.weights else "SST = SSR + SSE")

    total_cells = 0
    explained_cells = 0
    if not algebra.has_constant_y:
        total_cells = max(card.frame.width - _BAR_LEFT - _BAR_RIGHT_MARGIN, _SHORTEST_BAR)
        explained_cells = round(total_cells * r_squared)
    _write_sum(card, "SST total", algebra.sst, ("█" * total_cells, ink.POINT))
    _write_sum(card, "SSR explained", algebra.ssr, ("▓" * explained_cells, ink.BEST))
    _write_sum(card, "SSE left over", algebra.sse, ("░" * (total_cells - explained_cells), ink.YOURS), explained_cells)

    definition = f"{name} = SSR / SST = 1 - SSE / SST = {figure(r_squared, 4)}"
    if algebra.has_constant_y:
        card.formula(f"{definition} (y is constant)")
        return
    card.formula(definition)
    card.paragraph(
        f"Your line has SSE {figure(algebra.your_sse)}, so {name} {figure(algebra.your_r_squared, 4)}. "
        "For a line that is not the best, SSR + SSE need not be SST."
    )


def _write_sum(card: Card, label: str, value: float, bar: Inked, bar_offset: int = 0) -> None:
    card.frame.write(INDENT, card.row, label)
    card.frame.write_right(_SUM_END, card.row, figure(value, 5, _SUM_WIDTH), ink.STRONG)
    card.frame.write(_BAR_LEFT + bar_offset, card.row, *bar)
    card.row += 1

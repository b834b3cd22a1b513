"""The Fit page's sidebar where there is no line to adjust: the coefficients, and how well the model fits."""

import math

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import digits_to_resolve, figure, p_clause
from tui_regress.base.text import shorten_middle
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.fit.columns import DIGITS, decimal_columns
from tui_regress.regression.model import Model
from tui_regress.regression.results import CoefficientResult, coefficient_table, estimates, model_result

_ROWS_FOR_SELECTED_ROW = 6  # with the blank line above them
_WIDEST_FIGURE = 11
_MOST_ROWS_FOR_COEFFICIENT = 3  # its estimate, its test and its interval


def mean_loss_label(name: str, total_name: str, model: Model) -> str:
    return f"{name} = {total_name}/{'Σw' if model.request.weights else 'n'}"


def interval_text(estimate: float, std_error: float, low: float, high: float) -> str:
    digits = digits_to_resolve(estimate, std_error, DIGITS)
    return f"{figure(low, digits)} to {figure(high, digits)}"


def write_model_figures(inside: Frame, model: Model) -> int:
    """Returns the row after them."""
    result = model_result(model)
    totals = {"SSE": result.sse, mean_loss_label("MSE", "SSE", model): result.mse, "R²": result.r_squared}
    if result.within_r_squared is not None:
        totals["within R²"] = result.within_r_squared
    totals["residual sd"] = result.sigma

    coefficients = estimates(model) if result.n else []
    room = max(inside.height - len(totals) - 1 - _ROWS_FOR_SELECTED_ROW, 2)
    shown = coefficients if len(coefficients) <= room else coefficients[: room - 1]
    values = [coefficient.value for coefficient in shown] + list(totals.values())
    texts = [figure(value, DIGITS, _WIDEST_FIGURE) for value in values]
    columns = decimal_columns([""] * len(texts), [[text] for text in texts], inside.width)

    def write(row: int, label: str, text: str, label_ink: ink.Ink) -> None:
        start = columns.start(0, text)
        inside.write(1, row, shorten_middle(label, start - 2), label_ink)
        inside.write(start, row, text)

    rows_for_each = min(room // max(len(shown), 1), _MOST_ROWS_FOR_COEFFICIENT)
    table = if_ready(lambda: coefficient_table(model)) if rows_for_each > 1 and shown else None
    row = 0
    for number, coefficient in enumerate(shown):
        write(row, coefficient.name, texts[number], ink.PLAIN)
        details = _details(table[number]) if table else []
        for detail_row, detail in enumerate(details[: rows_for_each - 1], row + 1):
            inside.write_all(3, detail_row, [(detail, ink.QUIET)])
        row += rows_for_each
    if len(shown) < len(coefficients):
        inside.write_all(1, row, [(f"… 2 shows all {len(coefficients)}", ink.QUIET)])
        row += 1
    if shown:
        row += 1
    for label, text in zip(totals, texts[len(shown) :], strict=True):
        write(row, label, text, ink.QUIET)
        row += 1
    return row


def _details(line: CoefficientResult) -> list[str]:
    if not math.isfinite(line.p_value):
        return []
    interval = interval_text(line.estimate, line.std_error, line.conf_low, line.conf_high)
    return [f"se {figure(line.std_error, DIGITS)}, {p_clause(line.p_value)}", f"95%: {interval}"]

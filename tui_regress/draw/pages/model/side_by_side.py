"""The models tried, side by side."""

from collections.abc import Sequence

from tui_regress.base.background import if_ready
from tui_regress.base.text import aligned, shorten, shorten_middle, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.pane import Pane
from tui_regress.report.model_tables import padded_cell
from tui_regress.report.side_by_side import Cell, Line, SideBySide, side_by_side
from tui_regress.views.layout import screenful

_COLUMN_GAP = 2
_WIDEST_LABEL = 22
_WIDEST_CELL = 24
_FIGURES_IN_LIST = ("Adjusted R²", "AIC")
_SPARE_FIGURES = ("Errors", "Within R²")


def paint_side_by_side(pane: Pane) -> None:
    state = pane.state
    inside = pane.border("Side by side")
    table = if_ready(lambda: side_by_side(state.comparison))
    if table is None:
        inside.centred(symbols.PENDING)
        return
    if table.shared_count is not None:
        offer = f"rows differ: = compares on the {table.shared_count:,} shared"
        pane.frame.caption([(offer, ink.WARNING)], top=True, right=True)

    coefficients, figures = _lines_for(table, inside.height - 1)
    has_every_line = len(coefficients) == len(table.coefficients)
    if not has_every_line:
        coefficients = _with_errors_beside(table, coefficients, inside.text_width)
    headings = [Cell(f"{number} {response}") for number, response in zip(table.numbers, table.responses, strict=True)]
    lines = [Line("", headings), *coefficients, *figures]
    rows = [[shorten_middle(line.label, _WIDEST_LABEL), *map(_cell_text, line.cells)] for line in lines]
    label_width = max(width(row[0]) for row in rows)
    cell_width = max(width(cell) for row in rows for cell in row[1:]) + _COLUMN_GAP
    count = len(table.formulas)
    shown = screenful(count, state.view.tried_cursor % count, (inside.text_width - label_width) // cell_width)
    texts = aligned([[row[0], *row[1 + shown.start : 1 + shown.stop]] for row in rows], _COLUMN_GAP)
    for row, (line, text) in enumerate(zip(lines, texts, strict=True)):
        is_estimate = line.label and row <= len(coefficients)
        inside.write(1, row, text, ink.PLAIN if is_estimate else ink.QUIET)

    left_out = len(shown) < count or not has_every_line
    pane.frame.caption([("e exports the whole table" if left_out else "e exports it", ink.QUIET)], right=True)


def _with_errors_beside(table: SideBySide, estimates: Sequence[Line], cells: int) -> Sequence[Line]:
    """If all the models then fit in the width."""
    errors = {
        estimate.label: error for estimate, error in zip(table.coefficients[::2], table.coefficients[1::2], strict=True)
    }
    error_width = max(len(cell.text) for line in errors.values() for cell in line.cells)
    joined = []
    for line in estimates:
        if line.label in errors:
            pairs = zip(line.cells, errors[line.label].cells, strict=True)
            line = Line(
                line.label, [_Joined(f"{padded_cell(cell)} {error.text:>{error_width}}") for cell, error in pairs]
            )
        joined.append(line)
    label_width = min(max(width(line.label) for line in (*estimates, *table.figures)), _WIDEST_LABEL)
    cell_width = max(len(cell.text) for line in joined for cell in line.cells) + _COLUMN_GAP
    return joined if label_width + cell_width * len(table.formulas) <= cells else estimates


class _Joined(Cell):
    """An estimate with its stars and its error, which needs no padding."""


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, _Joined):
        return cell.text
    return padded_cell(cell._replace(text=shorten(cell.text, _WIDEST_CELL)))


def _lines_for(table: SideBySide, rows: int) -> tuple[Sequence[Line], Sequence[Line]]:
    """The coefficients and the figures. For lack of room the errors go first, and then the last coefficients."""
    figures = [line for line in table.figures if line.label not in _FIGURES_IN_LIST]
    if len(table.coefficients) + len(figures) <= rows:
        return table.coefficients, figures
    figures = [line for line in figures if line.label not in _SPARE_FIGURES]
    if len(table.coefficients) + len(figures) <= rows:
        return table.coefficients, figures
    estimates = [line for line in table.coefficients if line.label]
    room = max(rows - len(figures), 1)
    if len(estimates) > room:
        more = Line(f"and {len(estimates) - room + 1:,} more", [Cell("")] * len(table.formulas))
        estimates = [*estimates[: room - 1], more]
    return estimates, figures

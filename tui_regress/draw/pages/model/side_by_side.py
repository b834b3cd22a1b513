"""The models tried, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.text import aligned, shorten, shorten_middle, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.ink import Ink
from tui_regress.draw.pane import Pane
from tui_regress.report.model_tables import padded_cell
from tui_regress.report.side_by_side import Cell, Line, SideBySide, side_by_side
from tui_regress.views.layout import screenful

_COLUMN_GAP = 2
_WIDEST_LABEL = 22
_WIDEST_CELL = 24
_FIGURES_IN_LIST = ("Adjusted R²", "AIC")
_SPARE_FIGURES = ("Errors", "Within R²")


class _Row(NamedTuple):
    texts: list[str]  # the label, and a cell for each model
    style: Ink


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

    rows = _rows_for(table, inside.height, inside.text_width)
    count = len(table.formulas)
    shown = range(count)
    if _table_width(rows) > inside.text_width:
        label_width = max(width(row.texts[0]) for row in rows)
        cell_width = max(width(text) for row in rows for text in row.texts[1:]) + _COLUMN_GAP
        shown = screenful(count, state.view.tried_cursor % count, (inside.text_width - label_width) // cell_width)
    lines = aligned([[row.texts[0], *row.texts[1 + shown.start : 1 + shown.stop]] for row in rows], _COLUMN_GAP)
    for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
        inside.write(1, index, line, row.style)
    pane.frame.caption([("e exports the whole table", ink.QUIET)], right=True)


def _rows_for(table: SideBySide, height: int, cells: int) -> list[_Row]:
    """For lack of height the errors go beside the estimates, or are left out. The last coefficients go next."""
    headings = [Cell(f"{number} {response}") for number, response in zip(table.numbers, table.responses, strict=True)]
    heading = _row(Line("", headings), ink.QUIET)
    figures = [_row(line, ink.QUIET) for line in table.figures if line.label not in _FIGURES_IN_LIST]
    stacked = [_row(line, ink.PLAIN if line.label else ink.QUIET) for line in table.coefficients]
    if 1 + len(stacked) + len(figures) <= height:
        return [heading, *stacked, *figures]

    figures = [row for row in figures if row.texts[0] not in _SPARE_FIGURES]
    estimates = stacked[::2]
    room = max(height - 1 - len(figures), 1)
    if len(estimates) > room:
        more = Line(f"and {len(estimates) - room + 1:,} more", [Cell("")] * len(table.formulas))
        return [heading, *estimates[: room - 1], _row(more, ink.QUIET), *figures]
    with_errors = [heading, *_with_errors_beside(estimates, table.coefficients[1::2]), *figures]
    return with_errors if _table_width(with_errors) <= cells else [heading, *estimates, *figures]


def _row(line: Line, style: Ink) -> _Row:
    cells = [padded_cell(cell._replace(text=shorten(cell.text, _WIDEST_CELL))) for cell in line.cells]
    return _Row([shorten_middle(line.label, _WIDEST_LABEL), *cells], style)


def _with_errors_beside(estimates: Sequence[_Row], errors: Sequence[Line]) -> list[_Row]:
    widths = [max(len(cell.text) for cell in column) for column in zip(*(line.cells for line in errors), strict=True)]
    rows = []
    for estimate, error in zip(estimates, errors, strict=True):
        label, *texts = estimate.texts
        parts = zip(texts, error.cells, widths, strict=True)
        rows.append(_Row([label, *(f"{text} {cell.text.rjust(cells)}" for text, cell, cells in parts)], estimate.style))
    return rows


def _table_width(rows: Sequence[_Row]) -> int:
    return max(map(width, aligned([row.texts for row in rows], _COLUMN_GAP)))

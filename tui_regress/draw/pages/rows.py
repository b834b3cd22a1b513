"""The Rows page. Only the rows on screen are ever built."""

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.base.numbers import figure
from tui_regress.base.text import counted, pad, shorten, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.model import Model
from tui_regress.regression.notes import RowStatus, row_status
from tui_regress.regression.results import row_results
from tui_regress.state.state import State
from tui_regress.views import row_listing
from tui_regress.views.cell_text import cell_text
from tui_regress.views.layout import screenful
from tui_regress.views.panes import PaneKind
from tui_regress.views.row_listing import ColumnRole, ListedColumn

_STATUS_MARKS: dict[RowStatus, str] = {"excluded": symbols.EXCLUDED, "missing": "?", "moved": "~", "added": "+"}
_MARK_WIDTH = 2  # with the space after it
_WIDEST_GAP = 4
_WIDEST_CELL = 19
_WIDEST_RESULT = 10
_HEADING_WIDTH = 14
_HEADINGS_ACROSS_WIDE_SCREEN = 6
_DATA_RESOLUTION = 1e6  # a value shows a change of one part in this many
_SIGNIFICANT_DIGITS = {row_listing.FITTED: 5, row_listing.RESIDUAL: 4}
# Other results have fixed decimals between these sizes.
_SMALLEST_FIXED = 1e-3
_LARGEST_FIXED = 100


def paint_rows(pane: Pane) -> None:
    state = pane.state
    model = state.model
    order = row_listing.row_order(state)
    place = int(order.places[state.view.selected]) if order and model.row_count else state.view.selected
    places = screenful(model.row_count, place, row_listing.rows_per_screen(pane.rect))
    rows = tuple(order.rows[places.start : places.stop].tolist() if order else places)
    inside = pane.border(f"Rows {places.start + 1:,}–{places.stop:,} of {model.row_count:,}")

    room = inside.width - _MARK_WIDTH - 1
    columns = _columns_that_fit(state, rows, room)
    spare = room - sum(width(texts[0]) for texts in columns.values())
    gap = " " * min(spare // max(len(columns), 1), _WIDEST_GAP)

    at_cursor = row_listing.column_at_cursor(state)
    left = _MARK_WIDTH
    for column, texts in columns.items():
        left = inside.write(left, 0, texts[0], ink.TAB if column == at_cursor else ink.QUIET) + len(gap)
    statuses = [row_status(model, row) for row in rows]
    for line, (row, status) in enumerate(zip(rows, statuses, strict=True), 1):
        mark = _STATUS_MARKS.get(status, " ")
        cells = gap.join(texts[line] for texts in columns.values())
        inside.write(0, line, f"{mark} {cells} ", _row_ink(state, row, status))

    key = [f"{mark} {status}" for status, mark in _STATUS_MARKS.items() if status in statuses]
    hidden_count = len(row_listing.listed_columns(state)) - len(columns)
    if hidden_count:
        key.append(f"{counted(hidden_count, 'more column')}: ← →")
    pane.frame.caption([("  ".join(key), ink.QUIET)], top=True, right=True)


def _row_ink(state: State, row: int, status: RowStatus) -> ink.Ink:
    if row == state.view.selected:
        return ink.SELECTED
    return ink.QUIET if status in ("excluded", "missing") else ink.PLAIN


def _columns_that_fit(state: State, rows: tuple[int, ...], room: int) -> dict[ListedColumn, list[str]]:
    """Each column's heading and cells, padded to one width, in the order of the listing."""
    listed = row_listing.listed_columns(state)
    model = state.model
    fitting = {}
    for column in _by_importance(listed, row_listing.column_at_cursor(state)):
        texts = _padded_column(model, column, _heading(state, column), rows)
        room -= width(texts[0]) + 1
        if room < 0:
            break
        fitting[column] = texts
    return {column: fitting[column] for column in listed if column in fitting}


def _by_importance(listed: list[ListedColumn], at_cursor: ListedColumn) -> list[ListedColumn]:
    """The results always show if they can. The data's columns go on from the cursor, and then back from it."""
    data = [column for column in listed if column.role is ColumnRole.DATA]
    start = data.index(at_cursor) if at_cursor in data else 0
    label_or_response = listed[1]
    ranked = [row_listing.ROW_NUMBER, at_cursor, *row_listing.RESULT_COLUMNS, label_or_response]
    ranked += data[start:]
    ranked += reversed(data[:start])
    return list(dict.fromkeys(ranked))


def _heading(state: State, column: ListedColumn) -> str:
    heading = shorten(column.name, max(_HEADING_WIDTH, state.size.width // _HEADINGS_ACROSS_WIDE_SCREEN))
    sort = state.view.sort
    if sort and sort.column == column.key:
        heading += "↓" if sort.descending else "↑"
    return heading


@cached(keep=64)
def _padded_column(model: Model, column: ListedColumn, heading: str, rows: tuple[int, ...]) -> list[str]:
    texts = [heading, *_cells(model, column, rows)]
    cells = max(map(width, texts))
    return [pad(text, cells, right=column.role is not ColumnRole.LABEL) for text in texts]


def _cells(model: Model, column: ListedColumn, rows: tuple[int, ...]) -> list[str]:
    table = model.data.table
    if column.role is ColumnRole.ROW_NUMBER:
        return [str(row + 1) for row in rows]
    if column.role is ColumnRole.LABEL:
        return [shorten(table.label(row), _WIDEST_CELL) for row in rows]
    indices = np.array(rows, np.intp)
    if column.role is ColumnRole.RESULT:
        results = row_listing.result_values(row_results(model, indices), column)
        return [_result_text(column, value) for value in results.tolist()]
    stored = table.column(column.name)
    values = model.data.column(column.name, indices).tolist()
    return [shorten(cell_text(stored, value, abs(value) / _DATA_RESOLUTION), _WIDEST_CELL) for value in values]


def _result_text(column: ListedColumn, value: float) -> str:
    if column in _SIGNIFICANT_DIGITS:
        return figure(value, _SIGNIFICANT_DIGITS[column], _WIDEST_RESULT)
    if _SMALLEST_FIXED <= value < _LARGEST_FIXED:
        return f"{value:.4f}"
    return figure(value, 2, _WIDEST_RESULT)


PAINTERS: dict[PaneKind, Painter] = {PaneKind.WHOLE_PAGE: paint_rows}

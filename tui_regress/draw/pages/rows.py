"""The Rows page. Only the rows on screen are ever built."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import UNDEFINED, figure
from tui_regress.base.text import counted, pad, shorten, width
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import TextColumn
from tui_regress.draw import ink, symbols
from tui_regress.draw.pages.diagnostic_plot import paint_diagnostic
from tui_regress.draw.pages.highlight import HIGHLIGHT_GROUND
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.model import Model
from tui_regress.regression.notes import RowStatus, row_status
from tui_regress.regression.results import row_results, row_results_are_approximate
from tui_regress.state.state import State
from tui_regress.views import row_listing
from tui_regress.views.cell_text import cell_text
from tui_regress.views.layout import screenful
from tui_regress.views.panes import PaneKind
from tui_regress.views.row_listing import ColumnRole, ListedColumn

_STATUS_MARKS: dict[RowStatus, str] = {
    "excluded": symbols.EXCLUDED,
    "filtered": "&",
    "zero weight": "w",
    "missing": "?",
    "singleton": "s",
    "moved": "~",
    "added": "+",
}
_STATUSES_IN_FIT = ("used", "moved", "added")
_EDITED_MARK = "*"
_APPROXIMATE_MARK = "≈"
_FAULT_MARK = "!"
_WHOLE_PART = re.compile(r"^[^.e]*")  # with any mark and sign
_ESTIMATED_COLUMNS = (row_listing.LEVERAGE, row_listing.COOKS_DISTANCE)  # under very many absorbed groups
_COLUMNS_PER_TURN = 4  # the columns scroll by so many, and hold still in between
_TITLE_MARGINS = 4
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
_LARGE_ENOUGH_TO_FIX_ALL = 0.01
_WIDEST_UNFIXED = 6  # as wide as a fixed one


def paint_rows(pane: Pane) -> None:
    state = pane.state
    model = state.model
    if not model.row_count:
        pane.border("Rows").centred("There are no rows yet.")
        return
    order = row_listing.row_order(state)
    place = int(order.places[state.view.selected]) if order else state.view.selected
    places = screenful(model.row_count, place, row_listing.rows_per_screen(pane.rect))
    rows = tuple(order.rows[places.start : places.stop].tolist() if order else places)
    title = f"Rows {places.start + 1:,}–{places.stop:,} of {model.row_count:,}"
    inside = pane.border(title)

    room = inside.width - _MARK_WIDTH - 1
    columns = _columns_that_fit(state, rows, room)
    gaps = _gaps(room - sum(width(texts[0]) for texts in columns.values()), len(columns))

    statuses = [row_status(model, row) for row in rows]
    for line, (row, status) in enumerate(zip(rows, statuses, strict=True), 1):
        mark = _STATUS_MARKS.get(status, " ")
        cells = "".join(texts[line] + gap for texts, gap in zip(columns.values(), gaps, strict=True))
        inside.write(0, line, f"{mark} {cells}", _row_ink(pane, row, status))
        if row == state.view.selected and pane.has_tints:
            inside.grounds[line : line + 1] = HIGHLIGHT_GROUND

    at_cursor = row_listing.column_at_cursor(state)
    left = _MARK_WIDTH
    has_edited_cell = False
    for (column, (heading, *texts)), gap in zip(columns.items(), gaps, strict=True):
        is_edited = row_listing.edited_cells(model, column, rows)
        has_edited_cell = has_edited_cell or any(is_edited)
        for index, row in enumerate(rows):
            if row == state.view.selected and column == at_cursor:
                inside.write(left, 1 + index, texts[index], ink.TAB)
            elif row != state.view.selected and is_edited[index]:
                inside.write(left, 1 + index, texts[index], ink.ACCENT)
        left = inside.write(left, 0, heading, ink.TAB if column == at_cursor else ink.QUIET) + len(gap)

    key = _key(model, list(columns), statuses, has_edited_cell)
    key_room = pane.frame.room_beside_caption(len(title) + _TITLE_MARGINS)
    pane.frame.caption([(shorten(key, key_room), ink.QUIET)], top=True, right=True)
    hidden_count = len(row_listing.listed_columns(state)) - len(columns)
    if hidden_count:
        pane.frame.caption([(f"{counted(hidden_count, 'more column')}: ← →", ink.QUIET)], right=True)


def _gaps(spare: int, count: int) -> list[str]:
    """The spaces after each column. Any that cannot be shared out go to the last ones, where the results are."""
    each, left_over = divmod(min(spare, _WIDEST_GAP * count), max(count, 1))
    return [" " * (each + 1 if count - 1 - left_over <= index < count - 1 else each) for index in range(count)]


def _key(model: Model, columns: list[ListedColumn], statuses: list[RowStatus], has_edited_cell: bool) -> str:
    """To the marks on screen."""
    entries = [f"{mark} {status}" for status, mark in _STATUS_MARKS.items() if status in statuses]
    if has_edited_cell:
        entries.append(f"{_EDITED_MARK} edited")
    if any(_is_approximate(model, column) for column in columns):
        entries.append(f"{_APPROXIMATE_MARK} approximate")
    if any(_has_fault(model, column) for column in columns):
        entries.append(f"{_FAULT_MARK} may be misread: d")
    return "  ".join(entries)


def _is_approximate(model: Model, column: ListedColumn) -> bool:
    return column in _ESTIMATED_COLUMNS and row_results_are_approximate(model)


def _has_fault(model: Model, column: ListedColumn) -> bool:
    if column.role is not ColumnRole.DATA:
        return False
    return row_listing.data_holding(model, column.name).table.column(column.name).fault is not None


def _row_ink(pane: Pane, row: int, status: RowStatus) -> ink.Ink:
    if row == pane.state.view.selected:
        return ink.ACCENT if pane.has_tints else ink.SELECTED
    return ink.PLAIN if status in _STATUSES_IN_FIT else ink.QUIET


def _columns_that_fit(state: State, rows: tuple[int, ...], room: int) -> dict[ListedColumn, list[str]]:
    """Each column's heading and cells, padded to one width, in the order of the listing."""
    listed = row_listing.listed_columns(state)
    model = state.model
    fitting: dict[ListedColumn, list[str]] = {}
    for column in _by_importance(listed, row_listing.column_at_cursor(state)):
        if column in fitting:
            continue
        heading = _heading(state, column)
        texts = if_ready(partial(_padded_column, model, column, heading, rows))
        texts = texts or _padded([heading, *(symbols.PENDING for _ in rows)], column)
        room -= width(texts[0]) + 1
        if room < 0:
            break
        fitting[column] = texts
    return {column: fitting[column] for column in listed if column in fitting}


def _by_importance(listed: list[ListedColumn], at_cursor: ListedColumn) -> Iterator[ListedColumn]:
    """Some come twice. The results show if they can, until the cursor has gone past them to the other columns."""
    first_result = listed.index(row_listing.RESULT_COLUMNS[0])
    first_other = first_result + len(row_listing.RESULT_COLUMNS)
    cursor = listed.index(at_cursor)
    label_or_response = listed[1]
    yield from (row_listing.ROW_NUMBER, at_cursor)
    if cursor < first_other:
        yield from row_listing.RESULT_COLUMNS
        start = cursor - cursor % _COLUMNS_PER_TURN if cursor < first_result else 0
        yield label_or_response
        yield from listed[start:first_result]
        yield from reversed(listed[:start])
        yield from listed[first_other:]
    else:
        start = cursor - (cursor - first_other) % _COLUMNS_PER_TURN
        yield label_or_response
        yield from listed[start:]
        yield from reversed(listed[first_other:start])
        yield from listed[:first_other]


def _heading(state: State, column: ListedColumn) -> str:
    heading = shorten(column.name, max(_HEADING_WIDTH, state.size.width // _HEADINGS_ACROSS_WIDE_SCREEN))
    if _has_fault(state.model, column):
        heading += _FAULT_MARK
    sort = state.view.sort
    if sort and sort.column == column.key:
        heading += "↓" if sort.descending else "↑"
    return heading


@cached(keep=64)
def _padded_column(model: Model, column: ListedColumn, heading: str, rows: tuple[int, ...]) -> list[str]:
    cells = zip(_cells(model, column, rows), row_listing.edited_cells(model, column, rows), strict=True)
    texts = [_EDITED_MARK + text if is_edited else text for text, is_edited in cells]
    if _holds_numbers(model, column):
        texts = _with_points_in_line(texts)
    return _padded([heading, *texts], column)


def _holds_numbers(model: Model, column: ListedColumn) -> bool:
    if column.role is ColumnRole.DATA:
        return row_listing.data_holding(model, column.name).table.column(column.name).kind == "number"
    return column.role is ColumnRole.RESULT


def _with_points_in_line(texts: list[str]) -> list[str]:
    """Spaces follow the shorter fractions, so that the decimal points line up when the texts are set to the right."""
    fractions = [len(_WHOLE_PART.sub("", text)) for text in texts]
    longest = max(fractions, default=0)
    return [text + " " * (longest - fraction) for text, fraction in zip(texts, fractions, strict=True)]


def _padded(texts: list[str], column: ListedColumn) -> list[str]:
    cells = max(map(width, texts))
    return [pad(text, cells, right=column.role is not ColumnRole.LABEL) for text in texts]


def _cells(model: Model, column: ListedColumn, rows: tuple[int, ...]) -> list[str]:
    if column.role is ColumnRole.ROW_NUMBER:
        return [str(row + 1) for row in rows]
    if column.role is ColumnRole.LABEL:
        return [shorten(model.request.table.label(row), _WIDEST_CELL) for row in rows]
    indices = np.array(rows, np.intp)
    if column.role is ColumnRole.RESULT:
        results = row_listing.result_values(row_results(model, indices), column)
        has_large = bool((results >= _LARGE_ENOUGH_TO_FIX_ALL).any())
        texts = [_result_text(column, value, has_large) for value in results.tolist()]
        if _is_approximate(model, column):
            return [text if text == UNDEFINED else _APPROXIMATE_MARK + text for text in texts]
        return texts
    data = row_listing.data_holding(model, column.name)
    stored = data.table.column(column.name)
    if isinstance(stored, TextColumn):
        return [shorten(_text_cell(data, stored, row), _WIDEST_CELL) for row in rows]
    values = data.column(column.name, indices).tolist()
    return [shorten(cell_text(stored, value, abs(value) / _DATA_RESOLUTION), _WIDEST_CELL) for value in values]


def _text_cell(data: EditedTable, column: TextColumn, row: int) -> str:
    """Not by way of the column's levels if it can be helped, since a million of them are slow to sort."""
    if row >= len(column) or row in data.edits.cells_in(column.name).rows:
        return cell_text(column, data.cell(column.name, row))
    return column.cells[row] or UNDEFINED


def _result_text(column: ListedColumn, value: float, has_large: bool) -> str:
    """Among large values, a tiny one in powers of ten would look the largest."""
    if column in _SIGNIFICANT_DIGITS:
        return figure(value, _SIGNIFICANT_DIGITS[column], _WIDEST_RESULT)
    if (has_large or value >= _SMALLEST_FIXED) and value < _LARGEST_FIXED:
        return f"{value:.4f}"
    return figure(value, 2, _WIDEST_UNFIXED)


PAINTERS: dict[PaneKind, Painter] = {PaneKind.WHOLE_PAGE: paint_rows, PaneKind.DIAGNOSTIC: paint_diagnostic}

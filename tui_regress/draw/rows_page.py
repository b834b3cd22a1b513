"""The Rows view. Only the rows on screen are ever built."""

import numpy as np

from tui_regress.base.numbers import figure
from tui_regress.base.text import counted, pad, shorten, width
from tui_regress.draw import ink
from tui_regress.draw.model_page import in_view
from tui_regress.draw.pane import Pane
from tui_regress.model import listing
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.reading import cell_text
from tui_regress.model.results import some_rows
from tui_regress.model.state import State

_WIDEST = 19
_DIGITS = {"fitted": 5, "residual": 4}
_MARKS = {"excluded": "×", "missing": "?", "moved": "~", "added": "+"}


def _statistic_text(key: str, value: float) -> str:
    if key in _DIGITS:
        return figure(value, _DIGITS[key], 10)
    return f"{value:.4f}" if 1e-3 <= value < 100 else figure(value, 2, 10)


@derived(keep=64)
def _cells(model: Model, key: str, shown: tuple[int, ...]) -> list[str]:
    rows, table = np.array(shown, np.intp), model.data.table
    if key == listing.ROW:
        return [str(row + 1) for row in shown]
    if key == listing.LABEL:
        return [shorten(table.label(row), _WIDEST) for row in shown]
    if key in listing.STATISTICS:
        return [_statistic_text(key, value) for value in listing.statistic(some_rows(model, rows), key).tolist()]
    name = key.removeprefix(listing.DATA)
    return [shorten(cell_text(table, name, v, abs(v) / 1e6), _WIDEST) for v in model.data.column(name, rows).tolist()]


def _heading(state: State, key: str) -> str:
    labels = state.doc.table.labels
    name = labels.name if key == listing.LABEL and labels is not None else key.removeprefix(listing.DATA)
    arrows: dict[object, str] = {(key, True): "↓", (key, False): "↑"}
    return shorten(name, max(14, state.size[0] // 6)) + arrows.get(state.view.sort, "")


def _fitting_columns(state: State, cursor: str, shown: tuple[int, ...], room: int) -> dict[str, list[str]]:
    """Padded cells under their headings: the statistics, and as many data columns as fit, from the cursor on."""
    keys = listing.column_keys(state)
    data = [key for key in keys if key.startswith(listing.DATA)]
    start = data.index(cursor) if cursor in data else 0
    by_importance = [listing.ROW, cursor, *listing.STATISTICS, keys[1], *data[start:], *reversed(data[:start])]
    columns = {}
    for key in dict.fromkeys(by_importance):
        texts = [_heading(state, key), *_cells(state.doc.model, key, shown)]
        cells = max(map(width, texts))
        room -= cells + 1
        if room < 0:
            break
        columns[key] = [pad(text, cells, right=key != listing.LABEL) for text in texts]
    return {key: columns[key] for key in keys if key in columns}


def _status(model: Model, row: int) -> str:
    if not model.is_used(row):
        return "excluded" if row in model.data.edits.excluded else "missing"
    return "added" if row >= len(model.data.table) else "moved" if row in model.data.edits.changed else ""


def paint(pane: Pane) -> None:
    state = pane.state
    model, order, keys = state.doc.model, listing.order_of(state), listing.column_keys(state)
    place = int(order.places[state.view.selected]) if order and model.count else state.view.selected
    page = in_view(model.count, place, listing.page_length(pane.rect))
    shown = tuple(order.rows[page.start : page.stop].tolist() if order else page)
    inside = pane.open(f"Rows {page.start + 1:,}–{page.stop:,} of {model.count:,}")

    cursor = keys[state.view.column % len(keys)]
    columns = _fitting_columns(state, cursor, shown, inside.width - 3)
    spare = inside.width - 3 - sum(width(texts[0]) for texts in columns.values())
    gap, column = " " * min(spare // max(len(columns), 1), 4), 2
    for key, texts in columns.items():
        column = inside.write(column, 0, texts[0], ink.TAB if key == cursor else ink.QUIET) + len(gap)
    statuses = [_status(model, row) for row in shown]
    for line, (row, status) in enumerate(zip(shown, statuses, strict=True), 1):
        style = ink.SELECTED if row == state.view.selected else ink.PLAIN if model.is_used(row) else ink.QUIET
        inside.write(
            0, line, f"{_MARKS.get(status, ' ')} {gap.join(texts[line] for texts in columns.values())} ", style
        )

    legend = [f"{mark} {status}" for status, mark in _MARKS.items() if status in statuses]
    if hidden := len(keys) - len(columns):
        legend.append(f"{counted(hidden, 'more column')}: ← →")
    pane.frame.caption([("  ".join(legend), ink.QUIET)], 0, right=True)

"""The Rows view. Only the rows on screen are ever built."""

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.base.numbers import figure
from tui_regress.base.text import pad, shorten, width
from tui_regress.draw import ink
from tui_regress.draw.model_page import in_view
from tui_regress.draw.pane import Pane
from tui_regress.model import listing
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.reading import cell_text
from tui_regress.model.results import some_rows

_WIDEST = 19


@derived(keep=64)
def _cells(model: Model, key: str, shown: tuple[int, ...]) -> list[str]:
    rows, table = np.array(shown, np.intp), model.data.table
    if key == listing.ROW:
        return [str(row + 1) for row in shown]
    if key == listing.LABEL:
        return [shorten(table.label(row), _WIDEST) for row in shown]
    if key in listing.STATISTICS:
        values = listing.statistic(some_rows(model, rows), key).tolist()
        return [
            f"{v:.4f}"
            if key in listing.STATISTICS[2:] and 1e-3 <= v < 100
            else figure(v, 5 if key == "fitted" else 4 if key == "residual" else 2, 10)
            for v in values
        ]
    name = key.removeprefix(listing.DATA)
    return [shorten(cell_text(table, name, v, abs(v) / 1e6), _WIDEST) for v in model.data.column(name, rows).tolist()]


def _mark(model: Model, row: int) -> str:
    if not model.is_used(row):
        return "×" if row in model.data.edits.excluded else "?"
    return "+" if row >= len(model.data.table) else "~" if row in model.data.edits.changed else " "


def paint(pane: Pane) -> None:
    state, model, order = pane.state, pane.state.doc.model, listing.order_of(pane.state)
    place = int(order.places[state.view.selected]) if order and model.count else state.view.selected
    page = in_view(model.count, place, listing.page_length(pane.rect))
    rows: Ints = order.rows[page.start : page.stop] if order else np.arange(page.start, page.stop)
    keys, shown, sort = listing.column_keys(state), tuple(rows.tolist()), state.view.sort
    cursor, inside = (
        keys[state.view.column % len(keys)],
        pane.open(f"Rows {page.start + 1:,}–{page.stop:,} of {model.count:,}"),
    )

    def title(key: str) -> str:
        name = model.data.table.labels.name if key == listing.LABEL and model.data.table.labels is not None else key
        return (
            shorten(name.removeprefix(listing.DATA), 14) + ("↓" if sort[1] else "↑") * (sort[0] == key)
            if sort
            else shorten(name.removeprefix(listing.DATA), 14)
        )

    # The statistics always show; of the data's columns, as many as fit, starting from the cursor.
    data = [key for key in keys if key.startswith(listing.DATA)]
    start = data.index(cursor) if cursor in data else 0
    columns: dict[str, list[str]] = {}
    room = inside.width - 3
    for key in dict.fromkeys(
        [listing.ROW, cursor, *listing.STATISTICS, *keys[1:2], *data[start:], *data[:start][::-1]]
    ):
        texts = [title(key), *_cells(model, key, shown)]
        cells = max(map(width, texts))
        if cells + 1 > room:
            break
        columns[key], room = [pad(text, cells, key != listing.LABEL) for text in texts], room - cells - 1
    gap, ordered = " " * (1 + min(max(room, 0) // max(len(columns), 1), 3)), [key for key in keys if key in columns]
    column = 2
    for key in ordered:
        column = inside.write(column, 0, columns[key][0], ink.TAB if key == cursor else ink.QUIET) + len(gap)
    for line, row in enumerate(shown, 1):
        text = f"{_mark(model, row)} {gap.join(columns[key][line] for key in ordered)} "
        inside.write(
            0,
            line,
            text,
            ink.SELECTED if row == state.view.selected else ink.PLAIN if model.is_used(row) else ink.QUIET,
        )
    marks = {"×": "excluded", "?": "missing", "~": "moved", "+": "added"}
    key_text = [f"{mark} {marks[mark]}" for mark in dict.fromkeys(_mark(model, row) for row in shown) if mark in marks]
    key_text += [f"{len(keys) - len(ordered)} more columns: ← →"] * (len(ordered) < len(keys))
    pane.frame.caption([("  ".join(key_text), ink.QUIET)], 0, right=True)

"""The Rows view's columns and their order."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.rect import Rect
from tui_regress.data.table import Table
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.results import every_row
from tui_regress.model.state import State
from tui_regress.stats.influence import RowStats

ROW, LABEL, DATA = "row", "label", "data:"
STATISTICS = ("fitted", "residual", "leverage", "Cook's D")


class Order(NamedTuple):
    rows: Ints
    places: Ints  # where each row stands in `rows`


def column_keys(state: State) -> list[str]:
    """Data columns carry a prefix, since a file may have its own `fitted`."""
    labels = [LABEL] if state.doc.table.labels is not None else []
    return [ROW, *labels, *(DATA + name for name in state.doc.formula.columns), *STATISTICS]


def page_length(pane: Rect) -> int:
    return max(pane.inside.height - 1, 1)


@derived(keep=1, heavy=True)
def rows_labelled(table: Table, text: str) -> Ints:
    """Those with exactly this label, else those whose label holds it, whatever the case."""
    assert table.labels is not None
    labels, text = table.labels.cells.str.to_lowercase(), text.encode(errors="replace").decode().lower()
    exact = (labels == text).arg_true()
    return (exact if len(exact) else labels.str.contains(text, literal=True).arg_true()).to_numpy().astype(np.intp)


def statistic(stats: RowStats, key: str) -> Floats:
    if key == "Cook's D":
        return stats.cooks_distance
    return {"fitted": stats.fitted, "residual": stats.residual, "leverage": stats.leverage}[key]


def _sort_values(model: Model, key: str) -> Floats:
    labels = model.data.table.labels
    if key == LABEL and labels is not None:
        ranks = labels.cells.str.to_lowercase().rank("ordinal").to_numpy()
        return np.append(ranks, np.full(model.data.edits.added, np.nan))
    if key.startswith(DATA):
        return model.data.column(key.removeprefix(DATA), slice(None))
    if key == "Cook's D":
        return np.where(every_row(model).leverage == 1, np.inf, every_row(model).cooks_distance)
    return statistic(every_row(model), key) if key in STATISTICS else np.arange(float(model.count))


@derived(keep=1, heavy=True)
def _order(model: Model, key: str, descending: bool) -> Order:
    values = _sort_values(model, key)
    rows = np.argsort(-values if descending else values, kind="stable")
    places = np.empty_like(rows)
    places[rows] = np.arange(len(rows))
    return Order(rows, places)


def order_of(state: State) -> Order | None:
    """None for the order of the file."""
    sort = state.view.sort
    return _order(state.doc.model, *sort) if sort and sort[0] in column_keys(state) else None

"""The Rows page's columns, and the order of its rows."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import Table
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.request import Recipe
from tui_regress.regression.results import all_row_results
from tui_regress.state.state import State
from tui_regress.stats.influence import RowTable

_HEADING_ROWS = 1


class ColumnRole(Enum):
    ROW_NUMBER = auto()
    LABEL = auto()
    DATA = auto()
    RESULT = auto()


class ListedColumn(NamedTuple):
    role: ColumnRole
    name: str  # its heading

    @property
    def key(self) -> str:
        """In `View.sort`, and so in saved files. A file may have its own `fitted`, so data columns have a prefix."""
        if self.role is ColumnRole.LABEL:
            return "label"
        return f"data:{self.name}" if self.role is ColumnRole.DATA else self.name


ROW_NUMBER = ListedColumn(ColumnRole.ROW_NUMBER, "row")
FITTED = ListedColumn(ColumnRole.RESULT, "fitted")
RESIDUAL = ListedColumn(ColumnRole.RESULT, "residual")
LEVERAGE = ListedColumn(ColumnRole.RESULT, "leverage")
COOKS_DISTANCE = ListedColumn(ColumnRole.RESULT, "Cook's D")
RESULT_COLUMNS = (FITTED, RESIDUAL, LEVERAGE, COOKS_DISTANCE)


class RowOrder(NamedTuple):
    rows: Ints
    places: Ints  # where each row stands in `rows`


def listed_columns(state: State) -> list[ListedColumn]:
    """The model's columns, its results for each row, and then the table's other columns.

    A typed table's come in the order in which they are typed.
    """
    typed = state.request.data.source.typed
    return _listed_columns(state.request.table, state.request.recipe, typed.columns if typed else ())


@cached(keep=1)
def _listed_columns(table: Table, recipe: Recipe, first: tuple[str, ...]) -> list[ListedColumn]:
    columns = [ROW_NUMBER]
    labels = table.labels
    if labels is not None:
        columns.append(ListedColumn(ColumnRole.LABEL, labels.name))
    in_model = [name for name in dict.fromkeys((*first, *recipe.columns)) if labels is None or name != labels.name]
    others = [column.name for column in table.columns if column is not labels]
    columns += [ListedColumn(ColumnRole.DATA, name) for name in in_model]
    columns += RESULT_COLUMNS
    columns += [ListedColumn(ColumnRole.DATA, name) for name in others if name not in in_model]
    return columns


def data_holding(model: Model, name: str) -> EditedTable:
    """The edited data in which a listed column is found. A lag is only in the model's own."""
    return model.data if name in model.request.recipe.columns else edited_data(model.request)


def edited_cells(model: Model, column: ListedColumn, rows: tuple[int, ...]) -> list[bool]:
    """Whether each of these rows of the file has had this cell moved or retyped."""
    stored_count = len(model.request.table)
    changed = model.request.edits.cells_in(column.name).rows
    return [column.role is ColumnRole.DATA and row < stored_count and row in changed for row in rows]


def column_at_cursor(state: State) -> ListedColumn:
    columns = listed_columns(state)
    return columns[state.view.column_cursor % len(columns)]


def rows_per_screen(pane: Rect) -> int:
    return max(pane.inside.height - _HEADING_ROWS, 1)


def result_values(table: RowTable, column: ListedColumn) -> Floats:
    values = {
        FITTED: table.fitted,
        RESIDUAL: table.residual,
        LEVERAGE: table.leverage,
        COOKS_DISTANCE: table.cooks_distance,
    }
    return values[column]


@cached(keep=1, cells=lambda table: table.size)
def rows_labelled(table: Table, text: str) -> Ints:
    """Those with exactly this label, else those whose label holds it, whatever the case."""
    assert table.labels is not None
    labels = table.labels.cells.str.to_lowercase()
    wanted = text.encode(errors="replace").decode().lower()  # polars refuses a lone surrogate
    rows = (labels == wanted).arg_true()
    if not len(rows):
        rows = labels.str.contains(wanted, literal=True).arg_true()
    return rows.to_numpy().astype(np.intp)


def row_order(state: State) -> RowOrder | None:
    """None for the order of the file."""
    sort = state.view.sort
    for column in listed_columns(state):
        if sort and column.key == sort.column:
            return _sorted_rows(state.model, column, sort.descending)
    return None


@cached(keep=1, cells=cells_of_model)
def _sorted_rows(model: Model, column: ListedColumn, descending: bool) -> RowOrder:
    values = _sort_values(model, column)
    rows = np.argsort(-values if descending else values, kind="stable")
    places = np.empty_like(rows)
    places[rows] = np.arange(len(rows))
    return RowOrder(rows, places)


def _sort_values(model: Model, column: ListedColumn) -> Floats:
    labels = model.request.table.labels
    if column.role is ColumnRole.LABEL and labels is not None:
        ranks = labels.cells.str.to_lowercase().rank("ordinal").to_numpy()
        return np.append(ranks, np.full(model.request.edits.added, np.nan))
    if column.role is ColumnRole.DATA:
        return data_holding(model, column.name).column(column.name, slice(None))
    if column.role is not ColumnRole.RESULT:
        return np.arange(float(model.row_count))
    table = all_row_results(model)
    if column == COOKS_DISTANCE:  # a row with leverage 1 has none, and is the most influential of all
        return np.where(table.leverage == 1, np.inf, table.cooks_distance)
    return result_values(table, column)

"""Commands that select a row: in a plot, in the Rows page's table, or by searching."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.commands.axes import with_selection_in_view
from tui_regress.commands.direction import Direction
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State
from tui_regress.state.view import SortOrder
from tui_regress.views import layout, row_listing
from tui_regress.views.pages import ROWS, page_of
from tui_regress.views.points import NO_ROW
from tui_regress.views.scatter import Scatter, focused_scatter

# What a sideways cell costs, against one in the arrow's direction. Left and right go column by column, so that they
# visit the points in order; up and down stay near.
_SIDEWAYS_COST_HORIZONTAL = 0.25
_SIDEWAYS_COST_VERTICAL = 1.0
_COST_OF_GOING_BACK = 1e6  # more than that of any cell ahead
_MOST_ROW_DIGITS = 11


def select(state: State, row: int) -> State:
    return with_selection_in_view(state.with_view(selected=row))


def select_nearest(state: State, direction: Direction) -> State:
    return select_nearest_in(focused_scatter(state), state, direction)


def select_nearest_in(scatter: Scatter, state: State, direction: Direction) -> State:
    canvas = scatter.canvas
    cloud = scatter.cloud
    row_in_cell = np.where(cloud.rows != NO_ROW, cloud.rows, cloud.excluded)
    cells = np.flatnonzero(row_in_cell != NO_ROW)

    column, line = np.floor(canvas.place(*scatter.points.drawn_position(state.view.selected)))
    is_in_view = bool(0 <= column < canvas.columns and 0 <= line < canvas.rows)
    if not is_in_view:
        column = canvas.columns / 2
        line = canvas.rows / 2
    right = cells % canvas.columns - column
    up = (line - cells // canvas.columns) * CELL_ASPECT

    costs = _costs_of_going(right, up, direction, may_go_back=not is_in_view)
    if not np.isfinite(costs).any():
        return state.saying("No point lies further that way.")
    return state.with_view(selected=int(row_in_cell[cells[costs.argmin()]]))


def _costs_of_going(right: Floats, up: Floats, direction: Direction, may_go_back: bool) -> Floats:
    """To the cells at these offsets. Infinite for a cell that cannot be chosen."""
    ahead = right * direction.right + up * direction.up
    sideways = np.abs(right * direction.up - up * direction.right)
    sideways_cost = _SIDEWAYS_COST_HORIZONTAL if direction.right else _SIDEWAYS_COST_VERTICAL
    cost_behind = _COST_OF_GOING_BACK - ahead if may_go_back else np.inf
    return np.where(ahead > 0, ahead + sideways * sideways_cost, cost_behind)


def step_row(state: State, count: int, wrap: bool = True) -> State:
    """In the file's order, or on the Rows page in the table's."""
    row_count = state.request.row_count
    if not row_count:
        raise InputError("There are no rows.")
    order = row_listing.row_order(state) if page_of(state) is ROWS else None
    place = int(order.places[state.view.selected]) if order else state.view.selected
    place = (place + count) % row_count if wrap else min(max(place + count, 0), row_count - 1)
    return select(state, int(order.rows[place]) if order else place)


def move_in_table(state: State, direction: Direction) -> State:
    if direction.up:
        return step_row(state, -direction.up, wrap=False)
    column_count = len(row_listing.listed_columns(state))
    return state.with_view(column_cursor=(state.view.column_cursor + direction.right) % column_count)


def page_table(state: State, pages: int) -> State:
    return step_row(state, pages * row_listing.rows_per_screen(layout.page_area(state)), wrap=False)


def jump_in_table(state: State, sign: int) -> State:
    """To the first row for -1, and to the last for 1."""
    return step_row(state, sign * state.request.row_count, wrap=False)


def sort_table(state: State) -> State:
    """Largest first, then smallest first, then the file's order again. Labels start from A."""
    column = row_listing.column_at_cursor(state)
    first_order = SortOrder(column.key, descending=column.role is not row_listing.ColumnRole.LABEL)
    second_order = SortOrder(column.key, descending=not first_order.descending)
    if state.view.sort == second_order:
        return state.with_view(sort=None)
    order = second_order if state.view.sort == first_order else first_order
    return jump_in_table(state.with_view(sort=order), -1)


def find_row(state: State) -> State:
    return state.with_dialog(Prompt("Find a row", "Its number, or part of its label", _select_found))


def _select_found(state: State, text: str) -> State:
    text = text.strip()
    table = state.request.table
    row_count = state.request.row_count
    digits = text.replace(",", "")
    if digits.isdecimal() and len(digits) <= _MOST_ROW_DIGITS and 1 <= int(digits) <= row_count:
        return select(state, int(digits) - 1)

    numbering = f"The rows run from 1 to {row_count:,}"
    if table.labels is None:
        raise InputError(f"{numbering}, and the rows have no labels.")
    matches = row_listing.rows_labelled(table, text) if text else np.zeros(0, np.intp)
    if not len(matches):
        raise InputError(f"{numbering}, and no label holds {text!r}.")
    first_after_selected = np.searchsorted(matches, state.view.selected, "right") % len(matches)
    state = select(state, int(matches[first_after_selected]))
    if len(matches) > 1:
        return state.saying(f"{len(matches):,} rows match; find it again for the next.")
    return state

"""Where the panes of the Data page lie. The plot takes the room that a short list leaves."""

from tui_regress.base.rect import Rect
from tui_regress.state.dialogs import Search
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.column_list import column_list
from tui_regress.views.panes import PaneId

MOST_SEARCH_ERROR_ROWS = 5

_SIDE_SHARE = 0.41  # of the width
_SIDE_SHARE_WHEN_WIDE = 0.45
_WIDE_SCREEN = 120
_WIDEST_LIST = 110
_DETAIL_ROWS = 5
_DETAIL_ROWS_WHEN_WIDE = 4
_DETAIL_ROWS_UNDER_LIST = 8
_DETAIL_COLUMNS = 26  # beside the plot
_BORDER_AND_HEADING_ROWS = 3
# For the plot to go under the list.
_FEWEST_PLOT_ROWS_BESIDE_DETAILS = 14
_FEWEST_PLOT_ROWS = 19
_FEWEST_PLOT_ROWS_UNDER_SPACED_LIST = 22


def data_focus_order(state: State) -> tuple[PaneId, ...]:
    return (panes.COLUMN_LIST, _side_pane(state))


def arrange_data(state: State, area: Rect) -> dict[PaneId, Rect]:
    is_wide = area.width >= _WIDE_SCREEN
    side_width = max(int(area.width * (_SIDE_SHARE_WHEN_WIDE if is_wide else _SIDE_SHARE)), area.width - _WIDEST_LIST)
    count = column_list(state).column_count
    close_rows = _BORDER_AND_HEADING_ROWS + _search_rows(state) + count
    spaced_rows = close_rows + count - 1

    upper, details = area.cut_bottom(_DETAIL_ROWS_WHEN_WIDE if is_wide else _DETAIL_ROWS)
    if upper.height - spaced_rows >= _FEWEST_PLOT_ROWS_UNDER_SPACED_LIST:
        columns, side = upper.cut_bottom(upper.height - spaced_rows)
    elif upper.height - close_rows >= _FEWEST_PLOT_ROWS:
        columns, side = upper.cut_bottom(upper.height - close_rows)
    elif not is_wide and area.height - close_rows >= _FEWEST_PLOT_ROWS_BESIDE_DETAILS:
        list_rows = spaced_rows if area.height - spaced_rows > _FEWEST_PLOT_ROWS_BESIDE_DETAILS else close_rows
        columns, lower = area.cut_bottom(area.height - list_rows)
        details, side = lower.cut_right(area.width - _DETAIL_COLUMNS)
    elif not is_wide and area.height - close_rows >= _DETAIL_ROWS_UNDER_LIST:
        left, side = area.cut_right(side_width)
        list_rows = spaced_rows if area.height - spaced_rows >= _DETAIL_ROWS_UNDER_LIST else close_rows
        columns, details = left.cut_bottom(area.height - list_rows)
    else:
        columns, side = upper.cut_right(side_width)
    return {panes.COLUMN_LIST: columns, _side_pane(state): side, panes.COLUMN_DETAILS: details}


def _search_rows(state: State) -> int:
    if not isinstance(state.dialog, Search):
        return 0
    return 1 + MOST_SEARCH_ERROR_ROWS if state.dialog.error else 1


def _side_pane(state: State) -> PaneId:
    return panes.CORRELATIONS if state.view.show_correlations else panes.COLUMN_PLOT
